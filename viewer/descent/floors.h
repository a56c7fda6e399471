/* The descent's ground, as the camera, the walker and the plants each need it. */
#ifndef VIEWER_DESCENT_FLOORS_H
#define VIEWER_DESCENT_FLOORS_H

#include "viewer/descent/globe.h"
#include <gully/collision.h>

/* Metres that the ground may be drawn above the walker's feet. */
#define FLOOR_SLACK 0.5

typedef struct Floors {
    const Globe *globe;
    const GullyLod *lod;
    GullyCollider *collider;
    Floor seen;    /* the ground or water as drawn, which is quick to ask anywhere */
    Floor solid;   /* the one to stand on */
    Floor planted; /* as drawn, with its true normal */
    FloraGround for_plants;
} Floors;

/* They point to one another, so they must not move afterwards. */
void floors_set(Floors *floors, const Globe *globe, const GullyLod *lod, GullyCollider *collider);
/* The highest that a mesh of 2^mesh cells a step may be at a point, while it morphs. */
double floors_highest_drawn(const Floors *floors, GullyVec3 point, int32_t mesh);

/* A chunk's lakes and rivers as they are drawn: NULL on a planet without a sea, which is dry. */
static inline const float *drawn_water(const GullySource *source, const GullyChunkData *data) {
    return isfinite(source->sea_level) ? gully_chunk_layer(source, data, GULLY_CHUNK_WATER) : NULL;
}

#endif
