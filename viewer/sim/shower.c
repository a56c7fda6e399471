#include "viewer/sim/shower.h"
#include "viewer/sim/tiles.h"
#include <gully/kernel.h>
#include <pthread.h>
#include <string.h>

enum { MOST_TICKS_OWED = 8, MOST_TILES_COLLECTED = 1024, FIRST_SLOW_BATCH = 8 };

/* Slow kernels get batches that last about this long, so that their work shows. */
#define SLOW_BATCH_SECONDS 0.1

/* Droplets a vertex between two hand-overs: more waste less on setting up, and fewer show sooner.
 */
#define MOST_BATCH_RAIN 0.5
#define LEAST_BATCH_RAIN 0.125
#define BATCH_DROPLETS 1e6
#define NAIVE_VISITS 5e7 /* of a vertex, in a tick */

struct Shower {
    GullyTerrain *terrain;
    Forecast forecast;
    Tiling tiling;

    /* The shower's thread alone */
    GullyRain *rain;
    GullyLedger rain_ledger; /* as of the last tick */
    uint64_t batches;
    int32_t slow_batch; /* droplets; 0 on the tiled kernels */
    uint8_t *touched;
    Trails trails;
    Tally tally;

    pthread_mutex_t orders_lock;
    pthread_cond_t orders_changed;
    int32_t ticks_owed;
    bool asked, working, stopped;

    pthread_mutex_t tray_lock;
    float *tray;
    uint8_t *waiting;
    int32_t next_collected;
    Trails tray_trails;
    Tally tray_tally;
};

void ledger_add(GullyLedger *sum, const GullyLedger *part, double sign) {
    sum->eroded += sign * part->eroded;
    sum->deposited += sign * part->deposited;
    sum->carried += sign * part->carried;
    sum->uplifted += sign * part->uplifted;
    sum->droplets += sign > 0 ? part->droplets : -part->droplets;
    sum->steps += sign > 0 ? part->steps : -part->steps;
}

void tally_move(Tally *to, Tally *from) {
    ledger_add(&to->ledger, &from->ledger, 1);
    to->simulate += from->simulate;
    to->prepare += from->prepare;
    *from = (Tally){0};
}

static void catch_up(Trails *to, const Trails *from) {
    if (from->ticks - to->ticks > TRAIL_TICKS) to->ticks = from->ticks - TRAIL_TICKS;
    for (to->drops = from->drops; to->ticks < from->ticks; to->ticks++)
        memcpy(to->marks[to->ticks % TRAIL_TICKS], from->marks[to->ticks % TRAIL_TICKS],
               (size_t)from->drops * sizeof(DropMark));
}

int32_t shower_most_drops(const char *kernel, const GullySurface *surface) {
    const double most =
        strcmp(kernel, "naive") == 0 ? NAIVE_VISITS / surface->vertex_count : HUGE_VAL;
    return (int32_t)gully_clamp(most, 1, GULLY_MAX_LIVE_DROPS);
}

Shower *shower_create(GullyTerrain *terrain, const Forecast *forecast, GullyError *error) {
    Shower *shower = gully_allocate(1, sizeof *shower, error);
    if (!shower) return NULL;
    shower->terrain = terrain;
    shower->forecast = *forecast;
    shower->forecast.droplets.droplets = 0;
    shower->tiling = tiling_of(terrain->surface);
    shower->forecast.live_drops = gully_mini(
        forecast->live_drops, shower_most_drops(forecast->droplets.kernel, terrain->surface));
    shower->trails.drops = gully_mini(shower->forecast.live_drops, TRAIL_DROPS);
    pthread_mutex_init(&shower->orders_lock, NULL);
    pthread_mutex_init(&shower->tray_lock, NULL);
    pthread_cond_init(&shower->orders_changed, NULL);
    shower->touched = gully_allocate(2, (size_t)shower->tiling.count, error);
    if (!shower->touched) {
        shower_destroy(shower);
        return NULL;
    }
    shower->waiting = shower->touched + shower->tiling.count;
    return shower;
}

