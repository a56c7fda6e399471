/* Routes water over heights that may change between calls. */
#ifndef CORE_HYDROLOGY_ROUTER_H
#define CORE_HYDROLOGY_ROUTER_H

#include "core/hydrology/graph.h"
#include <gully/hydrology.h>

typedef enum GullyKind {
    GULLY_KIND_LAND,
    GULLY_KIND_RIM, /* land that water can leave: on an open border, or beside a draining void */
    GULLY_KIND_SEA,
    GULLY_KIND_VOID,
} GullyKind;

/* What the search for receivers leaves for the later stages. */
enum {
    GULLY_MARK_STUCK = 1, /* has no way down, and is no outlet */
    GULLY_MARK_PASS = 2,  /* may join two basins */
};

/* Each link's slope is discounted at random by up to `amount`, from 0 to 1, so that on average
 * water follows the true slope and not the nearest grid direction. */
typedef struct GullyWander {
    float amount;
    uint64_t seed;
} GullyWander;

enum { GULLY_MAX_BANDS = 16 };

typedef struct GullyRouter {
    const GullyGraph *graph;
    uint8_t *kinds; /* a GullyKind for each vertex */
    uint8_t *marks; /* scratch */
    uint32_t *receivers;
    float *closeness; /* 1 / distance to the receiver, if asked for; arbitrary at outlets */

    uint32_t *order; /* each vertex before its receiver */
    uint32_t order_count;
    bool land_only; /* leaves out of the order any sea or void that nothing drains to */
    /* The order has a part for each band, which share no vertex or receiver, and then one more. */
    int32_t band_count;
    uint32_t part_starts[GULLY_MAX_BANDS + 2];

    /* A route counts the pits that lie more than `deep` metres under their own lowest pass. */
    float deep;
    uint32_t deep_pits;
} GullyRouter;

/* Every vertex starts as land. The graph must outlive the router. */
GullyRouter *gully_router_create(const GullyGraph *graph, bool with_closeness, GullyError *error);
void gully_router_destroy(GullyRouter *router);

/* Sets the kinds, and `surface` to what water runs over: the heights, and the top of the sea. */
void gully_router_survey(GullyRouter *router, const GullySea *sea, GullyVoids voids,
                         float *surface);

/* Finds receivers and their order. Paths climb out of depressions over the lowest passes. */
bool gully_route(GullyRouter *router, const float *surface, GullyWander wander, GullyError *error);
/* Each land vertex's area times its `rain` (which may be NULL), summed down the paths. */
void gully_accumulate(const GullyRouter *router, const float *rain, float *flow);
/* Fills the depressions of the routed surface, in place. */
void gully_fill(const GullyRouter *router, float *surface);

/* Visit each part of the order, on several threads. A visit goes forward through its part on the
 * way down, and backward on the way up; it may touch its vertices and their receivers. */
typedef void GullyPartVisit(const GullyRouter *router, int32_t part, void *job);
void gully_walk_down(const GullyRouter *router, GullyPartVisit *visit, void *job);
void gully_walk_up(const GullyRouter *router, GullyPartVisit *visit, void *job);

/* Stages of gully_route. The first two use `order` as scratch. */
void gully_drain_flats(GullyRouter *router, const float *surface, uint64_t seed);
bool gully_drain_pits(GullyRouter *router, const float *surface, GullyError *error);
void gully_sort_downhill(GullyRouter *router);

static inline bool gully_is_land(const GullyRouter *router, uint32_t vertex) {
    return router->kinds[vertex] <= GULLY_KIND_RIM;
}

/* The first vertex from `from` on that has the mark, or the vertex count. */
uint32_t gully_next_marked(const GullyRouter *router, uint32_t from, uint8_t mark);

/* The rain layer's mean over land, by area: 1 without the layer, and 0 without land. */
double gully_mean_rain(const GullyTerrain *terrain);

#endif
