#include "viewer/sim/engine.h"
#include "io/path.h"
#include <gully/export.h>
#include <gully/world.h>

/* A build is not cancelled before this, so that quick ones show while a slider is dragged. */
#define QUICK_BUILD_SECONDS 0.5
/* The terrain, its first heights, a snapshot of both on screen and the next, and their textures. */
#define BYTES_PER_VERTEX 40.0
#define WATER_BYTES_PER_VERTEX 70.0

/* While a job runs, only its thread touches the part from `config` on. */
typedef struct Worker {
    Task *task;
    double started;
    uint64_t rains;

    JobConfig config;
    Job job;
    GullyTerrain *terrain;
    GullyTerrain *original; /* with every layer as it was before any erosion */
    bool eroded, sea_moved; /* since it was built: either makes derived layers stale */
    double relief;          /* held, so that erosion does not change its own strength */
    GullyLedger ledger;
    GullyNotes notes;
    Snapshot *snapshot;
    bool changed;
} Worker;

static GullyTerrain *make_terrain(Worker *worker, const GullyRun *run, GullyError *error) {
    const JobConfig *config = &worker->config;
    if (config->path[0])
        return gully_terrain_read(config->path, &config->import, run, &worker->notes, error);
    const GullyTerrainSettings *settings = &config->recipe.terrain;
    if (!gully_recipe_check(&config->recipe, error)) return NULL;
    const bool by_level = settings->shape < GULLY_TIN && !settings->columns && !settings->rows;
    const double vertices =
        by_level ? (double)gully_shape_vertices(settings->shape, settings->level) : 0;
    if (!gully_require_memory(vertices * BYTES_PER_VERTEX, "viewing this level", error))
        return NULL;
    return gully_generate(&config->recipe, run, error);
}

static bool reset(Worker *worker, const GullyTerrain *original, GullyError *error) {
    GullyTerrain *terrain = gully_terrain_clone(original, error);
    if (!terrain) return false;
    gully_terrain_destroy(worker->terrain);
    worker->terrain = terrain;
    worker->eroded = false;
    return true;
}

static bool build(Worker *worker, const GullyRun *run, GullyError *error) {
    GullyTerrain *original = make_terrain(worker, run, error);
    if (!original || !reset(worker, original, error)) {
        gully_terrain_destroy(original);
        return false;
    }
    gully_terrain_destroy(worker->original);
    worker->original = original;
    worker->relief = gully_terrain_relief(original);
    worker->sea_moved = false;
    return true;
}

static bool refresh_derived_layers(Worker *worker, const GullyRun *run, GullyError *error) {
    if (!worker->eroded && !worker->sea_moved) return true;
    const int32_t dropped = gully_terrain_drop_derived(worker->terrain);
    if (dropped)
        gully_note(&worker->notes,
                   "%d layers of its world no longer fit the terrain, and are left out; gully "
                   "world makes them again",
                   dropped);
    return gully_hydrology_refresh(worker->terrain, &worker->config.recipe.erosion.hydrology, run,
                                   error);
}

static bool save(Worker *worker, const GullyRun *run, GullyError *error) {
    const JobConfig *config = &worker->config;
    GullyExport settings = gully_export_defaults();
    settings.palette = config->recipe.colours;
    settings.source = config->path[0] ? config->path : NULL;
    return refresh_derived_layers(worker, run, error) &&
           gully_export(worker->terrain, config->save_path, NULL, &settings, run, &worker->notes,
                        error);
}

/* A mesh cannot be opened again, and a raster resamples all but a plane. */
static bool keeps_heights(const char *path, const GullyTerrain *terrain) {
    return gully_has_extension(path, ".gully") ||
           (terrain->surface->shape == GULLY_PLANE && gully_is_terrain_path(path));
}

/* The sea can move without a rebuild, which would lose the erosion. */
static void move_sea(Worker *worker) {
    const JobConfig *config = &worker->config;
    const GullyTerrainSettings *settings = &config->recipe.terrain;
    const double generated = settings->sea ? settings->sea_level : -HUGE_VAL;
    const double level = config->path[0] ? config->import.sea_level : generated;
    if (isnan(level) || level == worker->terrain->sea_level) return;
    worker->terrain->sea_level = worker->original->sea_level = level;
    gully_terrain_remove_layer(worker->terrain, GULLY_LAYER_SEA);
    gully_terrain_remove_layer(worker->original, GULLY_LAYER_SEA);
    worker->sea_moved = true;
}

static bool change(Worker *worker, const GullyRun *run, GullyError *error) {
    const GullyRecipe *recipe = &worker->config.recipe;
    switch (worker->job) {
    case JOB_BUILD: return build(worker, run, error);
    case JOB_ERODE:
        return gully_erode(worker->terrain, &recipe->erosion, &recipe->droplets,
                           worker->config.registry, run, &worker->ledger, error);
    case JOB_RESET: return reset(worker, worker->original, error);
    default: return true;
    }
}

/* If memory is short, the terrain is shown without rivers. */
static bool has_room_for_waters(Worker *worker) {
    GullyError refusal;
    const double bytes =
        worker->terrain->surface->vertex_count * (BYTES_PER_VERTEX + WATER_BYTES_PER_VERTEX);
    if (gully_require_memory(bytes, "showing rivers and lakes", &refusal)) return true;
    gully_note(&worker->notes, "%s", refusal.message);
    return false;
}

