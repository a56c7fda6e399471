/* Coordinate systems, through GDAL. It is loaded only where the answer needs it. */
#ifndef IO_RASTER_CRS_H
#define IO_RASTER_CRS_H

#include "io/raster/gdal.h"
#include "io/raster/place.h"

/* ---- Within a scope ---- */

/* From an EPSG code, WKT, a PROJ string or ArcInfo's lines; or NULL. Release it with OSRRelease. */
OGRSpatialReferenceH gully_crs_parse(const char *text);
/* The place's system, or NULL. It keeps its vertical part only if that is in `height_unit`. */
OGRSpatialReferenceH gully_crs_create(const GullyPlace *place, double height_unit);
/* Sets all of the place but its transform. With `identify`, an EPSG code is searched for. */
void gully_crs_take(OGRSpatialReferenceH system, bool identify, GullyPlace *place);
/* Metres in one unit of the vertical part: negative for depths, and 0 if there is none. */
double gully_crs_height_unit(OGRSpatialReferenceH system);

/* ---- Anywhere ---- */

/* Whether the two put the same coordinates on the same ground. */
bool gully_crs_same(const GullyPlace *a, const GullyPlace *b);

/* Turns a place's coordinates into degrees east and north, and back. It belongs to the thread that
 * opened it, and must not move. */
typedef struct GullyProjector {
    const GullyPlace *place;
    GullyGdalScope scope;
    OGRCoordinateTransformationH to_degrees, to_map; /* NULL where arithmetic does it */
} GullyProjector;

/* The degrees are on the place's own datum or, with `wgs84` and on Earth, on WGS 84. */
bool gully_projector_open(GullyProjector *projector, const GullyPlace *place, bool wgs84,
                          GullyError *error);
void gully_projector_close(GullyProjector *projector);
/* A point that has no counterpart becomes NaN. */
void gully_projector_to_degrees(const GullyProjector *projector, double *x, double *y,
                                size_t count);
void gully_projector_to_map(const GullyProjector *projector, double *x, double *y, size_t count);

/* Metres of ground between columns and between rows at the raster's centre. Returns the most by
 * which a projection's scale differs at the corners, as a share; NaN if it has none at the centre,
 * where the map's own lengths then stand. */
double gully_ground_cells(const GullyPlace *place, int32_t columns, int32_t rows, double cells[2]);

#endif
