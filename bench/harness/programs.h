/* Gully's own programs, for workloads that time them from outside. */
#ifndef BENCH_HARNESS_PROGRAMS_H
#define BENCH_HARNESS_PROGRAMS_H

#include "bench/harness/cells.h"
#include "bench/harness/process.h"
#include "bench/workload.h"

/* Fails as unsupported if gully-view is not built, or there is no display. */
bool bench_find_viewer(const BenchTrial *trial, char path[GULLY_PATH_SIZE], GullyError *error);

/* Runs a program that was given --json. `outcome` holds nothing to release. */
bool bench_call_for_result(BenchArena *arena, const BenchCall *call, BenchOutcome *outcome,
                           BenchCells *result, GullyError *error);

#endif
