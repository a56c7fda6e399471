/* One pass of thermal erosion (Musgrave, Kolb and Mace 1989): ground slides from slopes that are
 * steeper than the angle of repose. What one vertex loses its neighbour gains, by volume. */
#ifndef KERNELS_TALUS_SLUMP_H
#define KERNELS_TALUS_SLUMP_H

#include "kernels/talus/slopes.h"
#include <gully/dispatch.h>

typedef struct GullySlump {
    float steepest;       /* metres a cell */
    const float *freedom; /* divides that; may be NULL */
    /* If not NULL, the limit is at least `allowance` times the steepest slope that these heights
     * have at the vertex. Volume is then only nearly kept. */
    const float *input;
    float allowance;
} GullySlump;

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

void gully_slump(const GullyGraph *graph, const GullySlumpJob *job);

#endif
