/* Moves a terrain that has been read onto the surface that the options ask for. */
#ifndef IO_TERRAIN_RESHAPE_H
#define IO_TERRAIN_RESHAPE_H

#include "io/terrain/import.h"

/* Smooths terraces, then wraps or resamples as the options ask. It may replace the terrain. */
bool gully_reshape(const GullyInput *input, GullyTerrain **terrain, GullyError *error);

#endif
