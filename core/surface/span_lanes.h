/* For *.lanes.c files that sweep spans. Loads may run past a span's end; stores must not. Only
 * span_layer may read a terrain's layer, which can be a caller's array with no padding. */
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

/* Values at the span's vertices plus `offset`, with no read past the surface's last vertex. */
GULLY_LANES_INLINE VFloat span_layer(const GullySpan *span, const float *values, uint32_t offset,
                                     int32_t at) {
    const uint32_t first = span->first + offset + (uint32_t)at;
    if (first + LANES <= span->vertex_count) return vf_load(values + first);
    float last[LANES];
    for (uint32_t i = 0; i < LANES; i++)
        last[i] = first + i < span->vertex_count ? values[first + i] : 0;
    return vf_load(last);
}

/* The share of a difference in height that one exchange with neighbour k may even out. */
GULLY_LANES_INLINE VFloat span_trade(const GullySpan *span, int32_t k, int32_t at) {
    return vf_min(vf_load(span->portion + at), vf_load(span->neighbour_portions[k] + at));
}

GULLY_LANES_INLINE VFloat span_areas(const GullySpan *span, int32_t at) {
    return vf_mul(vf_load(span->portion + at), vf_set(span->portions));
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
