#include "kernels/talus/slopes.h"
#include <gully/landscape.h>
#include <gully/lanes.h>

float gully_repose_drop(const GullySurface *surface, double degrees) {
    float sine, cosine;
    vf_sincos((float)(degrees * GULLY_PI / 180), &sine, &cosine);
    return (float)surface->spacing * sine / cosine;
}

float gully_steepest_link(const GullyGraph *graph, const float *heights) {
    float steepest = 0;
#pragma omp parallel for schedule(dynamic, 64) reduction(max : steepest) num_threads(graph->threads)
    for (uint32_t index = 0; index < gully_graph_span_count(graph); index++) {
        GullySpan span;
        gully_graph_span(graph, index, &span);
        for (int32_t k = 0; k < span.degree; k++) {
            const float *here = heights + span.first, *closeness = span.closeness[k];
            const float *there = heights + (uint32_t)(span.first + span.offsets[k]);
#pragma omp simd reduction(max : steepest)
            for (int32_t i = 0; i < span.count; i++)
                steepest = gully_maxf((here[i] - there[i]) * closeness[i], steepest);
        }
    }
    return steepest;
}

bool gully_steepest_slope(const GullyTerrain *terrain, const GullyRun *run, double *degrees,
                          GullyError *error) {
    GullyGraph *graph =
        gully_run_check(run, error) ? gully_graph_create(terrain->surface, run, error) : NULL;
    if (!graph) return false;
    const double steepest = (double)gully_steepest_link(graph, terrain->heights);
    *degrees = atan(steepest / terrain->surface->spacing) * 180 / GULLY_PI;
    gully_graph_destroy(graph);
    return true;
}
