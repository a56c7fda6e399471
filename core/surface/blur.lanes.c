#include "core/surface/span_lanes.h"

void GULLY_LANES_NAME(gully_blur_span)(const GullySpan *span, const void *job) {
    const GullyBlurJob *blur = job;
    /* With weights of 1 / distance², this gives the stated variance on every regular grid. */
    const VFloat target = vf_set((float)(2 * GULLY_BLUR_VARIANCE) / (float)span->degree);
    for (int32_t at = 0; at < span->count; at += LANES) {
        const VFloat here = span_load(span, blur->values, at);
        VFloat pull = vf_set(0), total = vf_set(0);
        for (int32_t k = 0; k < span->degree; k++) {
            const VFloat closeness = vf_load(span->closeness[k] + at);
            const VFloat weight = vf_mul(closeness, closeness);
            const VFloat rise = vf_sub(span_neighbours(span, blur->values, k, at), here);
            pull = vf_add(pull, vf_keep(vf_eq(rise, rise), vf_mul(weight, rise)));
            total = vf_add(total, weight);
        }
        const VFloat rate = vf_min(target, vf_div(vf_set(0.875F), total));
        span_store(span, blur->out, at, vf_mul_add(pull, rate, here));
    }
}
