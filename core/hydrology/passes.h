/* The passes between basins. */
#ifndef CORE_HYDROLOGY_PASSES_H
#define CORE_HYDROLOGY_PASSES_H

#include "core/hydrology/paths.h"

/* Basin labels. Every true outlet shares one, and pits count up from the first. */
enum { GULLY_BASIN_UNKNOWN, GULLY_BASIN_OUTLETS, GULLY_BASIN_FIRST_PIT };

typedef struct GullyBasinMap {
    const GullyRouter *router;
    const float *surface;
    uint32_t *labels; /* by vertex: at first only the pits have one */
    uint32_t basin_count;
} GullyBasinMap;

typedef struct GullyPass {
    uint32_t key; /* sorts as the height does */
    uint32_t vertices[2], basins[2];
} GullyPass;

typedef struct GullyPasses {
    GullyPass *items; /* release with free() */
    size_t count, capacity;
} GullyPasses;

/* Lists, lowest first, every pass that may be in the basins' minimum spanning tree. The list starts
 * as zeros, and must be released even if this fails. */
bool gully_find_passes(const GullyBasinMap *map, GullyPasses *passes, GullyError *error);

/* The root of a basin's disjoint set, in which a root's parent is GULLY_BASIN_UNKNOWN. */
static inline uint32_t gully_basin_root(uint32_t *parents, uint32_t basin) {
    for (uint32_t parent; (parent = parents[basin]) != GULLY_BASIN_UNKNOWN;) {
        if (parents[parent] == GULLY_BASIN_UNKNOWN) return parent;
        basin = parents[basin] = parents[parent];
    }
    return basin;
}

#endif
