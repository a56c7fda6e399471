/* The regions' graph, on a sphere, a rectangle or a torus. */
#ifndef WORLD_VORONOI_H
#define WORLD_VORONOI_H

#include <gully/world.h>

/* Fills in world->regions and world->corners with about `count` cells, of no land yet. */
bool gully_voronoi_make(GullyWorld *world, int32_t count, uint64_t seed, GullyError *error);
/* The region that holds a point, by a walk from `start`. */
int32_t gully_voronoi_find(const GullyWorld *world, GullyVec3 point, int32_t start);

enum { GULLY_MAX_BLEND = 16 };

typedef struct GullyRegionBlend {
    int32_t count;
    int32_t regions[GULLY_MAX_BLEND];
    float weights[GULLY_MAX_BLEND]; /* they sum to 1 */
} GullyRegionBlend;

/* Weights that pass smoothly from one region to the next, over `width` metres. */
void gully_voronoi_blend(const GullyWorld *world, GullyVec3 point, int32_t region, double width,
                         GullyRegionBlend *blend);

#endif
