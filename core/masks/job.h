/* What the masks share while one is being made. */
#ifndef CORE_MASKS_JOB_H
#define CORE_MASKS_JOB_H

#include "core/surface/graph.h"
#include <gully/masks.h>

enum { GULLY_MASK_SCRATCH = 4 };

typedef struct GullyMaskJob {
    const GullyTerrain *terrain;
    const GullySurface *surface;
    GullyMaskSettings settings;
    const GullyRun *run;
    uint32_t count;
    int32_t threads;
    float gain;
    GullyGraph *graph;                  /* if the mask asks for it */
    float *scratch[GULLY_MASK_SCRATCH]; /* as many layers as it asks for */
} GullyMaskJob;

/* Fills `values`, which has no padding. Voids and the sea are marked afterwards. */
typedef bool GullyMaskMaker(const GullyMaskJob *job, float *values, GullyError *error);
GullyMaskMaker gully_mask_slope, gully_mask_curvature, gully_mask_occlusion, gully_mask_flow,
    gully_mask_scree, gully_mask_snow;

/* Whether the snow mask may be other than 0. It is far quicker than the mask. */
bool gully_may_hold_snow(const GullyTerrain *terrain, const GullyMaskSettings *settings,
                         const GullyRun *run);

/* The sine of the angle of a rise over run. */
static inline float gully_sine_of_slope(float slope) {
    const float held = gully_clampf(slope, -1e6F, 1e6F);
    return held / sqrtf(1 + held * held);
}

/* A fit's bend as a share of the sharpest: from -1 on a ridge to 1 in a hollow. */
static inline float gully_mask_hollowness(const GullyMaskJob *job, float bend) {
    const float half = 0.1F; /* the change of slope across a cell that gives a half */
    const float turn = bend * (float)job->surface->spacing * job->gain;
    return turn / (fabsf(turn) + half);
}

#endif
