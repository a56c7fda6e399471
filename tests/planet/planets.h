/* Planets that the tests of chunks share. */
#ifndef TESTS_PLANET_PLANETS_H
#define TESTS_PLANET_PLANETS_H

#include "tests/support/support.h"
#include <gully/collision.h>
#include <gully/lod.h>

#define EARTH_RADIUS 6371000.0

/* Ridges and valleys about `wavelength` metres apart, with slopes of up to about 1. */
typedef struct Waves {
    double radius, wavelength;
    GullyVec3 peak;     /* the direction of a cone, */
    double peak_height; /* with slopes of 10 */
} Waves;

double waves_height(const Waves *waves, GullyVec3 direction);
/* `waves` must outlive the source. */
GullySource *waves_source(const Waves *waves, int32_t max_level);

GullyVec3 random_direction(uint64_t seed, uint64_t counter);
GullyChunk random_chunk(uint64_t seed, uint64_t counter, int32_t level);
GullyVec3 vertex_of(const GullyChunkData *data, double radius, int32_t a, int32_t b);
/* A 1280 by 720 view, level with the ground. */
GullyLodView view_from(GullyVec3 position);
/* Asserts that neighbours agree on every bit of what they share, and that chunks lie within their
 * ancestors' bounds, along paths to the finest level that pass cube edges and corners. */
void assert_seamless_and_bounded(const GullySource *source, int paths);

#endif
