/* A planet at true scale, from orbit to the ground. */
#include "planet/grid.h"
#include "viewer/app.h"
#include "viewer/descent/controller.h"
#include "viewer/descent/globe.h"
#include "viewer/descent/ground.h"
#include "viewer/descent/options.h"
#include "viewer/descent/outline.h"
#include "viewer/ui/widgets.h"

enum { SOFTWARE_MESH = 2, COLLIDER_SLOTS = 1 /* as few as it can: it borrows from the cache */ };

static const double SHADOW_RELIEFS = 7, SHADOW_ALTITUDES = 4, SHADOWLESS_RELIEFS = 30;
static const double SLACK = 0.5; /* metres that the ground may be drawn above the walker's feet */

typedef struct Descent {
    DescentOptions options;
    Globe globe;
    GullyLod *lod;
    GullyCollider *collider;
    ChunkGround *ground;
    Controller controller;
    Floor seen, solid;

    const GullyLodFrame *frame;
    double altitude;
    double select_seconds;
    int32_t drawn;
    OutlineCount outline;
    double vertex_error; /* metres, underfoot */
} Descent;

static FloorHit seen_at(void *user, GullyVec3 point) {
    const Descent *descent = user;
    const GullyChunkData *data = gully_lod_chunk_at(descent->lod, point);
    const GullyChunkPoint place = gully_chunk_locate(point, data->chunk.level);
    const double height = (double)gully_chunk_height(data, place.a, place.b);
    return (FloorHit){fmax(height, descent->globe.source->sea_level), gully_unit(point)};
}

/* The highest corner of the parent's cell at a point, which the mesh may be morphing from. */
static double highest_drawn(const Descent *descent, GullyVec3 point) {
    const GullyChunkData *data = gully_lod_chunk_at(descent->lod, point);
    const GullyChunkPoint place = gully_chunk_locate(point, data->chunk.level);
    const int32_t side = 2 << descent->options.mesh, last = GULLY_CHUNK_CELLS - 1;
    const int32_t a = gully_mini((int32_t)place.a, last) / side * side,
                  b = gully_mini((int32_t)place.b, last) / side * side;
    return fmax((double)gully_grid_range(data->heights, a, b, side).high + (double)data->error,
                descent->globe.source->sea_level);
}

/* Where a tile is damaged, or the budget leaves the ground coarse, one stands on what is drawn. */
static FloorHit solid_at(void *user, GullyVec3 point) {
    const Descent *descent = user;
    const FloorHit seen = seen_at(user, point);
    GullyHit ground;
    if (!gully_collide_ground(descent->collider, point, &ground, NULL) ||
        ground.distance < descent->globe.source->sea_level)
        return seen;
    return (FloorHit){fmax(ground.distance, seen.height - SLACK), ground.normal};
}

static void close_descent(void *state) {
    Descent *descent = state;
    chunk_ground_destroy(descent->ground);
    gully_collider_destroy(descent->collider);
    gully_lod_destroy(descent->lod);
    globe_close(&descent->globe);
    gully_free(descent);
}

static bool open_parts(Descent *descent, Viewer *viewer, GullyError *error) {
    DescentOptions *options = &descent->options;
    if (viewer->app->window.software && !cli_given(viewer->app->cli, "mesh"))
        options->mesh = SOFTWARE_MESH;
    const int32_t capacity = chunk_ground_capacity();
    options->detail.slots =
        options->detail.slots ? gully_mini(options->detail.slots, capacity) : capacity;
    if (!globe_open(&descent->globe, viewer, &options->landing, error)) return false;
    descent->lod = gully_lod_create(descent->globe.source, &options->detail, error);
    if (!descent->lod) return false;
    descent->collider =
        gully_collider_create(gully_lod_source(descent->lod), COLLIDER_SLOTS, error);
    descent->ground = descent->collider ? chunk_ground_create(descent->lod, error) : NULL;
    return descent->ground != NULL;
}

static void *open_descent(Viewer *viewer, GullyError *error) {
    Descent *descent = gully_allocate(1, sizeof *descent, error);
    if (!descent) return NULL;
    descent->options = *(const DescentOptions *)viewer->options;
    if (!open_parts(descent, viewer, error)) {
        close_descent(descent);
        return NULL;
    }
    descent->seen =
        (Floor){.radius = descent->globe.source->radius, .at = seen_at, .user = descent};
    descent->solid = descent->seen;
    descent->solid.at = solid_at;
    descent->controller = controller_create(&descent->globe.path, descent->collider);
    controller_follow_path(&descent->controller, descent->options.leg[0]);
    return descent;
}

