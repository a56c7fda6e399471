#include "viewer/descent/pilot.h"

static const double WIDE_ANGLE = 0.85, ORBIT_ZOOM = 0.4; /* times the usual focal length */
static const double TAKE_OFF = 3;                        /* metres */
static const double HIGHEST_FLIGHT = 20;                 /* radii */
static const double LONGEST_FRAME = 0.5;                 /* seconds */
static const double LONGEST_STRIDE = 0.02;               /* seconds */
/* The body is a ball, in metres, that clears slopes of up to 60 degrees. */
static const double BODY_RADIUS = 0.5, BODY_HEIGHT = 1;

Pilot pilot_create(const GullyDescent *path, GullyCollider *collider) {
    Pilot pilot = {.path = *path,
                   .collider = collider,
                   .throttle = 1,
                   .body = {.stature = HUMAN_STATURE, .gravity = 9.81}};
    pilot_follow_path(&pilot, 0);
    return pilot;
}

void pilot_follow_path(Pilot *pilot, double progress) {
    GullyLodView view;
    gully_descent_view(&pilot->path, progress, &view);
    const GullyVec3 up = gully_unit(view.position);
    pilot->mode = progress < 1 ? PILOT_DESCENDING : PILOT_WALKING;
    pilot->progress = progress;
    pilot->body.feet = gully_add_scaled(view.position, up, -pilot->body.stature);
    pilot->body.heading = level_with(gully_add(view.forward, view.up), up);
    pilot->body.pitch = fmax(asin(fmax(gully_dot(view.forward, up), -1)), -WALKER_STEEPEST_PITCH);
    pilot->body.grounded = false;
    pilot->body.climb = 0;
}

/* The path looks straight down from orbit, which a head cannot. */
void pilot_aim(const Pilot *pilot, const Floor *floor, Camera *camera) {
    walker_aim(&pilot->body, floor, camera);
    const double radii = floor_level(floor, pilot->body.feet) / floor->radius;
    camera->focal *= WIDE_ANGLE + ORBIT_ZOOM * gully_clamp(radii / 3, 0, 1);
    if (pilot->mode != PILOT_DESCENDING) return;
    GullyLodView view;
    gully_descent_view(&pilot->path, pilot->progress, &view);
    camera_aim(camera, view.position, view.forward, view.up);
}

double pilot_clearance(const Pilot *pilot, const Floor *floor) {
    const Walker *body = &pilot->body;
    return floor_level(floor, body->feet) + body->stature -
           floor->at(floor->user, body->feet).height;
}

