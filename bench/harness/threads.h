/* The threads that a job really runs on. */
#ifndef BENCH_HARNESS_THREADS_H
#define BENCH_HARNESS_THREADS_H

#include "bench/harness/cells.h"

/* Under OMP_PROC_BIND, OpenMP pins the first thread to one core, and every thread and process that
 * it starts inherits that. This frees it to run on all of OpenMP's places. */
void bench_unpin(void);

/* The seconds that this process's threads have together spent ready to run, with no core free. */
double bench_queued_seconds(void);

typedef struct BenchCensus {
    BenchCells threads; /* the nanoseconds that each had run for */
    double cpu_seconds, seconds;
} BenchCensus;

/* Ends OpenMP's idle threads, whose spinning would pass for work, and notes those that are left. */
BenchCensus bench_census_begin(BenchArena *arena);
/* How many threads have run since. */
int32_t bench_census_end(BenchArena *arena, BenchCensus census);

#endif
