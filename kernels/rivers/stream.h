/* One step of stream-power incision and deposition. */
#ifndef KERNELS_RIVERS_STREAM_H
#define KERNELS_RIVERS_STREAM_H

#include "kernels/rivers/ground.h"
#include <gully/dispatch.h>

#define GULLY_SETTLING 0.3 /* at the default setting */

/* One step of rivers. Areas are in cells. */
typedef struct GullyStream {
    GullyWander wander;
    float power;      /* the step's K in K · area^exponent · slope */
    float exponent;   /* of the area */
    float patchiness; /* the share by which K varies from vertex to vertex */
    uint64_t rock;    /* the seed of that */
    float settling;   /* the share of its load that a river drops on a cell, times its area */
    float silting;    /* the share of a lake's depth that may silt up */

    /* The rest is for landscapes, and is off at 0. */
    float floor_width; /* cells that a river planes on each side, over the root of its area */
    /* Metres a cell: rivers cut no gentler slope than this, and build their beds up to it, even
     * without a load. They level off where they rise above `input`. */
    float grade;
    float flattening; /* the grade is divided by 1 + this times the root of the area */
    const float *input;
    bool free_rim; /* outlets on the rim wear down too, and are no fixed base level */
} GullyStream;

bool gully_stream_step(GullyGround *ground, const GullyStream *stream, GullyError *error);

/* Writes K · area^exponent into the ground's `spare`. */
typedef struct GullyPowerJob {
    const GullyGround *ground;
    const GullyStream *stream;
} GullyPowerJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_power_span);

#endif
