/* Moves the camera: along the planned descent, in free flight, or on foot. */
#ifndef VIEWER_DESCENT_CONTROLLER_H
#define VIEWER_DESCENT_CONTROLLER_H

#include "viewer/walker.h"
#include <gully/collision.h>
#include <gully/descent.h>

#define DESCENT_SECONDS 60.0

typedef enum MoveMode { MOVE_DESCENDING, MOVE_FLYING, MOVE_WALKING } MoveMode;

typedef struct Controller {
    MoveMode mode;
    GullyDescent path;
    GullyCollider *collider; /* which stops the body at cliffs */
    double progress;         /* along the path, from 0 to 1 */
    Walker body;             /* in flight too: its feet, heading and pitch */
    double speed;            /* m/s, in the last frame */
    double throttle;         /* flying speed, in altitudes a second */
} Controller;

Controller controller_create(const GullyDescent *path, GullyCollider *collider);
void controller_follow_path(Controller *controller, double progress);
/* `seen` is the ground as drawn, which is quick to ask anywhere; `solid` is the one to stand on.
 * Returns whether the controller will move without further input. */
bool controller_step(Controller *controller, const Floor *seen, const Floor *solid,
                     const Input *input);
void controller_aim(const Controller *controller, const Floor *floor, Camera *camera);
/* The eye's height above a floor. */
double controller_clearance(const Controller *controller, const Floor *floor);

#endif
