#include "core/resample/blend.h"
#include "core/resample/hermite.h"
#include <math.h>

#if LANES == 4
#define WIDE(name) simde_mm_##name
GULLY_LANES_INLINE VFloat load_quads(const float *base, const int32_t *at) {
    return vf_load(base + at[0]);
}
#elif LANES == 8
#define WIDE(name) simde_mm256_##name
GULLY_LANES_INLINE VFloat load_quads(const float *base, const int32_t *at) {
    return simde_mm256_loadu2_m128(base + at[4], base + at[0]);
}
#endif

/* The four floats from each lane's place, as four vectors. A load a lane and a transpose do in a
 * quarter of the loads what gathers would. */
GULLY_LANES_INLINE void load_row(const float *base, const int32_t *at, VFloat row[4]) {
#ifdef WIDE
    const VFloat a = load_quads(base, at), b = load_quads(base, at + 1);
    const VFloat c = load_quads(base, at + 2), d = load_quads(base, at + 3);
    const VFloat low_ab = WIDE(unpacklo_ps)(a, b), high_ab = WIDE(unpackhi_ps)(a, b);
    const VFloat low_cd = WIDE(unpacklo_ps)(c, d), high_cd = WIDE(unpackhi_ps)(c, d);
    row[0] = WIDE(shuffle_ps)(low_ab, low_cd, 0x44);
    row[1] = WIDE(shuffle_ps)(low_ab, low_cd, 0xee);
    row[2] = WIDE(shuffle_ps)(high_ab, high_cd, 0x44);
    row[3] = WIDE(shuffle_ps)(high_ab, high_cd, 0xee);
#else
    for (int32_t k = 0; k < 4; k++) row[k] = vf_gather(base + k, vi_load(at));
#endif
}

/* Catmull-Rom (Keys 1981). */
GULLY_LANES_INLINE void cubic_weights(VFloat t, VFloat weights[4]) {
    const VFloat rest = vf_sub(vf_set(1), t), dip = vf_mul(vf_mul(t, rest), vf_set(-0.5F));
    weights[0] = vf_mul(dip, rest);
    weights[3] = vf_mul(dip, t);
    weights[1] = vf_mul_add(dip, vf_mul_add(t, vf_set(3), vf_set(-2)), rest);
    weights[2] = vf_mul_add(dip, vf_mul_add(rest, vf_set(3), vf_set(-2)), t);
}

GULLY_LANES_INLINE VFloat weigh(const VFloat values[4], const VFloat weights[4]) {
    return vf_add(vf_mul_add(values[0], weights[0], vf_mul(values[1], weights[1])),
                  vf_mul_add(values[2], weights[2], vf_mul(values[3], weights[3])));
}

/* The 4x4 values round each lane's cell, whose first corner is [1][1]. */
typedef struct Cell {
    VFloat values[4][4], s, t;
} Cell;

GULLY_LANES_INLINE VFloat square_cubic(const Cell *cell) {
    VFloat weights[4], sums[4];
    cubic_weights(cell->s, weights);
    for (int32_t k = 0; k < 4; k++) sums[k] = weigh(cell->values[k], weights);
    cubic_weights(cell->t, weights);
    return weigh(sums, weights);
}

/* The rise per step along i and along j, of the plane that best fits six neighbours. */
GULLY_LANES_INLINE void hexagon_slope(const Cell *cell, int32_t i, int32_t j, VFloat slope[2]) {
    const VFloat across = vf_sub(cell->values[j][i + 1], cell->values[j][i - 1]);
    const VFloat down = vf_sub(cell->values[j + 1][i], cell->values[j - 1][i]);
    const VFloat diagonal = vf_sub(cell->values[j + 1][i + 1], cell->values[j - 1][i - 1]);
    slope[0] = vf_mul(vf_add(vf_add(across, across), vf_sub(diagonal, down)), vf_set(1.0F / 6));
    slope[1] = vf_mul(vf_add(vf_add(down, down), vf_sub(diagonal, across)), vf_set(1.0F / 6));
}

/* The triangle under the point runs from the cell's first corner, by a side one, to its last. */
typedef struct Triangle {
    VMask lower;
    VFloat first, side, last, weight[3];
} Triangle;

GULLY_LANES_INLINE Triangle triangle_in(const Cell *cell) {
    const VMask lower = vf_lt(cell->s, cell->t);
    const VFloat most = vf_max(cell->s, cell->t), least = vf_min(cell->s, cell->t);
    return (Triangle){lower,
                      cell->values[1][1],
                      vf_select(lower, cell->values[2][1], cell->values[1][2]),
                      cell->values[2][2],
                      {vf_sub(vf_set(1), most), vf_sub(most, least), least}};
}

