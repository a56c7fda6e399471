/* A terrain and its controls at every level of a pyramid. */
#ifndef KERNELS_LANDSCAPE_SCALES_H
#define KERNELS_LANDSCAPE_SCALES_H

#include "kernels/landscape/pyramid.h"
#include "kernels/rivers/ground.h"

/* Below the top, which is the terrain itself. */
typedef struct GullyScale {
    float *heights;     /* with the sea level and the voids covered over */
    float *sea, *voids; /* the share of each; NULL if the terrain has none */
    float *controls[GULLY_CONTROLS];
} GullyScale;

typedef struct GullyScales {
    const GullyWorkspace *workspace;
    GullyPyramid pyramid;
    GullyScale levels[GULLY_PYRAMID_LEVELS];
    int32_t sampled;
    bool has_voids;
} GullyScales;

/* Levels from `sampled` up are sampled from the terrain, and the rest averaged. A preview at that
 * level thus has the very same coarse levels. Release it even if this fails. */
bool gully_scales_init(GullyScales *scales, const GullyWorkspace *workspace, int32_t bottom,
                       int32_t sampled, GullyError *error);
void gully_scales_release(GullyScales *scales);
/* Frees the layers of the levels below this one. */
void gully_scales_trim(GullyScales *scales, int32_t level);

/* The untouched terrain at a level, as ground to work on. Release it even if this fails. */
bool gully_scales_ground(const GullyScales *scales, int32_t level, GullyGround *ground,
                         GullyError *error);
/* Its heights, which hold good on land. */
const float *gully_scales_heights(const GullyScales *scales, int32_t level);

/* ---- lakes.c ---- */

/* If `level` shows a basin that should hold a lake, sets `water` to a new layer of the terrain: 1
 * on such lakes and the sea, and 0 elsewhere. */
bool gully_find_lakes(const GullyScales *scales, int32_t level, float **water, GullyError *error);

#endif
