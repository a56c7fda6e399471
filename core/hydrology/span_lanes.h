/* For *.lanes.c files that sweep spans. Loads may run past a span's end; stores must not. */
#ifndef GULLY_HYDROLOGY_SPAN_LANES_H
#define GULLY_HYDROLOGY_SPAN_LANES_H

#include "core/hydrology/graph.h"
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

/* The share of a difference in height that one exchange with neighbour k may even out. */
GULLY_LANES_INLINE VFloat span_trade(const GullySpan *span, int32_t k, int32_t at) {
    return vf_min(vf_load(span->portion + at), vf_load(span->neighbour_portions[k] + at));
}

GULLY_LANES_INLINE VFloat span_areas(const GullySpan *span, int32_t at) {
    return vf_mul(vf_load(span->portion + at), vf_set(span->portions));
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
