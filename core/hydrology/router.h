/* Routes water over heights that may change between calls. */
#ifndef CORE_HYDROLOGY_ROUTER_H
#define CORE_HYDROLOGY_ROUTER_H

#include "core/hydrology/order.h"
#include <gully/hydrology.h>

/* Every vertex starts as land. The graph must outlive the router. */
GullyRouter *gully_router_create(const GullyGraph *graph, bool with_closeness, GullyError *error);
void gully_router_destroy(GullyRouter *router);

/* Sets the kinds, and `surface` to what water runs over: the heights, and the top of the sea. */
bool gully_router_survey(GullyRouter *router, const GullySea *sea, GullyVoids voids, float *surface,
                         GullyError *error);

/* Finds receivers and their order. Paths climb out of depressions over the lowest passes. */
bool gully_route(GullyRouter *router, const float *surface, GullyWander wander, GullyError *error);
/* Each land vertex's area times its `rain` (which may be NULL), summed down the paths. */
void gully_accumulate(const GullyRouter *router, const float *rain, float *flow);
/* Fills the depressions of the routed surface, in place. */
void gully_fill(const GullyRouter *router, float *surface);

/* The rain layer's mean over land, by area: 1 without the layer, and 0 without land. */
double gully_mean_rain(const GullyTerrain *terrain);

#endif
