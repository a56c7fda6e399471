/* Who moves the camera: the planned descent, a person flying, or a person on foot. */
#ifndef VIEWER_DESCENT_PILOT_H
#define VIEWER_DESCENT_PILOT_H

#include "viewer/walker.h"
#include <gully/collision.h>
#include <gully/descent.h>

#define PILOT_DESCENT_SECONDS 60.0

typedef enum PilotMode { PILOT_DESCENDING, PILOT_FLYING, PILOT_WALKING } PilotMode;

typedef struct Pilot {
    PilotMode mode;
    GullyDescent path;
    GullyCollider *collider; /* which stops the body at cliffs */
    double progress;         /* along the path, from 0 to 1 */
    Walker body;             /* in flight too: its feet, heading and pitch */
    double speed;            /* m/s, in the last frame */
    double throttle;         /* flying speed, in altitudes a second */
} Pilot;

Pilot pilot_create(const GullyDescent *path, GullyCollider *collider);
void pilot_follow_path(Pilot *pilot, double progress);
/* `seen` is the ground as drawn, which is quick to ask anywhere; `solid` is the one to stand on.
 * Returns whether the pilot will move without further input. */
bool pilot_step(Pilot *pilot, const Floor *seen, const Floor *solid, const Input *input);
void pilot_aim(const Pilot *pilot, const Floor *floor, Camera *camera);
/* The eye's height above a floor. */
double pilot_clearance(const Pilot *pilot, const Floor *floor);

#endif
