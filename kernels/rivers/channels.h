/* Channels that a guide layer asks for. */
#ifndef KERNELS_RIVERS_CHANNELS_H
#define KERNELS_RIVERS_CHANNELS_H

#include "kernels/rivers/ground.h"

/* gully_route, but along the guides, which are first cut so that they run downhill all the way. */
bool gully_ground_route(GullyGround *ground, GullyWander wander, GullyError *error);

#endif
