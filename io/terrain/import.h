/* The steps from a raster's samples to a terrain. */
#ifndef IO_TERRAIN_IMPORT_H
#define IO_TERRAIN_IMPORT_H

#include "core/surface/statistics.h"
#include "io/terrain/origin.h"
#include <gully/resample.h>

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

/* Metres between the columns and between the rows of a map; on a sphere, at the equator. */
void gully_view_cells(const GullySurface *surface, const GullyView *view, double cells[2]);

/* ---- pixels.c ---- */

/* A plane with cells of 1 m whose heights are the samples of the chosen channel, north first, with
 * voids as NaN. Sea that is painted as a colour or as transparency becomes the sea layer. */
GullyTerrain *gully_pixels_plane(const GullyInput *input, GullyRaster *raster, GullyError *error);
/* The same for a control map. */
GullyTerrain *gully_pixels_map(const GullyInput *input, GullyRaster *raster, GullyMapKind kind,
                               GullyError *error);

/* ---- voids.c ---- */

/* Turns the raster's voids, declared or not, into NaN among `values`, which are its samples north
 * first. It also settles whether 16 bits on a map are metres or shades. */
void gully_find_voids(const GullyInput *input, GullyRaster *raster, float *values);

/* ---- units.c ---- */

/* Turns such a plane's samples and cells into metres, and gives it a sea level and an origin. */
bool gully_give_units(const GullyInput *input, const GullyRaster *raster, GullyTerrain *plane,
                      GullyError *error);
/* Applies the options about lengths to a terrain that has its own. */
bool gully_change_units(const GullyInput *input, GullyTerrain *terrain, GullyError *error);

/* ---- sea.c ---- */

/* Applies the sea mask and the choice about hollows. */
bool gully_define_sea(const GullyInput *input, GullyTerrain *terrain, GullyError *error);

/* ---- terraces.c ---- */

/* The height of the terraces among shades from 0 to `white`, in shades; 0 if there are none. */
double gully_terrace_step(const float *shades, size_t count, double white);
/* Moves no height by more than half a step, across the sea's level, or out of the range. */
bool gully_smooth_terraces(GullyTerrain *plane, double step, const GullyRun *run,
                           GullyError *error);

/* ---- edges.c ---- */

/* The date line and the poles. */
bool gully_join_globe(const GullyInput *input, GullyTerrain *plane, GullyError *error);
/* The opposite edges of a plane that is to wrap. */
void gully_join_tile(const GullyInput *input, GullyTerrain *plane);

/* ---- globe.c ---- */

/* Makes a georeferenced world map cell-centred from -180 degrees. It may replace the terrain. */
bool gully_align_globe(GullyTerrain **plane, GullyError *error);
/* Wraps a plane, which it changes, round `sphere`, which it takes over. */
GullyTerrain *gully_wrap_map(const GullyInput *input, GullyTerrain *plane, GullySurface *sphere,
                             GullyError *error);
/* Gives each pixel of a wrapped terrain's map, at the source's size, the class that it had there,
 * if the coast has not moved since. */
void gully_restore_coast(const GullyTerrain *terrain, const char *layer, float *pixels,
                         const GullyRun *run);

/* ---- reshape.c ---- */

/* Whether the options put a terrain that is flat onto a sphere. */
bool gully_import_wraps(const GullyImport *import);
/* Metres, for a terrain that is to be wrapped. */
double gully_import_radius(const GullyImport *import, const GullyLabel *source);
/* Smooths terraces, then wraps or resamples as the options ask. It may replace the terrain. */
bool gully_reshape(const GullyInput *input, GullyTerrain **terrain, GullyError *error);

#endif
