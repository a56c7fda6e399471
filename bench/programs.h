/* Gully's own programs, for workloads that time them from outside. */
#ifndef BENCH_PROGRAMS_H
#define BENCH_PROGRAMS_H

#include "bench/process.h"
#include "bench/records.h"
#include "bench/workload.h"

/* Fails as unsupported if gully-view is not built, or there is no display. */
bool bench_find_viewer(const BenchTrial *trial, char path[GULLY_PATH_SIZE], GullyError *error);

/* Runs a program that was given --json. Release its result with cJSON_Delete; `outcome` holds
 * nothing to release. */
cJSON *bench_call_for_result(const BenchCall *call, BenchOutcome *outcome, GullyError *error);

#endif
