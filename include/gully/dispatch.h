/* Chooses at run time among the builds of a *.lanes.c file, which is compiled once for each
 * instruction set:
 *
 *     typedef void Blur(float *row, int32_t count);           in a header
 *     GULLY_LANES_DECLARE(Blur, blur);
 *     void GULLY_LANES_NAME(blur)(float *row, int32_t count)  in blur.lanes.c
 *     static Blur *const blurs[] = GULLY_LANES_TABLE(blur);   in the caller
 *     blurs[gully_run_isa(run)](row, count);
 */
#ifndef GULLY_DISPATCH_H
#define GULLY_DISPATCH_H

#include <gully/base.h>

/* The build defines one of these for a *.lanes.c file. Any other file gets scalar lanes. */
#if defined(GULLY_LANES_AVX512)
#define GULLY_LANES_NAME(name) name##_avx512
#elif defined(GULLY_LANES_AVX2)
#define GULLY_LANES_NAME(name) name##_avx2
#elif defined(GULLY_LANES_SSE2)
#define GULLY_LANES_NAME(name) name##_sse2
#elif defined(GULLY_LANES_NEON)
#define GULLY_LANES_NAME(name) name##_neon
#else
#define GULLY_LANES_SCALAR
#define GULLY_LANES_NAME(name) name##_scalar
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define GULLY_X86
#define GULLY_LANES_DECLARE(Type, name) Type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define GULLY_LANES_TABLE(name)                                                                    \
    { NULL, name##_scalar, name##_sse2, name##_avx2, name##_avx512, NULL }
#elif defined(__aarch64__) || defined(_M_ARM64)
#define GULLY_ARM
#define GULLY_LANES_DECLARE(Type, name) Type name##_scalar, name##_neon
#define GULLY_LANES_TABLE(name)                                                                    \
    { NULL, name##_scalar, NULL, NULL, NULL, name##_neon }
#else
#define GULLY_LANES_DECLARE(Type, name) Type name##_scalar
#define GULLY_LANES_TABLE(name)                                                                    \
    { NULL, name##_scalar, NULL, NULL, NULL, NULL }
#endif

#endif
