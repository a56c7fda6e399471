#include "world/blocks.h"
#include "world/geometry.h"

GullyNoise *gully_world_noise(const GullySurface *surface, uint64_t seed, double wavelength,
                              int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                              GullyError *error) {
    GullyNoiseSet *set = gully_allocate(1, sizeof *set, error);
    GullyNoiseSettings *settings =
        set ? gully_noise_add(set, "world", GULLY_NOISE_SIMPLEX, error) : NULL;
    GullyNoise *noise = NULL;
    if (settings) {
        settings->scale = wavelength;
        settings->octaves = octaves;
        settings->form = form;
        const GullyNoiseSpace space = {seed, surface->radius, surface->width, surface->height, 1};
        noise = gully_noise_create(set, "world", &space, run, error);
    }
    gully_free(set);
    return noise;
}

uint32_t gully_block_load(const GullySurface *surface, uint32_t block, GullyPointBlock *points) {
    const uint32_t first = block * GULLY_WORLD_BLOCK, left = surface->vertex_count - first;
    points->count = left < GULLY_WORLD_BLOCK ? left : GULLY_WORLD_BLOCK;
    gully_surface_positions(surface, first, points->count, points->x, points->y, points->z);
    return first;
}

void gully_block_noise(const GullySurface *surface, const GullyNoise *noise,
                       GullyPointBlock *points, float *values) {
    if (gully_world_wraps(surface)) {
        const GullyVec3 span = gully_world_span(surface);
        for (uint32_t k = 0; k < points->count; k++) {
            points->x[k] = fmin(points->x[k], span.x - points->x[k]);
            points->y[k] = fmin(points->y[k], span.y - points->y[k]);
        }
    }
    gully_noise_at(noise, &(GullyNoisePoints){points->count, points->x, points->y, points->z},
                   values);
}

float *gully_world_noise_layer(const GullySurface *surface, uint64_t seed, double wavelength,
                               int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                               GullyError *error) {
    GullyNoise *noise = gully_world_noise(surface, seed, wavelength, octaves, form, run, error);
    float *values = noise ? gully_allocate(surface->vertex_count, sizeof *values, error) : NULL;
    if (values) {
#pragma omp parallel for schedule(dynamic) num_threads(gully_run_threads(run))
        for (uint32_t block = 0; block < gully_world_blocks(surface); block++) {
            GullyPointBlock points;
            const uint32_t first = gully_block_load(surface, block, &points);
            gully_block_noise(surface, noise, &points, values + first);
        }
    }
    gully_noise_destroy(noise);
    return values;
}
