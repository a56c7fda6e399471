/* ParticlePrince's three rules: drops roll down the slope under Newtonian gravity, and bite. */
#include <gully/lanes.h>
#include <gully/rule.h>

GULLY_LANES_DECLARE(GullyRuleStep, gully_none);
GULLY_LANES_DECLARE(GullyRuleStep, gully_dropoff);
GULLY_LANES_DECLARE(GullyRuleStep, gully_dropoff_cap);

/* A slope counts as 45 degrees if it climbs the relief in this share of the surface's span, so
 * that drops roll alike on a 25 m moon and on Earth. */
GULLY_LANES_CONSTANT float steep_run = 0.1F;
/* Cells per step², for each unit of the gravity setting. */
GULLY_LANES_CONSTANT float pull_per_gravity = 0.1F;
/* A drop that took all of each descent would leave pillars between its channels. */
GULLY_LANES_CONSTANT float bite_per_descent = 0.08F;
GULLY_LANES_CONSTANT float stall_speed = 0.05F;
enum { STALL_AGE = 4 };

static VFloat length(VFloat x, VFloat y) { return vf_sqrt(vf_add(vf_mul(x, x), vf_mul(y, y))); }

/* GM / r², as a share of its value on the lowest land. */
static VFloat gravity_at(VFloat height, float radius) {
    if (radius == 0) return vf_set(1);
    const VFloat ratio = vf_div(vf_set(radius), vf_add(vf_set(radius), vf_max(height, vf_set(0))));
    return vf_mul(ratio, ratio);
}

/* From -1 to 1, by a linear congruential generator with Numerical Recipes' constants. */
GULLY_LANES_INLINE VFloat draw(int32_t *chance) {
    const VInt next = vi_add(vi_mul(vi_load(chance), vi_set(1664525)), vi_set(1013904223));
    vi_store(chance, next);
    return vf_mul(vf_from_int(next), vf_set(0x1p-31F));
}

/* The heading is the velocity, in cells per step. Returns the new speed. */
GULLY_LANES_INLINE VFloat roll(GullyPacket *p, int32_t k, const GullyPhysics *physics) {
    const VFloat one = vf_set(1), steepness = vf_set(steep_run * physics->span / physics->relief);
    const VFloat slope_x = vf_mul(vf_load(p->slope_x + k), steepness);
    const VFloat slope_y = vf_mul(vf_load(p->slope_y + k), steepness);
    const VFloat gravity = vf_mul(vf_set((float)physics->settings.gravity * pull_per_gravity),
                                  gravity_at(vf_load(p->height + k), physics->radius));
    /* Slope over hypotenuse is the sine: the part of gravity that acts along the ground. */
    const VFloat pull = vf_div(
        gravity, vf_sqrt(vf_add(one, vf_add(vf_mul(slope_x, slope_x), vf_mul(slope_y, slope_y)))));
    const VFloat kept = vf_set(1 - (float)physics->settings.friction);
    const VFloat x = vf_sub(vf_mul(vf_load(p->heading_x + k), kept), vf_mul(slope_x, pull));
    const VFloat y = vf_sub(vf_mul(vf_load(p->heading_y + k), kept), vf_mul(slope_y, pull));
    const VFloat speed = length(x, y);
    /* Rough ground turns a drop by up to 45 degrees either way, so it wears its banks too. */
    const VFloat turn = draw(p->chance + k);
    const VFloat scale = vf_div(one, vf_mul(vf_max(speed, one), length(one, turn)));
    vf_store(p->heading_x + k, vf_mul(vf_sub(x, vf_mul(turn, y)), scale));
    vf_store(p->heading_y + k, vf_mul(vf_add(y, vf_mul(turn, x)), scale));
    return vf_min(speed, one);
}

GULLY_LANES_INLINE void step(GullyPacket *restrict p, int32_t count, const GullyPhysics *physics,
                             bool drops_off, float full_load) {
    const VFloat zero = vf_set(0);
    const VFloat deepest = vf_set((float)physics->settings.bite * physics->relief);
    for (int32_t k = 0; k < count; k += LANES) {
        const VFloat old_speed = vf_load(p->speed + k), speed = roll(p, k, physics);
        const VMask stalled = vm_and(vf_lt(speed, vf_set(stall_speed)),
                                     vi_gt(vi_load(p->age + k), vi_set(STALL_AGE - 1)));
        const VFloat load = vf_load(p->load + k);
        const VFloat room = vf_min(deepest, vf_sub(vf_set(full_load), load));
        const VFloat bite =
            vf_max(vf_min(vf_mul(vf_load(p->rise + k), vf_set(-bite_per_descent)), room), zero);
        VFloat amount = vf_neg(vf_mul(bite, vf_load(p->softness + k)));
        if (drops_off) {
            const VFloat slowing = vf_div(vf_max(vf_sub(old_speed, speed), zero),
                                          vf_max(old_speed, vf_set(stall_speed)));
            amount =
                vf_add(vf_keep(vf_gt(draw(p->chance + k), zero), amount), vf_mul(load, slowing));
            amount = vf_select(vm_or(stalled, vm_from_int(vi_load(p->landed + k))), load, amount);
        }
        vf_store(p->amount + k, amount);
        vf_store(p->load + k, vf_sub(load, amount));
        vf_store(p->speed + k, speed);
        vf_store(p->heading_x + k, vf_keep(vm_not(stalled), vf_load(p->heading_x + k)));
        vf_store(p->heading_y + k, vf_keep(vm_not(stalled), vf_load(p->heading_y + k)));
    }
}

void GULLY_LANES_NAME(gully_none)(GullyPacket *packet, int32_t count, const GullyPhysics *physics) {
    step(packet, count, physics, false, INFINITY);
}

void GULLY_LANES_NAME(gully_dropoff)(GullyPacket *packet, int32_t count,
                                     const GullyPhysics *physics) {
    step(packet, count, physics, true, INFINITY);
}

void GULLY_LANES_NAME(gully_dropoff_cap)(GullyPacket *packet, int32_t count,
                                         const GullyPhysics *physics) {
    step(packet, count, physics, true, (float)physics->settings.load_cap * physics->relief);
}

#ifdef GULLY_LANES_SCALAR
const GullyRule gully_rule_none = {.name = "none",
                                   .summary = "a bite at every contact",
                                   .step = GULLY_LANES_TABLE(gully_none),
                                   .shared_settings = "gravity friction bite"};
const GullyRule gully_rule_dropoff = {.name = "dropoff",
                                      .summary = "bites half the time, and drops its load",
                                      .step = GULLY_LANES_TABLE(gully_dropoff),
                                      .shared_settings = "gravity friction bite"};
const GullyRule gully_rule_dropoff_cap = {.name = "dropoff-cap",
                                          .summary = "dropoff, with no bites when full",
                                          .step = GULLY_LANES_TABLE(gully_dropoff_cap),
                                          .shared_settings = "gravity friction bite load-cap"};
#endif
