/* Planes whose rows differ in width, as on a grid in degrees. */
#include "tests/support/support.h"
#include <gully/erosion.h>
#include <gully/resample.h>
#include <string.h>

#define RADIUS 6371000.0
#define DEGREE (GULLY_PI / 180)

/* The area of a degree of longitude between two latitudes. */
static double zone(double south, double north) {
    return RADIUS * RADIUS * DEGREE * (sin(north * DEGREE) - sin(south * DEGREE));
}

/* Cells of `step` degrees, from the latitude `north` southwards. */
static GullyTerrain *degree_grid(int columns, int rows, double north, double step) {
    const double cell_y = RADIUS * step * DEGREE;
    double *widths = calloc(rows, sizeof *widths);
    for (int j = 0; j < rows; j++)
        widths[j] = step * zone(north - (j + 1) * step, north - j * step) / cell_y;
    GullySurface *plane = gully_surface_plane(columns, rows, widths[rows / 2], cell_y, NULL);
    cr_assert(gully_surface_set_row_widths(plane, widths, NULL));
    free(widths);
    GullyTerrain *terrain = gully_terrain_create(plane, NULL);
    terrain->sea_level = -INFINITY;
    return terrain;
}

#define assert_near(got, want, share)                                                              \
    cr_assert_float_eq(got, want, (share)*fabs(want), "%.9g is not %.9g", (double)(got),           \
                       (double)(want))

Test(row_widths, areas_and_summaries_are_those_of_the_sphere) {
    GullyTerrain *terrain = degree_grid(300, 200, 70, 0.1);
    for (int v = 0; v < 300 * 200; v++) terrain->heights[v] = v < 300 * 100;
    GullyTerrain *clone = gully_terrain_clone(terrain, NULL);
    gully_terrain_destroy(terrain);
    GullySurface *plane = clone->surface;
    assert_near(plane->area, 30 * zone(50, 70), 1e-12);
    assert_near(gully_surface_area(plane, 299), 0.1 * zone(69.9, 70), 1e-9);
    assert_near(gully_summarise(plane, clone->heights).integral, 30 * zone(60, 70), 1e-6);
    assert_near(gully_summarise(plane, clone->heights).mean, zone(60, 70) / zone(50, 70), 1e-6);

    GullyTerrain *crop = gully_terrain_crop(clone, 10, 150, 100, 50, NULL);
    assert_near(crop->surface->area, 10 * zone(50, 55), 1e-12);
    GullyTerrain *finer = gully_terrain_resample(
        clone, gully_surface_plane(599, 399, plane->cell_x / 2, plane->cell_y / 2, NULL), NULL,
        NULL);
    assert_near(gully_surface_area(finer->surface, 599), 0.1 * zone(69.85, 69.95) / 4, 1e-5);

    double widths[200] = {1};
    cr_assert_not(gully_surface_set_row_widths(plane, widths, NULL));
    assert_near(plane->area, 30 * zone(50, 70), 1e-12);
    cr_assert(gully_surface_set_row_widths(plane, NULL, NULL));
    cr_assert_eq(gully_surface_area(plane, 0), plane->cell_x * plane->cell_y);
    gully_terrain_destroy(finer);
    gully_terrain_destroy(crop);
    gully_terrain_destroy(clone);
}

/* Each row is a river of its own that runs east, between walls. */
Test(row_widths, flow_lengths_and_slopes_are_true_in_every_row) {
    enum { COLUMNS = 300, ROWS = 41 };
    GullyTerrain *terrain = degree_grid(COLUMNS, ROWS, 70, 0.5);
    const GullySurface *plane = terrain->surface;
    terrain->sea_level = 0;
    for (int v = 0; v < COLUMNS * ROWS; v++) terrain->heights[v] = COLUMNS - 1 - v % COLUMNS;
    terrain->surface->border = GULLY_BORDER_WALLED;
    GullyDrainage *drainage =
        gully_drainage_create(terrain, &(GullyHydrologySettings){.river_area = 1e-6}, NULL, NULL);
    GullyRivers *rivers = gully_rivers_trace(drainage, terrain, NULL);
    cr_assert_eq(rivers->count, ROWS);
    for (int j = 0; j < ROWS; j++) {
        const double width = RADIUS * cos((69.75 - 0.5 * j) * DEGREE) * 0.5 * DEGREE;
        assert_near(drainage->flow[j * COLUMNS + COLUMNS - 1],
                    149.5 * zone(69.5 - 0.5 * j, 70 - 0.5 * j), 1e-4);
        assert_near(rivers->rivers[j].length, (COLUMNS - 1) * width, 1e-4);
        assert_near(gully_surface_gradient(plane, terrain->heights, j * COLUMNS + 7).x, -1 / width,
                    1e-2 * (j % (ROWS - 1) == 0) + 1e-4);
    }
    gully_rivers_destroy(rivers);
    gully_drainage_destroy(drainage);
    gully_terrain_destroy(terrain);
}

