/* The SIMD layer: write a loop once over LANES values, in a *.lanes.c file, and it is built for
 * every instruction set (see gully/dispatch.h). Any other file gets one lane of plain C.
 *
 * Every operation gives the same bits at every width, provided that the file is compiled with
 * -ffp-contract=off. Only the sign and payload of a NaN may differ.
 *
 * VFloat  vf_set vf_load vf_store         loads and stores need no alignment
 *         vf_add vf_sub vf_mul vf_div vf_sqrt vf_abs vf_neg vf_floor
 *         vf_min vf_max                   a < b ? a : b and a > b ? a : b, NaNs and zeros too
 *         vf_lt vf_le vf_gt vf_ge vf_eq   a VMask, false on NaN
 *         vf_select(mask, yes, no)        vf_keep(mask, value) is the value or 0
 *         vf_from_int vf_from_bits vf_bits
 *         vf_gather(base, index)          base[index] in each lane
 *         vf_window(base, index)          the same, faster, for an index below LANES
 * VInt    vi_set vi_load vi_store vi_iota (0, 1, 2...)
 *         vi_add vi_sub vi_mul            32 bits, wrapping
 *         vi_and vi_or vi_xor vi_min vi_max
 *         vi_shl vi_shr vi_sar            by 0 to 31; shr fills with zeros, sar with the sign
 *         vi_eq vi_gt vi_select
 *         vi_from_float                   truncates; INT32_MIN for NaN or out of range
 *         vi_from_mask                    all bits set, or 0
 * VMask   vm_and vm_or vm_not vm_andnot (a and not b)
 *         vm_bits                         bit i is lane i
 *         vm_from_int                     from all bits set, or 0
 *
 * gully/lanes/functions.h, included here, has logarithms, powers and trigonometry. */
#ifndef GULLY_LANES_H
#define GULLY_LANES_H

#include <gully/dispatch.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__GNUC__)
#define GULLY_LANES_INLINE static inline __attribute__((always_inline))
#else
#define GULLY_LANES_INLINE static inline
#endif

/* For a constant outside any function, in a file that an OpenCL device builds too. */
#ifdef __OPENCL_VERSION__
#define GULLY_LANES_CONSTANT __constant
#else
#define GULLY_LANES_CONSTANT static const
#endif

#if defined(GULLY_LANES_AVX512)
#include <gully/lanes/width16.h>
#elif defined(GULLY_LANES_AVX2)
#include <gully/lanes/width8.h>
#elif defined(GULLY_LANES_SSE2) || defined(GULLY_LANES_NEON)
#include <gully/lanes/width4.h>
#else
#include <gully/lanes/width1.h>
#endif

GULLY_LANES_INLINE VMask vf_gt(VFloat a, VFloat b) { return vf_lt(b, a); }
GULLY_LANES_INLINE VMask vf_ge(VFloat a, VFloat b) { return vf_le(b, a); }

GULLY_LANES_INLINE VFloat vf_lerp(VFloat a, VFloat b, VFloat t) {
    return vf_add(a, vf_mul(vf_sub(b, a), t));
}

/* a * b + c, rounded twice. */
GULLY_LANES_INLINE VFloat vf_mul_add(VFloat a, VFloat b, VFloat c) {
    return vf_add(vf_mul(a, b), c);
}

/* NaN becomes `low`. */
GULLY_LANES_INLINE VFloat vf_clamp(VFloat a, VFloat low, VFloat high) {
    return vf_min(vf_max(a, low), high);
}

GULLY_LANES_INLINE VInt vi_iota(void) {
#if LANES == 1
    return 0;
#else
    static const int32_t counting[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(counting);
#endif
}

#include <gully/lanes/functions.h>

#endif
