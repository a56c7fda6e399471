#include "kernels/landscape/level.h"
#include "kernels/rivers/channels.h"
#include "kernels/rivers/stream.h"
#include "kernels/talus/slump.h"
#include <string.h>

/* Slopes, for gully_level_drop. */
static const float talus_slope = 0.14F, fan_slope = 0.028F, river_grade = 0.0065F;
/* A river's grade is halved where the root of its area is this many cells of the first rank. */
static const float flattening_size = 30;
/* A slope stands if it is within this factor of the input's there. The fine slopes of raw terrain
 * are mostly noise, and count for less. */
static const float talus_allowance = 1.2F, noise_discount = 0.35F;
/* The share of the input's finer detail that is kept. Whatever stands out more steeply than the
 * bold slope is kept whole: it is an island or a range that the level below could not show. */
static const float kept_detail = 0.15F, bold_slope = 0.07F;
static const float patchiness = 0.5F, silting = 0.6F;
/* Land that gets this share of the mean rain is wet enough to be shaped in full. */
static const float damp = 0.5F;

/* Random streams, besides one for each step. */
typedef enum Purpose { SWIRL = 1 << 20, ROCK, BREACH, DRIFT } Purpose;

static uint64_t seed_at(const GullyLevel *level, int32_t index, uint64_t purpose) {
    const uint64_t seed = level->scales->workspace->job->seed;
    return gully_random(gully_random(seed, (uint64_t)index), purpose);
}

float gully_level_drop(const GullyLevel *level, float slope) {
    const GullySurface *surface = level->ground.graph->surface;
    const double cells = ldexp(surface->spacing / gully_face_width(surface), level->base);
    return slope * level->relief * (float)cells;
}

static double volume_of(const GullyGraph *graph, GullyChange change) {
    return (change.raised - change.lowered) * graph->surface->spacing * graph->surface->spacing;
}

/* ---- Opening ---- */

static bool find_activity(GullyGround *ground, GullyError *error) {
    const float *rain = ground->controls[GULLY_CONTROL_RAIN];
    const float *softness = ground->controls[GULLY_CONTROL_SOFTNESS];
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM];
    if (!rain && !softness && !freedom) return true;
    if (!(ground->activity = gully_allocate(ground->graph->vertex_count, sizeof(float), error)))
        return false;
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++)
        ground->activity[v] = gully_clampf(gully_control(rain, v) / damp, 0, 1) *
                              gully_control(softness, v) * gully_control(freedom, v);
    return true;
}

/* The activity, but for the rain: a river from elsewhere leaves slopes that slump in a desert too.
 * Uses the ground's `water`. */
static const float *find_erodibility(const GullyGround *ground) {
    const float *softness = ground->controls[GULLY_CONTROL_SOFTNESS];
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM];
    if (!softness || !freedom) return softness ? softness : freedom;
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++)
        ground->water[v] = softness[v] * freedom[v];
    return ground->water;
}

static void find_range(GullyLevel *level) {
    GullyGround *ground = &level->ground;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++) {
        if (!gully_is_land(ground->router, v)) continue;
        low = gully_minf(low, ground->heights[v]), high = gully_maxf(high, ground->heights[v]);
    }
    level->high = high;
    if (level->relief == 0) level->relief = gully_maxf(high - low, 0);
    ground->shore = gully_maxf(ground->shore, gully_minf(low, high));
}

float gully_level_restrain(const GullyLevel *level, uint32_t v, float height) {
    const GullyGround *ground = &level->ground;
    const float *softness = ground->controls[GULLY_CONTROL_SOFTNESS];
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM];
    const float input = level->input[v], shore = ground->shore;
    float lowest = input > shore ? shore + 0.02F * (input - shore) : input;
    if (softness) lowest = gully_maxf(lowest, input - softness[v] * level->relief);
    height = gully_minf(gully_maxf(height, lowest), level->high);
    return freedom && freedom[v] < 1 ? input + freedom[v] * (height - input) : height;
}

/* A smooth random layer of the level at `index`, whose slope along each axis is about `cells` in
 * size. Uses the router's closeness and the ground's `spare`, which holds the erodibility there if
 * `restrained`.
 *
 * To that it adds a broad drift, too smooth to wrinkle anything. Without it, valleys would stay
 * near the lines of the coarser grids, and a chart's edge is such a line on every level. */
