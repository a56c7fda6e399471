/* The smoothest ground that stays within half a step of each pixel. */
#ifndef IO_TERRAIN_MEMBRANE_H
#define IO_TERRAIN_MEMBRANE_H

#include "io/terrain/import.h"
#include <gully/dispatch.h>

typedef bool GullyStretchMembrane(const GullyGrid *pixels, float half_step, int32_t threads,
                                  float *membrane, GullyError *error);
GULLY_LANES_DECLARE(GullyStretchMembrane, gully_stretch_membrane);

#endif
