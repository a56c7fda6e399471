/* Sixteen lanes: AVX-512, or SIMDe's portable form of it. Raw intrinsics fill SIMDe's gaps. Include
 * gully/lanes.h, which describes the operations. */
#ifndef GULLY_LANES_WIDTH16_H
#define GULLY_LANES_WIDTH16_H

#include <math.h>
#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/and.h>
#include <simde/x86/avx512/andnot.h>
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/cmpeq.h>
#include <simde/x86/avx512/cmpgt.h>
#include <simde/x86/avx512/div.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/mullo.h>
#include <simde/x86/avx512/or.h>
#include <simde/x86/avx512/permutexvar.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/setr.h>
#include <simde/x86/avx512/sllv.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/srlv.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>
#include <simde/x86/avx512/xor.h>

#define LANES 16
typedef simde__m512 VFloat;
typedef simde__m512i VInt;
typedef simde__mmask16 VMask;

GULLY_LANES_INLINE VFloat vf_set(float value) { return simde_mm512_set1_ps(value); }
GULLY_LANES_INLINE VFloat vf_load(const float *from) { return simde_mm512_loadu_ps(from); }
GULLY_LANES_INLINE void vf_store(float *to, VFloat a) { simde_mm512_storeu_ps(to, a); }
GULLY_LANES_INLINE VFloat vf_add(VFloat a, VFloat b) { return simde_mm512_add_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_sub(VFloat a, VFloat b) { return simde_mm512_sub_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_mul(VFloat a, VFloat b) { return simde_mm512_mul_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_div(VFloat a, VFloat b) { return simde_mm512_div_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_min(VFloat a, VFloat b) { return simde_mm512_min_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_max(VFloat a, VFloat b) { return simde_mm512_max_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_sqrt(VFloat a) { return simde_mm512_sqrt_ps(a); }
GULLY_LANES_INLINE VFloat vf_abs(VFloat a) { return simde_mm512_andnot_ps(vf_set(-0.0f), a); }
GULLY_LANES_INLINE VFloat vf_neg(VFloat a) { return simde_mm512_xor_ps(vf_set(-0.0f), a); }
GULLY_LANES_INLINE VMask vf_lt(VFloat a, VFloat b) {
    return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_LT_OQ);
}
GULLY_LANES_INLINE VMask vf_le(VFloat a, VFloat b) {
    return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_LE_OQ);
}
GULLY_LANES_INLINE VMask vf_eq(VFloat a, VFloat b) {
    return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_EQ_OQ);
}
GULLY_LANES_INLINE VFloat vf_select(VMask mask, VFloat yes, VFloat no) {
    return simde_mm512_mask_mov_ps(no, mask, yes);
}
GULLY_LANES_INLINE VFloat vf_keep(VMask mask, VFloat a) {
    return simde_mm512_maskz_mov_ps(mask, a);
}
GULLY_LANES_INLINE VInt vf_bits(VFloat a) { return simde_mm512_castps_si512(a); }
GULLY_LANES_INLINE VFloat vf_from_bits(VInt a) { return simde_mm512_castsi512_ps(a); }

GULLY_LANES_INLINE VInt vi_set(int32_t value) { return simde_mm512_set1_epi32(value); }
GULLY_LANES_INLINE VInt vi_load(const int32_t *from) { return simde_mm512_loadu_si512(from); }
GULLY_LANES_INLINE void vi_store(int32_t *to, VInt a) { simde_mm512_storeu_si512(to, a); }
GULLY_LANES_INLINE VInt vi_add(VInt a, VInt b) { return simde_mm512_add_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_sub(VInt a, VInt b) { return simde_mm512_sub_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_mul(VInt a, VInt b) { return simde_mm512_mullo_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_and(VInt a, VInt b) { return simde_mm512_and_si512(a, b); }
GULLY_LANES_INLINE VInt vi_or(VInt a, VInt b) { return simde_mm512_or_si512(a, b); }
GULLY_LANES_INLINE VInt vi_xor(VInt a, VInt b) { return simde_mm512_xor_si512(a, b); }
GULLY_LANES_INLINE VInt vi_shl(VInt a, int bits) { return simde_mm512_sllv_epi32(a, vi_set(bits)); }
GULLY_LANES_INLINE VInt vi_shr(VInt a, int bits) { return simde_mm512_srlv_epi32(a, vi_set(bits)); }
GULLY_LANES_INLINE VInt vi_sar(VInt a, int bits) {
#if defined(SIMDE_X86_AVX512F_NATIVE)
    return _mm512_srav_epi32(a, vi_set(bits));
#else
    int32_t in[LANES];
    int32_t out[LANES];
    vi_store(in, a);
    for (int i = 0; i < LANES; i++) out[i] = in[i] >> bits;
    return vi_load(out);
#endif
}
GULLY_LANES_INLINE VMask vi_eq(VInt a, VInt b) { return simde_mm512_cmpeq_epi32_mask(a, b); }
GULLY_LANES_INLINE VMask vi_gt(VInt a, VInt b) { return simde_mm512_cmpgt_epi32_mask(a, b); }
GULLY_LANES_INLINE VInt vi_select(VMask mask, VInt yes, VInt no) {
    return simde_mm512_mask_mov_epi32(no, mask, yes);
}
GULLY_LANES_INLINE VInt vi_min(VInt a, VInt b) { return simde_mm512_min_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_max(VInt a, VInt b) { return simde_mm512_max_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_from_mask(VMask mask) {
    return simde_mm512_maskz_mov_epi32(mask, vi_set(-1));
}

GULLY_LANES_INLINE VMask vm_and(VMask a, VMask b) { return a & b; }
GULLY_LANES_INLINE VMask vm_or(VMask a, VMask b) { return a | b; }
GULLY_LANES_INLINE VMask vm_andnot(VMask a, VMask b) { return (VMask)(a & ~b); }
GULLY_LANES_INLINE VMask vm_not(VMask a) { return (VMask)~a; }
GULLY_LANES_INLINE uint32_t vm_bits(VMask a) { return (uint32_t)a & 0xffffu; }
GULLY_LANES_INLINE VMask vm_from_int(VInt a) { return vi_gt(vi_set(0), a); }

GULLY_LANES_INLINE VFloat vf_from_int(VInt a) {
#if defined(SIMDE_X86_AVX512F_NATIVE)
    return _mm512_cvtepi32_ps(a);
#else
    int32_t in[LANES];
    float out[LANES];
    vi_store(in, a);
    for (int i = 0; i < LANES; i++) out[i] = (float)in[i];
    return vf_load(out);
#endif
}

GULLY_LANES_INLINE VInt vi_from_float(VFloat a) {
#if defined(SIMDE_X86_AVX512F_NATIVE)
    return _mm512_cvttps_epi32(a);
#else
    float in[LANES];
    int32_t out[LANES];
    vf_store(in, a);
    for (int i = 0; i < LANES; i++)
        out[i] = fabsf(in[i]) < 2147483648.0f ? (int32_t)in[i] : INT32_MIN;
    return vi_load(out);
#endif
}

GULLY_LANES_INLINE VFloat vf_floor(VFloat a) {
#if defined(SIMDE_X86_AVX512F_NATIVE)
    return _mm512_floor_ps(a);
#else
    float in[LANES];
    float out[LANES];
    vf_store(in, a);
    for (int i = 0; i < LANES; i++) out[i] = floorf(in[i]);
    return vf_load(out);
#endif
}

/* Plain loads: the gather instruction is slower on most CPUs. */
GULLY_LANES_INLINE VFloat vf_gather(const float *base, VInt index) {
    int32_t at[LANES];
    vi_store(at, index);
    return simde_mm512_setr_ps(base[at[0]], base[at[1]], base[at[2]], base[at[3]], base[at[4]],
                               base[at[5]], base[at[6]], base[at[7]], base[at[8]], base[at[9]],
                               base[at[10]], base[at[11]], base[at[12]], base[at[13]], base[at[14]],
                               base[at[15]]);
}

GULLY_LANES_INLINE VFloat vf_window(const float *base, VInt index) {
    return simde_mm512_permutexvar_ps(index, vf_load(base));
}

#endif
