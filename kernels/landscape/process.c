/* The landscape process: rivers and slopes on ever finer grids, and then droplets. */
#include "kernels/landscape/level.h"
#include <gully/landscape.h>
#include <stdio.h>
#include <string.h>

enum {
    USUAL_BASE = 6,   /* the level of the first rank */
    VALLEY_CELLS = 6, /* between the valleys that a level makes */
};

/* Finer levels repeat the last. */
static const GullyLevelSettings ranks[] = {
    /* steps, power, exponent, floor width, swirl, fan radius, most departure */
    {20, 0.100F, 0.65F, 0.065F, 0.00F, 0.0F, 0.060}, /* 64 cells across, at the usual base */
    {24, 0.100F, 0.65F, 0.050F, 0.35F, 0.0F, 0.093}, /* 128 */
    {9, 0.135F, 0.52F, 0.036F, 0.36F, 0.0F, 0},      /* 256 */
    {5, 0.120F, 0.52F, 0.027F, 0.26F, 0.9F, 0},      /* 512 */
    {2, 0.120F, 0.52F, 0.020F, 0.33F, 0.9F, 0},      /* 1024 */
    {2, 0.120F, 0.48F, 0.015F, 0.33F, 0.0F, 0},      /* 2048 */
};

/* Steps that even mature terrain gets, on its own level. */
static const double touch_up = 1;
/* Droplets only smooth the floors of the gullies, with this share of their usual load. */
static const double droplet_load = 0.005;

typedef struct Landscape {
    GullyWorkspace *workspace;
    GullyScales scales;
    int32_t base, first, top;
    double maturity;
    GullyPuddles puddles;
    double work_done, work; /* vertices times steps */
} Landscape;

static int32_t base_level(const GullyWorkspace *workspace) {
    if (workspace->job->settings.valleys == 0) return USUAL_BASE;
    const double cells = VALLEY_CELLS * gully_face_width(workspace->graph->surface) /
                         workspace->job->settings.valleys;
    int32_t level;
    frexp(fmin(cells, GULLY_MAX_SIDE) / sqrt(2), &level);
    return gully_clampi(level, 1 + GULLY_UPLIFT_LEVELS, GULLY_PYRAMID_LEVELS);
}

/* A terrain coarser than the first rank could not show its valleys, and so keeps its shape. */
static double smallness(const Landscape *landscape) {
    return ldexp(1, 2 * gully_mini(landscape->top - landscape->base, 0));
}

static GullyLevel plan_level(const Landscape *landscape, int32_t index) {
    const int32_t last = (int32_t)GULLY_COUNT(ranks) - 1;
    const GullyLevelSettings *rank = &ranks[gully_clampi(index - landscape->base, 0, last)];
    const double youth = 1 - landscape->maturity;
    const double least = index == landscape->top ? touch_up / (double)rank->steps : 0;
    const float effort = (float)(landscape->workspace->job->settings.strength *
                                 smallness(landscape) * fmax(youth * youth, least));
    return (GullyLevel){.scales = &landscape->scales,
                        .index = index,
                        .base = landscape->base,
                        .rank = rank,
                        .effort = effort,
                        .steps = (int32_t)ceilf(effort * rank->steps - 1e-4F),
                        .youth = (float)youth};
}

static bool report(const Landscape *landscape, double work, GullyError *error) {
    return gully_run_report(&landscape->workspace->job->run, "landscape",
                            (landscape->work_done + work) / landscape->work, error);
}

static bool run_steps(Landscape *landscape, GullyLevel *level, GullyError *error) {
    const double vertices = level->ground.graph->vertex_count;
    bool finished = false;
    for (int32_t step = 0; step < level->steps && !finished; step++)
        if (!gully_level_step(level, step, &finished, error) ||
            !report(landscape, (step + 1) * vertices, error))
            return false;
    landscape->work_done += level->steps * vertices;
    const bool previews = level->index == landscape->top && level->index == landscape->base + 1;
    return !previews || gully_level_preview(level, level->rank + 1, error);
}

/* The terrain and its books change only once every level is done. */
static bool run_levels(Landscape *landscape, GullyError *error) {
    GullyLedger ledger = landscape->workspace->ledger;
    GullyLevelOutput coarser = {0};
    float relief = 0;
    bool ok = true;
    for (int32_t index = landscape->first; ok && index <= landscape->top; index++) {
        GullyLevel level = plan_level(landscape, index);
        level.relief = relief;
        ok = gully_level_open(&level, &coarser, &ledger, error);
        /* Memory peaks here. Only the ranks that lay out the rivers look back at coarser input. */
        if (index == landscape->top && level.rank->most_departure == 0)
            gully_scales_trim(&landscape->scales, index);
        ok = ok && run_steps(landscape, &level, error);
        if (ok && index < landscape->top) coarser = gully_level_output(&level);
        if (ok && index == landscape->top) {
            gully_level_deliver(&level);
            landscape->puddles = gully_level_puddles(&level);
        }
        relief = level.relief;
        gully_level_close(&level);
    }
    if (ok) landscape->workspace->ledger = ledger;
    return ok;
}

static bool report_droplets(void *user, const char *stage, double done) {
    const Landscape *landscape = user;
    (void)stage;
    return report(landscape, done * (landscape->work - landscape->work_done), NULL);
}

