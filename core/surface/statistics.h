/* Measures of plain arrays, for the rest of the library. */
#ifndef CORE_SURFACE_STATISTICS_H
#define CORE_SURFACE_STATISTICS_H

#include <gully/terrain.h>

typedef struct GullyExtremes {
    float low, high; /* NaN if all the values are */
    bool voids;
} GullyExtremes;

GullyExtremes gully_extremes(const float *values, size_t count, const GullyRun *run);

#endif
