/* Doubles on the SIMD layer, for coordinates. A VDouble holds half as many lanes as a VFloat, or
 * one. */
#ifndef CORE_LANES_DOUBLES_H
#define CORE_LANES_DOUBLES_H

#include <gully/lanes.h>

#if LANES == 1
#define DOUBLE_LANES 1
typedef double VDouble;
GULLY_LANES_INLINE VDouble vd_set(double value) { return value; }
GULLY_LANES_INLINE VDouble vd_load(const double *from) { return *from; }
GULLY_LANES_INLINE void vd_store(double *to, VDouble a) { *to = a; }
GULLY_LANES_INLINE VDouble vd_add(VDouble a, VDouble b) { return a + b; }
GULLY_LANES_INLINE VDouble vd_sub(VDouble a, VDouble b) { return a - b; }
GULLY_LANES_INLINE VDouble vd_mul(VDouble a, VDouble b) { return a * b; }
#else
#define DOUBLE_LANES (LANES / 2)
#if LANES == 4
typedef simde__m128d VDouble;
#define ON_DOUBLES(operation) simde_mm_##operation##_pd
#elif LANES == 8
typedef simde__m256d VDouble;
#define ON_DOUBLES(operation) simde_mm256_##operation##_pd
#else
#include <simde/x86/avx512/permutex2var.h>
typedef simde__m512d VDouble;
#define ON_DOUBLES(operation) simde_mm512_##operation##_pd
#endif
GULLY_LANES_INLINE VDouble vd_set(double value) { return ON_DOUBLES(set1)(value); }
GULLY_LANES_INLINE VDouble vd_load(const double *from) { return ON_DOUBLES(loadu)(from); }
GULLY_LANES_INLINE void vd_store(double *to, VDouble a) { ON_DOUBLES(storeu)(to, a); }
GULLY_LANES_INLINE VDouble vd_add(VDouble a, VDouble b) { return ON_DOUBLES(add)(a, b); }
GULLY_LANES_INLINE VDouble vd_sub(VDouble a, VDouble b) { return ON_DOUBLES(sub)(a, b); }
GULLY_LANES_INLINE VDouble vd_mul(VDouble a, VDouble b) { return ON_DOUBLES(mul)(a, b); }
#endif

/* The low and high 32 bits of each of the LANES doubles from[i] * scale + shift, in an order
 * that vf_unmix puts right. */
GULLY_LANES_INLINE void vd_words(const double *from, VDouble scale, VDouble shift, VInt *low,
                                 VInt *high) {
#if LANES == 1
    const double value = *from * scale + shift;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    *low = (VInt)(uint32_t)bits;
    *high = (VInt)(uint32_t)(bits >> 32);
#elif LANES == 4
    const VFloat a = simde_mm_castpd_ps(vd_add(vd_mul(vd_load(from), scale), shift));
    const VFloat b = simde_mm_castpd_ps(vd_add(vd_mul(vd_load(from + 2), scale), shift));
    *low = vf_bits(simde_mm_shuffle_ps(a, b, 0x88));
    *high = vf_bits(simde_mm_shuffle_ps(a, b, 0xdd));
#elif LANES == 8
    const VFloat a = simde_mm256_castpd_ps(vd_add(vd_mul(vd_load(from), scale), shift));
    const VFloat b = simde_mm256_castpd_ps(vd_add(vd_mul(vd_load(from + 4), scale), shift));
    *low = vf_bits(simde_mm256_shuffle_ps(a, b, 0x88));
    *high = vf_bits(simde_mm256_shuffle_ps(a, b, 0xdd));
#else
    const VInt a = simde_mm512_castpd_si512(vd_add(vd_mul(vd_load(from), scale), shift));
    const VInt b = simde_mm512_castpd_si512(vd_add(vd_mul(vd_load(from + 8), scale), shift));
    const VInt even = vi_shl(vi_iota(), 1);
    *low = simde_mm512_permutex2var_epi32(a, even, b);
    *high = simde_mm512_permutex2var_epi32(a, vi_add(even, vi_set(1)), b);
#endif
}

/* AVX2 shuffles within 128-bit halves, which swaps the middle pairs. Putting them back is dear, so
 * it is done once, to the result. Doing it twice changes nothing. */
GULLY_LANES_INLINE VFloat vf_unmix(VFloat a) {
#if LANES == 8
    return simde_mm256_castpd_ps(simde_mm256_permute4x64_pd(simde_mm256_castps_pd(a), 0xd8));
#else
    return a;
#endif
}

#endif
