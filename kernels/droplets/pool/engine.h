/* What runs a pool's passes: the CPU's threads, or a device. */
#ifndef KERNELS_DROPLETS_POOL_ENGINE_H
#define KERNELS_DROPLETS_POOL_ENGINE_H

#include "kernels/droplets/live.h"
#include "kernels/droplets/pool/plan.h"

typedef struct GullyPoolEngine {
    /* The plan outlives it. Live rain also lists the vertices that change. */
    void *(*open)(const GullyPoolPlan *plan, GullyError *error);
    void (*close)(void *engine);
    /* `tally` gets the books since it opened. */
    bool (*run)(void *engine, const GullyPoolRun *run, GullyTally *tally, GullyError *error);
    /* Leaves the heights in the terrain. Live rain passes a tick, whose list of changes is set. */
    bool (*show)(void *engine, GullyTick *tick, GullyError *error);
    /* The pool with its drops in the host's memory, until the next run; or NULL. */
    const GullyPool *(*drops)(void *engine, GullyError *error);
    /* Takes the heights from the terrain again. NULL if it works on them in place. */
    bool (*reload)(void *engine, GullyError *error);
} GullyPoolEngine;

extern const GullyPoolEngine gully_cpu_engine, gully_opencl_engine;

/* A batch on an engine, as GullyKernel describes it. */
void *gully_pool_batch_open(const GullyJob *job, const GullyPoolEngine *engine, GullyError *error);
bool gully_pool_batch_step(void *state, double until, GullyLedger *ledger, GullyError *error);
void gully_pool_batch_close(void *state);

/* Live rain on an engine, as GullyLive describes it. */
void *gully_pool_live_open(const GullyJob *job, int32_t drops, const GullyPoolEngine *engine,
                           GullyError *error);
bool gully_pool_live_tick(void *state, GullyTick *tick, GullyError *error);
GullyDrop gully_pool_live_drop(void *state, int32_t slot);
bool gully_pool_live_reload(void *state, GullyError *error);
void gully_pool_live_close(void *state);

#endif
