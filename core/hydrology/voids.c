/* A connected void is the outside if it reaches the map's rim. It is also the outside if it is
 * larger than all the ground, as it is round a region on a planet. Any other void is a hole in the
 * data. */
#include "core/hydrology/voids.h"
#include "core/base/array.h"

/* The marks. Below LISTED, a vertex's mark counts the holes that list it. */
enum { LISTED = 0x40, VISITED = 0x80 };

static bool reserve_shore(GullyRouter *router, GullyError *error) {
    uint32_t *shores =
        gully_array_reserve(router->shores, &router->shore_capacity,
                            router->shore_count + GULLY_MAX_NEIGHBOURS + 1, sizeof *shores, error);
    if (shores) router->shores = shores;
    return shores != NULL;
}

/* Visits the void that `start` lies in, and appends the vertices round it to the shores. */
static bool trace_void(GullyRouter *router, uint32_t start, uint32_t ground_count, bool *outside,
                       GullyError *error) {
    const GullyGraph *graph = router->graph;
    uint8_t *marks = router->marks;
    /* Depth first, with the eastward neighbour on top, so that the search runs along rows. */
    uint32_t *stack = router->order, top = 0, size = 0;
    stack[top++] = start;
    marks[start] = VISITED;
    for (; top > 0; size++) {
        if (!reserve_shore(router, error)) return false;
        const uint32_t v = stack[--top], *offsets;
        const int32_t degree = gully_graph_offsets(graph, v, &offsets);
        /* A chart's interior, which shares the graph's offsets, is never on the rim. */
        *outside |= offsets != graph->offsets && gully_surface_on_rim(graph->surface, v);
        for (int32_t k = degree; k-- > 0;) {
            const uint32_t other = v + offsets[k];
            if (marks[other] >= LISTED) continue;
            if (router->kinds[other] == GULLY_KIND_VOID) {
                marks[other] = VISITED;
                stack[top++] = other;
            } else {
                marks[other] |= LISTED;
                router->shores[router->shore_count++] = other;
            }
        }
    }
    *outside |= size > ground_count;
    return true;
}

/* Takes the shores from `first` on, and keeps them only for a hole. */
static void close_shore(GullyRouter *router, size_t first, bool outside) {
    size_t kept = first;
    for (size_t n = first; n < router->shore_count; n++) {
        const uint32_t v = router->shores[n];
        router->marks[v] -= LISTED;
        if (outside && router->kinds[v] == GULLY_KIND_LAND) router->kinds[v] = GULLY_KIND_RIM;
        if (outside || router->marks[v] == GULLY_MAX_HOLES_AT_VERTEX) continue;
        router->marks[v]++;
        router->shores[kept++] = v;
    }
    if (kept > first) router->shores[kept++] = GULLY_NO_VERTEX;
    router->shore_count = kept;
}

bool gully_classify_voids(GullyRouter *router, GullyError *error) {
    const uint32_t count = router->graph->vertex_count;
    const uint8_t *kinds = router->kinds;
    if (!memchr(kinds, GULLY_KIND_VOID, count)) return true;
    uint32_t ground_count = 0;
    for (uint32_t v = 0; v < count; v++) ground_count += kinds[v] != GULLY_KIND_VOID;
    memset(router->marks, 0, count);
    for (uint32_t v = 0; v < count; v++) {
        if (kinds[v] != GULLY_KIND_VOID || router->marks[v] == VISITED) continue;
        const size_t first = router->shore_count;
        bool outside = false;
        if (!trace_void(router, v, ground_count, &outside, error)) return false;
        close_shore(router, first, outside);
    }
    return true;
}
