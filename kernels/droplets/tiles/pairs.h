/* Two floats side by side for each lane, as a cell's top and bottom corners are. One 8-byte load a
 * lane and a transpose beat the gather instructions on every CPU tried. */
#ifndef KERNELS_DROPLETS_TILES_PAIRS_H
#define KERNELS_DROPLETS_TILES_PAIRS_H

#include <gully/lanes.h>
#include <string.h>

#if LANES == 4 || LANES == 8 || (LANES == 16 && defined(__AVX512F__))
#if LANES == 4
#include <simde/x86/sse2.h>
#else
#include <simde/x86/avx2.h>
#endif

GULLY_LANES_INLINE simde__m128 load_pair(const float *from) {
    int64_t pair;
    memcpy(&pair, from, sizeof pair);
    return simde_mm_castsi128_ps(simde_mm_cvtsi64_si128(pair));
}

#if LANES == 4
GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    const VFloat low = simde_mm_movelh_ps(load_pair(base + at[0]), load_pair(base + at[1]));
    const VFloat high = simde_mm_movelh_ps(load_pair(base + at[2]), load_pair(base + at[3]));
    *first = simde_mm_shuffle_ps(low, high, 0x88), *second = simde_mm_shuffle_ps(low, high, 0xdd);
}
#else
/* A broadcast needs only a load port, and a blend any other. */
GULLY_LANES_INLINE simde__m256d spread_pair(const float *from) {
    double pair;
    memcpy(&pair, from, sizeof pair);
    return simde_mm256_set1_pd(pair);
}

/* The pairs of lanes 0, 1, 4 and 5. */
GULLY_LANES_INLINE simde__m256 load_four_pairs(const float *base, const int32_t *at) {
    const simde__m256d low =
        simde_mm256_blend_pd(spread_pair(base + at[0]), spread_pair(base + at[1]), 2);
    const simde__m256d high =
        simde_mm256_blend_pd(spread_pair(base + at[4]), spread_pair(base + at[5]), 8);
    return simde_mm256_castpd_ps(simde_mm256_blend_pd(low, high, 12));
}

#if LANES == 8
GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    const VFloat low = load_four_pairs(base, at), high = load_four_pairs(base, at + 2);
    *first = simde_mm256_shuffle_ps(low, high, 0x88);
    *second = simde_mm256_shuffle_ps(low, high, 0xdd);
}
#else
GULLY_LANES_INLINE VFloat load_eight_pairs(const float *base, const int32_t *at) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(load_four_pairs(base, at)),
                              load_four_pairs(base, at + 8), 1);
}

GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    const VFloat low = load_eight_pairs(base, at), high = load_eight_pairs(base, at + 2);
    *first = _mm512_shuffle_ps(low, high, 0x88), *second = _mm512_shuffle_ps(low, high, 0xdd);
}
#endif
#endif

/* Moves the corners of each cell, in turn, its share of the way to its goal. Adds the changes to
 * `sums`, corner by corner. */
GULLY_LANES_INLINE void pull_cells(float *upper, float *lower, const int32_t *at,
                                   const float *goals, const float *shares, int32_t count,
                                   float sums[4]) {
    simde__m128 sum = simde_mm_setzero_ps();
#pragma GCC unroll 4
    for (int32_t k = 0; k < count; k++) {
        const ptrdiff_t cell = at[k];
        const simde__m128 old =
            simde_mm_loadh_pi(load_pair(upper + cell), (const simde__m64 *)(void *)(lower + cell));
        const simde__m128 change = simde_mm_mul_ps(simde_mm_sub_ps(simde_mm_set1_ps(goals[k]), old),
                                                   simde_mm_set1_ps(shares[k]));
        const simde__m128 pulled = simde_mm_add_ps(old, change);
        simde_mm_storel_pi((simde__m64 *)(void *)(upper + cell), pulled);
        simde_mm_storeh_pi((simde__m64 *)(void *)(lower + cell), pulled);
        sum = simde_mm_add_ps(sum, change);
    }
    simde_mm_storeu_ps(sums, simde_mm_add_ps(simde_mm_loadu_ps(sums), sum));
}

#else
GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    float firsts[LANES], seconds[LANES];
    for (int32_t k = 0; k < LANES; k++) firsts[k] = base[at[k]], seconds[k] = base[at[k] + 1];
    *first = vf_load(firsts), *second = vf_load(seconds);
}

GULLY_LANES_INLINE void pull_cells(float *upper, float *lower, const int32_t *at,
                                   const float *goals, const float *shares, int32_t count,
                                   float sums[4]) {
    float sum[4] = {0};
    for (int32_t k = 0; k < count; k++) {
        const float goal = goals[k], share = shares[k];
        for (int32_t corner = 0; corner < 4; corner++) {
            float *height = (corner < 2 ? upper : lower) + at[k] + corner % 2;
            const float change = (goal - *height) * share;
            *height += change;
            sum[corner] += change;
        }
    }
    for (int32_t corner = 0; corner < 4; corner++) sums[corner] += sum[corner];
}
#endif

#endif
