/* The masks of what moves downhill: water and fallen rock. Loads are in cells of the mean area. */
#include "core/masks/downhill.h"
#include "core/masks/earth.h"
#include "core/masks/fit.h"
#include "core/masks/job.h"
#include <gully/hydrology.h>
#include <gully/lanes.h>

/* Water that has stopped in a pit goes on along the river's path, over the lowest pass. `stopped`
 * comes in as the outflows. Where the gain is 0 it passes unseen. */
static bool add_overflow(const GullyMaskJob *job, float *loads, float *stopped, const float *gains,
                         GullyError *error) {
    GullyDrainage *drainage = gully_drainage_create(job->terrain, NULL, job->run, error);
    if (!drainage) return false;
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) {
        stopped[v] = stopped[v] == 0 ? loads[v] : 0;
        loads[v] -= stopped[v];
    }
    for (uint32_t n = job->count; n-- > 0;) {
        const uint32_t v = drainage->order[n];
        if (stopped[v] != 0 && drainage->receivers[v] != v)
            stopped[drainage->receivers[v]] += stopped[v];
    }
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) loads[v] = gains[v] * (loads[v] + stopped[v]);
    gully_drainage_destroy(drainage);
    return true;
}

bool gully_mask_flow(const GullyMaskJob *job, float *values, GullyError *error) {
    const float *heights = job->terrain->heights;
    float *loads = job->scratch[0], *spare = job->scratch[1];
    gully_fit_ground(job->surface, heights, (GullyFit){.slope = values}, job->run);
    /* Ground that is quite level sheds nothing, since any path across it would be the grid's. */
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) values[v] = values[v] > 0 ? 1 : values[v];
    if (!gully_carry_downhill(job->graph, heights, values, (GullyDownhill){loads, spare}, error) ||
        !add_overflow(job, loads, spare, values, error))
        return false;
    /* Blurring the load widens the larger rivers more, and blurring the mask softens its edges. */
    gully_graph_blur(job->graph, loads, spare);
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) {
        const float share = gully_flow_shade(vf_log2(spare[v]));
        loads[v] = isnan(spare[v]) ? NAN : share;
    }
    gully_graph_blur(job->graph, loads, values);
    return true;
}

/* Ground steeper than repose sheds rock in proportion to its height, and each metre of gentler
 * ground takes some up. The load, as metres of cliff above a place, therefore runs out after a set
 * multiple of that height. */
bool gully_mask_scree(const GullyMaskJob *job, float *values, GullyError *error) {
    const float apron = 3; /* times as long as its cliff is high */
    const float thick = 1; /* metres of deposit that hide the ground */
    const double repose = job->settings.scree_angle;
    const float sheds[] = {gully_sine_of_degrees(repose - 3), gully_sine_of_degrees(repose + 7)};
    const float cliff[] = {gully_sine_of_degrees(repose + 3), gully_sine_of_degrees(repose + 13)};
    const float rests[] = {gully_sine_of_degrees(repose - 15), gully_sine_of_degrees(repose - 5)};
    const float *heights = job->terrain->heights;
    const float *deposits = gully_terrain_layer(job->terrain, GULLY_LAYER_DEPOSITION);
    float *slopes = job->scratch[0], *loads = job->scratch[1], *spare = job->scratch[2];
    float *bends = job->scratch[3];

    gully_fit_ground(job->surface, heights, (GullyFit){.slope = slopes, .bend = bends}, job->run);
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) {
        const float slope = job->gain * slopes[v];
        slopes[v] = gully_sine_of_slope(slope);
        const float bare = gully_ease(sheds[0], sheds[1], slopes[v]);
        values[v] = bare * slope - (1 - bare) / apron;
    }
    /* Or the slope would pass through that of scree on either side of every sharp crest. */
    gully_graph_smooth(job->graph, slopes, 2, spare);
    gully_graph_smooth(job->graph, bends, 2, spare);
    if (!gully_carry_downhill(job->graph, heights, values, (GullyDownhill){loads, spare}, error))
        return false;
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) {
        /* Nothing rests on a crest, or on the brow of a cliff. */
        const float fallen = gully_ease(0, 0.5F, loads[v] / gully_graph_area(job->graph, v)) *
                             gully_ease(-0.5F, -0.1F, gully_mask_hollowness(job, bends[v]));
        const float laid = deposits ? gully_ease(0, thick, gully_maxf(deposits[v], 0)) : 0;
        loads[v] = gully_maxf(fallen, laid) * gully_ease(rests[0], rests[1], slopes[v]) *
                   gully_ease(cliff[1], cliff[0], slopes[v]);
    }
    gully_graph_blur(job->graph, loads, values);
    return true;
}
