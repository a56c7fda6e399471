/* Rivers breach or silt up an ordinary basin. One as deep and steep as a crater holds a lake
 * instead, which the landscape process treats as a sea of its own. */
#include "kernels/landscape/scales.h"
#include <string.h>

/* A basin holds a lake if its depth, over the land's relief, is more than the first of these plus
 * the second times its width over the terrain's. The basins of noise are shallower. */
static const double least_depth = 0.35, least_steepness = 0.5;
/* A narrower one is a stray pit. */
static const double least_width = 0.03;
/* The share of that depth that lies under the lake. Rivers shape the walls above it. */
static const float fullness = 0.5F;

static bool shares_water(const GullyGround *ground, uint32_t v) {
    const uint32_t receiver = ground->router->receivers[v];
    return receiver != v && ground->water[v] == ground->water[receiver] &&
           ground->water[receiver] > ground->heights[receiver];
}

/* Leaves each basin's greatest depth in `spare`, and its area in `flow`, where it spills. A guide
 * drains a basin however deep, so its area is then NaN. Returns the land's relief. */
static float sound_basins(GullyGround *ground) {
    const GullyRouter *router = ground->router;
    const size_t bytes = ground->graph->vertex_count * sizeof(float);
    float *depths = memset(ground->spare, 0, bytes), *areas = memset(ground->flow, 0, bytes);
    const float *guide = ground->controls[GULLY_CONTROL_GUIDE];
    float low = INFINITY, high = -INFINITY;
    gully_fill(router, memcpy(ground->water, ground->heights, bytes));
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        const float height = ground->heights[v];
        if (!gully_is_land(router, v)) continue;
        low = gully_minf(low, height), high = gully_maxf(high, height);
        if (ground->water[v] == height) continue;
        depths[v] = gully_maxf(depths[v], ground->water[v] - height);
        areas[v] += gully_graph_area(ground->graph, v);
        if (guide && guide[v] > 0.5F) areas[v] = NAN;
        if (!shares_water(ground, v)) continue;
        depths[receiver] = gully_maxf(depths[receiver], depths[v]);
        areas[receiver] += areas[v];
    }
    return high - low;
}

/* Leaves in `spare` the level of the lake whose basin each vertex is in, or -infinity. */
static bool find_levels(GullyGround *ground, bool *any, GullyError *error) {
    const GullyRouter *router = ground->router;
    const GullySurface *surface = ground->graph->surface;
    if (!gully_route(ground->router, ground->heights, (GullyWander){0}, error)) return false;
    const double relief = (double)sound_basins(ground);
    const double cell = surface->spacing / gully_face_width(surface);
    *any = false;
    for (uint32_t n = router->order_count; n-- > 0;) {
        const uint32_t v = router->order[n];
        const float depth = ground->spare[v];
        if (depth > 0 && shares_water(ground, v)) {
            ground->spare[v] = ground->spare[router->receivers[v]];
            continue;
        }
        const double width = sqrt((double)ground->flow[v]) * cell;
        const bool holds =
            width > least_width && (double)depth > relief * (least_depth + least_steepness * width);
        ground->spare[v] = holds ? ground->water[v] - (1 - fullness) * depth : -INFINITY;
        *any |= holds;
    }
    return true;
}

static float *mark_water(const GullyGround *ground, GullyError *error) {
    float *water = gully_allocate(ground->graph->vertex_count, sizeof *water, error);
    for (uint32_t v = 0; water && v < ground->graph->vertex_count; v++)
        water[v] =
            ground->router->kinds[v] == GULLY_KIND_SEA || ground->heights[v] < ground->spare[v];
    return water;
}

bool gully_find_lakes(const GullyScales *scales, int32_t level, float **water, GullyError *error) {
    const int32_t top = scales->pyramid.top;
    GullyGround ground;
    bool any = false;
    bool ok =
        gully_scales_ground(scales, level, &ground, error) && find_levels(&ground, &any, error);
    if (ok && any && level < top) {
        gully_ground_release(&ground);
        ok = gully_scales_ground(scales, top, &ground, error) && find_levels(&ground, &any, error);
    }
    if (ok && any) ok = (*water = mark_water(&ground, error));
    gully_ground_release(&ground);
    return ok;
}