static GullyVec3 wished_way(const Walker *body, const Input *input) {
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
static void fly(Pilot *pilot, const Floor *seen, const Input *input) {
    Walker *body = &pilot->body;
    walker_look(body, gully_unit(body->feet), input);
    pilot->throttle = gully_clamp(pilot->throttle * pow(1.25, input->scroll), 0.1, 10);
    const double boost =
        input->held[GLFW_KEY_LEFT_SHIFT] || input->held[GLFW_KEY_RIGHT_SHIFT] ? 4 : 1;
    const double altitudes = fmin(pilot->throttle * boost * input->seconds, LONGEST_FRAME);
    const double clearance = fmax(pilot_clearance(pilot, seen), body->stature);
    const GullyVec3 feet =
        gully_add_scaled(body->feet, wished_way(body, input), altitudes * (clearance + TAKE_OFF));
    body->feet =
        floor_raise(seen, feet, fmin(floor_level(seen, feet), HIGHEST_FLIGHT * seen->radius + 100));
    body->heading = level_with(body->heading, gully_unit(feet));
    if (pilot_clearance(pilot, seen) < body->stature) pilot->mode = PILOT_WALKING;
}

/* Ground that the body would meet, and the level way out of it. Only ground above the knees counts:
 * the feet deal with the rest. */
static bool meets_wall(const Pilot *pilot, GullyVec3 feet, GullyVec3 move, GullyVec3 *outwards) {
    const GullyVec3 up = gully_unit(feet);
    GullyHit hit;
    if (!gully_collide_sphere(pilot->collider, gully_add_scaled(feet, up, BODY_HEIGHT), BODY_RADIUS,
                              move, gully_length(move), &hit, NULL) ||
        !hit.found || gully_dot(hit.normal, up) > 1.2 * BODY_RADIUS / BODY_HEIGHT)
        return false;
    *outwards = level_with(hit.normal, up);
    return gully_dot(move, *outwards) < -0.01 * gully_length(move);
}

/* A stride into a wall becomes one along it, or none. */
static void stride(Pilot *pilot, const Floor *solid, const Input *input) {
    Walker *body = &pilot->body;
    const Walker before = *body;
    walker_step(body, solid, input);
    /* The feet may have been lifted onto the wall, which the body must not follow. */
    const double level = floor_level(solid, before.feet);
    GullyVec3 move = gully_sub(floor_raise(solid, body->feet, level), before.feet), outwards;
    const double rise = fmin(floor_level(solid, body->feet) - level, gully_length(move));
    if (gully_length(move) < 1e-6 ||
        !meets_wall(pilot, before.feet, gully_add_scaled(move, gully_unit(before.feet), rise),
                    &outwards))
        return;
    move = gully_add_scaled(move, outwards, -gully_dot(move, outwards));
    if (meets_wall(pilot, before.feet, move, &outwards)) move = gully_vec3(0, 0, 0);

    Input standing = *input;
    standing.held[GLFW_KEY_W] = standing.held[GLFW_KEY_A] = false;
    standing.held[GLFW_KEY_S] = standing.held[GLFW_KEY_D] = false;
    *body = before;
    body->feet = gully_add(before.feet, move);
    body->travelled += gully_length(move);
    walker_step(body, solid, &standing);
}

static void walk(Pilot *pilot, const Floor *solid, const Input *input) {
    const int32_t strides = gully_maxi((int32_t)ceil(input->seconds / LONGEST_STRIDE), 1);
    Input part = *input;
    part.seconds /= strides, part.drag[0] /= strides, part.drag[1] /= strides;
    for (int32_t k = 0; k < strides; k++) stride(pilot, solid, &part);
}

static bool takes_the_controls(const Pilot *pilot, const Input *input) {
    return gully_length(wished_way(&pilot->body, input)) > 0 || input->drag[0] != 0 ||
           input->drag[1] != 0 || input_axis(input, GLFW_KEY_LEFT, GLFW_KEY_RIGHT) != 0 ||
           input_axis(input, GLFW_KEY_UP, GLFW_KEY_DOWN) != 0;
}

bool pilot_step(Pilot *pilot, const Floor *seen, const Floor *solid, const Input *input) {
    Walker *body = &pilot->body;

    if (pilot->mode == PILOT_DESCENDING && takes_the_controls(pilot, input))
        pilot->mode = PILOT_FLYING;
    if (pilot->mode == PILOT_WALKING && input->held[GLFW_KEY_E]) {
        pilot->mode = PILOT_FLYING;
        body->feet = gully_add_scaled(body->feet, gully_unit(body->feet), TAKE_OFF);
        body->grounded = false;
        body->climb = 0;
    }
    const GullyVec3 before = body->feet;
    if (pilot->mode == PILOT_DESCENDING) {
        pilot_follow_path(pilot, fmin(pilot->progress + input->seconds / PILOT_DESCENT_SECONDS, 1));
    } else if (pilot->mode == PILOT_FLYING) {
        fly(pilot, seen, input);
    } else {
        walk(pilot, solid, input);
    }
    if (input->seconds > 0)
        pilot->speed = gully_length(gully_sub(body->feet, before)) / input->seconds;
    return pilot->mode == PILOT_DESCENDING || takes_the_controls(pilot, input) ||
           (pilot->mode == PILOT_WALKING && !body->grounded);
}
