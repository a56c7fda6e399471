/* Each mask against the formula in docs/masks.md, worked out another way. */
#include "tests/support/support.h"
#include <gully/masks.h>
#include <gully/tin.h>

static const double DEGREE = GULLY_PI / 180;

typedef double Shape(GullyVec3 point);

static GullyTerrain *shaped(GullySurface *surface, Shape *shape) {
    GullyTerrain *terrain = gully_terrain_create(surface, NULL);
    cr_assert(terrain);
    terrain->sea_level = -INFINITY;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        terrain->heights[v] = shape(gully_surface_position(surface, v));
    return terrain;
}

static GullyTerrain *plane_of(int columns, int rows, double cell, Shape *shape) {
    return shaped(gully_surface_plane(columns, rows, cell, cell, NULL), shape);
}

static const float *mask_of(GullyTerrain *terrain, const char *name,
                            const GullyMaskSettings *settings) {
    GullyError error;
    cr_assert(gully_masks_add_layers(terrain, name, settings, NULL, &error), "%s", error.message);
    return gully_terrain_layer(terrain, name);
}

static double at(const GullyTerrain *terrain, const char *name, double x, double y) {
    return gully_surface_sample(terrain->surface, gully_terrain_layer(terrain, name),
                                gully_vec3(x, y, 0));
}

/* Metres a side, or of radius. */
static GullySurface *any_surface(GullyShape shape, int level, double size) {
    if (shape < GULLY_TIN) return gully_surface_create(shape, level, size, NULL);
    const uint32_t count = 4U << 2 * level;
    return shape == GULLY_TIN ? gully_surface_tin(size, size, count, 1, NULL, NULL)
                              : gully_surface_tin_sphere(size, count, 1, NULL, NULL);
}

static double tilt(GullyVec3 p) { return 100 + tan(30 * DEGREE) * (0.6 * p.x - 0.8 * p.y); }

Test(masks, a_tilted_plane_is_even_up_to_its_rim_and_round_its_voids) {
    GullySurface *const surfaces[] = {gully_surface_plane(40, 30, 0.5, 0.8, NULL),
                                      any_surface(GULLY_TIN, 5, 300)};
    for (size_t k = 0; k < GULLY_COUNT(surfaces); k++) {
        GullyTerrain *terrain = shaped(surfaces[k], tilt);
        terrain->heights[415] = terrain->heights[416] = NAN;
        const float *slope = mask_of(terrain, "slope", NULL);
        const float *curvature = mask_of(terrain, "curvature", NULL);
        const float *occlusion = mask_of(terrain, "occlusion", NULL);
        /* The mean over all bearings of the sine of the plane's rise is its angle over pi. */
        const double sky = 1 - 30 * DEGREE / GULLY_PI;
        for (uint32_t v = 0; v < surfaces[k]->vertex_count; v++)
            if (!isnan(terrain->heights[v]) &&
                !(fabs(slope[v] - 0.5) < 1e-3 && fabs(curvature[v] - 0.5) < 2e-3 &&
                  fabs(occlusion[v] - sky) < (k ? 0.03 : 0.005)))
                cr_assert_fail("%zu, %u: %g %g %g", k, v, slope[v], curvature[v], occlusion[v]);
        gully_terrain_destroy(terrain);
    }
}

/* Waves round an axis that no grid shares. */
enum { RADIUS = 1000, WAVES = 5, TALL = 90 };
static double round_axis(GullyVec3 p) {
    return gully_dot(gully_unit(p), gully_vec3(0.36, 0.48, 0.8));
}
static double waves(GullyVec3 p) { return TALL * sin(WAVES * round_axis(p)); }

