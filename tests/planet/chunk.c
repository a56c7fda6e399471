#include "tests/planet/planets.h"
#include <string.h>

static double apart(GullyVec3 a, GullyVec3 b) { return gully_length(gully_sub(a, b)); }
static bool same(GullyChunk a, GullyChunk b) { return memcmp(&a, &b, sizeof a) == 0; }

Test(lod_chunk, parents_children_and_keys_agree) {
    for (int k = 0; k < 300; k++) {
        const GullyChunk chunk = random_chunk(1, k, k % GULLY_CHUNK_MAX_LEVEL);
        for (int q = 0; q < 4; q++) {
            const GullyChunk child = gully_chunk_child(chunk, q);
            cr_assert(same(gully_chunk_parent(child), chunk));
            cr_assert_eq(gully_chunk_quadrant(child), q);
            cr_assert_eq(gully_chunk_key(child), 4 * gully_chunk_key(chunk) + q);
            cr_assert_eq(apart(gully_chunk_direction(child, 32, 32),
                               gully_chunk_direction(chunk, 16 + 32 * (q & 1), 16 + 32 * (q >> 1))),
                         0);
        }
    }
}

Test(lod_chunk, directions_go_to_chunks_and_back_to_a_micron_on_earth) {
    for (int k = 0; k < 1000; k++) {
        const GullyVec3 corner =
            gully_unit(gully_vec3(k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : 0));
        const GullyVec3 direction = k < 50 ? corner : random_direction(2, k);
        const GullyChunkPoint place = gully_chunk_locate(gully_scale(direction, 7), k % 25);
        cr_assert(place.a >= 0 && place.a <= 64 && place.b >= 0 && place.b <= 64);
        cr_assert_lt(EARTH_RADIUS *
                         apart(gully_chunk_direction(place.chunk, place.a, place.b), direction),
                     1e-6);
    }
    cr_assert_eq(gully_chunk_level_for(EARTH_RADIUS, 0.1), 21);
}

Test(lod_chunk, a_neighbour_is_where_a_step_over_the_edge_leads) {
    for (int k = 0; k < 300; k++) {
        const GullyChunk chunk = random_chunk(3, k, k % 25);
        const int last = (1 << chunk.level) - 1;
        for (int way = 0; way < 9; way++) {
            const int right = way % 3 - 1, down = way / 3 - 1;
            const bool past_corner = right && down && chunk.i == (right > 0 ? last : 0) &&
                                     chunk.j == (down > 0 ? last : 0);
            GullyChunk next;
            cr_assert_eq(gully_chunk_neighbour(chunk, right, down, &next), !past_corner);
            if (past_corner) continue;
            /* Further along a cube edge than over it, since the grid bends there. */
            const double a = 32 + right * (chunk.i == (right > 0 ? last : 0) ? 32.5 : 48);
            const double b = 32 + down * (chunk.j == (down > 0 ? last : 0) ? 32.5 : 48);
            cr_assert(same(
                next, gully_chunk_locate(gully_chunk_direction(chunk, a, b), chunk.level).chunk));
        }
    }
}

Test(lod_chunk, samples_are_a_cube_terrains_vertices_on_every_instruction_set) {
    GullySurface *cube = gully_surface_create(GULLY_CUBE, 8, EARTH_RADIUS, NULL);
    static double first[3][GULLY_CHUNK_SAMPLES], points[3][GULLY_CHUNK_SAMPLES];
    for (int k = 0; k < 12; k++) {
        const GullyChunk chunk = random_chunk(4, k, 2);
        gully_chunk_points(chunk, EARTH_RADIUS, GULLY_ISA_SCALAR, first[0], first[1], first[2]);
        for (int n = 0; n < 65 * 65; n += 33) {
            const int a = n % 65, b = n / 65, at = gully_chunk_sample(a, b);
            const uint32_t vertex =
                gully_chart_vertex(cube, chunk.face, 64 * chunk.i + a, 64 * chunk.j + b);
            cr_assert_lt(apart(gully_vec3(first[0][at], first[1][at], first[2][at]),
                               gully_surface_position(cube, vertex)),
                         1e-8);
        }
        for (GullyIsa isa = GULLY_ISA_SSE2; isa < GULLY_ISA_COUNT; isa++) {
            if (!gully_isa_supported(isa)) continue;
            gully_chunk_points(chunk, EARTH_RADIUS, isa, points[0], points[1], points[2]);
            cr_assert_arr_eq(points, first, sizeof first);
        }
    }
    gully_surface_destroy(cube);
}

