/* Rivers alone would wear the mountains away, so between steps the land is lifted by what it has
 * lost on a broad scale. */
#include "kernels/landscape/level.h"
#include <string.h>

/* In units of the relief: how far uplift may take the ground above the input, and how far the input
 * must stand above its surroundings to be lifted twice as much. */
static const float headroom = 0.18F, prominence = 1;
/* Filled basins would be bland, so they too are lifted: by a slope over one cell, and by a share of
 * what the input stands above its surroundings. */
static const float least_uplift = 0.002F, hills = 0.1F;
static const float least_land = 0.35F;
enum { LOSS_BLURS = 4 }; /* about six cells in all */

/* In cells. A river of this size that leaves by the rim halves the uplift that would dam it. */
static const float dammed_flow = 10;

static const GullyGraph *broad_graph(const GullyLevel *level) {
    return level->scales->pyramid.graphs[level->index - GULLY_UPLIFT_LEVELS];
}

/* `passes` is even. */
static void blur(GullyLevel *level, float *broad, int32_t passes) {
    gully_graph_smooth(broad_graph(level), broad, passes, level->between);
}

static void find_broad_shape(GullyLevel *level, float *out) {
    GullyGround *ground = &level->ground;
    const GullyPyramid *pyramid = &level->scales->pyramid;
    const float *heights = ground->heights;
    if (level->scales->has_voids) {
        heights = memcpy(ground->water, heights, ground->graph->vertex_count * sizeof(float));
        gully_cover_voids(ground->graph, ground->water, ground->router->order);
    }
    gully_restrict(pyramid, level->index, heights, ground->spare, level->between);
    gully_restrict(pyramid, level->index - 1, level->between, ground->spare, out);
}

bool gully_uplift_start(GullyLevel *level, GullyError *error) {
    const GullyPyramid *pyramid = &level->scales->pyramid;
    if (level->index - GULLY_UPLIFT_LEVELS < pyramid->bottom || level->steps < 2) return true;
    const uint32_t count = broad_graph(level)->vertex_count;
    const uint32_t between = pyramid->graphs[level->index - 1]->vertex_count;
    if (!(level->between = gully_allocate(between, sizeof(float), error)) ||
        !(level->broad = gully_allocate(count, sizeof(float), error)) ||
        !(level->target = gully_allocate(count, sizeof(float), error)))
        return false;
    find_broad_shape(level, level->target);
    const float *sea = level->scales->levels[level->index - GULLY_UPLIFT_LEVELS].sea;
    if (!(level->land = gully_allocate(count, sizeof(float), error))) return false;
    for (uint32_t v = 0; v < count; v++) level->land[v] = sea ? 1 - sea[v] : 1;
    blur(level, level->land, LOSS_BLURS);
    return true;
}

/* From `broad` to the level's own vertices. */
static void spread(GullyLevel *level, float *out) {
    const GullyPyramid *pyramid = &level->scales->pyramid;
    gully_prolong(pyramid, level->index - GULLY_UPLIFT_LEVELS, level->broad, NULL, level->between);
    gully_prolong(pyramid, level->index - 1, level->between, NULL, out);
}

/* A range narrower than the blur would lose its uplift to the plains beside it. */
static void favour_ranges(GullyLevel *level, float *lost) {
    float *surroundings = level->ground.water;
    memcpy(level->broad, gully_scales_heights(level->scales, level->index - GULLY_UPLIFT_LEVELS),
           broad_graph(level)->vertex_count * sizeof(float));
    blur(level, level->broad, 2);
    spread(level, surroundings);
    const float gain = 1 / (prominence * level->relief);
    const float least = gully_level_drop(level, least_uplift);
    for (uint32_t v = 0; v < level->ground.graph->vertex_count; v++) {
        const float above = level->input[v] - surroundings[v];
        lost[v] =
            gully_maxf(lost[v] * gully_clampf(1 + gain * above, 0.3F, 4), least + hills * above);
    }
}

void gully_uplift(GullyLevel *level) {
    if (!level->target) return;
    GullyGround *ground = &level->ground;
    const GullyRouter *router = ground->router;
    find_broad_shape(level, level->broad);
    for (uint32_t v = 0; v < broad_graph(level)->vertex_count; v++)
        level->broad[v] = level->target[v] - level->broad[v];
    blur(level, level->broad, LOSS_BLURS);
    /* The sea loses nothing, and must not thin out the uplift of a coast. */
    for (uint32_t v = 0; v < broad_graph(level)->vertex_count; v++)
        level->broad[v] /= gully_maxf(level->land[v], least_land);
    spread(level, ground->spare);
    if (level->rank->most_departure > 0) favour_ranges(level, ground->spare);

    /* Uplift eases off under a ceiling, so that a plateau stays one. */
    const float head = headroom * level->relief, least_room = head / 50, high = level->high;
    const float *heights = ground->heights, *input = level->input, *activity = ground->activity;
    float *after = ground->spare;

#pragma omp parallel for num_threads(ground->graph->threads)
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++) {
        const float room = gully_minf(gully_maxf(input[v] + head, heights[v] + least_room), high) -
                           heights[v],
                    lost = after[v];
        float rise = gully_minf(room, lost) > 0 ? lost * room / (lost + room) : 0;
        if (router->kinds[v] == GULLY_KIND_RIM && router->receivers[v] == v)
            rise /= 1 + ground->flow[v] / dammed_flow;
        after[v] = heights[v] + rise * gully_control(activity, v);
    }
    gully_ground_reshape(ground, after);
}
