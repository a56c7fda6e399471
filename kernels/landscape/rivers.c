/* The rivers process: dh/dt = U - K · A^m · S, with deposition, on the terrain's own surface. */
#include "kernels/landscape/ground.h"
#include <gully/lanes.h>

/* Unless K is given, K · A^m for the whole surface is this share of its width. */
static const double default_reach = 0.4;
/* Lakes silt up a little at a time, so that the paths across them shift and fill them evenly. */
static const double silting = 0.08;

static GullyStream stream_for(const GullyErosion *erosion) {
    const GullyErosionSettings *settings = &erosion->settings;
    const GullySurface *surface = erosion->graph->surface;
    const float exponent = (float)settings->area_exponent;
    const double power =
        settings->incision > 0
            ? settings->incision * (double)vf_pow((float)surface->spacing, 2 * exponent - 1)
            : default_reach * (double)vf_pow((float)surface->vertex_count, 0.5F - exponent);
    /* The same chances serve every step, so that the network can settle. */
    return (GullyStream){.wander = {1, gully_random(erosion->droplets.seed, 0)},
                         .power = (float)(power * settings->strength / settings->steps),
                         .exponent = exponent,
                         .settling = (float)(GULLY_SETTLING * settings->sediment),
                         .silting = (float)fmin(silting * settings->sediment, 1)};
}

/* The sea and the rim are the base level, and stay. */
static void uplift(GullyGround *ground, float metres) {
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM];
    const uint8_t *kinds = ground->router->kinds;
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++)
        ground->spare[v] = ground->heights[v] +
                           (kinds[v] == GULLY_KIND_LAND ? metres * gully_control(freedom, v) : 0);
    gully_ground_reshape(ground, ground->spare);
}

bool gully_run_rivers(GullyErosion *erosion, GullyError *error) {
    const GullyErosionSettings *settings = &erosion->settings;
    const GullySea sea = gully_terrain_sea(erosion->terrain);
    const GullyStream stream = stream_for(erosion);
    const float rise = (float)(settings->uplift * settings->strength / settings->steps);
    GullyGround ground;
    bool ok = gully_ground_init(&ground, erosion->graph, error);
    if (ok) {
        gully_ground_survey(&ground, &sea, settings->hydrology.voids);
        ground.controls = erosion->controls, ground.loose = erosion->loose;
        ground.ledger = &erosion->ledger;
        for (int32_t step = 0; ok && step < settings->steps; step++) {
            if (rise > 0) uplift(&ground, rise);
            ok = gully_stream_step(&ground, &stream, error) &&
                 gully_run_report(erosion->run, "rivers", (step + 1.0) / settings->steps, error);
        }
        gully_adopt(ground.graph, ground.router->kinds, ground.heights, erosion->terrain->heights,
                    NULL);
    }
    gully_ground_release(&ground);
    return ok;
}
