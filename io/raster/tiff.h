/* A GeoTIFF whose tiles were written before its header. */
#ifndef IO_RASTER_TIFF_H
#define IO_RASTER_TIFF_H

#include "io/raster/raster.h"

/* Square tiles of floats, row by row and end to end, from byte `start` of an open file. */
typedef struct GullyTiffTiles {
    int file;
    int64_t start;
    int32_t side;
} GullyTiffTiles;

/* Writes what comes before them, as a BigTIFF if they pass 4 GB. It adds any sidecar to the
 * output's files, but not the TIFF itself. */
bool gully_write_tiff_header(const GullyRasterOutput *output, const GullyTiffTiles *tiles,
                             GullyError *error);

#endif
