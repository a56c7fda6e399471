/* From the sums to the heights: the brush, and the limits. */
#ifndef KERNELS_DROPLETS_POOL_HEIGHTS_H
#define KERNELS_DROPLETS_POOL_HEIGHTS_H

#include "kernels/droplets/pool/state.h"
#include "kernels/droplets/shared/limit.h"

/* To the nearest, for magnitudes under 2^31. */
GULLY_LANES_INLINE VInt whole_units(VFloat units) {
    const VInt half = vi_or(vi_and(vf_bits(units), vi_set(INT32_MIN)), vf_bits(vf_set(0.5F)));
    return vi_from_float(vf_add(units, vf_from_bits(half)));
}

/* What the brush takes from the vertices that lie at `cuts` in a panel. */
GULLY_LANES_INLINE VInt brushed_cuts(const GullyPool *pool, const GullyPanel *panel,
                                     GULLY_GLOBAL const int32_t *cuts) {
    GULLY_GLOBAL const int32_t *opposite = cuts - pool->is.panel_stride - 1;
    VFloat sum = vf_set(0);
    for (int32_t k = panel->first_tap; k < panel->end_tap; k++) {
        const GullyTap tap = pool->taps[k];
        const VInt pair = vi_add(vi_load(opposite - tap.offset), vi_load(cuts + tap.offset));
        sum = vf_mul_add(vf_from_int(pair), vf_set(tap.weight), sum);
    }
    return whole_units(sum);
}

#if LANES == 1
/* Lets a vertex on an open edge follow the ground down. */
static inline void loosen(const GullyPool *pool, int32_t index) {
    GULLY_GLOBAL const GullyHeld *held = pool->held + index;
    float inner = -INFINITY;
    for (uint32_t k = 0; k < held->inner_count; k++)
        inner = vf_max(pool->heights[held->inner[k]], inner);
    GULLY_GLOBAL float *floors = pool->floors + held->vertex;
    *floors = loosened_floor(*floors, inner, pool->is.slack, pool->is.least_held);
}
#endif

/* Drops are credited with a brushed cut before the ground is asked for it, and the ground may
 * refuse. So that no ground is ever made, this is the share of what drops have `offered` in a pass
 * that the ground can gain, when it has `lost` so much in all. An offer allows for the rounding of
 * its height and of its entry in the books. Each can at most double a share of it. */
static inline float affordable_share(const GullyPool *pool, int64_t offered, int64_t lost) {
    const float most = (float)offered * pool->is.widest_cell;
    return lost <= 0 ? 0 : (float)lost > most ? 1 : (float)lost / (4 * most);
}

/* A caller's layer has no padding. Past its end are voids. */
GULLY_LANES_INLINE VFloat load_layer(const GullyPool *pool, GULLY_GLOBAL const float *layer,
                                     uint32_t first) {
    if (LANES == 1 || first + LANES <= pool->is.vertex_count) return vf_load(layer + first);
    float last[LANES];
    for (uint32_t k = 0; k < LANES; k++)
        last[k] = first + k < pool->is.vertex_count ? layer[first + k] : NAN;
    return vf_load(last);
}

GULLY_LANES_INLINE void store_heights(const GullyPool *pool, uint32_t first, VFloat heights) {
    if (LANES == 1 || first + LANES <= pool->is.vertex_count) {
        vf_store(pool->heights + first, heights);
        return;
    }
    float last[LANES];
    vf_store(last, heights);
    for (uint32_t k = 0; first + k < pool->is.vertex_count; k++) pool->heights[first + k] = last[k];
}

