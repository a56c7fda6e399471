/* Picks the one number that each pixel stands for. */
#ifndef IO_TERRAIN_PIXELS_H
#define IO_TERRAIN_PIXELS_H

#include "io/terrain/import.h"

/* A plane with cells of 1 m whose heights are the samples of the chosen channel, north first, with
 * voids as NaN. Sea that is painted as a colour or as transparency becomes the sea layer. */
GullyTerrain *gully_pixels_plane(const GullyInput *input, GullyRaster *raster, GullyError *error);
/* The same for a control map. */
GullyTerrain *gully_pixels_map(const GullyInput *input, GullyRaster *raster, GullyMapKind kind,
                               GullyError *error);

#endif
