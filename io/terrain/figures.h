/* The figures that describe a terrain, or a file too large to hold. */
#ifndef IO_TERRAIN_FIGURES_H
#define IO_TERRAIN_FIGURES_H

#include <gully/io.h>

typedef struct GullyFigures {
    GullySurface outline; /* its sizes alone: use neither its pointers nor its vertex_count */
    uint64_t vertices, voids;
    double min, max;
    double mean; /* a raster's counts every pixel alike, as GIS programs' does */
    uint64_t hash;
} GullyFigures;

GullyFigures gully_terrain_figures(const GullyTerrain *terrain);

typedef struct GullyDescription {
    GullyFigures figures;
    GullySummary by_area; /* of the heights; the count of voids is in `figures` */
    double sea_share;
    /* The whole, or else its last block, which has its sea level and its south-west corner. It is
     * the caller's to destroy. */
    GullyTerrain *terrain;
} GullyDescription;

enum { GULLY_BLOCK_SAMPLES = 1 << 26 };

/* A GIS raster or a pyramid of more than `block_samples` is read in blocks if that gives the
 * figures of the whole, or if the whole is too large. 0 always reads the whole. */
bool gully_describe_file(const char *path, const GullyImport *import, size_t block_samples,
                         GullyDescription *description, const GullyRun *run, GullyNotes *notes,
                         GullyError *error);

#endif
