#include "kernels/talus/slump.h"
#include <gully/landscape.h>
#include <gully/lanes.h>

float gully_repose_drop(const GullySurface *surface, double degrees) {
    float sine, cosine;
    vf_sincos((float)(degrees * GULLY_PI / 180), &sine, &cosine);
    return (float)surface->spacing * sine / cosine;
}

void gully_slump(const GullyGraph *graph, const GullySlumpJob *job) {
    static GullySpanVisit *const slumps[] = GULLY_LANES_TABLE(gully_slump_span);
    gully_graph_sweep(graph, slumps[graph->isa], job);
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
                steepest = gully_maxf(drop * span.closeness[k][i], steepest);
            }
    }
    *degrees = atan((double)steepest / terrain->surface->spacing) * 180 / GULLY_PI;
    gully_graph_destroy(graph);
    return true;
}
