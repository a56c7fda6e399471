/* A rule with no momentum: a droplet goes straight downhill, and its load tends to a multiple of
 * its last descent. */
#include "example.h"
#include <gully/lanes.h>

void steepest_step(GullyPacket *p, int32_t count, const GullyPhysics *physics) {
    const VFloat zero = vf_set(0), capacity = vf_set((float)physics->settings.capacity);
    const VFloat rate = vf_set((float)physics->settings.erosion);
    const SteepestSettings *own = gully_rule_settings(physics);
    const VFloat climb = vf_set((float)own->climb);
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat rise = vf_load(p->rise + k), load = vf_load(p->load + k);
        const VFloat wanted = vf_mul(vf_mul_add(rise, capacity, load), rate);
        /* A cut is no deeper than the descent, and a deposit no higher than the climb. */
        const VFloat downhill = vf_select(
            vf_lt(wanted, zero), vf_mul(vf_max(wanted, rise), vf_load(p->softness + k)), wanted);
        const VFloat amount =
            vf_select(vf_gt(rise, zero), vf_min(vf_mul(rise, climb), load), downhill);
        vf_store(p->amount + k, amount);
        vf_store(p->load + k, vf_sub(load, amount));

        const VFloat x = vf_load(p->slope_x + k), y = vf_load(p->slope_y + k);
        const VFloat steepness = vf_sqrt(vf_max(vf_mul_add(x, x, vf_mul(y, y)), vf_set(1e-30F)));
        vf_store(p->heading_x + k, vf_div(vf_neg(x), steepness));
        vf_store(p->heading_y + k, vf_div(vf_neg(y), steepness));
    }
}
