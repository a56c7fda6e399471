#include <gully/dispatch.h>
#include <gully/maths.h>
#include <gully/settings.h>
#include <omp.h>
#include <stdlib.h>

const char *const gully_isa_names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", NULL};

static const GullyField run_fields[] = {
    GULLY_RANGE(GullyRun, threads, "threads", INT, 0, GULLY_MAX_THREADS,
                "threads; 0 follows OMP_NUM_THREADS, or uses every core"),
    GULLY_CHOICE(GullyRun, isa, "isa", gully_isa_names, "instruction set"),
};
const GullySchema gully_run_schema = {"run", run_fields, GULLY_COUNT(run_fields)};

bool gully_isa_supported(GullyIsa isa) {
    switch (isa) {
#if defined(GULLY_X86)
    case GULLY_ISA_AVX2: return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    case GULLY_ISA_AVX512:
#ifndef GULLY_EMULATE_AVX512
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    case GULLY_ISA_SSE2:
#elif defined(GULLY_ARM)
    case GULLY_ISA_NEON:
#endif
    case GULLY_ISA_BEST:
    case GULLY_ISA_SCALAR: return true;
    default: return false;
    }
}

bool gully_run_check(const GullyRun *run, GullyError *error) {
    if (!run) return true;
    if (!gully_schema_check(&gully_run_schema, run, error)) return false;
    return gully_isa_supported(run->isa) ||
           GULLY_FAIL(error, GULLY_UNSUPPORTED, "this CPU has no %s; its best is %s",
                      gully_isa_names[run->isa], gully_isa_names[gully_run_isa(NULL)]);
}

int32_t gully_run_threads(const GullyRun *run) {
    if (run && run->threads > 0) return run->threads;
    /* OpenMP's own default knows nothing of a container's quota. */
    const char *asked = getenv("OMP_NUM_THREADS");
    return gully_mini(omp_get_max_threads(),
                      asked && *asked ? GULLY_MAX_THREADS : gully_usable_cores());
}

GullyIsa gully_run_isa(const GullyRun *run) {
    if (run && run->isa != GULLY_ISA_BEST && gully_isa_supported(run->isa)) return run->isa;
    static const GullyIsa fastest_first[] = {
#ifndef GULLY_EMULATE_AVX512
        GULLY_ISA_AVX512,
#endif
        GULLY_ISA_AVX2, GULLY_ISA_SSE2, GULLY_ISA_NEON};
    for (size_t k = 0; k < GULLY_COUNT(fastest_first); k++)
        if (gully_isa_supported(fastest_first[k])) return fastest_first[k];
    return GULLY_ISA_SCALAR;
}

bool gully_run_report(const GullyRun *run, const char *stage, double done, GullyError *error) {
    return !run || !run->progress || run->progress(run->user, stage, done) ||
           GULLY_FAIL(error, GULLY_CANCELLED, "cancelled during %s", stage);
}

double gully_seconds(void) { return omp_get_wtime(); }
