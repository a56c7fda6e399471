/* Live rain on a pool: a tick is a pass for each group of drops. */
#include "kernels/droplets/pool/engine.h"
#include "kernels/droplets/pool/grid.h"

typedef struct Live {
    GullyPoolPlan plan;
    const GullyPoolEngine *type;
    void *engine;
    GullyTally tally;
    uint64_t passes;
    int64_t to_fall; /* in all */
    bool finished;
} Live;

void gully_pool_live_close(void *state) {
    Live *live = state;
    if (live->engine) live->type->close(live->engine);
    gully_pool_plan_release(&live->plan);
    gully_free(live);
}

void *gully_pool_live_open(const GullyJob *job, int32_t drops, const GullyPoolEngine *engine,
                           GullyError *error) {
    Live *live = gully_allocate(1, sizeof *live, error);
    if (!live) return NULL;
    live->type = engine;
    if (!gully_pool_plan_init(&live->plan, job, drops, error) ||
        !(live->engine = engine->open(&live->plan, error))) {
        gully_pool_live_close(live);
        return NULL;
    }
    /* With no land, a counted rain would never finish, so it all falls at once. */
    const int32_t counted = job->physics.settings.droplets;
    live->to_fall = counted == 0 ? INT64_MAX : live->plan.rains ? counted : 0;
    live->finished = live->to_fall == 0;
    return live;
}

static bool run_tick(Live *live, GullyError *error) {
    const GullyPoolRun run = {.first = live->passes, .count = live->plan.group_count};
    live->passes += (uint64_t)run.count;
    if (!live->type->run(live->engine, &run, &live->tally, error)) return false;
    live->finished = live->tally.of[GULLY_TALLY_ENDED] == live->to_fall;
    const GullyPoolRun drain = {
        .first = live->passes, .count = GULLY_PANEL_COLOURS, .draining = true};
    return !live->finished || live->type->run(live->engine, &drain, &live->tally, error);
}

bool gully_pool_live_tick(void *state, GullyTick *tick, GullyError *error) {
    Live *live = state;
    if ((!live->finished && !run_tick(live, error)) || !live->type->show(live->engine, tick, error))
        return false;
    tick->live = (int32_t)gully_live_drops(&live->tally);
    tick->finished = live->finished;
    gully_pool_book(&live->plan, &live->tally, &tick->ledger);
    if (live->to_fall == 0)
        tick->ledger.droplets = (uint64_t)live->plan.job.physics.settings.droplets;
    return true;
}

GullyDrop gully_pool_live_drop(void *state, int32_t slot) {
    Live *live = state;
    const GullyPool *pool = live->type->drops(live->engine, NULL);
    const int32_t tag = pool ? gully_drop_ints(pool, GULLY_DROP_TAG)[slot] : 0;
    if (tag == 0) return (GullyDrop){.age = -1};
    const double cell = 1 << pool->is.point;
    const GullyChartPoint place = {tag & GULLY_TAG_CHART,
                                   gully_drop_ints(pool, GULLY_DROP_X)[slot] / cell,
                                   gully_drop_ints(pool, GULLY_DROP_Y)[slot] / cell};
    GullyDrop drop = {.position = gully_chart_position(live->plan.guard.surface, place),
                      .load = gully_drop_floats(pool, GULLY_DROP_LOAD)[slot] *
                              live->plan.guard.mean_area,
                      .age = (tag >> GULLY_TAG_AGE) - 1};
    const int32_t i = (int32_t)place.i, j = (int32_t)place.j;
    const float u = (float)(place.i - i), v = (float)(place.j - j);
    for (int32_t c = 0; c < 4; c++)
        drop.height += (c % 2 ? u : 1 - u) * (c / 2 ? v : 1 - v) *
                       pool->heights[vertex_at(pool, place.chart, i + c % 2, j + c / 2)];
    return drop;
}

bool gully_pool_live_reload(void *state, GullyError *error) {
    Live *live = state;
    return live->type->reload(live->engine, error);
}
