/* Expands a suite into the configurations to measure. */
#ifndef BENCH_PLAN_H
#define BENCH_PLAN_H

#include "bench/suite.h"
#include <gully/io.h>

/* Part `index` of `count`, from 1. Rows that differ only in threads and instruction set share a
 * shard, and so a machine. */
typedef struct BenchShard {
    int32_t index, count;
} BenchShard;

/* "I/N", where 0/N is N/N; or "auto", which asks Slurm's and MPI's variables. */
bool bench_shard_parse(const char *text, BenchShard *shard, GullyError *error);

/* A new array with an object for every combination of `keys`. The last key varies fastest. */
cJSON *bench_combinations(const cJSON *keys, GullyError *error);

/* Checks one combination of an experiment or picture, and blames the line of the suite. */
bool bench_plan_check(BenchTrial *trial, const cJSON *section, const cJSON *asked,
                      GullyError *error);

/* A new array of configurations: id, workload, asked, settings, protocol, experiments, folder and
 * ground. Those with the same ground follow each other. Every one has been checked; what this
 * machine or kernel cannot run is left out, with a note. */
cJSON *bench_plan(const cJSON *suite, const BenchPlace *place, BenchShard shard, GullyNotes *notes,
                  GullyError *error);

#endif
