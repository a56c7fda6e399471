#include "core/masks/horizon.h"
#include <gully/lanes.h>

void GULLY_LANES_NAME(gully_raise_horizon)(const GullyHorizonStep *step, const float *heights,
                                           int32_t count, float *horizon) {
    const float *upper = step->upper, *lower = step->lower;
    const VFloat across = vf_set(step->across), down = vf_set(step->down);
    const VFloat drop = vf_set(step->drop), per_metre = vf_set(step->per_metre);
    for (int32_t i = 0; i < count; i += LANES) {
        const VFloat ground =
            vf_lerp(vf_lerp(vf_load(upper + i), vf_load(upper + i + 1), across),
                    vf_lerp(vf_load(lower + i), vf_load(lower + i + 1), across), down);
        const VFloat rise = vf_mul(vf_sub(vf_sub(ground, drop), vf_load(heights + i)), per_metre);
        const VFloat old = vf_load(horizon + i);
        const VMask wanted = vi_gt(vi_set(count - i), vi_iota());
        vf_store(horizon + i, vf_select(wanted, vf_max(rise, old), old));
    }
}
