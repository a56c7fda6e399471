#include "core/resample/blend.h"
#include <gully/lanes.h>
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

/* Held to the range of its 16 values, so that a cliff digs no ditch in the plain below it. A NaN
 * passes through. */
GULLY_LANES_INLINE VFloat cubic(const float *grid, int32_t stride, const int32_t *at, VFloat s,
                                VFloat t) {
    VFloat weights[4], sums[4], low = vf_set(INFINITY), high = vf_set(-INFINITY);
    cubic_weights(s, weights);
    for (int32_t k = 0; k < 4; k++) {
        VFloat row[4];
        load_row(grid + k * stride, at, row);
        sums[k] = weigh(row, weights);
        low = vf_min(low, vf_min(vf_min(row[0], row[1]), vf_min(row[2], row[3])));
        high = vf_max(high, vf_max(vf_max(row[0], row[1]), vf_max(row[2], row[3])));
    }
    cubic_weights(t, weights);
    return vf_min(high, vf_max(low, weigh(sums, weights)));
}

GULLY_LANES_INLINE VFloat cheaply(const float *grid, int32_t stride, const int32_t *at, VFloat s,
                                  VFloat t, GullyBlend blend) {
    VFloat top[4], bottom[4];
    load_row(grid + stride, at, top);
    load_row(grid + 2 * stride, at, bottom);
    if (blend == GULLY_BLEND_LINEAR)
        return vf_lerp(vf_lerp(top[1], top[2], s), vf_lerp(bottom[1], bottom[2], s), t);
    const VMask left = vf_lt(s, vf_set(0.5F));
    return vf_select(vf_lt(t, vf_set(0.5F)), vf_select(left, top[1], top[2]),
                     vf_select(left, bottom[1], bottom[2]));
}

GULLY_LANES_INLINE VMask fits(VInt first, int32_t count) {
    return vm_and(vi_gt(first, vi_set(-1)), vi_gt(vi_set(count - 3), first));
}

uint32_t GULLY_LANES_NAME(gully_blend_span)(const float *grid, int32_t columns, int32_t rows,
                                            GullyBlend blend, const GullySpan *span, float *out) {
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
        const VMask within = vm_and(fits(i, columns), fits(j, rows));
        vi_store(at + k, vi_select(within, vi_add(vi_mul(j, vi_set(columns)), i), vi_set(0)));
        vf_store(s + k, vf_sub(di, whole_i));
        vf_store(t + k, vf_sub(dj, whole_j));
        inside |= vm_bits(within) << k;
    }
    for (int32_t k = 0; k < span->count; k += LANES) {
        const VFloat value =
            blend == GULLY_BLEND_CUBIC
                ? cubic(grid, columns, at + k, vf_load(s + k), vf_load(t + k))
                : cheaply(grid, columns, at + k, vf_load(s + k), vf_load(t + k), blend);
        vf_store(out + k, value);
        known |= vm_bits(vf_eq(value, value)) << k;
    }
    return all & ~(inside & known);
}
