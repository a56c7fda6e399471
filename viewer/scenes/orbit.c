/* Looks at the planet's focus from above. */
#include "viewer/app.h"

/* Distances are in radii, or in a plane's longer sides. */
#define GLOBE_DISTANCE 2.35
#define PLANE_DISTANCE 1.5
#define FURTHEST 20.0
#define ZOOM_PER_NOTCH 0.85
#define ZOOM_RATE 14.0 /* a second, towards where the wheel has asked for */
#define RADIANS_PER_PIXEL 0.005
#define KEY_PIXELS 400.0 /* that an arrow key drags in a second */
#define STEEPEST_TILT 1.48
#define PLANE_TILT 0.95
#define SCRIPTED_TURN 0.7 /* radians */

typedef struct Orbit {
    Planet *planet;
    uint64_t framing;
    double distance, wanted_distance;
    double tilt;   /* the user's; a globe adds its own as the eye nears the ground */
    double turned; /* by the script */
    GullyVec3 target;
} Orbit;

static void *open_orbit(Viewer *viewer, GullyError *error) {
    Orbit *orbit = gully_allocate(1, sizeof *orbit, error);
    if (orbit) orbit->planet = &viewer->app->planet;
    return orbit;
}

static double leaning(const Floor *floor, double distance) {
    const double nearness = gully_clamp(1 - distance, 0, 1);
    return floor->radius > 0 ? 1.15 * nearness * nearness : 0;
}

static void reframe(Orbit *orbit, const Floor *floor, const Options *options) {
    const bool flat = floor->radius == 0, first = orbit->planet->reframe_count == 1;
    orbit->framing = orbit->planet->reframe_count;
    orbit->distance = flat ? PLANE_DISTANCE : GLOBE_DISTANCE;
    orbit->tilt = flat ? PLANE_TILT : 0;
    if (first && !isnan(options->distance)) orbit->distance = options->distance;
    if (first && !isnan(options->tilt))
        orbit->tilt = options->tilt * GULLY_PI / 180 - leaning(floor, orbit->distance);
    orbit->wanted_distance = orbit->distance;
}

/* Moves the focus by metres to the right and ahead. */
static void pan(Planet *planet, const Floor *floor, double right, double ahead) {
    const GullyVec3 up = floor_up(floor, planet->focus);
    const GullyVec3 way = gully_add_scaled(gully_scale(planet->heading, ahead),
                                           gully_cross(planet->heading, up), right);
    if (floor->radius > 0 && gully_length(way) > 0) {
        const GullyVec3 axis = gully_unit(gully_cross(up, way));
        planet->focus = turn_about(planet->focus, axis, gully_length(way) / floor->radius);
        planet->heading = turn_about(planet->heading, axis, gully_length(way) / floor->radius);
    } else {
        planet->focus = floor_raise(floor, gully_add(planet->focus, way), 0);
    }
}

static void turn(Planet *planet, const Floor *floor, double radians) {
    planet->heading = turn_about(planet->heading, floor_up(floor, planet->focus), radians);
}

/* Returns whether it is still on the move. */
static bool steer(Orbit *orbit, const Floor *floor, const Viewer *viewer) {
    const Input *input = &viewer->input;
    const double size = planet_size(orbit->planet), by_keys = KEY_PIXELS * input->seconds;
    const double keys[2] = {input_axis(input, GLFW_KEY_LEFT, GLFW_KEY_RIGHT) * by_keys,
                            input_axis(input, GLFW_KEY_UP, GLFW_KEY_DOWN) * by_keys};
    const double *panning = floor->radius > 0 ? input->drag : input->slide;
    const double *turning = floor->radius > 0 ? input->slide : input->drag;
    const double metres = fmin(orbit->distance, 4) * size / viewer->view.camera.focal;
    pan(orbit->planet, floor, -(panning[0] + keys[0]) * metres, (panning[1] + keys[1]) * metres);
    turn(orbit->planet, floor, -turning[0] * RADIANS_PER_PIXEL);
    const double lean = leaning(floor, orbit->distance);
    if (turning[1] != 0)
        orbit->tilt =
            gully_clamp(orbit->tilt - turning[1] * RADIANS_PER_PIXEL, -lean, STEEPEST_TILT - lean);

    const double notches =
        input->scroll + input_axis(input, GLFW_KEY_EQUAL, GLFW_KEY_MINUS) * 8 * input->seconds;
    const double nearest = fmin(3 * viewer->view.cell / size, 0.1);
    if (notches != 0)
        orbit->wanted_distance =
            gully_clamp(orbit->wanted_distance * pow(ZOOM_PER_NOTCH, notches), nearest, FURTHEST);
    const double left =
        pow(orbit->distance / orbit->wanted_distance, exp(-ZOOM_RATE * input->seconds));
    orbit->distance = orbit->wanted_distance * (fabs(left - 1) < 0.002 ? 1 : left);
    return orbit->distance != orbit->wanted_distance || notches != 0 || keys[0] != 0 ||
           keys[1] != 0;
}

