#include "tests/kernels/landscape/common.h"
#include <gully/refine.h>
#include <string.h>

static const uint32_t with_flow = 1U << GULLY_REFINED_FLOW;

static GullyTerrain *eroded_noise(GullyShape shape, int level) {
    GullyTerrain *noise = noise_terrain(shape, level, 2, true), *terrain = landscape(noise);
    gully_terrain_destroy(noise);
    return terrain;
}

static GullyTerrain *refined(const GullyTerrain *terrain, int32_t depth,
                             const GullyRefineSettings *settings, GullyRun run) {
    GullyError error;
    GullyTerrain *fine = gully_refine(terrain, depth, settings, with_flow, &run, &error);
    cr_assert(fine, "%s", error.message);
    return fine;
}

static void expect_window(GullyRefiner *refiner, GullyRefineWindow window,
                          const GullyTerrain *whole) {
    const size_t count = (size_t)window.columns * (size_t)window.rows;
    float *heights = calloc(3 * count, sizeof *heights), *flow = heights + count,
          *expected = flow + count;
    GullyError error;
    cr_assert(gully_refiner_read(refiner, window, (float *[GULLY_REFINED_LAYERS]){heights, flow},
                                 (size_t)window.columns, &error),
              "%s", error.message);
    for (int k = 0; k < 2; k++) {
        gully_chart_read(whole->surface, k ? gully_terrain_layer(whole, "flow") : whole->heights,
                         window.chart, window.i, window.j, window.columns, window.rows, expected,
                         (size_t)window.columns);
        cr_expect(memcmp(k ? flow : heights, expected, count * sizeof *heights) == 0,
                  "%s, layer %d: chart %d at %d, %d, %d x %d",
                  gully_shape_names[whole->surface->shape], k, window.chart, window.i, window.j,
                  window.columns, window.rows);
    }
    free(heights);
}

Test(refine, any_window_has_the_bits_of_the_whole_across_seams_and_corners) {
    for (int kind = 0; kind <= GULLY_CUBE + 1; kind++) {
        const bool wraps = kind > GULLY_CUBE;
        GullyTerrain *terrain =
            eroded_noise(wraps ? GULLY_PLANE : (GullyShape)kind, kind % 4 ? 5 : 6);
        if (wraps) terrain->surface->border = GULLY_BORDER_WRAP;
        const int32_t depth = kind == GULLY_OCTA || kind == GULLY_ICOSA ? 2 : 3;
        GullyTerrain *whole = refined(terrain, depth, NULL, (GullyRun){.threads = 2});
        /* So small a cache drops every tile at once. */
        GullyRefineSettings settings = gully_refine_defaults();
        settings.cache_bytes = kind == 0 ? 1 : 0;
        GullyRefiner *refiner =
            gully_refiner_create(terrain, &settings, &(GullyRun){.threads = 1}, NULL);
        const int32_t side = whole->surface->columns;
        for (uint64_t k = 0; k < 7; k++) {
            const int32_t columns = 1 + (int32_t)(gully_random(1, k) % (k == 5 ? 400 : 90)),
                          rows = 1 + (int32_t)(gully_random(2, k) % 90);
            /* The first four lie over the corners. */
            const int32_t i = k < 4 ? (int32_t)k % 2 * side
                                    : (int32_t)(gully_random(3, k) % (uint64_t)side),
                          j = k < 4 ? (int32_t)k / 2 * side
                                    : (int32_t)(gully_random(4, k) % (uint64_t)side);
            expect_window(refiner,
                          (GullyRefineWindow){depth, (int32_t)k % whole->surface->chart_count,
                                              i - columns / 2, j - rows / 2, columns, rows},
                          whole);
        }
        gully_refiner_destroy(refiner);
        gully_terrain_destroy(whole), gully_terrain_destroy(terrain);
    }
}

