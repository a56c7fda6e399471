/* For *.lanes.c files that sweep spans. Loads may run past a span's end; stores must not. So they
 * must not read a terrain's layer, which can be a caller's array with no padding. */
#ifndef CORE_SURFACE_SPAN_LANES_H
#define CORE_SURFACE_SPAN_LANES_H

#include "core/surface/graph.h"
#include <gully/lanes.h>

/* Values at the span's vertices from `at` on. */
GULLY_LANES_INLINE VFloat span_load(const GullySpan *span, const float *values, int32_t at) {
    return vf_load(values + span->first + at);
}

/* Values at their kth neighbours. */
GULLY_LANES_INLINE VFloat span_neighbours(const GullySpan *span, const float *values, int32_t k,
                                          int32_t at) {
    return vf_load(values + (uint32_t)(span->first + span->offsets[k]) + at);
}

/* 32 random bits for each vertex, by Wellons's lowbias32 hash. */
GULLY_LANES_INLINE VInt span_chances(const GullySpan *span, uint64_t seed, int32_t at) {
    VInt x = vi_add(vi_iota(), vi_set((int32_t)(span->first + (uint32_t)at + (uint32_t)seed)));
    x = vi_mul(vi_xor(x, vi_shr(x, 16)), vi_set(0x7feb352d));
    x = vi_mul(vi_xor(x, vi_shr(x, 15)), vi_set((int32_t)0x846ca68bU));
    return vi_xor(x, vi_shr(x, 16));
}

GULLY_LANES_INLINE void span_store(const GullySpan *span, float *values, int32_t at, VFloat lanes) {
    float *out = values + span->first + at;
    if (span->count - at >= LANES) {
        vf_store(out, lanes);
        return;
    }
    float spare[LANES];
    vf_store(spare, lanes);
    for (int32_t i = 0; i < LANES && i < span->count - at; i++) out[i] = spare[i];
}

#endif
