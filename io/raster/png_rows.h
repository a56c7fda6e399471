/* A PNG's filtered, deflated rows, through libdeflate, which is several times faster than zlib. */
#ifndef IO_RASTER_PNG_ROWS_H
#define IO_RASTER_PNG_ROWS_H

#include "io/raster/raster.h"

typedef struct GullyPngImage {
    const uint8_t *pixels; /* in this machine's byte order */
    int32_t columns, rows, channels;
    GullySample sample;
    double nodata;
    const char *label;
} GullyPngImage;

typedef struct GullyBuffer {
    uint8_t *bytes;
    size_t size;
} GullyBuffer;

/* The contents of the IDAT chunks, to release with gully_free; NULL on failure. */
GullyBuffer gully_png_pack(const GullyPngImage *image, const GullyRun *run, GullyError *error);
/* The inverse, for a picture that is not interlaced and whose samples are stored as the raster
 * holds them. They are left big-endian. False if anything is amiss. */
bool gully_png_unpack(const GullyBuffer *packed, GullyRaster *raster);

#endif
