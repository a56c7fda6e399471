#include "tests/support/support.h"
#include <gully/tin.h>

static GullySurface *as_mesh(const GullySurface *surface) {
    return gully_surface_from_mesh(gully_mesh_from_surface(surface, NULL, NULL), surface->radius,
                                   NULL);
}

static GullyVec3 weighted_point(const GullyMesh *mesh, GullyWeights weights) {
    GullyVec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        cr_assert(weights.weight[k] >= 0);
        sum =
            gully_add_scaled(sum, gully_mesh_position(mesh, weights.vertex[k]), weights.weight[k]);
    }
    return sum;
}

Test(mesh, neighbours_match_the_charts) {
    GullySurface *sphere = gully_surface_create(GULLY_ICOSA, 2, 10, NULL), *copy = as_mesh(sphere);
    for (uint32_t v = 0; v < sphere->vertex_count; v++) {
        uint32_t expected[GULLY_MAX_NEIGHBOURS], found[GULLY_MAX_NEIGHBOURS];
        const int count = gully_surface_neighbours(sphere, v, expected);
        cr_assert_eq(gully_mesh_neighbours(copy->mesh, v, found), count);
        int shared = 0;
        for (int k = 0; k < count * count; k++) shared += expected[k / count] == found[k % count];
        cr_assert_eq(shared, count);
    }
    gully_surface_destroy(sphere), gully_surface_destroy(copy);
}

Test(mesh, weights_rebuild_any_direction) {
    for (int level = 0; level < 5; level += 2) {
        GullySurface *cube = gully_surface_create(GULLY_CUBE, level, 10, NULL),
                     *copy = as_mesh(cube);
        GullyMesh *clone = gully_mesh_clone(copy->mesh, NULL);
        gully_surface_destroy(cube), gully_surface_destroy(copy);
        for (uint32_t k = 0; k < 500; k++) {
            const GullyVec3 wanted = k < clone->vertex_count
                                         ? gully_unit(gully_mesh_position(clone, k))
                                         : gully_direction(180 * gully_random_unit(1, k) - 90,
                                                           360 * gully_random_unit(2, k));
            const GullyVec3 found =
                gully_unit(weighted_point(clone, gully_mesh_weights(clone, wanted)));
            cr_assert_lt(gully_length(gully_sub(found, wanted)), 1e-9);
        }
        gully_mesh_destroy(clone);
    }
}

Test(mesh, a_point_off_the_edge_moves_onto_the_rim) {
    GullySurface *flat = gully_surface_tin(30, 20, 500, 1, NULL, NULL);
    for (int k = 0; k < 1000; k++) {
        const GullyVec3 point = {50 * gully_random_unit(1, k) - 10,
                                 40 * gully_random_unit(2, k) - 10, 0};
        const GullyVec3 found = weighted_point(flat->mesh, gully_mesh_weights(flat->mesh, point));
        cr_assert_float_eq(found.x, gully_clamp(point.x, 0, 30), 1e-9);
        cr_assert_float_eq(found.y, gully_clamp(point.y, 0, 20), 1e-9);
    }
    gully_surface_destroy(flat);

    GullyMesh *wedge = gully_mesh_create(3, 1, NULL);
    wedge->x[1] = wedge->y[2] = 4;
    wedge->corners[1] = 1, wedge->corners[2] = 2;
    cr_assert(gully_mesh_connect(wedge, 0, NULL));
    const GullyVec3 foot = weighted_point(wedge, gully_mesh_weights(wedge, gully_vec3(4, 2, 0)));
    cr_assert(foot.x == 3 && foot.y == 1);
    gully_mesh_destroy(wedge);
}

Test(mesh, broken_meshes_are_refused) {
    const struct {
        uint32_t vertices, corners[6];
        const char *cause;
    } cases[] = {{5, {0, 1, 2, 0, 3, 4}, "manifold"},
                 {4, {0, 1, 2, 0, 1, 3}, "manifold"},
                 {4, {0, 1, 2, 2, 1, 9}, "triangle 1"},
                 {4, {0, 1, 2, 3, 3, 1}, "triangle 1"},
                 {5, {0, 1, 2, 2, 1, 3}, "no triangle"}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        GullyMesh *mesh = gully_mesh_create(cases[k].vertices, 2, NULL);
        memcpy(mesh->corners, cases[k].corners, sizeof cases[k].corners);
        GullyError error;
        cr_assert_not(gully_mesh_connect(mesh, 0, &error));
        cr_assert(strstr(error.message, cases[k].cause), "%s", error.message);
        gully_mesh_destroy(mesh);
    }
}
