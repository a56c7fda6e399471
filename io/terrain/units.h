/* Turns samples and cells into metres, choosing what neither the file nor the user has said. */
#ifndef IO_TERRAIN_UNITS_H
#define IO_TERRAIN_UNITS_H

#include "io/terrain/import.h"

/* Turns such a plane's samples and cells into metres, and gives it a sea level and an origin. */
bool gully_give_units(const GullyInput *input, const GullyRaster *raster, GullyTerrain *plane,
                      GullyError *error);
/* Applies the options about lengths to a terrain that has its own. */
bool gully_change_units(const GullyInput *input, GullyTerrain *terrain, GullyError *error);

#endif
