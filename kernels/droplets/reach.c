#include "kernels/droplets/reach.h"

static const GullyField fields[] = {
    GULLY_RANGE(GullyReach, metres, "reach", REAL, 0, 1e10,
                "beyer: metres that a droplet travels, at any level; 0 makes a step one cell"),
};
const GullySchema gully_reach_schema = {"beyer", fields, GULLY_COUNT(fields)};
const GullyReach gully_reach_defaults = {0};

/* The share of something that one of k small steps takes, if together they take `share`. */
static double share_per_step(double share, double k) { return 1 - pow(1 - share, 1 / k); }

/* The settings describe steps of reach / lifetime metres, each of which takes k cells here. */
bool gully_apply_reach(GullyPhysics *physics, double cell, GullyError *error) {
    const double reach = ((const GullyReach *)gully_rule_settings(physics))->metres;
    if (reach == 0) return true;
    GullyDropletSettings *settings = &physics->settings;
    const double steps = reach / cell, k = steps / settings->lifetime;
    const double most_steps = gully_schema_find(&gully_droplet_schema, "lifetime")->high;
    const double widest_brush = gully_schema_find(&gully_droplet_schema, "brush")->high;
    if (round(steps) < 1 || round(steps) > most_steps)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "a reach of %g m is %.4g of this surface's cells, and must be 1 to %g",
                          reach, steps, most_steps);
    settings->lifetime = (int32_t)round(steps);
    settings->capacity *= k; /* as a step descends 1/k as far */
    settings->brush = gully_clamp(settings->brush * k, 1, widest_brush);
    settings->erosion = share_per_step(settings->erosion, k);
    settings->deposition = share_per_step(settings->deposition, k);
    settings->evaporation = fmin(share_per_step(settings->evaporation, k), 0.99);
    return true;
}
