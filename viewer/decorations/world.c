/* Biomes, roads and plants, from a world that is built on a copy of the terrain. */
#include "io/path.h"
#include "viewer/app.h"
#include "viewer/sim/task.h"
#include "viewer/ui/widgets.h"
#include "viewer/world/cover.h"
#include "viewer/world/flora.h"
#include "viewer/world/ribbons.h"
#include <gully/world_io.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Cells wider than this are too coarse to walk on at life size, so everything grows with them. */
static const double WIDEST_LIFE_SIZE_CELL = 400;

/* One world, and all that is drawn from it. */
typedef struct BuiltWorld {
    GullyWorldSettings settings;
    const char *data_folder;
    GullyTerrain *terrain;
    GullyWorld *world;
    GullyScatter *scatter;
    Cover cover;
    Ribbons ribbons;
    Flora *flora;
} BuiltWorld;

typedef struct WorldState {
    BuiltWorld *shown, *pending;
    Task *task;
    uint64_t revision;               /* of the terrain that the newest world is for */
    bool stale;                      /* the settings have changed since */
    char recipe_of[GULLY_PATH_SIZE]; /* the file whose own recipe has been read */
    int32_t mode;
    bool routes, kinds[GULLY_KIND_COUNT];
    double reach;
    FloraStats stats;
} WorldState;

static void destroy_built(BuiltWorld *built) {
    if (!built) return;
    flora_destroy(built->flora);
    ribbons_release(&built->ribbons);
    cover_release(&built->cover);
    gully_scatter_destroy(built->scatter);
    gully_world_destroy(built->world);
    gully_terrain_destroy(built->terrain);
    gully_free(built);
}

static double scale_for(const Viewer *viewer) {
    const GullySurface *surface = viewer->terrain->surface;
    const GullyWorldSettings *settings = &viewer->recipe->world;
    if (settings->scale == 0 && surface->spacing > WIDEST_LIFE_SIZE_CELL)
        return fmin(surface->spacing / WIDEST_LIFE_SIZE_CELL, 1000);
    return gully_world_scale(surface, settings);
}

static bool build_world(void *user, const GullyRun *run, GullyError *error) {
    BuiltWorld *built = user;
    GullyWorldSettings *settings = &built->settings;
    settings->until = GULLY_PASS_VEGETATION;
    /* The ground on screen is not this copy, so the passes that reshape it are turned off. */
    if (!gully_terrain_is_world(built->terrain)) {
        settings->exemplar.map[0] = '\0';
        settings->island.size = settings->regions.landforms = 0;
    }
    built->world = gully_world_build(built->terrain, settings, built->data_folder, run, error);
    built->scatter = built->world ? gully_scatter_create(built->world, run, error) : NULL;
    return built->scatter && cover_prepare(&built->cover, built->world, error);
}

/* `gully world` leaves its settings beside the terrain that it writes. */
static bool read_own_recipe(WorldState *self, Viewer *viewer, GullyError *error) {
    if (!viewer->path || viewer->recipe_given || strcmp(viewer->path, self->recipe_of) == 0)
        return true;
    snprintf(self->recipe_of, sizeof self->recipe_of, "%s", viewer->path);
    char folder[GULLY_PATH_SIZE], path[2 * GULLY_PATH_SIZE];
    snprintf(path, sizeof path, "%s/" GULLY_WORLD_RECIPE_FILE,
             gully_path_folder(viewer->path, folder, sizeof folder));
    if (!gully_terrain_is_world(viewer->terrain) || access(path, F_OK) != 0) return true;
    GullyRecipe *recipe = gully_allocate(1, sizeof *recipe, error);
    const bool ok = recipe && gully_recipe_load_in(viewer->recipe->registry, path, recipe, error);
    /* Settings that the user has edited stay. */
    GullyWorldSettings *saved = &viewer->app->planet.saved_recipe.world;
    if (ok && !DIFFER(viewer->recipe->world, *saved)) {
        viewer->recipe->world = recipe->world;
        memcpy(saved, &viewer->recipe->world, sizeof *saved);
    }
    gully_free(recipe);
    return ok;
}

