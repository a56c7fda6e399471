#include "viewer/descent/controller.h"

static const double WIDE_ANGLE = 0.85, ORBIT_ZOOM = 0.4; /* times the usual focal length */
static const double TAKE_OFF = 3;                        /* metres */
static const double HIGHEST_FLIGHT = 20;                 /* radii */
static const double LONGEST_FRAME = 0.5;                 /* seconds */
static const double LONGEST_STRIDE = 0.02;               /* seconds */
/* The body is a ball, in metres, that clears slopes of up to 60 degrees. */
static const double BODY_RADIUS = 0.5, BODY_HEIGHT = 1;

Controller controller_create(const GullyDescent *path, GullyCollider *collider) {
    Controller controller = {.path = *path,
                             .collider = collider,
                             .throttle = 1,
                             .body = {.stature = HUMAN_STATURE, .gravity = 9.81}};
    controller_follow_path(&controller, 0);
    return controller;
}

void controller_follow_path(Controller *controller, double progress) {
    GullyLodView view;
    gully_descent_view(&controller->path, progress, &view);
    const GullyVec3 up = gully_unit(view.position);
    controller->mode = progress < 1 ? MOVE_DESCENDING : MOVE_WALKING;
    controller->progress = progress;
    controller->body.feet = gully_add_scaled(view.position, up, -controller->body.stature);
    controller->body.heading = level_with(gully_add(view.forward, view.up), up);
    controller->body.pitch =
        fmax(asin(fmax(gully_dot(view.forward, up), -1)), -WALKER_STEEPEST_PITCH);
    controller->body.grounded = false;
    controller->body.climb = 0;
}

/* The path looks straight down from orbit, which is past the walker's steepest pitch. */
void controller_aim(const Controller *controller, const Floor *floor, Camera *camera) {
    walker_aim(&controller->body, floor, camera);
    const double radii = floor_level(floor, controller->body.feet) / floor->radius;
    camera->focal *= WIDE_ANGLE + ORBIT_ZOOM * gully_clamp(radii / 3, 0, 1);
    if (controller->mode != MOVE_DESCENDING) return;
    GullyLodView view;
    gully_descent_view(&controller->path, controller->progress, &view);
    camera_aim(camera, view.position, view.forward, view.up);
}

double controller_clearance(const Controller *controller, const Floor *floor) {
    const Walker *body = &controller->body;
    return floor_level(floor, body->feet) + body->stature -
           floor->at(floor->user, body->feet).height;
}

static GullyVec3 input_direction(const Walker *body, const Input *input) {
    const GullyVec3 up = gully_unit(body->feet);
    const GullyVec3 forward =
        gully_add_scaled(gully_scale(body->heading, cos(body->pitch)), up, sin(body->pitch));
    GullyVec3 way = gully_scale(forward, input_axis(input, GLFW_KEY_W, GLFW_KEY_S));
    way = gully_add_scaled(way, gully_cross(body->heading, up),
                           input_axis(input, GLFW_KEY_D, GLFW_KEY_A));
    way = gully_add_scaled(way, up, input_axis(input, GLFW_KEY_E, GLFW_KEY_Q));
    return gully_scale(way, 1 / fmax(gully_length(way), 1));
}

/* Speed follows altitude, so the ground passes at the same pace from any height. */
static void fly(Controller *controller, const Floor *seen, const Input *input) {
    Walker *body = &controller->body;
    walker_look(body, gully_unit(body->feet), input);
    controller->throttle = gully_clamp(controller->throttle * pow(1.25, input->scroll), 0.1, 10);
    const double boost =
        input->held[GLFW_KEY_LEFT_SHIFT] || input->held[GLFW_KEY_RIGHT_SHIFT] ? 4 : 1;
    const double altitudes = fmin(controller->throttle * boost * input->seconds, LONGEST_FRAME);
    const double clearance = fmax(controller_clearance(controller, seen), body->stature);
    const GullyVec3 feet = gully_add_scaled(body->feet, input_direction(body, input),
                                            altitudes * (clearance + TAKE_OFF));
    body->feet =
        floor_raise(seen, feet, fmin(floor_level(seen, feet), HIGHEST_FLIGHT * seen->radius + 100));
    body->heading = level_with(body->heading, gully_unit(feet));
    if (controller_clearance(controller, seen) < body->stature) controller->mode = MOVE_WALKING;
}

