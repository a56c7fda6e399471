/* The flow paths that the stages of routing build up, one after another. */
#ifndef CORE_HYDROLOGY_PATHS_H
#define CORE_HYDROLOGY_PATHS_H

#include "core/surface/graph.h"
#include <string.h>

typedef enum GullyKind {
    GULLY_KIND_LAND,
    GULLY_KIND_RIM, /* land that water can leave: on an open border, or beside the outside void */
    GULLY_KIND_SEA,
    GULLY_KIND_VOID,
} GullyKind;

/* What the search for receivers leaves for the later stages. */
enum {
    GULLY_MARK_SINK = 1, /* has no way down, and is no outlet */
    GULLY_MARK_PASS = 2, /* may join two basins */
};

/* Each link's slope is discounted at random by up to `amount`, from 0 to 1, so that on average
 * water follows the true slope and not the nearest grid direction. */
typedef struct GullyWander {
    float amount;
    uint64_t seed;
} GullyWander;

enum { GULLY_MAX_BANDS = 16, GULLY_MAX_PARTS = 2 * GULLY_MAX_BANDS };
/* The sort counts a vertex's donors in 7 bits, so few of them may come across holes. */
enum { GULLY_MAX_HOLES_AT_VERTEX = 4, GULLY_MAX_CROSSINGS_TO_VERTEX = 14 };

typedef struct GullyRouter {
    const GullyGraph *graph;
    uint8_t *kinds; /* a GullyKind for each vertex */
    uint8_t *marks; /* scratch */
    uint32_t *receivers;
    /* The vertices round each hole that water can cross. GULLY_NO_VERTEX ends each hole's list. */
    uint32_t *shores;
    size_t shore_count, shore_capacity;
    float *closeness; /* 1 / distance to the receiver, if asked for; arbitrary at outlets */

    uint32_t *order; /* each vertex before its receiver */
    uint32_t order_count;
    bool land_only; /* leaves out of the order any sea or void that nothing drains to */
    /* The order has a part for each band, and then for ever larger groups of them. */
    int32_t band_count, part_count;
    uint32_t part_starts[GULLY_MAX_PARTS + 1];
} GullyRouter;

static inline bool gully_is_land(const GullyRouter *router, uint32_t vertex) {
    return router->kinds[vertex] <= GULLY_KIND_RIM;
}

/* A run of vertices that one thread works on. Bands depend on the vertex count alone. */
typedef struct GullyBand {
    uint32_t first, end;
} GullyBand;

static inline GullyBand gully_band(const GullyRouter *router, int32_t index) {
    const uint64_t count = router->graph->vertex_count, bands = (uint64_t)router->band_count;
    return (GullyBand){(uint32_t)(count * (uint64_t)index / bands),
                       (uint32_t)(count * (uint64_t)(index + 1) / bands)};
}

/* The first vertex from `from` on that has the mark, or one that is not before `end`. */
static inline uint32_t gully_next_marked(const GullyRouter *router, uint32_t from, uint32_t end,
                                         uint8_t mark) {
    for (; from < end; from += sizeof(uint64_t)) {
        uint64_t eight;
        memcpy(&eight, router->marks + from, sizeof eight);
        eight &= mark * 0x0101010101010101U;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        eight = __builtin_bswap64(eight);
#endif
        if (eight) return from + (uint32_t)__builtin_ctzll(eight) / 8;
    }
    return end;
}

#endif
