#include "viewer/app.h"
#include "viewer/tint.h"
#include <gully/kernel.h>
#include <stdio.h>
#include <string.h>

/* A few drops are slowed down to where the eye can follow one. */
#define SLOWEST_TICKS 8.0 /* a second */
#define FASTEST_TICKS 60.0

GullyImport planet_import_defaults(void) {
    GullyImport import = gully_import_defaults();
    import.terraces = GULLY_TERRACES_SMOOTH;
    return import;
}

void planet_note_recipe_saved(Planet *planet) {
    memcpy(&planet->saved_recipe, &planet->engine.config.recipe, sizeof(GullyRecipe));
}

static void note_import_saved(Planet *planet) {
    memcpy(&planet->saved_import, &planet->engine.config.import, sizeof(GullyImport));
}

bool planet_open(Planet *planet, bool software, GullyError *error) {
    planet_note_recipe_saved(planet);
    note_import_saved(planet);
    planet->trails = gully_allocate(1, sizeof(Trails), error);
    planet->renderer = planet->trails ? renderer_create(software, error) : NULL;
    planet->drops = planet->renderer ? drops_create(error) : NULL;
    return planet->drops && engine_open(&planet->engine, error);
}

void planet_close(Planet *planet) {
    engine_close(&planet->engine);
    model_destroy(planet->model);
    model_destroy(planet->pending);
    renderer_destroy(planet->renderer);
    drops_destroy(planet->drops);
    gully_free(planet->trails);
    gully_free(planet->changed_tiles);
}

static double size_of(const GullySurface *surface) {
    return surface->radius > 0 ? surface->radius : fmax(surface->width, surface->height);
}

double planet_size(const Planet *planet) { return size_of(planet->model->terrain->surface); }

bool planet_raining(const Planet *planet) { return planet->engine.requested[JOB_RAIN]; }

bool planet_saving(const Planet *planet) {
    return planet->engine.requested[JOB_SAVE] || planet->engine.job == JOB_SAVE;
}

bool planet_busy(const Planet *planet) {
    const Engine *engine = &planet->engine;
    for (Job job = 0; job < JOB_RAIN; job++)
        if (engine->requested[job] || engine->job == job) return true;
    return planet->pending || planet->uploading || (engine->rain && !planet_raining(planet));
}

void planet_request(Planet *planet, Job job) {
    planet->engine.requested[job] = true;
    if (job == JOB_BUILD || job == JOB_RESET) planet->engine.requested[JOB_ERODE] = false;
    if (job == JOB_BUILD && planet->always_erode) planet_erode_automatically(planet);
    if (job == JOB_ERODE) planet->eroding = EROSION_MANUAL;
    if (job == JOB_ERODE && !planet->rivers_chosen) planet->overlays.rivers = true;
}

void planet_erode_automatically(Planet *planet) {
    planet_request(planet, JOB_ERODE);
    planet->eroding = EROSION_AUTOMATIC;
}

void planet_set_rain(Planet *planet, bool raining) { planet->engine.requested[JOB_RAIN] = raining; }

void planet_renew_rain(Planet *planet) {
    if (planet->engine.job == JOB_RAIN) engine_interrupt(&planet->engine, true);
}

void planet_visit(Planet *planet, Viewer *viewer, const GullyRecipe *recipe, const char *path) {
    JobConfig *config = &planet->engine.config;
    if (recipe) {
        config->recipe = *recipe;
        planet_note_recipe_saved(planet);
    }
    if (!planet->visiting) memcpy(&planet->source_import, &config->import, sizeof(GullyImport));
    if (path) config->import = planet_import_defaults();
    snprintf(config->path, sizeof config->path, "%s", path ? path : "");
    viewer->path = path ? config->path : NULL;
    viewer->recipe_given |= recipe != NULL;
    planet->reframe = planet->visiting = true;
    planet_set_rain(planet, false);
    planet_request(planet, JOB_BUILD);
}

