#include "core/tin/predicates.h"
#include "tests/support/support.h"
#include <gully/tin.h>
#include <libqhull_r/qhull_ra.h>

typedef struct Triple {
    uint32_t v[3];
} Triple;

static int by_corners(const void *a, const void *b) { return memcmp(a, b, sizeof(Triple)); }
static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort_triples(Triple *triples, size_t count) {
    for (size_t k = 0; k < count; k++) qsort(triples[k].v, 3, sizeof(uint32_t), ascending);
    qsort(triples, count, sizeof *triples, by_corners);
}

/* Delaunay triangles on a plane; on a sphere, the hull of the directions. */
static void assert_as_qhull(const GullyMesh *mesh, bool round) {
    const int dimensions = round ? 3 : 2;
    coordT *points = calloc(mesh->vertex_count, 3 * sizeof *points);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const GullyVec3 p =
            round ? gully_unit(gully_mesh_position(mesh, v)) : gully_mesh_position(mesh, v);
        memcpy(points + dimensions * v, &p, dimensions * sizeof *points);
    }
    qhT state, *qh = &state;
    qh_zero(qh, stderr);
    cr_assert_eq(qh_new_qhull(qh, dimensions, mesh->vertex_count, points, False,
                              round ? "qhull Qt" : "qhull d Qt Qbb Qz", NULL, stderr),
                 0);
    Triple *theirs = calloc(qh->num_facets, sizeof *theirs),
           *ours = calloc(mesh->triangle_count, sizeof *ours);
    size_t count = 0;
    facetT *facet;
    vertexT *vertex, **vertexp;
    FORALLfacets {
        if (!round && facet->upperdelaunay) continue;
        int corner = 0;
        FOREACHvertex_(facet->vertices) theirs[count].v[corner++] = qh_pointid(qh, vertex->point);
        count++;
    }
    cr_assert_eq(mesh->triangle_count, count);
    memcpy(ours, mesh->corners, count * sizeof *ours);
    sort_triples(theirs, count);
    sort_triples(ours, count);
    cr_assert_eq(memcmp(ours, theirs, count * sizeof *ours), 0);
    int left[2];
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &left[0], &left[1]);
    free(points), free(theirs), free(ours);
}

static GullyMesh *random_points(uint32_t count, uint64_t seed, bool round) {
    GullyMesh *mesh = gully_mesh_create(count, 0, NULL);
    for (uint32_t v = 0; v < count; v++) {
        mesh->x[v] = gully_random_unit(seed, 3 * v) - 0.5;
        mesh->y[v] = gully_random_unit(seed, 3 * v + 1) - 0.5;
        mesh->z[v] = round ? gully_random_unit(seed, 3 * v + 2) - 0.5 : 0;
    }
    return mesh;
}

Test(delaunay, random_points_give_qhulls_triangles) {
    const uint32_t counts[] = {4, 5, 17, 300, 9000}; /* the last is split into parts */
    for (int round = 0; round < 2; round++)
        for (size_t k = 0; k < GULLY_COUNT(counts); k++) {
            GullyMesh *mesh = random_points(counts[k], k, round);
            cr_assert(gully_delaunay(mesh, round, NULL, NULL));
            assert_as_qhull(mesh, round);
            gully_mesh_destroy(mesh);
        }
}

Test(delaunay, a_poisson_sphere_gives_qhulls_triangles) {
    GullySurface *sphere = gully_surface_tin_sphere(6371e3, 2000, 3, NULL, NULL);
    assert_as_qhull(sphere->mesh, true);
    gully_surface_destroy(sphere);
}

/* In integers, for points with whole coordinates. */
static __int128 twice_area(const GullyMesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    const int64_t x = mesh->x[c], y = mesh->y[c];
    return (__int128)((int64_t)mesh->x[a] - x) * ((int64_t)mesh->y[b] - y) -
           (__int128)((int64_t)mesh->y[a] - y) * ((int64_t)mesh->x[b] - x);
}

static bool inside_circle(const GullyMesh *mesh, const uint32_t corners[3], uint32_t point) {
    __int128 volume = 0;
    for (int k = 0; k < 3; k++) {
        const int64_t x = (int64_t)mesh->x[corners[k]] - (int64_t)mesh->x[point];
        const int64_t y = (int64_t)mesh->y[corners[k]] - (int64_t)mesh->y[point];
        volume +=
            (x * x + y * y) * twice_area(mesh, corners[(k + 1) % 3], corners[(k + 2) % 3], point);
    }
    return volume > 0;
}

/* Ties have many right answers, so this checks the definition. Returns twice the area. */
static double assert_delaunay(GullyMesh *mesh) {
    cr_assert(gully_delaunay(mesh, 0, NULL, NULL));
    double total = 0;
    size_t faults = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->corners + 3 * t;
        const __int128 area = twice_area(mesh, corners[0], corners[1], corners[2]);
        faults += area <= 0;
        total += area;
        for (uint32_t v = 0; v < mesh->vertex_count; v++) faults += inside_circle(mesh, corners, v);
    }
    cr_assert_eq(faults, 0);
    return total;
}