static bool work(void *user, const GullyRun *run, GullyError *error) {
    Worker *worker = user;
    if (worker->job != JOB_BUILD && worker->config.sea_moved) move_sea(worker);
    if (worker->job == JOB_SAVE) return save(worker, run, error);
    const bool changed = change(worker, run, error);
    /* A cancelled erosion has still changed the terrain. */
    worker->changed = changed || worker->job == JOB_ERODE;
    if (!worker->changed) return false;

    /* The screen must match the terrain, so this part cannot be cancelled. */
    const GullyRun uncancellable = {.threads = run->threads, .isa = run->isa};
    const GullyHydrologySettings *waters = &worker->config.recipe.erosion.hydrology;
    worker->snapshot =
        snapshot_take(gully_terrain_clone(worker->terrain, error), worker->original->heights,
                      worker->config.waters && has_room_for_waters(worker) ? waters : NULL,
                      &uncancellable, error);
    return changed && worker->snapshot;
}

bool engine_open(Engine *engine, GullyError *error) {
    engine->job = JOB_NONE;
    engine->worker = gully_allocate(1, sizeof(Worker), error);
    return engine->worker != NULL;
}

void engine_close(Engine *engine) {
    Worker *worker = engine->worker;
    if (!worker) return;
    engine_interrupt(engine, true);
    snapshot_destroy(engine_finish(engine).snapshot);
    gully_terrain_destroy(worker->terrain);
    gully_terrain_destroy(worker->original);
    gully_free(worker);
    engine->worker = NULL;
}

static Job next_job(const Engine *engine) {
    Job job = 0;
    while (job < JOB_NONE && !engine->requested[job]) job++;
    return job;
}

static Task *start_rain(Engine *engine, const GullyRun *run, GullyError *error) {
    Worker *worker = engine->worker;
    const JobConfig *config = &engine->config;
    LiveRainConfig rain = {config->recipe.droplets, config->live_drops, config->full_speed,
                           config->lock_step, config->registry};
    rain.droplets.seed = gully_random(rain.droplets.seed, worker->rains++);
    if (rain.droplets.relief == 0) rain.droplets.relief = worker->relief;
    engine->rain = live_rain_create(worker->terrain, &rain, error);
    return engine->rain ? task_start(live_rain_run, engine->rain, run, error) : NULL;
}

bool engine_start(Engine *engine, const GullyRun *run, GullyError *error) {
    Worker *worker = engine->worker;
    const Job job = next_job(engine);
    if (worker->task || job == JOB_NONE) return true;
    engine->requested[job] = false;
    if (job != JOB_BUILD && !worker->terrain) return true;
    if (job != JOB_SAVE && job != JOB_RAIN) engine->requested[JOB_REFRESH] = false;

    worker->config = engine->config;
    if (job != JOB_SAVE && job != JOB_RAIN) engine->config.sea_moved = false;
    worker->job = job;
    worker->eroded |= job == JOB_ERODE || job == JOB_RAIN;
    worker->notes.count = 0;
    worker->ledger = (GullyLedger){0};
    worker->started = gully_seconds();
    worker->task =
        job == JOB_RAIN ? start_rain(engine, run, error) : task_start(work, worker, run, error);
    if (!worker->task) {
        live_rain_destroy(engine->rain);
        engine->rain = NULL;
        return false;
    }
    engine->job = job;
    engine->requested[job] = job == JOB_RAIN;
    return true;
}

void engine_interrupt(Engine *engine, bool force) {
    const Worker *worker = engine->worker;
    const bool *requested = engine->requested;
    bool obsolete = false;
    if (engine->job == JOB_RAIN) obsolete = next_job(engine) != JOB_RAIN;
    if (engine->job == JOB_ERODE) obsolete = requested[JOB_BUILD] || requested[JOB_RESET];
    if (engine->job == JOB_BUILD)
        obsolete = requested[JOB_BUILD] && gully_seconds() - worker->started > QUICK_BUILD_SECONDS;
    if (engine->job == JOB_SAVE || !(force || obsolete)) return;
    task_cancel(worker->task);
    if (engine->rain) live_rain_stop(engine->rain);
}

bool engine_job_done(const Engine *engine) {
    return engine->worker->task && task_done(engine->worker->task);
}

Result engine_finish(Engine *engine) {
    Worker *worker = engine->worker;
    Result result = {.job = engine->job, .notes = &worker->notes};
    result.succeeded = task_finish(worker->task, &result.error);
    result.seconds = gully_seconds() - worker->started;
    result.snapshot = worker->snapshot;
    result.changed = worker->changed;
    result.saved = result.succeeded && result.job == JOB_SAVE &&
                   keeps_heights(worker->config.save_path, worker->terrain);
    if (result.succeeded && (result.job == JOB_BUILD || result.job == JOB_RESET))
        engine->ledger = (GullyLedger){0};
    if (result.job == JOB_ERODE) ledger_add(&engine->ledger, &worker->ledger, 1);
    if (result.job == JOB_RAIN && !result.succeeded && result.error.status != GULLY_CANCELLED)
        engine->requested[JOB_RAIN] = false;
    live_rain_destroy(engine->rain);
    engine->rain = NULL;
    engine->job = JOB_NONE;
    worker->task = NULL;
    worker->snapshot = NULL;
    worker->changed = false;
    return result;
}

double engine_progress(const Engine *engine) {
    return engine->worker->task ? task_progress(engine->worker->task) : 0;
}
