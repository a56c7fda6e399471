/* What droplets may do to each vertex: the sea, open edges and the control layers. */
#ifndef KERNELS_DROPLETS_SHARED_GUARD_H
#define KERNELS_DROPLETS_SHARED_GUARD_H

#include <gully/kernel.h>

/* How high a deposit may lift the ground. */
typedef struct GullyCeiling {
    float kept_from, sea_level; /* ground between these heights stays sea */
    float summit;
} GullyCeiling;

typedef struct GullyGuard {
    float *heights;
    float datum;     /* the lowest land, from which a window measures heights */
    float base;      /* no cut goes below this, or `floors` where there are any */
    float sea_level; /* the water's surface, where a droplet lands */
    float shore;     /* ground at or below this is sea; -INFINITY if a mask says so instead */
    GullyCeiling ceiling;
    float slack; /* how far an edge may stand above the ground beside it */
    float mean_area;
    const GullySurface *surface;

    /* By vertex; NULL where not needed. */
    float *floors;
    float *softness; /* 0 to 1, or -1 where the mask has sea */
    const float *protect, *rain;
    bool rim_floors_only; /* `floors` is `base` everywhere else */

    float wettest; /* a droplet that would fall on a vertex does so with chance rain / wettest */
    uint64_t droplets; /* how many would fall, to leave the job's number after that */
} GullyGuard;

bool gully_guard_init(GullyGuard *guard, const GullyJob *job, GullyError *error);
void gully_guard_release(GullyGuard *guard);

static inline bool gully_guard_is_land(const GullyGuard *guard, uint32_t vertex) {
    return guard->heights[vertex] > guard->shore &&
           !(guard->softness && guard->softness[vertex] < 0);
}

/* Whether `floors` holds this vertex up because it lies on an open edge. */
static inline bool gully_guard_holds(const GullyGuard *guard, uint32_t vertex) {
    return guard->floors[vertex] > guard->base && guard->floors[vertex] < INFINITY;
}

/* Lets such a vertex follow the ground down, once that has found another way to drain. */
void gully_guard_loosen(const GullyGuard *guard, uint32_t vertex);

/* Adds a ledger in metres over a mean cell to one in m³. */
void gully_guard_book(const GullyGuard *guard, const GullyLedger *part, GullyLedger *total);

#endif
