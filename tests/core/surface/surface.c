#include "tests/support/support.h"
#include <stdlib.h>
#include <string.h>

static const GullyShape spheres[] = {GULLY_OCTA, GULLY_ICOSA, GULLY_CUBE};

static GullyVec3 random_direction(uint64_t k) {
    return gully_direction(asin(2 * gully_random_unit(1, k) - 1) * 180 / GULLY_PI,
                           360 * gully_random_unit(2, k));
}

static uint32_t *all_triangles(const GullySurface *surface) {
    uint32_t *indices = calloc(3 * surface->triangle_count, sizeof *indices);
    gully_surface_triangles(surface, 0, surface->triangle_count, indices);
    return indices;
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool is_neighbour(const GullySurface *surface, uint32_t vertex, uint32_t other) {
    uint32_t ring[GULLY_MAX_NEIGHBOURS];
    int found = 0;
    for (int k = gully_surface_neighbours(surface, vertex, ring); k--;) found += ring[k] == other;
    return found == 1;
}

Test(surface, octahedron_has_the_published_triangle_counts) {
    const uint64_t counts[] = {8, 32, 128, 512, 2048, 8192, 32768, 131072};
    for (int level = 0; level < 8; level++) {
        GullySurface *surface = gully_surface_create(GULLY_OCTA, level, 25, NULL);
        cr_assert_eq(surface->triangle_count, counts[level]);
        gully_surface_destroy(surface);
    }
}

Test(surface, spheres_are_watertight_and_wound_outward) {
    for (size_t s = 0; s < 3; s++)
        for (int level = 0; level <= 4; level++) {
            GullySurface *surface = gully_surface_create(spheres[s], level, 1, NULL);
            const size_t count = 3 * surface->triangle_count;
            uint32_t *corners = all_triangles(surface);
            uint64_t *forward = calloc(2 * count, sizeof *forward), *backward = forward + count;
            size_t faults = 0;
            for (size_t e = 0; e < count; e++) {
                const uint32_t from = corners[e], to = corners[e - e % 3 + (e + 1) % 3];
                const uint32_t third = corners[e - e % 3 + (e + 2) % 3];
                forward[e] = (uint64_t)from << 32 | to, backward[e] = (uint64_t)to << 32 | from;
                const GullyVec3 normal = gully_cross(gully_surface_offset(surface, from, to),
                                                     gully_surface_offset(surface, from, third));
                faults += gully_dot(normal, gully_surface_position(surface, from)) <= 0;
                faults += !is_neighbour(surface, from, to);
            }
            qsort(forward, count, sizeof *forward, by_value);
            qsort(backward, count, sizeof *backward, by_value);
            for (size_t e = 1; e < count; e++) faults += forward[e] == forward[e - 1];
            cr_assert_eq(faults, 0, "%s %d", gully_shape_names[spheres[s]], level);
            cr_assert_arr_eq(forward, backward, count * sizeof *forward);
            cr_assert_eq(surface->vertex_count + surface->triangle_count - count / 2, 2);
            free(forward), free(corners), gully_surface_destroy(surface);
        }
}

Test(surface, neighbours_are_mutual_and_near) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++)
        for (int level = 0; level <= 4; level++) {
            GullySurface *surface = gully_surface_create(shape, level, 1, NULL);
            surface->border = level % 2 ? GULLY_BORDER_WRAP : GULLY_BORDER_OPEN;
            int faults = 0;
            for (uint32_t v = 0; v < surface->vertex_count; v++) {
                uint32_t ring[GULLY_MAX_NEIGHBOURS];
                for (int k = gully_surface_neighbours(surface, v, ring); k--;)
                    faults += !is_neighbour(surface, ring[k], v) ||
                              gully_length(gully_surface_offset(surface, v, ring[k])) >
                                  2 * surface->spacing;
            }
            cr_assert_eq(faults, 0, "%s %d", gully_shape_names[shape], level);
            gully_surface_destroy(surface);
        }
}

