/* Runs another program, with no shell. */
#ifndef BENCH_HARNESS_PROCESS_H
#define BENCH_HARNESS_PROCESS_H

#include <gully/base.h>

typedef struct BenchOutcome {
    int status, signal; /* how it ended: `signal` is 0 if it exited */
    char *output;       /* with a NUL after it; release with gully_free */
    size_t size;
    double cpu_seconds, peak_memory; /* on all its threads; resident bytes */
    double waited;                   /* seconds that its first thread spent waiting for a core */
    char complaint[256];             /* the last line of its standard error */
} BenchOutcome;

typedef struct BenchCall {
    const char *const *arguments; /* ends with NULL; the first is looked for on PATH */
    const void *input;
    size_t input_size;
    /* While it runs, this is told `stage` and `done`, and can end it. May be NULL. */
    const GullyRun *run;
    const char *stage;
    double done;
} BenchCall;

/* Fails, with nothing to release, only if it cannot start or is cancelled. */
bool bench_call(const BenchCall *call, BenchOutcome *outcome, GullyError *error);

#endif