static bool run_droplets(Landscape *landscape, GullyError *error) {
    GullyWorkspace *workspace = landscape->workspace;
    GullyJob job = *workspace->job;
    GullyDropletSettings *droplets = &job.physics.settings;
    const double load = droplet_load * job.settings.strength * smallness(landscape);
    job.settings.strength = 1;
    droplets->keep_coast = true;
    droplets->capacity *= load;
    droplets->min_capacity *= load;
    droplets->bite *= load;
    job.run.progress = report_droplets;
    job.run.user = landscape;

    const GullySurface *surface = job.terrain->surface;
    const size_t bytes = surface->vertex_count * sizeof(float);
    float *before = job.loose ? gully_allocate(1, bytes, error) : NULL;
    if (job.loose && !before) return false;
    if (before) memcpy(before, job.terrain->heights, bytes);
    const GullyProcessType *process = gully_process_at(job.registry, GULLY_PROCESS_DROPLETS);
    void *state = process->open(&job, error);
    const bool ok =
        state && gully_kernel_run(gully_process_kernel(job.registry, process, droplets->kernel,
                                                       surface->shape, NULL),
                                  &job, &workspace->ledger, error);
    if (state) process->close(state, &workspace->ledger);
    if (before) gully_adopt(workspace->graph, NULL, workspace->terrain->heights, before, job.loose);
    gully_free(before);
    return ok;
}

static bool build_scales(Landscape *landscape, GullyError *error) {
    /* Sampling would block the narrow valleys of mature terrain. */
    const int32_t sampled = landscape->maturity > 0.5 ? landscape->top : landscape->base + 1;
    return gully_scales_init(&landscape->scales, landscape->workspace,
                             gully_maxi(landscape->first - GULLY_UPLIFT_LEVELS, 0), sampled, error);
}

/* A view of the terrain with another sea, and with only those layers that erosion reads. */
static GullyTerrain with_sea(const GullyTerrain *terrain, float *sea) {
    static const GullyLayer kept[] = {
        {GULLY_LAYER_RAIN, NULL}, {GULLY_LAYER_HARDNESS, NULL}, {GULLY_LAYER_PROTECT, NULL}};
    GullyTerrain view = *terrain;
    view.layers[1] = (GullyLayer){GULLY_LAYER_SEA, sea};
    view.layer_count = 2;
    for (const GullyLayer *layer = kept; layer < kept + GULLY_COUNT(kept); layer++) {
        GullyLayer *next = &view.layers[view.layer_count];
        *next = *layer;
        view.layer_count += (next->values = gully_terrain_layer(terrain, layer->name)) != NULL;
    }
    return view;
}

static bool run_landscape(GullyWorkspace *workspace, GullyError *error) {
    Landscape landscape = {.workspace = workspace,
                           .base = base_level(workspace),
                           .top = gully_pyramid_level(workspace->graph->surface),
                           .maturity = workspace->job->settings.maturity};
    const int32_t top = landscape.top;
    landscape.first = landscape.maturity < 1 ? gully_mini(landscape.base, top) : top;
    GullyTerrain *terrain = workspace->terrain, flooded;
    float *water = NULL;
    bool ok =
        build_scales(&landscape, error) &&
        gully_find_lakes(&landscape.scales, gully_clampi(landscape.base + 1, landscape.first, top),
                         &water, error);
    if (ok && water) {
        flooded = with_sea(terrain, water);
        workspace->terrain = &flooded;
        gully_scales_release(&landscape.scales);
        ok = build_scales(&landscape, error);
    }
    for (int32_t index = landscape.first; ok && index <= top; index++) {
        const double droplet_steps = index == top ? 2 * workspace->job->physics.settings.rain : 0;
        landscape.work += (plan_level(&landscape, index).steps + droplet_steps + 1e-3) *
                          landscape.scales.pyramid.graphs[index]->vertex_count;
    }
    ok = ok && run_levels(&landscape, error);
    gully_scales_release(&landscape.scales);
    /* Droplets keep a coast at sea level only if they see the terrain's own sea. */
    workspace->terrain = terrain;
    ok = ok && run_droplets(&landscape, error) &&
         (landscape.puddles.depth == 0 ||
          gully_fill_puddles(workspace, gully_terrain_sea(water ? &flooded : terrain),
                             landscape.puddles, error));
    gully_free(water);
    return ok;
}

static bool erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyWorkspace workspace;
    const bool ok =
        gully_workspace_init(&workspace, job, error) && run_landscape(&workspace, error);
    gully_ledger_add(ledger, &workspace.ledger);
    gully_workspace_release(&workspace);
    return ok;
}

static void *measure_maturity(GullyJob *job, GullyError *error) {
    double *maturity = &job->settings.maturity;
    return !isnan(*maturity) || gully_maturity(job->terrain, &job->run, maturity, error) ? job
                                                                                         : NULL;
}

static bool remark(const GullyJob *job, const GullyLedger *ledger, char *text, size_t size) {
    (void)ledger;
    return job->settings.maturity > 0.5 &&
           snprintf(
               text, size,
               "this terrain has valleys of its own, which are kept; --maturity 0 cuts new ones") >
               0;
}

static const GullyKernel kernels[] = {GULLY_LANE_KERNELS(.erode = erode)};

const GullyProcessType gully_process_landscape = {
    .name = "landscape",
    .summary = "rivers and talus on ever finer grids, and then light droplets",
    .shared_settings = "repose sediment valleys maturity",
    .layers = "rain hardness protect guide",
    .runs_rule = true,
    .tracks_deposits = true,
    .bytes_per_vertex = 46,
    .kernels = kernels,
    .kernel_count = GULLY_COUNT(kernels),
    .invariants = {.keeps_range = true, .keeps_coast = true},
    .stress_settings = "strength=4",
    .open = measure_maturity,
    .remark = remark,
};
