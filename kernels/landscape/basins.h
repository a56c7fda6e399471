/* Finds the depressions that no river will ever leave. */
#ifndef KERNELS_LANDSCAPE_BASINS_H
#define KERNELS_LANDSCAPE_BASINS_H

#include "kernels/rivers/ground.h"

/* Makes the deepest vertex of each an outlet. It uses the ground's flow, water and spare. */
bool gully_close_basins(GullyGround *ground, const float *tableland, GullyError *error);

#endif