Test(delaunay, small_grids_full_of_duplicates_are_safe) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        const uint32_t side = 2 + seed % 7, count = 4 + seed % 60;
        GullyMesh *mesh = gully_mesh_create(count, 0, NULL);
        for (uint32_t v = 0; v < count; v++) {
            mesh->x[v] = 1e6F + (v < 4 ? v % 2 * side : gully_random(seed, 2 * v) % (side + 1));
            mesh->y[v] = v < 4 ? v / 2 * side : gully_random(seed, 2 * v + 1) % (side + 1);
        }
        cr_assert_eq(assert_delaunay(mesh), 2.0 * side * side, "seed %d", (int)seed);
        gully_mesh_destroy(mesh);
    }
}

Test(delaunay, cocircular_points_give_a_polygons_triangles) {
    enum { RADIUS = 5 * 13 * 17 * 29 };
    GullyMesh *mesh = gully_mesh_create(324, 0, NULL);
    uint32_t count = 0;
    for (int64_t x = -RADIUS; x <= RADIUS; x++) {
        const int64_t square = (int64_t)RADIUS * RADIUS - x * x, y = llround(sqrt(square));
        for (int sign = y ? -1 : 1; y * y == square && sign <= 1; sign += 2)
            mesh->x[count] = x, mesh->y[count++] = sign * y;
    }
    cr_assert_eq(count, 324);
    assert_delaunay(mesh);
    cr_assert_eq(mesh->triangle_count, count - 2);
    gully_mesh_destroy(mesh);
}

Test(delaunay, a_line_has_no_triangles_until_a_point_leaves_it) {
    GullyMesh *mesh = gully_mesh_create(200, 0, NULL);
    for (uint32_t v = 0; v < 200; v++) mesh->x[v] = 3 * v, mesh->y[v] = 7 * v;
    cr_assert_eq(assert_delaunay(mesh), 0);
    mesh->y[120]++;
    assert_delaunay(mesh);
    cr_assert_eq(mesh->triangle_count, 198);
    mesh->x[5] = NAN;
    GullyError error;
    cr_assert_not(gully_delaunay(mesh, 0, NULL, &error));
    cr_assert(strstr(error.message, "point 5"));
    gully_mesh_destroy(mesh);
}

Test(delaunay, a_large_grid_is_whole_and_the_same_on_any_threads) {
    enum { SIDE = 190 };
    GullyMesh *meshes[2];
    for (int k = 0; k < 2; k++) {
        GullyMesh *mesh = meshes[k] = gully_mesh_create(SIDE * SIDE, 0, NULL);
        for (uint32_t v = 0; v < SIDE * SIDE; v++)
            mesh->x[v] = v % SIDE, mesh->y[v] = (int)(v / SIDE);
        cr_assert(gully_delaunay(mesh, 0, &(GullyRun){.threads = 1 + 2 * k}, NULL));
        cr_assert_eq(mesh->triangle_count, 2 * (SIDE - 1) * (SIDE - 1));
    }
    cr_assert_eq(memcmp(meshes[0]->corners, meshes[1]->corners, 12 * meshes[0]->triangle_count), 0);
    cr_assert(gully_mesh_connect(meshes[0], 0, NULL));
    gully_mesh_destroy(meshes[0]), gully_mesh_destroy(meshes[1]);
}

Test(delaunay, a_spheres_repeated_and_cocircular_points_are_safe) {
    GullySurface *cube = gully_surface_create(GULLY_CUBE, 3, 1, NULL);
    const uint32_t count = cube->vertex_count;
    GullyMesh *mesh = gully_mesh_create(2 * count, 0, NULL);
    for (uint32_t v = 0; v < 2 * count; v++) {
        const GullyVec3 p = gully_surface_position(cube, v % count);
        mesh->x[v] = p.x, mesh->y[v] = p.y, mesh->z[v] = p.z;
    }
    cr_assert(gully_delaunay(mesh, 1, NULL, NULL));
    cr_assert_eq(mesh->triangle_count, 2 * count - 4);
    for (const uint32_t *c = mesh->corners; c < mesh->corners + 3 * mesh->triangle_count; c += 3)
        cr_assert_gt(gully_dot(gully_mesh_position(mesh, c[0]),
                               gully_cross(gully_mesh_position(mesh, c[1]),
                                           gully_mesh_position(mesh, c[2]))),
                     0);
    gully_mesh_destroy(mesh);
    gully_surface_destroy(cube);
}

/* Kettner and others 2008: plain doubles get most of these wrong. */
Test(delaunay, predicates_see_the_last_bit) {
    const double ulp = 0x1p-53;
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++) {
            const GullyPoint p = {0.5 + i * ulp, 0.5 + j * ulp};
            const double side = gully_orient((GullyPoint){12, 12}, (GullyPoint){24, 24}, p);
            cr_assert_eq((side > 0) - (side < 0), (j > i) - (j < i));
            /* The circle passes through (0.5, 0.5), and its centre is up and to the left. */
            const double inside = gully_in_circle(
                (GullyPoint){0.5, 24.5}, (GullyPoint){-23.5, 24.5}, (GullyPoint){-23.5, 0.5}, p);
            cr_assert_eq((inside > 0) - (inside < 0), i + j == 0 ? 0 : j > i ? 1 : -1);
        }
}
