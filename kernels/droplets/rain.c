/* Live rain, on whichever kernel's way of running it. */
#include "kernels/droplets/job.h"
#include "kernels/droplets/live.h"

struct GullyRain {
    const GullyLive *live;
    void *state;
    int32_t slot_count;
    GullyLedger ledger; /* as of the last whole tick */
    GullyError failure;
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
        gully_set_error(error, GULLY_BAD_DATA, "rain needs a plane at least 2 vertices each way");
        return NULL;
    }
    GullyJob job = {0};
    const GullyKernel *kernel = gully_job_prepare(&job, terrain, settings, registry, run, error);
    GullyRain *rain = kernel ? gully_allocate(1, sizeof *rain, error) : NULL;
    if (!rain) return NULL;
    rain->live = gully_live_of(kernel, terrain->surface);
    rain->slot_count = live_drops;
    rain->state = rain->live->open(&job, live_drops, error);
    if (rain->state) return rain;
    gully_free(rain);
    return NULL;
}

void gully_rain_destroy(GullyRain *rain) {
    if (rain) rain->live->close(rain->state);
    gully_free(rain);
}

GullyTick gully_rain_tick(GullyRain *rain) {
    GullyTick tick = {0};
    if (rain->failure.status != GULLY_OK || !rain->live->tick(rain->state, &tick, &rain->failure))
        return (GullyTick){.finished = true, .ledger = rain->ledger, .error = &rain->failure};
    rain->ledger = tick.ledger;
    return tick;
}

bool gully_rain_reload(GullyRain *rain, GullyError *error) {
    return !rain->live->reload || rain->live->reload(rain->state, error);
}

GullyDrop gully_rain_drop(const GullyRain *rain, int32_t slot) {
    if (slot < 0 || slot >= rain->slot_count) return (GullyDrop){.age = -1};
    return rain->live->drop(rain->state, slot);
}
