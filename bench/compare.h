/* Sets two runs side by side, and decides what has really changed. */
#ifndef BENCH_COMPARE_H
#define BENCH_COMPARE_H

#include "bench/records.h"

/* A new object:
 *
 *     rows      configuration, before, after, ratio, low, high, verdict and hash
 *     overall   ratio, low, high and verdict
 *     warnings  texts
 *     counts    of each verdict, of changed hashes, and of rows that only one run has
 *
 * A ratio is the second run's speed over the first's. A verdict is slower, faster, same, unclear or
 * broken. Changes smaller than `threshold`, a share, do not count. Fails if no row is in both. */
cJSON *bench_compare(const cJSON *before, const cJSON *after, double threshold, GullyError *error);
bool bench_is_regression(const cJSON *comparison);

/* Writes comparison.csv, comparison.png and comparison.svg. */
bool bench_write_comparison(const cJSON *comparison, const char *folder, GullyError *error);

#endif
