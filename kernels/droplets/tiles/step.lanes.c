/* One step of a packet in a window. Each pass is a short loop over all the droplets, so that the
 * CPU overlaps many of them; all have read the ground before any writes to it. */
#include "kernels/droplets/shared/limit.h"
#include "kernels/droplets/tiles/pairs.h"
#include "kernels/droplets/tiles/visit.h"

/* A droplet crosses about one entry of the table in this many steps. */
enum { METRIC_LIFE = 4 };

static void find_cells(GullyVisit *restrict visit, int32_t count) {
    int32_t *now = visit->cells[!visit->last].first;
    const VInt stride = vi_set(visit->tile->stride);
    for (int32_t k = 0; k < count; k += LANES) {
        const VInt column = vi_from_float(vf_load(visit->x + k));
        const VInt row = vi_from_float(vf_load(visit->y + k));
        vi_store(now + k, vi_add(vi_mul(row, stride), column));
    }
}

GULLY_LANES_INLINE VInt table_place(const GullyMetrics *metrics, VFloat place, int32_t corner) {
    const VFloat scaled = vf_mul_add(place, vf_set(metrics->per_cell),
                                     vf_set((float)corner * metrics->per_cell + metrics->origin));
    return vi_from_float(vf_clamp(scaled, vf_set(0), vf_set((float)(metrics->side - 1))));
}

static void find_metrics(GullyVisit *restrict visit, int32_t count) {
    const GullyMetrics metrics = visit->tiling->metrics;
    const GullyRect window = visit->tile->window;
    for (int32_t k = 0; k < count; k += LANES) {
        const VInt column = table_place(&metrics, vf_load(visit->x + k), window.left);
        const VInt row = table_place(&metrics, vf_load(visit->y + k), window.top);
        vi_store(visit->target + k, vi_shl(vi_add(vi_mul(row, vi_set(metrics.side)), column), 2));
    }
    const float *table = (const float *)metrics.table;
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat ix, iy, jx, jy;
        load_pairs(table, visit->target + k, &ix, &iy);
        load_pairs(table + 2, visit->target + k, &jx, &jy);
        vf_store(visit->ix + k, ix);
        vf_store(visit->iy + k, iy);
        vf_store(visit->jx + k, jx);
        vf_store(visit->jy + k, jy);
    }
}

/* A droplet that has reached a void takes its load over the edge, and does nothing more. */
static void lose_in_voids(GullyVisit *visit) {
    GullyPacket *p = &visit->packet;
    VMask solid = vm_from_int(vi_set(-1));
    for (int32_t k = 0; k < visit->count; k += LANES)
        solid = vm_and(solid, vf_eq(vf_load(p->height + k), vf_load(p->height + k)));
    if (vm_bits(vm_not(solid)) == 0) return;
    for (int32_t k = 0; k < visit->count; k++) {
        if (!isnan(p->height[k])) continue;
        visit->tile->ledger.carried += (double)p->load[k];
        p->load[k] = p->rise[k] = p->slope_x[k] = p->slope_y[k] = p->height[k] = 0;
        p->landed[k] = -1;
    }
}

GULLY_LANES_INLINE void load_corners(const float *heights, int32_t stride, const int32_t *cells,
                                     VFloat corners[4]) {
    load_pairs(heights, cells, &corners[0], &corners[1]);
    load_pairs(heights + stride, cells, &corners[2], &corners[3]);
}

GULLY_LANES_INLINE VFloat nearest_softness(const GullyVisit *visit, VInt cell, VFloat u, VFloat v) {
    const VMask right = vf_gt(u, vf_set(0.5F)), down = vf_gt(v, vf_set(0.5F));
    const VInt across = vi_sub(cell, vi_from_mask(right));
    return vf_gather(visit->softness,
                     vi_add(across, vi_and(vi_from_mask(down), vi_set(visit->tile->stride))));
}

GULLY_LANES_INLINE VFloat fraction_of(VFloat place) {
    return vf_sub(place, vf_from_int(vi_from_float(place)));
}