/* The angle to the nearest of many points round the rim, or 0 inside. */
static double sampled_angle(GullyVec3 axis, GullyChunk chunk) {
    if (same(gully_chunk_locate(axis, chunk.level).chunk, chunk)) return 0;
    double nearest = -1;
    for (int k = 0; k < 128; k++) {
        const int along = k / 4 * 2 + (k & 1 ? 2 : 0), edge = k & 1 ? 64 : 0;
        const GullyVec3 rim = k & 2 ? gully_chunk_direction(chunk, edge, along)
                                    : gully_chunk_direction(chunk, along, edge);
        nearest = fmax(nearest, gully_dot(axis, rim));
    }
    return acos(fmin(nearest, 1));
}

Test(lod_chunk, a_cone_lists_the_chunks_that_it_touches_and_no_others) {
    for (int k = 0; k < 24; k++) {
        const GullyVec3 axis = k ? random_direction(5, k) : gully_unit(gully_vec3(1, -1, 1));
        const double angle = 0.02 + 3.2 * pow(gully_random_unit(6, k), 3);
        GullyChunk found[96];
        const size_t count = gully_chunks_in_cone(axis, angle, 2, found, 96);
        size_t next = 0;
        for (int n = 0; n < 96; n++) {
            const GullyChunk chunk =
                gully_chunk_child(gully_chunk_child(gully_chunk_root(n / 16), n / 4 % 4), n % 4);
            const bool listed = next < count && same(found[next], chunk);
            next += listed;
            const double reference = sampled_angle(axis, chunk);
            cr_assert(listed ? reference < angle + 0.02 : reference > angle);
        }
        cr_assert_eq(next, count);
    }
    GullyChunk few[5];
    cr_assert_eq(gully_chunks_in_cone(gully_vec3(1, 1, 1), 1e-12, 24, few, 5), 3);
    cr_assert_eq(gully_chunks_in_cone(gully_vec3(1, 1, 1), 1, 24, few, 5), 6);
}

/* The largest error of a vertex in single precision, as a camera near the chunk drifts. */
static double vertex_error(GullyChunk chunk, uint64_t seed) {
    const float ground = 8848.5F;
    const double spacing = gully_chunk_spacing(EARTH_RADIUS, chunk.level);
    const GullyVec3 eye =
        gully_scale(gully_chunk_direction(chunk, 20, 50), EARTH_RADIUS + ground + 2);
    double worst = 0;
    for (int step = 0; step < 100; step++) {
        const GullyVec3 camera = gully_add_scaled(eye, random_direction(seed, step), 0.3);
        const GullyChunkTransform transform =
            gully_chunk_transform(chunk, EARTH_RADIUS, ground, camera);
        const int a = gully_random(seed, step) % 65, b = gully_random(seed + 1, step) % 65;
        const float height = ground + fmin(spacing, 50) * (a - b);
        float seen[3];
        gully_chunk_vertex(&transform, a, b, height, seen);
        const GullyVec3 truth =
            gully_scale(gully_chunk_direction(chunk, a, b), EARTH_RADIUS + height);
        worst = fmax(worst, apart(gully_vec3(seen[0], seen[1], seen[2]), gully_sub(truth, camera)));
    }
    return worst;
}

Test(lod_chunk, vertices_near_the_camera_are_steady_to_a_millimetre_on_earth) {
    for (int k = 0; k < 150; k++) {
        const GullyChunk chunk = random_chunk(7, k / 25, k % 25);
        const double width = 64 * gully_chunk_spacing(EARTH_RADIUS, chunk.level);
        const double error = vertex_error(chunk, k);
        cr_assert_lt(error, 1e-6 + 5e-7 * width, "level %d: %g m", chunk.level, error);
        if (width < 2000) cr_assert_lt(error, 1e-3);
    }
}
