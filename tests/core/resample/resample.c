#include "tests/support/support.h"
#include <gully/resample.h>
#include <gully/tin.h>

/* Smooth over the whole sphere, with no symmetry. */
static double wave(GullyVec3 point) {
    const GullyVec3 d = gully_unit(point);
    return sin(3 * d.x + 1) + cos(2 * d.y - 4 * d.z) + d.z;
}

static GullyTerrain *wavy(GullySurface *sphere) {
    GullyTerrain *terrain = gully_terrain_create(sphere, NULL);
    for (uint32_t v = 0; v < sphere->vertex_count; v++)
        terrain->heights[v] = wave(gully_surface_position(sphere, v));
    return terrain;
}

static GullySurface *sphere_of(GullyShape shape, int level) {
    return shape == GULLY_TIN_SPHERE ? gully_surface_tin_sphere(7, 6 << 2 * level, 1, NULL, NULL)
                                     : gully_surface_create(shape, level, 7, NULL);
}

static const GullyShape spheres[] = {GULLY_OCTA, GULLY_ICOSA, GULLY_CUBE, GULLY_TIN_SPHERE};

static void assert_wavy(const GullyTerrain *terrain, double tolerance) {
    double worst = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        const double miss =
            fabs(terrain->heights[v] - wave(gully_surface_position(terrain->surface, v)));
        if (!(miss <= worst)) worst = miss;
    }
    cr_expect_lt(worst, tolerance, "%s is off by %g", gully_shape_names[terrain->surface->shape],
                 worst);
}

Test(resample, every_sphere_goes_to_every_other) {
    for (size_t from = 0; from < GULLY_COUNT(spheres); from++) {
        GullyTerrain *source = wavy(sphere_of(spheres[from], 5));
        for (size_t to = 0; to < GULLY_COUNT(spheres); to++)
            for (int level = 4; level <= (to == (from + 1) % 4 ? 6 : 4); level += 2) {
                GullyTerrain *result =
                    gully_terrain_resample(source, sphere_of(spheres[to], level), NULL, NULL);
                assert_wavy(result, level == 4 ? 0.07 : 0.02);
                gully_terrain_destroy(result);
            }
        gully_terrain_destroy(source);
    }
}

enum { WIDTH = 256, HEIGHT = 128 };
static double wave_on_map(int k) {
    return wave(gully_direction(90 - ((int)(k / WIDTH) + 0.5) * 180 / HEIGHT,
                                (k % WIDTH + 0.5) * 360 / WIDTH - 180));
}

Test(resample, maps_have_no_seam_or_pinched_pole) {
    static float map[WIDTH * HEIGHT];
    for (size_t shape = 0; shape < GULLY_COUNT(spheres); shape++) {
        GullyTerrain *planet = gully_terrain_create(sphere_of(spheres[shape], 6), NULL);
        for (int k = 0; k < WIDTH * HEIGHT; k++) map[k] = wave_on_map(k);
        cr_assert(gully_wrap(map, WIDTH, HEIGHT, GULLY_FILTER_SMOOTH, planet->surface,
                             planet->heights, NULL, NULL));
        assert_wavy(planet, 0.003);
        const GullyView view = gully_view(planet->surface, GULLY_PROJECTION_MAP, WIDTH);
        cr_assert(gully_project(planet->surface, planet->heights, GULLY_FILTER_SMOOTH, &view, map,
                                NULL, NULL));
        double worst = 0;
        for (int k = 0; k < WIDTH * HEIGHT; k++) {
            const double miss = fabs(map[k] - wave_on_map(k));
            if (!(miss <= worst)) worst = miss;
        }
        cr_assert_lt(worst, 0.007, "%s is off by %g", gully_shape_names[spheres[shape]], worst);
        gully_terrain_destroy(planet);
    }
}

