/* What every rule promises on every kernel: it makes no ground, and leaves no pimples. */
#include "tests/kernels/trial.h"
#include <stdio.h>
#include <string.h>

static const GullyRun two_threads = {.threads = 2};

/* Every kernel that can run here and has bits of its own. `naive` is too slow for most. */
static const char *kernel_at(size_t index, bool with_naive) {
    const GullyKernel *kernel;
    for (size_t k = 0; (kernel = gully_kernel_at(NULL, k)); k++) {
        const bool twin = gully_kernel_claim(kernel) || strcmp(kernel->name, "scalar") == 0;
        const bool chosen = strcmp(kernel->name, "naive") == 0
                                ? with_naive
                                : !twin || strcmp(kernel->name, "simd-openmp") == 0;
        if (!kernel->open) continue; /* the baselines, which take only a dry, open plane */
        if (chosen && index-- == 0) return kernel->name;
    }
    return NULL;
}

static void expect_no_ground_made(const GullyTerrain *before, const Trial *trial,
                                  const char *what) {
    const GullySummary was = gully_summarise(before->surface, before->heights);
    const GullySummary now = gully_summarise(before->surface, trial->terrain->heights);
    const double gained = gully_summarise(before->surface, trial->change).integral;
    cr_expect(trial->ledger.carried >= 0 && trial->ledger.deposited >= 0, "%s: carried %g", what,
              trial->ledger.carried);
    cr_expect_leq(gained, 1e-3 * trial->ledger.eroded, "%s: the ground gained %g of %g eroded",
                  what, gained, trial->ledger.eroded);
    cr_expect(now.min >= was.min && now.max <= was.max, "%s: %g to %g became %g to %g", what,
              was.min, was.max, now.min, now.max);
}

typedef enum Scene { SPIKE, CHECKERBOARD, CONE, MESA, PROTECTED_CONE, SCENES } Scene;

/* Each stands on a floor that cannot be cut, so the ground refuses much of what a brush asks. */
static GullyTerrain *make_scene(Scene scene, int side) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(side, side, 30, 30, NULL), NULL);
    terrain->surface->border = GULLY_BORDER_WALLED;
    float *protect = scene == PROTECTED_CONE
                         ? gully_terrain_add_layer(terrain, GULLY_LAYER_PROTECT, NULL)
                         : NULL;
    for (int v = 0; v < side * side; v++) {
        const int i = v % side - side / 2, j = v / side - side / 2;
        const double distance = hypot(i, j);
        terrain->heights[v] = 10 + (scene == SPIKE          ? 7990 * (distance == 0)
                                    : scene == CHECKERBOARD ? 100 * (v % 2)
                                    : scene == MESA         ? 500 * (distance < 5)
                                                            : 100 * fmax(6 - distance, 0));
        if (protect) protect[v] = distance < 5 ? 0.8F : 0;
    }
    return terrain;
}

Test(model, droplets_make_no_ground_on_a_floor) {
    const GullyRule *rule;
    const char *kernel;
    for (Scene scene = SPIKE; scene < SCENES; scene++)
        for (size_t k = 0; (kernel = kernel_at(k, true)); k++)
            for (size_t r = 0; (rule = gully_rule_at(NULL, r)); r++) {
                GullyTerrain *terrain = make_scene(scene, strcmp(kernel, "naive") == 0 ? 13 : 41);
                GullyDropletSettings settings = droplets_of(rule->name, kernel, 1);
                settings.settle = (scene + r) % 2;
                settings.tile = scene % 2 ? 16 : 0;
                const Trial trial = try_droplets(terrain, settings, two_threads);
                char what[128];
                snprintf(what, sizeof what, "%s on %s, scene %d", rule->name, kernel, scene);
                expect_no_ground_made(terrain, &trial, what);
                cr_expect(trial.ledger.eroded > 0 || !rule->brushed, "%s", what);
                gully_terrain_destroy(trial.terrain);
                gully_terrain_destroy(terrain);
            }
}

Test(model, live_rain_makes_no_ground_at_any_tick) {
    for (Scene scene = SPIKE; scene < SCENES; scene++) {
        GullyTerrain *terrain = make_scene(scene, 41), *wet = gully_terrain_clone(terrain, NULL);
        const GullyDropletSettings settings = droplets_of("beyer", "", 1);
        GullyRain *rain = gully_rain_create(wet, &settings, 100, NULL, &two_threads, NULL);
        cr_assert(rain);
        GullyTick tick = {0};
        for (int k = 0; k < 200; k++) {
            tick = gully_rain_tick(rain);
            cr_assert_geq(tick.ledger.carried, 0, "scene %d, tick %d", scene, k);
        }
        gully_rain_destroy(rain);
        const Trial trial = judge_trial(terrain, wet, tick.ledger);
        expect_no_ground_made(terrain, &trial, "live rain");
        gully_terrain_destroy(wet);
        gully_terrain_destroy(terrain);
    }
}