Test(refine, has_the_same_bits_on_any_threads_and_instruction_set) {
    GullyTerrain *terrain = eroded_noise(GULLY_PLANE, 6),
                 *first = refined(terrain, 3, NULL, (GullyRun){.threads = 3});
    for (GullyIsa isa = GULLY_ISA_SCALAR; isa <= gully_run_isa(NULL); isa++) {
        if (!gully_run_check(&(GullyRun){.isa = isa}, NULL)) continue;
        GullyTerrain *other = refined(terrain, 3, NULL, (GullyRun){.threads = 1, .isa = isa});
        cr_expect_eq(gully_hash(other->heights, 513 * 513), gully_hash(first->heights, 513 * 513),
                     "%d", isa);
        gully_terrain_destroy(other);
    }
    gully_terrain_destroy(first), gully_terrain_destroy(terrain);
}

Test(refine, no_doubling_gives_the_terrain_itself) {
    GullyTerrain *terrain = eroded_noise(GULLY_ICOSA, 4),
                 *same = refined(terrain, 0, NULL, (GullyRun){0});
    cr_expect(memcmp(same->heights, terrain->heights,
                     terrain->surface->vertex_count * sizeof(float)) == 0);
    gully_terrain_destroy(same), gully_terrain_destroy(terrain);
}

Test(refine, keeps_broad_heights_and_the_coast_and_adds_valleys_that_drain) {
    GullyTerrain *terrain = eroded_noise(GULLY_PLANE, 7),
                 *fine = refined(terrain, 3, NULL, (GullyRun){0});
    float *sampled = malloc(terrain->surface->vertex_count * sizeof *sampled);
    double drift = 0, land = 0, crossed = 0;
    EACH_VERTEX(v, terrain) {
        sampled[v] = fine->heights[v / 129 * 8 * 1025 + v % 129 * 8];
        crossed += (sampled[v] > 0) != (terrain->heights[v] > 0);
        land += terrain->heights[v] > 0, drift += sampled[v] - terrain->heights[v];
        if (terrain->heights[v] <= 0) sampled[v] = NAN;
    }
    const double correlation =
        gully_agreement(terrain->surface, sampled, terrain->heights).correlation;
    cr_expect(correlation > 0.97 && crossed == 0 &&
                  fabs(drift / land) < 0.01 * gully_terrain_relief(terrain),
              "%g, %g, %g", correlation, crossed, drift / land);
    GullyQuality q;
    cr_assert(gully_quality(fine, NULL, NULL, &q, NULL));
    cr_expect(q.depressions < 0.03 && q.concavity > 0.3 && q.concavity < 0.7 && q.spikes < 1e-4,
              "%g, %g, %g", q.depressions, q.concavity, q.spikes);
    double valleys[2] = {0};
    for (int k = 0; k < 2; k++) {
        const GullyTerrain *map = k ? fine : terrain;
        const float *h = map->heights;
        for (uint32_t v = 1; v + 1 < map->surface->vertex_count; v++)
            valleys[k] +=
                (h[v] > 0 && h[v] < h[v - 1] && h[v] < h[v + 1]) / (double)map->surface->rows;
    }
    cr_expect_gt(valleys[1], 2 * valleys[0], "%g, %g", valleys[0], valleys[1]);
    free(sampled);
    gully_terrain_destroy(fine), gully_terrain_destroy(terrain);
}

Test(refine, takes_in_a_recipes_finer_noise) {
    GullyRecipe *recipe = gully_recipe_create(NULL, NULL);
    recipe->terrain.shape = GULLY_PLANE, recipe->terrain.level = 5;
    GullyTerrain *terrain = gully_generate(recipe, NULL, NULL),
                 *plain = refined(terrain, 2, NULL, (GullyRun){0});
    GullyNoise *noise = gully_recipe_heights(recipe, NULL, NULL);
    GullyRefineSettings settings = gully_refine_defaults();
    settings.noise = noise;
    GullyTerrain *detailed = refined(terrain, 2, &settings, (GullyRun){0});
    recipe->terrain.level = 7;
    GullyTerrain *truth = gully_generate(recipe, NULL, NULL);
    EACH_VERTEX(v, truth) {
        truth->heights[v] -= plain->heights[v];
        detailed->heights[v] -= plain->heights[v];
    }
    const double correlation =
        gully_agreement(truth->surface, truth->heights, detailed->heights).correlation;
    cr_expect_gt(correlation, 0.25, "%g", correlation);
    gully_noise_destroy(noise), gully_free(recipe);
    gully_terrain_destroy(terrain), gully_terrain_destroy(plain), gully_terrain_destroy(detailed),
        gully_terrain_destroy(truth);
}