GULLY_LANES_INLINE void sense(GullyVisit *restrict visit, int32_t count, bool square,
                              bool unusual) {
    GullyPacket *p = &visit->packet;
    GullyCells *now = &visit->cells[!visit->last];
    const GullyJob *job = visit->tiling->job;
    const float *heights = visit->heights;
    const int32_t stride = visit->tile->stride;
    const VFloat shore = vf_set(visit->tiling->guard.shore - job->lowest);
    const VFloat sea_level = vf_set(visit->tiling->guard.sea_level - job->lowest);
    const int32_t lifetime = job->physics.settings.lifetime;
    const bool settle = unusual && job->physics.settings.settle;
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat corners[4];
        load_corners(heights, stride, now->first + k, corners);
        for (int32_t n = 0; n < 4; n++) vf_store(now->corners[n] + k, corners[n]);
        const VFloat u = fraction_of(vf_load(visit->x + k)), v = fraction_of(vf_load(visit->y + k));
        const VFloat top_rise = vf_sub(corners[1], corners[0]);
        const VFloat bottom_rise = vf_sub(corners[3], corners[2]);
        const VFloat top = vf_mul_add(top_rise, u, corners[0]);
        const VFloat along_j = vf_sub(vf_mul_add(bottom_rise, u, corners[2]), top);
        const VFloat along_i = vf_lerp(top_rise, bottom_rise, v);
        VFloat height = vf_mul_add(along_j, v, top);
        VMask sea = vf_le(height, shore);
        if (unusual && visit->softness) {
            const VFloat softness = nearest_softness(visit, vi_load(now->first + k), u, v);
            sea = vm_or(sea, vf_lt(softness, vf_set(0)));
            vf_store(p->softness + k, vf_max(softness, vf_set(0)));
            height = vf_select(sea, vf_max(sea_level, height), height);
        } else {
            height = vf_max(sea_level, height);
        }
        const VInt age = vi_load(p->age + k);
        vf_store(p->rise + k,
                 vf_keep(vi_gt(age, vi_set(0)), vf_sub(height, vf_load(p->height + k))));
        vf_store(p->height + k, height);
        vi_store(p->landed + k,
                 vi_from_mask(vm_or(sea, dried_up(age, vf_load(p->load + k), lifetime, settle))));
        vf_store(p->slope_x + k, square ? along_i
                                        : vf_mul_add(along_i, vf_load(visit->ix + k),
                                                     vf_mul(along_j, vf_load(visit->jx + k))));
        vf_store(p->slope_y + k, square ? along_j
                                        : vf_mul_add(along_i, vf_load(visit->iy + k),
                                                     vf_mul(along_j, vf_load(visit->jy + k))));
    }
}

static void settle_loads(GullyPacket *restrict p, int32_t count, int32_t lifetime) {
    for (int32_t k = 0; k < count; k += LANES) {
        const VMask settles = settling(vi_load(p->age + k), lifetime, vf_load(p->heading_x + k),
                                       vf_load(p->heading_y + k));
        const VFloat load = vf_load(p->load + k), offered = vf_keep(settles, load);
        vf_store(p->amount + k, vf_add(vf_load(p->amount + k), offered));
        vf_store(p->load + k, vf_sub(load, offered));
    }
}

static void reread_last_cells(GullyVisit *restrict visit, int32_t count) {
    GullyCells *last = &visit->cells[visit->last];
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat corners[4];
        load_corners(visit->heights, visit->tile->stride, last->first + k, corners);
        for (int32_t n = 0; n < 4; n++) vf_store(last->corners[n] + k, corners[n]);
    }
}

/* level_cell, for a rule whose cuts go to the same cell of the other plane, a quarter to a corner.
 */
GULLY_LANES_INLINE VFloat deposit_or_cut(const VFloat corners[4], VFloat wanted,
                                         VFloat changes[4]) {
    const VFloat room = room_under(highest_corner(corners), corners, 4, changes);
    const VFloat amount = vf_min(wanted, vf_max(vf_mul(room, vf_set(0.5F)), vf_set(0)));
    const VFloat share = vf_div(amount, room), quarter = vf_mul(amount, vf_set(0.25F));
    const VMask deposits = vf_gt(amount, vf_set(0));
    for (int32_t n = 0; n < 4; n++)
        changes[n] = vf_select(deposits, vf_mul(changes[n], share), quarter);
    return amount;
}

/* Changes the cell where each droplet's last move began. What does not fit stays in its load. */
GULLY_LANES_INLINE void exchange(GullyVisit *restrict visit, int32_t count, bool brushed) {
    GullyPacket *p = &visit->packet;
    const GullyCells *last = &visit->cells[visit->last];
    const VInt to_cuts = vi_set((int32_t)(visit->cuts - visit->heights));
    const VFloat zero = vf_set(0);
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat corners[4], changes[4];
        for (int32_t n = 0; n < 4; n++) corners[n] = vf_load(last->corners[n] + k);
        const VFloat wanted = vf_load(p->amount + k);
        const VFloat amount = brushed ? deposit_or_cut(corners, wanted, changes)
                                      : level_cell(corners, 4, wanted, changes);
        for (int32_t n = 0; n < 4; n++) vf_store(visit->changes[n] + k, changes[n]);
        vf_store(visit->ceilings + k, highest_corner(corners));
        vf_store(p->load + k, vf_add(vf_load(p->load + k), vf_sub(wanted, amount)));
        vf_store(visit->eroded + k, vf_sub(vf_load(visit->eroded + k), vf_min(amount, zero)));
        vf_store(visit->deposited + k, vf_add(vf_load(visit->deposited + k), vf_max(amount, zero)));
        /* An amount of 0 goes to the cuts too, as its cell may have a void. */
        vi_store(visit->target + k,
                 vi_add(vi_load(last->first + k),
                        vi_and(vi_from_mask(brushed ? vf_le(amount, zero) : vf_eq(amount, zero)),
                               to_cuts)));
    }
}