void shower_destroy(Shower *shower) {
    if (!shower) return;
    pthread_mutex_destroy(&shower->orders_lock);
    pthread_mutex_destroy(&shower->tray_lock);
    pthread_cond_destroy(&shower->orders_changed);
    gully_free(shower->touched);
    gully_free(shower->tray);
    gully_free(shower);
}

static void tick(Shower *shower) {
    const double start = gully_seconds();
    const GullyTick result = gully_rain_tick(shower->rain);
    const double ticked = gully_seconds();
    ledger_add(&shower->tally.ledger, &shower->rain_ledger, -1);
    ledger_add(&shower->tally.ledger, &result.ledger, 1);
    shower->rain_ledger = result.ledger;

    /* Past a few vertices a tile, comparing every tile costs less than looking each one up. */
    if (result.changed_count > 64 * (uint32_t)shower->tiling.count)
        memset(shower->touched, 1, (size_t)shower->tiling.count);
    else
        for (uint32_t k = 0; k < result.changed_count; k++)
            shower->touched[tiling_find(&shower->tiling, result.changed[k])] = 1;

    DropMark *marks = shower->trails.marks[shower->trails.ticks++ % TRAIL_TICKS];
    for (int32_t slot = 0; slot < shower->trails.drops; slot++) {
        const GullyDrop drop = gully_rain_drop(shower->rain, slot);
        marks[slot] = (DropMark){(float)drop.position.x, (float)drop.position.y,
                                 (float)drop.position.z, drop.height, drop.age};
    }
    shower->tally.simulate += ticked - start;
    shower->tally.prepare += gully_seconds() - ticked;
}

static bool pour(Shower *shower, const GullyRun *run, GullyError *error) {
    GullyDropletSettings settings = shower->forecast.droplets;
    settings.seed = gully_random(settings.seed, shower->batches++);
    settings.rain = gully_clamp(BATCH_DROPLETS / shower->tiling.vertex_count, LEAST_BATCH_RAIN,
                                MOST_BATCH_RAIN);
    settings.droplets = shower->slow_batch;
    const double start = gully_seconds();
    const bool poured = gully_erode_droplets(shower->terrain, &settings, shower->forecast.registry,
                                             run, &shower->tally.ledger, error);
    const double seconds = gully_seconds() - start;
    shower->tally.simulate += seconds;
    memset(shower->touched, 1, (size_t)shower->tiling.count);
    if (shower->slow_batch)
        shower->slow_batch =
            (int32_t)gully_clamp(shower->slow_batch * fmin(SLOW_BATCH_SECONDS / seconds, 4), 1,
                                 MOST_BATCH_RAIN * shower->tiling.vertex_count);
    return poured;
}

static void hand_over(Shower *shower) {
    pthread_mutex_lock(&shower->tray_lock);
    const double start = gully_seconds();
    tiling_copy_changes(&shower->tiling, shower->touched, shower->terrain->heights, shower->tray);
    for (int32_t t = 0; t < shower->tiling.count; t++) shower->waiting[t] |= shower->touched[t];
    memset(shower->touched, 0, (size_t)shower->tiling.count);
    catch_up(&shower->tray_trails, &shower->trails);
    shower->tally.prepare += gully_seconds() - start;
    tally_move(&shower->tray_tally, &shower->tally);
    pthread_mutex_unlock(&shower->tray_lock);
}

typedef struct Orders {
    bool asked, stopped;
    int32_t ticks;
} Orders;

static Orders await_orders(Shower *shower) {
    const bool restless = shower->forecast.full_speed && !shower->forecast.lock_step;
    pthread_mutex_lock(&shower->orders_lock);
    shower->working = false;
    pthread_cond_broadcast(&shower->orders_changed);
    while (!shower->asked && !shower->stopped && !restless)
        pthread_cond_wait(&shower->orders_changed, &shower->orders_lock);
    const Orders orders = {shower->asked, shower->stopped, shower->ticks_owed};
    shower->working = true;
    shower->asked = false;
    shower->ticks_owed = 0;
    pthread_mutex_unlock(&shower->orders_lock);
    return orders;
}

