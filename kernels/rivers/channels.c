#include "kernels/rivers/channels.h"
#include <string.h>

static bool is_guided(const GullyGround *ground, uint32_t v) {
    return ground->controls[GULLY_CONTROL_GUIDE][v] > 0.3F && gully_is_land(ground->router, v);
}

/* Lowers a vertex of `after` to `height`, as far as protection and the shore allow. */
static void cut_down(const GullyGround *ground, float *after, uint32_t v, float height) {
    const float depth = gully_maxf(after[v] - gully_maxf(height, ground->shore), 0);
    const float least = gully_minf(after[v], ground->shore);
    const float freedom = gully_control(ground->controls[GULLY_CONTROL_FREEDOM], v);
    after[v] = gully_maxf(after[v] - depth * freedom, least);
}

/* Guides keep their own ups and downs, but far below all other ground. */
static void burn_guides(const GullyGround *ground, float *burnt) {
    const uint32_t count = ground->graph->vertex_count;
    float lowest = INFINITY;
#pragma omp parallel for reduction(min : lowest) num_threads(ground->graph->threads)
    for (uint32_t v = 0; v < count; v++) lowest = gully_minf(ground->heights[v], lowest);
#pragma omp parallel for num_threads(ground->graph->threads)
    for (uint32_t v = 0; v < count; v++) {
        const float height = ground->heights[v], bottom = gully_maxf(lowest, ground->shore);
        burnt[v] =
            is_guided(ground, v) && height > bottom ? bottom + (height - bottom) / 64 : height;
    }
}

/* Only guided vertices are lowered, so the banks may be read from any part. */
static void cut_guides(const GullyRouter *router, int32_t part, void *job) {
    const GullyGround *ground = job;
    float *after = ground->water;
    for (uint32_t n = router->part_starts[part]; n < router->part_starts[part + 1]; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v], *offsets;
        if (!is_guided(ground, v)) continue;
        for (int32_t k = gully_graph_offsets(ground->graph, v, &offsets); k-- > 0;) {
            const uint32_t bank = v + offsets[k];
            if (gully_is_land(router, bank) && !is_guided(ground, bank))
                cut_down(ground, after, v, after[bank]);
        }
        if (is_guided(ground, receiver)) cut_down(ground, after, receiver, after[v]);
    }
}

bool gully_ground_route(GullyGround *ground, GullyWander wander, GullyError *error) {
    if (!ground->controls[GULLY_CONTROL_GUIDE])
        return gully_route(ground->router, ground->heights, wander, error);
    burn_guides(ground, ground->water);
    if (!gully_route(ground->router, ground->water, wander, error)) return false;
    memcpy(ground->water, ground->heights, ground->graph->vertex_count * sizeof(float));
    gully_walk_down(ground->router, cut_guides, ground);
    gully_ground_transport(ground, ground->water);
    return true;
}
