
#include "io/raster/place.h"
#include "io/text.h"
#include <stdlib.h>
#include <string.h>

#define RADIAN (GULLY_PI / 180)
#define FOOT 0.3048
#define WGS84_RADIUS 6378137.0
#define WGS84_ECCENTRICITY_SQUARED 6.69437999014e-3
/* No survey has cells as fine as this in metres, and few regional maps are coarser in degrees. */
#define COARSEST_REGIONAL_DEGREES 0.09

bool gully_place_is_sound(const GullyPlace *place) {
    const double *t = place->transform;
    return isfinite(t[0]) && isfinite(t[3]) && isnormal(t[1] * t[5] - t[2] * t[4]);
}

void gully_place_set_body(GullyPlace *place, double radius) {
    *place = (GullyPlace){.degrees = true, .radius = gully_is_earth(radius) ? 0 : radius};
    if (place->radius == 0)
        snprintf(place->crs, sizeof place->crs, "EPSG:%d", GULLY_EPSG_WGS84);
    else
        snprintf(place->crs, sizeof place->crs, "+proj=longlat +R=%s +type=crs",
                 gully_number_text(radius).text);
}

void gully_place_globe(GullyPlace *place, int32_t columns, int32_t rows) {
    const double transform[6] = {-180, 360.0 / columns, 0, 90, 0, -180.0 / rows};
    memcpy(place->transform, transform, sizeof transform);
    place->known = place->degrees = true;
}

static bool spans_globe(const double t[6], int32_t columns, int32_t rows) {
    /* A grid with samples on the poles and the date line is one cell larger. */
    return fabs(t[1] * columns - 360) < 1.5 * t[1] &&
           fabs(fabs(t[5]) * rows - 180) < 1.5 * fabs(t[5]) &&
           fabs(t[3] + t[5] * rows / 2) < fabs(t[5]);
}

bool gully_place_is_globe(const GullyPlace *place, int32_t columns, int32_t rows) {
    return place->known && place->degrees && gully_place_angle(place) == 1 &&
           place->meridian == 0 && spans_globe(place->transform, columns, rows);
}

bool gully_place_is_at_origin(const GullyPlace *place, int32_t rows) {
    const double *t = place->transform;
    return fabs(t[0]) <= t[1] && fmin(fabs(t[3]), fabs(t[3] + t[5] * rows)) <= fabs(t[5]);
}

bool gully_place_looks_like_degrees(const GullyPlace *place, int32_t columns, int32_t rows) {
    const double *t = place->transform;
    if (spans_globe(t, columns, rows)) return true;
    const double other_edge = t[3] + t[5] * rows;
    return !gully_place_is_at_origin(place, rows) && t[1] < COARSEST_REGIONAL_DEGREES &&
           t[0] > -181 && t[0] + t[1] * columns < 361 && fmax(fabs(t[3]), fabs(other_edge)) < 91;
}

void gully_place_point(const GullyPlace *place, double column, double row, double *x, double *y) {
    const double *t = place->transform;
    *x = t[0] + t[1] * column + t[2] * row;
    *y = t[3] + t[4] * column + t[5] * row;
}

typedef struct Ellipsoid {
    double radius, e2; /* at the equator; the square of the eccentricity */
} Ellipsoid;

static Ellipsoid ellipsoid_of(const GullyPlace *place) {
    return place->radius > 0
               ? (Ellipsoid){place->radius, place->flattening * (2 - place->flattening)}
               : (Ellipsoid){WGS84_RADIUS, WGS84_ECCENTRICITY_SQUARED};
}

GullyVec3 gully_place_in_space(const GullyPlace *place, double longitude, double latitude) {
    const Ellipsoid body = ellipsoid_of(place);
    const GullyVec3 up = gully_direction(latitude, longitude);
    return gully_scale(gully_vec3(up.x, up.y, up.z * (1 - body.e2)),
                       body.radius / sqrt(1 - body.e2 * up.z * up.z));
}

/* Metres in one unit of each coordinate, where the second is `y`. */
static void unit_lengths(const GullyPlace *place, double y, double lengths[2]) {
    lengths[0] = lengths[1] = place->unit > 0 ? place->unit : 1;
    if (!place->degrees) return;
    const Ellipsoid body = ellipsoid_of(place);
    const double angle = gully_place_angle(place) * RADIAN;
    const double sine = sin(y * angle), w = 1 - body.e2 * sine * sine;
    /* Rounded, so that the last bits of libm's trigonometry do not reach the terrain. */
    lengths[0] = (double)(float)(angle * body.radius * cos(y * angle) / sqrt(w));
    lengths[1] = (double)(float)(angle * body.radius * (1 - body.e2) / (w * sqrt(w)));
}

double gully_place_cell_area(const GullyPlace *place, int32_t row) {
    const Ellipsoid body = ellipsoid_of(place);
    const double *t = place->transform, angle = gully_place_angle(place) * RADIAN;
    /* A row that is centred on a pole ends there. */
    const double north = gully_clamp((t[3] + t[5] * row) * angle, -GULLY_PI / 2, GULLY_PI / 2);
    const double south =
        gully_clamp((t[3] + t[5] * (row + 1)) * angle, -GULLY_PI / 2, GULLY_PI / 2);
    const double middle = (north + south) / 2, w = 1 - body.e2 * sin(middle) * sin(middle);
    const double band = 2 * cos(middle) * sin((north - south) / 2) * (1 - body.e2) / (w * w);
    return (double)(float)fabs(body.radius * body.radius * band * t[1] * angle);
}

double gully_place_height_unit(const GullyPlace *place) {
    const bool feet = place->known && !place->degrees && fabs(place->unit / FOOT - 1) < 1e-3;
    return feet ? place->unit : 1;
}

void gully_place_cells(const GullyPlace *place, int32_t columns, int32_t rows, double cells[2]) {
    const double *t = place->transform;
    double lengths[2];
    unit_lengths(place, t[3] + (t[4] * columns + t[5] * rows) / 2, lengths);
    for (int32_t k = 0; k < 2; k++)
        cells[k] = gully_length(gully_vec3(t[1 + k] * lengths[0], t[4 + k] * lengths[1], 0));
}

void gully_place_flip(GullyPlace *place, int32_t rows) {
    double *t = place->transform;
    t[0] += t[2] * rows;
    t[3] += t[5] * rows;
    t[2] = 0 - t[2];
    t[5] = -t[5];
}

int32_t gully_place_epsg(const GullyPlace *place) {
    static const char prefix[] = "EPSG:";
    if (strncmp(place->crs, prefix, sizeof prefix - 1) != 0) return 0;
    const long code = strtol(place->crs + sizeof prefix - 1, NULL, 10);
    return code > 0 && code <= INT32_MAX ? (int32_t)code : 0;
}
