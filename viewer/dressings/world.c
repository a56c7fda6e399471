/* Dresses the terrain as a world, which is built on a copy of it in the background. */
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
typedef struct Outfit {
    GullyWorldSettings settings;
    const char *data_folder;
    GullyTerrain *terrain;
    GullyWorld *world;
    GullyScatter *scatter;
    Cover cover;
    Ribbons ribbons;
    Flora *flora;
} Outfit;

typedef struct Wardrobe {
    Outfit *worn, *coming;
    Task *task;
    uint64_t edition;                /* of the terrain that the newest outfit is for */
    bool stale;                      /* the settings have changed since */
    char recipe_of[GULLY_PATH_SIZE]; /* the file whose own recipe has been read */
    int32_t mode;
    bool routes, kinds[GULLY_KIND_COUNT];
    double reach;
    FloraTally tally;
} Wardrobe;

static void destroy_outfit(Outfit *outfit) {
    if (!outfit) return;
    flora_destroy(outfit->flora);
    ribbons_release(&outfit->ribbons);
    cover_release(&outfit->cover);
    gully_scatter_destroy(outfit->scatter);
    gully_world_destroy(outfit->world);
    gully_terrain_destroy(outfit->terrain);
    gully_free(outfit);
}

static double scale_for(const Viewer *viewer) {
    const GullySurface *surface = viewer->terrain->surface;
    const GullyWorldSettings *settings = &viewer->recipe->world;
    if (settings->scale == 0 && surface->spacing > WIDEST_LIFE_SIZE_CELL)
        return fmin(surface->spacing / WIDEST_LIFE_SIZE_CELL, 1000);
    return gully_world_scale(surface, settings);
}

static bool tailor(void *user, const GullyRun *run, GullyError *error) {
    Outfit *outfit = user;
    GullyWorldSettings *settings = &outfit->settings;
    settings->until = GULLY_PASS_VEGETATION;
    /* The ground on screen is not the copy's, so it is not reshaped unless it already has been. */
    if (!gully_terrain_is_world(outfit->terrain))
        settings->exemplar.map[0] = '\0', settings->island.size = settings->regions.landforms = 0;
    outfit->world = gully_world_build(outfit->terrain, settings, outfit->data_folder, run, error);
    outfit->scatter = outfit->world ? gully_scatter_create(outfit->world, run, error) : NULL;
    return outfit->scatter && cover_prepare(&outfit->cover, outfit->world, error);
}

/* `gully world` leaves its settings beside the terrain that it writes. */
static bool read_own_recipe(Wardrobe *wardrobe, Viewer *viewer, GullyError *error) {
    if (!viewer->path || viewer->recipe_given || strcmp(viewer->path, wardrobe->recipe_of) == 0)
        return true;
    snprintf(wardrobe->recipe_of, sizeof wardrobe->recipe_of, "%s", viewer->path);
    const char *slash = strrchr(viewer->path, '/');
    char path[2 * GULLY_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s" GULLY_WORLD_RECIPE_FILE,
             slash ? (int)(slash + 1 - viewer->path) : 0, viewer->path);
    if (!gully_terrain_is_world(viewer->terrain) || access(path, F_OK) != 0) return true;
    GullyRecipe *recipe = gully_allocate(1, sizeof *recipe, error);
    const bool ok = recipe && gully_recipe_load(path, recipe, error);
    if (ok) viewer->recipe->world = recipe->world;
    gully_free(recipe);
    return ok;
}

static bool start_outfit(Wardrobe *wardrobe, Viewer *viewer, GullyError *error) {
    wardrobe->edition = viewer->edition;
    wardrobe->stale = false;
    if (!read_own_recipe(wardrobe, viewer, error)) return false;
    Outfit *outfit = wardrobe->coming = gully_allocate(1, sizeof *outfit, error);
    if (!outfit) return false;
    outfit->settings = viewer->recipe->world;
    outfit->settings.scale = scale_for(viewer);
    outfit->data_folder = viewer->data_folder;
    outfit->terrain = gully_terrain_clone(viewer->terrain, error);
    wardrobe->task = outfit->terrain ? task_start(tailor, outfit, &viewer->run, error) : NULL;
    return wardrobe->task != NULL;
}

