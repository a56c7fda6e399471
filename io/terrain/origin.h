/* What a terrain remembers of the raster that it was read from. */
#ifndef IO_TERRAIN_ORIGIN_H
#define IO_TERRAIN_ORIGIN_H

#include "io/raster/raster.h"
#include <gully/resample.h>

/* Each pixel of a wrapped map has these two bits in `coast`. */
enum { GULLY_PIXEL_SEA = 1, GULLY_PIXEL_LOW = 2, GULLY_PIXELS_PER_WORD = 16 };

typedef struct GullyOrigin {
    GullyLabel source;       /* north first; its cells are in the terrain's metres */
    double shift_x, shift_y; /* source cells from its south-west sample to the terrain's */
    double grey_step;        /* metres between the shades of a picture of 8 bits or fewer, or 0 */
    double terrace_step;     /* metres between terraces that are not yet smoothed, or 0 */
    bool wrapped;            /* the source is the terrain's equirectangular map */
    uint64_t coast_hash;     /* of land and sea on the terrain, just after wrapping */
    uint32_t coast[];        /* may be absent */
} GullyOrigin;

/* A flat terrain's origin, or else one that describes it as it is. */
GullyOrigin *gully_origin_require(GullyTerrain *plane, GullyError *error);
/* Gives the origin room for the source's coast, or takes that away. It may move. */
bool gully_origin_keep_coast(GullyTerrain *terrain, bool keep, GullyError *error);
size_t gully_origin_coast_words(const GullyTerrain *terrain);
/* Changes when any vertex passes between land and sea. */
uint64_t gully_coast_hash(const GullyTerrain *terrain, const GullyRun *run);

/* Metres between the columns and between the rows of a map; on a sphere, at the equator. */
void gully_view_cells(const GullySurface *surface, const GullyView *view, double cells[2]);
/* Sets the place of a raster that shows the whole terrain, whose size and cells `label` holds. */
void gully_origin_place(const GullyTerrain *terrain, GullyLabel *label);

/* The size, cells and place of a plane as it now is. */
GullyLabel gully_plane_label(const GullyTerrain *plane);
/* Gives each row of a plane in degrees its true width. */
bool gully_origin_taper_rows(GullyTerrain *terrain, GullyError *error);

/* The coast's words go beside these. */
cJSON *gully_origin_to_json(const GullyTerrain *terrain);
bool gully_origin_from_json(const cJSON *object, GullyTerrain *terrain, GullyError *error);

#endif