/* Looks directions up as OpenGL's specification does, with +Y north. */
Test(resample, cube_faces_follow_opengl) {
    enum { SIDE = 64 };
    static float faces[6][SIDE][SIDE];
    GullyTerrain *planet = wavy(sphere_of(GULLY_ICOSA, 5));
    GullyView view = gully_view(planet->surface, GULLY_PROJECTION_CUBE_FACE, SIDE);
    for (view.face = 0; view.face < 6; view.face++)
        cr_assert(gully_project(planet->surface, planet->heights, GULLY_FILTER_SMOOTH, &view,
                                faces[view.face][0], NULL, NULL));
    for (int k = 0; k < 2000; k++) {
        const GullyVec3 d =
            gully_direction(180 * gully_random_unit(1, k) - 90, 360 * gully_random_unit(2, k));
        const double x = d.x, y = d.z, z = -d.y, major = fmax(fabs(x), fmax(fabs(y), fabs(z)));
        const int face = fabs(x) == major ? x < 0 : fabs(y) == major ? 2 + (y < 0) : 4 + (z < 0);
        const double sc[] = {-z, z, x, x, x, -x}, tc[] = {-y, -y, z, -z, -y, -y};
        const double s = (sc[face] / major + 1) / 2 * SIDE, t = (tc[face] / major + 1) / 2 * SIDE;
        cr_assert_float_eq(faces[face][(int)t][(int)s], wave(d), 0.13);
        view.face = face;
        const GullyVec3 pixel = gully_view_pixel(planet->surface, &view, d);
        cr_assert(fabs(pixel.x + 0.5 - s) < 1e-9 && fabs(pixel.y + 0.5 - t) < 1e-9);
    }
    gully_terrain_destroy(planet);
}

static GullyTerrain *plane_of(int columns, int rows) {
    return gully_terrain_create(
        gully_surface_plane(columns, rows, 300.0 / (columns - 1), 200.0 / (rows - 1), NULL), NULL);
}

Test(resample, a_ramp_keeps_its_slope_to_the_rim) {
    GullyTerrain *ramp = plane_of(61, 37);
    for (uint32_t v = 0; v < ramp->surface->vertex_count; v++)
        ramp->heights[v] = gully_dot(gully_surface_position(ramp->surface, v), gully_vec3(1, 2, 0));
    GullySurface *targets[] = {gully_surface_plane(200, 7, 300.0 / 199, 200.0 / 6, NULL),
                               gully_surface_plane(2, 2, 300, 200, NULL),
                               gully_surface_plane(13, 150, 25, 200.0 / 149, NULL),
                               gully_surface_tin(300, 200, 300, 1, NULL, NULL)};
    for (size_t k = 0; k < GULLY_COUNT(targets); k++) {
        GullyTerrain *there = gully_terrain_resample(ramp, targets[k], NULL, NULL);
        GullyTerrain *back =
            gully_terrain_resample(there, gully_surface_clone(ramp->surface, NULL), NULL, NULL);
        for (uint32_t v = 0; v < ramp->surface->vertex_count; v++)
            cr_assert_float_eq(back->heights[v], ramp->heights[v], 2e-3, "target %zu, vertex %u", k,
                               v);
        gully_terrain_destroy(there), gully_terrain_destroy(back);
    }
    gully_terrain_destroy(ramp);
}

Test(resample, shrinking_averages_and_does_not_alias) {
    GullyTerrain *fine = plane_of(201, 201);
    for (uint32_t v = 0; v < 201 * 201; v++) fine->heights[v] = gully_random_unit(1, v);
    GullyTerrain *coarse =
        gully_terrain_resample(fine, gully_surface_plane(41, 41, 1, 1, NULL), NULL, NULL);
    for (int k = 0; k < 39 * 39; k++) {
        const int i = 1 + k % 39, j = 1 + k / 39;
        double sum = 0;
        for (int n = 0; n < 25; n++)
            sum += fine->heights[(5 * j - 2 + n / 5) * 201 + 5 * i - 2 + n % 5];
        cr_assert_float_eq(coarse->heights[j * 41 + i], sum / 25, 1e-4);
    }
    GullyTerrain *planet = gully_terrain_resample(fine, sphere_of(GULLY_OCTA, 2), NULL, NULL);
    const GullySummary summary = gully_summarise(planet->surface, planet->heights);
    cr_assert(summary.min > 0.38 && summary.max < 0.62, "%g to %g", summary.min, summary.max);
    gully_terrain_destroy(fine), gully_terrain_destroy(coarse), gully_terrain_destroy(planet);
}