/* In mean cells. A sphere's last two vertices are corners, like each chart's first. */
GULLY_LANES_INLINE VFloat areas_at(const GullyPool *pool, uint32_t first) {
    if (!pool->areas) return vf_set(1);
    const uint32_t columns = (uint32_t)pool->is.columns, count = pool->is.vertex_count;
    const uint32_t last_of_chart = columns * columns - 1;
    const VFloat per_area = vf_set(pool->is.per_area);
    if (!pool->is.even_cells && columns * columns >= LANES && first + LANES <= count - 2)
        return vf_mul(vf_load(pool->areas + (first & last_of_chart)), per_area);
    float areas[LANES];
    for (uint32_t k = 0; k < LANES; k++) {
        const uint32_t vertex = first + k < count ? first + k : 0;
        areas[k] = pool->areas[pool->is.even_cells  ? vertex / columns
                               : vertex < count - 2 ? vertex & last_of_chart
                                                    : 0];
    }
    return vf_mul(vf_load(areas), per_area);
}

/* Sums of up to 2^15 gains in all, by their low 16 bits and the rest. */
typedef struct Gains {
    VInt net[2], raised[2];
} Gains;

GULLY_LANES_INLINE Gains no_gains(void) {
    const Gains gains = {{vi_set(0), vi_set(0)}, {vi_set(0), vi_set(0)}};
    return gains;
}

GULLY_LANES_INLINE void add_gain(VInt sums[2], VInt gain) {
    sums[0] = vi_add(sums[0], vi_and(gain, vi_set(0xffff)));
    sums[1] = vi_add(sums[1], vi_sar(gain, 16));
}

GULLY_LANES_INLINE int64_t total_gain(const VInt sums[2]) {
    int32_t low[LANES], high[LANES];
    vi_store(low, sums[0]);
    vi_store(high, sums[1]);
    int32_t lows = 0, highs = 0;
    for (int32_t k = 0; k < LANES; k++) {
        lows += low[k];
        highs += high[k];
    }
    return (int64_t)highs * 0x10000 + lows;
}

GULLY_LANES_INLINE void book_gains(const Gains *gains, GullyTally *tally) {
    const int64_t raised = total_gain(gains->raised);
    tally->of[GULLY_TALLY_RAISED] += raised;
    tally->of[GULLY_TALLY_LOWERED] += raised - total_gain(gains->net);
}

/* Adds what is due to the vertices from `first`, a multiple of LANES, and returns the bits of those
 * that changed. Each drop takes no more than half of a cell's room, but many in one cell could
 * overfill it, so a crowd shares the room out. */
GULLY_LANES_INLINE uint32_t change_heights(const GullyPool *pool, uint32_t first, VInt due,
                                           VInt crowd, float share, Gains *gains) {
    const VInt none = vi_set(0);
    const VMask idle = vi_eq(due, none);
    if (!vm_bits(vm_not(idle))) return 0;
    const VFloat unit =
        vf_select(vi_gt(due, none), vf_set(share * pool->is.unit), vf_set(pool->is.unit));
    const VFloat claimed =
        vf_max(vf_mul(vf_from_int(crowd), vf_set(1.0F / GULLY_FULL_CROWD)), vf_set(1));
    const VFloat cells = areas_at(pool, first);
    VFloat change = vf_div(vf_mul(vf_from_int(due), unit),
                           pool->is.even_cells ? claimed : vf_mul(claimed, cells));
    if (pool->protect) change = vf_mul(change, unprotected(load_layer(pool, pool->protect, first)));

    const VFloat old = load_layer(pool, pool->heights, first);
    const VFloat lowest = pool->floors ? vf_load(pool->floors + first) : vf_set(pool->is.base);
    const VFloat limited = limited_height(old, change, lowest, pool->is.kept_from,
                                          pool->is.sea_level, pool->is.summit);
    const VMask changed = vm_andnot(vm_or(vf_lt(limited, old), vf_gt(limited, old)), idle);
    store_heights(pool, first, vf_select(changed, limited, old));

    const VFloat volume = vf_mul(vf_sub(limited, old), vf_mul(cells, vf_set(pool->is.per_unit)));
    const VInt gain = whole_units(vf_keep(changed, volume));
    add_gain(gains->net, gain);
    add_gain(gains->raised, vi_max(gain, none));
    return vm_bits(changed);
}

#endif
