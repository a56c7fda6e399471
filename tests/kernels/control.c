/* The sea, borders and control layers, on tiles and on the mesh. */
#include "tests/kernels/trial.h"

static const char *const kernels[] = {"simd", "mesh"};
enum { SIDE = 65 };

static double size_between(const Trial *trial, int first_column, int end_column) {
    double sum = 0;
    for (int v = 0; v < SIDE * SIDE; v++)
        if (v % SIDE >= first_column && v % SIDE < end_column) sum += fabsf(trial->change[v]);
    return sum;
}

Test(control, layers_govern_where_the_ground_changes) {
    const char *const layers[] = {GULLY_LAYER_PROTECT, GULLY_LAYER_HARDNESS, GULLY_LAYER_RAIN};
    for (size_t k = 0; k < 6; k++) {
        GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1);
        float *layer = gully_terrain_add_layer(terrain, layers[k / 2], NULL);
        for (int v = 0; v < SIDE * SIDE; v++) layer[v] = (v % SIDE < 32) != (k / 2 == 2);
        GullyDropletSettings settings = droplets_of("beyer", kernels[k % 2], 1);
        settings.lifetime = 12;
        const Trial trial = try_droplets(terrain, settings, (GullyRun){0});
        cr_expect_gt(size_between(&trial, 32, SIDE), 1000);
        cr_expect_eq(size_between(&trial, 0, k / 2 == 0 ? 32 : 16), 0, "%s", layers[k / 2]);
        for (int v = 0; k / 2 == 1 && v < SIDE * SIDE; v++)
            cr_assert(v % SIDE >= 32 || trial.change[v] >= 0);
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
}

Test(control, the_sea_floor_is_never_cut_and_a_kept_coast_never_moves) {
    for (size_t k = 0; k < 4; k++) {
        GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1);
        const float level = (float)gully_summarise(terrain->surface, terrain->heights).mean;
        terrain->sea_level = level;
        GullyDropletSettings settings = droplets_of("beyer", kernels[k % 2], 3);
        settings.keep_coast = k >= 2;
        const Trial trial = try_droplets(terrain, settings, (GullyRun){0});
        int drowned = 0, reclaimed = 0, dredged = 0;
        for (int v = 0; v < SIDE * SIDE; v++) {
            const bool was_sea = terrain->heights[v] <= level,
                       is_sea = trial.terrain->heights[v] <= level;
            drowned += is_sea && !was_sea;
            reclaimed += was_sea && !is_sea;
            dredged += was_sea && trial.change[v] < 0;
        }
        cr_expect(drowned == 0 && dredged == 0 && trial.ledger.carried > 0);
        cr_expect_eq(reclaimed == 0, settings.keep_coast);
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
}

Test(control, a_sea_with_no_depth_stays_sea) {
    GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1);
    terrain->sea_level = (float)gully_summarise(terrain->surface, terrain->heights).mean;
    for (int v = 0; v < SIDE * SIDE; v++)
        terrain->heights[v] = fmaxf(terrain->heights[v], (float)terrain->sea_level);
    const Trial trial = try_droplets(terrain, gully_droplet_defaults(), (GullyRun){0});
    cr_expect_eq(gully_terrain_sea_share(trial.terrain), gully_terrain_sea_share(terrain));
    gully_terrain_destroy(trial.terrain);
    gully_terrain_destroy(terrain);
}

Test(control, a_masked_hollow_below_sea_level_erodes_as_land) {
    for (size_t k = 0; k < 2; k++) {
        GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1);
        terrain->sea_level = 5000;
        float *sea = gully_terrain_add_layer(terrain, GULLY_LAYER_SEA, NULL);
        for (int v = 0; v < SIDE * SIDE; v++) sea[v] = v % SIDE < 20;
        const Trial trial =
            try_droplets(terrain, droplets_of("beyer", kernels[k], 1), (GullyRun){0});
        cr_expect(size_between(&trial, 0, 17) == 0 && size_between(&trial, 20, SIDE) > 1000);
        const GullySummary after = gully_summarise(terrain->surface, trial.terrain->heights);
        cr_expect_lt(after.max, gully_summarise(terrain->surface, terrain->heights).max + 10);
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
}

Test(control, only_an_open_border_lets_droplets_leave) {
    for (size_t k = 0; k < 6; k++) {
        GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1);
        terrain->surface->border = (GullyBorder)(k / 2);
        const Trial trial =
            try_droplets(terrain, droplets_of("beyer", kernels[k % 2], 0.5), (GullyRun){0});
        const double life = (double)trial.ledger.steps / (double)trial.ledger.droplets;
        cr_expect_eq(life < 29.5, k / 2 == GULLY_BORDER_OPEN, "%s %s: %g steps",
                     gully_border_names[k / 2], kernels[k % 2], life);
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
}

/* Sliding a tileable map along moves its border, which must make no difference. */
Test(control, a_wrapping_plane_has_no_border) {
    enum { PERIOD = 128 };
    Trial trials[2];
    for (int k = 0; k < 2; k++) {
        GullyTerrain *terrain =
            gully_terrain_create(gully_surface_plane(PERIOD, PERIOD, 1, 1, NULL), NULL);
        terrain->surface->border = GULLY_BORDER_WRAP;
        for (int j = 0; j < PERIOD; j++)
            for (int i = 0; i < PERIOD; i++) {
                const double a = 2 * GULLY_PI * (i + 40 * k) / PERIOD,
                             b = 2 * GULLY_PI * (j + 40 * k) / PERIOD;
                const GullyVec3 torus = {cos(a) * (0.6 + 0.3 * cos(b)),
                                         sin(a) * (0.6 + 0.3 * cos(b)), 0.3 * sin(b)};
                terrain->heights[j * PERIOD + i] = 100 + 1000 * hills_at(torus, 1, 5);
            }
        trials[k] = try_droplets(terrain, gully_droplet_defaults(), (GullyRun){0});
        gully_terrain_destroy(terrain);
    }
    gully_chart_read(trials[0].terrain->surface, trials[0].change, 0, 40, 40, PERIOD, PERIOD,
                     trials[0].terrain->heights, PERIOD);
    cr_expect_gt(
        gully_agreement(trials[0].terrain->surface, trials[0].terrain->heights, trials[1].change)
            .correlation,
        0.97);
    gully_terrain_destroy(trials[0].terrain);
    gully_terrain_destroy(trials[1].terrain);
}

Test(control, outlets_are_held_where_the_textbook_digs_pits) {
    for (size_t k = 0; k < 2; k++) {
        GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(40, 30, 1, 1, NULL), NULL);
        /* A slope down to a line of voids, with lower ground beyond it that water cannot reach. */
        for (int v = 0; v < 40 * 30; v++)
            terrain->heights[v] = v % 40 < 4 ? 1 : v % 40 < 8 ? NAN : (float)(500 + 5 * (v % 40));
        const Trial trial =
            try_droplets(terrain, droplets_of("beyer", kernels[k], 50), (GullyRun){0});
        for (int v = 0; v < 40 * 30; v++)
            cr_assert(v % 40 < 8 || trial.terrain->heights[v] > 535, "%g",
                      trial.terrain->heights[v]);
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
}
