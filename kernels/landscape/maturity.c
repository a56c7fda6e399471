/* Whether rivers have shaped a terrain. Either of two signs will do.
 *
 * Rivers leave many peaks and hardly any deep pits. Noise has about as many of one as the other,
 * and a smooth painting has few of either. The sea's floor counts too: without it, every island
 * would add a peak.
 *
 * Rivers also leave spurs and gullies that run down the slopes, even where there are few peaks.
 * The detail of noise runs every way, and that of a painting follows its contours. */
#include "kernels/landscape/scales.h"
#include <gully/landscape.h>
#include <string.h>

/* Larger terrains are judged on a coarser level. */
enum { MOST_VERTICES = 600000 };
/* Levels under this one have too few slopes to show a grain. */
enum { COARSEST_GRAIN = 7 };

/* A pit or peak counts if it stands out by this share of the mean drop from cell to cell. */
static const double least_depth = 0.7;
/* Added to both counts, so that a handful proves nothing. */
static const double doubt = 3;
/* The grain that chance may give, times the root of the number of vertices. */
static const double chance = 3;
/* Real plains, craters and coarse maps show neither sign, so a surveyed terrain is given this much
 * unless it has the pits of noise or the contours of a painting. */
static const double surveyed_maturity = 0.6;

typedef struct Signs {
    double cells, pits, peaks;
    double flooded; /* cells in closed depressions */
    double grain;
} Signs;

/* 0 at `none`, 1 at `full`, and straight between. */
static double ramp(double value, double none, double full) {
    return gully_clamp((value - none) / (full - none), 0, 1);
}

/* From -1 if the land's small features all run along its contours, to 1 if they all run down its
 * slopes. Real mountains have 0.1 to 0.2, and noise a little under 0. */
static double measure_grain(GullyGround *ground, double sea_level) {
    enum { MOST_SAMPLES = 1 << 14, DETAIL_BLURS = 2, BROAD_BLURS = 10 };
    const GullyGraph *graph = ground->graph;
    float *detail = ground->flow, *broad = ground->water;
    gully_graph_blur(graph, ground->heights, detail);
    memcpy(broad, detail, graph->vertex_count * sizeof *broad);
    gully_graph_smooth(graph, broad, DETAIL_BLURS, ground->spare);
    for (uint32_t v = 0; v < graph->vertex_count; v++) detail[v] -= broad[v];
    gully_graph_smooth(graph, broad, BROAD_BLURS, ground->spare);

    const uint32_t stride = graph->vertex_count / MOST_SAMPLES | 1;
    double sum = 0, total = 0, samples = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v += stride) {
        if (!((double)ground->heights[v] > sea_level)) continue;
        const GullyVec3 small = gully_surface_gradient(graph->surface, detail, v);
        const GullyVec3 large = gully_surface_gradient(graph->surface, broad, v);
        const double size = gully_length(small) * gully_length(large);
        if (!(size > 0)) continue;
        const double cosine = gully_dot(small, large) / size;
        sum += sqrt(size) * (1 - 2 * cosine * cosine), total += sqrt(size), samples++;
    }
    return total > 0 ? sum / total - chance / sqrt(samples * stride) : 0;
}

/* The most on any level, as a map that was enlarged shows none on its own. */
static bool find_grain(const GullyScales *scales, int32_t finest, double sea_level, double *grain,
                       GullyError *error) {
    bool ok = true;
    *grain = -1;
    for (int32_t level = scales->pyramid.bottom; ok && level <= finest; level++) {
        GullyGround ground;
        ok = gully_scales_ground(scales, level, &ground, error);
        if (ok) *grain = fmax(*grain, measure_grain(&ground, sea_level));
        gully_ground_release(&ground);
    }
    return ok;
}

/* Leaves the ground upside down. */
static bool count_pits(GullyGround *ground, Signs *signs, GullyError *error) {
    GullyRouter *router = ground->router;
    float *heights = ground->heights;
    const uint32_t count = ground->graph->vertex_count;
    if (!gully_route(router, heights, (GullyWander){0}, error)) return false;
    gully_fill(router, memcpy(ground->water, heights, count * sizeof *heights));
    double drops = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (!gully_is_land(router, v)) continue;
        signs->cells++, signs->flooded += ground->water[v] > heights[v];
        drops += (double)fabsf(heights[v] - heights[router->receivers[v]]);
    }
    if (drops == 0) return true;

    router->deep = (float)(least_depth * drops / signs->cells);
    if (!gully_route(router, heights, (GullyWander){0}, error)) return false;
    signs->pits = router->deep_pits;
    for (uint32_t v = 0; v < count; v++) heights[v] = -heights[v];
    if (!gully_route(router, heights, (GullyWander){0}, error)) return false;
    signs->peaks = router->deep_pits;
    return true;
}

static double weigh_signs(const Signs *signs, bool surveyed) {
    if (signs->cells == 0) return 0;
    const double pitted = (signs->pits + doubt) / (signs->peaks + doubt);
    const double by_peaks = ramp(pitted, 0.3, 0.15) * ramp(signs->peaks / signs->cells, 3e-4, 7e-4);
    const bool like_noise =
        signs->pits > 0.5 * signs->peaks + doubt && signs->flooded > 0.06 * signs->cells;
    const bool like_painting = signs->grain < -0.6;
    return fmax(fmax(by_peaks, ramp(signs->grain, 0.02, 0.07)),
                surveyed && !like_noise && !like_painting ? surveyed_maturity : 0);
}

static bool judge_maturity(const GullyWorkspace *workspace, double *maturity, GullyError *error) {
    GullyTerrain dry = *workspace->terrain;
    dry.layer_count = 1;
    dry.sea_level = -(double)INFINITY;
    const GullyWorkspace plain = {
        .job = workspace->job, .terrain = &dry, .graph = workspace->graph};
    const int32_t top = gully_pyramid_level(dry.surface);
    int32_t level = top;
    while (dry.surface->vertex_count >> 2 * (top - level) > MOST_VERTICES) level--;
    GullyScales scales;
    GullyGround ground = {0};
    Signs signs = {0};
    const int32_t bottom = gully_mini(gully_maxi(level - 2, COARSEST_GRAIN), level);
    const bool ok =
        gully_scales_init(&scales, &plain, bottom, top, error) &&
        find_grain(&scales, level, workspace->terrain->sea_level, &signs.grain, error) &&
        gully_scales_ground(&scales, level, &ground, error) && count_pits(&ground, &signs, error);
    *maturity = weigh_signs(&signs, dry.surveyed);
    gully_ground_release(&ground);
    gully_scales_release(&scales);
    return ok;
}

bool gully_maturity(const GullyTerrain *terrain, const GullyRun *run, double *maturity,
                    GullyError *error) {
    if (!gully_run_check(run, error)) return false;
    GullyTerrain view = *terrain;
    const GullyJob job = {.run = run ? *run : (GullyRun){0}};
    const GullyWorkspace workspace = {
        .job = &job, .terrain = &view, .graph = gully_graph_create(terrain->surface, run, error)};
    const bool ok = workspace.graph && judge_maturity(&workspace, maturity, error);
    gully_graph_destroy(workspace.graph);
    return ok;
}
