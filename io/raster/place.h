/* Georeferencing: where a raster's pixels lie, and in what coordinates. */
#ifndef IO_RASTER_PLACE_H
#define IO_RASTER_PLACE_H

#include <gully/io.h>

#define GULLY_EARTH_RADIUS 6371000.0
/* Metres: the bounds on any length that a file or an option gives. */
#define GULLY_LEAST_LENGTH 1e-6
#define GULLY_MOST_LENGTH 1e12

enum { GULLY_CRS_SIZE = 8192, GULLY_EPSG_WGS84 = 4326 };

typedef struct GullyPlace {
    bool known;
    bool invented; /* by Gully, to tell other programs the size of a cell */
    bool degrees;  /* its coordinates are angles */
    /* As GDAL's: x = t[0] + t[1] column + t[2] row and y = t[3] + t[4] column + t[5] row, where
     * (0, 0) is the outer corner of the first pixel. */
    double transform[6];
    double unit;               /* metres, or degrees, in one unit; 0 if the file does not say */
    double meridian;           /* degrees east at which its angles start */
    double radius, flattening; /* of a body other than Earth, or 0 */
    char crs[GULLY_CRS_SIZE];  /* "EPSG:4326", "EPSG:2232+6360", WKT, a PROJ string, or empty */
} GullyPlace;

static inline bool gully_is_earth(double radius) {
    return fabs(radius / GULLY_EARTH_RADIUS - 1) < 0.005;
}
static inline double gully_place_radius(const GullyPlace *place) {
    return place->radius > 0 ? place->radius : GULLY_EARTH_RADIUS;
}
/* Degrees in one unit of an angle. */
static inline double gully_place_angle(const GullyPlace *place) {
    return place->unit > 0 ? place->unit : 1;
}
/* Whether it says where on a planet the raster lies. */
static inline bool gully_place_is_located(const GullyPlace *place) {
    return place->known && (place->degrees || *place->crs);
}

/* Whether the transform is finite and can be inverted. */
bool gully_place_is_sound(const GullyPlace *place);
/* Gives it the plain longitudes and latitudes of a body of that radius. */
void gully_place_set_body(GullyPlace *place, double radius);
/* A whole planet, north first, from -180 degrees. */
void gully_place_globe(GullyPlace *place, int32_t columns, int32_t rows);
/* Whether it is a whole planet in plain degrees, from any longitude. */
bool gully_place_is_globe(const GullyPlace *place, int32_t columns, int32_t rows);
/* Whether it has a corner at 0, 0, as programs write a map that lies nowhere. */
bool gully_place_is_at_origin(const GullyPlace *place, int32_t rows);
/* Whether coordinates that come without units can only be meant as degrees. */
bool gully_place_looks_like_degrees(const GullyPlace *place, int32_t columns, int32_t rows);
void gully_place_point(const GullyPlace *place, double column, double row, double *x, double *y);
/* The point of its body's ellipsoid at these degrees, in metres from the centre. */
GullyVec3 gully_place_in_space(const GullyPlace *place, double longitude, double latitude);
/* Metres between columns and between rows, at the raster's centre. A projection's metres are taken
 * at face value; see gully_ground_cells. */
void gully_place_cells(const GullyPlace *place, int32_t columns, int32_t rows, double cells[2]);
/* The m² of a cell in this row of an upright grid in degrees. */
double gully_place_cell_area(const GullyPlace *place, int32_t row);
/* The metres in one unit of heights that name none: feet on a map in feet, and otherwise 1. */
double gully_place_height_unit(const GullyPlace *place);
/* The same place, for the rows in the opposite order. */
void gully_place_flip(GullyPlace *place, int32_t rows);
/* The EPSG code that `crs` gives for the map, or 0. */
int32_t gully_place_epsg(const GullyPlace *place);

#endif