static void drop_coming(Wardrobe *wardrobe) {
    if (wardrobe->task) task_cancel(wardrobe->task);
    task_finish(wardrobe->task, NULL);
    destroy_outfit(wardrobe->coming);
    wardrobe->task = NULL, wardrobe->coming = NULL;
}

/* Takes the next outfit a step further, and puts it on once it is ready. */
static bool advance(Wardrobe *wardrobe, Viewer *viewer, GullyError *error) {
    const bool outdated = wardrobe->stale || wardrobe->edition != viewer->edition;
    if (wardrobe->task && !task_done(wardrobe->task)) {
        if (outdated) task_cancel(wardrobe->task);
        return true;
    }
    if (outdated) {
        drop_coming(wardrobe);
        return start_outfit(wardrobe, viewer, error);
    }
    Outfit *outfit = wardrobe->coming;
    Task *task = wardrobe->task;
    wardrobe->task = NULL;
    if (!outfit) return true;
    if (!task_finish(task, error) || !cover_send(&outfit->cover, outfit->terrain->surface, error))
        return false;
    if (!outfit->cover.sent) return true;
    outfit->flora = flora_create(outfit->world, outfit->scatter, error);
    if (!outfit->flora) return false;
    destroy_outfit(wardrobe->worn);
    wardrobe->worn = outfit, wardrobe->coming = NULL;
    return true;
}

static bool fits(const Outfit *outfit, const GullyTerrain *terrain) {
    const GullySurface *ours = outfit->terrain->surface, *theirs = terrain->surface;
    return ours->shape == theirs->shape && ours->vertex_count == theirs->vertex_count &&
           ours->columns == theirs->columns && ours->area == theirs->area;
}

static void take_off(Wardrobe *wardrobe) {
    destroy_outfit(wardrobe->worn);
    wardrobe->worn = NULL;
    wardrobe->tally = (FloraTally){0};
}

static bool update_world(void *state, Viewer *viewer) {
    Wardrobe *wardrobe = state;
    if (wardrobe->worn && (!viewer->terrain || !fits(wardrobe->worn, viewer->terrain)))
        take_off(wardrobe);
    const bool was_busy = wardrobe->coming != NULL;
    GullyError error;
    if (viewer->terrain && !advance(wardrobe, viewer, &error)) {
        drop_coming(wardrobe);
        viewer_report(viewer, &error);
    }
    return was_busy || wardrobe->coming || wardrobe->tally.pending;
}

static void *open_world(Viewer *viewer, GullyError *error) {
    (void)viewer;
    Wardrobe *wardrobe = gully_allocate(1, sizeof *wardrobe, error);
    if (wardrobe)
        *wardrobe =
            (Wardrobe){.stale = true, .routes = true, .kinds = {true, true, true}, .reach = 1};
    return wardrobe;
}

static void close_world(void *state) {
    drop_coming(state);
    take_off(state);
    gully_free(state);
}

static bool bind_world(void *state, Viewer *viewer, GLuint program) {
    (void)viewer;
    const Wardrobe *wardrobe = state;
    if (!wardrobe->worn) return false;
    const GullyWorld *world = wardrobe->worn->world;
    const double trees = flora_sight(world, GULLY_KIND_TREE) * wardrobe->reach;
    cover_bind(&wardrobe->worn->cover, program);
    program_int(program, "u_world_mode", wardrobe->mode);
    program_float(program, "u_world_scale", world->scale);
    program_float(program, "u_world_trees", wardrobe->kinds[GULLY_KIND_TREE] ? trees : 1e-6);
    return true;
}

