#include "kernels/droplets/walk/walkers.h"
#include "kernels/droplets/job.h"
#include "kernels/droplets/shared/change.h"
#include "kernels/droplets/shared/limit.h"
#include "kernels/droplets/walk/mesh_walk.h"

bool gully_walkers_init(GullyWalkers *pool, const GullyJob *job, const GullyWalk *walk,
                        int32_t drops, GullyError *error) {
    const uint32_t vertices = job->terrain->surface->vertex_count;
    *pool = (GullyWalkers){
        .job = *job, .walk = walk, .slot_count = drops, .patches_across = 1, .patches_down = 1};
    pool->group = walk->edited ? 1 : gully_lock_step_limit(vertices);
    return gully_guard_init(&pool->guard, &pool->job, error) &&
           (pool->slots = gully_allocate((size_t)drops, sizeof *pool->slots, error)) &&
           (pool->packet = gully_allocate(1, sizeof *pool->packet, error)) &&
           gully_pending_init(&pool->due, vertices, error) &&
           gully_pending_init(&pool->raised, vertices, error) &&
           gully_pending_init(&pool->cuts, vertices, error) &&
           (pool->ground = walk->open(&pool->job, error));
}

void gully_walkers_release(GullyWalkers *pool) {
    if (pool->ground) pool->walk->close(pool->ground);
    gully_pending_release(&pool->due);
    gully_pending_release(&pool->cuts);
    gully_pending_release(&pool->raised);
    gully_free(pool->slots);
    gully_free(pool->packet);
    gully_guard_release(&pool->guard);
}

/* Maps the unit square onto the surface, evenly by area. */
static GullyVec3 point_at(const GullySurface *surface, double u, double v) {
    if (surface->radius == 0) {
        const double wrap = surface->border == GULLY_BORDER_WRAP;
        return gully_vec3(u * (surface->width + wrap * surface->cell_x),
                          v * (surface->height + wrap * surface->cell_y), 0);
    }
    float sine, cosine;
    vf_sincos((float)(2 * GULLY_PI * (u - 0.5)), &sine, &cosine);
    const double z = 2 * v - 1, across = sqrt(1 - z * z);
    return gully_scale(gully_unit(gully_vec3(across * (double)cosine, across * (double)sine, z)),
                       surface->radius);
}

/* Anywhere in the patch that the rain's sweep has reached. */
static GullyVec3 next_point(const GullyWalkers *pool, uint64_t seed) {
    const uint64_t across = pool->patches_across, patches = across * pool->patches_down;
    const uint64_t patch = (uint64_t)((double)pool->draws * pool->patches_per_drop) % patches;
    const uint64_t row = patch / across;
    return point_at(pool->job.terrain->surface,
                    ((double)(patch % across) + gully_random_unit(seed, 0)) / (double)across,
                    ((double)row + gully_random_unit(seed, 1)) / (double)pool->patches_down);
}

static uint32_t nearest_corner(const GullyContact *contact) {
    int32_t best = 0;
    for (int32_t k = 1; k < 4; k++) best = contact->weights[k] > contact->weights[best] ? k : best;
    return contact->vertices[best];
}

static void let_one_fall(GullyWalkers *pool, GullySlot *slot) {
    const GullyGuard *guard = &pool->guard;
    const uint64_t seed = gully_random(pool->job.physics.settings.seed, pool->draws);
    pool->walk->place(pool->ground, next_point(pool, gully_random(seed, 0)), &slot->spot,
                      &slot->contact);
    pool->draws++;
    const uint32_t vertex = nearest_corner(&slot->contact);
    const bool falls =
        !guard->rain || (float)gully_random_unit(seed, 1) * guard->wettest < guard->rain[vertex];
    slot->live = falls && gully_guard_is_land(guard, vertex);
    pool->to_fall -= slot->live || pool->counts_sea;
    pool->ledger.droplets += slot->live || (falls && pool->counts_sea);
    pool->live += slot->live;
    slot->droplet = gully_new_droplet((int32_t)(gully_random(seed, 2) & INT32_MAX));
    slot->last_contact = slot->contact;
}

