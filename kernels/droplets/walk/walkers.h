/* Drops that walk on triangles, one step a tick: the schedule of the mesh and naive kernels. */
#ifndef KERNELS_DROPLETS_WALK_WALKERS_H
#define KERNELS_DROPLETS_WALK_WALKERS_H

#include "kernels/droplets/live.h"
#include "kernels/droplets/shared/droplet.h"
#include "kernels/droplets/shared/guard.h"
#include "kernels/droplets/walk/ground.h"

typedef struct GullySlot {
    bool live;
    bool at_sea, on_void;
    GullyDroplet droplet;
    GullySpot spot;
    GullyContact contact, last_contact;
    float amount;
    GullyVec2 move;
} GullySlot;

typedef struct GullyWalkers {
    GullyJob job;
    GullyGuard guard;
    const GullyWalk *walk;
    void *ground;
    GullySlot *slots;
    GullyPacket *packet;
    int32_t slot_count, live;
    int32_t group;   /* drops in lock-step */
    bool counts_sea; /* whether a drop that falls in the sea is one of `to_fall` */
    uint64_t to_fall, draws;
    uint64_t patches_across, patches_down; /* that the rain sweeps in turn */
    double patches_per_drop;
    GullyPending due;      /* added when the group has stepped */
    GullyPending cuts;     /* still to be brushed */
    GullyPending raised;   /* since the last brushing; its volumes are the heights before */
    GullyPending *changed; /* NULL, or where to list the vertices that change */
    GullyLedger ledger;    /* in metres over a mean cell */
} GullyWalkers;

/* Release it whether or not this succeeds. */
bool gully_walkers_init(GullyWalkers *pool, const GullyJob *job, const GullyWalk *walk,
                        int32_t drops, GullyError *error);
void gully_walkers_release(GullyWalkers *pool);

/* Fills the empty slots and moves every drop once. With `hold_cuts`, brushed cuts may wait for
 * gully_walkers_flush. */
void gully_walkers_tick(GullyWalkers *pool, bool hold_cuts);
void gully_walkers_flush(GullyWalkers *pool);
/* Adds the books so far, in m³; live drops' loads count as carried. */
void gully_walkers_book(const GullyWalkers *pool, GullyLedger *ledger);

/* The batch schedule for a kernel that has no tiles, as GullyKernel describes it. */
void *gully_walkers_open(const GullyJob *job, const GullyWalk *walk, GullyError *error);
bool gully_walkers_step(void *state, double until, GullyLedger *ledger, GullyError *error);
void gully_walkers_close(void *state);

/* Live rain, as GullyLive describes it. */
void *gully_walkers_live_open(const GullyJob *job, int32_t drops, const GullyWalk *walk,
                              GullyError *error);
bool gully_walkers_live_tick(void *state, GullyTick *tick, GullyError *error);
GullyDrop gully_walkers_live_drop(void *state, int32_t slot);
void gully_walkers_live_close(void *state);

bool gully_pending_init(GullyPending *pending, uint32_t vertex_count, GullyError *error);
/* Adds the volumes to the ground and clears them. Lists what changes in `changed`, if not NULL. */
void gully_pending_apply(GullyPending *pending, const GullyGuard *guard, GullyIsa isa,
                         GullyPending *changed, GullyLedger *ledger);
/* Empties one that lists vertices without volumes. */
void gully_pending_clear(GullyPending *pending);
void gully_pending_release(GullyPending *pending);

#endif
