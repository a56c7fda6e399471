/* Eight lanes: AVX2. Include gully/lanes.h, which describes the operations. */
#ifndef GULLY_LANES_WIDTH8_H
#define GULLY_LANES_WIDTH8_H

#include <simde/x86/avx2.h>

#define LANES 8
typedef simde__m256 VFloat;
typedef simde__m256i VInt;
typedef simde__m256 VMask;

GULLY_LANES_INLINE VFloat vf_set(float value) { return simde_mm256_set1_ps(value); }
GULLY_LANES_INLINE VFloat vf_load(const float *from) { return simde_mm256_loadu_ps(from); }
GULLY_LANES_INLINE void vf_store(float *to, VFloat a) { simde_mm256_storeu_ps(to, a); }
GULLY_LANES_INLINE VFloat vf_add(VFloat a, VFloat b) { return simde_mm256_add_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_sub(VFloat a, VFloat b) { return simde_mm256_sub_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_mul(VFloat a, VFloat b) { return simde_mm256_mul_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_div(VFloat a, VFloat b) { return simde_mm256_div_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_min(VFloat a, VFloat b) { return simde_mm256_min_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_max(VFloat a, VFloat b) { return simde_mm256_max_ps(a, b); }
GULLY_LANES_INLINE VFloat vf_sqrt(VFloat a) { return simde_mm256_sqrt_ps(a); }
GULLY_LANES_INLINE VFloat vf_abs(VFloat a) { return simde_mm256_andnot_ps(vf_set(-0.0f), a); }
GULLY_LANES_INLINE VFloat vf_neg(VFloat a) { return simde_mm256_xor_ps(vf_set(-0.0f), a); }
GULLY_LANES_INLINE VMask vf_lt(VFloat a, VFloat b) {
    return simde_mm256_cmp_ps(a, b, SIMDE_CMP_LT_OQ);
}
GULLY_LANES_INLINE VMask vf_le(VFloat a, VFloat b) {
    return simde_mm256_cmp_ps(a, b, SIMDE_CMP_LE_OQ);
}
GULLY_LANES_INLINE VMask vf_eq(VFloat a, VFloat b) {
    return simde_mm256_cmp_ps(a, b, SIMDE_CMP_EQ_OQ);
}
GULLY_LANES_INLINE VFloat vf_select(VMask mask, VFloat yes, VFloat no) {
    return simde_mm256_blendv_ps(no, yes, mask);
}
GULLY_LANES_INLINE VFloat vf_keep(VMask mask, VFloat a) { return simde_mm256_and_ps(mask, a); }
GULLY_LANES_INLINE VInt vf_bits(VFloat a) { return simde_mm256_castps_si256(a); }
GULLY_LANES_INLINE VFloat vf_from_bits(VInt a) { return simde_mm256_castsi256_ps(a); }

GULLY_LANES_INLINE VInt vi_set(int32_t value) { return simde_mm256_set1_epi32(value); }
GULLY_LANES_INLINE VInt vi_load(const int32_t *from) {
    return simde_mm256_loadu_si256((const VInt *)(const void *)from);
}
GULLY_LANES_INLINE void vi_store(int32_t *to, VInt a) {
    simde_mm256_storeu_si256((VInt *)(void *)to, a);
}
GULLY_LANES_INLINE VInt vi_add(VInt a, VInt b) { return simde_mm256_add_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_sub(VInt a, VInt b) { return simde_mm256_sub_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_mul(VInt a, VInt b) { return simde_mm256_mullo_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_and(VInt a, VInt b) { return simde_mm256_and_si256(a, b); }
GULLY_LANES_INLINE VInt vi_or(VInt a, VInt b) { return simde_mm256_or_si256(a, b); }
GULLY_LANES_INLINE VInt vi_xor(VInt a, VInt b) { return simde_mm256_xor_si256(a, b); }
GULLY_LANES_INLINE VInt vi_shl(VInt a, int bits) { return simde_mm256_slli_epi32(a, bits); }
GULLY_LANES_INLINE VInt vi_shr(VInt a, int bits) { return simde_mm256_srli_epi32(a, bits); }
GULLY_LANES_INLINE VInt vi_sar(VInt a, int bits) { return simde_mm256_srai_epi32(a, bits); }
GULLY_LANES_INLINE VMask vi_eq(VInt a, VInt b) {
    return vf_from_bits(simde_mm256_cmpeq_epi32(a, b));
}
GULLY_LANES_INLINE VMask vi_gt(VInt a, VInt b) {
    return vf_from_bits(simde_mm256_cmpgt_epi32(a, b));
}
GULLY_LANES_INLINE VInt vi_select(VMask mask, VInt yes, VInt no) {
    return vf_bits(vf_select(mask, vf_from_bits(yes), vf_from_bits(no)));
}
GULLY_LANES_INLINE VInt vi_min(VInt a, VInt b) { return simde_mm256_min_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_max(VInt a, VInt b) { return simde_mm256_max_epi32(a, b); }
GULLY_LANES_INLINE VInt vi_from_mask(VMask mask) { return vf_bits(mask); }

GULLY_LANES_INLINE VMask vm_and(VMask a, VMask b) { return simde_mm256_and_ps(a, b); }
GULLY_LANES_INLINE VMask vm_or(VMask a, VMask b) { return simde_mm256_or_ps(a, b); }
GULLY_LANES_INLINE VMask vm_andnot(VMask a, VMask b) { return simde_mm256_andnot_ps(b, a); }
GULLY_LANES_INLINE VMask vm_not(VMask a) { return simde_mm256_xor_ps(a, vf_from_bits(vi_set(-1))); }
GULLY_LANES_INLINE uint32_t vm_bits(VMask a) { return (uint32_t)simde_mm256_movemask_ps(a); }
GULLY_LANES_INLINE VMask vm_from_int(VInt a) { return vf_from_bits(a); }

GULLY_LANES_INLINE VFloat vf_from_int(VInt a) { return simde_mm256_cvtepi32_ps(a); }

GULLY_LANES_INLINE VInt vi_from_float(VFloat a) { return simde_mm256_cvttps_epi32(a); }

GULLY_LANES_INLINE VFloat vf_floor(VFloat a) { return simde_mm256_floor_ps(a); }

/* Plain loads: the gather instruction is slower on most CPUs. */
GULLY_LANES_INLINE VFloat vf_gather(const float *base, VInt index) {
    int32_t at[LANES];
    vi_store(at, index);
    return simde_mm256_setr_ps(base[at[0]], base[at[1]], base[at[2]], base[at[3]], base[at[4]],
                               base[at[5]], base[at[6]], base[at[7]]);
}

GULLY_LANES_INLINE VFloat vf_window(const float *base, VInt index) {
    return simde_mm256_permutevar8x32_ps(vf_load(base), index);
}

#endif