Test(surface, areas_match_spherical_triangles_and_vary_little) {
    const double spreads[] = {1.17, 1.03, 1.33};
    for (size_t s = 0; s < 3; s++) {
        GullySurface *surface = gully_surface_create(spheres[s], 5, 1, NULL);
        uint32_t *corners = all_triangles(surface), ring[GULLY_MAX_NEIGHBOURS];
        double *areas = calloc(surface->vertex_count, sizeof *areas);
        for (const uint32_t *t = corners; t < corners + 3 * surface->triangle_count; t += 3) {
            const GullyVec3 a = gully_surface_position(surface, t[0]);
            const GullyVec3 b = gully_surface_position(surface, t[1]);
            const GullyVec3 c = gully_surface_position(surface, t[2]);
            const double excess =
                2 * atan2(gully_dot(a, gully_cross(b, c)),
                          1 + gully_dot(a, b) + gully_dot(b, c) + gully_dot(c, a));
            for (int k = 0; k < 3; k++) areas[t[k]] += excess / 3;
        }
        double sum = 0, least = 1, most = 0, worst = 0;
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            const double area = gully_surface_area(surface, v);
            sum += area;
            /* The polyhedron's corners have fewer cells round them. */
            const int count = gully_surface_neighbours(surface, v, ring);
            if (count < (spheres[s] == GULLY_CUBE ? 8 : 6)) continue;
            least = fmin(least, area), most = fmax(most, area);
            worst = fmax(worst, fabs(area / areas[v] - 1));
        }
        cr_expect_float_eq(sum, 4 * GULLY_PI, 1e-5);
        cr_expect_lt(worst, 0.01, "%g", worst);
        cr_expect_lt(most / least, spreads[s], "%g", most / least);
        free(areas), free(corners), gully_surface_destroy(surface);
    }
}

Test(surface, locating_inverts_the_map) {
    for (size_t s = 0; s < 3; s++) {
        GullySurface *surface = gully_surface_create(spheres[s], 3, 1, NULL);
        double worst = 0;
        for (uint64_t k = 0; k < 5000; k++) {
            const GullyVec3 direction = random_direction(k);
            const GullyChartPoint point = gully_chart_locate(surface, gully_scale(direction, 7));
            worst = fmax(worst,
                         gully_length(gully_sub(gully_chart_position(surface, point), direction)));
        }
        cr_expect_lt(worst, 1e-13, "%s: %g", gully_shape_names[spheres[s]], worst);
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            cr_assert_eq(gully_surface_nearest(surface, gully_surface_position(surface, v)), v);
        gully_surface_destroy(surface);
    }
}

Test(surface, batches_equal_single_calls) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        GullySurface *surface = gully_surface_create(shape, 2, 3, NULL);
        double x[200], y[200], z[200];
        gully_surface_positions(surface, 3, surface->vertex_count - 3, x, y, z);
        for (uint32_t v = 3; v < surface->vertex_count; v++) {
            const GullyVec3 p = gully_surface_position(surface, v);
            cr_assert(p.x == x[v - 3] && p.y == y[v - 3] && p.z == z[v - 3]);
        }
        uint32_t *all = all_triangles(surface), some[3 * 20];
        gully_surface_triangles(surface, 5, 20, some);
        cr_assert_arr_eq(some, all + 15, sizeof some);
        free(all), gully_surface_destroy(surface);
    }
}

Test(surface, the_grid_carries_on_across_seams) {
    for (size_t s = 0; s < 3; s++) {
        GullySurface *surface = gully_surface_create(spheres[s], 3, 1, NULL);
        float values[700], window[14 * 14];
        for (uint32_t v = 0; v < surface->vertex_count; v++) values[v] = (float)v;
        for (int chart = 0; chart < surface->chart_count; chart++) {
            gully_chart_read(surface, values, chart, -3, -3, 14, 14, window, 14);
            for (int along = 3; along <= 11; along++)
                for (int k = 0; k < 13; k++) {
                    const float *row = window + along * 14 + k, *column = window + k * 14 + along;
                    cr_assert(is_neighbour(surface, (uint32_t)row[0], (uint32_t)row[1]));
                    cr_assert(is_neighbour(surface, (uint32_t)column[0], (uint32_t)column[14]));
                }
        }
        gully_surface_destroy(surface);
        surface = gully_surface_create(spheres[s], 0, 1, NULL);
        for (int k = 0; k < 81 * 81; k++)
            cr_assert_lt(gully_chart_vertex(surface, 1, k % 81 - 40, k / 81 - 40),
                         surface->vertex_count);
        gully_surface_destroy(surface);
    }
}

