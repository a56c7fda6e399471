/* Routing out of depressions. */
#ifndef CORE_HYDROLOGY_PITS_H
#define CORE_HYDROLOGY_PITS_H

#include "core/hydrology/paths.h"

/* Turns round the path from each pit to its lowest pass. Uses `order` as scratch. */
bool gully_drain_pits(GullyRouter *router, const float *surface, GullyError *error);

#endif
