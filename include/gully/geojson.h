/* Writes points, lines and areas on a terrain as GeoJSON (RFC 7946). Part of libgully-io.
 *
 * A sphere's points become longitude and latitude, and its lines and areas are split at the date
 * line. A plane's points take the coordinates of its georeferencing, or else stay in metres. */
#ifndef GULLY_GEOJSON_H
#define GULLY_GEOJSON_H

#include <gully/hydrology.h>

GULLY_BEGIN_C

typedef struct GullyGeoJson GullyGeoJson;

typedef enum GullyGeometry {
    GULLY_GEOMETRY_POINT,
    GULLY_GEOMETRY_LINE,
    GULLY_GEOMETRY_AREA, /* one ring, anticlockwise, without its first point repeated */
} GullyGeometry;

/* A feature's property: text if `text` is not NULL, or else the number. */
typedef struct GullyProperty {
    const char *name, *text;
    double number;
} GullyProperty;

/* Nothing appears at `path` until gully_geojson_close succeeds. */
GullyGeoJson *gully_geojson_open(const char *path, const GullyTerrain *terrain, GullyError *error);
/* Points are as gully_surface_position gives them. A failure is reported on closing. */
void gully_geojson_add(GullyGeoJson *file, GullyGeometry geometry, const GullyVec3 *points,
                       size_t point_count, const GullyProperty *properties, size_t property_count);
/* Frees `file`, whether or not it succeeds. */
bool gully_geojson_close(GullyGeoJson *file, GullyError *error);

/* Traces the terrain's rivers, and writes each with its order, drained area and length. */
bool gully_write_rivers(const char *path, const GullyTerrain *terrain,
                        const GullyHydrologySettings *settings, const GullyRun *run,
                        GullyError *error);

GULLY_END_C
#endif
