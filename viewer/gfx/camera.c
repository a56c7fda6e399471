#include "viewer/gfx/camera.h"

GullyVec3 turn_about(GullyVec3 vector, GullyVec3 axis, double radians) {
    const GullyVec3 along = gully_scale(axis, gully_dot(axis, vector));
    const GullyVec3 turned = gully_add_scaled(along, gully_sub(vector, along), cos(radians));
    return gully_add_scaled(turned, gully_cross(axis, vector), sin(radians));
}

GullyVec3 level_with(GullyVec3 direction, GullyVec3 up) {
    const GullyVec3 level = gully_add_scaled(direction, up, -gully_dot(direction, up));
    if (gully_length(level) > 1e-9 * gully_length(direction)) return gully_unit(level);
    return gully_unit(
        gully_cross(up, fabs(up.x) < 0.5 ? gully_vec3(1, 0, 0) : gully_vec3(0, 1, 0)));
}

void camera_aim(Camera *camera, GullyVec3 eye, GullyVec3 forward, GullyVec3 up) {
    camera->eye = eye;
    camera->forward = gully_unit(forward);
    camera->up = level_with(up, camera->forward);
    camera->right = gully_cross(camera->forward, camera->up);
}

GullyVec3 camera_ray(const Camera *camera, double column, double row) {
    GullyVec3 ray = gully_scale(camera->forward, camera->focal);
    ray = gully_add_scaled(ray, camera->right, column - camera->axis);
    return gully_unit(gully_add_scaled(ray, camera->up, camera->height / 2.0 - row));
}

/* Metres to the right of the eye, above it, and ahead. */
static GullyVec3 seen(const Camera *camera, GullyVec3 point) {
    const GullyVec3 place = gully_sub(point, camera->eye);
    return gully_vec3(gully_dot(place, camera->right), gully_dot(place, camera->up),
                      gully_dot(place, camera->forward));
}

bool camera_pixel(const Camera *camera, GullyVec3 point, double pixel[2]) {
    const GullyVec3 place = seen(camera, point);
    if (place.z <= 0) return false;
    pixel[0] = camera->axis + camera->focal * place.x / place.z;
    pixel[1] = camera->height / 2.0 - camera->focal * place.y / place.z;
    return true;
}

/* Whether a ball lies wholly past the edge of the frame that is `pixels` from the axis. */
static bool past_edge(const Camera *camera, double aside, double ahead, double radius,
                      double pixels) {
    const double tangent = pixels / camera->focal;
    return aside - ahead * tangent > radius * sqrt(1 + tangent * tangent);
}

bool camera_sees(const Camera *camera, GullyVec3 centre, double radius) {
    const GullyVec3 place = seen(camera, centre);
    return place.z > -radius &&
           !past_edge(camera, place.x, place.z, radius, camera->width - camera->axis) &&
           !past_edge(camera, -place.x, place.z, radius, camera->axis) &&
           !past_edge(camera, fabs(place.y), place.z, radius, camera->height / 2.0);
}
