/* Smooth interpolation on a surface's triangles, by their true shapes. */
#ifndef CORE_RESAMPLE_TRIANGLE_H
#define CORE_RESAMPLE_TRIANGLE_H

#include "core/resample/hermite.h"
#include "core/resample/source.h"

/* The last triangle's cubic, as the next point is likely to be in it too. Start from zeros. */
typedef struct GullyPatch {
    uint32_t vertex[3];
    GullyHermite cubic;
    float low[3], high[3];
} GullyPatch;

/* Works out every vertex's slope beforehand, which is worth while on a mesh. */
bool gully_source_prepare_knots(GullySource *source, const GullyRun *run, GullyError *error);
float gully_source_on_triangle(const GullySource *source, GullyWeights under, GullyPatch *patch);

#endif
