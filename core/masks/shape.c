/* The masks of the ground's shape: slope and curvature. */
#include "core/masks/fit.h"
#include "core/masks/job.h"

bool gully_mask_slope(const GullyMaskJob *job, float *values, GullyError *error) {
    (void)error;
    gully_fit_ground(job->surface, job->terrain->heights, (GullyFit){.slope = values}, job->run);
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++)
        values[v] = gully_sine_of_slope(job->gain * values[v]);
    return true;
}

/* The narrow blur keeps crests crisp, and the wide one shows the forms that they belong to. */
bool gully_mask_curvature(const GullyMaskJob *job, float *values, GullyError *error) {
    (void)error;
    enum { WIDE_PASSES = 6 };
    float *narrow = job->scratch[0], *wide = job->scratch[1], *spare = job->scratch[2];
    gully_fit_ground(job->surface, job->terrain->heights, (GullyFit){.bend = spare}, job->run);
    gully_graph_blur(job->graph, spare, narrow);
    gully_graph_blur(job->graph, narrow, wide);
    gully_graph_smooth(job->graph, wide, WIDE_PASSES, spare);
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++)
        values[v] = 0.5F - 0.5F * gully_mask_hollowness(job, (narrow[v] + 2 * wide[v]) / 3);
    return true;
}
