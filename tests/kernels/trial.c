#include "tests/kernels/trial.h"
#include <stdio.h>

GullyDropletSettings droplets_of(const char *rule, const char *kernel, double rain) {
    GullyDropletSettings settings = gully_droplet_defaults();
    snprintf(settings.rule, sizeof settings.rule, "%s", rule);
    snprintf(settings.kernel, sizeof settings.kernel, "%s", kernel);
    settings.rain = rain;
    return settings;
}

Trial judge_trial(const GullyTerrain *before, GullyTerrain *after, GullyLedger ledger) {
    const GullySurface *surface = before->surface;
    const Trial trial = {after, gully_terrain_add_layer(after, "change", NULL), ledger,
                         gully_hash(after->heights, surface->vertex_count)};
    double gained = 0;
    int broken = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        trial.change[v] = after->heights[v] - before->heights[v];
        broken += !isfinite(after->heights[v]) != !isfinite(before->heights[v]);
        if (!isnan(trial.change[v])) gained += trial.change[v] * gully_surface_area(surface, v);
    }
    cr_assert_eq(broken, 0, "voids came or went");
    cr_assert_leq(fabs(ledger.eroded - ledger.deposited - ledger.carried), 1e-3 * ledger.eroded,
                  "eroded %g, deposited %g, carried %g", ledger.eroded, ledger.deposited,
                  ledger.carried);
    cr_assert_leq(fabs(gained + ledger.carried), 1e-3 * ledger.eroded,
                  "%s level %d: carried %g, but the ground lost %g",
                  gully_shape_names[surface->shape], surface->level, ledger.carried, -gained);
    return trial;
}

Trial try_droplets(const GullyTerrain *terrain, GullyDropletSettings settings, GullyRun run) {
    GullyError error;
    GullyLedger ledger = {0};
    GullyTerrain *copy = gully_terrain_clone(terrain, NULL);
    cr_assert(gully_erode_droplets(copy, &settings, NULL, &run, &ledger, &error), "%s",
              error.message);
    return judge_trial(terrain, copy, ledger);
}

void assert_alike(const Trial *a, const Trial *b, const char *what) {
    const GullySurface *surface = a->terrain->surface;
    gully_smooth(surface, a->change, 2, NULL);
    gully_smooth(surface, b->change, 2, NULL);
    const GullyAgreement found = gully_agreement(surface, a->change, b->change);
    const char *shape = gully_shape_names[surface->shape];
    cr_log_info("%s on %s: correlation %.3f, size %.3f", what, shape, found.correlation,
                found.rms_a / found.rms_b);
    cr_expect_geq(found.correlation, 0.9, "%s on %s: correlation %g", what, shape,
                  found.correlation);
    cr_expect_leq(fabs(found.rms_a / found.rms_b - 1), 0.15, "%s on %s: size %g", what, shape,
                  found.rms_a / found.rms_b);
}

static GullyTerrain *awkward_ground(uint64_t seed) {
    const GullyShape shape = (GullyShape)(seed % 2 ? GULLY_PLANE : 1 + seed / 2 % 3);
    if (shape != GULLY_PLANE) return hilly_terrain(shape, (int)(seed / 2 % 7), seed);
    const int columns = 1 + (int)(pow(gully_random_unit(seed, 0), 2) * 300);
    const int rows = 2 + (int)(pow(gully_random_unit(seed, 1), 2) * 150);
    GullySurface *plane =
        gully_surface_plane(columns, rows, 10, 3 + 20 * gully_random_unit(seed, 2), NULL);
    plane->border = (GullyBorder)(seed % 3);
    double widths[152];
    for (int j = 0; j < rows; j++) widths[j] = 5 + 10.0 * j / rows;
    if (seed % 7 == 0) cr_assert(gully_surface_set_row_widths(plane, widths, NULL));
    GullyTerrain *terrain = gully_terrain_create(plane, NULL);
    for (uint32_t v = 0; v < plane->vertex_count; v++)
        terrain->heights[v] =
            100 + 1000 * hills_at(gully_scale(gully_surface_position(plane, v), 1e-3), seed, 3);
    return terrain;
}

GullyTerrain *awkward_scene(uint64_t seed, const char *kernel, GullyDropletSettings *settings) {
    GullyTerrain *terrain = awkward_ground(seed);
    const uint64_t chances = gully_random(seed, 3);
    if (chances % 2) terrain->sea_level = 520;
    const char *const names[] = {GULLY_LAYER_RAIN, GULLY_LAYER_HARDNESS, GULLY_LAYER_PROTECT,
                                 GULLY_LAYER_SEA};
    for (size_t k = 0; k < GULLY_COUNT(names); k++) {
        float *layer =
            gully_random(chances, k) % 3 ? NULL : gully_terrain_add_layer(terrain, names[k], NULL);
        for (uint32_t v = 0; layer && v < terrain->surface->vertex_count; v++)
            layer[v] = k == 3 ? terrain->heights[v] < 500 : gully_random_unit(k, v) / 2;
    }
    for (uint32_t v = 0; chances % 3 == 0 && v < terrain->surface->vertex_count; v++)
        if (gully_random_unit(4, v) < 0.004) terrain->heights[v] = NAN;
    *settings = droplets_of(chances % 5 < 3 ? gully_rule_at(NULL, chances % 5)->name : "beyer",
                            kernel, 0.3);
    settings->seed = seed;
    settings->brush =
        gully_random(chances, 5) % 2 ? 3 : 1 + 15 * pow(gully_random_unit(chances, 6), 2);
    settings->lifetime = 1 + (int32_t)(gully_random(chances, 7) % 50);
    settings->settle = gully_random(chances, 8) % 3 == 0;
    settings->keep_coast = gully_random(chances, 9) % 3 == 0;
    return terrain;
}