static void find_swirl(const GullyLevel *level, int32_t index, float cells, bool restrained,
                       float *swirl) {
    enum { DRIFT_BLURS = 12 };
    /* These make up for the blurs, the differences and the draws' spread. */
    const float gain = 7, drift_gain = 75;
    const GullyGraph *graph = level->scales->pyramid.graphs[index];
    const uint64_t seed = seed_at(level, index, SWIRL), drift_seed = seed_at(level, index, DRIFT);
    float *draws = level->ground.spare;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        const float size = (restrained ? gully_clampf(draws[v], 0, 1) : 1) * cells;
        draws[v] = gain * size * (float)(2 * gully_random_unit(seed, v) - 1);
        swirl[v] = drift_gain * size * (float)(2 * gully_random_unit(drift_seed, v) - 1);
    }
    gully_graph_smooth(graph, swirl, DRIFT_BLURS, level->ground.router->closeness);
    for (uint32_t v = 0; v < graph->vertex_count; v++) draws[v] += swirl[v];
    gully_graph_blur(graph, draws, swirl);
}

/* Without rain nothing would smooth the wrinkles of a swirl. Bending the input there in the same
 * way leaves only the change bent. Returns the swirl for the input, or NULL. */
static const float *spare_desert(const GullyLevel *level, float *swirl) {
    const float *rain = level->scales->levels[level->index - 1].controls[GULLY_CONTROL_RAIN];
    if (!rain) return NULL;
    for (uint32_t v = 0; v < level->scales->pyramid.graphs[level->index - 1]->vertex_count; v++)
        swirl[v] *= 1 - gully_clampf(rain[v] / damp, 0, 1);
    return swirl;
}

/* Takes over the level below, bent so that its valleys leave the grid's directions. */
static void inherit(GullyLevel *level, const GullyLevelOutput *coarser) {
    GullyGround *ground = &level->ground;
    const GullyGraph *graph = ground->graph;
    const GullyPyramid *pyramid = &level->scales->pyramid;
    const int32_t below = level->index - 1;
    const float effort = gully_minf(coarser->effort, 1);
    float *swirl = ground->flow, *after = ground->water, *smooth = ground->spare;
    const float bold = gully_level_drop(level, bold_slope);
    const float *erodibility = find_erodibility(ground);
    if (erodibility) gully_restrict(pyramid, level->index, erodibility, NULL, ground->spare);
    find_swirl(level, below, effort * level->rank->swirl, erodibility != NULL, swirl);
    gully_prolong(pyramid, below, coarser->heights, swirl, after);
    if (ground->loose) {
        gully_prolong(pyramid, below, coarser->loose, swirl, ground->loose);
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            if (ground->loose[v] < 0 || !gully_is_land(ground->router, v)) ground->loose[v] = 0;
    }
    gully_prolong(pyramid, below, gully_scales_heights(level->scales, below),
                  spare_desert(level, swirl), smooth);
#pragma omp parallel for num_threads(graph->threads)
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        const float detail = ground->heights[v] - smooth[v];
        const float lost = (1 - kept_detail) * effort * gully_control(ground->activity, v) *
                           gully_minf(detail, bold);
        after[v] = gully_level_restrain(level, v, after[v] + detail - lost);
    }
    /* The change of grid is booked as far as it does not carry over the volume already booked. */
    const GullyChange change =
        gully_adopt(graph, ground->router->kinds, after, ground->heights, NULL);
    const double gain =
        (volume_of(graph, change) - coarser->change) / volume_of(graph, (GullyChange){.raised = 1});
    gully_book_reshaping(ground->ledger, graph, (GullyChange){fmax(gain, 0), fmax(-gain, 0)});
}

bool gully_level_open(GullyLevel *level, GullyLevelOutput *coarser, GullyLedger *ledger,
                      GullyError *error) {
    GullyGround *ground = &level->ground;
    level->input = gully_scales_heights(level->scales, level->index);
    bool ok = gully_scales_ground(level->scales, level->index, ground, error) &&
              find_activity(ground, error);
    if (ok && level->scales->workspace->job->loose)
        ok = (ground->loose = gully_allocate(ground->graph->vertex_count, sizeof(float), error));
    if (ok) {
        ground->ledger = ledger;
        find_range(level);
        if (coarser->heights) inherit(level, coarser);
    }
    gully_free(coarser->heights);
    gully_free(coarser->loose);
    *coarser = (GullyLevelOutput){0};
    return ok && gully_uplift_start(level, error);
}

/* ---- Steps ---- */

static bool has_departed(GullyLevel *level) {
    GullyGround *ground = &level->ground;
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++)
        ground->spare[v] = gully_is_land(ground->router, v) ? ground->heights[v] : NAN;
    const GullyAgreement kept =
        gully_agreement(ground->graph->surface, ground->spare, level->input);
    return 1 - kept.correlation >
           level->rank->most_departure * level->scales->workspace->job->settings.strength;
}

