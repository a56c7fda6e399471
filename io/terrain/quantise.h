/* Turns a layer's floats into a raster's integers, without clipping. */
#ifndef IO_TERRAIN_QUANTISE_H
#define IO_TERRAIN_QUANTISE_H

#include "io/terrain/import.h"

typedef struct GullyQuantiser {
    const float *values;
    const char *layer;
    const GullyLabel *source; /* the picture whose scale to keep if the values fit it, or NULL */
} GullyQuantiser;

/* Fills the samples, scale and nodata of `raster`, which is output->raster. */
bool gully_quantise(const GullyQuantiser *quantiser, const GullyRasterOutput *output,
                    GullyRaster *raster, GullyError *error);

#endif
