/* Two floats side by side for each lane, as a cell's top and bottom corners are. One 8-byte load a
 * lane and a transpose beat the gather instructions on every CPU tried. */
#ifndef GULLY_KERNELS_PAIRS_H
#define GULLY_KERNELS_PAIRS_H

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

GULLY_LANES_INLINE void add_pair(float *to, const float *pair) {
    const int64_t sum = simde_mm_cvtsi128_si64(
        simde_mm_castps_si128(simde_mm_add_ps(load_pair(to), load_pair(pair))));
    memcpy(to, &sum, sizeof sum);
}

#if LANES == 4
GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    const VFloat low = simde_mm_movelh_ps(load_pair(base + at[0]), load_pair(base + at[1]));
    const VFloat high = simde_mm_movelh_ps(load_pair(base + at[2]), load_pair(base + at[3]));
    *first = simde_mm_shuffle_ps(low, high, 0x88), *second = simde_mm_shuffle_ps(low, high, 0xdd);
}

GULLY_LANES_INLINE void store_pairs(float *to, VFloat first, VFloat second) {
    vf_store(to, simde_mm_unpacklo_ps(first, second));
    vf_store(to + LANES, simde_mm_unpackhi_ps(first, second));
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

GULLY_LANES_INLINE void store_pairs(float *to, VFloat first, VFloat second) {
    const VFloat low = simde_mm256_unpacklo_ps(first, second);
    const VFloat high = simde_mm256_unpackhi_ps(first, second);
    vf_store(to, simde_mm256_permute2f128_ps(low, high, 0x20));
    vf_store(to + LANES, simde_mm256_permute2f128_ps(low, high, 0x31));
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

GULLY_LANES_INLINE void store_pairs(float *to, VFloat first, VFloat second) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    vf_store(to, _mm512_permutex2var_ps(first, low, second));
    vf_store(to + LANES, _mm512_permutex2var_ps(first, vi_add(low, vi_set(8)), second));
}
#endif
#endif

#else
GULLY_LANES_INLINE void add_pair(float *to, const float *pair) {
    to[0] += pair[0], to[1] += pair[1];
}

GULLY_LANES_INLINE void load_pairs(const float *base, const int32_t *at, VFloat *first,
                                   VFloat *second) {
    float firsts[LANES], seconds[LANES];
    for (int32_t k = 0; k < LANES; k++) firsts[k] = base[at[k]], seconds[k] = base[at[k] + 1];
    *first = vf_load(firsts), *second = vf_load(seconds);
}

GULLY_LANES_INLINE void store_pairs(float *to, VFloat first, VFloat second) {
    float firsts[LANES], seconds[LANES];
    vf_store(firsts, first), vf_store(seconds, second);
    for (int32_t k = 0; k < LANES; k++) to[2 * k] = firsts[k], to[2 * k + 1] = seconds[k];
}
#endif

#endif
