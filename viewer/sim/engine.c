#include "viewer/sim/engine.h"
#include <gully/export.h>
#include <string.h>

/* While a slider is dragged, builds that are quicker than this run to their end, and so show. */
#define PATIENCE_SECONDS 0.5
/* The terrain, its first heights, a snapshot of both on screen and the next, and their textures. */
#define BYTES_PER_VERTEX 40.0
#define WATER_BYTES_PER_VERTEX 70.0

/* While a job runs, only its thread touches the part from `brief` on. */
typedef struct Workshop {
    Task *task;
    double started;
    uint64_t showers;

    Brief brief;
    Job job;
    GullyTerrain *terrain;
    float *before;
    double relief; /* held, so that erosion does not change its own strength */
    GullyLedger ledger;
    GullyNotes notes;
    Snapshot *snapshot;
    bool changed;
} Workshop;

static size_t height_bytes(const GullyTerrain *terrain) {
    return terrain->surface->vertex_count * sizeof(float);
}

static GullyTerrain *make_terrain(Workshop *shop, const GullyRun *run, GullyError *error) {
    const Brief *brief = &shop->brief;
    if (brief->path[0])
        return gully_terrain_read(brief->path, &brief->import, run, &shop->notes, error);
    const GullyTerrainSettings *settings = &brief->recipe.terrain;
    if (!gully_recipe_check(&brief->recipe, error)) return NULL;
    const bool by_level = settings->shape < GULLY_TIN && !settings->columns && !settings->rows;
    const double vertices =
        by_level ? (double)gully_shape_vertices(settings->shape, settings->level) : 0;
    if (!gully_require_memory(vertices * BYTES_PER_VERTEX, "viewing this level", error))
        return NULL;
    return gully_generate(&brief->recipe, run, error);
}

static bool build(Workshop *shop, const GullyRun *run, GullyError *error) {
    GullyTerrain *terrain = make_terrain(shop, run, error);
    float *before = terrain ? gully_allocate(1, height_bytes(terrain), error) : NULL;
    if (!before) {
        gully_terrain_destroy(terrain);
        return false;
    }
    gully_terrain_destroy(shop->terrain);
    gully_free(shop->before);
    shop->terrain = terrain;
    shop->before = memcpy(before, terrain->heights, height_bytes(terrain));
    shop->relief = gully_terrain_relief(terrain);
    return true;
}

static bool save(Workshop *shop, const GullyRun *run, GullyError *error) {
    for (const char *const *name = gully_hydrology_layer_names; *name; name++)
        if (gully_terrain_layer(shop->terrain, *name) && shop->showers &&
            !gully_hydrology_add_layers(shop->terrain, *name, &shop->brief.recipe.erosion.hydrology,
                                        run, error))
            return false;
    GullyExport settings = gully_export_defaults();
    settings.palette = shop->brief.recipe.colours;
    return gully_export(shop->terrain, shop->brief.save_path, NULL, &settings, run, &shop->notes,
                        error);
}

/* The sea can move without a rebuild, which would lose the erosion. */
static void move_sea(Workshop *shop) {
    const Brief *brief = &shop->brief;
    const GullyTerrainSettings *settings = &brief->recipe.terrain;
    const double generated = settings->sea ? settings->sea_level : -HUGE_VAL;
    const double level = brief->path[0] ? brief->import.sea_level : generated;
    if (isnan(level) || level == shop->terrain->sea_level) return;
    shop->terrain->sea_level = level;
    gully_terrain_remove_layer(shop->terrain, GULLY_LAYER_SEA);
}

static bool change(Workshop *shop, const GullyRun *run, GullyError *error) {
    const GullyRecipe *recipe = &shop->brief.recipe;
    if (shop->job != JOB_BUILD && shop->brief.sea_moved) move_sea(shop);
    switch (shop->job) {
    case JOB_BUILD: return build(shop, run, error);
    case JOB_ERODE:
        return gully_erode(shop->terrain, &recipe->erosion, &recipe->droplets, shop->brief.registry,
                           run, &shop->ledger, error);
    case JOB_RESET:
        memcpy(shop->terrain->heights, shop->before, height_bytes(shop->terrain));
        gully_terrain_remove_layer(shop->terrain, GULLY_LAYER_EROSION);
        gully_terrain_remove_layer(shop->terrain, GULLY_LAYER_DEPOSITION);
        return true;
    default: return true;
    }
}

/* Better a terrain without its rivers than none. */
static bool has_room_for_waters(Workshop *shop) {
    GullyError refusal;
    const double bytes =
        shop->terrain->surface->vertex_count * (BYTES_PER_VERTEX + WATER_BYTES_PER_VERTEX);
    if (gully_require_memory(bytes, "showing rivers and lakes", &refusal)) return true;
    gully_note(&shop->notes, "%s", refusal.message);
    return false;
}