static bool steer(Descent *descent, Viewer *viewer) {
    Controller *controller = &descent->controller;
    Input *input = &viewer->input;
    if (viewer->script >= 0) {
        const double *leg = descent->options.leg;
        controller_follow_path(controller, leg[0] * (1 - viewer->script) + leg[1] * viewer->script);
        return true;
    }
    input->wants_capture = true;
    if (input->pressed[GLFW_KEY_R]) controller_follow_path(controller, 0);
    if (input->pressed[GLFW_KEY_G]) descent->options.show_chunks = !descent->options.show_chunks;
    return controller_step(controller, &descent->seen, &descent->solid, input);
}

/* A script's first and last frames are stills: they alone wait for their chunks. */
static void select_chunks(Descent *descent, Viewer *viewer) {
    const Camera *camera = &viewer->view.camera;
    const double half_width = fmax(camera->axis, camera->width - camera->axis);
    const GullyLodView lod_view = {camera->eye,   camera->forward, camera->up,
                                   camera->focal, 2 * half_width,  camera->height};
    const double *leg = descent->options.leg;
    const int32_t frames = viewer->app->options.frames;
    const double seconds = frames > 0 ? fabs(leg[1] - leg[0]) * DESCENT_SECONDS / frames : 0;
    const double start = gully_seconds();
    descent->frame =
        viewer->script == 0 || viewer->script == 1
            ? gully_lod_settle(descent->lod, &lod_view, 1)
            : gully_lod_update(descent->lod, &lod_view, 1, fmax(seconds, viewer->input.seconds));
    descent->select_seconds = gully_seconds() - start;
    chunk_ground_upload(descent->ground, descent->frame);
    viewer_add_cost(viewer, descent->select_seconds,
                    gully_seconds() - start - descent->select_seconds,
                    descent->frame->arrival_count, 0);
    for (int32_t k = 0; k < descent->frame->error_count; k++)
        viewer_warn(viewer, &descent->frame->errors[k]);
}

/* Raises the eye over ground that is still coarse, and sets the near and far planes. */
static void clear_the_ground(Descent *descent, Camera *camera) {
    const Floor *seen = &descent->seen;
    const double ground = highest_drawn(descent, camera->eye);
    const double level = fmax(floor_level(seen, camera->eye), ground + SLACK);
    camera->eye = floor_raise(seen, camera->eye, level);
    descent->altitude = controller_clearance(
        &descent->controller, descent->controller.mode == MOVE_WALKING ? &descent->solid : seen);

    const Globe *globe = &descent->globe;
    const double inner = 0.999 * fmax(seen->radius + globe->lowest, 0);
    const double eye = seen->radius + level, outer = seen->radius + globe->highest;
    camera->near = fmax(0.02 * (level - ground), 0.5 * (eye - outer));
    camera->far = sqrt(eye * eye - inner * inner) + sqrt(outer * outer - inner * inner);
}

static bool update_descent(void *state, Viewer *viewer) {
    Descent *descent = state;
    const Globe *globe = &descent->globe;
    View *view = &viewer->view;
    const bool moving = steer(descent, viewer);
    controller_aim(&descent->controller, &descent->seen, &view->camera);
    select_chunks(descent, viewer);
    clear_the_ground(descent, &view->camera);

    view->radius = globe->source->radius;
    view->tinting = globe->tinting;
    view->snow = globe->snow;
    view->cell = globe->tinting.relief / 20;
    view->z_scale = 1;
    view->atmosphere = viewer->appearance.atmosphere;
    view_place_sun(view, &viewer->appearance, gully_unit(globe->path.site), globe->path.heading);
    return moving || !descent->frame->settled;
}

static void cast_shadows(const Descent *descent, View *view) {
    const double relief = view->tinting.relief;
    if (descent->altitude > SHADOWLESS_RELIEFS * relief) return;
    /* The reach goes in steps, so that the shadows' texels hold still between them. */
    const double wanted = fmax(SHADOW_RELIEFS * relief, SHADOW_ALTITUDES * descent->altitude);
    const double reach = fmin(exp2(ceil(2 * log2(wanted)) / 2), 2 * view->radius);
    const GullyVec3 ahead =
        gully_add_scaled(view->camera.eye, descent->controller.body.heading, 0.6 * reach);
    view_begin_shadows(view, floor_raise(&descent->seen, ahead, view->tinting.shore + relief / 2),
                       reach);
    chunk_ground_cast_shadows(descent->ground, descent->frame, view);
    view_end_shadows(view);
}

