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

/* Adds a cell's four shares, two to its upper corners and two to its lower, but raises none past
 * `ceiling`. Returns what did not fit. */
GULLY_LANES_INLINE simde__m128 add_cell(float *upper, float *lower, simde__m128 shares,
                                        float ceiling) {
    const simde__m128 old = simde_mm_loadh_pi(load_pair(upper), (const simde__m64 *)(void *)lower);
    const simde__m128 sum = simde_mm_add_ps(old, shares);
    const simde__m128 kept = simde_mm_min_ps(simde_mm_max_ps(old, simde_mm_set1_ps(ceiling)), sum);
    simde_mm_storel_pi((simde__m64 *)(void *)upper, kept);
    simde_mm_storeh_pi((simde__m64 *)(void *)lower, kept);
    return simde_mm_sub_ps(sum, kept);
}

#if LANES == 4
GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    const VFloat low = simde_mm_movelh_ps(load_pair(base + at[0]), load_pair(base + at[1]));
    const VFloat high = simde_mm_movelh_ps(load_pair(base + at[2]), load_pair(base + at[3]));
    *first = simde_mm_shuffle_ps(low, high, 0x88);
    *second = simde_mm_shuffle_ps(low, high, 0xdd);
}

#define TRANSPOSE(name) simde_mm_##name
#define QUARTER(cells, k) (cells)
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

#define TRANSPOSE(name) simde_mm256_##name
#define QUARTER(cells, k) simde_mm256_extractf128_ps(cells, (k) % 2)
#else
GULLY_LANES_INLINE VFloat load_eight_pairs(const float *base, const int32_t *at) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(load_four_pairs(base, at)),
                              load_four_pairs(base, at + 8), 1);
}

GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    const VFloat low = load_eight_pairs(base, at), high = load_eight_pairs(base, at + 2);
    *first = _mm512_shuffle_ps(low, high, 0x88);
    *second = _mm512_shuffle_ps(low, high, 0xdd);
}

#define TRANSPOSE(name) _mm512_##name
#define QUARTER(cells, k) _mm512_extractf32x4_ps(cells, k)
#endif
#endif

/* Adds each lane's four shares to its cell, in the order of the lanes. What would pass its
 * ceiling goes to `spilt`, corner by corner. */
GULLY_LANES_INLINE void add_cells(float *upper, float *lower, const int32_t *at,
                                  const VFloat shares[4], const float *ceilings, float spilt[4]) {
    const VFloat low_top = TRANSPOSE(unpacklo_ps)(shares[0], shares[1]);
    const VFloat high_top = TRANSPOSE(unpackhi_ps)(shares[0], shares[1]);
    const VFloat low_bottom = TRANSPOSE(unpacklo_ps)(shares[2], shares[3]);
    const VFloat high_bottom = TRANSPOSE(unpackhi_ps)(shares[2], shares[3]);
    const VFloat cells[4] = {TRANSPOSE(shuffle_ps)(low_top, low_bottom, 0x44),
                             TRANSPOSE(shuffle_ps)(low_top, low_bottom, 0xee),
                             TRANSPOSE(shuffle_ps)(high_top, high_bottom, 0x44),
                             TRANSPOSE(shuffle_ps)(high_top, high_bottom, 0xee)};
    simde__m128 sum = simde_mm_loadu_ps(spilt);
#define ADD_QUARTER(quarter)                                                                       \
    for (int32_t k = 0; 4 * (quarter) < LANES && k < 4; k++) {                                     \
        const ptrdiff_t cell = at[4 * (quarter) + k];                                              \
        sum =                                                                                      \
            simde_mm_add_ps(sum, add_cell(upper + cell, lower + cell, QUARTER(cells[k], quarter),  \
                                          ceilings[4 * (quarter) + k]));                           \
    }
    ADD_QUARTER(0) ADD_QUARTER(1) ADD_QUARTER(2) ADD_QUARTER(3) simde_mm_storeu_ps(spilt, sum);
}

#else
GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    float firsts[LANES], seconds[LANES];
    for (int32_t k = 0; k < LANES; k++) {
        firsts[k] = base[at[k]];
        seconds[k] = base[at[k] + 1];
    }
    *first = vf_load(firsts);
    *second = vf_load(seconds);
}

GULLY_LANES_INLINE void add_cells(float *upper, float *lower, const int32_t *at,
                                  const VFloat shares[4], const float *ceilings, float spilt[4]) {
    float lanes[4][LANES];
    for (int32_t corner = 0; corner < 4; corner++) vf_store(lanes[corner], shares[corner]);
    for (int32_t k = 0; k < LANES; k++)
        for (int32_t corner = 0; corner < 4; corner++) {
            float *height = (corner < 2 ? upper : lower) + at[k] + corner % 2;
            const float sum = *height + lanes[corner][k],
                        most = *height > ceilings[k] ? *height : ceilings[k];
            *height = most < sum ? most : sum;
            spilt[corner] += sum - *height;
        }
}
#endif

#endif