Test(resample, voids_labels_masks_and_plains_survive) {
    GullyTerrain *source = plane_of(41, 41);
    float *biome = gully_terrain_add_layer(source, "biome", NULL),
          *sea = gully_terrain_add_layer(source, "sea", NULL);
    for (int v = 0; v < 41 * 41; v++) {
        const int i = v % 41, j = v / 41;
        source->heights[v] = j >= 10 && j < 20 ? NAN : i < 20 ? 0.1F : 900;
        biome[v] = i < 20 ? 1 : 7;
        sea[v] = i + j < 41;
    }
    for (int side = 21; side < 200; side += 140) {
        GullyTerrain *result =
            gully_terrain_resample(source, gully_surface_plane(side, side, 1, 1, NULL), NULL, NULL);
        const GullySummary summary = gully_summarise(result->surface, result->heights);
        cr_assert(summary.min == 0.1F && summary.max == 900);
        cr_assert_float_eq((double)summary.voids / side / side, 0.25, 1.3 / side);
        for (int v = 0; v < side * side; v++) {
            const float label = result->layers[1].values[v], wet = result->layers[2].values[v];
            cr_assert((label == 1 || label == 7) && (wet == 0 || wet == 1));
        }
        cr_assert_float_eq(gully_summarise(result->surface, result->layers[2].values).mean, 0.51,
                           0.03);
        cr_assert(gully_fill_voids(result->surface, result->heights, NULL));
        cr_assert_eq(gully_summarise(result->surface, result->heights).voids, 0);
        cr_assert_eq(result->heights[side * (side / 3)], 0.1F);
        gully_terrain_destroy(result);
    }
    gully_terrain_destroy(source);
}

Test(resample, a_wrapping_plane_stays_periodic) {
    GullyTerrain *source = plane_of(32, 24);
    source->surface->border = GULLY_BORDER_WRAP;
    for (int v = 0; v < 32 * 24; v++)
        source->heights[v] = sin(2 * GULLY_PI * (v % 32 / 32.0 + (int)(v / 32) / 24.0));
    float pixels[50][90];
    cr_assert(gully_project(source->surface, source->heights, GULLY_FILTER_SMOOTH,
                            &(GullyView){.width = 90, .height = 50}, pixels[0], NULL, NULL));
    for (int j = 0; j < 50; j++)
        for (int i = 0; i < 90; i++)
            cr_assert_float_eq(pixels[j][i], sin(2 * GULLY_PI * (i / 90.0 + j / 50.0)), 0.01);
    gully_terrain_destroy(source);
}

Test(resample, threads_and_instruction_sets_do_not_change_the_bits) {
    GullyTerrain *source = hilly_terrain(GULLY_CUBE, 6, 1);
    source->heights[1000] = NAN;
    for (int level = 4; level <= 6; level += 2) {
        uint64_t expected = 0;
        for (GullyIsa isa = GULLY_ISA_SCALAR; isa < GULLY_ISA_COUNT; isa++) {
            if (!gully_isa_supported(isa)) continue;
            GullyTerrain *result =
                gully_terrain_resample(source, sphere_of(GULLY_ICOSA, level),
                                       &(GullyRun){.threads = isa, .isa = isa}, NULL);
            const uint64_t hash = gully_hash(result->heights, result->surface->vertex_count);
            if (isa == GULLY_ISA_SCALAR) expected = hash;
            cr_assert_eq(hash, expected, "%s", gully_isa_names[isa]);
            gully_terrain_destroy(result);
        }
    }
    gully_terrain_destroy(source);
}
