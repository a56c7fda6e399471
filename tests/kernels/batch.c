#include "tests/kernels/trial.h"
#include <gully/check.h>
#include <gully/tin.h>
#include <stdio.h>
#include <string.h>

static const char *const rules[] = {"none", "dropoff", "dropoff-cap", "beyer"};
static const GullyRun one_thread = {.threads = 1};

static void add_awkward_layers(GullyTerrain *terrain) {
    float *rain = gully_terrain_add_layer(terrain, GULLY_LAYER_RAIN, NULL);
    float *hardness = gully_terrain_add_layer(terrain, GULLY_LAYER_HARDNESS, NULL);
    float *protect = gully_terrain_add_layer(terrain, GULLY_LAYER_PROTECT, NULL);
    float *sea = gully_terrain_add_layer(terrain, GULLY_LAYER_SEA, NULL);
    terrain->sea_level = 520;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        rain[v] = gully_random_unit(1, v);
        hardness[v] = gully_random_unit(2, v) / 2;
        protect[v] = gully_random_unit(3, v) / 2;
        sea[v] = terrain->heights[v] < 500;
        if (gully_random_unit(4, v) < 0.002) terrain->heights[v] = NAN;
    }
}

static void assert_same_bits(const GullyTerrain *terrain, GullyDropletSettings settings) {
    const Trial first = try_droplets(terrain, settings, one_thread);
    for (GullyIsa isa = GULLY_ISA_SCALAR; isa < GULLY_ISA_COUNT; isa++) {
        if (!gully_isa_supported(isa)) continue;
        const char *kernel = isa == GULLY_ISA_SCALAR ? "openmp"
                             : isa == GULLY_ISA_SSE2 ? "simd"
                                                     : "simd-openmp";
        snprintf(settings.kernel, sizeof settings.kernel, "%s", kernel);
        const Trial other =
            try_droplets(terrain, settings, (GullyRun){.threads = 1 + (int)isa, .isa = isa});
        cr_expect_eq(other.hash, first.hash, "%s, %s on %s: %016lx, not %016lx", settings.rule,
                     gully_isa_names[isa], gully_shape_names[terrain->surface->shape], other.hash,
                     first.hash);
        cr_expect_arr_eq(&other.ledger, &first.ledger, sizeof first.ledger);
        gully_terrain_destroy(other.terrain);
    }
    gully_terrain_destroy(first.terrain);
}

Test(batch, chart_kernels_give_the_same_bits) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = hilly_terrain(shape,
                                              shape == GULLY_PLANE   ? 7
                                              : shape == GULLY_ICOSA ? 5
                                                                     : 6,
                                              1);
        GullyDropletSettings settings = droplets_of("beyer", "scalar", 0.3);
        assert_same_bits(terrain, settings);
        assert_same_bits(terrain, droplets_of(rules[shape % 3], "scalar", 0.1));
        add_awkward_layers(terrain);
        terrain->surface->border = GULLY_BORDER_WRAP;
        settings.tile = 24;
        settings.brush = 5;
        settings.settle = settings.keep_coast = true;
        assert_same_bits(terrain, settings);
        gully_terrain_destroy(terrain);
    }
}

/* These visits brush and add back only the ground near their droplets. A cut that they missed would
 * show in the books, which every trial checks. */
Test(batch, light_rain_and_islands_keep_their_books_and_bits) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        const GullyShape shape = (GullyShape)(seed % 4);
        GullyTerrain *terrain = hilly_terrain(shape, shape == GULLY_PLANE ? 8 : 6, seed);
        const bool islands = seed / 4 % 2;
        GullyDropletSettings settings =
            droplets_of(seed % 5 ? "beyer" : "dropoff", "scalar", islands ? 1 : 0.002);
        settings.brush = 1 + 15 * pow(gully_random_unit(seed, 0), 2);
        settings.lifetime = seed % 3 ? 30 : 70;
        if (seed >= 12) add_awkward_layers(terrain);
        gully_terrain_remove_layer(terrain, GULLY_LAYER_SEA);
        const GullySummary range = gully_summarise(terrain->surface, terrain->heights);
        terrain->sea_level = islands ? range.min + 0.75 * (range.max - range.min) : 0;
        assert_same_bits(terrain, settings);
        gully_terrain_destroy(terrain);
    }
}

