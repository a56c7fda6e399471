/* Ever coarser surfaces under a terrain's own. Level k has about 2^k cells across a chart or a
 * plane. The coarse levels depend only on the terrain's extent, so every resolution shares them. */
#ifndef KERNELS_LANDSCAPE_PYRAMID_H
#define KERNELS_LANDSCAPE_PYRAMID_H

#include "core/surface/graph.h"

enum { GULLY_PYRAMID_LEVELS = 18 };

typedef struct GullyPyramid {
    int32_t bottom, top;
    GullySurface *surfaces[GULLY_PYRAMID_LEVELS]; /* below the top */
    GullyGraph *graphs[GULLY_PYRAMID_LEVELS];     /* the top one is borrowed */
} GullyPyramid;

/* The level that a surface is nearest to. */
int32_t gully_pyramid_level(const GullySurface *surface);

/* `bottom` is at most the top's level. Release it even if this fails. */
bool gully_pyramid_init(GullyPyramid *pyramid, GullyGraph *top, int32_t bottom, const GullyRun *run,
                        GullyError *error);
void gully_pyramid_release(GullyPyramid *pyramid);

/* These take layers without voids. */

/* From `level` to the one below. `scratch` is as large as `fine`; without it, the layer is sampled
 * and not averaged. */
void gully_restrict(const GullyPyramid *pyramid, int32_t level, const float *fine, float *scratch,
                    float *coarse);
/* From `level` to the one above, by cubic interpolation. `swirl` may be NULL; otherwise it is a
 * layer of `level` whose contours the result is pushed along: by its slope, up to a cell. */
void gully_prolong(const GullyPyramid *pyramid, int32_t level, const float *coarse,
                   const float *swirl, float *fine);

/* The same push, on one level. */
void gully_bend(const GullyGraph *graph, const float *values, const float *swirl, float *out);

/* Gives each void the value of a vertex that is about the nearest. `queue` holds every vertex. */
void gully_cover_voids(const GullyGraph *graph, float *values, uint32_t *queue);

#endif