Test(masks, slope_and_curvature_follow_calculus_across_every_seam) {
    const GullyShape shapes[] = {GULLY_CUBE, GULLY_ICOSA, GULLY_OCTA, GULLY_TIN_SPHERE};
    for (size_t k = 0; k < GULLY_COUNT(shapes); k++) {
        GullyTerrain *terrain = shaped(any_surface(shapes[k], 6, RADIUS), waves);
        const GullySurface *surface = terrain->surface;
        const float *slopes = mask_of(terrain, "slope", NULL);
        const float *curvatures = mask_of(terrain, "curvature", NULL);
        double worst[2] = {0}, largest = 0;
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            const double u = round_axis(gully_surface_position(surface, v));
            const double first = TALL * WAVES * cos(WAVES * u);
            const double second = -TALL * WAVES * WAVES * sin(WAVES * u);
            const double slope = fabs(first) * sqrt(fmax(1 - u * u, 0)) / RADIUS;
            const double laplacian = ((1 - u * u) * second - 2 * u * first) / RADIUS / RADIUS;
            const double turn = laplacian / 2 * surface->spacing;
            const double curvature = 0.5 - 0.5 * turn / (fabs(turn) + 0.1);
            worst[0] = fmax(worst[0], fabs(slopes[v] - sin(atan(slope))));
            worst[1] = fmax(worst[1], fabs(curvatures[v] - curvature));
            largest = fmax(largest, fabs(curvature - 0.5));
        }
        /* A mesh's neighbours lie unevenly, so a bend leaks into its slope. */
        cr_expect_lt(worst[0], surface->mesh ? 0.04 : 0.02, "%s: %g", gully_shape_names[shapes[k]],
                     worst[0]);
        cr_expect_lt(worst[1], 0.3 * largest, "%s: %g of %g", gully_shape_names[shapes[k]],
                     worst[1], largest);
        gully_terrain_destroy(terrain);
    }
}

Test(masks, narrow_rows_have_their_true_slopes) {
    GullyTerrain *terrain = plane_of(40, 40, 10, tilt);
    double widths[40];
    for (int j = 0; j < 40; j++) widths[j] = 5;
    cr_assert(gully_surface_set_row_widths(terrain->surface, widths, NULL));
    for (int v = 0; v < 40 * 40; v++) terrain->heights[v] = 5 * (v % 40);
    cr_expect_float_eq(mask_of(terrain, "slope", NULL)[820], sin(45 * DEGREE), 1e-4);
    cr_expect_float_eq(mask_of(terrain, "occlusion", NULL)[820], 0.75, 0.005);
    gully_terrain_destroy(terrain);
}

static double long_slope(GullyVec3 p) { return 0.05 * p.x; }

Test(masks, wide_cells_give_back_the_slope_that_they_average_away) {
    GullyTerrain *terrain = plane_of(5, 5, 40000, long_slope);
    cr_expect_float_eq(mask_of(terrain, "slope", NULL)[12], sin(45 * DEGREE), 1e-4);
    gully_terrain_destroy(terrain);
}

/* Every half cell, along 90 bearings. */
static double traced_sky(const GullyTerrain *terrain, uint32_t v) {
    const GullySurface *surface = terrain->surface;
    const GullyVec3 from = gully_surface_position(surface, v), up = gully_surface_up(surface, from);
    const GullyVec3 east = gully_unit(gully_cross(gully_vec3(0.1, 1, 0), up));
    const GullyVec3 north = gully_cross(up, east);
    const double radius = surface->radius, cell = surface->spacing;
    double hidden = 0;
    for (int bearing = 0; bearing < 360; bearing += 4) {
        const GullyVec3 way = gully_add_scaled(gully_scale(east, sin(bearing * DEGREE)), north,
                                               cos(bearing * DEGREE));
        double steepest = 0;
        for (int half = 2; half < 256 && (radius == 0 || half * cell / 2 < radius); half++) {
            const double d = half * cell / 2;
            const GullyVec3 to = gully_add_scaled(from, way, radius ? radius * tan(d / radius) : d);
            if (!radius &&
                (fmin(to.x, to.y) < 0 || to.x > surface->width || to.y > surface->height))
                break;
            const double rise = gully_surface_sample(surface, terrain->heights, to) -
                                terrain->heights[v] - (radius ? d * d / (2 * radius) : 0);
            steepest = fmax(steepest, rise / d);
        }
        hidden += sin(atan(steepest)) / 90;
    }
    return 1 - hidden;
}

static double rough_hills(GullyVec3 p) { return 900 * hills_at(gully_scale(p, 1 / 500.0), 4, 2); }

Test(masks, occlusion_is_the_sky_that_rays_find) {
    const GullyShape shapes[] = {GULLY_PLANE, GULLY_CUBE, GULLY_ICOSA};
    for (size_t k = 0; k < GULLY_COUNT(shapes); k++) {
        GullyTerrain *terrain = shaped(any_surface(shapes[k], 7, 1000), rough_hills);
        const GullySurface *surface = terrain->surface;
        const float *occlusion = mask_of(terrain, "occlusion", NULL);
        double darkest = 1;
        for (int n = 0; n < 40; n++) {
            /* The poles, where the map that rays march on is at its worst, come first. */
            const uint32_t v = k && n < 2
                                   ? gully_surface_nearest(surface, gully_vec3(0, 0, 1 - 2 * n))
                                   : gully_random(k, n) % surface->vertex_count;
            if (gully_surface_on_rim(surface, v)) continue;
            const double sky = traced_sky(terrain, v);
            cr_expect_float_eq(occlusion[v], sky, 0.03, "%zu, %d: %g, not %g", k, n, occlusion[v],
                               sky);
            darkest = fmin(darkest, sky);
        }
        cr_expect_lt(darkest, 0.8);
        gully_terrain_destroy(terrain);
    }
}