Test(batch, islands_erode_as_they_do_on_the_mesh) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape += GULLY_CUBE) {
        GullyTerrain *terrain = hilly_terrain(shape, shape == GULLY_PLANE ? 9 : 7, 5);
        const GullySummary range = gully_summarise(terrain->surface, terrain->heights);
        terrain->sea_level = range.min + 0.75 * (range.max - range.min);
        const Trial tiles = try_droplets(terrain, droplets_of("beyer", "", 1), one_thread);
        const Trial mesh = try_droplets(terrain, droplets_of("beyer", "mesh", 1), one_thread);
        cr_expect_eq(tiles.ledger.droplets, terrain->surface->vertex_count);
        cr_expect_float_eq((double)tiles.ledger.steps / (double)mesh.ledger.steps, 1, 0.1);
        assert_alike(&tiles, &mesh, "islands");
        gully_terrain_destroy(tiles.terrain);
        gully_terrain_destroy(mesh.terrain);
        gully_terrain_destroy(terrain);
    }
}

static double height_at(const double *heights, int side, double x, double y, double slope[2]) {
    const double *c = heights + (int)y * side + (int)x, u = x - floor(x), v = y - floor(y);
    const double top = c[0] + (c[1] - c[0]) * u, bottom = c[side] + (c[side + 1] - c[side]) * u;
    slope[0] = (c[1] - c[0]) * (1 - v) + (c[side + 1] - c[side]) * v;
    slope[1] = bottom - top;
    return top + (bottom - top) * v;
}

static void cut_a_cone(double *heights, int side, int i, int j, double amount) {
    double total = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int dj = -2; dj <= 2; dj++)
            for (int di = -2; di <= 2; di++) {
                const double weight = 3 - sqrt(di * di + dj * dj);
                if (pass == 0)
                    total += weight;
                else if (i + di > 0 && j + dj > 0 && i + di < side - 1 && j + dj < side - 1)
                    heights[(j + dj) * side + i + di] -= amount * weight / total;
            }
}

/* Beyer's loop as the thesis has it: one droplet at a time, a cone for a brush, in doubles. */
static void textbook_droplet(double *heights, int side, double x, double y) {
    double dx = 0, dy = 0, speed = 1, water = 1, load = 0, slope[2];
    for (int step = 0; step < 30; step++) {
        const int i = (int)x, j = (int)y;
        const double u = x - i, v = y - j, before = height_at(heights, side, x, y, slope);
        dx = 0.05 * dx - 0.95 * slope[0];
        dy = 0.05 * dy - 0.95 * slope[1];
        const double length = sqrt(dx * dx + dy * dy);
        if (length == 0) return;
        x += dx /= length;
        y += dy /= length;
        if (x < 0 || y < 0 || x >= side - 1 || y >= side - 1) return;
        const double rise = height_at(heights, side, x, y, slope) - before;
        const double capacity = fmax(-rise * speed * water * 4, 1e-4);
        if (rise > 0 || load > capacity) {
            const double amount = rise > 0 ? fmin(rise, load) : 0.3 * (load - capacity);
            double *c = heights + j * side + i;
            c[0] += amount * (1 - u) * (1 - v);
            c[1] += amount * u * (1 - v);
            c[side] += amount * (1 - u) * v;
            c[side + 1] += amount * u * v;
            load -= amount;
        } else {
            const double amount = fmin(0.3 * (capacity - load), -rise);
            cut_a_cone(heights, side, i, j, amount);
            load += amount;
        }
        speed = sqrt(fmax(speed * speed - 4 * rise, 0));
        water *= 0.99;
    }
}

Test(batch, beyer_agrees_with_the_textbook_loop) {
    enum { SIDE = 257, COUNT = SIDE * SIDE };
    static double heights[COUNT];
    GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 8, 2);
    const double relief = gully_terrain_relief(terrain);
    for (int v = 0; v < COUNT; v++) heights[v] = terrain->heights[v] / relief;
    for (int k = 0; k < COUNT; k++)
        textbook_droplet(heights, SIDE, gully_random_unit(1, k) * (SIDE - 1),
                         gully_random_unit(2, k) * (SIDE - 1));
    Trial textbook = {.terrain = gully_terrain_clone(terrain, NULL)};
    textbook.change = textbook.terrain->heights;
    for (int v = 0; v < COUNT; v++) textbook.change[v] = heights[v] * relief - terrain->heights[v];

    const Trial ours = try_droplets(terrain, gully_droplet_defaults(), one_thread);
    cr_expect_eq(ours.ledger.droplets, COUNT);
    assert_alike(&ours, &textbook, "beyer against the textbook");
    gully_terrain_destroy(ours.terrain), gully_terrain_destroy(textbook.terrain),
        gully_terrain_destroy(terrain);
}

