/* Blends and soft thresholds, in single precision. */
#ifndef WORLD_BLEND_H
#define WORLD_BLEND_H

#include <gully/maths.h>

static inline float gully_mix(float a, float b, float share) { return a + (b - a) * share; }

/* How far a value lies outside a range. */
static inline float gully_outside(const double range[2], float value) {
    return gully_maxf(gully_maxf((float)range[0] - value, value - (float)range[1]), 0);
}

/* 1 within a range, easing to 0 at `margin` outside it. */
static inline float gully_fit(const double range[2], float margin, float value) {
    return gully_ease(margin, 0, gully_outside(range, value));
}

#endif
