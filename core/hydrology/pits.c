/* Drains pits over their lowest passes, by a minimum spanning tree of the basins (Cordonnier, Bovy
 * and Braun 2019). Two basins first meet at a saddle, where the lower neighbours form separate
 * groups, so only saddles are searched and only the paths below them are labelled. */
#include "core/hydrology/pits.h"
#include "core/base/array.h"
#include <stdlib.h>

/* Basin labels. Every true outlet shares one, and pits count up from FIRST_PIT. */
enum { UNKNOWN, OUTLETS, FIRST_PIT };

typedef struct Pass {
    uint32_t key; /* sorts as the height does */
    uint32_t vertices[2], basins[2];
} Pass;

typedef struct Basin {
    uint32_t parent; /* of a disjoint set, whose root has its lowest pit */
    float bottom;
    uint32_t degree; /* passes of the tree that are still to be opened */
    uint32_t passes; /* their indices, XORed together */
} Basin;

typedef struct Network {
    GullyRouter *router;
    const float *surface;
    uint32_t *labels;
    Basin *basins;
    uint32_t basin_count;
    Pass *passes;
    size_t pass_count, pass_capacity;
} Network;

static uint32_t height_key(float height) {
    uint32_t bits;
    height += 0; /* -0 becomes 0 */
    memcpy(&bits, &height, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static bool label_pits(Network *network, GullyError *error) {
    const GullyRouter *router = network->router;
    const uint32_t count = router->graph->vertex_count;
    uint32_t pits = 0;
    for (uint32_t v = 0; v < count; v++) pits += router->marks[v] & GULLY_MARK_SINK;
    if (pits == 0) return true;
    network->basins = gully_allocate((size_t)pits + FIRST_PIT, sizeof(Basin), error);
    if (!network->basins) return false;
    network->basins[OUTLETS] = (Basin){.parent = OUTLETS, .bottom = -INFINITY};
    memset(network->labels, UNKNOWN, count * sizeof *network->labels);
    uint32_t label = FIRST_PIT;
    for (uint32_t v = 0; (v = gully_next_marked(router, v, GULLY_MARK_SINK)) < count; v++) {
        network->basins[label] = (Basin){.parent = label, .bottom = network->surface[v]};
        network->labels[v] = label++;
    }
    network->basin_count = label;
    return true;
}

static uint32_t basin_of(const Network *network, uint32_t vertex) {
    const uint32_t *receivers = network->router->receivers;
    uint32_t *labels = network->labels, end = vertex;
    while (labels[end] == UNKNOWN && receivers[end] != end) end = receivers[end];
    const uint32_t label = labels[end] == UNKNOWN ? OUTLETS : labels[end];
    for (; vertex != end; vertex = receivers[vertex]) labels[vertex] = label;
    return label;
}

static bool reserve_passes(Network *network, size_t more, GullyError *error) {
    Pass *passes = gully_array_reserve(network->passes, &network->pass_capacity,
                                       network->pass_count + more, sizeof *passes, error);
    if (passes) network->passes = passes;
    return passes != NULL;
}

static void add_passes(Network *network, uint32_t v) {
    const float *surface = network->surface;
    const uint32_t key = height_key(surface[v]), own = basin_of(network, v), *offsets;
    const int32_t degree = gully_graph_offsets(network->router->graph, v, &offsets);
    uint64_t below = 0;
    for (int32_t k = 0; k < degree; k++)
        below |= (uint64_t)(surface[v + offsets[k]] <= surface[v]) << k;
    Pass *pass = network->passes + network->pass_count;
    for (uint32_t last = own; below; below &= below - 1) {
        const uint32_t neighbour = v + offsets[__builtin_ctzll(below)];
        const uint32_t other = basin_of(network, neighbour);
        *pass = (Pass){key, {v, neighbour}, {own, other}};
        pass += (other != own) & (other != last);
        last = other;
    }
    if (network->router->kinds[v] == GULLY_KIND_RIM && own != OUTLETS)
        *pass++ = (Pass){key, {v, v}, {own, OUTLETS}};
    network->pass_count = (size_t)(pass - network->passes);
}

static int lower_first(const void *left, const void *right) {
    const Pass *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return a->vertices[0] < b->vertices[0] ? -1 : 1;
}

/* The ground in a hole is unknown, so it must dam nothing. Each vertex of its shore gets a pass, at
 * its own height, to the lowest of them. Only water that has no way round takes one. */
static void add_crossings(Network *network, const uint32_t *shore, size_t size) {
    const float *surface = network->surface;
    uint32_t lowest = shore[0];
    for (size_t n = 1; n < size; n++)
        if (surface[shore[n]] < surface[lowest]) lowest = shore[n];
    const uint32_t far_basin = basin_of(network, lowest);
    Pass *passes = network->passes + network->pass_count;
    size_t count = 0;
    for (size_t n = 0; n < size; n++) {
        const uint32_t v = shore[n], own = basin_of(network, v);
        if (own != far_basin)
            passes[count++] = (Pass){height_key(surface[v]), {v, lowest}, {own, far_basin}};
    }
    network->pass_count += count;
    if (count <= GULLY_MAX_CROSSINGS_TO_VERTEX) return;
    /* The higher ones lead to the starts of lower ones instead, which changes no water level. */
    qsort(passes, count, sizeof *passes, lower_first);
    for (size_t n = GULLY_MAX_CROSSINGS_TO_VERTEX; n < count; n++) {
        const Pass *lower = &passes[n / GULLY_MAX_CROSSINGS_TO_VERTEX - 1];
        passes[n].vertices[1] = lower->vertices[0];
        passes[n].basins[1] = lower->basins[0];
    }
}

static bool find_passes(Network *network, GullyError *error) {
    const GullyRouter *router = network->router;
    const uint32_t count = router->graph->vertex_count;
    for (uint32_t v = 0; (v = gully_next_marked(router, v, GULLY_MARK_PASS)) < count; v++) {
        if (!reserve_passes(network, GULLY_MAX_NEIGHBOURS + 1, error)) return false;
        add_passes(network, v);
    }
    for (size_t first = 0, end = 0; end < router->shore_count; end++) {
        if (router->shores[end] != GULLY_NO_VERTEX) continue;
        if (!reserve_passes(network, end - first, error)) return false;
        add_crossings(network, router->shores + first, end - first);
        first = end + 1;
    }
    return true;
}

/* A radix sort, which is stable, so that ties fall the same way on every platform. */
static bool sort_passes(Network *network, GullyError *error) {
    enum { BITS = 11, DIGITS = 1 << BITS };
    const size_t count = network->pass_count;
    Pass *from = network->passes, *to = malloc((count + 1) * sizeof *to);
    if (!to) return GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while routing water");
    for (int32_t shift = 0; shift < 32; shift += BITS) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t n = 0; n < count; n++) starts[(from[n].key >> shift) % DIGITS + 1]++;
        for (int32_t digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
        for (size_t n = 0; n < count; n++) to[starts[(from[n].key >> shift) % DIGITS]++] = from[n];
        Pass *sorted = to;
        to = from;
        from = sorted;
    }
    network->passes = from;
    free(to);
    return true;
}

static uint32_t root_of(Basin *basins, uint32_t basin) {
    while (basins[basin].parent != basin)
        basin = basins[basin].parent = basins[basins[basin].parent].parent;
    return basin;
}

/* Kruskal's (1956) algorithm. The passes of the tree move to the front. */
static void span_basins(Network *network) {
    GullyRouter *router = network->router;
    Basin *basins = network->basins;
    uint32_t kept = 0;
    for (size_t n = 0; n < network->pass_count; n++) {
        const Pass pass = network->passes[n];
        const uint32_t a = root_of(basins, pass.basins[0]), b = root_of(basins, pass.basins[1]);
        if (a == b) continue;
        const bool a_is_lower =
            basins[a].bottom != basins[b].bottom ? basins[a].bottom < basins[b].bottom : a < b;
        Basin *higher = &basins[a_is_lower ? b : a];
        higher->parent = a_is_lower ? a : b;
        if (router->deep > 0)
            router->deep_pits += network->surface[pass.vertices[0]] - higher->bottom > router->deep;
        for (int32_t end = 0; end < 2; end++) {
            basins[pass.basins[end]].degree++;
            basins[pass.basins[end]].passes ^= kept;
        }
        network->passes[kept++] = pass;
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

/* A leaf of the tree has one pass, which must be its way out; opening it may leave another leaf. */
static void open_passes(Network *network) {
    Basin *basins = network->basins;
    for (uint32_t start = FIRST_PIT; start < network->basin_count; start++)
        for (uint32_t leaf = start; basins[leaf].degree == 1 && basins[leaf].parent != leaf;) {
            const uint32_t index = basins[leaf].passes;
            const Pass *pass = &network->passes[index];
            const int32_t inner = pass->basins[1] == leaf;
            reverse_path(network->router, pass->vertices[inner], pass->vertices[!inner]);
            basins[leaf].degree = 0;
            leaf = pass->basins[!inner];
            basins[leaf].degree--;
            basins[leaf].passes ^= index;
        }
}

bool gully_drain_pits(GullyRouter *router, const float *surface, GullyError *error) {
    Network network = {.router = router, .surface = surface, .labels = router->order};
    router->deep_pits = 0;
    if (!label_pits(&network, error)) return false;
    if (!network.basins) return true;
    const bool ok = find_passes(&network, error) && sort_passes(&network, error);
    if (ok && network.pass_count > 0) {
        span_basins(&network);
        open_passes(&network);
    }
    free(network.passes);
    gully_free(network.basins);
    return ok;
}