static GullyStream stream_for(const GullyLevel *level, int32_t step) {
    const GullyLevelSettings *rank = level->rank;
    const float sediment = (float)level->scales->workspace->job->settings.sediment;
    const float share = level->effort * rank->steps / (float)level->steps; /* of a whole step */
    /* More steps alone would end in a steady state, so more strength also cuts deeper. */
    const float surplus = 1 - 1 / gully_maxf(level->effort, 1);
    return (GullyStream){
        .wander = {1, seed_at(level, level->index, (uint64_t)step)},
        .power = rank->power * share,
        .exponent = rank->exponent + (rank->most_departure > 0 ? 0.2F * surplus : 0),
        .patchiness = patchiness,
        .rock = seed_at(level, level->index, ROCK),
        .settling = (float)GULLY_SETTLING * sediment,
        .silting = silting * gully_minf(sediment, 1) * share * level->youth *
                   sqrtf(gully_minf(level->effort, 1)),
        .floor_width = rank->floor_width * gully_minf(level->effort, 1) * level->youth,
        .grade = gully_level_drop(level, river_grade) * (1 - 0.6F * surplus),
        .flattening = ldexpf(1 / flattening_size, level->base - level->index),
        .input = level->input,
        .free_rim = true,
    };
}

static void slump(GullyLevel *level) {
    GullyGround *ground = &level->ground;
    const GullySurface *surface = ground->graph->surface;
    const float repose = gully_repose_drop(surface, level->scales->workspace->job->settings.repose);
    const float scale = repose / gully_repose_drop(surface, gully_erosion_defaults().repose);
    const float discount = level->rank->most_departure > 0
                               ? 0
                               : noise_discount * level->youth * gully_minf(level->effort, 1);
    const GullySlump slump = {gully_minf(scale * gully_level_drop(level, talus_slope), repose),
                              find_erodibility(ground), level->input,
                              scale * (talus_allowance - discount)};
    gully_slump(ground->graph,
                &(GullySlumpJob){.heights = ground->heights, .out = ground->spare, .slump = slump});
    gully_ground_transport(ground, ground->spare);
}

static void heap_fans(GullyLevel *level) {
    const float sediment = (float)level->scales->workspace->job->settings.sediment;
    const float cell = ldexpf(1, level->index - level->base); /* of the first rank */
    const float size = gully_minf(level->effort, 1) * gully_minf(sediment, 1);
    const GullyFans fans = {.slope = gully_level_drop(level, fan_slope),
                            .least_flow = 2 * cell * cell,
                            .most_radius = level->rank->fan_radius * size * cell};
    gully_heap_fans(&level->ground, &fans);
}

bool gully_level_step(GullyLevel *level, int32_t step, bool *finished, GullyError *error) {
    GullyGround *ground = &level->ground;
    const bool lays_out = level->rank->most_departure > 0;
    const float effort = gully_minf(level->effort, 1);
    *finished = level->relief == 0 || (step > 0 && lays_out && has_departed(level));
    if (*finished) return true;

    const GullyStream stream = stream_for(level, step);
    if (step == 0 && lays_out &&
        !gully_breach(ground, effort, (GullyWander){1, seed_at(level, level->index, BREACH)},
                      error))
        return false;
    if (step > 0 && step == level->steps - 1 && level->rank->fan_radius > 0) heap_fans(level);
    if (step > 0) gully_uplift(level);
    if (!gully_stream_step(ground, &stream, error)) return false;
    slump(level);
    return true;
}

bool gully_level_preview(GullyLevel *level, const GullyLevelSettings *next, GullyError *error) {
    GullyGround *ground = &level->ground;
    const GullyGraph *graph = ground->graph;
    if (level->relief == 0 || level->steps == 0) return true;
    float *swirl = ground->flow, *after = ground->spare;
    float *covered = memcpy(ground->water, ground->heights, graph->vertex_count * sizeof(float));
    gully_cover_voids(graph, covered, ground->router->order);
    find_swirl(level, level->index, gully_minf(level->effort, 1) * next->swirl, false, swirl);
    gully_bend(graph, covered, swirl, after);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        const float bent = gully_level_restrain(level, v, after[v]);
        after[v] = covered[v] + (bent - covered[v]) * gully_control(ground->activity, v);
    }
    gully_ground_reshape(ground, after);
    const GullyStream stream = stream_for(level, level->steps);
    return gully_stream_step(ground, &stream, error);
}

/* ---- Closing ---- */

GullyLevelOutput gully_level_output(GullyLevel *level) {
    GullyGround *ground = &level->ground;
    const GullyGraph *graph = ground->graph;
    float *input = memcpy(ground->spare, level->input, graph->vertex_count * sizeof(float));
    const GullyChange change =
        gully_adopt(graph, ground->router->kinds, ground->heights, input, NULL);
    gully_cover_voids(graph, ground->heights, ground->router->order);
    const GullyLevelOutput coarser = {ground->heights, ground->loose, volume_of(graph, change),
                                      level->effort};
    ground->heights = ground->loose = NULL;
    return coarser;
}

void gully_level_close(GullyLevel *level) {
    gully_free(level->ground.loose);
    gully_ground_release(&level->ground);
    gully_free(level->target);
    gully_free(level->land);
    gully_free(level->broad);
    gully_free(level->between);
}