static void raise_hills(GullyTerrain *terrain, double relief) {
    const int columns = terrain->surface->columns;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] =
            relief *
            hills_at(gully_vec3(v % columns / 30.0, floor((double)v / columns) / 30, 0), 5, 4);
}

Test(row_widths, water_takes_the_steepest_way_on_the_ground) {
    GullyTerrain *terrain = degree_grid(270, 60, 89, 1);
    const GullySurface *plane = terrain->surface;
    raise_hills(terrain, 1000);
    GullyDrainage *drainage = gully_drainage_create(terrain, NULL, NULL, NULL);
    uint32_t checked = 0;
    for (uint32_t v = 0; v < plane->vertex_count; v++) {
        const uint32_t receiver = drainage->receivers[v];
        uint32_t around[GULLY_MAX_NEIGHBOURS];
        double steepest = 0, taken = 0;
        bool dry = receiver != v && drainage->water[v] == terrain->heights[v];
        for (int k = gully_surface_neighbours(plane, v, around); k-- > 0;) {
            const int i = around[k] % 270, j = around[k] / 270, own_i = v % 270, own_j = v / 270;
            const double east = (i - own_i) * cos((88.5 - (j + own_j) / 2.0) * DEGREE);
            const double slope =
                (terrain->heights[v] - terrain->heights[around[k]]) / hypot(east, j - own_j);
            steepest = fmax(steepest, slope);
            if (around[k] == receiver) taken = slope;
            /* A pass that lets a pit out may leave by another way. */
            dry &= drainage->receivers[around[k]] != v ||
                   terrain->heights[around[k]] > terrain->heights[v];
        }
        if (dry) assert_near(taken, steepest, 1e-3);
        checked += dry;
    }
    cr_assert_gt(checked, plane->vertex_count / 2);
    gully_drainage_destroy(drainage);
    gully_terrain_destroy(terrain);
}

static double volume_of(const GullyTerrain *terrain) {
    double volume = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        volume += terrain->heights[v] * gully_surface_area(terrain->surface, v);
    return volume;
}

Test(row_widths, every_ledger_closes_and_no_process_raises_spikes_at_the_pole) {
    static const char *const jobs[][2] = {{"landscape", "simd"}, {"rivers", "simd"},
                                          {"talus", "simd"},     {"droplets", "simd"},
                                          {"droplets", "mesh"},  {NULL}};
    for (size_t k = 0; k < GULLY_COUNT(jobs); k++)
        for (GullyBorder border = GULLY_BORDER_OPEN; border <= GULLY_BORDER_WRAP; border++) {
            GullyTerrain *terrain = degree_grid(150, 70, 90, 0.01);
            terrain->surface->border = border;
            raise_hills(terrain, 5000);
            const double before = volume_of(terrain);
            const double summit = gully_summarise(terrain->surface, terrain->heights).max;
            GullyErosionSettings settings = gully_erosion_defaults();
            GullyDropletSettings droplets = gully_droplet_defaults();
            GullyLedger ledger = {0};
            GullyError error;
            if (jobs[k][0]) {
                cr_assert(
                    gully_erosion_set(&settings, &droplets, NULL, "process", jobs[k][0], NULL));
                settings.steps = 2;
                if (settings.process == GULLY_PROCESS_DROPLETS) strcpy(droplets.kernel, jobs[k][1]);
                cr_assert(gully_erode(terrain, &settings, &droplets, NULL, NULL, &ledger, &error),
                          "%s", error.message);
            } else {
                GullyRain *rain = gully_rain_create(terrain, &droplets, 300, NULL, NULL, NULL);
                for (int tick = 0; tick < 60; tick++) ledger = gully_rain_tick(rain).ledger;
                gully_rain_destroy(rain);
            }
            const double slack = 1e-3 * ledger.eroded;
            cr_assert_gt(ledger.eroded, 0, "job %zu", k);
            cr_expect_float_eq(volume_of(terrain) - before, ledger.uplifted - ledger.carried, slack,
                               "job %zu, border %d: %g %g of %g", k, border,
                               volume_of(terrain) - before, ledger.uplifted - ledger.carried,
                               ledger.eroded);
            cr_expect_float_eq(ledger.eroded, ledger.deposited + ledger.carried, slack, "job %zu",
                               k);
            cr_expect_lt(gully_summarise(terrain->surface, terrain->heights).max, 1.02 * summit,
                         "job %zu", k);
            gully_terrain_destroy(terrain);
        }
}
