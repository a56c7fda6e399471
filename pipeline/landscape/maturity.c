/* Rivers leave many peaks and hardly any deep pits. Noise has about as many of one as the other,
 * and a smooth painting has few of either. The sea's floor counts too: without it, every island
 * would add a peak. */
#include "pipeline/landscape/scales.h"

/* Larger terrains are judged on a coarser level. */
enum { MOST_VERTICES = 600000 };

/* A pit or peak counts if it stands out by this share of the mean drop from cell to cell. */
static const double least_depth = 0.7;
/* Added to both counts, so that a handful proves nothing. */
static const double doubt = 3;

/* 0 at `none`, 1 at `full`, and straight between. */
static double ramp(double value, double none, double full) {
    return gully_clamp((value - none) / (full - none), 0, 1);
}

static bool judge(GullyGround *ground, double *maturity, GullyError *error) {
    GullyRouter *router = ground->router;
    float *heights = ground->heights;
    const uint32_t count = ground->graph->vertex_count;
    if (!gully_route(router, heights, (GullyWander){0}, error)) return false;
    double drops = 0, cells = 0;
    for (uint32_t v = 0; v < count; v++)
        if (gully_is_land(router, v))
            cells++, drops += (double)fabsf(heights[v] - heights[router->receivers[v]]);
    *maturity = 0;
    if (drops == 0) return true;

    router->deep = (float)(least_depth * drops / cells);
    if (!gully_route(router, heights, (GullyWander){0}, error)) return false;
    const double pits = router->deep_pits;
    for (uint32_t v = 0; v < count; v++) heights[v] = -heights[v];
    if (!gully_route(router, heights, (GullyWander){0}, error)) return false;
    const double peaks = router->deep_pits;
    *maturity = ramp((pits + doubt) / (peaks + doubt), 0.3, 0.15) * ramp(peaks / cells, 3e-4, 7e-4);
    return true;
}

bool gully_judge_maturity(const GullyErosion *erosion, double *maturity, GullyError *error) {
    GullyTerrain dry = *erosion->terrain;
    dry.layer_count = 1, dry.sea_level = -(double)INFINITY;
    const GullyErosion plain = {.terrain = &dry, .run = erosion->run, .graph = erosion->graph};
    const int32_t top = gully_pyramid_level(dry.surface);
    int32_t level = top;
    while (dry.surface->vertex_count >> 2 * (top - level) > MOST_VERTICES) level--;
    GullyScales scales;
    GullyGround ground = {0};
    const bool ok = gully_scales_init(&scales, &plain, level, top, error) &&
                    gully_scales_ground(&scales, level, &ground, error) &&
                    judge(&ground, maturity, error);
    gully_ground_release(&ground);
    gully_scales_release(&scales);
    return ok;
}

bool gully_maturity(const GullyTerrain *terrain, const GullyRun *run, double *maturity,
                    GullyError *error) {
    if (!gully_run_check(run, error)) return false;
    GullyTerrain view = *terrain;
    const GullyErosion erosion = {
        .terrain = &view, .run = run, .graph = gully_graph_create(terrain->surface, run, error)};
    const bool ok = erosion.graph && gully_judge_maturity(&erosion, maturity, error);
    gully_graph_destroy(erosion.graph);
    return ok;
}
