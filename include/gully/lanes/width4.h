/* Four lanes: SSE2 and NEON. Include gully/lanes.h, which describes the operations. */
#ifndef GULLY_LANES_WIDTH4_H
#define GULLY_LANES_WIDTH4_H

#if defined(GULLY_LANES_NEON)
#include <simde/x86/sse4.1.h>
#else
#include <simde/x86/sse2.h>
#endif

#define LANES 4
typedef simde__m128 VFloat;
typedef simde__m128i VInt;
typedef simde__m128 VMask;

GULLY_LANES_INLINE VFloat vf_set(float value) { return simde_mm_set1_ps(value); }
GULLY_LANES_INLINE VFloat vf_load(const float *from) { return simde_mm_loadu_ps(from); }
GULLY_LANES_INLINE void vf_store(float *to, VFloat a) { simde_mm_storeu_ps(to, a); }
GULLY_LANES_INLINE VFloat vf_add(VFloat a, VFloat b) { return simde_mm_add_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_sub(VFloat a, VFloat b) { return simde_mm_sub_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_mul(VFloat a, VFloat b) { return simde_mm_mul_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_div(VFloat a, VFloat b) { return simde_mm_div_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_min(VFloat a, VFloat b) { return simde_mm_min_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_max(VFloat a, VFloat b) { return simde_mm_max_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_sqrt(VFloat a) { return simde_mm_sqrt_ps(a); }
GULLY_LANES_INLINE VFloat vf_abs(VFloat a) { return simde_mm_andnot_ps(vf_set(-0.0f), a); }
GULLY_LANES_INLINE VFloat vf_neg(VFloat a) { return simde_mm_xor_ps(vf_set(-0.0f), a); }
GULLY_LANES_INLINE VMask vf_lt(VFloat a, VFloat b) { return simde_mm_cmplt_ps(a, b); }
GULLY_LANES_INLINE VMask vf_le(VFloat a, VFloat b) { return simde_mm_cmple_ps(a, b); }
GULLY_LANES_INLINE VMask vf_eq(VFloat a, VFloat b) { return simde_mm_cmpeq_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_select(VMask mask, VFloat yes, VFloat no) {
    return simde_mm_or_ps(simde_mm_and_ps(mask, yes), simde_mm_andnot_ps(mask, no));
}
GULLY_LANES_INLINE VFloat vf_keep(VMask mask, VFloat a) { return simde_mm_and_ps(mask, a); }
GULLY_LANES_INLINE VInt vf_bits(VFloat a) { return simde_mm_castps_si128(a); }
GULLY_LANES_INLINE VFloat vf_from_bits(VInt a) { return simde_mm_castsi128_ps(a); }

GULLY_LANES_INLINE VInt vi_set(int32_t value) { return simde_mm_set1_epi32(value); }
GULLY_LANES_INLINE VInt vi_load(const int32_t *from) {
    return simde_mm_loadu_si128((const VInt *)(const void *)from);
}
GULLY_LANES_INLINE void vi_store(int32_t *to, VInt a) { simde_mm_storeu_si128(to, a); }
GULLY_LANES_INLINE VInt vi_add(VInt a, VInt b) { return simde_mm_add_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_sub(VInt a, VInt b) { return simde_mm_sub_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_mul(VInt a, VInt b) {
#if defined(GULLY_LANES_NEON)
    return simde_mm_mullo_epi32(a, b);
#else
    /* SSE2 multiplies only the even lanes. */
    const VInt even = simde_mm_mul_epu32(a, b);
    const VInt odd = simde_mm_mul_epu32(simde_mm_srli_epi64(a, 32), simde_mm_srli_epi64(b, 32));
    return simde_mm_unpacklo_epi32(simde_mm_shuffle_epi32(even, 8), simde_mm_shuffle_epi32(odd, 8));
#endif
}
GULLY_LANES_INLINE VInt vi_and(VInt a, VInt b) { return simde_mm_and_si128(a, b); }
GULLY_LANES_INLINE VInt vi_or(VInt a, VInt b) { return simde_mm_or_si128(a, b); }
GULLY_LANES_INLINE VInt vi_xor(VInt a, VInt b) { return simde_mm_xor_si128(a, b); }
GULLY_LANES_INLINE VInt vi_shl(VInt a, int bits) { return simde_mm_slli_epi32(a, bits); }
GULLY_LANES_INLINE VInt vi_shr(VInt a, int bits) { return simde_mm_srli_epi32(a, bits); }
GULLY_LANES_INLINE VInt vi_sar(VInt a, int bits) { return simde_mm_srai_epi32(a, bits); }
GULLY_LANES_INLINE VMask vi_eq(VInt a, VInt b) { return vf_from_bits(simde_mm_cmpeq_epi32(a, b)); }
GULLY_LANES_INLINE VMask vi_gt(VInt a, VInt b) { return vf_from_bits(simde_mm_cmpgt_epi32(a, b)); }
GULLY_LANES_INLINE VInt vi_select(VMask mask, VInt yes, VInt no) {
    return vf_bits(vf_select(mask, vf_from_bits(yes), vf_from_bits(no)));
}
GULLY_LANES_INLINE VInt vi_min(VInt a, VInt b) { return vi_select(vi_gt(a, b), b, a); }
GULLY_LANES_INLINE VInt vi_max(VInt a, VInt b) { return vi_select(vi_gt(a, b), a, b); }
GULLY_LANES_INLINE VInt vi_from_mask(VMask mask) { return vf_bits(mask); }

GULLY_LANES_INLINE VMask vm_and(VMask a, VMask b) { return simde_mm_and_ps(a, b); }
GULLY_LANES_INLINE VMask vm_or(VMask a, VMask b) { return simde_mm_or_ps(a, b); }
GULLY_LANES_INLINE VMask vm_andnot(VMask a, VMask b) { return simde_mm_andnot_ps(b, a); }
GULLY_LANES_INLINE VMask vm_not(VMask a) { return simde_mm_xor_ps(a, vf_from_bits(vi_set(-1))); }
GULLY_LANES_INLINE uint32_t vm_bits(VMask a) { return (uint32_t)simde_mm_movemask_ps(a); }
GULLY_LANES_INLINE VMask vm_from_int(VInt a) { return vf_from_bits(a); }

GULLY_LANES_INLINE VFloat vf_from_int(VInt a) { return simde_mm_cvtepi32_ps(a); }

GULLY_LANES_INLINE VInt vi_from_float(VFloat a) { return simde_mm_cvttps_epi32(a); }

GULLY_LANES_INLINE VFloat vf_floor(VFloat a) {
#if defined(GULLY_LANES_NEON)
    return simde_mm_floor_ps(a);
#else
    /* SSE2 can only truncate. Floats from 2^23 are whole already, and -0 keeps its sign. */
    const VFloat whole = vf_from_int(vi_from_float(a));
    const VFloat below = vf_sub(whole, vf_keep(vf_lt(a, whole), vf_set(1.0f)));
    const VFloat sign = simde_mm_and_ps(a, vf_set(-0.0f));
    return vf_select(vf_lt(vf_abs(a), vf_set(0x1p23f)), simde_mm_or_ps(below, sign), a);
#endif
}

/* Plain loads: the gather instruction is slower on most CPUs. */
GULLY_LANES_INLINE VFloat vf_gather(const float *base, VInt index) {
    int32_t at[LANES];
    vi_store(at, index);
    return simde_mm_setr_ps(base[at[0]], base[at[1]], base[at[2]], base[at[3]]);
}

GULLY_LANES_INLINE VFloat vf_window(const float *base, VInt index) {
    return vf_gather(base, index);
}

#endif
