/* Reads the journals of a run. Every other file in its folder, pictures apart, is made from them.
 */
#ifndef BENCH_HARNESS_RESULTS_H
#define BENCH_HARNESS_RESULTS_H

#include "bench/harness/row.h"

#define BENCH_PREVIOUS "previous" /* the folder that an earlier run is moved into */

typedef struct BenchResults {
    BenchSuite suite;
    BENCH_LIST(BenchMachine) machines;
    BenchRows rows;
    BenchNames journals; /* their paths */
    BENCH_LIST(BenchShard) shards;
    bool unfinished;
    BenchIndex *seen; /* the rows, by id and build */
} BenchResults;

/* Reads every journal in the folders, or in the folders one below one that has none. Fails, giving
 * NULL, if there is no journal. */
BenchResults *bench_results_read(BenchArena *arena, const char *const *folders, size_t count,
                                 GullyError *error);
/* One journal, with its rows as they were saved: they have no `machine` or `columns`. */
BenchResults *bench_results_read_one(BenchArena *arena, const char *path, GullyError *error);
/* The names of the journals in a folder: a run's own, and any that were renamed results*.jsonl. */
BenchNames bench_journals_in(BenchArena *arena, const char *folder);

/* The shards that have left no journal, as "2/8, 5/8"; empty if there are none. */
const char *bench_missing_shards(BenchArena *arena, const BenchResults *results);

/* How many rows are marked in each way. */
typedef struct BenchCounts {
    int32_t over_budget, invalid, oversubscribed, crowded;
} BenchCounts;

BenchCounts bench_count_rows(BenchRows rows);

#endif
