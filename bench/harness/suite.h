/* A suite: the experiments to measure, and the graphs and pictures to draw. */
#ifndef BENCH_HARNESS_SUITE_H
#define BENCH_HARNESS_SUITE_H

#include "bench/harness/graph.h"
#include "bench/harness/trial.h"

/* An [experiment], or a [picture], which has a title and a caption in place of a label. */
typedef struct BenchExperiment {
    const char *name, *workload, *label, *title, *about;
    BenchProtocol protocol;
    BenchKeys keys;
    BenchNames fixed; /* keys whose values an option can narrow, but not replace */
    /* Where it was written. A journal leaves these out, as results get published. */
    const char *file, *folder;
    int32_t line;
} BenchExperiment;

typedef BENCH_LIST(BenchExperiment) BenchExperiments;

typedef struct BenchSuite {
    const char *title, *about;
    double batch; /* seconds that a round of samples should last */
    BenchExperiments experiments, pictures;
    BENCH_LIST(BenchGraph) graphs;
    BenchCells titles; /* of the columns */
} BenchSuite;

/* A mistake gives an error that names the file and line. */
bool bench_suite_read(BenchArena *arena, const char *path, const BenchPlace *place,
                      BenchSuite *suite, GullyError *error);

/* Gives `key` these values in every experiment that has it. An experiment in which it is fixed
 * keeps only those of its own that are listed. The keys of a BenchProtocol work too. */
bool bench_suite_override(BenchArena *arena, BenchSuite *suite, const char *key, const char *values,
                          const BenchPlace *place, GullyError *error);

/* Checks a graph against the suite. On failure `key` is the one at fault. */
bool bench_suite_check_graph(BenchArena *arena, const BenchSuite *suite, const BenchGraph *graph,
                             const char **key, GullyError *error);

#endif
