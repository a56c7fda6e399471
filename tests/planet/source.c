#include "planet/grid.h"
#include "tests/planet/planets.h"
#include <string.h>

static double cubic(double a, double b) {
    return 0.002 * a * a * a - 0.05 * a * b + 1e-4 * a * b * b * b + b;
}

Test(lod_source, subdivision_reproduces_cubics_with_the_same_bits_on_every_instruction_set) {
    static float coarse[37 * 37], first[GULLY_CHUNK_SAMPLES], fine[GULLY_CHUNK_SAMPLES];
    for (int b = 0; b < 37; b++)
        for (int a = 0; a < 37; a++) coarse[37 * b + a] = cubic(a - 2, b - 2);
    for (int cells = 16; cells <= 32; cells *= 2) {
        const int side = 2 * cells + 5;
        gully_grid_kernels(GULLY_ISA_SCALAR)->subdivide(coarse, 37, cells, first);
        double worst = 0;
        for (int b = 0; b < side; b++)
            for (int a = 0; a < side; a++)
                worst =
                    fmax(worst, fabs(first[side * b + a] - cubic((a - 2) / 2.0, (b - 2) / 2.0)));
        cr_assert_lt(worst, 1e-4);
        for (GullyIsa isa = GULLY_ISA_SSE2; isa < GULLY_ISA_COUNT; isa++) {
            if (!gully_isa_supported(isa)) continue;
            gully_grid_kernels(isa)->subdivide(coarse, 37, cells, fine);
            cr_assert_arr_eq(fine, first, side * side * sizeof(float));
        }
    }
}

Test(lod_source, a_callback_gives_its_heights_and_normals) {
    const Waves waves = {.radius = EARTH_RADIUS, .wavelength = 300};
    GullySource *source = waves_source(&waves, 21);
    assert_seamless_and_bounded(source, 3);
    GullyChunkReader *reader = gully_chunk_reader_create(source, 0, NULL);
    const GullyChunkData *data = gully_chunk_read(reader, random_chunk(1, 0, 21), NULL);
    const GullyVec3 up = gully_chunk_direction(data->chunk, 10.3, 63.6);
    cr_assert_float_eq(gully_chunk_height(data, 10.3, 63.6), waves_height(&waves, up), 1e-3);
    const GullyVec3 normal = gully_chunk_normal(data, EARTH_RADIUS, 0, 64);
    const GullyVec3 slope =
        gully_sub(vertex_of(data, EARTH_RADIUS, 2, 63), vertex_of(data, EARTH_RADIUS, 0, 64));
    cr_assert(gully_dot(normal, up) > 0.5 && fabs(gully_dot(normal, gully_unit(slope))) < 1e-2);
    GullyError error;
    cr_assert_null(gully_chunk_read(reader, (GullyChunk){0, 22, 0, 0}, &error));
    cr_assert(strstr(error.message, "no chunk 0/22/0/0"));
    gully_chunk_reader_destroy(reader);
    gully_source_destroy(source);
}

static bool faulty(void *user, const double *x, const double *y, const double *z, size_t count,
                   double spacing, float *heights, GullyError *error) {
    (void)x, (void)y, (void)z, (void)spacing;
    memset(heights, 0, count * sizeof *heights);
    heights[count / 2] = *(const float *)user;
    return heights[count / 2] != 0 || GULLY_FAIL(error, GULLY_SYSTEM, "the server is away");
}

Test(lod_source, a_callback_that_fails_or_gives_nonsense_is_named) {
    const float faults[] = {0, NAN, INFINITY, -2000};
    const char *const messages[] = {"the server is away", "not a finite", "not a finite", "centre"};
    for (int k = 0; k < 4; k++) {
        const GullyCallbackPlanet planet = {faulty, (void *)&faults[k], 1000, 0, 1, 1};
        GullySource *source = gully_source_callback(&planet, NULL);
        GullyError error;
        cr_assert_null(gully_lod_create(source, NULL, &error));
        cr_assert(strstr(error.message, "chunk 0/0/0/0") && strstr(error.message, messages[k]),
                  "%s", error.message);
        gully_source_destroy(source);
    }
}

Test(lod_source, any_sphere_is_a_source_and_a_plane_is_not) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = hilly_terrain(shape, shape == GULLY_CUBE ? 7 : 4, 1);
        GullyError error;
        GullySource *source = gully_source_terrain(terrain, terrain->heights, &error);
        cr_assert_eq(source == NULL, shape == GULLY_PLANE);
        if (source) {
            cr_assert_eq(source->max_level, shape == GULLY_CUBE);
            GullyCollider *collider = gully_collider_create(source, 0, NULL);
            for (uint32_t v = 0; v < terrain->surface->vertex_count; v += 97) {
                GullyHit hit;
                cr_assert(gully_collide_ground(
                    collider, gully_surface_position(terrain->surface, v), &hit, NULL));
                cr_assert_float_eq(hit.distance, terrain->heights[v],
                                   shape == GULLY_CUBE ? 1e-6 : 30);
            }
            gully_collider_destroy(collider);
        }
        gully_source_destroy(source);
        gully_terrain_destroy(terrain);
    }
}

Test(lod_source, refining_keeps_the_bases_samples_and_adds_only_finer_detail) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 7, 2);
    const Waves ripples = {.radius = 10000, .wavelength = 20};
    GullySource *smooth = gully_source_refine(gully_source_terrain(terrain, terrain->heights, NULL),
                                              NULL, NULL, 1, NULL);
    GullySource *rippled =
        gully_source_refine(gully_source_terrain(terrain, terrain->heights, NULL),
                            waves_source(&ripples, 8), NULL, 1, NULL);
    cr_assert(smooth->max_level == 8 && rippled->max_level == 8);
    assert_seamless_and_bounded(smooth, 12);
    assert_seamless_and_bounded(rippled, 6);
    GullyCollider *colliders[2] = {gully_collider_create(smooth, 0, NULL),
                                   gully_collider_create(rippled, 0, NULL)};
    double added = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v += 9001) {
        const GullyVec3 vertex = gully_surface_position(terrain->surface, v);
        GullyHit hits[2];
        for (int k = 0; k < 2; k++) {
            cr_assert(gully_collide_ground(colliders[k], vertex, &hits[k], NULL));
            cr_assert_float_eq(hits[k].distance, terrain->heights[v], 1e-3);
            cr_assert(gully_collide_ground(colliders[k], gully_add(vertex, gully_vec3(7, 5, 3)),
                                           &hits[k], NULL));
        }
        added = fmax(added, fabs(hits[1].distance - hits[0].distance));
    }
    cr_assert(added > 1 && added < 15, "%g m", added);
    for (int k = 0; k < 2; k++) gully_collider_destroy(colliders[k]);
    gully_source_destroy(smooth);
    gully_source_destroy(rippled);
    gully_terrain_destroy(terrain);
}
