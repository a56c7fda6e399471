/* Deals a suite out to the tasks of a cluster. */
#ifndef BENCH_HARNESS_SHARD_H
#define BENCH_HARNESS_SHARD_H

#include "bench/harness/suite.h"

/* Part `index` of `count`, from 1. */
typedef struct BenchShard {
    int32_t index, count;
    int32_t first_task, task_step; /* of the Slurm array that it belongs to; else the step is 0 */
} BenchShard;

extern const GullySchema bench_shard_schema;

/* "I/N", where 0/N is N/N; or "auto", which asks Slurm's and MPI's variables. An array of some of
 * the tasks of a partial run in `folder` is a retry, and they keep their parts. */
bool bench_shard_parse(const char *text, const char *folder, BenchShard *shard, GullyError *error);

typedef struct BenchDeal BenchDeal;

/* Rows stay together if they differ only in kernel, threads and instruction set, or if a graph
 * divides one by the other. Nothing that depends on the machine decides a shard. */
BenchDeal *bench_deal(BenchArena *arena, const BenchSuite *suite, GullyError *error);
/* The shard, from 1 to `count`, of one of the suite's combinations. */
int32_t bench_shard_of(BenchDeal *deal, const char *workload, BenchCells asked, int32_t count);

#endif
