#include "tests/kernels/landscape/common.h"

static double level_ground(double x, double y) { return 10 + 0 * x * y; }
static double cone(double x, double y) { return 2000 - 2000 * hypot(x, y); }
static double ramp(double x, double y) { return 1500 + 1000 * (x * cos(0.3) + y * sin(0.3)); }

Test(rivers, reach_the_slope_area_law_under_steady_uplift) {
    for (int sediment = 0; sediment <= 1; sediment++) {
        GullyTerrain *flat = shaped_plane(65, 100, level_ground);
        GullyErosionSettings settings = process(GULLY_PROCESS_RIVERS);
        settings.steps = 300, settings.incision = 150, settings.uplift = 3000;
        settings.area_exponent = 0.45, settings.sediment = sediment;
        GullyTerrain *terrain = eroded(flat, settings, false, NULL);
        GullyDrainage *drainage = gully_drainage_create(terrain, NULL, NULL, NULL);
        float ratios[65 * 65];
        size_t count = 0;
        EACH_VERTEX(v, terrain) {
            const uint32_t receiver = drainage->receivers[v];
            if (receiver == v || drainage->flow[v] < 10 * 100 * 100) continue;
            const double slope = (terrain->heights[v] - terrain->heights[receiver]) /
                                 gully_length(gully_surface_offset(terrain->surface, v, receiver));
            /* Rivers must also carry away what they drop (Guerit and others 2019). */
            const double law = settings.uplift * (1 + 0.3 * sediment) /
                               (settings.incision * pow(drainage->flow[v], 0.45));
            ratios[count++] = slope / law;
        }
        cr_assert_float_eq(quantile(ratios, count, 0.25), 1, 0.05);
        cr_assert_float_eq(quantile(ratios, count, 0.75), 1, 0.05);
        gully_drainage_destroy(drainage);
        gully_terrain_destroy(terrain), gully_terrain_destroy(flat);
    }
}

Test(rivers, incision_alone_never_raises_ground) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_TIN_SPHERE; shape++) {
        GullyTerrain *input = noise_terrain(shape, 5, 2, shape % 2);
        GullyErosionSettings settings = process(GULLY_PROCESS_RIVERS);
        settings.sediment = 0;
        GullyTerrain *terrain = eroded(input, settings, false, NULL);
        uint32_t raised = 0, lowered = 0;
        EACH_VERTEX(v, input) {
            raised += terrain->heights[v] > input->heights[v];
            lowered += terrain->heights[v] < input->heights[v];
        }
        cr_assert(raised == 0 && lowered > input->surface->vertex_count / 10);
        gully_terrain_destroy(terrain), gully_terrain_destroy(input);
    }
}

Test(rivers, cut_a_cone_alike_in_every_direction) {
    enum { SECTORS = 4 }; /* from an axis to a diagonal */
    GullyTerrain *input = shaped_plane(201, 50, cone);
    GullyTerrain *terrain = eroded(input, process(GULLY_PROCESS_RIVERS), false, NULL);
    double cuts[SECTORS] = {0}, counts[SECTORS] = {0}, mean = 0;
    EACH_VERTEX(v, input) {
        const double x = abs((int)(v % 201) - 100), y = abs((int)(v / 201) - 100);
        if (hypot(x, y) < 30 || hypot(x, y) > 85) continue;
        const int sector = (int)(atan2(fmin(x, y), fmax(x, y)) / (GULLY_PI / 4) * SECTORS * 0.999);
        cuts[sector] += input->heights[v] - terrain->heights[v], counts[sector]++;
    }
    for (int k = 0; k < SECTORS; k++) mean += cuts[k] / counts[k] / SECTORS;
    for (int k = 0; k < SECTORS; k++) cr_assert_float_eq(cuts[k] / counts[k] / mean, 1, 0.1);
    gully_terrain_destroy(terrain), gully_terrain_destroy(input);
}

