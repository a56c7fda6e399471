#include "viewer/walker.h"

/* Speeds are a human's, in m/s. */
#define WALKING 4.0
#define RUNNING 16.0
#define JUMPING 5.0
#define RADIANS_PER_PIXEL 0.003
#define RADIANS_PER_SECOND 1.5 /* by the arrow keys */
#define LONGEST_STEP 0.02      /* seconds; short enough that no ridge is stepped through */
/* Going downhill, feet stay on ground that falls away no faster than this. */
#define STEEPEST_DESCENT 1.5

GullyVec3 floor_up(const Floor *floor, GullyVec3 point) {
    return floor->radius > 0 ? gully_unit(point) : gully_vec3(0, 0, 1);
}

double floor_level(const Floor *floor, GullyVec3 point) {
    return floor->radius > 0 ? gully_length(point) - floor->radius : point.z;
}

GullyVec3 floor_raise(const Floor *floor, GullyVec3 point, double height) {
    if (floor->radius > 0) return gully_scale(gully_unit(point), floor->radius + height);
    return gully_vec3(gully_clamp(point.x, 0, floor->width), gully_clamp(point.y, 0, floor->height),
                      height);
}

Walker walker_place(const Floor *floor, GullyVec3 point, GullyVec3 heading, double stature) {
    return (Walker){.feet = floor_raise(floor, point, floor->at(floor->user, point).height),
                    .heading = level_with(heading, floor_up(floor, point)),
                    .stature = stature,
                    .gravity = 9.81,
                    .grounded = true};
}

void walker_look(Walker *walker, GullyVec3 up, const Input *input) {
    const double by_keys = RADIANS_PER_SECOND * input->seconds;
    const double right = input->drag[0] * RADIANS_PER_PIXEL +
                         input_axis(input, GLFW_KEY_RIGHT, GLFW_KEY_LEFT) * by_keys;
    const double down = input->drag[1] * RADIANS_PER_PIXEL +
                        input_axis(input, GLFW_KEY_DOWN, GLFW_KEY_UP) * by_keys;
    walker->heading = turn_about(walker->heading, up, -right);
    walker->pitch =
        gully_clamp(walker->pitch - down, -WALKER_STEEPEST_PITCH, WALKER_STEEPEST_PITCH);
}

/* Metres a second along the ground. */
static GullyVec3 pace(const Walker *walker, GullyVec3 up, const Input *input) {
    const GullyVec3 way = gully_add_scaled(
        gully_scale(walker->heading, input_axis(input, GLFW_KEY_W, GLFW_KEY_S)),
        gully_cross(walker->heading, up), input_axis(input, GLFW_KEY_D, GLFW_KEY_A));
    const bool running = input->held[GLFW_KEY_LEFT_SHIFT] || input->held[GLFW_KEY_RIGHT_SHIFT];
    const double speed = (running ? RUNNING : WALKING) * walker->stature / HUMAN_STATURE;
    return gully_scale(way, speed / fmax(gully_length(way), 1));
}

static void advance(Walker *walker, const Floor *floor, const Input *input, double seconds) {
    const GullyVec3 start = walker->feet, up = floor_up(floor, start);
    GullyVec3 stride = gully_scale(pace(walker, up, input), seconds);
    if (walker->grounded) /* a slope takes its share of the pace */
        stride =
            gully_scale(stride, fmax(gully_dot(floor->at(floor->user, start).normal, up), 0.3));

    const double nearness = floor->radius > 0 ? floor->radius / gully_length(start) : 1;
    const double pull = walker->gravity * nearness * nearness * walker->stature / HUMAN_STATURE;
    walker->climb -= pull * seconds;
    const double level = floor_level(floor, start) + walker->climb * seconds;
    const GullyVec3 end = floor_raise(floor, gully_add(start, stride), level);
    const double ground = floor->at(floor->user, end).height;

    const double reach = walker->grounded ? STEEPEST_DESCENT * gully_length(stride) : 0;
    walker->grounded = level <= ground + reach;
    if (walker->grounded) walker->climb = 0;
    walker->feet = walker->grounded ? floor_raise(floor, end, ground) : end;
    walker->heading = level_with(walker->heading, floor_up(floor, end));
    walker->travelled += gully_length(gully_sub(end, floor_raise(floor, start, level)));
}

void walker_step(Walker *walker, const Floor *floor, const Input *input) {
    walker_look(walker, floor_up(floor, walker->feet), input);
    if (walker->grounded && input->held[GLFW_KEY_SPACE]) {
        walker->climb = JUMPING * walker->stature / HUMAN_STATURE;
        walker->grounded = false;
    }
    const int32_t steps = gully_maxi((int32_t)ceil(input->seconds / LONGEST_STEP), 1);
    for (int32_t k = 0; k < steps; k++) advance(walker, floor, input, input->seconds / steps);
}

void walker_aim(const Walker *walker, const Floor *floor, Camera *camera) {
    const GullyVec3 up = floor_up(floor, walker->feet);
    const GullyVec3 forward = gully_add_scaled(walker->heading, up, tan(walker->pitch));
    camera_aim(camera, gully_add_scaled(walker->feet, up, walker->stature), forward, up);
    camera->near = walker->stature / 10;
}

void walker_describe(const Walker *walker, const Floor *floor, cJSON *object) {
    const double feet[] = {walker->feet.x, walker->feet.y, walker->feet.z};
    const double heading[] = {walker->heading.x, walker->heading.y, walker->heading.z};
    cJSON_AddItemToObject(object, "feet", cJSON_CreateDoubleArray(feet, 3));
    cJSON_AddItemToObject(object, "heading", cJSON_CreateDoubleArray(heading, 3));
    cJSON_AddNumberToObject(object, "pitch", walker->pitch * 180 / GULLY_PI);
    cJSON_AddNumberToObject(object, "clearance",
                            floor_level(floor, walker->feet) -
                                floor->at(floor->user, walker->feet).height);
    cJSON_AddNumberToObject(object, "stature", walker->stature);
    cJSON_AddNumberToObject(object, "travelled", walker->travelled);
    cJSON_AddBoolToObject(object, "grounded", walker->grounded);
}
