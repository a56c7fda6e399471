/* What the steps from a raster's samples to a terrain share. */
#ifndef IO_TERRAIN_IMPORT_H
#define IO_TERRAIN_IMPORT_H

#include "io/terrain/origin.h"

/* Loops over fewer values than this run on one thread. */
enum { GULLY_WORTH_THREADS = 1 << 18 };

static inline int32_t gully_raster_threads(const GullyInput *input, const GullyRaster *raster) {
    return gully_raster_pixels(raster) > GULLY_WORTH_THREADS ? gully_run_threads(input->run) : 1;
}

typedef struct GullyGrid {
    float *values;
    int32_t columns, rows;
} GullyGrid;

static inline GullyGrid gully_grid(const GullyTerrain *plane, float *values) {
    return (GullyGrid){values, plane->surface->columns, plane->surface->rows};
}
static inline float *gully_grid_row(const GullyGrid *grid, int32_t row) {
    return grid->values + (size_t)row * (size_t)grid->columns;
}

/* The value that a shade stands for. One that only rounding keeps off the sea's level is put on
 * it, so that a flat ocean stays sea. */
static inline float gully_shade_value(double shade, double low, double step, double sea_level) {
    const double value = low + shade * step;
    return (float)(fabs(value - sea_level) < 1e-4 * fabs(step) ? sea_level : value);
}

/* The lowest that land can be. A millimetre survives text, and sums in single precision. */
static inline float gully_lowest_land(float sea_level) {
    return fmaxf(nextafterf(sea_level, HUGE_VALF), sea_level + 1e-3F);
}

static inline bool gully_is_sphere(int32_t shape) {
    return shape != GULLY_PLANE && shape != GULLY_TIN && shape != GULLY_KEEP_SHAPE;
}
/* Whether the options put a terrain that is flat onto a sphere. */
static inline bool gully_import_wraps(const GullyImport *import) {
    return gully_is_sphere(import->shape);
}
/* Whether the options say where the sea is. */
static inline bool gully_import_gives_sea(const GullyImport *import) {
    return !isnan(import->sea_level) || !isnan(import->sea_grey) || *import->sea_colour ||
           *import->sea_mask || import->transparent == GULLY_TRANSPARENT_SEA;
}
/* Metres, for a terrain that is to be wrapped. */
static inline double gully_import_radius(const GullyImport *import, const GullyLabel *source) {
    if (!isnan(import->planet_radius)) return import->planet_radius;
    if (source && !isnan(source->planet_radius)) return source->planet_radius;
    return source ? gully_place_radius(&source->place) : GULLY_EARTH_RADIUS;
}

#endif