static bool fall(Shower *shower, const GullyRun *run, GullyError *error) {
    for (Orders orders; !(orders = await_orders(shower)).stopped;) {
        if (shower->forecast.full_speed && !pour(shower, run, error)) return false;
        const double deadline = gully_seconds() + SLOW_BATCH_SECONDS;
        for (int32_t k = 0; k < orders.ticks; k++)
            if (k == 0 || shower->forecast.lock_step || gully_seconds() < deadline) tick(shower);
        if (orders.asked) hand_over(shower);
    }
    return true;
}

static bool prepare(Shower *shower, const GullyRun *run, GullyError *error) {
    const Forecast *forecast = &shower->forecast;
    GullyDropletPlan plan;
    if (!gully_droplet_plan(shower->terrain->surface, &forecast->droplets, forecast->registry, run,
                            &plan, error))
        return false;
    if (!gully_kernel_find(forecast->registry, plan.kernel, error)->charts_only)
        shower->slow_batch = FIRST_SLOW_BATCH;
    const size_t count = shower->tiling.vertex_count;
    shower->tray = gully_allocate(count, sizeof(float), error);
    if (!shower->tray) return false;
    memcpy(shower->tray, shower->terrain->heights, count * sizeof(float));
    shower->rain = gully_rain_create(shower->terrain, &forecast->droplets, forecast->live_drops,
                                     forecast->registry, run, error);
    return shower->rain != NULL;
}

bool shower_run(void *user, const GullyRun *run, GullyError *error) {
    Shower *shower = user;
    const bool fell = prepare(shower, run, error) && fall(shower, run, error);
    if (shower->rain) hand_over(shower);
    gully_rain_destroy(shower->rain);
    shower_stop(shower);
    return fell;
}

void shower_stop(Shower *shower) {
    pthread_mutex_lock(&shower->orders_lock);
    shower->stopped = true;
    pthread_cond_broadcast(&shower->orders_changed);
    pthread_mutex_unlock(&shower->orders_lock);
}

void shower_ask(Shower *shower, int32_t ticks) {
    pthread_mutex_lock(&shower->orders_lock);
    shower->asked = true;
    shower->ticks_owed = gully_mini(shower->ticks_owed + ticks, MOST_TICKS_OWED);
    pthread_cond_broadcast(&shower->orders_changed);
    pthread_mutex_unlock(&shower->orders_lock);
}

void shower_wait(Shower *shower) {
    pthread_mutex_lock(&shower->orders_lock);
    while ((shower->asked || shower->working) && !shower->stopped)
        pthread_cond_wait(&shower->orders_changed, &shower->orders_lock);
    pthread_mutex_unlock(&shower->orders_lock);
}

bool shower_collect(Shower *shower, float *heights, uint8_t *changed_tiles, Trails *trails,
                    Tally *tally) {
    memset(changed_tiles, 0, (size_t)shower->tiling.count);
    if (pthread_mutex_trylock(&shower->tray_lock) != 0) return false;
    const double start = gully_seconds();
    int32_t taken = 0;
    for (int32_t turn = 0; turn < shower->tiling.count && taken < MOST_TILES_COLLECTED; turn++) {
        const int32_t t = shower->next_collected;
        shower->next_collected = (t + 1) % shower->tiling.count;
        taken += changed_tiles[t] = shower->waiting[t];
        shower->waiting[t] = 0;
    }
    if (taken) tiling_copy_changes(&shower->tiling, changed_tiles, shower->tray, heights);
    catch_up(trails, &shower->tray_trails);
    tally_move(tally, &shower->tray_tally);
    tally->prepare += gully_seconds() - start;
    pthread_mutex_unlock(&shower->tray_lock);
    return taken < MOST_TILES_COLLECTED;
}
