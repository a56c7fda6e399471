/* A camera in double precision. Shaders only ever see places relative to its eye. */
#ifndef VIEWER_GFX_CAMERA_H
#define VIEWER_GFX_CAMERA_H

#include <gully/maths.h>
#include <stdbool.h>

typedef struct Camera {
    GullyVec3 eye;
    GullyVec3 forward, right, up; /* of unit length, at right angles */
    double near, far;             /* metres */
    /* The viewer sets these each frame. */
    int32_t width, height; /* pixels */
    double focal;          /* pixels that a metre spans, a metre away */
    double axis;           /* the column that `forward` points at: the middle of the free space */
} Camera;

/* `up` need only be roughly right. */
void camera_aim(Camera *camera, GullyVec3 eye, GullyVec3 forward, GullyVec3 up);
/* The unit vector through a pixel, counted from the top left. */
GullyVec3 camera_ray(const Camera *camera, double column, double row);
/* The pixel at which a point appears; false if it is behind the eye. */
bool camera_pixel(const Camera *camera, GullyVec3 point, double pixel[2]);
/* Whether any of a ball may be in the frame, however near or far. */
bool camera_sees(const Camera *camera, GullyVec3 centre, double radius);

/* Turns `vector` anticlockwise about the unit vector `axis`. */
GullyVec3 turn_about(GullyVec3 vector, GullyVec3 axis, double radians);
/* The unit vector at right angles to `up` that is nearest to `direction`; any, if all are. */
GullyVec3 level_with(GullyVec3 direction, GullyVec3 up);

#endif
