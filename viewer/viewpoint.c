#include "viewer/viewpoint.h"

enum { CANDIDATES = 400, RAYS = 3, RAY_STEPS = 24 };

#define RAY_SPREAD 0.4      /* radians */
#define HIGHEST_SKYLINE 0.2 /* the sine of the angle past which a skyline blocks the view */

/* A ray scores for each stretch of ground that it sees, more so for water, and for its skyline. */
static double score_ray(const Walker *walker, const Floor *floor, GullyVec3 way, double sight,
                        double sea_level) {
    const GullyVec3 up = floor_up(floor, walker->feet);
    const GullyVec3 eye = gully_add_scaled(walker->feet, up, walker->stature);
    double skyline = -1, seen = 0, water = 0;
    for (int32_t step = 1; step <= RAY_STEPS; step++) {
        const GullyVec3 point = gully_add_scaled(
            eye, way, walker->stature + sight * pow((double)step / RAY_STEPS, 2.5));
        const double height = floor->at(floor->user, point).height;
        const GullyVec3 ground = floor_raise(floor, point, height);
        if (floor->radius == 0 && (ground.x != point.x || ground.y != point.y)) break;
        const double rise = gully_dot(gully_unit(gully_sub(ground, eye)), up);
        if (!(rise > skyline)) continue;
        seen += fmin(rise - skyline, 0.05) * pow((double)step / RAY_STEPS, 2);
        water += height <= sea_level;
        skyline = rise;
    }
    return seen + 0.012 * fmin(water, 4) - 2 * fmax(skyline - HIGHEST_SKYLINE, 0);
}

static double score_view(const Walker *walker, const Floor *floor, double sight, double sea_level) {
    const GullyVec3 up = floor_up(floor, walker->feet);
    double score =
        floor_level(floor, walker->feet) > sea_level + 1e-3 * walker->stature ? 0 : -RAYS;
    score -= RAYS * (1 - gully_dot(floor->at(floor->user, walker->feet).normal, up)) / 2;
    for (int32_t ray = 0; ray < RAYS; ray++)
        score += score_ray(walker, floor,
                           turn_about(walker->heading, up, RAY_SPREAD * (ray - (RAYS - 1) / 2.0)),
                           sight, sea_level);
    return score;
}

void walker_find_viewpoint(Walker *walker, const Floor *floor, double slack, double sight,
                           double sea_level) {
    const Walker start = *walker;
    const GullyVec3 up = floor_up(floor, start.feet);
    double best = -HUGE_VAL;
    for (uint64_t k = 0; k < CANDIDATES; k++) {
        const GullyVec3 away =
            turn_about(start.heading, up, 2 * GULLY_PI * gully_random_unit(1, k));
        const GullyVec3 point =
            gully_add_scaled(start.feet, away, slack * sqrt(gully_random_unit(2, k)));
        const Walker candidate = walker_place(
            floor, point, turn_about(start.heading, up, 2 * GULLY_PI * gully_random_unit(3, k)),
            start.stature);
        const double score = score_view(&candidate, floor, sight, sea_level);
        if (score > best) {
            *walker = candidate;
            best = score;
        }
    }
}