/* However many droplets meet in a cell, they cannot fill it past its highest corner. */
static void write_changes(GullyVisit *restrict visit, int32_t count) {
    float *const upper = visit->heights, *const lower = upper + visit->tile->stride;
    float spilt[4] = {0};
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat changes[4];
        for (int32_t n = 0; n < 4; n++) changes[n] = vf_load(visit->changes[n] + k);
        add_cells(upper, lower, visit->target + k, changes, visit->ceilings + k, spilt);
    }
    for (int32_t n = 0; n < 4; n++) visit->spilt[n] += spilt[n];
}

static bool has_amounts(const GullyPacket *p, int32_t count) {
    for (int32_t k = 0; k < count; k += LANES)
        if (vm_bits(vm_not(vf_eq(vf_load(p->amount + k), vf_set(0))))) return true;
    return false;
}

typedef struct Box {
    VFloat left, right, top, bottom;
} Box;

GULLY_LANES_INLINE Box box_of(GullyRect rect, GullyRect window) {
    return (Box){vf_set((float)(rect.left - window.left)),
                 vf_set((float)(rect.right - window.left)), vf_set((float)(rect.top - window.top)),
                 vf_set((float)(rect.bottom - window.top))};
}

GULLY_LANES_INLINE VMask between(VFloat value, VFloat low, VFloat high) {
    return vm_and(vf_ge(value, low), vf_lt(value, high));
}

/* Moves each droplet, and notes those that end or leave. Diagonally past a
 * sphere's corner the grid overlaps itself, so that counts as leaving. */
GULLY_LANES_INLINE void move(GullyVisit *restrict visit, int32_t count, bool square, bool corner) {
    GullyPacket *p = &visit->packet;
    const int32_t side = visit->tiling->job->terrain->surface->columns;
    const Box walk = box_of(visit->walk, visit->tile->window);
    const Box chart = box_of((GullyRect){0, 0, side, side}, visit->tile->window);
    const VFloat zero = vf_set(0);
    uint64_t going = 0;
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat move_x = vf_load(p->heading_x + k), move_y = vf_load(p->heading_y + k);
        const VFloat along_i = square ? move_x
                                      : vf_mul_add(move_x, vf_load(visit->ix + k),
                                                   vf_mul(move_y, vf_load(visit->iy + k)));
        const VFloat along_j = square ? move_y
                                      : vf_mul_add(move_x, vf_load(visit->jx + k),
                                                   vf_mul(move_y, vf_load(visit->jy + k)));
        const VFloat x = vf_add(vf_load(visit->x + k), along_i),
                     y = vf_add(vf_load(visit->y + k), along_j);
        vf_store(visit->x + k, x);
        vf_store(visit->y + k, y);
        vi_store(p->age + k, vi_add(vi_load(p->age + k), vi_set(1)));
        VMask inside = vm_and(between(x, walk.left, walk.right), between(y, walk.top, walk.bottom));
        if (corner)
            inside = vm_and(inside, vm_or(between(x, chart.left, chart.right),
                                          between(y, chart.top, chart.bottom)));
        const VMask still = vf_eq(vf_from_bits(vi_or(vf_bits(move_x), vf_bits(move_y))), zero);
        const VMask ended = vm_or(still, vm_from_int(vi_load(p->landed + k)));
        going |= (uint64_t)vm_bits(vm_andnot(inside, ended)) << k;
    }
    visit->stopped = ~going & UINT64_MAX >> (64 - count);
}

void GULLY_LANES_NAME(gully_window_step)(GullyVisit *visit) {
    GullyPacket *p = &visit->packet;
    const GullyJob *job = visit->tiling->job;
    const int32_t count = visit->count;
    const bool square = visit->tiling->metrics.square;
    const bool refilled = visit->metric_age == 0;
    find_cells(visit, count);
    if (visit->metric_age++ % METRIC_LIFE == 0 && !square) find_metrics(visit, count);
    if (visit->softness || job->physics.settings.settle)
        sense(visit, count, square, true);
    else if (square)
        sense(visit, count, true, false);
    else
        sense(visit, count, false, false);
    if (job->voids) lose_in_voids(visit);
    for (int32_t k = 0; visit->sparse && k < count; k++)
        gully_visit_mark(visit, visit->x[k], visit->y[k]);

    job->step(p, count, &job->physics);
    if (job->physics.settings.settle) settle_loads(p, count, job->physics.settings.lifetime);
    /* The lanes that only fill out the last vector must stay where they are, and count nothing. */
    for (int32_t k = count; k % LANES != 0; k++)
        p->amount[k] = p->heading_x[k] = p->heading_y[k] = 0;

    /* A packet that has only just fallen has nothing to write, under the built-in rules. */
    const bool writes = !refilled || has_amounts(p, count), brushed = job->rule->brushed;
    /* The corners from the last step lack one deposit of the droplet's own, and there is room for
     * that. A cut with no brush has lowered them, though. */
    if (writes && (refilled || !brushed)) reread_last_cells(visit, count);
    if (writes && brushed) exchange(visit, count, true);
    if (writes && !brushed) exchange(visit, count, false);
    if (square)
        move(visit, count, true, false);
    else if (visit->tile->has_corner)
        move(visit, count, false, true);
    else
        move(visit, count, false, false);
    if (writes) write_changes(visit, count);
    visit->last = !visit->last;
}