static void fill_slots(GullyWalkers *pool) {
    /* A tick must stay short, even where there is no land to find. */
    int64_t tries = 16 * (int64_t)(pool->slot_count - pool->live) + 256;
    for (GullySlot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++)
        while (!slot->live && pool->to_fall > 0 && tries-- > 0) let_one_fall(pool, slot);
}

static float height_under(const GullyWalkers *pool, const GullyContact *contact) {
    const float *heights = pool->guard.heights, first = heights[contact->vertices[0]];
    float height = first - pool->job.lowest;
    for (int32_t k = 1; k < 4; k++)
        height += contact->weights[k] * (heights[contact->vertices[k]] - first);
    return height;
}

static GullyVec2 slope_under(const GullyWalkers *pool, const GullySlot *slot) {
    const GullyContact *contact = &slot->contact;
    if (pool->walk->slope) return pool->walk->slope(pool->ground, &slot->spot, contact);
    const float *heights = pool->guard.heights, first = heights[contact->vertices[0]];
    GullyVec2 slope = {0, 0};
    for (int32_t k = 1; k < 4; k++) {
        const float rise = heights[contact->vertices[k]] - first;
        slope.x += contact->slope_weights[k].x * rise,
            slope.y += contact->slope_weights[k].y * rise;
    }
    return slope;
}

/* Other drops have changed the ground since the last tick, so both heights are read now. */
static void sense(const GullyWalkers *pool, GullySlot *slot, GullyPacket *p, int32_t lane) {
    const GullyGuard *guard = &pool->guard;
    const float lowest = pool->job.lowest, before = height_under(pool, &slot->last_contact);
    const float softness = guard->softness ? guard->softness[nearest_corner(&slot->contact)] : 1;
    const GullyVec2 slope = slope_under(pool, slot);
    float height = height_under(pool, &slot->contact);
    slot->on_void = isnan(height + before + slope.x + slope.y);
    slot->at_sea = height <= guard->shore - lowest || softness < 0;
    if (slot->at_sea) height = fmaxf(height, guard->sea_level - lowest);
    gully_packet_set(p, lane, slot->droplet);
    p->rise[lane] = slot->droplet.age > 0 ? height - before : 0;
    p->height[lane] = height;
    p->slope_x[lane] = slope.x, p->slope_y[lane] = slope.y;
    p->softness[lane] = softness > 0 ? softness : 0;
    const GullyDropletSettings *settings = &pool->job.physics.settings;
    p->landed[lane] = -(slot->at_sea || dried_up(slot->droplet.age, slot->droplet.load,
                                                 settings->lifetime, settings->settle));
}

/* Asks the rule about up to a packet of slots. It changes nothing but those slots. */
static void decide(const GullyWalkers *pool, GullySlot *slots, int32_t count, GullyPacket *p) {
    int32_t lanes = 0;
    for (GullySlot *slot = slots; slot < slots + count; slot++)
        if (slot->live) sense(pool, slot, p, lanes++);
    pool->job.step(p, lanes, &pool->job.physics);
    lanes = 0;
    for (GullySlot *slot = slots; slot < slots + count; slot++) {
        if (!slot->live) continue;
        const int32_t lane = lanes++;
        const bool ends = slot->on_void || p->landed[lane];
        const GullyDropletSettings *settings = &pool->job.physics.settings;
        if (settings->settle &&
            settling(p->age[lane], settings->lifetime, p->heading_x[lane], p->heading_y[lane])) {
            p->amount[lane] += p->load[lane];
            p->load[lane] = 0;
        }
        slot->amount = slot->on_void ? 0 : p->amount[lane];
        slot->move = ends ? (GullyVec2){0, 0} : (GullyVec2){p->heading_x[lane], p->heading_y[lane]};
        if (!slot->on_void) slot->droplet = gully_packet_get(p, lane);
    }
}

