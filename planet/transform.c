/* A chunk's place relative to a camera, for arithmetic in single precision. */
#include "core/surface/cube_map.h"
#include "planet/grid.h"

enum { DEGREE = 5, HALF = GULLY_CHUNK_CELLS / 2 };

static void round_vector(GullyVec3 vector, float out[3]) {
    out[0] = (float)vector.x;
    out[1] = (float)vector.y;
    out[2] = (float)vector.z;
}

/* Expands the warp about the middle of chunk `index`, by Horner's repeated division. Returns the
 * constant term. */
static double expand_warp(int32_t index, int32_t level, float terms[DEGREE]) {
    const double half_width = ldexp(1, -level), middle = (2.0 * index + 1) * half_width - 1;
    double warp[DEGREE + 1] = {0, 1 - GULLY_CUBE_WARP_A, 0, GULLY_CUBE_WARP_A - GULLY_CUBE_WARP_B,
                               0, GULLY_CUBE_WARP_B};
    for (int power = 0; power <= DEGREE; power++) {
        for (int k = DEGREE - 1; k >= power; k--) warp[k] += middle * warp[k + 1];
        /* Terms that could not show would only be slow subnormal numbers. */
        const double term = ldexp(warp[power], -level * power);
        if (power > 0) terms[power - 1] = fabs(term) > 1e-12 * half_width ? (float)term : 0;
    }
    return warp[0];
}

GullyChunkTransform gully_chunk_transform(GullyChunk chunk, double radius, float height,
                                          GullyVec3 camera) {
    GullyChunkTransform transform = {.height = height, .radius = (float)radius};
    const GullyCubeFace *face = gully_cube_face(chunk.face);
    GullyVec3 middle = face->centre;
    middle = gully_add_scaled(middle, face->right,
                              expand_warp(chunk.i, chunk.level, transform.along_right));
    middle = gully_add_scaled(middle, face->down,
                              expand_warp(chunk.j, chunk.level, transform.along_down));
    round_vector(middle, transform.middle);
    round_vector(face->right, transform.right);
    round_vector(face->down, transform.down);
    round_vector(gully_sub(gully_scale(gully_unit(middle), radius + (double)height), camera),
                 transform.origin);
    return transform;
}

static float movement(const float terms[DEGREE], float cell) {
    const float t = cell / HALF - 1;
    float sum = 0;
    for (int k = DEGREE - 1; k >= 0; k--) sum = (sum + terms[k]) * t;
    return sum;
}

void gully_chunk_vertex(const GullyChunkTransform *transform, float a, float b, float height,
                        float position[3]) {
    const float across = movement(transform->along_right, a);
    const float down = movement(transform->along_down, b);
    float step[3], middle_square = 0, growth = 0;
    for (int k = 0; k < 3; k++) {
        step[k] = across * transform->right[k] + down * transform->down[k];
        middle_square += transform->middle[k] * transform->middle[k];
        growth += (2 * transform->middle[k] + step[k]) * step[k];
    }
    /* unit(middle + step) - unit(middle), rearranged so that nothing large is subtracted. */
    const float before = sqrtf(middle_square), after = sqrtf(middle_square + growth);
    const float shrink = growth / (before * (before + after));
    for (int k = 0; k < 3; k++) {
        const float turn = (step[k] - transform->middle[k] * shrink) / after;
        position[k] = transform->origin[k] + turn * (transform->radius + height) +
                      transform->middle[k] / before * (height - transform->height);
    }
}
