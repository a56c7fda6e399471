/* Measures of how far one erosion has gone wrong. */
#ifndef KERNELS_CHECKS_MEASURES_H
#define KERNELS_CHECKS_MEASURES_H

#include <gully/check.h>

/* Limits, as shares of the eroded volume and of the range of heights. */
#define GULLY_VOLUME_TOLERANCE 0.001
#define GULLY_RANGE_SLACK 0.01

/* How far the ledger is from closing or from matching the terrain, as a share of what eroded. */
double gully_volume_gap(const GullySummary *before, const GullySummary *after,
                        const GullySurface *surface, const GullyLedger *ledger);
/* How far heights have left the range that the process promises, as a share of it. */
double gully_overshoot(const GullySubject *subject, const GullySummary *before,
                       const GullySummary *after);
/* The most that a vertex stands above, or lies below, all its neighbours. */
double gully_tallest_spike(const GullyTerrain *terrain);

GULLY_PRINTF(3, 4)
void gully_conclude(GullyFinding *finding, bool passed, const char *format, ...);

#endif
