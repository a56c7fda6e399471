/* Lays a georeferenced map, of any extent and projection, on a map of its whole planet. */
#ifndef IO_TERRAIN_REPROJECT_H
#define IO_TERRAIN_REPROJECT_H

#include "io/terrain/origin.h"

/* Whether the plane says where it lies, and is not yet a whole planet in plain degrees. */
bool gully_needs_reprojecting(const GullyTerrain *plane);
/* The rows of a map of the whole planet that would keep the plane's detail. */
double gully_planet_rows(const GullyTerrain *plane);
/* Replaces it by an equirectangular map from -180 degrees, no finer than `sphere` can use. Where
 * the plane does not reach, heights are void and other layers 0. `filter` is for the heights. */
bool gully_reproject(GullyTerrain **plane, GullyFilter filter, const GullySurface *sphere,
                     const GullyRun *run, GullyError *error);

#endif
