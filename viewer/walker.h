/* A person on foot, on any ground that can say how high it is. */
#ifndef VIEWER_WALKER_H
#define VIEWER_WALKER_H

#include "viewer/gfx/camera.h"
#include "viewer/input.h"
#include <cjson/cJSON.h>

typedef struct FloorHit {
    double height; /* as drawn, above the sphere or plane; over water, its surface */
    GullyVec3 normal;
} FloorHit;

typedef struct Floor {
    double radius;        /* 0 if flat */
    double width, height; /* a flat floor's extent, from the origin */
    /* The ground above or below a point. */
    FloorHit (*at)(void *user, GullyVec3 point);
    void *user;
} Floor;

GullyVec3 floor_up(const Floor *floor, GullyVec3 point);
/* A point's height above the sphere or plane. */
double floor_level(const Floor *floor, GullyVec3 point);
/* The point on the same vertical at that height. */
GullyVec3 floor_raise(const Floor *floor, GullyVec3 point, double height);

#define HUMAN_STATURE 1.7
#define WALKER_STEEPEST_PITCH 1.5

typedef struct Walker {
    GullyVec3 feet;
    GullyVec3 heading; /* level and of unit length; carried along, so poles are nothing special */
    double pitch;      /* radians above level */
    double climb;      /* m/s upwards */
    double stature;    /* metres from feet to eyes; pace, jump and gravity grow with it */
    double gravity;    /* m/s² at the surface; it falls off with the square of the distance */
    double travelled;  /* metres */
    bool grounded;
} Walker;

/* Stands a walker on the ground above or below `point`, facing as near `heading` as is level. */
Walker walker_place(const Floor *floor, GullyVec3 point, GullyVec3 heading, double stature);
/* Turns the heading and pitch by the mouse and the arrow keys. */
void walker_look(Walker *walker, GullyVec3 up, const Input *input);
/* That, W A S D, Shift to run and Space to jump. */
void walker_step(Walker *walker, const Floor *floor, const Input *input);
/* Sets the camera's eye and axes, and its near plane. */
void walker_aim(const Walker *walker, const Floor *floor, Camera *camera);
void walker_describe(const Walker *walker, const Floor *floor, cJSON *object);

#define WALKER_CONTROLS "Click: mouse look|W A S D: walk|Shift: run|Space: jump|Esc: free the mouse"

#endif
