/* The kernel `auto` is the one-lane source of the tiles and the rules, as the compiler vectorises
 * it for each instruction set. kernels/CMakeLists.txt lists the files that are built so. */
#ifndef KERNELS_DROPLETS_AUTO_H
#define KERNELS_DROPLETS_AUTO_H

#include <gully/dispatch.h>

/* Without SIMD there is nothing to vectorise for, so the scalar build stands first. */
#if defined(GULLY_X86)
#define GULLY_AUTO_DECLARE(Type, name)                                                             \
    Type name##_scalar, name##_auto_SSE2, name##_auto_AVX2, name##_auto_AVX512
#define GULLY_AUTO_TABLE(name)                                                                     \
    { NULL, name##_scalar, name##_auto_SSE2, name##_auto_AVX2, name##_auto_AVX512, NULL }
#elif defined(GULLY_ARM)
#define GULLY_AUTO_DECLARE(Type, name) Type name##_scalar, name##_auto_NEON
#define GULLY_AUTO_TABLE(name)                                                                     \
    { NULL, name##_scalar, NULL, NULL, NULL, name##_auto_NEON }
#else
#define GULLY_AUTO_DECLARE GULLY_LANES_DECLARE
#define GULLY_AUTO_TABLE GULLY_LANES_TABLE
#endif

#endif