static double bowl_on_a_slope(double x, double y) {
    return 500 + 300 * x - 200 * exp(-60 * (x * x + y * y));
}

Test(refine, keeps_lakes_voids_and_protected_ground) {
    GullyTerrain *terrain = shaped_plane(65, 100, bowl_on_a_slope);
    float *protect = gully_terrain_add_layer(terrain, "protect", NULL);
    EACH_VERTEX(v, terrain) protect[v] = v / 65 > 56;
    terrain->heights[65 * 8 + 8] = NAN;
    cr_assert(gully_hydrology_add_layers(terrain, "lake", NULL, NULL, NULL));
    const float level =
        terrain->heights[65 * 32 + 32] + gully_terrain_layer(terrain, "lake")[65 * 32 + 32];
    GullyRefiner *refiner = gully_refiner_create(terrain, NULL, NULL, NULL);
    float *heights = calloc(2 * 257 * 257, sizeof *heights), *water = heights + 257 * 257;
    cr_assert(gully_refiner_read(
        refiner, (GullyRefineWindow){2, 0, 0, 0, 257, 257},
        (float *[GULLY_REFINED_LAYERS]){heights, [GULLY_REFINED_WATER] = water}, 257, NULL));
    cr_expect(water[257 * 129 + 127] > 100 &&
              fabsf(heights[257 * 129 + 127] + water[257 * 129 + 127] - level) < 0.01F);
    cr_expect_eq(water[257 * 60 + 220], 0);
    int voids = 0;
    for (int v = 0; v < 257 * 257; v++) voids += isnan(heights[v]) != 0;
    cr_expect(voids == 16 && isnan(heights[257 * 32 + 32]), "%d", voids);
    for (int i = 0; i < 65; i++)
        cr_expect_eq(heights[257 * 240 + 4 * i], terrain->heights[65 * 60 + i]);
    free(heights);
    gully_refiner_destroy(refiner), gully_terrain_destroy(terrain);
}

Test(refine, reaches_the_deepest_level_and_refuses_more) {
    GullyTerrain *terrain = eroded_noise(GULLY_CUBE, 4);
    GullyRefiner *refiner = gully_refiner_create(terrain, NULL, NULL, NULL);
    uint32_t top = 0;
    EACH_VERTEX(v, terrain) top = terrain->heights[v] > terrain->heights[top] ? v : top;
    const GullyChartPoint at = gully_chart_point(terrain->surface, top);
    GullyRefineWindow window = {24, at.chart, (int32_t)at.i << 24, (int32_t)at.j << 24, 8, 8};
    float heights[64];
    float *layers[GULLY_REFINED_LAYERS] = {heights};
    GullyError error;
    cr_assert(gully_refiner_read(refiner, window, layers, 8, &error), "%s", error.message);
    for (int v = 0; v < 64; v++)
        cr_expect(heights[v] > 0.5F * terrain->heights[top] &&
                      fabsf(heights[v] - heights[0]) < 0.1F,
                  "%g", heights[v]);
    window.depth = 25;
    cr_expect(!gully_refiner_read(refiner, window, layers, 8, &error) &&
              strstr(error.message, "0 to 24 doublings"));
    window.depth = 1, window.i = 1 << 20;
    cr_expect(!gully_refiner_read(refiner, window, layers, 8, &error) &&
              strstr(error.message, "outside"));
    gully_refiner_destroy(refiner), gully_terrain_destroy(terrain);

    GullyTerrain *mesh = noise_terrain(GULLY_TIN, 3, 1, false);
    cr_expect(!gully_refiner_create(mesh, NULL, NULL, &error) &&
              strstr(error.message, "cannot be refined"));
    gully_terrain_destroy(mesh);
}
