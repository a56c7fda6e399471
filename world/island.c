/* Sinks the ground outside a perturbed ellipse. The sinking is gradual, so the terrain draws its
 * own coast: ridges become headlands and valleys become bays. */
#include "world/build.h"

/* 1 where the ground is left as it is, and 0 on the open sea. */
static float kept_share(const GullySurface *surface, const GullyIslandSettings *island,
                        GullyVec3 point, float noise) {
    double reach, rim = 0;
    if (surface->radius > 0) {
        reach = gully_length(gully_sub(gully_unit(point), gully_vec3(1, 0, 0))) / sqrt(2);
    } else {
        const double x = 2 * point.x / surface->width - 1, y = 2 * point.y / surface->height - 1;
        reach = sqrt(x * x + y * y);
        rim = fmax(fabs(x), fabs(y));
    }
    const float perturbed =
        (float)(reach / island->size) + 0.55F * (float)island->roughness * noise;
    return gully_ease(1.25F, 0.45F, perturbed) * gully_ease(1, 0.8F, (float)rim);
}

bool gully_pass_island(GullyBuild *build, GullyError *error) {
    const GullyIslandSettings *island = &build->settings->island;
    if (!(island->size > 0)) return true;
    const GullySurface *surface = build->surface;
    const double across = surface->radius > 0 ? 2 * surface->radius : sqrt(surface->area);
    float *noise = gully_world_noise_layer(
        surface, gully_world_seed(build->world, GULLY_STREAM_ISLAND), 0.45 * across * island->size,
        5, GULLY_FORM_SIMPLE, build->run, error);
    if (!noise) return false;

    /* Ground without a sea comes down until its lowest point is just above the water. */
    GullyTerrain *terrain = build->terrain;
    const float foot = build->shore - (build->land_share < 1 ? 0 : 0.03F * build->relief);
    if (!isfinite(terrain->sea_level)) terrain->sea_level = (double)foot;
    const float level = (float)terrain->sea_level, deep = -0.3F * build->relief;
    float *mask = gully_terrain_layer(terrain, GULLY_LAYER_SEA);
#pragma omp parallel for num_threads(build->threads)
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        const float kept =
            kept_share(surface, island, gully_surface_position(surface, v), noise[v]);
        terrain->heights[v] = level + gully_mix(deep, terrain->heights[v] - foot, kept);
        if (mask && kept < 1 && terrain->heights[v] <= level) mask[v] = 1;
    }
    gully_free(noise);
    gully_build_survey(build);
    return true;
}
