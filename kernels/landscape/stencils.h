/* The SIMD parts of rivers and slopes. */
#ifndef KERNELS_LANDSCAPE_STENCILS_H
#define KERNELS_LANDSCAPE_STENCILS_H

#include "kernels/landscape/ground.h"
#include <gully/dispatch.h>

/* Writes K · area^exponent into the ground's `spare`. */
typedef struct GullyPowerJob {
    const GullyGround *ground;
    const GullyStream *stream;
} GullyPowerJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_power_span);

enum { GULLY_SLUMP_BLOCK = 64 };

typedef struct GullySlumpJob {
    const float *heights;
    float *out;
    GullySlump slump;
    /* If not NULL, by block of vertices: whether any moved in the last pass, and in this one.
     * Blocks at rest are passed over, so `out` must hold the heights of the pass before. */
    const uint8_t *moved;
    uint8_t *moving;
} GullySlumpJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_slump_span);

#endif