static void expect_passes(GullyCheck *check, GullyShape shape, int level,
                          GullyDropletSettings settings) {
    GullyError error;
    GullyFinding finding;
    GullySubject subject = {gully_erosion_defaults(), settings, NULL, one_thread, shape, level};
    subject.erosion.process = GULLY_PROCESS_DROPLETS;
    cr_assert(check(&subject, &finding, &error), "%s", error.message);
    cr_log_info("%s %s on %s: %s", settings.rule, settings.kernel, gully_shape_names[shape],
                finding.detail);
    cr_expect(finding.passed, "%s %s on %s: %s", settings.rule, settings.kernel,
              gully_shape_names[shape], finding.detail);
}

Test(batch, mesh_and_naive_agree_with_the_chart_kernels) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        expect_passes(gully_check_agreement, shape, shape == GULLY_PLANE ? 6 : 5,
                      droplets_of("beyer", "mesh", 1));
        expect_passes(gully_check_agreement, shape, shape % 3 ? 5 : 6,
                      droplets_of(rules[shape % 3], "mesh", 1));
    }
    expect_passes(gully_check_agreement, GULLY_OCTA, 4, droplets_of("beyer", "naive", 0.7));
}

Test(batch, a_turned_planet_erodes_the_same_way) {
    for (GullyShape shape = GULLY_OCTA; shape <= GULLY_CUBE; shape++)
        expect_passes(gully_check_seams, shape, 8, gully_droplet_defaults());
}

Test(batch, every_rule_is_stable_in_a_storm) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++)
        for (size_t r = 0; r < GULLY_COUNT(rules); r++)
            expect_passes(gully_check_stability, shape,
                          shape == GULLY_PLANE   ? 6
                          : shape == GULLY_ICOSA ? 4
                                                 : 5,
                          droplets_of(rules[r], "", 1));
}

/* Every droplet within 30 cells meets at one point, and the extreme settings make them dig hard. */
Test(batch, funnels_and_extreme_settings_stay_in_range) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(150, 131, 1, 1.3, NULL), NULL);
    for (int j = 0; j < 131; j++)
        for (int i = 0; i < 150; i++)
            terrain->heights[j * 150 + i] = 100 + 10 * hypot(i % 75 - 37, j % 66 - 33);
    const GullySummary before = gully_summarise(terrain->surface, terrain->heights);
    for (int k = 0; k < 7; k++) {
        GullyDropletSettings settings = droplets_of("beyer", "", k == 1 ? 0.1 : 0.5);
        if (k == 1) settings.lifetime = 500;
        if (k == 2) settings.brush = 1;
        if (k == 3) settings.brush = 16;
        if (k == 4) settings.capacity = 32, settings.erosion = settings.deposition = 1;
        if (k == 5) settings.inertia = 0.9, settings.gravity = 100;
        if (k == 6) settings.settle = true;
        const Trial trial = try_droplets(terrain, settings, one_thread);
        const GullySummary after = gully_summarise(terrain->surface, trial.terrain->heights);
        cr_expect(after.min >= before.min &&
                      after.max <= before.max + 0.01 * (before.max - before.min),
                  "case %d: %g to %g", k, after.min, after.max);
        gully_terrain_destroy(trial.terrain);
    }
    gully_terrain_destroy(terrain);
}

Test(batch, flat_land_open_sea_and_tiny_surfaces_work) {
    const char *const kernels[] = {"naive", "mesh", "simd-openmp"};
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++)
        for (size_t k = 0; k < GULLY_COUNT(kernels) * GULLY_COUNT(rules); k++)
            for (int level = 0; level <= 2; level++) {
                const GullyDropletSettings settings =
                    droplets_of(rules[k % 4], kernels[k / 4], level ? 1 : 50);
                GullyTerrain *terrain = hilly_terrain(shape, level, 3);
                const uint32_t count = terrain->surface->vertex_count;
                const GullySummary before = gully_summarise(terrain->surface, terrain->heights);
                const Trial hills = try_droplets(terrain, settings, one_thread);
                const GullySummary after =
                    gully_summarise(terrain->surface, hills.terrain->heights);
                cr_expect(after.min >= before.min &&
                              after.max <= before.max + 0.01 * (before.max - before.min),
                          "%s %s on %s %d: %g to %g became %g to %g", settings.rule,
                          settings.kernel, gully_shape_names[shape], level, before.min, before.max,
                          after.min, after.max);
                terrain->sea_level = 2000;
                const Trial drowned = try_droplets(terrain, settings, one_thread);
                cr_expect(drowned.hash == gully_hash(terrain->heights, count) &&
                          drowned.ledger.steps == 0);
                for (uint32_t v = 0; v < count; v++) terrain->heights[v] = 3000;
                const Trial flat = try_droplets(terrain, settings, one_thread);
                cr_expect_eq(flat.hash, gully_hash(terrain->heights, count));
                gully_terrain_destroy(hills.terrain);
                gully_terrain_destroy(drowned.terrain);
                gully_terrain_destroy(flat.terrain);
                gully_terrain_destroy(terrain);
            }
}

