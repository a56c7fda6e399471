#include "tests/support/support.h"
#include <gully/tin.h>

/* The shortest distance between points is always along a Delaunay edge. */
static void edge_range(const GullyMesh *mesh, double *shortest, double *longest) {
    *shortest = INFINITY, *longest = 0;
    for (uint32_t e = 0; e < 3 * mesh->triangle_count; e++) {
        const double length =
            gully_length(gully_sub(gully_mesh_position(mesh, mesh->corners[e]),
                                   gully_mesh_position(mesh, mesh->corners[gully_edge_next(e)])));
        *shortest = fmin(*shortest, length), *longest = fmax(*longest, length);
    }
}

/* A height of 0 asks for a sphere. */
static void assert_even(double size, double height, uint32_t count, uint64_t seed) {
    const double radius = height ? 0 : size,
                 area = height ? size * height : 4 * GULLY_PI * size * size;
    double distance, shortest, longest;
    GullyError error;
    GullyMesh *mesh =
        height ? gully_poisson_rectangle(size, height, count, seed, &distance, NULL, &error)
               : gully_poisson_sphere(size, count, seed, &distance, NULL, &error);
    cr_assert(mesh && gully_delaunay(mesh, radius, NULL, &error), "%s", error.message);
    cr_assert_leq(fabs((double)mesh->vertex_count / count - 1), 0.02, "%u for %u",
                  mesh->vertex_count, count);
    edge_range(mesh, &shortest, &longest);
    cr_assert_geq(shortest, distance, "%u points", count);
    if (count >= 400 && distance < 0.1 * (height ? fmin(height, size) : size)) {
        cr_assert_geq(mesh->vertex_count * distance * distance / area, 0.78);
        cr_assert_lt(longest, 2.5 * distance, "%u points leave a hole of %g", count,
                     longest / distance);
    }
    GullySurface *surface = gully_surface_from_mesh(mesh, radius, &error);
    cr_assert(surface, "%u points: %s", count, error.message);
    cr_assert_float_eq(surface->area / area, 1, 1e-5, "%u points", count);
    gully_surface_destroy(surface);
}

Test(poisson, any_count_is_met_evenly) {
    for (uint32_t count = 4; count < 70000; count += 1 + count / 2) {
        assert_even(200, 130, count, count);
        assert_even(25, 0, count, count);
    }
}

Test(poisson, small_spheres_of_many_seeds_keep_their_distance) {
    for (uint64_t seed = 0; seed < 40; seed++) assert_even(6371e3, 0, 320 + 41 * seed, seed);
}

Test(poisson, thin_rectangles_work) {
    for (int aspect = 10; aspect <= 10000; aspect *= 10)
        for (uint32_t count = 5; count < 6000; count *= 4) {
            assert_even(aspect, 1, count, 1);
            assert_even(1, aspect, count, 2);
        }
}

static uint64_t hash_of(bool round, uint64_t seed, GullyRun run) {
    GullySurface *surface = round ? gully_surface_tin_sphere(50, 42000, seed, &run, NULL)
                                  : gully_surface_tin(90, 50, 60000, seed, &run, NULL);
    const GullyMesh *mesh = surface->mesh;
    const uint64_t hash = gully_hash(mesh->x, mesh->vertex_count) ^
                          gully_hash(mesh->y, mesh->vertex_count) ^
                          gully_hash((const float *)mesh->corners, 3 * mesh->triangle_count);
    gully_surface_destroy(surface);
    return hash;
}

Test(poisson, only_the_seed_changes_the_result) {
    for (int round = 0; round < 2; round++) {
        const uint64_t hash = hash_of(round, 7, (GullyRun){.threads = 1});
        cr_assert_neq(hash_of(round, 8, (GullyRun){.threads = 1}), hash);
        for (GullyIsa isa = GULLY_ISA_SCALAR; isa < GULLY_ISA_COUNT; isa++)
            if (gully_isa_supported(isa))
                cr_assert_eq(hash_of(round, 7, (GullyRun){.threads = 3, .isa = isa}), hash);
    }
}

Test(poisson, bad_requests_are_refused) {
    GullyError error;
    cr_assert_null(gully_surface_tin(1, 1, 3, 0, NULL, &error));
    cr_assert(strstr(error.message, "points"));
    cr_assert_null(gully_surface_tin(1, NAN, 30, 0, NULL, &error));
    cr_assert(strstr(error.message, "extent"));
    cr_assert_null(gully_surface_tin_sphere(0, 30, 0, NULL, &error));
    cr_assert(strstr(error.message, "radius"));
}
