/* A pool's tables and the order of its passes, which are the same wherever it runs. */
#ifndef KERNELS_DROPLETS_POOL_PLAN_H
#define KERNELS_DROPLETS_POOL_PLAN_H

#include "kernels/droplets/pool/state.h"
#include "kernels/droplets/shared/guard.h"
#include "kernels/droplets/shared/metric.h"

/* The bytes in each of a pool's arrays; 0 for one that it does without. */
typedef struct GullyPoolSizes {
#define ARRAY(Type, name) size_t name;
    GULLY_POOL_ARRAYS(ARRAY)
#undef ARRAY
} GullyPoolSizes;

typedef struct GullyPoolPlan {
    GullyJob job;
    GullyGuard guard;
    GullyMetrics metrics;
    GullyPool pool; /* the arrays that start as zeros are NULL, for an engine to make */
    GullyPoolSizes sizes;
    int32_t slot_count;
    int32_t group, group_count; /* slots in a pass, and passes in a tick */
    int32_t brush_gap;          /* passes from brushing one colour to the next */
    int32_t colour_starts[GULLY_PANEL_COLOURS + 1];
    int32_t held_count, held_slice; /* in all, and loosened in each pass */
    bool rains;                     /* some land is not dry */
} GullyPoolPlan;

/* `live_drops` is 0 for a batch. Release it whether or not this succeeds. */
bool gully_pool_plan_init(GullyPoolPlan *plan, const GullyJob *job, int32_t live_drops,
                          GullyError *error);
void gully_pool_plan_release(GullyPoolPlan *plan);
/* Fills the plan's panels and taps, and the constants that size them. */
bool gully_pool_plan_panels(GullyPoolPlan *plan, GullyError *error);

/* Some passes in a row. */
typedef struct GullyPoolRun {
    uint64_t first;
    int32_t count;
    bool draining; /* no drop is left: each pass only brushes the next colour */
} GullyPoolRun;

GullyPoolPass gully_pool_pass(const GullyPoolPlan *plan, const GullyPoolRun *run, int32_t index);

/* Adds a tally to a ledger. Whatever the ground has lost counts as carried. */
void gully_pool_book(const GullyPoolPlan *plan, const GullyTally *tally, GullyLedger *ledger);

static inline int64_t gully_live_drops(const GullyTally *tally) {
    return tally->of[GULLY_TALLY_STARTED] - tally->of[GULLY_TALLY_ENDED];
}

#endif