Test(surface, a_linear_field_is_sampled_and_sloped_truly) {
    const GullyVec3 field = {0.3, -0.5, 0.8};
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = gully_terrain_create(gully_surface_create(shape, 5, 1, NULL), NULL);
        const GullySurface *surface = terrain->surface;
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            terrain->heights[v] = (float)gully_dot(field, gully_surface_position(surface, v));
        double worst_slope = 0, worst_value = 0;
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            const GullyVec3 up = gully_surface_up(surface, gully_surface_position(surface, v));
            const GullyVec3 truth = gully_add_scaled(field, up, -gully_dot(field, up));
            const GullyVec3 slope = gully_surface_gradient(surface, terrain->heights, v);
            worst_slope = fmax(worst_slope, gully_length(gully_sub(slope, truth)));
            const GullyVec3 point = shape == GULLY_PLANE ? gully_vec3(gully_random_unit(3, v),
                                                                      gully_random_unit(4, v), 0)
                                                         : random_direction(v);
            worst_value =
                fmax(worst_value, fabs(gully_surface_sample(surface, terrain->heights, point) -
                                       gully_dot(field, point)));
        }
        cr_expect_lt(worst_slope, 0.03, "%s: %g", gully_shape_names[shape], worst_slope);
        cr_expect_lt(worst_value, 0.002, "%s: %g", gully_shape_names[shape], worst_value);
        gully_terrain_destroy(terrain);
    }
}

Test(surface, sizes_past_the_limits_are_refused_by_name) {
    GullyError error;
    cr_assert_null(gully_surface_create(GULLY_CUBE, 20, 1, &error));
    cr_assert(strstr(error.message, "level 20"));
    cr_assert_null(gully_surface_create(GULLY_CUBE, 2, NAN, &error));
    cr_assert(strstr(error.message, "radius"));
    cr_assert_null(gully_surface_plane(100000, 100000, 1, 1, &error));
    cr_assert(strstr(error.message, "100000 x 100000"));
    cr_assert_null(gully_allocate(SIZE_MAX / 2, 8, &error));
    cr_assert_eq(error.status, GULLY_NO_MEMORY);
}

Test(terrain, measures_pass_over_voids_and_follow_the_sea) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(3, 2, 2, 5, NULL), NULL);
    memcpy(terrain->heights, (float[]){-4, 1, NAN, 3, 10, 0}, 6 * sizeof(float));
    const GullySummary summary = gully_summarise(terrain->surface, terrain->heights);
    cr_assert(summary.min == -4 && summary.max == 10 && summary.mean == 2);
    cr_assert(summary.integral == 100 && summary.voids == 1);
    cr_assert(gully_terrain_sea_share(terrain) == 0.4 && gully_terrain_relief(terrain) == 10);

    gully_terrain_add_layer(terrain, GULLY_LAYER_SEA, NULL)[5] = 1;
    GullyTerrain *clone = gully_terrain_clone(terrain, NULL);
    gully_terrain_remove_layer(terrain, GULLY_LAYER_SEA);
    cr_assert(gully_terrain_sea_share(clone) == 0.2 && gully_terrain_relief(clone) == 14);
    cr_assert_null(gully_terrain_layer(terrain, GULLY_LAYER_SEA));

    for (int v = 0; v < 6; v++) clone->heights[v] *= -2;
    const GullyAgreement agreement =
        gully_agreement(terrain->surface, terrain->heights, clone->heights);
    cr_assert_float_eq(agreement.correlation, -1, 1e-12);
    cr_assert_float_eq(agreement.rms_b, 2 * sqrt(126.0 / 5), 1e-12);
    gully_terrain_destroy(clone), gully_terrain_destroy(terrain);
}
