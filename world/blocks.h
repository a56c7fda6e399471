/* Vertices taken a block at a time, and noise at them. */
#ifndef WORLD_BLOCKS_H
#define WORLD_BLOCKS_H

#include <gully/noise.h>
#include <gully/surface.h>

/* Vertices that a thread takes at a time. */
enum { GULLY_WORLD_BLOCK = 1024 };

/* A fractal noise from about -1 to 1, or 0 to 1 if ridged. */
GullyNoise *gully_world_noise(const GullySurface *surface, uint64_t seed, double wavelength,
                              int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                              GullyError *error);

typedef struct GullyPointBlock {
    uint32_t count;
    double x[GULLY_WORLD_BLOCK], y[GULLY_WORLD_BLOCK], z[GULLY_WORLD_BLOCK];
} GullyPointBlock;

static inline uint32_t gully_world_blocks(const GullySurface *surface) {
    return (surface->vertex_count + GULLY_WORLD_BLOCK - 1) / GULLY_WORLD_BLOCK;
}
static inline GullyVec3 gully_block_point(const GullyPointBlock *points, uint32_t k) {
    return gully_vec3(points->x[k], points->y[k], points->z[k]);
}
/* Fills in a block's positions, and returns its first vertex. */
uint32_t gully_block_load(const GullySurface *surface, uint32_t block, GullyPointBlock *points);
/* On a wrapping plane the points are first mirrored, in place, so that the values tile. */
void gully_block_noise(const GullySurface *surface, const GullyNoise *noise,
                       GullyPointBlock *points, float *values);
/* gully_world_noise at every vertex, to release with gully_free. */
float *gully_world_noise_layer(const GullySurface *surface, uint64_t seed, double wavelength,
                               int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                               GullyError *error);

#endif
