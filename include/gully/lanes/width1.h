/* One lane, in plain C or OpenCL C. Include gully/lanes.h, which describes the operations. */
#ifndef GULLY_LANES_WIDTH1_H
#define GULLY_LANES_WIDTH1_H

#include <math.h>
#include <string.h>

#define LANES 1
typedef float VFloat;
typedef int32_t VInt;
typedef bool VMask;

#ifdef __OPENCL_VERSION__
/* A function's pointer could reach only one of a device's kinds of memory. */
#define vf_load(from) (*(from))
#define vi_load(from) (*(from))
#define vf_store(to, a) (*(to) = (a))
#define vi_store(to, a) (*(to) = (a))
#define vf_bits as_int
#define vf_from_bits as_float
#else
GULLY_LANES_INLINE VFloat vf_load(const float *from) { return *from; }
GULLY_LANES_INLINE void vf_store(float *to, VFloat a) { *to = a; }
GULLY_LANES_INLINE VInt vi_load(const int32_t *from) { return *from; }
GULLY_LANES_INLINE void vi_store(int32_t *to, VInt a) { *to = a; }
GULLY_LANES_INLINE VInt vf_bits(VFloat a) {
    VInt bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}
GULLY_LANES_INLINE VFloat vf_from_bits(VInt a) {
    VFloat value;
    memcpy(&value, &a, sizeof value);
    return value;
}
#endif

GULLY_LANES_INLINE VFloat vf_set(float value) { return value; }
GULLY_LANES_INLINE VFloat vf_add(VFloat a, VFloat b) { return a + b; }
GULLY_LANES_INLINE VFloat vf_sub(VFloat a, VFloat b) { return a - b; }
GULLY_LANES_INLINE VFloat vf_mul(VFloat a, VFloat b) { return a * b; }
GULLY_LANES_INLINE VFloat vf_div(VFloat a, VFloat b) { return a / b; }
GULLY_LANES_INLINE VFloat vf_min(VFloat a, VFloat b) { return a < b ? a : b; }
GULLY_LANES_INLINE VFloat vf_max(VFloat a, VFloat b) { return a > b ? a : b; }
GULLY_LANES_INLINE VFloat vf_sqrt(VFloat a) { return sqrtf(a); }
GULLY_LANES_INLINE VFloat vf_abs(VFloat a) { return fabsf(a); }
GULLY_LANES_INLINE VFloat vf_neg(VFloat a) { return -a; }
GULLY_LANES_INLINE VMask vf_lt(VFloat a, VFloat b) { return a < b; }
GULLY_LANES_INLINE VMask vf_le(VFloat a, VFloat b) { return a <= b; }
GULLY_LANES_INLINE VMask vf_eq(VFloat a, VFloat b) { return a == b; }
GULLY_LANES_INLINE VFloat vf_select(VMask mask, VFloat yes, VFloat no) { return mask ? yes : no; }
GULLY_LANES_INLINE VFloat vf_keep(VMask mask, VFloat a) { return mask ? a : 0.0f; }

GULLY_LANES_INLINE VInt vi_set(int32_t value) { return value; }
GULLY_LANES_INLINE VInt vi_add(VInt a, VInt b) { return (VInt)((uint32_t)a + (uint32_t)b); }
GULLY_LANES_INLINE VInt vi_sub(VInt a, VInt b) { return (VInt)((uint32_t)a - (uint32_t)b); }
GULLY_LANES_INLINE VInt vi_mul(VInt a, VInt b) { return (VInt)((uint32_t)a * (uint32_t)b); }
GULLY_LANES_INLINE VInt vi_and(VInt a, VInt b) { return a & b; }
GULLY_LANES_INLINE VInt vi_or(VInt a, VInt b) { return a | b; }
GULLY_LANES_INLINE VInt vi_xor(VInt a, VInt b) { return a ^ b; }
GULLY_LANES_INLINE VInt vi_shl(VInt a, int bits) { return (VInt)((uint32_t)a << bits); }
GULLY_LANES_INLINE VInt vi_shr(VInt a, int bits) { return (VInt)((uint32_t)a >> bits); }
GULLY_LANES_INLINE VInt vi_sar(VInt a, int bits) { return a >> bits; }
GULLY_LANES_INLINE VMask vi_eq(VInt a, VInt b) { return a == b; }
GULLY_LANES_INLINE VMask vi_gt(VInt a, VInt b) { return a > b; }
GULLY_LANES_INLINE VInt vi_select(VMask mask, VInt yes, VInt no) { return mask ? yes : no; }
GULLY_LANES_INLINE VInt vi_min(VInt a, VInt b) { return a < b ? a : b; }
GULLY_LANES_INLINE VInt vi_max(VInt a, VInt b) { return a > b ? a : b; }
GULLY_LANES_INLINE VInt vi_from_mask(VMask mask) { return -(VInt)mask; }

GULLY_LANES_INLINE VMask vm_and(VMask a, VMask b) { return a & b; }
GULLY_LANES_INLINE VMask vm_or(VMask a, VMask b) { return a | b; }
GULLY_LANES_INLINE VMask vm_andnot(VMask a, VMask b) { return a & !b; }
GULLY_LANES_INLINE VMask vm_not(VMask a) { return !a; }
GULLY_LANES_INLINE uint32_t vm_bits(VMask a) { return a; }
GULLY_LANES_INLINE VMask vm_from_int(VInt a) { return a < 0; }

GULLY_LANES_INLINE VFloat vf_from_int(VInt a) { return (float)a; }

GULLY_LANES_INLINE VInt vi_from_float(VFloat a) {
    return fabsf(a) < 2147483648.0f ? (VInt)a : INT32_MIN;
}

GULLY_LANES_INLINE VFloat vf_floor(VFloat a) { return floorf(a); }

GULLY_LANES_INLINE VFloat vf_gather(const float *base, VInt index) { return base[index]; }

GULLY_LANES_INLINE VFloat vf_window(const float *base, VInt index) { return base[index]; }

#endif