static void draw_descent(void *state, Viewer *viewer) {
    Descent *descent = state;
    View *view = &viewer->view;
    const ChunkStyle style = {1 << descent->options.mesh, descent->options.show_chunks};
    if (viewer->appearance.shadows) cast_shadows(descent, view);
    descent->drawn = chunk_ground_draw(descent->ground, descent->frame, view, style);
    const int64_t side = GULLY_CHUNK_CELLS / style.stride;
    viewer_add_cost(viewer, 0, 0, 0, descent->drawn * 2 * side * side);
    if (descent->options.outline_check) {
        /* The coarsest triangles cut this far into the ball. */
        const double half_diagonal = 1.5 * style.stride / GULLY_CHUNK_CELLS;
        const double solid = (view->radius + descent->globe.lowest) * cos(half_diagonal);
        GullyError error;
        if (!outline_check(viewer, solid, &descent->outline, &error)) viewer_report(viewer, &error);
        if (viewer->script == 1)
            descent->vertex_error = chunk_ground_error(descent->ground, descent->frame, view);
    }
    view_draw_sky(view);
}

static void show_length(const char *label, double metres, const char *per) {
    const bool far = metres >= 1e4;
    ui_value(label, metres >= 100 ? "%.0f %s%s" : "%.3g %s%s", far ? metres / 1e3 : metres,
             far ? "km" : "m", per);
}

static void show_descent_panel(void *state, Viewer *viewer) {
    Descent *descent = state;
    Controller *controller = &descent->controller;
    const GullyLodFrame *frame = descent->frame;
    if (!frame) return;
    const GullyVec3 eye = viewer->view.camera.eye;
    const int32_t level = gully_lod_chunk_at(descent->lod, eye)->chunk.level;
    if (ui_button("Descend from orbit", 1, controller->mode == MOVE_DESCENDING))
        controller_follow_path(controller, 0);
    double progress = controller->progress;
    if (ui_slider("flight", &progress, 0, 1, false, "%.2f"))
        controller_follow_path(controller, progress);
    show_length("altitude", descent->altitude, "");
    show_length("speed", controller->speed, "/s");
    ui_value("place", "%.4f, %.4f", gully_latitude(eye), gully_longitude(eye));
    show_length("cells below", gully_chunk_spacing(descent->seen.radius, level), "");
    ui_value("patches", "%d drawn, %d loading", descent->drawn, frame->pending);
    ui_value("slots", "%d of %d", frame->resident, gully_lod_slot_count(descent->lod));
    ui_value("selection", "%.2f ms", 1e3 * descent->select_seconds);
    if (frame->coarsening > 1)
        ui_dim_text("%.1f times coarser, to fit --memory", frame->coarsening);
    ui_fields(&descent_scene_schema, &descent->options, NULL, "mesh chunks");
}

static void describe_descent(void *state, cJSON *object) {
    static const char *const modes[] = {"descending", "flying", "walking"};
    const Descent *descent = state;
    if (!descent->frame) return;
    const Walker *body = &descent->controller.body;
    cJSON_AddStringToObject(object, "mode", modes[descent->controller.mode]);
    walker_describe(
        body, descent->controller.mode == MOVE_WALKING ? &descent->solid : &descent->seen, object);
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"altitude", descent->altitude},
                   {"speed", descent->controller.speed},
                   {"chunk_level", gully_lod_chunk_at(descent->lod, body->feet)->chunk.level},
                   {"patches_drawn", descent->drawn},
                   {"patches", descent->frame->patch_count},
                   {"slots", gully_lod_slot_count(descent->lod)},
                   {"failed_tiles", (double)descent->frame->failures},
                   {"ground_pixels", (double)descent->outline.ground},
                   {"vertex_error", descent->vertex_error},
                   {"hole_pixels", (double)descent->outline.holes}};
    for (size_t k = 0; k < GULLY_COUNT(numbers); k++)
        cJSON_AddNumberToObject(object, numbers[k].name, numbers[k].value);
}

const Scene scene_descent = {.name = "descent",
                             .place = 4,
                             .controls = "Click: mouse look|W A S D: move|E Q: up, down|Shift: "
                                         "faster|Space: jump|R: from orbit|G: chunks",
                             .own_terrain = true,
                             .open = open_descent,
                             .close = close_descent,
                             .update = update_descent,
                             .draw = draw_descent,
                             .declare_options = descent_declare_options,
                             .options_size = sizeof(DescentOptions),
                             .panel = show_descent_panel,
                             .describe = describe_descent};
