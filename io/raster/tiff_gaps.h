/* The little of a TIFF that GDAL passes over, or cannot be given directly. */
#ifndef IO_RASTER_TIFF_GAPS_H
#define IO_RASTER_TIFF_GAPS_H

#include "io/input.h"
#include "io/raster/place.h"
#include <cjson/cJSON.h>

/* The first image's orientation tag, or 0. */
uint64_t gully_tiff_orientation(const GullyInput *tiff);
/* GDAL drops all of a GeoTIFF's keys if one is malformed. This gives it the sound ones. */
void gully_salvage_keys(const GullyInput *tiff, GullyPlace *place);
/* The "place" in a label of Gully 0.1 holds a GeoTIFF's keys, which can say more than its `crs`. */
void gully_read_released_keys(const cJSON *object, GullyPlace *place);

#endif
