/* Picks the reader or the writer for a file. */
#ifndef IO_RASTER_FORMATS_H
#define IO_RASTER_FORMATS_H

#include "io/raster/raster.h"

typedef struct GullyRasterFormat {
    const char *extension;
    GullyRasterReader *read;
    GullyRasterWriter *write;
    GullySample samples[4]; /* those that it can write, the default first */
    bool names_unit;        /* it, or an .aux.xml, can tell GIS programs the heights' unit */
} GullyRasterFormat;

/* By extension; NULL if there is none. */
const GullyRasterFormat *gully_raster_format(const char *path);
/* Reads any format, with its label and the files beside it. */
bool gully_raster_read(const GullyInput *input, GullyRaster *raster, GullyError *error);
/* Whether input->part may be set. The label then describes the whole, and the samples the part. */
bool gully_raster_has_parts(const GullyInput *input);

#endif
