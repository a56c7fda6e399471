/* Trees, grass and props round the eye: scattered chunk by chunk as they come into view, and drawn
 * as instances whose models are simpler, and fewer, with distance. */
#ifndef VIEWER_WORLD_FLORA_H
#define VIEWER_WORLD_FLORA_H

#include "viewer/viewer.h"
#include <gully/scatter.h>

typedef struct FloraStats {
    int64_t drawn[GULLY_KIND_COUNT];
    int64_t by_level[GULLY_MODEL_LEVELS];
    int64_t triangles;
    bool pending; /* some chunks have yet to be scattered */
} FloraStats;

/* For a floor that is finer than the world, and changes. Both get the floor's `user`. */
typedef struct FloraGround {
    bool (*bears)(void *user, const GullyInstance *plant, FloorHit hit);
    /* Plants are set down again when this has grown at the middle of their chunk. */
    int32_t (*level)(void *user, GullyVec3 point);
} FloraGround;

typedef struct FloraOptions {
    const View *view;
    const Floor *floor;
    bool kinds[GULLY_KIND_COUNT];
    double reach;              /* multiplies every distance */
    bool complete;             /* scatter all that is in view now, however long it takes */
    const FloraGround *ground; /* or NULL */
} FloraOptions;

typedef struct Flora Flora;

/* The world and its scatter must outlive it. */
Flora *flora_create(const GullyWorld *world, const GullyScatter *scatter, GullyError *error);
void flora_destroy(Flora *flora);
/* Metres: the farthest that a kind is drawn, at a reach of 1. */
double flora_sight(const GullyWorld *world, GullySpeciesKind kind);
bool flora_draw(Flora *flora, const FloraOptions *options, FloraStats *stats, GullyError *error);

#endif
