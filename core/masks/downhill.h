/* Shares a load out downhill, among all lower neighbours (Freeman 1991). A neighbour's share goes
 * as its drop over its distance squared, so that on a plane the load moves straight down the
 * gradient, whichever way the grid lies. */
#ifndef CORE_MASKS_DOWNHILL_H
#define CORE_MASKS_DOWNHILL_H

#include "core/surface/graph.h"

typedef struct GullyDownhill {
    float *loads;    /* what each vertex holds: its gain and what reaches it, and at least 0 */
    float *outflows; /* its load over the sum of its links' weights; 0 where the load stops */
} GullyDownhill;

/* Each vertex adds its area times its gain, which may be negative. A load
 * stops at a pit, on level ground, at an open rim and beside a void. Voids hold 0. */
bool gully_carry_downhill(const GullyGraph *graph, const float *heights, const float *gains,
                          GullyDownhill result, GullyError *error);

#endif