static bool start_build(WorldState *self, Viewer *viewer, GullyError *error) {
    self->revision = viewer->revision;
    self->stale = false;
    if (!read_own_recipe(self, viewer, error)) return false;
    BuiltWorld *built = self->pending = gully_allocate(1, sizeof *built, error);
    if (!built) return false;
    built->settings = viewer->recipe->world;
    built->settings.scale = scale_for(viewer);
    built->data_folder = viewer->data_folder;
    built->terrain = gully_terrain_clone(viewer->terrain, error);
    self->task = built->terrain ? task_start(build_world, built, &viewer->run, error) : NULL;
    return self->task != NULL;
}

static void drop_pending(WorldState *self) {
    if (self->task) task_cancel(self->task);
    task_finish(self->task, NULL);
    destroy_built(self->pending);
    self->task = NULL;
    self->pending = NULL;
}

/* Takes the next world a step further, and shows it once it is ready. */
static bool advance(WorldState *self, Viewer *viewer, GullyError *error) {
    const bool outdated = self->stale || self->revision != viewer->revision;
    if (self->task && !task_done(self->task)) {
        if (outdated) task_cancel(self->task);
        return true;
    }
    if (outdated) {
        drop_pending(self);
        return start_build(self, viewer, error);
    }
    BuiltWorld *built = self->pending;
    Task *task = self->task;
    self->task = NULL;
    if (!built) return true;
    if (!task_finish(task, error) || !cover_send(&built->cover, built->terrain->surface, error))
        return false;
    if (!built->cover.sent) return true;
    built->flora = flora_create(built->world, built->scatter, error);
    if (!built->flora) return false;
    destroy_built(self->shown);
    self->shown = built;
    self->pending = NULL;
    return true;
}

static bool fits(const BuiltWorld *built, const GullyTerrain *terrain) {
    const GullySurface *ours = built->terrain->surface, *theirs = terrain->surface;
    return ours->shape == theirs->shape && ours->vertex_count == theirs->vertex_count &&
           ours->columns == theirs->columns && ours->area == theirs->area;
}

static void drop_shown(WorldState *self) {
    destroy_built(self->shown);
    self->shown = NULL;
    self->stats = (FloraStats){0};
}

static bool update_world(void *state, Viewer *viewer) {
    WorldState *self = state;
    if (self->shown && (!viewer->terrain || !fits(self->shown, viewer->terrain))) drop_shown(self);
    const bool was_busy = self->pending != NULL;
    GullyError error;
    if (viewer->terrain && !advance(self, viewer, &error)) {
        drop_pending(self);
        viewer_report(viewer, &error);
    }
    return was_busy || self->pending || self->stats.pending;
}

static void *open_world(Viewer *viewer, GullyError *error) {
    (void)viewer;
    WorldState *self = gully_allocate(1, sizeof *self, error);
    if (self)
        *self =
            (WorldState){.stale = true, .routes = true, .kinds = {true, true, true}, .reach = 1};
    return self;
}

static void close_world(void *state) {
    drop_pending(state);
    drop_shown(state);
    gully_free(state);
}

static bool bind_world(void *state, Viewer *viewer, GLuint program) {
    (void)viewer;
    const WorldState *self = state;
    if (!self->shown) return false;
    const GullyWorld *world = self->shown->world;
    const double trees = flora_sight(world, GULLY_KIND_TREE) * self->reach;
    cover_bind(&self->shown->cover, program);
    program_int(program, "u_world_mode", self->mode);
    program_float(program, "u_world_scale", world->scale);
    program_float(program, "u_world_trees", self->kinds[GULLY_KIND_TREE] ? trees : 1e-6);
    return true;
}

