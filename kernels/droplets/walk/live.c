/* Live rain on triangles. */
#include "kernels/droplets/walk/walkers.h"

typedef struct Live {
    GullyWalkers walkers;
    GullyPending changed;
} Live;

void gully_walkers_live_close(void *state) {
    Live *live = state;
    gully_walkers_release(&live->walkers);
    gully_pending_release(&live->changed);
    gully_free(live);
}

void *gully_walkers_live_open(const GullyJob *job, int32_t drops, const GullyWalk *walk,
                              GullyError *error) {
    const uint32_t count = job->terrain->surface->vertex_count;
    Live *live = gully_allocate(1, sizeof *live, error);
    if (!live) return NULL;
    GullyWalkers *walkers = &live->walkers;
    if (!gully_walkers_init(walkers, job, walk, drops, error) ||
        !gully_pending_init(&live->changed, count, error)) {
        gully_walkers_live_close(live);
        return NULL;
    }
    const int32_t counted = job->physics.settings.droplets;
    walkers->changed = &live->changed;
    walkers->to_fall = counted > 0 ? (uint64_t)counted : UINT64_MAX;
    /* With no land, a counted rain would never finish. */
    walkers->counts_sea = true;
    for (uint32_t v = 0; walkers->counts_sea && v < count; v++)
        walkers->counts_sea = !gully_guard_is_land(&walkers->guard, v) ||
                              (walkers->guard.rain && !(walkers->guard.rain[v] > 0));
    return live;
}

bool gully_walkers_live_tick(void *state, GullyTick *tick, GullyError *error) {
    (void)error;
    Live *live = state;
    gully_pending_clear(&live->changed);
    gully_walkers_tick(&live->walkers, false);
    tick->changed = live->changed.vertices;
    tick->changed_count = live->changed.count;
    tick->live = live->walkers.live;
    tick->finished = live->walkers.to_fall == 0 && live->walkers.live == 0;
    gully_walkers_book(&live->walkers, &tick->ledger);
    return true;
}

GullyDrop gully_walkers_live_drop(void *state, int32_t slot) {
    const GullyWalkers *walkers = &((const Live *)state)->walkers;
    const GullySlot *drop = &walkers->slots[slot];
    if (!drop->live) return (GullyDrop){.age = -1};
    GullyDrop seen = {.position = drop->spot.position,
                      .load = drop->droplet.load * walkers->guard.mean_area,
                      .age = drop->droplet.age};
    for (int32_t k = 0; k < 4; k++)
        seen.height += drop->contact.weights[k] * walkers->guard.heights[drop->contact.vertices[k]];
    return seen;
}
