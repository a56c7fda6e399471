/* Georeferencing: where a raster's pixels lie, and in what coordinates. */
#ifndef IO_RASTER_PLACE_H
#define IO_RASTER_PLACE_H

#include <cjson/cJSON.h>
#include <gully/io.h>

#define GULLY_EARTH_RADIUS 6371000.0
#define GULLY_EARTH_TOLERANCE 0.005 /* the share by which a radius may differ, and be Earth's */

enum { GULLY_CRS_SIZE = 8192, GULLY_MAX_KEY_WORDS = 512, GULLY_MAX_KEY_REALS = 128 };

/* A GeoTIFF's key directory, kept whole so that a TIFF passes through without loss. */
typedef struct GullyGeoKeys {
    int32_t word_count, real_count;
    uint16_t words[GULLY_MAX_KEY_WORDS];
    double reals[GULLY_MAX_KEY_REALS];
    char text[GULLY_CRS_SIZE];
} GullyGeoKeys;

typedef struct GullyPlace {
    bool known;
    bool invented; /* by Gully, to tell other programs the size of a cell */
    bool degrees;
    /* As GDAL's: x = t[0] + t[1] column + t[2] row and y = t[3] + t[4] column + t[5] row, where
     * (0, 0) is the outer corner of the first pixel. */
    double transform[6];
    double unit;              /* metres in one unit, unless `degrees`; 0 if the file does not say */
    double radius;            /* of a body other than Earth, or 0 */
    char crs[GULLY_CRS_SIZE]; /* "EPSG:4326", WKT, a PROJ string, or empty */
    GullyGeoKeys keys;
} GullyPlace;

/* Whether the transform is finite and can be inverted. */
bool gully_place_is_sound(const GullyPlace *place);
/* A whole planet, north first, from -180 degrees. */
void gully_place_globe(GullyPlace *place, int32_t columns, int32_t rows);
bool gully_place_is_globe(const GullyPlace *place, int32_t columns, int32_t rows);
/* Whether coordinates that come without units can only be meant as degrees. */
bool gully_place_looks_like_degrees(const GullyPlace *place, int32_t columns, int32_t rows);
/* Metres between columns and between rows, at the raster's centre. */
void gully_place_cells(const GullyPlace *place, int32_t columns, int32_t rows, double cells[2]);
/* The same place, for the rows in the opposite order. */
void gully_place_flip(GullyPlace *place, int32_t rows);
/* The EPSG code that `crs` gives, or 0. */
int32_t gully_place_epsg(const GullyPlace *place);

/* ---- Coordinate systems, through PROJ ---- */

/* Sets `crs`, `degrees`, `unit` and `radius` from any text that PROJ knows; false if it does not.
 */
bool gully_place_set_crs(GullyPlace *place, const char *text);
/* Well-known text, in ESRI's dialect or in GDAL's; false if there is none. */
bool gully_place_wkt(const GullyPlace *place, bool esri, char wkt[GULLY_CRS_SIZE]);
/* Turns the place's coordinates into WGS 84, or leaves them and is false. */
bool gully_place_to_degrees(const GullyPlace *place, double *x, double *y, size_t count);
/* Metres in one unit of an EPSG system's first axis, or 0. */
double gully_epsg_unit(int32_t code);

/* ---- GeoTIFF keys ---- */

typedef struct GullyKeyFacts {
    bool points;        /* the tie point is a pixel's centre */
    bool vertical;      /* there is a system for heights */
    double height_unit; /* metres in one unit of height */
} GullyKeyFacts;

/* Sets the coordinate system from place->keys, passing over keys that are malformed. What is kept
 * describes pixels as areas and heights as metres. */
GullyKeyFacts gully_place_read_keys(GullyPlace *place);
/* Makes keys from the coordinate system, unless there are some. */
void gully_place_make_keys(GullyPlace *place);

#endif
