/* Medians, and how far to trust them. */
#ifndef BENCH_HARNESS_STATISTICS_H
#define BENCH_HARNESS_STATISTICS_H

#include "bench/workload.h"

enum { BENCH_MAX_SAMPLES = 1000 };

typedef struct BenchInterval {
    double middle, low, high;
} BenchInterval;

/* The median, between the narrowest pair of order statistics that holds the true one with 90%
 * confidence, whatever the distribution. Under five values give their whole range. It sorts them.
 */
BenchInterval bench_median(double *values, size_t count);

/* The value that Student's t exceeds with probability `tail`, which is under a half. */
double bench_student(double tail, double freedom);

/* An estimate of a mean, or of a difference between means. */
typedef struct BenchEstimate {
    double value, variance, freedom;
} BenchEstimate;

/* Yuen's (1974) trimmed mean: a fifth of the values at each end, where stalls land, count only as
 * being beyond the rest. It sorts them. With one value there is no freedom. */
BenchEstimate bench_trimmed_mean(double *values, size_t count);
/* b - a, with Welch's degrees of freedom. */
BenchEstimate bench_difference(BenchEstimate a, BenchEstimate b);
/* Each end is passed with probability `tail`. Unbounded without freedom. */
BenchInterval bench_confidence(BenchEstimate estimate, double tail);

#endif