static void draw_world(void *state, Viewer *viewer, const Floor *floor) {
    WorldState *self = state;
    BuiltWorld *built = self->shown;
    if (!built) return;
    FloraOptions options = {&viewer->view, floor, {false}, self->reach, viewer->script >= 0, NULL};
    memcpy(options.kinds, self->kinds, sizeof options.kinds);
    GullyError error;
    if ((!self->routes ||
         ribbons_draw(&built->ribbons, built->world, &viewer->view, floor, &error)) &&
        flora_draw(built->flora, &options, &self->stats, &error))
        return;
    drop_shown(self);
    viewer_report(viewer, &error);
}

static void show_legend(const WorldState *self) {
    const GullyWorld *world = self->shown->world;
    for (int32_t b = 0; self->mode == COVER_BIOMES && b < world->tables.biome_count; b++)
        if (world->biome_shares[b] > 0)
            ui_swatch(world->tables.biomes[b].name, world->tables.biomes[b].colour);
    for (int32_t g = 0; self->mode == COVER_SPLAT && g < GULLY_GROUND_COUNT; g++)
        ui_swatch(gully_ground_names[g], gully_ground_colours[g]);
}

static void show_world_panel(void *state, Viewer *viewer) {
    static const char *const modes[] = {"natural", "biomes", "splat", NULL};
    WorldState *self = state;
    /* The bar is always there, so that the sliders below it do not move under the mouse. */
    ui_progress(self->task ? task_progress(self->task) : -1,
                self->task ? "Building the world" : "");
    ui_choice("ground", &self->mode, modes);
    if (self->shown) show_legend(self);
    ui_checkbox("trees", &self->kinds[GULLY_KIND_TREE]);
    ui_checkbox("grass", &self->kinds[GULLY_KIND_DETAIL]);
    ui_checkbox("props", &self->kinds[GULLY_KIND_PROP]);
    ui_checkbox("roads and rivers", &self->routes);
    ui_slider("reach", &self->reach, 0.2, 2, true, "%.2g×");
    ui_tip("How far off plants are drawn, and drawn in detail.");
    for (int32_t k = 0; k < GULLY_WORLD_SECTIONS; k++) {
        const GullyWorldSection *section = &gully_world_sections[k];
        if (section->offset == offsetof(GullyWorldSettings, atlas)) continue;
        ui_push(section->schema.name);
        if (ui_section(section->schema.name, false))
            self->stale |= ui_fields(&section->schema,
                                     (char *)&viewer->recipe->world + section->offset, NULL, NULL);
        ui_pop();
    }
}

static void describe_world(void *state, cJSON *object) {
    const WorldState *self = state;
    const FloraStats *stats = &self->stats;
    cJSON *entry = cJSON_AddObjectToObject(object, "world");
    cJSON_AddBoolToObject(entry, "ready", self->shown && !self->pending);
    if (!self->shown) return;
    cJSON_AddNumberToObject(entry, "settlements", self->shown->world->settlement_count);
    cJSON_AddNumberToObject(entry, "triangles", (double)stats->triangles);
    for (int32_t kind = 0; kind < GULLY_KIND_COUNT; kind++)
        cJSON_AddNumberToObject(entry, gully_kind_names[kind], (double)stats->drawn[kind]);
    cJSON *levels = cJSON_AddArrayToObject(entry, "by_model_level");
    for (int32_t level = 0; level < GULLY_MODEL_LEVELS; level++)
        cJSON_AddItemToArray(levels, cJSON_CreateNumber((double)stats->by_level[level]));
}

static double world_stature(const Viewer *viewer) { return HUMAN_STATURE * scale_for(viewer); }

const Decoration decoration_world = {.name = "world",
                                     .title = "Biomes, roads, grass and trees",
                                     .cover = "world_cover.glsl",
                                     .open = open_world,
                                     .close = close_world,
                                     .update = update_world,
                                     .bind = bind_world,
                                     .draw = draw_world,
                                     .panel = show_world_panel,
                                     .describe = describe_world,
                                     .stature = world_stature};