/* Returns the amount that the ground took. */
static float touch_cell(GullyWalkers *pool, const GullyContact *contact, float amount) {
    float corners[4], shares[4];
    for (int32_t k = 0; k < 4; k++) corners[k] = pool->guard.heights[contact->vertices[k]];
    amount =
        level_cell(corners, contact->vertices[3] == contact->vertices[0] ? 3 : 4, amount, shares);
    for (int32_t k = 0; k < 4; k++) {
        const uint32_t vertex = contact->vertices[k];
        gully_pending_add(&pool->due, vertex, shares[k]);
        if (!pool->raised.listed[vertex]) pool->raised.volumes[vertex] = corners[k];
        gully_pending_list(&pool->raised, vertex);
    }
    return amount;
}

static void exchange(GullyWalkers *pool, GullySlot *slot) {
    const GullyContact *contact = &slot->last_contact;
    const bool brushed = pool->job.rule->brushed;
    float amount = slot->amount;
    if (amount > 0 || !brushed) {
        amount = touch_cell(pool, contact, amount);
        slot->droplet.load += slot->amount - amount;
    } else {
        for (int32_t k = 0; k < 4; k++)
            gully_pending_add(&pool->cuts, contact->vertices[k], amount * contact->weights[k]);
    }
    if (amount < 0)
        pool->ledger.eroded -= (double)amount;
    else
        pool->ledger.deposited += (double)amount;
}

/* Moves the drop. It changes nothing but the slot, whose `move` is 0 afterwards if the drop ended.
 */
static void advance(const GullyWalkers *pool, GullySlot *slot) {
    if (!slot->live || (slot->move.x == 0 && slot->move.y == 0)) return;
    slot->last_contact = slot->contact;
    if (pool->walk->move(pool->ground, &slot->spot, slot->move, &slot->contact)) {
        slot->droplet.age++;
        return;
    }
    slot->move = (GullyVec2){0, 0};
    slot->on_void = true;
}

static void retire(GullyWalkers *pool, GullySlot *slot) {
    pool->ledger.carried += (double)slot->droplet.load;
    pool->ledger.steps += (uint64_t)slot->droplet.age;
    slot->live = false;
    pool->live--;
}

static void apply(GullyWalkers *pool, GullyPending *pending) {
    gully_pending_apply(pending, &pool->guard, pool->job.run.isa, pool->changed, &pool->ledger);
}

static void take_back_excess(GullyWalkers *pool) {
    const GullyPending *raised = &pool->raised;
    float *heights = pool->guard.heights;
    double loads = 0, gains = 0;
    for (int32_t k = 0; k < pool->slot_count; k++)
        if (pool->slots[k].live) loads += (double)pool->slots[k].droplet.load;
    for (const uint32_t *v = raised->vertices; v < raised->vertices + raised->count; v++)
        gains += (double)(fmaxf(heights[*v] - raised->volumes[*v], 0) / pool->guard.mean_area) *
                 gully_surface_area(pool->guard.surface, *v);
    const float share = gully_book_excess(&pool->ledger, loads, gains);
    for (int32_t k = 0; k < pool->slot_count; k++) pool->slots[k].droplet.load *= 1 - share;
    for (const uint32_t *v = raised->vertices; v < raised->vertices + raised->count; v++)
        heights[*v] = taken_back(raised->volumes[*v], heights[*v], share);
}

void gully_walkers_flush(GullyWalkers *pool) {
    if (pool->cuts.count > 0) {
        gully_walk_brush(pool->ground, &pool->cuts);
        apply(pool, &pool->cuts);
    }
    if (pool->ledger.carried < 0) take_back_excess(pool);
    gully_pending_clear(&pool->raised);
}

static void step_group(GullyWalkers *pool, GullySlot *slots, int32_t count, GullyPacket *packet,
                       bool hold_cuts) {
    for (int32_t k = 0; k < count; k += GULLY_PACKET_LANES)
        decide(pool, slots + k, gully_mini(count - k, GULLY_PACKET_LANES), packet);

    bool edited = false;
    for (GullySlot *slot = slots; slot < slots + count; slot++) {
        if (!slot->live || slot->amount == 0) continue;
        exchange(pool, slot);
        edited = true;
    }

    for (int32_t k = 0; k < count; k++) advance(pool, slots + k);
    for (GullySlot *slot = slots; slot < slots + count; slot++)
        if (slot->live && slot->move.x == 0 && slot->move.y == 0) retire(pool, slot);
    apply(pool, &pool->due);
    if (!hold_cuts) gully_walkers_flush(pool);
    if (edited && pool->walk->edited) pool->walk->edited(pool->ground);
}

