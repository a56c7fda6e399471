/* A batch on a pool: passes until every slot has used up its quota. */
#include "kernels/droplets/pool/engine.h"

/* A run is long enough that a device seldom waits for the host, and short enough to cancel. */
enum { MOST_TICKS_IN_RUN = 16, STEPS_IN_RUN = 1 << 24 };

typedef struct Batch {
    GullyPoolPlan plan;
    const GullyPoolEngine *type;
    void *engine;            /* NULL if the surface has no cells */
    GullyTally tally, shown; /* now, and of the heights in the terrain */
    uint64_t passes;
    bool finished;
} Batch;

void gully_pool_batch_close(void *state) {
    Batch *batch = state;
    if (batch->engine) batch->type->close(batch->engine);
    gully_pool_plan_release(&batch->plan);
    gully_free(batch);
}

void *gully_pool_batch_open(const GullyJob *job, const GullyPoolEngine *engine, GullyError *error) {
    Batch *batch = gully_allocate(1, sizeof *batch, error);
    if (!batch || job->terrain->surface->triangle_count == 0) return batch;
    batch->type = engine;
    if (gully_pool_plan_init(&batch->plan, job, 0, error) &&
        (batch->engine = engine->open(&batch->plan, error)) &&
        gully_run_report(&job->run, "droplets", 0, error))
        return batch;
    gully_pool_batch_close(batch);
    return NULL;
}

/* 1 only when no drop is left. */
static double share_done(const Batch *batch) {
    const double total = (double)batch->plan.guard.droplets;
    const double done =
        (double)(batch->tally.of[GULLY_TALLY_DRAWN] - gully_live_drops(&batch->tally));
    return done < total ? done / total : 1;
}

static bool run_on(Batch *batch, GullyError *error) {
    const bool draining = batch->finished = share_done(batch) == 1;
    const int32_t ticks = gully_clampi(STEPS_IN_RUN / batch->plan.slot_count, 1, MOST_TICKS_IN_RUN);
    const GullyPoolRun run = {
        batch->passes, draining ? GULLY_PANEL_COLOURS : ticks * batch->plan.group_count, draining};
    batch->passes += (uint64_t)run.count;
    return batch->type->run(batch->engine, &run, &batch->tally, error);
}

bool gully_pool_batch_step(void *state, double until, GullyLedger *ledger, GullyError *error) {
    Batch *batch = state;
    if (!batch->engine) return true;
    bool working = true, going = true;
    while (working && going && !batch->finished && (until >= 1 || share_done(batch) < until)) {
        working = run_on(batch, error);
        going =
            working && gully_run_report(&batch->plan.job.run, "droplets", share_done(batch), error);
    }
    working = working && batch->type->show(batch->engine, NULL, error);
    if (working) batch->shown = batch->tally;
    gully_pool_book(&batch->plan, &batch->shown, ledger);
    return working && going;
}
