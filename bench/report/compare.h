/* Sets two runs side by side, and decides what has really changed. */
#ifndef BENCH_REPORT_COMPARE_H
#define BENCH_REPORT_COMPARE_H

#include "bench/harness/row.h"

typedef enum BenchVerdict {
    BENCH_SLOWER,
    BENCH_FASTER,
    BENCH_SAME,
    BENCH_UNCLEAR,
    BENCH_BROKEN,
    BENCH_UNTIMED,
    BENCH_VERDICTS
} BenchVerdict;

extern const char *const bench_verdict_names[BENCH_VERDICTS];

typedef struct BenchChange {
    BenchInterval ratio; /* the second run's speed over the first's; an unknown end is NaN */
    BenchVerdict verdict;
    /* Of one row. */
    const char *configuration, *id;
    double before, after; /* speeds */
    bool hashed, hash_changed;
} BenchChange;

typedef struct BenchComparison {
    BENCH_LIST(BenchChange) rows;
    BenchChange overall;
    int32_t verdicts[BENCH_VERDICTS], changed_hashes; /* counts of rows */
    size_t only_before, only_after;
    bool regression;
    BenchNames warnings;
} BenchComparison;

/* Changes smaller than `threshold`, a share, do not count. Fails if no row is in both runs. */
bool bench_compare(BenchArena *arena, BenchRows before, BenchRows after, double threshold,
                   BenchComparison *comparison, GullyError *error);

/* Its columns in a table, without the id. The overall change has only its ratio and verdict. */
BenchCells bench_change_cells(BenchArena *arena, const BenchChange *change);
/* Writes comparison.csv, comparison.png and comparison.svg. */
bool bench_write_comparison(BenchArena *arena, const BenchComparison *comparison,
                            const char *folder, GullyError *error);
/* The files that it writes. */
BenchNames bench_comparison_names(BenchArena *arena);

#endif
