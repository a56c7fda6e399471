/* Beyer (2015), "Implementation of a method for hydraulic erosion". */
#include <gully/lanes.h>
#include <gully/rule.h>

GULLY_LANES_DECLARE(GullyRuleStep, gully_beyer);

static void exchange(GullyPacket *restrict p, int32_t count, const GullyPhysics *physics) {
    const GullyDropletSettings *settings = &physics->settings;
    const VFloat zero = vf_set(0), kept = vf_set(1 - (float)settings->evaporation);
    /* Water evaporates at age 0 too, before any move. This gives it back. */
    const VFloat capacity_factor =
        vf_set((float)settings->capacity / (1 - (float)settings->evaporation));
    const VFloat least_capacity = vf_set((float)settings->min_capacity * physics->relief);
    const VFloat erosion = vf_set((float)settings->erosion);
    const VFloat deposition = vf_set((float)settings->deposition);

    const VFloat gravity = vf_set((float)settings->gravity / physics->relief);
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat rise = vf_load(p->rise + k), descent = vf_sub(zero, rise);
        const VFloat speed = vf_load(p->speed + k), water = vf_load(p->water + k);
        const VFloat load = vf_load(p->load + k);
        const VFloat flow = vf_mul(vf_mul(speed, water), capacity_factor);
        const VFloat excess = vf_sub(load, vf_max(vf_mul(descent, flow), least_capacity));
        const VFloat cut = vf_mul(vf_max(vf_mul(excess, erosion), rise), vf_load(p->softness + k));
        const VFloat downhill = vf_select(vf_gt(excess, zero), vf_mul(excess, deposition), cut);
        const VFloat amount = vf_select(vf_gt(rise, zero), vf_min(rise, load), downhill);
        vf_store(p->amount + k, amount);
        vf_store(p->load + k, vf_sub(load, amount));

        const VFloat energy = vf_add(vf_mul(speed, speed), vf_mul(descent, gravity));
        vf_store(p->speed + k, vf_sqrt(vf_max(energy, zero)));
        vf_store(p->water + k, vf_mul(water, kept));
    }
}

/* Kadlec's (2010) estimate, scaled to lie from 0.9986 to 1 of the truth, and finite at 0. It has
 * the same bits everywhere, unlike the CPU's own, and leaves the divider to the speed's square
 * root. */
GULLY_LANES_INLINE VFloat inverse_root(VFloat square) {
    const VFloat guess = vf_from_bits(vi_sub(vi_set(0x5f1ffff9), vi_shr(vf_bits(square), 1)));
    const VFloat correction = vf_sub(vf_set(2.38924456F), vf_mul(vf_mul(square, guess), guess));
    return vf_mul(vf_mul(guess, vf_set(0.70349F)), correction);
}

static void steer(GullyPacket *restrict p, int32_t count, const GullyPhysics *physics) {
    const float share = (float)physics->settings.inertia;
    const VFloat inertia = vf_set(share), pull = vf_set((1 - share) / physics->relief);
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat x = vf_sub(vf_mul(vf_load(p->heading_x + k), inertia),
                                vf_mul(vf_load(p->slope_x + k), pull));
        const VFloat y = vf_sub(vf_mul(vf_load(p->heading_y + k), inertia),
                                vf_mul(vf_load(p->slope_y + k), pull));
        /* With no heading and no slope, the move is 0 and the droplet ends. */
        const VFloat scale = inverse_root(vf_add(vf_mul(x, x), vf_mul(y, y)));
        vf_store(p->heading_x + k, vf_mul(x, scale));
        vf_store(p->heading_y + k, vf_mul(y, scale));
    }
}

void GULLY_LANES_NAME(gully_beyer)(GullyPacket *packet, int32_t count,
                                   const GullyPhysics *physics) {
    steer(packet, count, physics);
    exchange(packet, count, physics);
}

#ifdef GULLY_LANES_SCALAR
#include "kernels/droplets/reach.h"

const GullyRule gully_rule_beyer = {
    .name = "beyer",
    .summary = "inertia, carry capacity, evaporation and a brush",
    .brushed = true,
    .own_settings = {&gully_reach_schema, &gully_reach_defaults, sizeof gully_reach_defaults},
    .step = GULLY_LANES_TABLE(gully_beyer),
    .shared_settings = "gravity inertia capacity min-capacity erosion deposition evaporation"};
#endif
