/* The live schedule. */
#include "kernels/droplets/job.h"
#include "kernels/droplets/pool/pool.h"

struct GullyRain {
    GullyPool pool;
    GullyPending changed;
};

GullyRain *gully_rain_create(GullyTerrain *terrain, const GullyDropletSettings *settings,
                             int32_t live_drops, const GullyRegistry *registry, const GullyRun *run,
                             GullyError *error) {
    if (live_drops < 1 || live_drops > GULLY_MAX_LIVE_DROPS) {
        gully_set_error(error, GULLY_INVALID, "live drops must be from 1 to %d, not %d",
                        GULLY_MAX_LIVE_DROPS, live_drops);
        return NULL;
    }
    if (terrain->surface->triangle_count == 0) {
        gully_set_error(error, GULLY_BAD_DATA, "rain needs a plane at least 2 vertices each walk");
        return NULL;
    }
    GullyJob job = {0};
    const GullyKernel *kernel = gully_job_prepare(&job, terrain, settings, registry, run, error);
    GullyRain *rain = kernel ? gully_allocate(1, sizeof *rain, error) : NULL;
    if (!rain) return NULL;
    const GullyWalk *usual = terrain->surface->mesh ? &gully_mesh_walk : &gully_chart_walk;
    if (!gully_pool_init(&rain->pool, &job, kernel->walk ? kernel->walk : usual, live_drops,
                         error) ||
        !gully_pending_init(&rain->changed, terrain->surface->vertex_count, error)) {
        gully_rain_destroy(rain);
        return NULL;
    }
    rain->pool.changed = &rain->changed;
    rain->pool.to_fall = settings->droplets > 0 ? (uint64_t)settings->droplets : UINT64_MAX;
    /* With no land, a counted rain would never finish. */
    rain->pool.counts_sea = true;
    for (uint32_t v = 0; rain->pool.counts_sea && v < terrain->surface->vertex_count; v++)
        rain->pool.counts_sea = !gully_guard_is_land(&rain->pool.guard, v) ||
                                (rain->pool.guard.rain && !(rain->pool.guard.rain[v] > 0));
    return rain;
}

void gully_rain_destroy(GullyRain *rain) {
    if (!rain) return;
    gully_pool_release(&rain->pool);
    gully_pending_release(&rain->changed);
    gully_free(rain);
}

GullyTick gully_rain_tick(GullyRain *rain) {
    gully_pending_clear(&rain->changed);
    gully_pool_tick(&rain->pool, false);
    GullyTick tick = {.changed = rain->changed.vertices,
                      .changed_count = rain->changed.count,
                      .live = rain->pool.live,
                      .finished = rain->pool.to_fall == 0 && rain->pool.live == 0};
    gully_pool_book(&rain->pool, &tick.ledger);
    return tick;
}

GullyDrop gully_rain_drop(const GullyRain *rain, int32_t slot) {
    const GullyPool *pool = &rain->pool;
    if (slot < 0 || slot >= pool->slot_count || !pool->slots[slot].live)
        return (GullyDrop){.age = -1};
    const GullySlot *drop = &pool->slots[slot];
    GullyDrop seen = {.position = pool->walk->position(pool->ground, &drop->spot),
                      .load = drop->droplet.load * pool->guard.mean_area,
                      .age = drop->droplet.age};
    for (int32_t k = 0; k < 4; k++)
        seen.height += drop->contact.weights[k] * pool->guard.heights[drop->contact.vertices[k]];
    return seen;
}
