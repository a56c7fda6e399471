/* Reads a raster of any format that GDAL has a listed driver for. */
#ifndef IO_RASTER_GDAL_READ_H
#define IO_RASTER_GDAL_READ_H

#include "io/raster/gdal_open.h"
#include "io/raster/raster.h"

/* gully_read_gis, for a file that is open. */
bool gully_gdal_read(const GullyInput *input, GullyGdalScope *scope, const GullyGdalFile *file,
                     GullyRaster *raster, GullyError *error);
/* Reads a band of the file's size as the raster's mask. */
bool gully_gdal_read_mask(const GullyInput *input, GullyGdalScope *scope, GDALRasterBandH band,
                          GullyRaster *raster, GullyError *error);

#endif
