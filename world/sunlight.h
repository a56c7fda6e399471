/* The inner loop of the sunlight pass. */
#ifndef WORLD_SUNLIGHT_H
#define WORLD_SUNLIGHT_H

#include <gully/dispatch.h>

/* The ground that lies one step towards the sun from a run of pixels. */
typedef struct GullyHorizonStep {
    const float *upper, *lower; /* two rows, each with a pixel more than the run */
    float across, down;         /* the place between those four */
    float drop;                 /* metres that the planet curves away */
    float per_metre;            /* 1 over the distance */
} GullyHorizonStep;

/* Raises each pixel's horizon, a rise over run, to that ground. Voids hide nothing. */
typedef void GullyRaiseHorizon(const GullyHorizonStep *step, const float *heights, int32_t count,
                               float *horizon);
GULLY_LANES_DECLARE(GullyRaiseHorizon, gully_raise_horizon);

#endif
