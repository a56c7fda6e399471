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

bool gully_breach(GullyGround *ground, float share, GullyWander wander, GullyError *error) {
    const GullyRouter *router = ground->router;
    const uint32_t count = ground->graph->vertex_count;
    if (!gully_ground_route(ground, wander, error)) return false;
    const float *heights = ground->heights;
    float *after = memcpy(ground->water, heights, count * sizeof(float));
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n];
        if (gully_is_land(router, v)) cut_down(ground, after, router->receivers[v], after[v]);
    }
    for (uint32_t v = 0; v < count; v++)
        after[v] =
            heights[v] + (after[v] - heights[v]) * share * gully_control(ground->activity, v);
    gully_ground_transport(ground, after);
    return true;
}

/* ---- Fans ---- */

typedef struct Fans {
    GullyGround *ground;
    float slope;
    float *after;
    uint32_t *queue, queued;
} Fans;

static void cover(Fans *fans, uint32_t v, float thickness) {
    const GullyGround *ground = fans->ground;
    const float height = ground->heights[v] + thickness * gully_control(ground->activity, v);
    /* Slight gains are passed over, or they would ripple on. */
    if (!gully_is_land(ground->router, v) || height <= fans->after[v] + 0.05F * fans->slope ||
        fans->queued == ground->graph->vertex_count)
        return;
    fans->after[v] = height;
    fans->queue[fans->queued++] = v;
}

/* The cone also thins out from its apex, so that it ends on ground that falls away faster. */
static void heap_fan(Fans *fans, uint32_t apex, float thickness) {
    const float *heights = fans->ground->heights;
    fans->queued = 0;
    cover(fans, apex, thickness);
    for (uint32_t n = 0; n < fans->queued; n++) {
        const uint32_t v = fans->queue[n];
        GullySpan span;
        gully_graph_vertex(fans->ground->graph, v, &span);
        for (int32_t k = 0; k < span.degree; k++) {
            const uint32_t other = v + span.offsets[k];
            const float fall = fans->slope / span.closeness[k][0];
            cover(fans, other,
                  gully_minf(fans->after[v] - fall - heights[other],
                             fans->after[v] - heights[v] - 0.5F * fall));
        }
    }
}

void gully_heap_fans(GullyGround *ground, const GullyFans *shape) {
    const float spread = 0.6F; /* a fan's radius over the root of the area that feeds it */
    const float slope = shape->slope;
    const GullyRouter *router = ground->router;
    const uint32_t count = ground->graph->vertex_count, *receivers = router->receivers;
    const float *heights = ground->heights;
    Fans fans = {ground, slope, memcpy(ground->water, heights, count * sizeof(float)),
                 router->order, 0};
    for (uint32_t v = 0; v < count; v++) {
        if (!(ground->flow[v] >= shape->least_flow)) continue;
        const uint32_t foot = receivers[v], beyond = receivers[receivers[foot]];
        const bool comes_out = heights[v] - heights[foot] > slope &&
                               heights[foot] - heights[beyond] < 1.25F * slope &&
                               receivers[beyond] != beyond;
        if (comes_out)
            heap_fan(&fans, foot,
                     slope * gully_minf(spread * sqrtf(ground->flow[v]), shape->most_radius));
    }
    gully_ground_transport(ground, fans.after);
}