static double cone(GullyVec3 p) { return 900 - 0.3 * hypot(p.x - 1280, p.y - 1280); }

/* At r cells from a cone's top, r / 2 cells drain across each cell's width. */
Test(masks, flow_down_a_cone_is_the_same_at_every_bearing) {
    GullyTerrain *terrain = plane_of(257, 257, 10, cone);
    mask_of(terrain, "flow-mask", NULL);
    for (int r = 40; r <= 120; r += 40)
        for (int bearing = 0; bearing < 360; bearing += 3) {
            const double flow = at(terrain, "flow-mask", 1280 + 10 * r * sin(bearing * DEGREE),
                                   1280 + 10 * r * cos(bearing * DEGREE));
            cr_assert_float_eq(flow, (log2(r / 2.0) - 2) / 10, 0.04, "%d at %d°: %g", r, bearing,
                               flow);
        }
    gully_terrain_destroy(terrain);
}

static double valley(GullyVec3 p) { return 50 + 0.02 * p.x + 0.4 * fabs(p.y - 200); }
static double dammed(GullyVec3 p) { return valley(p) + 3 * exp(-pow((p.x - 300) / 15, 2)); }

Test(masks, a_river_grows_downstream_and_carries_on_past_a_pit) {
    GullyTerrain *open = plane_of(81, 41, 10, valley), *blocked = plane_of(81, 41, 10, dammed);
    mask_of(open, "flow-mask", NULL);
    mask_of(blocked, "flow-mask", NULL);
    for (int step = 1; step < 7; step++) {
        const double x = 100 * step;
        /* The blurs leave a little over a third of a one-cell river on its middle. */
        const double cells = 39 * (800 - x) / 10, flow = at(open, "flow-mask", x, 200);
        cr_expect(flow < (log2(cells) - 2) / 10 && flow > (log2(cells / 4) - 2) / 10, "%g", flow);
        cr_expect_lt(at(open, "flow-mask", x, 380), 0.05);
    }
    cr_expect_float_eq(at(blocked, "flow-mask", 100, 200), at(open, "flow-mask", 100, 200), 0.02);
    gully_terrain_destroy(open);
    gully_terrain_destroy(blocked);
}

/* From the west: a plain, 400 m of slope at 31°, a cliff, and more of that slope. */
static double cliff_height;
static double scarp(GullyVec3 p) {
    return tan(31 * DEGREE) * fmax(p.x - 100, 0) +
           cliff_height * gully_clamp((p.x - 500) / 20, 0, 1);
}

Test(masks, scree_lies_below_a_cliff_for_three_times_its_height) {
    for (int step = 0; step <= 5; step++) {
        cliff_height = 40 * step;
        GullyTerrain *terrain = plane_of(321, 301, 2, scarp);
        const float *scree = mask_of(terrain, "scree", NULL) + 150 * 321;
        const double face = cliff_height ? cliff_height + 20 * tan(31 * DEGREE) : 0;
        for (int x = 0; x <= 640; x += 2) {
            const double end = fmax(500 - 3 * face, 100);
            if (x > end + 30 && x < 490) cr_assert_gt(scree[x / 2], 0.95, "%g: %d", face, x);
            if (x < end - 30 || x > 506) cr_assert_lt(scree[x / 2], 0.01, "%g: %d", face, x);
        }
        gully_terrain_destroy(terrain);
    }
}

Test(masks, deposits_are_scree_only_near_the_angle_of_repose) {
    cliff_height = 0;
    GullyTerrain *terrain = plane_of(65, 9, 10, scarp);
    float *deposition = gully_terrain_add_layer(terrain, "deposition", NULL);
    for (int v = 0; v < 65 * 9; v++) deposition[v] = v % 65 < 30 ? 2 : 0;
    const float *scree = mask_of(terrain, "scree", NULL) + 4 * 65;
    cr_expect(scree[3] == 0 && scree[20] == 1 && scree[40] == 0);
    GullyMaskSettings steeper = gully_mask_defaults();
    steeper.scree_angle = 50;
    cr_expect_eq(mask_of(terrain, "scree", &steeper)[4 * 65 + 20], 0);
    gully_terrain_destroy(terrain);
}

