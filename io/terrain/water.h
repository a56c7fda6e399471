/* Tells the sea from other low ground, in a survey of part of the Earth. */
#ifndef IO_TERRAIN_WATER_H
#define IO_TERRAIN_WATER_H

#include "io/input.h"

/* Gives a plane a sea layer, unless all its ground at or below sea level is sea. */
bool gully_find_water(const GullyInput *input, GullyTerrain *plane, GullyError *error);

#endif
