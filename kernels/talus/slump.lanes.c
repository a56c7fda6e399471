#include "kernels/talus/slump.h"
#include "core/surface/span_lanes.h"

/* Slopes this little over the limit stand, so that slumping comes to an end. */
static const float slack = 0.005F;

GULLY_LANES_INLINE VFloat steepest_lanes(const GullySpan *span, const GullySlump *slump,
                                         int32_t at) {
    VFloat own = vf_set(0);
    const VFloat here = slump->input ? span_layer(span, slump->input, 0, at) : own;
    for (int32_t k = 0; slump->input && k < span->degree; k++) {
        const VFloat rise = vf_sub(span_layer(span, slump->input, span->offsets[k], at), here);
        own = vf_max(vf_mul(vf_abs(rise), vf_load(span->closeness[k] + at)), own);
    }
    return vf_max(vf_mul(own, vf_set(slump->allowance)), vf_set(slump->steepest));
}

GULLY_LANES_INLINE VFloat slump_lanes(const GullySpan *span, const GullySlumpJob *job, int32_t at) {
    const VFloat here = span_load(span, job->heights, at), zero = vf_set(0);
    const GullySlump *slump = &job->slump;
    const VFloat steepest = steepest_lanes(span, slump, at);
    VFloat gain = zero;
    for (int32_t k = 0; k < span->degree; k++) {
        VFloat ease = vf_load(span->closeness[k] + at);
        if (slump->freedom)
            ease = vf_mul(ease, vf_min(span_load(span, slump->freedom, at),
                                       span_neighbours(span, slump->freedom, k, at)));
        const VFloat limit = vf_div(steepest, ease);
        const VFloat rise = vf_sub(span_neighbours(span, job->heights, k, at), here);
        const VFloat excess = vf_sub(vf_abs(rise), limit);
        const VFloat moved = vf_mul(vf_flip_sign(excess, vf_bits(rise)), span_trade(span, k, at));
        gain = vf_add(gain, vf_keep(vf_gt(excess, vf_mul(limit, vf_set(slack))), moved));
    }
    return vf_div(gain, span_areas(span, at));
}

static bool near_movement(const GullySpan *span, const uint8_t *moved, uint32_t first,
                          uint32_t last) {
    bool near = moved[first / GULLY_SLUMP_BLOCK];
    for (int32_t k = 0; k < span->degree; k++)
        near |= moved[(first + span->offsets[k]) / GULLY_SLUMP_BLOCK] |
                moved[(last + span->offsets[k]) / GULLY_SLUMP_BLOCK];
    return near;
}

void GULLY_LANES_NAME(gully_slump_span)(const GullySpan *span, const void *untyped) {
    const GullySlumpJob *job = untyped;
    for (int32_t start = 0, end; start < span->count; start = end) {
        const uint32_t first = span->first + (uint32_t)start;
        end = gully_mini(start + GULLY_SLUMP_BLOCK - (int32_t)(first % GULLY_SLUMP_BLOCK),
                         span->count);
        if (job->moved && !near_movement(span, job->moved, first, span->first + (uint32_t)end - 1))
            continue;
        uint32_t stirred = 0;
        for (int32_t at = start; at < end; at += LANES) {
            const VFloat here = span_load(span, job->heights, at);
            const VFloat after = vf_add(here, slump_lanes(span, job, at));
            const uint32_t wanted = (1U << gully_mini(end - at, LANES)) - 1;
            stirred |= (uint32_t)vm_bits(vm_or(vf_lt(after, here), vf_gt(after, here))) & wanted;
            span_store(span, job->out, at, after);
        }
        if (stirred && job->moving) {
#pragma omp atomic write
            job->moving[first / GULLY_SLUMP_BLOCK] = true;
        }
    }
}