Test(batch, planes_of_any_size_and_border_keep_their_books) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        const int columns = 1 + (int)(pow(gully_random_unit(seed, 0), 3) * 200);
        const int rows = 1 + (int)(pow(gully_random_unit(seed, 1), 3) * 100);
        GullyTerrain *terrain = gully_terrain_create(
            gully_surface_plane(columns, rows, 10, 3 + 20 * gully_random_unit(seed, 2), NULL),
            NULL);
        terrain->surface->border = (GullyBorder)(seed % 3);
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
            terrain->heights[v] =
                100 +
                1000 * hills_at(gully_scale(gully_surface_position(terrain->surface, v), 1e-3),
                                seed, 3);
        if (seed % 5 == 0) add_awkward_layers(terrain);
        GullyDropletSettings settings =
            droplets_of(seed % 4 ? "beyer" : "dropoff", seed % 7 ? "" : "mesh", 0.5);
        settings.brush = 1 + (double)(seed % 8);
        settings.lifetime = 1 + (int)(seed * 7 % 90);
        gully_terrain_destroy(try_droplets(terrain, settings, (GullyRun){.threads = 2}).terrain);
        gully_terrain_destroy(terrain);
    }
}

Test(batch, the_effect_is_the_same_at_any_radius) {
    double sizes[2];
    for (int k = 0; k < 2; k++) {
        const double radius = k ? 6371e3 : 25, relief = k ? 9000 : 2.5;
        GullyTerrain *terrain =
            gully_terrain_create(gully_surface_create(GULLY_CUBE, 5, radius, NULL), NULL);
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
            terrain->heights[v] =
                relief *
                (0.1 + hills_at(gully_unit(gully_surface_position(terrain->surface, v)), 1, 4));
        const Trial trial = try_droplets(terrain, gully_droplet_defaults(), one_thread);
        sizes[k] = gully_agreement(terrain->surface, trial.change, trial.change).rms_a / relief;
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
    cr_expect(sizes[0] > 0.02 && fabs(sizes[1] / sizes[0] - 1) < 0.05, "%g and %g", sizes[0],
              sizes[1]);
}

static bool stop_halfway(void *user, const char *stage, double done) {
    (void)user, (void)stage;
    return done < 0.5;
}

Test(batch, a_cancelled_job_keeps_true_books) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 5, 1);
    for (int k = 0; k < 2; k++) {
        GullyError error;
        GullyLedger ledger = {0};
        GullyTerrain *copy = gully_terrain_clone(terrain, NULL);
        const GullyDropletSettings settings = droplets_of("beyer", k ? "mesh" : "simd", 1);
        cr_assert_not(gully_erode_droplets(copy, &settings, NULL,
                                           &(GullyRun){.progress = stop_halfway}, &ledger, &error));
        cr_expect_eq(error.status, GULLY_CANCELLED);
        cr_expect_float_eq((double)ledger.droplets / terrain->surface->vertex_count, 0.5, 0.1);
        gully_terrain_destroy(judge_trial(terrain, copy, ledger).terrain);
    }
    gully_terrain_destroy(terrain);
}

Test(batch, wrong_settings_are_refused_by_name) {
    GullyError error;
    GullyDropletPlan plan;
    GullySurface *tin = gully_surface_tin(10, 10, 200, 1, NULL, NULL);
    GullyDropletSettings settings = droplets_of("bayer", "", 1);
    cr_expect(!gully_droplet_plan(tin, &settings, NULL, NULL, &plan, &error) &&
              strstr(error.message, "dropoff-cap"));
    settings = droplets_of("beyer", "simd", 1);
    cr_expect(!gully_droplet_plan(tin, &settings, NULL, NULL, &plan, &error) &&
              strstr(error.message, "needs charts"));
    settings = droplets_of("beyer", "", -1);
    cr_expect(!gully_droplet_plan(tin, &settings, NULL, NULL, &plan, &error) &&
              strstr(error.message, "rain"));
    settings.rain = NAN;
    cr_expect(!gully_droplet_plan(tin, &settings, NULL, NULL, &plan, &error) &&
              strstr(error.message, "rain"));
    settings.rain = 1;
    cr_assert(gully_droplet_plan(tin, &settings, NULL, &(GullyRun){.threads = 4}, &plan, &error));
    cr_expect(strcmp(plan.kernel, "mesh") == 0 && plan.threads == 1 &&
              plan.isa == GULLY_ISA_SCALAR);
    gully_surface_destroy(tin);
}
