/* Is a rule or kernel right? Each check erodes hills of its own with `subject`, and fails only if
 * it could not be carried out; the verdict is in its finding. */
#ifndef BENCH_CHECKS_H
#define BENCH_CHECKS_H

#include <gully/kernel.h>

typedef struct BenchSubject {
    GullyDropletSettings settings; /* the rule, the kernel and the rest */
    const GullyRegistry *registry;
    GullyRun run;
    GullyShape shape;
    int32_t level;
} BenchSubject;

typedef struct BenchFinding {
    bool passed;
    double value, reference; /* see each check */
    char detail[256];        /* the figures beside their limits, in words */
} BenchFinding;

typedef bool BenchCheck(const BenchSubject *subject, BenchFinding *finding, GullyError *error);

/* The books close, and match the terrain. `value` is the larger gap, as a share of what eroded. */
BenchCheck bench_check_volume;
/* At 50 droplets a vertex, heights stay finite and in range, without spikes or pits. `value` is the
 * furthest that one strays, and `reference` the tallest spike, as shares of the range. */
BenchCheck bench_check_stability;
/* The rotation test, for spheres. `value` correlates the changes in height of a planet and of the
 * same one turned, with other rain; `reference` is what other rain alone gives. */
BenchCheck bench_check_seams;
/* The same bits twice, and on every instruction set and several thread counts. */
BenchCheck bench_check_repeatability;
/* Against `scalar` (`mesh` on a Delaunay shape): the same bits if the kernel claims to be exact.
 * Otherwise `value` correlates their smoothed changes, and `reference` is the ratio of their RMS.
 */
BenchCheck bench_check_agreement;

/* What every timed erosion must pass: its books, and heights that are finite and in range. `before`
 * summarises the heights that it started from. */
bool bench_validate_erosion(const GullySummary *before, const GullyTerrain *after,
                            const GullyLedger *ledger, GullyError *error);

#endif