void gully_walkers_tick(GullyWalkers *pool, bool hold_cuts) {
    fill_slots(pool);
    for (int32_t first = 0; first < pool->slot_count; first += pool->group)
        step_group(pool, pool->slots + first, gully_mini(pool->group, pool->slot_count - first),
                   pool->packet, hold_cuts);
}

void gully_walkers_book(const GullyWalkers *pool, GullyLedger *ledger) {
    GullyLedger books = pool->ledger;
    for (const GullySlot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++)
        if (slot->live) {
            books.carried += (double)slot->droplet.load;
            books.steps += (uint64_t)slot->droplet.age;
        }
    gully_guard_book(&pool->guard, &books, ledger);
}

/* Rain that sweeps the surface patch by patch, once a round, finds its triangles in the cache.
 * Returns the droplets in a round. */
static double plan_sweep(GullyWalkers *pool) {
    enum { PATCH = 80, FEWEST_IN_A_PATCH = 16 };
    const GullySurface *surface = pool->job.terrain->surface;
    const double total = (double)pool->guard.droplets, patch = PATCH * surface->spacing;
    const double rounds = ceil(total / (gully_job_round(&pool->job) * surface->vertex_count));
    const double across =
        floor((surface->radius > 0 ? 5 * surface->radius : surface->width) / patch);
    const double down =
        floor((surface->radius > 0 ? 2.5 * surface->radius : surface->height) / patch);
    if (across * down > 1 && total >= FEWEST_IN_A_PATCH * across * down) {
        pool->patches_across = (uint64_t)across;
        pool->patches_down = (uint64_t)down;
        pool->patches_per_drop = rounds * across * down / total;
    }
    return total / rounds;
}

typedef struct Batch {
    GullyWalkers pool;
    double round;        /* droplets between two flushes */
    uint64_t flushed_at; /* what was left to fall at the last */
} Batch;

void gully_walkers_close(void *state) {
    gully_walkers_release(&((Batch *)state)->pool);
    gully_free(state);
}

void *gully_walkers_open(const GullyJob *job, const GullyWalk *walk, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    Batch *batch = gully_allocate(1, sizeof *batch, error);
    if (!batch || surface->triangle_count == 0) return batch;
    /* Few enough that what they walk on stays in the cache from tick to tick. */
    const int32_t drops =
        walk->edited ? 1 : gully_mini(32, gully_lock_step_limit(surface->vertex_count));
    GullyWalkers *pool = &batch->pool;
    if (!gully_walkers_init(pool, job, walk, drops, error) ||
        !gully_run_report(&job->run, "droplets", 0, error)) {
        gully_walkers_close(batch);
        return NULL;
    }
    batch->flushed_at = pool->to_fall = pool->guard.droplets;
    batch->round = plan_sweep(pool);
    pool->counts_sea = true;
    return batch;
}

static double share_done(const GullyWalkers *pool) {
    const double left = (double)pool->to_fall + pool->live;
    return left > 0 ? 1 - left / (double)pool->guard.droplets : 1;
}

bool gully_walkers_step(void *state, double until, GullyLedger *ledger, GullyError *error) {
    Batch *batch = state;
    GullyWalkers *pool = &batch->pool;
    if (!pool->slots) return true;
    bool going = true, flushed = true;
    /* It stops only at a flush, when the heights hold every cut. */
    while (going && share_done(pool) < (flushed ? until : 1)) {
        gully_walkers_tick(pool, !pool->walk->edited);
        flushed = (double)(batch->flushed_at - pool->to_fall) >= batch->round;
        if (flushed) {
            gully_walkers_flush(pool);
            batch->flushed_at = pool->to_fall;
        }
        going = gully_run_report(&pool->job.run, "droplets", share_done(pool), error);
    }
    gully_walkers_flush(pool);
    gully_walkers_book(pool, ledger);
    return going;
}