/* Protected hills give less than droplets take them to, and small charts' windows overlap. */
Test(model, small_protected_planets_keep_their_books) {
    for (uint64_t seed = 0; seed < 36; seed++) {
        GullyTerrain *terrain =
            hilly_terrain((GullyShape)(1 + seed % 3), 2 + (int)(seed / 3 % 3), seed);
        float *protect = gully_terrain_add_layer(terrain, GULLY_LAYER_PROTECT, NULL);
        const double mean = gully_summarise(terrain->surface, terrain->heights).mean;
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
            protect[v] = terrain->heights[v] > mean ? 0.9F : 0;
        GullyDropletSettings settings = droplets_of("beyer", "", 1);
        settings.settle = seed % 2;
        const Trial trial = try_droplets(terrain, settings, two_threads);
        expect_no_ground_made(terrain, &trial, "a protected planet");
        gully_terrain_destroy(trial.terrain);
        gully_terrain_destroy(terrain);
    }
}

/* A pimple is a vertex that has risen, and stands above all its neighbours. A summit that cuts have
 * left standing is not one. Returns the tallest, as a share of the relief. */
static double tallest_pimple(const GullyTerrain *before, const Trial *trial) {
    const float *heights = trial->terrain->heights;
    float tallest = 0;
    for (uint32_t v = 0; v < before->surface->vertex_count; v++) {
        uint32_t near[GULLY_MAX_NEIGHBOURS];
        float above = trial->change[v];
        for (int32_t k = gully_surface_neighbours(before->surface, v, near); k-- > 0;)
            above = fminf(above, heights[v] - heights[near[k]]);
        if (!gully_surface_on_rim(before->surface, v)) tallest = fmaxf(tallest, above);
    }
    return tallest / gully_terrain_relief(before);
}

/* Each setting is at its default, at either end of its range, or anywhere between. */
static void draw_settings(GullyDropletSettings *settings, uint64_t seed, char *text, size_t size) {
    const char *const names[] = {"brush",        "gravity", "inertia",    "capacity",
                                 "min-capacity", "erosion", "deposition", "evaporation",
                                 "friction",     "bite",    "load-cap"};
    for (size_t k = 0; k < GULLY_COUNT(names); k++) {
        const GullyField *field = gully_schema_find(&gully_droplet_schema, names[k]);
        double *value = (double *)((char *)settings + field->offset);
        const double choices[] = {*value, field->low, field->high,
                                  field->low +
                                      (field->high - field->low) * gully_random_unit(~seed, k)};
        *value = choices[gully_random(seed, k) % 4];
        snprintf(text + strlen(text), size - strlen(text), " %s=%g", names[k], *value);
    }
    settings->lifetime = (int32_t)pow(200, gully_random_unit(seed, 20));
    settings->settle = gully_random(seed, 21) % 2;
    snprintf(text + strlen(text), size - strlen(text), " lifetime=%d settle=%d", settings->lifetime,
             settings->settle);
}

Test(model, no_setting_makes_ground_or_pimples) {
    const char *kernel;
    for (size_t k = 0; (kernel = kernel_at(k, false)); k++)
        for (uint64_t seed = 0; seed < (strcmp(kernel, "mesh") == 0 ? 24 : 96); seed++) {
            const GullyShape shape = (GullyShape)(gully_random(seed, 30) % (GULLY_CUBE + 1));
            GullyTerrain *terrain = hilly_terrain(shape, shape == GULLY_PLANE ? 6 : 5, seed);
            if (seed % 3 == 0) terrain->sea_level = 550;
            const char *rule = seed % 2 ? "beyer" : gully_rule_at(NULL, seed / 2 % 4)->name;
            GullyDropletSettings settings = droplets_of(rule, kernel, 0.5);
            char what[512];
            snprintf(what, sizeof what, "%s on %s, %s %d:", rule, kernel, gully_shape_names[shape],
                     (int)seed);
            draw_settings(&settings, seed, what, sizeof what);
            const Trial trial = try_droplets(terrain, settings, two_threads);
            expect_no_ground_made(terrain, &trial, what);
            const double pimple = tallest_pimple(terrain, &trial);
            cr_expect_leq(pimple, 0.03, "a pimple of %.2f%%: %s", 100 * pimple, what);
            gully_terrain_destroy(trial.terrain);
            gully_terrain_destroy(terrain);
        }
}
