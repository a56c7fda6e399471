/* The ground's shape at each vertex, from the plane that best fits its neighbours. A tilted plane
 * is measured exactly, at rims, beside voids, on seams and on meshes too. */
#ifndef CORE_MASKS_FIT_H
#define CORE_MASKS_FIT_H

#include <gully/surface.h>

/* Each is one value a vertex, NaN on voids, or NULL if it is not wanted. */
typedef struct GullyFit {
    float *slope; /* rise over run */
    /* The rise per metre northwards. On a sphere it is times the cosine of the latitude, so that it
     * has a value at the poles. */
    float *north;
    /* 1 / metres: the mean, over the neighbours, of the second derivative towards each. It is
     * positive in a hollow. */
    float *bend;
} GullyFit;

void gully_fit_ground(const GullySurface *surface, const float *heights, GullyFit fit,
                      const GullyRun *run);

#endif