static bool work(void *user, const GullyRun *run, GullyError *error) {
    Workshop *shop = user;
    if (shop->job == JOB_SAVE) return save(shop, run, error);
    const bool changed = change(shop, run, error);
    /* An erosion that was cut short has still left its mark. */
    shop->changed = changed || shop->job == JOB_ERODE;
    if (!shop->changed) return false;

    /* The screen must match the terrain, so this part cannot be cancelled. */
    const GullyRun steady = {.threads = run->threads, .isa = run->isa};
    const GullyHydrologySettings *waters = &shop->brief.recipe.erosion.hydrology;
    shop->snapshot = snapshot_take(gully_terrain_clone(shop->terrain, error), shop->before,
                                   shop->brief.waters && has_room_for_waters(shop) ? waters : NULL,
                                   &steady, error);
    return changed && shop->snapshot;
}

bool engine_open(Engine *engine, GullyError *error) {
    engine->job = JOB_NONE;
    engine->workshop = gully_allocate(1, sizeof(Workshop), error);
    return engine->workshop != NULL;
}

void engine_close(Engine *engine) {
    Workshop *shop = engine->workshop;
    if (!shop) return;
    engine_interrupt(engine, true);
    snapshot_destroy(engine_finish(engine).snapshot);
    gully_terrain_destroy(shop->terrain);
    gully_free(shop->before);
    gully_free(shop);
    engine->workshop = NULL;
}

static Job most_urgent(const Engine *engine) {
    Job job = 0;
    while (job < JOB_NONE && !engine->wishes[job]) job++;
    return job;
}

static Task *start_shower(Engine *engine, const GullyRun *run, GullyError *error) {
    Workshop *shop = engine->workshop;
    const Brief *brief = &engine->brief;
    Forecast forecast = {brief->recipe.droplets, brief->live_drops, brief->full_speed,
                         brief->lock_step, brief->registry};
    forecast.droplets.seed = gully_random(forecast.droplets.seed, shop->showers++);
    if (forecast.droplets.relief == 0) forecast.droplets.relief = shop->relief;
    engine->shower = shower_create(shop->terrain, &forecast, error);
    return engine->shower ? task_start(shower_run, engine->shower, run, error) : NULL;
}

bool engine_start(Engine *engine, const GullyRun *run, GullyError *error) {
    Workshop *shop = engine->workshop;
    const Job job = most_urgent(engine);
    if (shop->task || job == JOB_NONE) return true;
    engine->wishes[job] = false;
    if (job != JOB_BUILD && !shop->terrain) return true;
    if (job != JOB_SAVE && job != JOB_RAIN) engine->wishes[JOB_REFRESH] = false;

    shop->brief = engine->brief;
    if (job != JOB_SAVE && job != JOB_RAIN) engine->brief.sea_moved = false;
    shop->job = job;
    shop->notes.count = 0;
    shop->ledger = (GullyLedger){0};
    shop->started = gully_seconds();
    shop->task =
        job == JOB_RAIN ? start_shower(engine, run, error) : task_start(work, shop, run, error);
    if (!shop->task) {
        shower_destroy(engine->shower);
        engine->shower = NULL;
        return false;
    }
    engine->job = job;
    engine->wishes[job] = job == JOB_RAIN;
    return true;
}

void engine_interrupt(Engine *engine, bool force) {
    const Workshop *shop = engine->workshop;
    const bool *wishes = engine->wishes;
    bool pointless = false;
    if (engine->job == JOB_RAIN) pointless = most_urgent(engine) != JOB_RAIN;
    if (engine->job == JOB_ERODE) pointless = wishes[JOB_BUILD] || wishes[JOB_RESET];
    if (engine->job == JOB_BUILD)
        pointless = wishes[JOB_BUILD] && gully_seconds() - shop->started > PATIENCE_SECONDS;
    if (engine->job == JOB_SAVE || !(force || pointless)) return;
    task_cancel(shop->task);
    if (engine->shower) shower_stop(engine->shower);
}

bool engine_job_done(const Engine *engine) {
    return engine->workshop->task && task_done(engine->workshop->task);
}

Result engine_finish(Engine *engine) {
    Workshop *shop = engine->workshop;
    Result result = {.job = engine->job, .notes = &shop->notes};
    result.succeeded = task_finish(shop->task, &result.error);
    result.seconds = gully_seconds() - shop->started;
    result.snapshot = shop->snapshot;
    result.changed = shop->changed;
    if (result.succeeded && (result.job == JOB_BUILD || result.job == JOB_RESET))
        engine->ledger = (GullyLedger){0};
    if (result.job == JOB_ERODE) ledger_add(&engine->ledger, &shop->ledger, 1);
    if (result.job == JOB_RAIN && !result.succeeded && result.error.status != GULLY_CANCELLED)
        engine->wishes[JOB_RAIN] = false;
    shower_destroy(engine->shower);
    engine->shower = NULL;
    engine->job = JOB_NONE;
    shop->task = NULL;
    shop->snapshot = NULL;
    shop->changed = false;
    return result;
}

double engine_progress(const Engine *engine) {
    return engine->workshop->task ? task_progress(engine->workshop->task) : 0;
}

bool engine_idle(const Engine *engine) {
    return engine->job == JOB_NONE && most_urgent(engine) == JOB_NONE;
}
