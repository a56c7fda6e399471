/* The smoothest ground that stays within half a step of each pixel. */
#ifndef GULLY_IO_TERRAIN_MEMBRANE_H
#define GULLY_IO_TERRAIN_MEMBRANE_H

#include "core/io/terrain/import.h"
#include <gully/dispatch.h>

typedef bool GullyStretchMembrane(const GullyGrid *pixels, float half_step, int32_t threads,
                                  float *membrane, GullyError *error);
GULLY_LANES_DECLARE(GullyStretchMembrane, gully_stretch_membrane);

#endif
