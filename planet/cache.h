/* The inside of a GullyLod.
 *
 * Node n is the chunk in slot n. The six roots come first; the rest load and leave in families of
 * four siblings. A node that is split shows its family in its place.
 *
 * A node may split only once its supports are fully open: its parent, and the three neighbours of
 * its parent that touch it. They then stay open until it has merged. This one rule keeps patches
 * that touch within a level of each other, and lets them agree on how far their edges have morphed.
 */
#ifndef PLANET_CACHE_H
#define PLANET_CACHE_H

#include "planet/loaders.h"
#include <gully/lod.h>

enum { NO_NODE = -1, NO_FAMILY = -1, SUPPORTS = 4, MAX_FRAME_ERRORS = 64 };

/* The part of a cone, between two radii, that holds all that is ever drawn for a chunk. */
typedef struct Sector {
    GullyVec3 axis;
    double cosine, sine; /* of the angle from the axis to the furthest corner */
    double inner, outer;
    double ball_centre, ball_radius;     /* a sphere round it, centred on the axis */
    double horizon_cosine, horizon_sine; /* of the angle to the horizon, seen from `outer` */
} Sector;

typedef struct Node {
    Sector sector;
    float split_error; /* it must split once this many metres fill a pixel */
    float priority;    /* its own urgency, or that of the most urgent node that it supports */
    float morphed;     /* 0 to 1: how far its children have morphed away from it */
    uint32_t views;
    int32_t family;             /* its children, if they are resident or on their way */
    int32_t supports[SUPPORTS]; /* the first is its parent; NO_NODE where there is none */
    int32_t dependants;         /* the split nodes that it supports */
    bool split;
    bool cannot_split; /* at the finest level, or a child failed to load */
} Node;

typedef struct Family {
    int32_t parent;
    int32_t child_families; /* the families that its members have */
    int32_t older, newer;   /* the order of last use; `newer` also links the free families */
    uint64_t used;          /* the last update that wanted or drew it */
    int32_t around[9];      /* while it is shown: the parent and its neighbours, row by row */
    bool ready;
    bool announced; /* as arrivals */
} Family;

/* A view, ready for testing many sectors. */
typedef struct Frustum {
    GullyVec3 position;
    GullyVec3 sides[4]; /* the frustum's inward normals; zero to look every way */
    double focal_length;
    double horizon_cosine, horizon_sine;
} Frustum;

typedef struct Request {
    float priority;
    int32_t node;
} Request;

struct GullyLod {
    GullySource as_source; /* see gully_lod_source */
    const GullySource *source;
    GullyLodSettings settings;
    size_t bytes;
    int32_t family_count, slot_count;
    double occluder; /* the radius of a ball that lies wholly underground */

    Node *nodes;
    GullyChunkData *chunks;
    float *samples;
    Family *families;
    int32_t oldest, newest, first_free;
    int32_t *in_flight, in_flight_count; /* the families that are queued or loading */
    GullyLoaders *loaders;

    /* One update's working lists. */
    uint64_t clock;
    Frustum frusta[GULLY_LOD_MAX_VIEWS];
    int32_t frustum_count;
    int32_t *shown, shown_count; /* split nodes and patches, coarsest first */
    Request *requests;
    int32_t request_count;
    int32_t *queue;

    GullyLodFrame frame;
    GullyPatch *patches;
    int32_t *arrivals;
    GullyError errors[MAX_FRAME_ERRORS];
    bool roots_announced;
};

static inline int32_t first_member(int32_t family) { return GULLY_FACES + 4 * family; }
static inline int32_t family_of(int32_t node) { return (node - GULLY_FACES) / 4; }

/* view.c */
Sector gully_lod_sector(const GullyLod *lod, const GullyChunkData *data,
                        const GullyChunkData *parent);
Frustum gully_lod_frustum(const GullyLod *lod, const GullyLodView *view);
/* Sets the node's `views`, and its `priority` to its own urgency: above 1 it should split. */
void gully_lod_assess(const GullyLod *lod, Node *node);

/* slots.c */
void gully_lod_touch(GullyLod *lod, int32_t family);
/* Takes in the families that have loaded. */
void gully_lod_receive(GullyLod *lod);
/* Finds slots for the requests, highest priority first, and makes them the loaders' whole queue. */
void gully_lod_request(GullyLod *lod);

#endif
