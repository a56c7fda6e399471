/* What reading and writing TIFF share. */
#ifndef IO_RASTER_TIFF_H
#define IO_RASTER_TIFF_H

#include "io/raster/sidecars.h"
#include "io/text.h"
#include <xtiffio.h>

/* A TIFF in memory to read, or a stream to write. */
typedef struct GullyTiff {
    TIFF *handle;
    const GullyInput *input;
    uint32_t image; /* which of them to read */
    uint64_t position;
    FILE *stream;
    bool lost_tag;
    char problem[256]; /* libtiff's first error */
} GullyTiff;

/* Set `input` or `stream` first. The struct must not move until it is closed. */
bool gully_tiff_open(GullyTiff *tiff, const char *mode);
void gully_tiff_close(GullyTiff *tiff);

/* For a raster whose size and type are set. */
bool gully_tiff_read_tags(TIFF *handle, GullyRaster *raster, GullyError *error);
/* Reads a .msk beside any raster, if there is one. */
GullyRasterReader gully_read_mask;

#endif
