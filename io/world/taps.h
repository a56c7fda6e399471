/* Draws many layers into one view. Where each pixel lies on the surface is found only once, and
 * samples are linear, so that weights still sum to 1. */
#ifndef IO_WORLD_TAPS_H
#define IO_WORLD_TAPS_H

#include <gully/resample.h>

/* A pixel's share of the three vertices round it, the heaviest first. */
typedef struct GullyTap {
    uint32_t vertex[3];
    float weight[3];
} GullyTap;

/* One for each pixel of a map, to release with gully_free. */
GullyTap *gully_taps_create(const GullySurface *surface, const GullyView *view, const GullyRun *run,
                            GullyError *error);

/* Beside a void, it is the nearest vertex's value. */
static inline float gully_tap_sample(const GullyTap *tap, const float *values) {
    const float nearest = values[tap->vertex[0]];
    const float sum = tap->weight[0] * nearest + tap->weight[1] * values[tap->vertex[1]] +
                      tap->weight[2] * values[tap->vertex[2]];
    return isnan(sum) ? nearest : sum;
}

#endif
