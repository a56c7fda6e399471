/* Work along flow paths that is no part of a river's own step: guides, breaches and fans. */
#ifndef KERNELS_RIVERS_CHANNELS_H
#define KERNELS_RIVERS_CHANNELS_H

#include "kernels/rivers/ground.h"

/* gully_route, but along the guides, which are first cut so that they run downhill all the way. */
bool gully_ground_route(GullyGround *ground, GullyWander wander, GullyError *error);
/* Cuts the way out of every depression, to this share of the depth needed. */
bool gully_breach(GullyGround *ground, float share, GullyWander wander, GullyError *error);

typedef struct GullyFans {
    float slope;                   /* metres a cell */
    float least_flow, most_radius; /* in cells */
} GullyFans;

/* After a step: heaps a cone wherever a steep stream comes out on gentle ground. */
void gully_heap_fans(GullyGround *ground, const GullyFans *shape);

#endif
