/* Finding and counting the set bits of a word. The first two need one to be set. */
#ifndef CORE_BASE_BITS_H
#define CORE_BASE_BITS_H

#include <stdint.h>

static inline int32_t gully_lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int32_t gully_highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
static inline int32_t gully_count_bits(uint64_t bits) { return __builtin_popcountll(bits); }

#endif
