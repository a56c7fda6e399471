/* A way for single drops to find the triangle under them. */
#ifndef KERNELS_DROPLETS_WALK_GROUND_H
#define KERNELS_DROPLETS_WALK_GROUND_H

#include "kernels/droplets/shared/metric.h"

/* Where a drop is. */
typedef struct GullySpot {
    GullyVec3 position, x_axis;
    uint32_t triangle;
} GullySpot;

/* The cell under a drop. A triangle repeats a corner, with no weight. */
typedef struct GullyContact {
    uint32_t vertices[4];
    float weights[4];
    GullyVec2 slope_weights[4]; /* each corner's part in the rise per cell */
} GullyContact;

/* Volumes that wait to be added to the ground, and the vertices that have one. */
typedef struct GullyPending {
    float *volumes;
    bool *listed;
    uint32_t *vertices, count;
} GullyPending;

static inline void gully_pending_list(GullyPending *pending, uint32_t vertex) {
    const uint32_t count = pending->count, fresh = !pending->listed[vertex];
    pending->vertices[count] = vertex;
    pending->listed[vertex] = true;
    pending->count = count + fresh;
}

static inline void gully_pending_add(GullyPending *pending, uint32_t vertex, float volume) {
    pending->volumes[vertex] += volume;
    gully_pending_list(pending, vertex);
}

typedef struct GullyWalk {
    void *(*open)(const GullyJob *job, GullyError *error);
    void (*close)(void *ground);

    void (*place)(const void *ground, GullyVec3 point, GullySpot *spot, GullyContact *contact);
    /* False if the drop has gone over an open rim. */
    bool (*move)(const void *ground, GullySpot *spot, GullyVec2 move, GullyContact *contact);
    /* NULL takes the slope from the contact's weights. */
    GullyVec2 (*slope)(const void *ground, const GullySpot *spot, const GullyContact *contact);

    /* If not NULL, drops move one at a time, and this is called after each change to the heights.
     */
    void (*edited)(void *ground);
} GullyWalk;

#endif
