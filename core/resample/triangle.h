/* Smooth interpolation on a surface's triangles, by their true shapes. */
#ifndef CORE_RESAMPLE_TRIANGLE_H
#define CORE_RESAMPLE_TRIANGLE_H

#include "core/resample/hermite.h"
#include "core/resample/source.h"

/* The last triangle's cubic, as the next point is likely to be in it too. Start from zeros. */
typedef struct GullyCubicTriangle {
    uint32_t vertex[3];
    GullyHermite cubic;
    float low[3], high[3];
} GullyCubicTriangle;

/* Works out every vertex's slope beforehand, which is worth while on a mesh. */
bool gully_source_prepare_knots(GullySampler *source, const GullyRun *run, GullyError *error);
float gully_source_on_triangle(const GullySampler *source, GullyWeights under,
                               GullyCubicTriangle *patch);

#endif