static double level_height;
static double level(GullyVec3 p) { return level_height + 0 * p.x; }

Test(masks, the_snow_line_falls_from_the_equator_to_the_poles) {
    const double lines[][2] = {{0, 5300}, {30, 4187.5}, {45, 2850}, {-60, 1287.5}, {90, -500}};
    for (size_t k = 0; k < GULLY_COUNT(lines); k++)
        for (int side = -1; side <= 1; side++) {
            GullyMaskSettings settings = gully_mask_defaults();
            const double half = fmin(90 - fabs(lines[k][0]), 25);
            settings.latitudes[0] = lines[k][0] - half;
            settings.latitudes[1] = lines[k][0] + half;
            level_height = lines[k][1] + 260 * side;
            GullyTerrain *map = plane_of(5, 5, 30, level);
            GullyTerrain *planet = shaped(any_surface(GULLY_CUBE, 6, 6371e3), level);
            cr_expect_float_eq(mask_of(map, "snow", &settings)[12], 0.5 + 0.5 * side, 1e-3);
            cr_expect_float_eq(gully_surface_sample(planet->surface, mask_of(planet, "snow", NULL),
                                                    gully_direction(lines[k][0], 20)),
                               0.5 + 0.5 * side, 0.03);
            gully_terrain_destroy(map);
            gully_terrain_destroy(planet);
        }
}

static double steepness;
static double peak(GullyVec3 p) { return level_height - steepness * hypot(p.x - 640, p.y - 640); }

Test(masks, snow_keeps_to_shade_and_hollows_and_off_hills_and_cliffs) {
    GullyMaskSettings settings = gully_mask_defaults();
    steepness = 0.5;
    level_height = 150;
    GullyTerrain *terrain = plane_of(129, 129, 10, peak);
    cr_expect_eq(gully_summarise(terrain->surface, mask_of(terrain, "snow", NULL)).max, 0);
    /* On the line, the cone is convex enough to hold a little under half. */
    settings.snow_height = 0;
    mask_of(terrain, "snow", &settings);
    cr_expect_float_eq(at(terrain, "snow", 940, 640), 0.414, 0.01);
    gully_terrain_destroy(terrain);

    level_height = 3050;
    terrain = plane_of(129, 129, 10, peak);
    mask_of(terrain, "snow", NULL);
    cr_expect(at(terrain, "snow", 640, 1040) > 0.95 && at(terrain, "snow", 640, 240) < 0.05);
    cr_expect_float_eq(at(terrain, "snow", 1040, 640), 0.434, 0.01);
    for (int v = 0; v < 129 * 129; v++) terrain->heights[v] -= v / 129 == 64 ? 3 : 0;
    settings = gully_mask_defaults();
    settings.latitudes[0] = settings.latitudes[1] = -45;
    mask_of(terrain, "snow", &settings);
    cr_expect(at(terrain, "snow", 640, 1040) < 0.05 && at(terrain, "snow", 640, 240) > 0.95);
    cr_expect_gt(at(terrain, "snow", 1040, 640), 0.7, "in a gully");
    gully_terrain_destroy(terrain);

    level_height = 8000;
    steepness = 2.5;
    terrain = plane_of(129, 129, 10, peak);
    mask_of(terrain, "snow", NULL);
    cr_expect_eq(at(terrain, "snow", 640, 1040), 0);
    gully_terrain_destroy(terrain);
}

Test(masks, a_climate_places_snow_where_a_terrain_has_one) {
    level_height = 10;
    GullyTerrain *terrain = plane_of(3, 3, 30, level);
    float *temperature = gully_terrain_add_layer(terrain, "temperature", NULL);
    float *rain = gully_terrain_add_layer(terrain, "rain", NULL);
    for (int v = 0; v < 9; v++) {
        temperature[v] = v < 3 ? 0 : -4;
        rain[v] = v < 6 ? 1500 : 300;
    }
    const float *snow = mask_of(terrain, "snow", NULL);
    cr_expect(snow[1] == 0 && snow[4] == 1 && snow[7] == 0);
    GullyMaskSettings settings = gully_mask_defaults();
    settings.snow_temperature = -4;
    cr_expect_float_eq(mask_of(terrain, "snow", &settings)[7], 0.5, 1e-3);
    gully_terrain_destroy(terrain);
}

