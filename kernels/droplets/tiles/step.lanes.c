/* One step of a packet in a window. Each pass is a short loop over all the droplets, so that the
 * CPU overlaps many of them; nothing is written to the ground until the last. */
#include "kernels/droplets/shared/limit.h"
#include "kernels/droplets/tiles/pairs.h"
#include "kernels/droplets/tiles/visit.h"

/* A droplet crosses about one entry of the table in this many steps. */
enum { METRIC_LIFE = 4 };

static void find_footing(GullyVisit *restrict visit, int32_t count) {
    GullyFooting *now = &visit->footings[!visit->last];
    const VInt stride = vi_set(visit->tile->stride);
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat x = vf_load(visit->x + k), y = vf_load(visit->y + k);
        const VInt column = vi_from_float(x), row = vi_from_float(y);
        vi_store(now->cell + k, vi_add(vi_mul(row, stride), column));
        vf_store(now->u + k, vf_sub(x, vf_from_int(column)));
        vf_store(now->v + k, vf_sub(y, vf_from_int(row)));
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
        vf_store(visit->ix + k, ix), vf_store(visit->iy + k, iy);
        vf_store(visit->jx + k, jx), vf_store(visit->jy + k, jy);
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

GULLY_LANES_INLINE VFloat nearest_softness(const GullyVisit *visit, const GullyFooting *now,
                                           int32_t k) {
    const VMask right = vf_gt(vf_load(now->u + k), vf_set(0.5F));
    const VMask down = vf_gt(vf_load(now->v + k), vf_set(0.5F));
    const VInt across = vi_sub(vi_load(now->cell + k), vi_from_mask(right));
    return vf_gather(visit->softness,
                     vi_add(across, vi_and(vi_from_mask(down), vi_set(visit->tile->stride))));
}

GULLY_LANES_INLINE void sense(GullyVisit *restrict visit, int32_t count, bool square,
                              bool layered) {
    GullyPacket *p = &visit->packet;
    const GullyFooting *now = &visit->footings[!visit->last];
    const GullyJob *job = visit->tiling->job;
    const float *heights = visit->heights;
    const int32_t stride = visit->tile->stride;
    const VFloat shore = vf_set(visit->tiling->guard.shore - job->lowest);
    const VFloat sea_level = vf_set(visit->tiling->guard.sea_level - job->lowest);
    const VInt last_age = vi_set(job->physics.settings.lifetime - 1);
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat corners[4];
        load_corners(heights, stride, now->cell + k, corners);
        const VFloat u = vf_load(now->u + k), v = vf_load(now->v + k);
        const VFloat top_rise = vf_sub(corners[1], corners[0]);
        const VFloat bottom_rise = vf_sub(corners[3], corners[2]);
        const VFloat top = vf_mul_add(top_rise, u, corners[0]);
        const VFloat along_j = vf_sub(vf_mul_add(bottom_rise, u, corners[2]), top);
        const VFloat along_i = vf_lerp(top_rise, bottom_rise, v);
        VFloat height = vf_mul_add(along_j, v, top);
        VMask sea = vf_le(height, shore);
        if (layered) {
            const VFloat softness = nearest_softness(visit, now, k);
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
        vi_store(p->landed + k, vi_from_mask(vm_or(sea, vi_gt(age, last_age))));
        vf_store(p->slope_x + k, square ? along_i
                                        : vf_mul_add(along_i, vf_load(visit->ix + k),
                                                     vf_mul(along_j, vf_load(visit->jx + k))));
        vf_store(p->slope_y + k, square ? along_j
                                        : vf_mul_add(along_i, vf_load(visit->iy + k),
                                                     vf_mul(along_j, vf_load(visit->jy + k))));
    }
}

/* With no brush, what a cell can take depends on its corners. All are read before any is written,
 * so that the SIMD width makes no difference. */
static void level_cells(GullyVisit *restrict visit, int32_t count) {
    GullyPacket *p = &visit->packet;
    const GullyFooting *last = &visit->footings[visit->last];
    const int32_t stride = visit->tile->stride;
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat corners[4], shares[4];
        load_corners(visit->heights, stride, last->cell + k, corners);
        const VFloat wanted = vf_load(p->amount + k),
                     amount = level_cell(corners, 4, wanted, shares);
        vf_store(p->load + k, vf_add(vf_load(p->load + k), vf_sub(wanted, amount)));
        vf_store(p->amount + k, amount);
        for (int32_t corner = 0; corner < 4; corner++)
            vf_store(visit->shares[corner] + k, shares[corner]);
    }
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat shares[4] = {vf_load(visit->shares[0] + k), vf_load(visit->shares[1] + k),
                                  vf_load(visit->shares[2] + k), vf_load(visit->shares[3] + k)};
        add_cells(visit->heights, visit->heights + stride, last->cell + k, shares);
    }
}

