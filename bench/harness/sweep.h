/* Measures a plan, a process for every sample, and saves each row as it finishes. */
#ifndef BENCH_HARNESS_SWEEP_H
#define BENCH_HARNESS_SWEEP_H

#include "bench/harness/journal.h"

enum { BENCH_MAX_BUILDS = 2 };

typedef struct BenchSweep {
    BenchArena *arena;
    BenchSuite suite;
    BenchPlan plan;
    const BenchPlace *place;
    /* Each build is a gully program with a folder for its results. Two take samples in turn. */
    int32_t build_count;
    const char *programs[BENCH_MAX_BUILDS], *folders[BENCH_MAX_BUILDS];
    BenchShard shard;
    BenchResume resume;
    const char *machine_name; /* or NULL */
    const GullyRun *run;      /* for progress */
    GullyNotes notes;
} BenchSweep;

/* Leaves journals and CSVs, also when it is cancelled. An invalid row is not a failure. */
bool bench_sweep(BenchSweep *sweep, GullyError *error);

#endif
