#include "tests/support/support.h"

/* Plane waves in random directions have no lattice, so no direction or place is special. */
double hills_at(GullyVec3 point, uint64_t seed, int octaves) {
    enum { WAVES = 5 };
    double height = 0.5;
    uint64_t counter = 0;
    for (int octave = 0; octave < octaves; octave++)
        for (int wave = 0; wave < WAVES; wave++, counter += 4) {
            const GullyVec3 along = {gully_random_unit(seed, counter) - 0.5,
                                     gully_random_unit(seed, counter + 1) - 0.5,
                                     gully_random_unit(seed, counter + 2) - 0.5};
            const double phase = gully_dot(along, point) * (6 << octave) +
                                 2 * GULLY_PI * gully_random_unit(seed, counter + 3);
            height += 0.06 / (1 << octave) * sinf((float)phase);
        }
    return gully_clamp(height, 0, 1);
}

GullyTerrain *hilly_terrain(GullyShape shape, int level, uint64_t seed) {
    GullyError error;
    const double size = shape == GULLY_PLANE ? 20000 : 10000;
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_create(shape, level, size, &error), &error);
    cr_assert(terrain, "%s", error.message);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        const GullyVec3 point = gully_scale(gully_surface_position(terrain->surface, v), 1e-4);
        terrain->heights[v] = (float)(100 + 1000 * hills_at(point, seed, gully_maxi(level - 1, 2)));
    }
    return terrain;
}
