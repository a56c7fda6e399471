#include "bench/harness/statistics.h"
#include <stdlib.h>

static int by_value(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_quantile(double *values, size_t count, double share) {
    if (!count) return (double)NAN;
    qsort(values, count, sizeof *values, by_value);
    const double place = share * (double)(count - 1), part = place - floor(place);
    const size_t below = (size_t)place;
    return part > 0 ? values[below] + part * (values[below + 1] - values[below]) : values[below];
}

BenchInterval bench_median(double *values, size_t count) {
    const double median = bench_quantile(values, count, 0.5), most_missed = 0.05;
    if (!count) return (BenchInterval){median, median, median};
    /* The true median lies below values[k] with the chance of k heads or fewer in `count` tosses.
     */
    double heads = pow(0.5, (double)count), missed = heads;
    size_t k = 0;
    for (;; k++) {
        heads *= (double)(count - k) / (double)(k + 1);
        if ((missed += heads) > most_missed) break;
    }
    return (BenchInterval){median, values[k], values[count - 1 - k]};
}

/* With t = sqrt(freedom) / tan(angle), the density of the angle goes as sin^(freedom - 1). */
static double student_tail(double angle, double freedom) {
    enum { SLICES = 48 }; /* of Simpson's rule, over the part where the density is not negligible */
    const double step = fmin(angle, 6 / sqrt(freedom)) / SLICES;
    double sum = 0;
    for (int32_t k = 0; k <= SLICES; k++)
        sum +=
            (k % SLICES == 0 ? 1 : 2 + 2 * (k % 2)) * pow(fabs(sin(angle - k * step)), freedom - 1);
    return sum * step / 3 * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(GULLY_PI);
}

double bench_student(double tail, double freedom) {
    double low = 0, high = GULLY_PI / 2;
    for (int32_t halving = 0; halving < 28; halving++) {
        const double angle = (low + high) / 2;
        *(student_tail(angle, freedom) < tail ? &low : &high) = angle;
    }
    return sqrt(freedom) / tan(high);
}

BenchEstimate bench_trimmed_mean(double *values, size_t count) {
    if (!count) return (BenchEstimate){(double)NAN, 0, 0};
    qsort(values, count, sizeof *values, by_value);
    const size_t cut = count / 5, last = count - 1 - cut;
    const double kept = (double)(count - 2 * cut);
    double sum = 0, squares = 0;
    for (size_t k = cut; k <= last; k++) sum += values[k];
    const double pulled_in = (sum + (double)cut * (values[cut] + values[last])) / (double)count;
    for (size_t k = 0; k < count; k++)
        squares += pow(gully_clamp(values[k], values[cut], values[last]) - pulled_in, 2);
    return (BenchEstimate){sum / kept, kept > 1 ? squares / (kept * (kept - 1)) : 0, kept - 1};
}

BenchEstimate bench_difference(BenchEstimate a, BenchEstimate b) {
    BenchEstimate result = {b.value - a.value, a.variance + b.variance, fmin(a.freedom, b.freedom)};
    if (result.freedom > 0 && result.variance > 0)
        result.freedom = pow(result.variance, 2) /
                         (pow(a.variance, 2) / a.freedom + pow(b.variance, 2) / b.freedom);
    return result;
}

BenchInterval bench_confidence(BenchEstimate estimate, double tail) {
    const double reach = estimate.freedom > 0
                             ? bench_student(tail, estimate.freedom) * sqrt(estimate.variance)
                             : HUGE_VAL;
    return (BenchInterval){estimate.value, estimate.value - reach, estimate.value + reach};
}
