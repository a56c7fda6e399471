/* Thermal erosion (Musgrave, Kolb and Mace 1989): ground slides from slopes that are steeper than
 * the angle of repose. What one vertex loses its neighbour gains, by volume. */
#include "kernels/landscape/stencils.h"
#include <gully/lanes.h>
#include <string.h>

static GullySpanVisit *const slumps[] = GULLY_LANES_TABLE(gully_slump_span);

float gully_repose_drop(const GullySurface *surface, double degrees) {
    float sine, cosine;
    vf_sincos((float)(degrees * GULLY_PI / 180), &sine, &cosine);
    return (float)surface->spacing * sine / cosine;
}

void gully_slump(const GullyGraph *graph, const GullySlump *slump, const float *heights,
                 float *out) {
    const GullySlumpJob job = {heights, out, *slump, NULL, NULL};
    gully_graph_sweep(graph, slumps[graph->isa], &job);
}

/* Hard and protected ground stand more steeply. NULL, without an error, if all ground is free. */
static bool find_freedom(const GullyErosion *erosion, float **freedom, GullyError *error) {
    const float *soft = erosion->controls[GULLY_CONTROL_SOFTNESS];
    const float *free = erosion->controls[GULLY_CONTROL_FREEDOM];
    const bool keep_coast = erosion->droplets.keep_coast;
    if (!soft && !free && !keep_coast) return true;
    const uint32_t count = erosion->graph->vertex_count;
    if (!(*freedom = gully_allocate(count, sizeof **freedom, error))) return false;
    const GullySea sea = gully_terrain_sea(erosion->terrain);
    for (uint32_t v = 0; v < count; v++)
        (*freedom)[v] = keep_coast && gully_is_sea(&sea, v)
                            ? 0
                            : gully_control(soft, v) * gully_control(free, v);
    return true;
}

/* Returns whichever of the two arrays holds the result. */
static const float *settle(const GullyErosion *erosion, const float *freedom, float *heights[2],
                           uint8_t *moved[2], bool *finished, GullyError *error) {
    enum { PASSES_A_STEP = 100 };
    const GullyGraph *graph = erosion->graph;
    const GullyErosionSettings *settings = &erosion->settings;
    const size_t blocks = graph->vertex_count / GULLY_SLUMP_BLOCK + 1;
    const int32_t passes = (int32_t)ceil(PASSES_A_STEP * settings->steps * settings->strength);
    const GullySlump slump = {gully_repose_drop(graph->surface, settings->repose), freedom, NULL,
                              0};
    memset(moved[0], true, blocks);
    int32_t pass = 0;
    for (; pass < passes && memchr(moved[pass % 2], true, blocks); pass++) {
        if (!(*finished = gully_run_report(erosion->run, "talus", (double)pass / passes, error)))
            break;
        const int32_t now = pass % 2;
        memset(moved[!now], false, blocks);
        const GullySlumpJob job = {heights[now], heights[!now], slump, moved[now], moved[!now]};
        gully_graph_sweep(graph, slumps[graph->isa], &job);
    }
    return heights[pass % 2];
}

bool gully_steepest_slope(const GullyTerrain *terrain, const GullyRun *run, double *degrees,
                          GullyError *error) {
    GullyGraph *graph =
        gully_run_check(run, error) ? gully_graph_create(terrain->surface, run, error) : NULL;
    if (!graph) return false;
    const float *heights = terrain->heights;
    float steepest = 0;
    for (uint32_t index = 0; index < gully_graph_span_count(graph); index++) {
        GullySpan span;
        gully_graph_span(graph, index, &span);
        for (int32_t k = 0; k < span.degree; k++)
            for (uint32_t i = 0, v = span.first; i < (uint32_t)span.count; i++, v++) {
                const float drop = heights[v] - heights[v + span.offsets[k]];
                steepest = gully_greater(drop * span.closeness[k][i], steepest);
            }
    }
    *degrees = atan((double)steepest / terrain->surface->spacing) * 180 / GULLY_PI;
    gully_graph_destroy(graph);
    return true;
}

bool gully_run_talus(GullyErosion *erosion, GullyError *error) {
    const uint32_t count = erosion->graph->vertex_count;
    const size_t blocks = count / GULLY_SLUMP_BLOCK + 1;
    float *freedom = NULL, *heights[2] = {NULL, NULL}, *ground = erosion->terrain->heights;
    uint8_t *moved[2] = {NULL, NULL};
    bool ok = find_freedom(erosion, &freedom, error);
    for (int32_t k = 0; ok && k < 2; k++)
        ok = (heights[k] = gully_allocate(count, sizeof(float), error)) &&
             (moved[k] = gully_allocate(blocks, 1, error));
    if (ok) {
        memcpy(heights[0], ground, count * sizeof(float));
        const float *after = settle(erosion, freedom, heights, moved, &ok, error);
        gully_book_transport(&erosion->ledger, erosion->graph,
                             gully_adopt(erosion->graph, NULL, after, ground, erosion->loose));
    }
    gully_free(freedom);
    for (int32_t k = 0; k < 2; k++) gully_free(heights[k]), gully_free(moved[k]);
    return ok;
}