static void reframe(Planet *planet, const Model *model, const Options *options) {
    const GullySurface *surface = model->terrain->surface;
    const double *at = options->look_at;
    const bool flat = surface->radius == 0, first = planet->reframe_count++ == 0;
    planet->focus =
        flat ? gully_vec3(surface->width / 2, surface->height / 2, 0) : model->snapshot->landmark;
    if (first && !isnan(at[0]))
        planet->focus = flat ? gully_vec3(at[0], at[1], 0)
                             : gully_scale(gully_direction(at[0], at[1]), surface->radius);
    planet->slack = first && !isnan(at[0]) ? 0 : (flat ? 0.4 : 0.6) * size_of(surface);
    const GullyVec3 up = gully_surface_up(surface, planet->focus);
    const double heading = first && !isnan(options->heading) ? options->heading : flat ? -25 : 0;
    planet->heading =
        turn_about(level_with(gully_vec3(0, flat, !flat), up), up, -heading * GULLY_PI / 180);
}

static void drop_model(Planet *planet, Viewer *viewer) {
    model_destroy(planet->model);
    gully_free(planet->changed_tiles);
    planet->model = NULL;
    planet->changed_tiles = NULL;
    viewer->terrain = NULL;
    viewer->revision++;
}

static void show_pending(Planet *planet, Viewer *viewer) {
    const GullySurface *surface = planet->pending->terrain->surface;
    const GullySurface *old = planet->model ? planet->model->terrain->surface : NULL;
    if (!old || (old->radius == 0) != (surface->radius == 0) || planet->reframe)
        reframe(planet, planet->pending, &viewer->app->options);
    else
        planet->focus = gully_scale(planet->focus, size_of(surface) / size_of(old));
    planet->reframe &= planet->engine.requested[JOB_BUILD];
    drop_model(planet, viewer);
    planet->model = planet->pending;
    planet->pending = NULL;
    planet->changed_tiles = gully_allocate((size_t)tiling_of(surface).count, 1, NULL);
    viewer->terrain = planet->model->terrain;
}

static void tell_outcome(Planet *planet, Viewer *viewer, const Result *result) {
    const JobConfig *config = &planet->engine.config;
    if (result->job == JOB_BUILD && result->succeeded) planet->notes.count = 0;
    for (int32_t k = 0; k < result->notes->count; k++) {
        cli_note(viewer->app->cli, "%s", result->notes->lines[k]);
        gully_note(&planet->notes, "%s", result->notes->lines[k]);
    }
    if (!result->succeeded)
        viewer_report(viewer, &result->error);
    else if (result->job == JOB_SAVE)
        viewer_note(viewer, "Saved %s", config->save_path);
    else if (result->job == JOB_ERODE)
        viewer_note(viewer, "Ran %s in %.2f s",
                    gully_process_at(config->registry, config->recipe.erosion.process)->name,
                    result->seconds);
}

/* After a file that could not be read, the sliders go back to the terrain that is still there. */
static void note_source(Planet *planet, Viewer *viewer, bool built) {
    char *path = planet->engine.config.path;
    memcpy(built ? planet->source : path, built ? path : planet->source, GULLY_PATH_SIZE);
    viewer->path = path[0] ? path : NULL;
    planet->reframe &= built;
    if (planet->visiting && built) note_import_saved(planet);
    if (planet->visiting && !built)
        memcpy(&planet->engine.config.import, &planet->source_import, sizeof(GullyImport));
    planet->visiting = false;
    if (!built) planet->engine.requested[JOB_ERODE] = false;
}

static void finish_job(Planet *planet, Viewer *viewer) {
    const Result result = engine_finish(&planet->engine);
    tell_outcome(planet, viewer, &result);
    if (result.job == JOB_BUILD && !planet->engine.requested[JOB_BUILD])
        note_source(planet, viewer, result.succeeded);
    if (result.saved) note_import_saved(planet);
    if (result.saved || (result.succeeded && (result.job == JOB_BUILD || result.job == JOB_RESET)))
        planet->unsaved = EROSION_NONE;
    if (result.job == JOB_RAIN) {
        planet->trails->ticks = planet->trails->drops = 0;
        planet->rain_clock = 0;
        if (planet->overlays.rivers && !planet_raining(planet))
            planet_request(planet, JOB_REFRESH);
        else if (!planet_raining(planet))
            viewer->revision++;
    }
    GullyError error;
    if (result.snapshot) planet->pending = model_create(result.snapshot, &error);
    if (result.snapshot && !planet->pending) viewer_report(viewer, &error);
    if (result.changed && !planet->pending) drop_model(planet, viewer);
}

