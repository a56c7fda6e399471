/* Steepest descent, the first stage of routing. */
#ifndef CORE_HYDROLOGY_DESCENT_H
#define CORE_HYDROLOGY_DESCENT_H

#include "core/hydrology/paths.h"

/* Gives each vertex its receiver among lower neighbours, and its marks. */
typedef struct GullyDescentJob {
    const GullyRouter *router;
    const float *heights;
    GullyWander wander;
} GullyDescentJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_descend_span);

#endif