/* Steepest descent alone would run due west, 0.3 radians off. */
Test(rivers, follow_a_tilted_plane_and_not_the_grid) {
    GullyTerrain *input = shaped_plane(161, 50, ramp);
    GullyTerrain *terrain = eroded(input, process(GULLY_PROCESS_RIVERS), false, NULL);
    GullyDrainage *drainage = gully_drainage_create(terrain, NULL, NULL, NULL);
    GullyVec3 travel = {0};
    for (uint32_t v = 161 * 10 + 150; v < 161 * 90; v += 161)
        travel = gully_add(
            travel, gully_surface_offset(terrain->surface, gully_drainage_outlet(drainage, v), v));
    cr_assert_float_eq(atan2(travel.y, travel.x), 0.3, 0.07);
    gully_drainage_destroy(drainage);
    gully_terrain_destroy(terrain), gully_terrain_destroy(input);
}

static const GullyProcess own_processes[] = {GULLY_PROCESS_LANDSCAPE, GULLY_PROCESS_RIVERS,
                                             GULLY_PROCESS_TALUS};

/* After a step or two of the process. */
static uint64_t hash_after(const GullyTerrain *input, GullyProcess chosen, GullyRun run) {
    GullyErosionSettings settings = process(chosen);
    settings.steps = 1, settings.repose = 2, settings.maturity = 0;
    settings.strength = chosen == GULLY_PROCESS_TALUS ? 0.02 : 0.12;
    GullyDropletSettings droplets = gully_droplet_defaults();
    droplets.rain = 0.02;
    GullyTerrain *terrain = gully_terrain_clone(input, NULL);
    cr_assert(gully_erode(terrain, &settings, &droplets, NULL, &run, NULL, NULL));
    const uint64_t hash = gully_hash(terrain->heights, terrain->surface->vertex_count);
    cr_assert_neq(hash, gully_hash(input->heights, input->surface->vertex_count));
    gully_terrain_destroy(terrain);
    return hash;
}

Test(processes, give_the_same_bits_on_any_instruction_set) {
    GullyTerrain *input = noise_terrain(GULLY_OCTA, 7, 3, true);
    for (size_t k = 0; k < GULLY_COUNT(own_processes); k++) {
        const GullyProcess chosen = own_processes[k];
        const uint64_t expected = hash_after(input, chosen, (GullyRun){.isa = GULLY_ISA_SCALAR});
        for (GullyIsa isa = GULLY_ISA_SSE2; isa < GULLY_ISA_COUNT; isa++)
            if (gully_isa_supported(isa))
                cr_expect_eq(hash_after(input, chosen, (GullyRun){.isa = isa}), expected,
                             "%s on %s", gully_process_names[chosen], gully_isa_names[isa]);
    }
    gully_terrain_destroy(input);
}

static double ripples(double x, double y) { return 200 + 300 * sin(9 * x + 4 * sin(31 * y)); }

/* Anything much smaller would run on one thread. */
Test(processes, give_the_same_bits_on_any_threads) {
    GullyTerrain *input = shaped_plane(640, 20, ripples);
    for (size_t k = 0; k < GULLY_COUNT(own_processes); k++)
        cr_expect_eq(hash_after(input, own_processes[k], (GullyRun){.threads = 1}),
                     hash_after(input, own_processes[k], (GullyRun){.threads = 3}), "%s",
                     gully_process_names[own_processes[k]]);
    gully_terrain_destroy(input);
}

