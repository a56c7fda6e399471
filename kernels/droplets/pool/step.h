/* One step of a packet of drops. Each stage is a short loop over the packet, so that a CPU overlaps
 * the drops' reads. Whoever includes this defines, for the CPU or for a device:
 *
 *     LaneSet, lowest_lane, count_lanes    a bit for each lane of a packet
 *     PoolWorker                           a thread's own state, with a `tally`
 *     load_pairs                           base[at] and base[at + 1], in each lane
 *     run_rule
 *     expect_cut                           a hint that this sum will soon be added to
 *     add_cut, add_due                     whole-number sums that other threads share */
#ifndef KERNELS_DROPLETS_POOL_STEP_H
#define KERNELS_DROPLETS_POOL_STEP_H

#include "kernels/droplets/pool/fall.h"
#include "kernels/droplets/pool/heights.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_LANE(k, set)                                                                          \
    for (LaneSet rest_ = (set), k; rest_ && (k = lowest_lane(rest_), true); rest_ &= rest_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

/* The cell under each drop. */
typedef struct Cells {
    float u[GULLY_PACKET_LANES], v[GULLY_PACKET_LANES], corners[4][GULLY_PACKET_LANES];
    int32_t chart[GULLY_PACKET_LANES], i[GULLY_PACKET_LANES], j[GULLY_PACKET_LANES];
    int32_t first[GULLY_PACKET_LANES]; /* its first corner; 0 if it is astride */
    LaneSet astride;                   /* its corners are not two pairs of one chart */
} Cells;

/* Slots from `first`. The last vector may run on into slots that must be left as they are. */
typedef struct Drops {
    GullyPacket packet;
    Cells now, last;
    float metrics[4][GULLY_PACKET_LANES];
    int32_t live[GULLY_PACKET_LANES], lost[GULLY_PACKET_LANES]; /* masks; lost in a void */
    int32_t shares[4][GULLY_PACKET_LANES], crowds[GULLY_PACKET_LANES], cuts[GULLY_PACKET_LANES];
    int32_t first, count;
} Drops;

GULLY_LANES_INLINE LaneSet lanes_of(VMask mask, int32_t k) { return (LaneSet)vm_bits(mask) << k; }

GULLY_LANES_INLINE VInt load_int(const GullyPool *pool, int32_t field, int32_t slot) {
    return vi_load(gully_drop_ints(pool, field) + slot);
}

GULLY_LANES_INLINE VFloat load_float(const GullyPool *pool, int32_t field, int32_t slot) {
    return vf_load(gully_drop_floats(pool, field) + slot);
}

GULLY_LANES_INLINE void keep_int(const GullyPool *pool, int32_t field, int32_t slot, VMask mask,
                                 VInt value) {
    if (LANES > 1) value = vi_select(mask, value, load_int(pool, field, slot));
    if (LANES > 1 || vm_bits(mask)) vi_store(gully_drop_ints(pool, field) + slot, value);
}

GULLY_LANES_INLINE void keep_float(const GullyPool *pool, int32_t field, int32_t slot, VMask mask,
                                   VFloat value) {
    if (LANES > 1) value = vf_select(mask, value, load_float(pool, field, slot));
    if (LANES > 1 || vm_bits(mask)) vf_store(gully_drop_floats(pool, field) + slot, value);
}

GULLY_LANES_INLINE PoolPlace place_of(const GullyPool *pool, int32_t slot) {
    const PoolPlace place = {gully_drop_ints(pool, GULLY_DROP_TAG)[slot] & GULLY_TAG_CHART,
                             gully_drop_ints(pool, GULLY_DROP_X)[slot],
                             gully_drop_ints(pool, GULLY_DROP_Y)[slot]};
    return place;
}

/* In a batch, only those count whose quota is not used up. */
GULLY_LANES_INLINE LaneSet find_empty(const GullyPool *pool, int32_t first, int32_t count) {
    LaneSet empty = 0;
    for (int32_t k = 0; k < count; k += LANES) {
        VMask wanted = vm_and(vi_gt(vi_set(count - k), vi_iota()),
                              vi_eq(load_int(pool, GULLY_DROP_TAG, first + k), vi_set(0)));
        if (pool->quotas && vm_bits(wanted))
            wanted = vm_and(wanted, vi_gt(vi_load(pool->quotas + first + k), vi_set(0)));
        empty |= lanes_of(wanted, k);
    }
    return empty;
}

GULLY_LANES_INLINE void fill_patches(const GullyPool *pool, const GullyPoolPass *pass,
                                     int32_t first, int32_t count, GullyTally *tally) {
    EACH_LANE(k, find_empty(pool, first, count))
        rain_on_patch(pool, pass, first + (int32_t)k, tally);
}

GULLY_LANES_INLINE LaneSet find_live(const GullyPool *pool, Drops *drops) {
    LaneSet found = 0;
    for (int32_t k = 0; k < drops->count; k += LANES) {
        const VMask live =
            vm_and(vi_gt(vi_set(drops->count - k), vi_iota()),
                   vi_gt(load_int(pool, GULLY_DROP_TAG, drops->first + k), vi_set(0)));
        vi_store(drops->live + k, vi_from_mask(live));
        found |= lanes_of(live, k);
    }
    return found;
}

GULLY_LANES_INLINE void locate(const GullyPool *pool, const Drops *drops, bool last, Cells *cells) {
    const int32_t point = pool->is.point;
    const VInt fraction = vi_set((1 << point) - 1), columns = vi_set(pool->is.columns);
    const VFloat scale = vf_from_bits(vi_set((127 - point) << 23));
    cells->astride = 0;
    for (int32_t k = 0; k < drops->count; k += LANES) {
        const int32_t slot = drops->first + k;
        const VInt x = load_int(pool, last ? GULLY_DROP_LAST_X : GULLY_DROP_X, slot);
        const VInt y = load_int(pool, last ? GULLY_DROP_LAST_Y : GULLY_DROP_Y, slot);
        const VInt chart =
            vi_and(vi_shr(load_int(pool, GULLY_DROP_TAG, slot), last ? GULLY_TAG_LAST : 0),
                   vi_set(GULLY_TAG_CHART));
        const VInt i = vi_shr(x, point), j = vi_shr(y, point);
        const VInt first =
            vi_add(vi_mul(vi_add(vi_mul(chart, vi_set(pool->is.rows)), j), columns), i);
        /* An index past 2^31 takes the slow way too. */
        const VMask plain = vm_and(
            vm_and(vi_gt(vi_set(pool->is.columns - 1), i), vi_gt(vi_set(pool->is.rows - 1), j)),
            vi_gt(first, vi_set(-1)));
        const VMask live = vm_from_int(vi_load(drops->live + k));
        vi_store(cells->first + k, vi_select(vm_and(plain, live), first, vi_set(0)));
        cells->astride |= lanes_of(vm_andnot(live, plain), k);
        vi_store(cells->chart + k, chart);
        vi_store(cells->i + k, i);
        vi_store(cells->j + k, j);
        vf_store(cells->u + k, vf_mul(vf_from_int(vi_and(x, fraction)), scale));
        vf_store(cells->v + k, vf_mul(vf_from_int(vi_and(y, fraction)), scale));
    }
}

GULLY_LANES_INLINE void corners_of(const GullyPool *pool, const Cells *cells, LaneSet k,
                                   uint32_t vertices[4]) {
    if (cells->astride >> k & 1) {
        for (int32_t c = 0; c < 4; c++)
            vertices[c] =
                vertex_at(pool, cells->chart[k], cells->i[k] + c % 2, cells->j[k] + c / 2);
        return;
    }
    vertices[0] = (uint32_t)cells->first[k];
    vertices[1] = vertices[0] + 1;
    vertices[2] = vertices[0] + (uint32_t)pool->is.columns;
    vertices[3] = vertices[2] + 1;
}

GULLY_LANES_INLINE void read_corners(const GullyPool *pool, int32_t count, Cells *cells) {
    for (int32_t k = 0; k < count; k += LANES) {
        VFloat corners[4];
        load_pairs(pool->heights, cells->first + k, &corners[0], &corners[1]);
        load_pairs(pool->heights + pool->is.columns, cells->first + k, &corners[2], &corners[3]);
        for (int32_t c = 0; c < 4; c++) vf_store(cells->corners[c] + k, corners[c]);
    }
    EACH_LANE(k, cells->astride) {
        uint32_t vertices[4];
        corners_of(pool, cells, k, vertices);
        for (int32_t c = 0; c < 4; c++) cells->corners[c][k] = pool->heights[vertices[c]];
    }
}

GULLY_LANES_INLINE void read_metrics(const GullyPool *pool, Drops *drops) {
    for (int32_t k = 0; k < drops->count; k += LANES) {
        VFloat metric[4];
        if (pool->is.edge == GULLY_POOL_SEAMS) {
            const VInt column = vi_shr(vi_load(drops->now.i + k), pool->is.metric_shift);
            const VInt row = vi_shr(vi_load(drops->now.j + k), pool->is.metric_shift);
            int32_t at[LANES];
            vi_store(at, vi_shl(vi_add(vi_mul(row, vi_set(pool->is.metric_side)), column), 2));
            load_pairs(pool->metrics, at, &metric[0], &metric[1]);
            load_pairs(pool->metrics + 2, at, &metric[2], &metric[3]);
        } else {
            for (int32_t m = 0; m < 4; m++) metric[m] = vf_set(pool->metrics[m]);
        }
        for (int32_t m = 0; m < 4; m++) vf_store(drops->metrics[m] + k, metric[m]);
    }
}

/* Above the lowest land. `slope` is the rise along i and j. */
GULLY_LANES_INLINE VFloat height_in(const GullyPool *pool, const Cells *cells, int32_t k,
                                    VFloat slope[2]) {
    const VFloat first = vf_load(cells->corners[0] + k), third = vf_load(cells->corners[2] + k);
    const VFloat top = vf_sub(vf_load(cells->corners[1] + k), first);
    const VFloat bottom = vf_sub(vf_load(cells->corners[3] + k), third);
    const VFloat u = vf_load(cells->u + k), v = vf_load(cells->v + k);
    slope[0] = vf_lerp(top, bottom, v);
    slope[1] = vf_mul_add(vf_sub(bottom, top), u, vf_sub(third, first));
    return vf_mul_add(slope[1], v, vf_mul_add(top, u, vf_sub(first, vf_set(pool->is.lowest))));
}

/* Fills the packet. Other drops have changed the ground since the last step, so the heights at both
 * ends of the last move are read now. */
GULLY_LANES_INLINE void sense(const GullyPool *pool, Drops *drops, LaneSet live) {
    GullyPacket *p = &drops->packet;
    const VFloat zero = vf_set(0), shore = vf_set(pool->is.shore - pool->is.lowest);
    const VFloat sea_level = vf_set(pool->is.sea_level - pool->is.lowest);
    for (int32_t k = 0; k < drops->count; k += LANES) vf_store(p->softness + k, vf_set(1));
    if (pool->softness)
        EACH_LANE(k, live)
            p->softness[k] =
                pool->softness[nearest_vertex(pool, place_of(pool, drops->first + (int32_t)k))];
    for (int32_t k = 0; k < drops->count; k += LANES) {
        const int32_t slot = drops->first + k;
        VFloat slope[2];
        const VFloat before = height_in(pool, &drops->last, k, slope);
        VFloat height = height_in(pool, &drops->now, k, slope);
        const VFloat softness = vf_load(p->softness + k), both = vf_add(height, before);
        const VMask solid = vm_and(vf_eq(both, both), vm_from_int(vi_load(drops->live + k)));
        const VMask at_sea = vm_or(vf_le(height, shore), vf_lt(softness, zero));
        height = vf_select(at_sea, vf_max(height, sea_level), height);
        const VInt age =
            vi_max(vi_sub(vi_shr(load_int(pool, GULLY_DROP_TAG, slot), GULLY_TAG_AGE), vi_set(1)),
                   vi_set(0));
        const VFloat load = load_float(pool, GULLY_DROP_LOAD, slot);
        const VMask dry = dried_up(age, load, pool->is.lifetime, pool->is.settle);
        vi_store(drops->lost + k, vi_from_mask(vm_not(solid)));
        vi_store(p->landed + k, vi_from_mask(vm_or(vm_or(at_sea, dry), vm_not(solid))));
        vi_store(p->age + k, age);
        vf_store(p->height + k, vf_keep(solid, height));
        vf_store(p->rise + k,
                 vf_keep(vm_and(solid, vi_gt(age, vi_set(0))), vf_sub(height, before)));
        vf_store(p->slope_x + k,
                 vf_keep(solid, vf_mul_add(slope[0], vf_load(drops->metrics[0] + k),
                                           vf_mul(slope[1], vf_load(drops->metrics[2] + k)))));
        vf_store(p->slope_y + k,
                 vf_keep(solid, vf_mul_add(slope[0], vf_load(drops->metrics[1] + k),
                                           vf_mul(slope[1], vf_load(drops->metrics[3] + k)))));
        vf_store(p->softness + k, vf_max(softness, zero));
        vf_store(p->load + k, load);
        vf_store(p->speed + k, load_float(pool, GULLY_DROP_SPEED, slot));
        vf_store(p->water + k, load_float(pool, GULLY_DROP_WATER, slot));
        vf_store(p->heading_x + k, load_float(pool, GULLY_DROP_HEADING_X, slot));
        vf_store(p->heading_y + k, load_float(pool, GULLY_DROP_HEADING_Y, slot));
        vi_store(p->chance + k, load_int(pool, GULLY_DROP_CHANCE, slot));
    }
}

/* Each amount belongs to the cell where the last move began. This finds the cuts that are for the
 * brush, shares the rest among the corners, and corrects the load for what does not fit. */
GULLY_LANES_INLINE void share_out(const GullyPool *pool, Drops *drops, LaneSet *for_brush,
                                  LaneSet *for_ground) {
    GullyPacket *p = &drops->packet;
    /* This leaves room in a sum for many such amounts. */
    const VFloat zero = vf_set(0), most = vf_set(0x1p26F * pool->is.unit);
    for (int32_t k = 0; k < drops->count; k += LANES) {
        const VFloat asked = vf_load(p->amount + k), load = vf_load(p->load + k);
        VFloat amount = asked;
        if (pool->is.settle)
            amount = vf_select(settling(vi_load(p->age + k), pool->is.lifetime,
                                        vf_load(p->heading_x + k), vf_load(p->heading_y + k)),
                               vf_add(asked, load), asked);
        amount = vf_keep(vm_andnot(vf_eq(amount, amount), vm_from_int(vi_load(drops->lost + k))),
                         vf_clamp(amount, vf_neg(most), most));
        VFloat corners[4], changes[4];
        for (int32_t c = 0; c < 4; c++) corners[c] = vf_load(drops->last.corners[c] + k);
        const VFloat room = room_under(goal_for(corners, amount), corners, 4, changes);
        const VFloat fitted = level_cell(corners, 4, amount, changes);
        vi_store(drops->crowds + k,
                 whole_units(vf_mul(vf_div(fitted, room), vf_set(GULLY_FULL_CROWD))));

        const VMask cuts = vm_and(vf_lt(amount, zero), vm_from_int(vi_set(-pool->is.brushed)));
        const VFloat per_unit = vf_set(pool->is.per_unit);
        vi_store(drops->cuts + k, whole_units(vf_mul(amount, per_unit)));
        for (int32_t c = 0; c < 4; c++)
            vi_store(drops->shares[c] + k, whole_units(vf_mul(changes[c], per_unit)));
        vf_store(p->load + k, vf_add(load, vf_sub(asked, vf_select(cuts, amount, fitted))));
        *for_brush |= lanes_of(cuts, k);
        *for_ground |= lanes_of(vm_andnot(vf_gt(vf_abs(fitted), zero), cuts), k);
    }
}

GULLY_LANES_INLINE void write_sums(const GullyPool *pool, const Drops *drops, LaneSet for_brush,
                                   LaneSet for_ground, PoolWorker *worker) {
    const Cells *cells = &drops->last;
    int32_t panels[GULLY_PACKET_LANES], columns[GULLY_PACKET_LANES], rows[GULLY_PACKET_LANES];
    const VInt within = vi_set(GULLY_PANEL_SIDE - 1), reach = vi_set(pool->is.reach);
    for (int32_t k = 0; k < drops->count; k += LANES) {
        const VInt i = vi_load(cells->i + k), j = vi_load(cells->j + k);
        const VInt band = vi_add(vi_mul(vi_load(cells->chart + k), vi_set(pool->is.panels_down)),
                                 vi_shr(j, GULLY_PANEL_SHIFT));
        vi_store(panels + k, vi_add(vi_mul(band, vi_set(pool->is.panels_across)),
                                    vi_shr(i, GULLY_PANEL_SHIFT)));
        vi_store(columns + k, vi_add(vi_and(i, within), reach));
        vi_store(rows + k, vi_add(vi_and(j, within), reach));
    }
    EACH_LANE(k, for_brush) expect_cut(gully_cut_at(pool, panels[k], columns[k], rows[k]));
    int64_t offered = 0;
    EACH_LANE(k, for_ground) {
        uint32_t vertices[4];
        corners_of(pool, cells, k, vertices);
        const int32_t shares[4] = {drops->shares[0][k], drops->shares[1][k], drops->shares[2][k],
                                   drops->shares[3][k]};
        add_due(pool, worker, vertices, shares, drops->crowds[k]);
        /* The shares have one sign. */
        const int32_t sum = shares[0] + shares[1] + shares[2] + shares[3];
        offered += sum > 0 ? sum + 4 * pool->is.rounding : 0;
    }
    worker->tally.of[GULLY_TALLY_OFFERED] += offered;
    EACH_LANE(k, for_brush) add_cut(pool, worker, panels[k], columns[k], rows[k], drops->cuts[k]);
}

/* Moves the drops that go on, and empties the slots of the rest. Returns those that have left
 * their chart. */
GULLY_LANES_INLINE LaneSet move(const GullyPool *pool, const Drops *drops, LaneSet *moved) {
    const GullyPacket *p = &drops->packet;
    const VFloat scale = vf_set((float)(1 << pool->is.point)), zero = vf_set(0);
    const VInt right = vi_set(pool->is.cell_columns << pool->is.point);
    const VInt bottom = vi_set(pool->is.cell_rows << pool->is.point);
    const VMask open = vi_eq(vi_set(pool->is.edge), vi_set(GULLY_POOL_OPEN));
    LaneSet crossing = 0;
    for (int32_t k = 0; k < drops->count; k += LANES) {
        const int32_t slot = drops->first + k;
        const VFloat heading_x = vf_load(p->heading_x + k), heading_y = vf_load(p->heading_y + k);
        const VFloat along_i = vf_mul_add(heading_x, vf_load(drops->metrics[0] + k),
                                          vf_mul(heading_y, vf_load(drops->metrics[1] + k)));
        const VFloat along_j = vf_mul_add(heading_x, vf_load(drops->metrics[2] + k),
                                          vf_mul(heading_y, vf_load(drops->metrics[3] + k)));
        /* A rule promises a move of one cell at most. Far more, or NaN, ends the drop. */
        const VFloat stride = vf_add(vf_abs(heading_x), vf_abs(heading_y));
        VMask going = vm_andnot(vm_and(vf_gt(stride, zero), vf_lt(stride, vf_set(64))),
                                vm_from_int(vi_load(p->landed + k)));
        const VInt last_x = load_int(pool, GULLY_DROP_X, slot),
                   last_y = load_int(pool, GULLY_DROP_Y, slot);
        const VInt x = vi_add(last_x, whole_units(vf_mul(along_i, scale)));
        const VInt y = vi_add(last_y, whole_units(vf_mul(along_j, scale)));
        const VMask inside =
            vm_and(vm_and(vi_gt(right, x), vi_gt(bottom, y)), vi_gt(vi_or(x, y), vi_set(-1)));
        going = vm_andnot(going, vm_andnot(open, inside));
        crossing |= lanes_of(vm_andnot(going, inside), k);
        *moved |= lanes_of(going, k);

        const VInt chart = vi_load(drops->now.chart + k);
        const VInt tag = vi_or(vi_shl(vi_add(vi_load(p->age + k), vi_set(2)), GULLY_TAG_AGE),
                               vi_or(vi_shl(chart, GULLY_TAG_LAST), chart));
        keep_int(pool, GULLY_DROP_TAG, slot, vm_from_int(vi_load(drops->live + k)),
                 vi_select(going, tag, vi_set(0)));
        keep_int(pool, GULLY_DROP_X, slot, going, x);
        keep_int(pool, GULLY_DROP_Y, slot, going, y);
        keep_int(pool, GULLY_DROP_LAST_X, slot, going, last_x);
        keep_int(pool, GULLY_DROP_LAST_Y, slot, going, last_y);
        keep_int(pool, GULLY_DROP_CHANCE, slot, going, vi_load(p->chance + k));
        keep_float(pool, GULLY_DROP_LOAD, slot, going, vf_load(p->load + k));
        keep_float(pool, GULLY_DROP_SPEED, slot, going, vf_load(p->speed + k));
        keep_float(pool, GULLY_DROP_WATER, slot, going, vf_load(p->water + k));
        keep_float(pool, GULLY_DROP_HEADING_X, slot, going, heading_x);
        keep_float(pool, GULLY_DROP_HEADING_Y, slot, going, heading_y);
    }
    return crossing;
}

static inline void bring_back(const GullyPool *pool, int32_t slot) {
    GULLY_GLOBAL float *heading_x = gully_drop_floats(pool, GULLY_DROP_HEADING_X) + slot;
    GULLY_GLOBAL float *heading_y = gully_drop_floats(pool, GULLY_DROP_HEADING_Y) + slot;
    GULLY_GLOBAL int32_t *tag = gully_drop_ints(pool, GULLY_DROP_TAG) + slot;
    float heading[2] = {*heading_x, *heading_y};
    const PoolPlace place = cross_edge(pool, place_of(pool, slot), heading);
    *heading_x = heading[0];
    *heading_y = heading[1];
    *tag = (*tag & ~GULLY_TAG_CHART) | place.chart;
    gully_drop_ints(pool, GULLY_DROP_X)[slot] = place.x;
    gully_drop_ints(pool, GULLY_DROP_Y)[slot] = place.y;
}

/* Up to a packet of slots. */
GULLY_LANES_INLINE void step_drops(const GullyPool *pool, int32_t first, int32_t count,
                                   PoolWorker *worker) {
    Drops drops;
    drops.first = first;
    drops.count = count;
    const LaneSet live = find_live(pool, &drops);
    if (!live) return;
    locate(pool, &drops, false, &drops.now);
    locate(pool, &drops, true, &drops.last);
    read_corners(pool, count, &drops.now);
    read_corners(pool, count, &drops.last);
    read_metrics(pool, &drops);
    sense(pool, &drops, live);
    run_rule(worker, &drops.packet, count);

    LaneSet for_brush = 0, for_ground = 0, moved = 0;
    share_out(pool, &drops, &for_brush, &for_ground);
    write_sums(pool, &drops, for_brush, for_ground, worker);
    EACH_LANE(k, move(pool, &drops, &moved)) bring_back(pool, first + (int32_t)k);
    worker->tally.of[GULLY_TALLY_STEPS] += count_lanes(moved);
    worker->tally.of[GULLY_TALLY_ENDED] += count_lanes(live & ~moved);
}

#endif