static void draw_world(void *state, Viewer *viewer, const Floor *floor) {
    Wardrobe *wardrobe = state;
    Outfit *outfit = wardrobe->worn;
    if (!outfit) return;
    FloraView view = {&viewer->stage, floor, {false}, wardrobe->reach, viewer->script >= 0};
    memcpy(view.kinds, wardrobe->kinds, sizeof view.kinds);
    GullyError error;
    if ((!wardrobe->routes ||
         ribbons_draw(&outfit->ribbons, outfit->world, &viewer->stage, floor, &error)) &&
        flora_draw(outfit->flora, &view, &wardrobe->tally, &error))
        return;
    take_off(wardrobe);
    viewer_report(viewer, &error);
}

static void show_legend(const Wardrobe *wardrobe) {
    const GullyWorld *world = wardrobe->worn->world;
    for (int32_t b = 0; wardrobe->mode == COVER_BIOMES && b < world->tables.biome_count; b++)
        if (world->biome_shares[b] > 0)
            ui_swatch(world->tables.biomes[b].name, world->tables.biomes[b].colour);
    for (int32_t g = 0; wardrobe->mode == COVER_SPLAT && g < GULLY_GROUND_COUNT; g++)
        ui_swatch(gully_ground_names[g], gully_ground_colours[g]);
}

static void show_world_panel(void *state, Viewer *viewer) {
    static const char *const modes[] = {"natural", "biomes", "splat", NULL};
    Wardrobe *wardrobe = state;
    /* The bar is always there, so that the sliders below it do not move under the mouse. */
    ui_progress(wardrobe->task ? task_progress(wardrobe->task) : -1,
                wardrobe->task ? "Building the world" : "");
    ui_choice("ground", &wardrobe->mode, modes);
    if (wardrobe->worn) show_legend(wardrobe);
    ui_checkbox("trees", &wardrobe->kinds[GULLY_KIND_TREE]);
    ui_checkbox("grass", &wardrobe->kinds[GULLY_KIND_DETAIL]);
    ui_checkbox("props", &wardrobe->kinds[GULLY_KIND_PROP]);
    ui_checkbox("roads and rivers", &wardrobe->routes);
    ui_slider("reach", &wardrobe->reach, 0.2, 2, true, "%.2g×");
    ui_tip("How far off plants are drawn, and drawn in detail.");
    for (int32_t k = 0; k < GULLY_WORLD_SECTIONS; k++) {
        const GullyWorldSection *section = &gully_world_sections[k];
        if (section->offset == offsetof(GullyWorldSettings, atlas)) continue;
        ui_push(section->schema.name);
        if (ui_section(section->schema.name, false))
            wardrobe->stale |=
                ui_schema(&section->schema, (char *)&viewer->recipe->world + section->offset);
        ui_pop();
    }
}

static void describe_world(void *state, cJSON *object) {
    const Wardrobe *wardrobe = state;
    const FloraTally *tally = &wardrobe->tally;
    cJSON *entry = cJSON_AddObjectToObject(object, "world");
    cJSON_AddBoolToObject(entry, "ready", wardrobe->worn && !wardrobe->coming);
    if (!wardrobe->worn) return;
    cJSON_AddNumberToObject(entry, "settlements", wardrobe->worn->world->settlement_count);
    cJSON_AddNumberToObject(entry, "triangles", (double)tally->triangles);
    for (int32_t kind = 0; kind < GULLY_KIND_COUNT; kind++)
        cJSON_AddNumberToObject(entry, gully_kind_names[kind], (double)tally->drawn[kind]);
    cJSON *levels = cJSON_AddArrayToObject(entry, "by_model_level");
    for (int32_t level = 0; level < GULLY_MODEL_LEVELS; level++)
        cJSON_AddItemToArray(levels, cJSON_CreateNumber((double)tally->by_level[level]));
}

static double world_stature(const Viewer *viewer) { return HUMAN_STATURE * scale_for(viewer); }

const Dressing dressing_world = {.name = "world",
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
