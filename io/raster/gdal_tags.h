/* What a GDAL dataset says of its first band, besides the samples: its place, scale, unit and
 * nodata. Call these within a scope. */
#ifndef IO_RASTER_GDAL_TAGS_H
#define IO_RASTER_GDAL_TAGS_H

#include "io/raster/gdal.h"
#include "io/raster/raster.h"

/* Changes only what the dataset has. With `identify`, an EPSG code is searched for. */
void gully_gdal_get_tags(GDALDatasetH dataset, bool identify, const GullyInput *input,
                         GullyRaster *raster);
void gully_gdal_set_tags(GDALDatasetH dataset, const GullyRaster *raster);

#endif