Test(masks, any_terrain_gives_shares_with_its_own_voids) {
    for (uint64_t seed = 0; seed < 90; seed++) {
        const GullyShape shape = seed % 6;
        const int detail = shape < GULLY_TIN ? gully_random(seed, 0) % 5 : 3;
        const double size = pow(10, 7 * gully_random_unit(seed, 1));
        GullySurface *surface = seed % 18
                                    ? any_surface(shape, detail, size)
                                    : gully_surface_plane(1 + seed % 4, 1 + seed % 5, 1, 3, NULL);
        if (shape == GULLY_PLANE) surface->border = seed / 6 % 3;
        GullyTerrain *terrain = gully_terrain_create(surface, NULL);
        const double tall = seed % 7 ? pow(10, 9 * gully_random_unit(seed, 2) - 3) : 0;
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            terrain->heights[v] = gully_random_unit(seed, 3 + 2 * v) < seed % 5 / 4.0
                                      ? NAN
                                      : tall * (gully_random_unit(seed, 4 + 2 * v) - 0.3);
        terrain->sea_level = seed % 4 ? 0 : -INFINITY;
        for (int m = 0; gully_mask_names[m]; m++) {
            const float *mask = mask_of(terrain, gully_mask_names[m], NULL);
            for (uint32_t v = 0; v < surface->vertex_count; v++) {
                const double most = m >= 3 && terrain->heights[v] <= terrain->sea_level ? 0 : 1;
                if (isnan(terrain->heights[v]) ? !isnan(mask[v])
                                               : !(mask[v] >= 0 && mask[v] <= most))
                    cr_assert_fail("seed %d, %s: %g", (int)seed, gully_mask_names[m], mask[v]);
            }
        }
        gully_terrain_destroy(terrain);
    }
}

static double mountains(GullyVec3 p) {
    return 1500 + 2500 * hills_at(gully_scale(p, 1 / 1500.0), 2, 3);
}

Test(masks, threads_and_instruction_sets_change_no_bit) {
    /* Large enough that every step uses threads. */
    GullyTerrain *terrain = plane_of(641, 631, 10, mountains);
    const uint32_t count = terrain->surface->vertex_count;
    terrain->heights[count / 2] = NAN;
    float *values = malloc(count * sizeof *values);
    for (const char *const *name = gully_mask_names; *name; name++) {
        cr_assert(gully_mask(terrain, *name, NULL, values, &(GullyRun){.threads = 1}, NULL));
        const uint64_t hash = gully_hash(values, count);
        cr_expect_gt(gully_summarise(terrain->surface, values).max, 0.5, "%s", *name);
        const GullyRun other = {.threads = 3, .isa = GULLY_ISA_SCALAR};
        cr_assert(gully_mask(terrain, *name, NULL, values, &other, NULL));
        cr_expect_eq(gully_hash(values, count), hash, "%s", *name);
    }
    free(values);
    gully_terrain_destroy(terrain);
}

Test(masks, a_wrapping_plane_has_masks_that_tile) {
    GullyTerrain *terrains[2];
    for (int k = 0; k < 2; k++) {
        terrains[k] = plane_of(48, 36, 10, level);
        terrains[k]->surface->border = GULLY_BORDER_WRAP;
        for (int v = 0; v < 48 * 36; v++) {
            const double x = 2 * GULLY_PI * ((v + 20 * k) % 48) / 48;
            const double y = 2 * GULLY_PI * ((v / 48 + 9 * k) % 36) / 36;
            terrains[k]->heights[v] = 2850 + 70 * sin(x + 0.3) * cos(y + 0.2) + 20 * sin(2 * x + y);
        }
    }
    for (const char *const *name = gully_mask_names; *name; name++) {
        const float *a = mask_of(terrains[0], *name, NULL), *b = mask_of(terrains[1], *name, NULL);
        for (int v = 0; v < 48 * 36; v++)
            cr_assert_float_eq(a[(v / 48 + 9) % 36 * 48 + (v + 20) % 48], b[v], 1e-3, "%s", *name);
    }
    for (int k = 0; k < 2; k++) gully_terrain_destroy(terrains[k]);
}

Test(masks, a_wrong_name_or_setting_adds_no_layer) {
    GullyTerrain *terrain = plane_of(3, 3, 1, tilt);
    GullyMaskSettings settings = gully_mask_defaults();
    settings.scree_angle = 90;
    GullyError error;
    cr_expect_not(gully_masks_add_layers(terrain, "moss", NULL, NULL, &error));
    cr_expect(strstr(error.message, "'moss'"), "%s", error.message);
    cr_expect_not(gully_masks_add_layers(terrain, NULL, &settings, NULL, &error));
    cr_expect(strstr(error.message, "scree-angle"), "%s", error.message);
    cr_expect_eq(terrain->layer_count, 1);
    gully_terrain_destroy(terrain);
}
