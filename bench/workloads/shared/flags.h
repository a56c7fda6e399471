/* How each kernel was compiled. */
#ifndef BENCH_WORKLOADS_SHARED_FLAGS_H
#define BENCH_WORKLOADS_SHARED_FLAGS_H

#include "bench/workload.h"

/* Whether it is one of the baselines, which are built for speed alone. */
bool bench_is_textbook(const char *kernel);
/* Adds the column kernel_flags: what its inner loops got on top of the build's own flags. */
void bench_kernel_flags(BenchTrial *trial, const GullyErosionPlan *plan);

#endif
