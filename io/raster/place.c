/* The geometry of georeferencing. */
#include "io/raster/place.h"
#include <stdlib.h>
#include <string.h>

#define RADIAN (GULLY_PI / 180)
#define WGS84_RADIUS 6378137.0
#define WGS84_ECCENTRICITY_SQUARED 6.69437999014e-3
/* No survey has cells as fine as this in metres, and few regional maps are coarser in degrees. */
#define COARSEST_REGIONAL_DEGREES 0.09

enum { EPSG_WEB_MERCATOR = 3857 };

bool gully_place_is_sound(const GullyPlace *place) {
    const double *t = place->transform;
    return isfinite(t[0]) && isfinite(t[3]) && isnormal(t[1] * t[5] - t[2] * t[4]);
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
    return place->known && place->degrees && spans_globe(place->transform, columns, rows);
}

bool gully_place_looks_like_degrees(const GullyPlace *place, int32_t columns, int32_t rows) {
    const double *t = place->transform;
    if (spans_globe(t, columns, rows)) return true;
    const double other_edge = t[3] + t[5] * rows;
    const bool at_origin = fabs(t[0]) <= t[1] && fmin(fabs(t[3]), fabs(other_edge)) <= fabs(t[5]);
    return !at_origin && t[1] < COARSEST_REGIONAL_DEGREES && t[0] > -181 &&
           t[0] + t[1] * columns < 361 && fmax(fabs(t[3]), fabs(other_edge)) < 91;
}

/* Metres in one unit of each coordinate, where the second is `y`. */
static void unit_lengths(const GullyPlace *place, double y, double lengths[2]) {
    if (!place->degrees) {
        lengths[0] = lengths[1] = place->unit > 0 ? place->unit : 1;
        if (gully_place_epsg(place) == EPSG_WEB_MERCATOR)
            lengths[0] = lengths[1] = (double)(float)(1 / cosh(y / WGS84_RADIUS));
        return;
    }
    const double radius = place->radius > 0 ? place->radius : WGS84_RADIUS;
    const double e2 = place->radius > 0 ? 0 : WGS84_ECCENTRICITY_SQUARED;
    const double sine = sin(y * RADIAN), w = 1 - e2 * sine * sine;
    /* Rounded, so that the last bits of libm's trigonometry do not reach the terrain. */
    lengths[0] = (double)(float)(RADIAN * radius * cos(y * RADIAN) / sqrt(w));
    lengths[1] = (double)(float)(RADIAN * radius * (1 - e2) / (w * sqrt(w)));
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
