#include "tests/core/lanes/probe.h"
#include <gully/lanes.h>

static void keep(Probe *probe, int32_t at, const char *name, bool is_float, VInt bits) {
    probe->results[probe->count].name = name;
    probe->results[probe->count].is_float = is_float;
    vi_store(probe->results[probe->count++].bits + at, bits);
}

#define FLOATS(value) keep(probe, at, #value, true, vf_bits(value))
#define INTS(value) keep(probe, at, #value, false, value)
#define MASK(value) keep(probe, at, #value, false, vi_from_mask(value))

static VInt spread_bits(uint32_t bits) {
    int32_t lanes[LANES];
    for (int k = 0; k < LANES; k++) lanes[k] = (int32_t)(bits >> k & 1);
    return vi_load(lanes);
}

void GULLY_LANES_NAME(run_probe)(Probe *probe) {
    for (int32_t at = 0; at < PROBE_COUNT; at += LANES) {
        const VFloat a = vf_load(probe->a + at), b = vf_load(probe->b + at);
        const VInt i = vf_bits(a), j = vf_bits(b);
        const VMask less = vf_lt(a, b), above = vi_gt(i, j);
        VFloat sine, cosine;
        vf_sincos(vf_clamp(a, vf_set(-1e4F), vf_set(1e4F)), &sine, &cosine);
        probe->count = 0;
        // clang-format off
        FLOATS(vf_add(a, b)); FLOATS(vf_sub(a, b)); FLOATS(vf_mul(a, b)); FLOATS(vf_div(a, b));
        FLOATS(vf_sqrt(a)); FLOATS(vf_abs(a)); FLOATS(vf_neg(a)); FLOATS(vf_floor(a));
        FLOATS(vf_min(a, b)); FLOATS(vf_max(a, b)); FLOATS(vf_lerp(a, b, a));
        FLOATS(vf_select(less, a, b)); FLOATS(vf_keep(above, a)); FLOATS(vf_from_int(i));
        FLOATS(vf_log2(a)); FLOATS(vf_exp2(a)); FLOATS(vf_pow(a, b)); FLOATS(vf_atan2(a, b));
        FLOATS(sine); FLOATS(cosine);
        FLOATS(vf_gather(probe->a, vi_and(j, vi_set(PROBE_COUNT - 1))));
        FLOATS(vf_window(probe->a + at, vi_iota()));
        INTS(vi_from_float(a)); INTS(vi_add(i, j)); INTS(vi_sub(i, j)); INTS(vi_mul(i, j));
        INTS(vi_and(i, j)); INTS(vi_or(i, j)); INTS(vi_xor(i, j)); INTS(vi_min(i, j));
        INTS(vi_max(i, j)); INTS(vi_shl(i, 5)); INTS(vi_shr(i, 7)); INTS(vi_sar(i, 31));
        INTS(vi_select(less, i, j)); INTS(vi_add(vi_iota(), vi_set(at)));
        INTS(spread_bits(vm_bits(less)));
        MASK(vf_le(a, b)); MASK(vf_gt(a, b)); MASK(vf_ge(a, b)); MASK(vf_eq(a, b));
        MASK(vi_eq(i, j)); MASK(vm_and(less, above)); MASK(vm_or(less, above));
        MASK(vm_andnot(less, above)); MASK(vm_not(less)); MASK(vm_from_int(vi_sar(j, 31)));
        // clang-format on
    }
}