/* The script ends on the view that the scene opens with. */
static void follow_script(Orbit *orbit, const Floor *floor, double script) {
    const double angle = SCRIPTED_TURN * (script - 1) - orbit->turned;
    Planet *planet = orbit->planet;
    orbit->turned += angle;
    planet->heading = turn_about(planet->heading, gully_vec3(0, 0, 1), angle);
    if (floor->radius > 0) planet->focus = turn_about(planet->focus, gully_vec3(0, 0, 1), angle);
}

static void place_camera(Orbit *orbit, const Floor *floor, View *view) {
    const Planet *planet = orbit->planet;
    const double size = planet_size(planet), range = orbit->distance * size;
    const double tilt =
        gully_clamp(orbit->tilt + leaning(floor, orbit->distance), 0, STEEPEST_TILT);
    const GullyVec3 up = floor_up(floor, planet->focus);
    /* From afar the target ignores the ground's height, so that the view does not bob. */
    const double ground = floor->at(floor->user, planet->focus).height, shore = view->tinting.shore;
    const double nearness = fmax(1 - range / (10 * view->tinting.relief * view->z_scale), 0);
    orbit->target = floor_raise(floor, planet->focus, shore + (ground - shore) * nearness);

    const GullyVec3 back =
        gully_add_scaled(gully_scale(up, cos(tilt)), planet->heading, -sin(tilt));
    GullyVec3 eye = gully_add_scaled(orbit->target, back, range);
    const double clearance = floor_level(floor, eye) - floor->at(floor->user, eye).height;
    if (clearance < range / 10)
        eye = gully_add_scaled(eye, floor_up(floor, eye), range / 10 - clearance);
    /* The eye aims under a plane's middle, to keep its near side in the frame. */
    const double dip = floor->radius > 0 ? 0 : 0.07 * range;
    camera_aim(&view->camera, eye, gully_sub(gully_add_scaled(orbit->target, up, -dip), eye),
               gully_add(planet->heading, up));
    view->camera.near = fmax(range / 50, (floor_level(floor, eye) - model_top(planet->model)) / 2);
    view->camera.far = range + 3 * size + 2 * fabs(model_top(planet->model));
}

static bool update_orbit(void *state, Viewer *viewer) {
    Orbit *orbit = state;
    Planet *planet = orbit->planet;
    View *view = &viewer->view;
    model_set_view(planet->model, &viewer->appearance, view);
    const Floor floor = model_floor(planet->model);
    if (orbit->framing != planet->reframe_count) reframe(orbit, &floor, &viewer->app->options);
    if (viewer->script >= 0) follow_script(orbit, &floor, viewer->script);
    const bool moving = steer(orbit, &floor, viewer);
    place_camera(orbit, &floor, view);
    planet->slack = fmin(0.15 * orbit->distance, 0.4) * planet_size(planet);
    view->outdoors = 0;
    view_place_sun(view, &viewer->appearance, floor_up(&floor, planet->focus), planet->heading);
    return moving;
}

static void draw_orbit(void *state, Viewer *viewer) {
    const Orbit *orbit = state;
    const double size = planet_size(orbit->planet);
    planet_draw(orbit->planet, viewer, orbit->target, size * fmin(3 * orbit->distance, 1.4));
}

static void describe_orbit(void *state, cJSON *object) {
    const Orbit *orbit = state;
    const GullyVec3 focus = orbit->planet->focus;
    cJSON_AddItemToObject(object, "focus",
                          cJSON_CreateDoubleArray((double[]){focus.x, focus.y, focus.z}, 3));
    cJSON_AddNumberToObject(object, "distance", orbit->distance);
}

const Scene scene_orbit = {.name = "orbit",
                           .place = 1,
                           .controls = "Drag: turn|Right-drag: tilt or pan|Wheel: zoom",
                           .open = open_orbit,
                           .close = gully_free,
                           .update = update_orbit,
                           .draw = draw_orbit,
                           .describe = describe_orbit};
