#include "tests/core/lanes/probe.h"
#include "tests/support/support.h"
#include <gully/lanes.h>

static void fill_inputs(Probe *probe) {
    static const float edges[] = {0,     -0.0F,  1,        -1,          0.5F,    -0.5F,
                                  -1.5F, NAN,    INFINITY, -INFINITY,   0x1p31F, -0x1p31F,
                                  3e9F,  1e-40F, 0x1p23F,  -8388607.5F, 1e30F};
    const int count = GULLY_COUNT(edges);
    for (int k = 0; k < PROBE_COUNT; k++) {
        const bool edge = k < count * count;
        probe->a[k] = edge ? edges[k / count] : (gully_random_unit(1, k) - 0.5) * (1 << k % 12);
        probe->b[k] = edge ? edges[k % count] : (gully_random_unit(2, k) - 0.5) * (1 << k % 7);
    }
}

Test(lanes, every_instruction_set_gives_the_bits_of_plain_c) {
    static ProbeRunner *const runners[] = GULLY_LANES_TABLE(run_probe);
    static Probe plain, wide;
    fill_inputs(&plain);
    fill_inputs(&wide);
    runners[GULLY_ISA_SCALAR](&plain);
    for (GullyIsa isa = GULLY_ISA_SSE2; isa < GULLY_ISA_COUNT; isa++) {
        if (!gully_isa_supported(isa)) continue;
        runners[isa](&wide);
        for (int r = 0; r < plain.count; r++)
            for (int k = 0; k < PROBE_COUNT; k++) {
                const int32_t want = plain.results[r].bits[k], got = wide.results[r].bits[k];
                const bool both_nan = plain.results[r].is_float && isnan(vf_from_bits(want)) &&
                                      isnan(vf_from_bits(got));
                if (want != got && !both_nan)
                    cr_assert_fail("%s on %s: a = %g, b = %g gives %08x, not %08x",
                                   plain.results[r].name, gully_isa_names[isa], plain.a[k],
                                   plain.b[k], got, want);
            }
    }
}

Test(lanes, functions_agree_with_libm) {
    double log_error = 0, exp_error = 0, pow_error = 0, circle_error = 0, angle_error = 0;
    for (int k = 0; k < 100000; k++) {
        const float u = gully_random_unit(3, k) * 2 - 1, v = gully_random_unit(4, k) * 2 - 1;
        const float positive = k % 2 ? exp2((double)u * 100) : 1 + u / 2,
                    power = u * (k % 2 ? 120 : 2);
        const float angle = u * (k % 2 ? 1e4F : 7), base = u + 1.5F, exponent = 4 * v;
        float sine, cosine;
        vf_sincos(angle, &sine, &cosine);
        log_error = fmax(log_error, fabs(vf_log2(positive) / log2((double)positive) - 1));
        exp_error = fmax(exp_error, fabs(vf_exp2(power) / exp2((double)power) - 1));
        pow_error = fmax(pow_error, fabs(vf_pow(base, exponent) / pow((double)base, exponent) - 1));
        circle_error = fmax(
            circle_error, fmax(fabs(sine - sin((double)angle)), fabs(cosine - cos((double)angle))));
        angle_error = fmax(angle_error, fabs(vf_atan2(u, v) - atan2((double)u, v)));
    }
    cr_expect_lt(log_error, 3e-7, "%g", log_error);
    cr_expect_lt(exp_error, 2e-7, "%g", exp_error);
    cr_expect_lt(pow_error, 1e-6, "%g", pow_error);
    cr_expect_lt(circle_error, 2e-7, "%g", circle_error);
    cr_expect_lt(angle_error, 4e-7, "%g", angle_error);
    cr_expect(vf_exp2(10) == 1024 && vf_log2(0.125F) == -3 && vf_pow(0, 2) == 0);
    cr_expect_eq(vf_atan2(0, 0), 0);
}