/* Shares each amount among the corners of the cell where the last move began. A cut goes to the
 * same cell of the other plane, so there is no branch. */
static void share_out(GullyVisit *restrict visit, int32_t count) {
    const GullyFooting *last = &visit->footings[visit->last];
    float *const upper = visit->heights, *const lower = upper + visit->tile->stride;
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat amount = vf_load(visit->packet.amount + k), u = vf_load(last->u + k);
        const VFloat bottom = vf_mul(amount, vf_load(last->v + k)), top = vf_sub(amount, bottom);
        const VFloat top_right = vf_mul(top, u), bottom_right = vf_mul(bottom, u);
        const VFloat shares[4] = {vf_sub(top, top_right), top_right, vf_sub(bottom, bottom_right),
                                  bottom_right};
        add_cells(upper, lower, visit->target + k, shares);
    }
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

/* Books each amount, moves each droplet, and notes those that end or leave. Diagonally past a
 * sphere's corner the grid overlaps itself, so that counts as leaving. */
GULLY_LANES_INLINE void move(GullyVisit *restrict visit, int32_t count, bool square, bool corner) {
    GullyPacket *p = &visit->packet;
    const GullyFooting *last = &visit->footings[visit->last];
    const int32_t side = visit->tiling->job->terrain->surface->columns;
    const Box walk = box_of(visit->walk, visit->tile->window);
    const Box chart = box_of((GullyRect){0, 0, side, side}, visit->tile->window);
    const VInt to_cuts = vi_set((int32_t)(visit->cuts - visit->heights));
    const VFloat zero = vf_set(0);
    uint64_t going = 0;
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat amount = vf_load(p->amount + k);
        vf_store(visit->eroded + k, vf_sub(vf_load(visit->eroded + k), vf_min(amount, zero)));
        vf_store(visit->deposited + k, vf_add(vf_load(visit->deposited + k), vf_max(amount, zero)));
        vi_store(visit->target + k, vi_add(vi_load(last->cell + k),
                                           vi_and(vi_from_mask(vf_lt(amount, zero)), to_cuts)));

        const VFloat move_x = vf_load(p->heading_x + k), move_y = vf_load(p->heading_y + k);
        const VFloat along_i = square ? move_x
                                      : vf_mul_add(move_x, vf_load(visit->ix + k),
                                                   vf_mul(move_y, vf_load(visit->iy + k)));
        const VFloat along_j = square ? move_y
                                      : vf_mul_add(move_x, vf_load(visit->jx + k),
                                                   vf_mul(move_y, vf_load(visit->jy + k)));
        const VFloat x = vf_add(vf_load(visit->x + k), along_i),
                     y = vf_add(vf_load(visit->y + k), along_j);
        vf_store(visit->x + k, x), vf_store(visit->y + k, y);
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
    find_footing(visit, count);
    if (visit->metric_age++ % METRIC_LIFE == 0 && !square) find_metrics(visit, count);
    if (visit->softness)
        sense(visit, count, square, true);
    else if (square)
        sense(visit, count, true, false);
    else
        sense(visit, count, false, false);
    if (job->voids) lose_in_voids(visit);

    job->step(p, count, &job->physics);
    /* The lanes that only fill out the last vector must stay where they are, and count nothing. */
    for (int32_t k = count; k % LANES != 0; k++)
        p->amount[k] = p->heading_x[k] = p->heading_y[k] = 0;

    if (!job->rule->brushed) level_cells(visit, count);
    if (square)
        move(visit, count, true, false);
    else if (visit->tile->has_corner)
        move(visit, count, false, true);
    else
        move(visit, count, false, false);
    /* A packet that has only just fallen has nothing to write, under the built-in rules. */
    if (job->rule->brushed && (!refilled || has_amounts(p, count))) share_out(visit, count);
    visit->last = !visit->last;
}
