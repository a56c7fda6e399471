/* Small sums on colours. */
#ifndef IO_PICTURE_COLOUR_H
#define IO_PICTURE_COLOUR_H

#include <gully/maths.h>

static inline GullyVec3 gully_colour(const double rgb[3]) {
    return gully_vec3(rgb[0], rgb[1], rgb[2]);
}
static inline GullyVec3 gully_colour_mix(GullyVec3 a, GullyVec3 b, double share) {
    return gully_add_scaled(a, gully_sub(b, a), share);
}
static inline GullyVec3 gully_colour_times(GullyVec3 a, GullyVec3 b) {
    return gully_vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}
/* 0 up to `from` and 1 from `to`, in a straight line between. */
static inline double gully_colour_ramp(double value, double from, double to) {
    return value <= from ? 0 : value >= to ? 1 : (value - from) / (to - from);
}
/* The same, with rounded ends. */
static inline double gully_colour_ease(double value, double from, double to) {
    const double t = gully_colour_ramp(value, from, to);
    return t * t * (3 - 2 * t);
}

#endif