static void ask_for_ticks(Planet *planet, double seconds) {
    const JobConfig *config = &planet->engine.config;
    const double pace = gully_clamp(config->live_drops / 5.0, SLOWEST_TICKS, FASTEST_TICKS);
    const double before = planet->rain_clock;
    planet->rain_clock += config->lock_step ? 1 : pace * seconds;
    live_rain_ask(planet->engine.rain, (int32_t)(lround(planet->rain_clock) - lround(before)));
    if (config->lock_step) live_rain_wait(planet->engine.rain);
}

/* Returns whether the rain has nothing more for now. */
static bool collect_rain(Planet *planet, RainStats *stats) {
    RainStats fresh = {0};
    Model *model = planet->model;
    const bool drained = live_rain_collect(planet->engine.rain, model->terrain->heights,
                                           planet->changed_tiles, planet->trails, &fresh);
    model_touch(model, planet->changed_tiles);
    /* If the rain falls behind, the clock of the drawn drops waits for it. */
    planet->rain_clock = fmin(planet->rain_clock, (double)planet->trails->ticks + FALL_TICKS / 2.0);
    if (fresh.ledger.steps > 0) planet->unsaved = EROSION_MANUAL;
    ledger_add(&planet->engine.ledger, &fresh.ledger, 1);
    rain_stats_move(stats, &fresh);
    return drained;
}

/* Returns whether the model, with the fields that the overlays need, is all on the GPU. */
static bool upload(Planet *planet, Viewer *viewer, Model *model, Tint *tint, UploadStats *uploads) {
    GullyError error;
    if (!tint_choose(tint, model, &planet->overlays, &error) ||
        (planet->overlays.split && !model_need_before(model, &error))) {
        viewer_report(viewer, &error);
        planet->overlays.split = planet->overlays.change = false;
        planet->overlays.layer[0] = '\0';
    }
    bool fresh = model_upload(model, uploads);
    while (!fresh && planet->engine.config.lock_step) fresh = model_upload(model, uploads);
    return fresh;
}

void planet_advance(Planet *planet, Viewer *viewer, RainStats *stats, UploadStats *uploads) {
    Engine *engine = &planet->engine;
    const bool waters = planet->overlays.rivers || tint_needs_waters(&planet->overlays);
    if (waters && !engine->config.waters) planet_request(planet, JOB_REFRESH);
    engine->config.waters = waters;
    engine_interrupt(engine, false);

    bool done = engine_job_done(engine);
    if (engine->rain) {
        if (viewer->input.seconds > 0) ask_for_ticks(planet, viewer->input.seconds);
        bool drained = collect_rain(planet, stats);
        while (!drained && engine->config.lock_step) drained = collect_rain(planet, stats);
        done &= drained;
    }
    if (done) finish_job(planet, viewer);

    Tint pending_tint;
    if (planet->pending && upload(planet, viewer, planet->pending, &pending_tint, uploads))
        show_pending(planet, viewer);
    planet->uploading =
        planet->model && !upload(planet, viewer, planet->model, &planet->tint, uploads);

    /* Rain falls only on the terrain that is on screen. */
    if (!planet->changed_tiles && !planet_busy(planet)) planet_set_rain(planet, false);
    GullyError error;
    if (!planet->pending && !engine_start(engine, &viewer->run, &error))
        viewer_report(viewer, &error);
    /* An erosion that is still running is work too. */
    if (engine->job == JOB_ERODE && planet->eroding > planet->unsaved)
        planet->unsaved = planet->eroding;
}
