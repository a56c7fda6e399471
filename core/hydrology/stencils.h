/* The SIMD parts of hydrology. */
#ifndef CORE_HYDROLOGY_STENCILS_H
#define CORE_HYDROLOGY_STENCILS_H

#include "core/hydrology/router.h"
#include <gully/dispatch.h>

typedef struct GullyBlurJob {
    const float *values;
    float *out;
} GullyBlurJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_blur_span);

/* Gives each vertex its receiver among lower neighbours, and its marks. */
typedef struct GullyDescentJob {
    const GullyRouter *router;
    const float *heights;
    GullyWander wander;
} GullyDescentJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_descend_span);

#endif
