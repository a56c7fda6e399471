/* Expands a suite into the configurations to measure. */
#ifndef BENCH_HARNESS_PLAN_H
#define BENCH_HARNESS_PLAN_H

#include "bench/harness/shard.h"
#include <gully/io.h>

typedef BENCH_LIST(BenchCells) BenchCombinations;

/* Every combination of the experiment's values. The last key varies fastest. */
bool bench_combinations(BenchArena *arena, const BenchExperiment *experiment,
                        BenchCombinations *all, GullyError *error);

/* Checks one combination of an experiment or picture, and blames the line of the suite. */
bool bench_plan_check(BenchTrial *trial, const BenchExperiment *experiment, BenchCells asked,
                      GullyError *error);

typedef struct BenchConfiguration {
    const char *id; /* a hash of the workload's name and the settings */
    const BenchWorkload *workload;
    BenchCells asked;    /* the keys that the suite gave, as text */
    BenchCells settings; /* all of them, as the workload will use them */
    BenchProtocol protocol;
    BenchNames experiments;
    const char *folder; /* the suite's */
    size_t ground;      /* the same for those of one workload, shape, size and input */
} BenchConfiguration;

typedef BENCH_LIST(BenchConfiguration) BenchPlan;

/* Configurations with the same ground follow each other. Every one has been checked; what this
 * machine or kernel cannot run is left out, with a note. */
bool bench_plan(BenchArena *arena, const BenchSuite *suite, const BenchPlace *place,
                BenchShard shard, GullyNotes *notes, BenchPlan *plan, GullyError *error);

#endif