/* A product of cubics would draw streaks along the cells' long diagonals. */
GULLY_LANES_INLINE VFloat triangle_cubic(const Cell *cell) {
    const Triangle in = triangle_in(cell);
    VFloat first[2], right[2], below[2], last[2];
    hexagon_slope(cell, 1, 1, first);
    hexagon_slope(cell, 2, 1, right);
    hexagon_slope(cell, 1, 2, below);
    hexagon_slope(cell, 2, 2, last);
    const VFloat half = vf_set(0.5F);
    const GullyHermite patch = {
        .value = {vf_set(0), vf_sub(in.side, in.first), vf_sub(in.last, in.first)},
        .leaving = {vf_select(in.lower, first[1], first[0]),
                    vf_select(in.lower, below[0], right[1]), vf_neg(vf_add(last[0], last[1]))},
        .arriving = {vf_select(in.lower, below[1], right[0]), vf_select(in.lower, last[0], last[1]),
                     vf_neg(vf_add(first[0], first[1]))},
        .foot = {half, half, half}};
    return vf_add(in.first, gully_hermite(&patch, in.weight));
}

/* Held to the range of its values, so that a cliff digs no ditch in the plain below it. A NaN
 * passes through. */
GULLY_LANES_INLINE VFloat cubic(const GullyBlendGrid *grid, bool triangular, const int32_t *at,
                                Cell *cell) {
    VFloat low = vf_set(INFINITY), high = vf_set(-INFINITY);
    for (int32_t k = 0; k < 4; k++) {
        VFloat *row = cell->values[k];
        load_row(grid->values + k * grid->columns, at, row);

        low = vf_min(vf_min(vf_min(row[0], row[1]), vf_min(row[2], row[3])), low);
        high = vf_max(vf_max(vf_max(row[0], row[1]), vf_max(row[2], row[3])), high);
    }
    return vf_min(high, vf_max(low, triangular ? triangle_cubic(cell) : square_cubic(cell)));
}

GULLY_LANES_INLINE VFloat triangle_cheaply(const Cell *cell, GullyBlend blend) {
    const Triangle in = triangle_in(cell);
    if (blend == GULLY_BLEND_LINEAR)
        return vf_mul_add(in.weight[1], vf_sub(in.side, in.first),
                          vf_lerp(in.first, in.last, in.weight[2]));
    const VFloat end = vf_select(vf_lt(in.weight[0], in.weight[2]), in.last, in.first);
    return vf_select(vf_gt(in.weight[1], vf_max(in.weight[0], in.weight[2])), in.side, end);
}

GULLY_LANES_INLINE VFloat cheaply(const GullyBlendGrid *grid, const int32_t *at, Cell *cell) {
    VFloat *top = cell->values[1], *bottom = cell->values[2];
    load_row(grid->values + grid->columns, at, top);
    load_row(grid->values + 2 * grid->columns, at, bottom);
    if (grid->triangular) return triangle_cheaply(cell, grid->blend);
    if (grid->blend == GULLY_BLEND_LINEAR)
        return vf_lerp(vf_lerp(top[1], top[2], cell->s), vf_lerp(bottom[1], bottom[2], cell->s),
                       cell->t);
    const VMask left = vf_lt(cell->s, vf_set(0.5F));
    return vf_select(vf_lt(cell->t, vf_set(0.5F)), vf_select(left, top[1], top[2]),
                     vf_select(left, bottom[1], bottom[2]));
}

GULLY_LANES_INLINE VMask fits(VInt first, int32_t count) {
    return vm_and(vi_gt(first, vi_set(-1)), vi_gt(vi_set(count - 3), first));
}

uint32_t GULLY_LANES_NAME(gully_blend_span)(const GullyBlendGrid *grid,
                                            const GullyChartPoints *span, float *out) {
    const int32_t columns = grid->columns, rows = grid->rows;
    const bool is_cubic = grid->blend == GULLY_BLEND_CUBIC;
    const VInt fold = vi_set(is_cubic && grid->triangular ? 1 : -1);
    const uint32_t all = UINT32_MAX >> (GULLY_SPAN - span->count);
    if (columns < 4 || rows < 4) return all;
    int32_t at[GULLY_SPAN];
    float s[GULLY_SPAN], t[GULLY_SPAN];
    uint32_t inside = 0, known = 0;
    for (int32_t k = 0; k < span->count; k += LANES) {
        const VFloat di = vf_load(span->di + k), dj = vf_load(span->dj + k);
        const VFloat whole_i = vf_floor(di), whole_j = vf_floor(dj);
        const VInt i = vi_add(vi_from_float(whole_i), vi_set(span->i - 1));
        const VInt j = vi_add(vi_from_float(whole_j), vi_set(span->j - 1));
        const VMask off_fold = vi_gt(vi_max(vi_sub(i, j), vi_sub(j, i)), fold);
        const VMask within = vm_and(off_fold, vm_and(fits(i, columns), fits(j, rows)));
        vi_store(at + k, vi_select(within, vi_add(vi_mul(j, vi_set(columns)), i), vi_set(0)));
        vf_store(s + k, vf_sub(di, whole_i));
        vf_store(t + k, vf_sub(dj, whole_j));
        inside |= vm_bits(within) << k;
    }
    for (int32_t k = 0; k < span->count; k += LANES) {
        Cell cell;
        cell.s = vf_load(s + k), cell.t = vf_load(t + k);
        const VFloat value = !is_cubic          ? cheaply(grid, at + k, &cell)
                             : grid->triangular ? cubic(grid, true, at + k, &cell)
                                                : cubic(grid, false, at + k, &cell);
        vf_store(out + k, value);
        known |= vm_bits(vf_eq(value, value)) << k;
    }
    return all & ~(inside & known);
}
