/* The pool's batches. Its live rain is in live.c. */
#include "tests/kernels/trial.h"

Test(pool, gives_the_same_bits_on_any_lanes_and_threads) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        GullyDropletSettings settings;
        GullyTerrain *terrain = awkward_scene(seed, "pool", &settings);
        const Trial first =
            try_droplets(terrain, settings, (GullyRun){.threads = 1, .isa = GULLY_ISA_SCALAR});
        for (GullyIsa isa = GULLY_ISA_SSE2; isa < GULLY_ISA_COUNT; isa++) {
            if (!gully_isa_supported(isa)) continue;
            const Trial other =
                try_droplets(terrain, settings, (GullyRun){.threads = (int32_t)isa, .isa = isa});
            cr_expect_eq(other.hash, first.hash, "seed %d, %s", (int)seed, gully_isa_names[isa]);
            cr_expect_arr_eq(&other.ledger, &first.ledger, sizeof first.ledger);
            gully_terrain_destroy(other.terrain);
        }
        gully_terrain_destroy(first.terrain);
        gully_terrain_destroy(terrain);
    }
}

Test(pool, every_rule_erodes_as_it_does_in_tiles) {
    const GullyRule *rule;
    for (size_t r = 0; (rule = gully_rule_at(NULL, r)); r++)
        for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
            GullyTerrain *terrain = hilly_terrain(shape, shape == GULLY_PLANE ? 8 : 6, r);
            GullyDropletSettings settings = droplets_of(rule->name, "pool", 1);
            settings.brush = 1 + 2.0 * shape;
            settings.settle = shape == GULLY_OCTA;
            const Trial pool = try_droplets(terrain, settings, (GullyRun){0});
            settings.kernel[0] = 0;
            const Trial tiles = try_droplets(terrain, settings, (GullyRun){0});
            assert_alike(&pool, &tiles, rule->name);
            cr_expect_eq(pool.ledger.droplets, terrain->surface->vertex_count);
            cr_expect_float_eq((double)pool.ledger.steps / (double)tiles.ledger.steps, 1, 0.05);
            const double gap = (pool.ledger.carried - tiles.ledger.carried) / tiles.ledger.eroded;
            cr_expect_float_eq(gap, 0, 0.05, "%s on %s: %g", rule->name, gully_shape_names[shape],
                               gap);
            gully_terrain_destroy(pool.terrain);
            gully_terrain_destroy(tiles.terrain);
            gully_terrain_destroy(terrain);
        }
}

/* Deposits need the ground to have lost as much, so cuts must not wait for a whole round. */
Test(pool, light_rain_leaves_its_deposits) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 7, 1);
    const double rains[] = {0.01, 0.05, 0.2};
    for (size_t k = 0; k < GULLY_COUNT(rains); k++) {
        const Trial pool =
            try_droplets(terrain, droplets_of("beyer", "pool", rains[k]), (GullyRun){0});
        const Trial tiles =
            try_droplets(terrain, droplets_of("beyer", "", rains[k]), (GullyRun){0});
        const double gap = (pool.ledger.carried - tiles.ledger.carried) / tiles.ledger.eroded;
        cr_expect_float_eq(gap, 0, 0.05, "rain %g: %g", rains[k], gap);
        gully_terrain_destroy(pool.terrain);
        gully_terrain_destroy(tiles.terrain);
    }
    gully_terrain_destroy(terrain);
}

/* Every droplet within 30 cells meets in one cell, at much the same time. */
Test(pool, a_crowd_in_a_funnel_raises_no_mound) {
    enum { SIDE = 81, CENTRE = SIDE / 2 * (SIDE + 1) };
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(SIDE, SIDE, 1, 1, NULL), NULL);
    for (int v = 0; v < SIDE * SIDE; v++) {
        const int i = v % SIDE - SIDE / 2, j = v / SIDE - SIDE / 2;
        terrain->heights[v] = 100 + 10 * hypot(i, j);
    }
    const GullyDropletSettings settings = droplets_of("beyer", "pool", 1);
    GullyRain *rain = gully_rain_create(terrain, &settings, 1000, NULL, NULL, NULL);
    for (int tick = 0; tick < 100; tick++) {
        gully_rain_tick(rain);
        for (int v = CENTRE - 3; v <= CENTRE + 3; v++)
            cr_assert_leq(terrain->heights[v], terrain->heights[CENTRE + 20], "tick %d", tick);
    }
    cr_expect_gt(terrain->heights[CENTRE], 120);
    gully_rain_destroy(rain);
    gully_terrain_destroy(terrain);
}
