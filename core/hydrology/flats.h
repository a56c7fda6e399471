/* Routing across level ground. */
#ifndef CORE_HYDROLOGY_FLATS_H
#define CORE_HYDROLOGY_FLATS_H

#include "core/hydrology/paths.h"

/* Gives receivers to the sinks that have a level way out. Uses `order` as scratch. */
void gully_drain_flats(GullyRouter *router, const float *surface, uint64_t seed);

#endif
