/* What the density layers and the scatter must agree on. */
#ifndef WORLD_VEGETATION_H
#define WORLD_VEGETATION_H

#include "world/blend.h"
#include <gully/noise.h>
#include <gully/world.h>

/* A species thins out over this much slope beyond its range. */
#define GULLY_SLOPE_MARGIN 0.1F

/* Its noise is part of the density layer if the cells can show it, and else of the scatter. */
bool gully_clumps_in_layer(const GullyWorld *world, int32_t species);
bool gully_clumps_in_scatter(const GullyWorld *world, int32_t species);
GullyNoise *gully_clump_noise(const GullyWorld *world, int32_t species, const GullyRun *run,
                              GullyError *error);

static inline float gully_clump_fit(const GullySpecies *species, float noise) {
    return gully_fit(species->noise, 0.3F, gully_clampf(noise, -1, 1));
}

#endif