/* Tiny, thin, flat, drowned and holed terrains, under random borders, controls and settings. */
Test(processes, keep_their_promises_on_awkward_terrain) {
    static const char *const layers[] = {"rain", "hardness", "protect", "guide", "sea"};
    for (int trial = 0; trial < 160; trial++) {
        const uint64_t seed = gully_random(11, trial);
        const GullyShape shape = trial % 8 < 4 ? GULLY_PLANE : (GullyShape)(1 + trial % 3);
        const int columns = (int[]){1, 2, 3, 17, 90, 140, 5, 33}[seed & 7],
                  rows = 1 + (seed >> 3) % 70;
        GullySurface *surface = shape == GULLY_PLANE
                                    ? gully_surface_plane(columns, rows, 20, 30, NULL)
                                    : gully_surface_create(shape, seed % 5, 500, NULL);
        if (shape == GULLY_PLANE) surface->border = (GullyBorder)((seed >> 10) % 3);
        GullyTerrain *input = gully_terrain_create(surface, NULL);
        const double relief = (double[]){0, 300, 300, 1e-3}[seed >> 12 & 3];
        const double holes = (double[]){0, 0, 0, 0, 0.05, 0.05, 0.7, 1}[seed >> 14 & 7];
        input->sea_level = (double[]){-INFINITY, 0.5 * relief, 0.4 * relief, 1e4}[seed >> 17 & 3];
        EACH_VERTEX(v, input) {
            const GullyVec3 point = gully_scale(gully_surface_position(surface, v), 1e-3);
            input->heights[v] =
                gully_random_unit(seed, v) < holes ? NAN : relief * hills_at(point, seed, 3);
        }
        for (int k = 0; k < 5; k++) {
            float *values =
                seed >> (20 + 2 * k) & 3 ? NULL : gully_terrain_add_layer(input, layers[k], NULL);
            if (values) EACH_VERTEX(v, input) values[v] = (v + 40 * k) / 7 % 13 < (k == 0 ? 9 : 2);
        }
        GullyErosionSettings settings = process((GullyProcess)((seed >> 32) % 6 % 4));
        settings.hydrology.voids = (GullyVoids)(seed >> 40 & 1), settings.record = seed >> 41 & 1;
        settings.steps = 3, settings.valleys = seed >> 42 & 1 ? 0 : 300, settings.repose = 10;
        GullyTerrain *terrain = eroded(input, settings, true, NULL);

        const GullySea before = gully_terrain_sea(input), after = gully_terrain_sea(terrain);
        const GullySummary range = gully_summarise(surface, input->heights);
        const float *protect = gully_terrain_layer(input, "protect");
        uint32_t flipped = 0, outside = 0, moved = 0;
        EACH_VERTEX(v, input) {
            flipped += gully_is_sea(&before, v) != gully_is_sea(&after, v);
            outside += terrain->heights[v] < range.min || terrain->heights[v] > range.max;
            moved +=
                protect && protect[v] == 1 && fabsf(terrain->heights[v] - input->heights[v]) > 0;
        }
        cr_expect_eq(flipped + outside + moved, 0, "trial %d, %s: %u flipped, %u outside, %u moved",
                     trial, gully_process_names[settings.process], flipped, outside, moved);
        gully_terrain_destroy(terrain), gully_terrain_destroy(input);
    }
}

Test(processes, record_what_was_cut_and_what_was_laid_down) {
    GullyTerrain *input = noise_terrain(GULLY_PLANE, 6, 1, false);
    for (GullyProcess chosen = GULLY_PROCESS_DROPLETS; chosen <= GULLY_PROCESS_TALUS; chosen++) {
        GullyErosionSettings settings = process(chosen);
        settings.record = true, settings.repose = 3, settings.steps = 4;
        GullyTerrain *terrain = eroded(input, settings, false, NULL);
        const float *cut = gully_terrain_layer(terrain, GULLY_LAYER_EROSION);
        const float *laid = gully_terrain_layer(terrain, GULLY_LAYER_DEPOSITION);
        double worst = 0;
        EACH_VERTEX(v, input)
        worst = fmax(worst, fabsf(input->heights[v] - cut[v] + laid[v] - terrain->heights[v]));
        cr_assert_lt(worst, 0.01);
        const GullySummary cuts = gully_summarise(input->surface, cut);
        const GullySummary layers = gully_summarise(input->surface, laid);
        cr_assert(cuts.min == 0 && cuts.max > 1 && layers.min == 0 && layers.max > 1);
        gully_terrain_destroy(terrain);
    }
    gully_terrain_destroy(input);
}
