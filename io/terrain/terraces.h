/* Recovers the slopes that an 8-bit picture has rounded into terraces.
 *
 * The true ground lies within half a step of each pixel, and so it meets every contour at a known
 * height. */
#ifndef IO_TERRAIN_TERRACES_H
#define IO_TERRAIN_TERRACES_H

#include "io/terrain/import.h"
#include <gully/dispatch.h>

/* The height of the terraces among shades from 0 to `white`, in shades; 0 if there are none. */
double gully_terrace_step(const float *shades, size_t count, double white);
/* Moves no height by more than half a step, across the sea's level, or out of the range. */
bool gully_smooth_terraces(GullyTerrain *plane, double step, const GullyRun *run,
                           GullyError *error);

/* The smoothest ground that stays within half a step of each pixel. */
typedef bool GullyStretchMembrane(const GullyGrid *pixels, float half_step, int32_t threads,
                                  float *membrane, GullyError *error);
GULLY_LANES_DECLARE(GullyStretchMembrane, gully_stretch_membrane);

#endif
