/* Drains pits over their lowest passes, by a minimum spanning tree of the basins (Cordonnier, Bovy
 * and Braun 2019). */
#include "core/hydrology/pits.h"
#include "core/hydrology/passes.h"
#include <stdlib.h>

typedef struct Basin {
    float bottom;
    uint32_t degree; /* passes of the tree that may still be its way out */
    uint32_t passes; /* their indices, XORed together */
} Basin;

typedef struct Network {
    GullyRouter *router;
    GullyBasinMap map;
    Basin *basins;
    uint32_t *parents; /* of disjoint sets of basins; a root has its set's lowest pit */
    GullyPasses passes;
} Network;

/* Gives each band's first label, and returns the number of basins. */
static uint32_t count_pits(const GullyRouter *router, uint32_t *firsts) {
#pragma omp parallel for num_threads(router->graph->threads)
    for (int32_t index = 0; index < router->band_count; index++) {
        const GullyBand band = gully_band(router, index);
        uint32_t pits = 0;
        for (uint32_t v = band.first; v < band.end; v++) pits += router->marks[v] & GULLY_MARK_SINK;
        firsts[index] = pits;
    }
    uint32_t count = GULLY_BASIN_FIRST_PIT;
    for (int32_t index = 0; index < router->band_count; index++) {
        const uint32_t pits = firsts[index];
        firsts[index] = count;
        count += pits;
    }
    return count;
}

static void label_pits(const Network *network, const uint32_t *firsts) {
    const GullyRouter *router = network->router;
    uint32_t *labels = network->map.labels;
    network->basins[GULLY_BASIN_OUTLETS].bottom = -INFINITY;
#pragma omp parallel for num_threads(router->graph->threads)
    for (int32_t index = 0; index < router->band_count; index++) {
        const GullyBand band = gully_band(router, index);
        memset(labels + band.first, GULLY_BASIN_UNKNOWN, (band.end - band.first) * sizeof *labels);
        for (uint32_t v = band.first, label = firsts[index];
             (v = gully_next_marked(router, v, band.end, GULLY_MARK_SINK)) < band.end; v++) {
            network->basins[label].bottom = network->map.surface[v];
            labels[v] = label++;
        }
    }
}

/* Kruskal's (1956) algorithm. The passes of the tree move to the front. */
static void span_basins(Network *network) {
    Basin *basins = network->basins;
    uint32_t kept = 0;
    for (size_t n = 0; n < network->passes.count; n++) {
        const GullyPass pass = network->passes.items[n];
        const uint32_t a = gully_basin_root(network->parents, pass.basins[0]),
                       b = gully_basin_root(network->parents, pass.basins[1]);
        if (a == b) continue;
        const bool a_is_lower =
            basins[a].bottom != basins[b].bottom ? basins[a].bottom < basins[b].bottom : a < b;
        network->parents[a_is_lower ? b : a] = a_is_lower ? a : b;
        for (int32_t end = 0; end < 2; end++) {
            basins[pass.basins[end]].degree++;
            basins[pass.basins[end]].passes ^= kept;
        }
        network->passes.items[kept++] = pass;
    }
}

/* Turns round the path from `vertex` to its pit, and lets it out at `exit`. */
static void reverse_path(GullyRouter *router, uint32_t vertex, uint32_t exit) {
    float closeness = router->closeness ? gully_graph_closeness(router->graph, vertex, exit) : 0;
    for (;;) {
        const uint32_t next = router->receivers[vertex];
        router->receivers[vertex] = exit;
        if (router->closeness) {
            const float onward = router->closeness[vertex];
            router->closeness[vertex] = closeness;
            closeness = onward;
        }
        if (next == vertex) return;
        exit = vertex;
        vertex = next;
    }
}

/* A leaf of the tree has one pass, which must be its way out; taking that may leave another leaf.
 * Each basin but a root ends with the index of its way out. */
static void choose_exits(const Network *network) {
    Basin *basins = network->basins;
    for (uint32_t start = GULLY_BASIN_FIRST_PIT; start < network->map.basin_count; start++)
        for (uint32_t leaf = start;
             basins[leaf].degree == 1 && network->parents[leaf] != GULLY_BASIN_UNKNOWN;) {
            const uint32_t index = basins[leaf].passes;
            const GullyPass *pass = &network->passes.items[index];
            basins[leaf].degree = 0;
            leaf = pass->basins[pass->basins[0] == leaf];
            basins[leaf].degree--;
            basins[leaf].passes ^= index;
        }
}

/* Each path lies within its own basin, so no two meet. */
static void open_exits(const Network *network) {
#pragma omp parallel for num_threads(network->router->graph->threads)
    for (uint32_t basin = GULLY_BASIN_FIRST_PIT; basin < network->map.basin_count; basin++) {
        if (network->parents[basin] == GULLY_BASIN_UNKNOWN) continue;
        const GullyPass *pass = &network->passes.items[network->basins[basin].passes];
        const int32_t inner = pass->basins[1] == basin;
        reverse_path(network->router, pass->vertices[inner], pass->vertices[!inner]);
    }
}

bool gully_drain_pits(GullyRouter *router, const float *surface, GullyError *error) {
    uint32_t firsts[GULLY_MAX_BANDS];
    const uint32_t count = count_pits(router, firsts);
    if (count == GULLY_BASIN_FIRST_PIT) return true;
    Network network = {.router = router, .map = {router, surface, router->order, count}};
    bool ok = (network.basins = gully_allocate(count, sizeof(Basin), error)) &&
              (network.parents = gully_allocate(count, sizeof(uint32_t), error));
    if (ok) label_pits(&network, firsts);
    ok = ok && gully_find_passes(&network.map, &network.passes, error);
    if (ok) {
        span_basins(&network);
        choose_exits(&network);
        open_exits(&network);
    }
    free(network.passes.items);
    gully_free(network.parents);
    gully_free(network.basins);
    return ok;
}
