/* The last touches of the landscape process, on the terrain's own surface. */
#include "kernels/landscape/level.h"
#include <stdlib.h>
#include <string.h>

typedef struct Marks {
    float middle, high, top; /* the land's median, 99th percentile and summit */
} Marks;

static int rising(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static Marks find_marks(GullyGround *ground, const float *heights) {
    enum { SAMPLES = 1 << 15 };
    const uint32_t count = ground->graph->vertex_count, stride = count / SAMPLES | 1;
    float *samples = ground->spare, top = -INFINITY;
    size_t taken = 0;
    for (uint32_t v = 0, wait = 1; v < count; v++) {
        if (!gully_is_land(ground->router, v)) continue;
        top = gully_maxf(heights[v], top);
        if (--wait == 0) samples[taken++] = heights[v], wait = stride;
    }
    qsort(samples, taken, sizeof *samples, rising);
    return (Marks){samples[taken / 2], samples[taken * 99 / 100], top};
}

/* Brings the high ground back to the input's height. The order of heights stays as it is, and so
 * does the drainage. */
static void restore_summits(GullyLevel *level, float effort) {
    GullyGround *ground = &level->ground;
    const Marks now = find_marks(ground, ground->heights), was = find_marks(ground, level->input);
    const float reach = 0.5F * (now.high - now.middle);
    const float at_top =
        gully_minf(gully_clampf(was.high - now.high, -reach, reach), was.top - now.top);
    const float at_high = gully_minf(gully_clampf(was.high - now.high, -reach, reach),
                                     at_top + 0.75F * (now.top - now.high));
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++) {
        const float height = ground->heights[v];
        float rise = 0;
        if (height > now.high)
            rise = at_high + (at_top - at_high) * (height - now.high) / (now.top - now.high);
        else if (height > now.middle)
            rise = at_high * (height - now.middle) / (now.high - now.middle);
        ground->spare[v] =
            gully_minf(height + rise * effort * gully_control(ground->activity, v), level->high);
    }
    gully_ground_reshape(ground, ground->spare);
}

void gully_level_deliver(GullyLevel *level) {
    GullyGround *ground = &level->ground;
    const GullyWorkspace *workspace = level->scales->workspace;
    const uint32_t count = ground->graph->vertex_count;
    if (level->relief == 0) return;
    const float effort = gully_minf(level->effort, 1) * level->youth;
    for (uint32_t v = 0; v < count; v++)
        ground->spare[v] = ground->activity && ground->activity[v] < 1
                               ? gully_level_restrain(level, v, ground->heights[v])
                               : gully_minf(ground->heights[v], level->high);
    gully_ground_reshape(ground, ground->spare);
    if (effort > 0) restore_summits(level, effort);
    gully_adopt(ground->graph, ground->router->kinds, ground->heights, workspace->terrain->heights,
                NULL);
    for (uint32_t v = 0; workspace->job->loose && v < count; v++)
        workspace->job->loose[v] += ground->loose[v];
}

typedef struct Filling {
    GullyPuddles puddles;
    const float *freedom;
    float *heights;
} Filling;

static void fill_part(const GullyRouter *router, int32_t part, void *job) {
    const Filling filling = *(const Filling *)job;
    for (uint32_t n = router->part_starts[part + 1]; n-- > router->part_starts[part];) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        const float height = filling.heights[v], below = filling.heights[receiver];
        if (height > below || receiver == v || height < filling.puddles.lowest) continue;
        const float most = height + filling.puddles.depth * gully_control(filling.freedom, v);
        filling.heights[v] =
            gully_minf(gully_minf(below + filling.puddles.grade, most), filling.puddles.highest);
    }
}

GullyPuddles gully_level_puddles(const GullyLevel *level) {
    const float depth = 0.03F, grade = 0.0004F; /* as slopes over one cell */
    return (GullyPuddles){gully_level_drop(level, depth) * gully_minf(level->effort, 1) *
                              level->youth,
                          gully_level_drop(level, grade), level->ground.shore, level->high};
}

bool gully_fill_puddles(GullyWorkspace *workspace, GullySea sea, GullyPuddles puddles,
                        GullyError *error) {
    const GullyGraph *graph = workspace->graph;
    const float *freedom = workspace->controls[GULLY_CONTROL_FREEDOM];
    float *heights = workspace->terrain->heights;
    GullyRouter *router = gully_router_create(graph, false, error);
    float *after = router ? gully_allocate(graph->vertex_count, sizeof *after, error) : NULL;
    if (after) router->land_only = true;
    const bool ok =
        after &&
        gully_router_survey(router, &sea, workspace->job->settings.hydrology.voids, after, error) &&
        gully_route(router, after, (GullyWander){0}, error);
    if (ok) {
        gully_walk_up(router, fill_part, &(Filling){puddles, freedom, after});
        gully_book_reshaping(
            &workspace->ledger, graph,
            gully_adopt(graph, router->kinds, after, heights, workspace->job->loose));
    }
    gully_free(after);
    gully_router_destroy(router);
    return ok;
}
