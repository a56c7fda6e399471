/* A layer as a smooth function of position. */
#ifndef CORE_RESAMPLE_SOURCE_H
#define CORE_RESAMPLE_SOURCE_H

#include "core/resample/blend.h"
#include <gully/resample.h>

typedef struct GullySampler {
    const GullySurface *surface;
    const float *values;
    GullyBlend blend;
    bool equirectangular; /* a flat surface that is asked for directions */
    GullyBlendSpan *blend_span;
    float *fringe;           /* charted spheres: the values just outside each chart */
    struct GullyKnot *knots; /* meshes: each vertex's slope and the range round it */
} GullySampler;

static inline bool gully_is_triangular(const GullySurface *surface) {
    return surface->shape == GULLY_OCTA || surface->shape == GULLY_ICOSA;
}

/* Fills the last three members. */
bool gully_source_prepare(GullySampler *source, const GullyRun *run, GullyError *error);
void gully_source_release(GullySampler *source);

/* NaN at a point that is NaN. */
float gully_source_at(const GullySampler *source, GullyVec3 point);
/* The same for points that each lie near the one before. */
void gully_source_along(const GullySampler *source, const GullyVec3 *points, int32_t count,
                        float *out);
/* How many of the source's cells a short step from a point crosses. */
double gully_source_cells(const GullySampler *source, GullyVec3 point, GullyVec3 step);

/* These two need charts. */
GullyChartPoint gully_source_locate(const GullySampler *source, GullyVec3 point);

void gully_source_span(const GullySampler *source, const GullyChartPoints *span,
                       float out[GULLY_SPAN]);

#endif
