/* Level ground drains along a tree that grows inward from its exits. Growth by chance (Eden 1961)
 * gives branching paths, where a plain breadth-first search gives straight, parallel ones. */
#include "core/hydrology/flats.h"

typedef struct Growth {
    GullyRouter *router;
    const float *surface;
    uint64_t seed, draws;
    uint32_t head, size; /* a ring in router->order, which holds each vertex at most once */
} Growth;

static bool is_sink(const GullyRouter *router, uint32_t vertex) {
    return router->marks[vertex] & GULLY_MARK_SINK;
}

static void push(Growth *growth, uint32_t vertex) {
    const uint32_t room = growth->router->graph->vertex_count - growth->head, size = growth->size++;
    growth->router->order[size < room ? growth->head + size : size - room] = vertex;
}

static uint32_t pop(Growth *growth) {
    const uint32_t vertex = growth->router->order[growth->head++];
    if (growth->head == growth->router->graph->vertex_count) growth->head = 0;
    growth->size--;
    return vertex;
}

static void attach(Growth *growth, uint32_t vertex, uint32_t receiver, float closeness) {
    GullyRouter *router = growth->router;
    router->marks[vertex] &= (uint8_t)~GULLY_MARK_SINK;
    router->receivers[vertex] = receiver;
    if (router->closeness) router->closeness[vertex] = closeness;
    push(growth, vertex);
}

static void grow(Growth *growth) {
    const GullyRouter *router = growth->router;
    while (growth->size > 0) {
        const uint32_t v = pop(growth);
        GullySpan span;
        gully_graph_vertex(router->graph, v, &span);
        const uint64_t chances = gully_random(growth->seed, growth->draws++);
        bool unfinished = false;
        for (int32_t k = 0; k < span.degree; k++) {
            const uint32_t other = v + span.offsets[k];
            if (!is_sink(router, other) || growth->surface[other] != growth->surface[v]) continue;
            /* About two chances in five, and fewer for a far neighbour. */
            const float closeness = span.closeness[k][0];
            if ((float)(chances >> k % 8 * 8 & 255) <= 100 * closeness * closeness)
                attach(growth, other, v, closeness);
            else
                unfinished = true;
        }
        if (unfinished) push(growth, v);
    }
}

/* A neighbour at the same height that had a way down from the start, or the vertex itself. */
static uint32_t level_exit(const GullyRouter *router, const float *surface, uint32_t v) {
    const uint32_t *offsets;
    for (int32_t k = gully_graph_offsets(router->graph, v, &offsets); k-- > 0;) {
        const uint32_t other = v + offsets[k];
        if (surface[other] == surface[v] && !is_sink(router, other)) return other;
    }
    return v;
}

/* A sink that is no pass has no level neighbour, and is not on the rim. */
static uint32_t next_level_sink(const GullyRouter *router, uint32_t from) {
    const uint32_t count = router->graph->vertex_count;
    const uint8_t *found =
        memchr(router->marks + from, GULLY_MARK_SINK | GULLY_MARK_PASS, count - from);
    return found ? (uint32_t)(found - router->marks) : count;
}

void gully_drain_flats(GullyRouter *router, const float *surface, uint64_t seed) {
    const uint32_t count = router->graph->vertex_count;
    Growth growth = {.router = router, .surface = surface, .seed = seed};
#define FOR_EACH_SINK(v) for (uint32_t v = 0; ((v) = next_level_sink(router, v)) < count; (v)++)

    /* First to lower ground. */
    bool reaches_rim = false;
    FOR_EACH_SINK(v) {
        reaches_rim |= router->kinds[v] == GULLY_KIND_RIM;
        router->receivers[v] = level_exit(router, surface, v);
        if (router->receivers[v] != v) push(&growth, v);
    }
    for (uint32_t n = growth.size; n > 0; n--) {
        const uint32_t v = pop(&growth), exit = router->receivers[v];
        attach(&growth, v, exit, gully_graph_closeness(router->graph, v, exit));
    }
    grow(&growth);

    /* Failing that, over the rim. */
    if (reaches_rim) {
        FOR_EACH_SINK(v) if (router->kinds[v] == GULLY_KIND_RIM) attach(&growth, v, v, 0);
        grow(&growth);
    }

    /* What is left is the floor of a depression, and keeps one vertex as its pit. */
    FOR_EACH_SINK(v) {
        attach(&growth, v, v, 0);
        grow(&growth);
        router->marks[v] |= GULLY_MARK_SINK;
    }
}
