/* Vectors in double precision, and random numbers from a counter. */
#ifndef GULLY_MATHS_H
#define GULLY_MATHS_H

#include <math.h>
#include <stdint.h>

#define GULLY_PI 3.14159265358979323846

typedef struct GullyVec3 {
    double x, y, z;
} GullyVec3;

static inline GullyVec3 gully_vec3(double x, double y, double z) {
    const GullyVec3 v = {x, y, z};
    return v;
}
static inline GullyVec3 gully_add(GullyVec3 a, GullyVec3 b) {
    return gully_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline GullyVec3 gully_sub(GullyVec3 a, GullyVec3 b) {
    return gully_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline GullyVec3 gully_scale(GullyVec3 a, double s) {
    return gully_vec3(a.x * s, a.y * s, a.z * s);
}
/* a + b * s */
static inline GullyVec3 gully_add_scaled(GullyVec3 a, GullyVec3 b, double s) {
    return gully_add(a, gully_scale(b, s));
}
static inline double gully_dot(GullyVec3 a, GullyVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline GullyVec3 gully_cross(GullyVec3 a, GullyVec3 b) {
    return gully_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double gully_length(GullyVec3 a) { return sqrt(gully_dot(a, a)); }
static inline GullyVec3 gully_unit(GullyVec3 a) { return gully_scale(a, 1 / gully_length(a)); }

/* Degrees to a unit vector: +x is 0N 0E, +y is 0N 90E, +z is the north pole. These three use
 * libm's trigonometry, whose last bit varies between platforms. */
static inline GullyVec3 gully_direction(double latitude, double longitude) {
    const double north = latitude * (GULLY_PI / 180), east = longitude * (GULLY_PI / 180);
    return gully_vec3(cos(north) * cos(east), cos(north) * sin(east), sin(north));
}
static inline double gully_latitude(GullyVec3 p) {
    return atan2(p.z, sqrt(p.x * p.x + p.y * p.y)) * (180 / GULLY_PI);
}
static inline double gully_longitude(GullyVec3 p) { return atan2(p.y, p.x) * (180 / GULLY_PI); }

/* These let a NaN in `value` through, unlike fmin and fmax. */
static inline double gully_clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}
static inline float gully_clampf(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}
static inline float gully_minf(float a, float b) { return a < b ? a : b; }
static inline float gully_maxf(float a, float b) { return a > b ? a : b; }
static inline int32_t gully_mini(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t gully_maxi(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t gully_clampi(int32_t value, int32_t low, int32_t high) {
    return gully_mini(gully_maxi(value, low), high);
}

/* Rises from 0 to 1 as `t` does, with level ends. */
static inline double gully_smoothstep(double t) { return t * t * (3 - 2 * t); }
static inline float gully_smoothstepf(float t) { return t * t * (3 - 2 * t); }
/* Eases from 0 at `from` to 1 at `to`, which may be the lesser. */
static inline float gully_ease(float from, float to, float value) {
    return gully_smoothstepf(gully_clampf((value - from) / (to - from), 0, 1));
}

/* The `counter`th number of the stream `seed` (SplitMix64: Steele, Lea and Flood 2014). A result
 * serves as the seed of a sub-stream. */
static inline uint64_t gully_random(uint64_t seed, uint64_t counter) {
    uint64_t x = seed + (counter + 1) * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}
/* The same, in [0, 1). */
static inline double gully_random_unit(uint64_t seed, uint64_t counter) {
    return (double)(int64_t)(gully_random(seed, counter) >> 11) * (1.0 / 9007199254740992.0);
}

#endif