/* Ground that the body would meet, and the level way out of it. Only ground above the knees counts:
 * the feet deal with the rest. */
static bool meets_wall(const Controller *controller, GullyVec3 feet, GullyVec3 move,
                       GullyVec3 *outwards) {
    const GullyVec3 up = gully_unit(feet);
    GullyHit hit;
    if (!gully_collide_sphere(controller->collider, gully_add_scaled(feet, up, BODY_HEIGHT),
                              BODY_RADIUS, move, gully_length(move), &hit, NULL) ||
        !hit.found || gully_dot(hit.normal, up) > 1.2 * BODY_RADIUS / BODY_HEIGHT)
        return false;
    *outwards = level_with(hit.normal, up);
    return gully_dot(move, *outwards) < -0.01 * gully_length(move);
}

/* A stride into a wall becomes one along it, or none. */
static void stride(Controller *controller, const Floor *solid, const Input *input) {
    Walker *body = &controller->body;
    const Walker before = *body;
    walker_step(body, solid, input);
    /* The feet may have been lifted onto the wall, which the body must not follow. */
    const double level = floor_level(solid, before.feet);
    GullyVec3 move = gully_sub(floor_raise(solid, body->feet, level), before.feet), outwards;
    const double rise = fmin(floor_level(solid, body->feet) - level, gully_length(move));
    if (gully_length(move) < 1e-6 ||
        !meets_wall(controller, before.feet, gully_add_scaled(move, gully_unit(before.feet), rise),
                    &outwards))
        return;
    move = gully_add_scaled(move, outwards, -gully_dot(move, outwards));
    if (meets_wall(controller, before.feet, move, &outwards)) move = gully_vec3(0, 0, 0);

    Input standing = *input;
    standing.held[GLFW_KEY_W] = standing.held[GLFW_KEY_A] = false;
    standing.held[GLFW_KEY_S] = standing.held[GLFW_KEY_D] = false;
    *body = before;
    body->feet = gully_add(before.feet, move);
    body->travelled += gully_length(move);
    walker_step(body, solid, &standing);
}

static void walk(Controller *controller, const Floor *solid, const Input *input) {
    const int32_t strides = gully_maxi((int32_t)ceil(input->seconds / LONGEST_STRIDE), 1);
    Input part = *input;
    part.seconds /= strides;
    part.drag[0] /= strides;
    part.drag[1] /= strides;
    for (int32_t k = 0; k < strides; k++) stride(controller, solid, &part);
}

static bool takes_the_controls(const Controller *controller, const Input *input) {
    return gully_length(input_direction(&controller->body, input)) > 0 || input->drag[0] != 0 ||
           input->drag[1] != 0 || input_axis(input, GLFW_KEY_LEFT, GLFW_KEY_RIGHT) != 0 ||
           input_axis(input, GLFW_KEY_UP, GLFW_KEY_DOWN) != 0;
}

bool controller_step(Controller *controller, const Floor *seen, const Floor *solid,
                     const Input *input) {
    Walker *body = &controller->body;

    if (controller->mode == MOVE_DESCENDING && takes_the_controls(controller, input))
        controller->mode = MOVE_FLYING;
    if (controller->mode == MOVE_WALKING && input->held[GLFW_KEY_E]) {
        controller->mode = MOVE_FLYING;
        body->feet = gully_add_scaled(body->feet, gully_unit(body->feet), TAKE_OFF);
        body->grounded = false;
        body->climb = 0;
    }
    const GullyVec3 before = body->feet;
    if (controller->mode == MOVE_DESCENDING) {
        controller_follow_path(controller,
                               fmin(controller->progress + input->seconds / DESCENT_SECONDS, 1));
    } else if (controller->mode == MOVE_FLYING) {
        fly(controller, seen, input);
    } else {
        walk(controller, solid, input);
    }
    if (input->seconds > 0)
        controller->speed = gully_length(gully_sub(body->feet, before)) / input->seconds;
    return controller->mode == MOVE_DESCENDING || takes_the_controls(controller, input) ||
           (controller->mode == MOVE_WALKING && !body->grounded);
}
