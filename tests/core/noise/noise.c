/* How noises combine, and that a value depends on the point alone. */
#include "tests/support/support.h"
#include <gully/recipe.h>
#include <gully/tiles.h>
#include <pthread.h>
#include <string.h>

enum { COUNT = 777 };

/* Every kind of octave and step. */
static const char tangle[] =
    "[noise push]\noctaves = 3\ntype = perlin\n"
    "[noise land]\nfloor = 0.1\npower = 0.8\nwarp = push\noctaves = 9\n"
    "[noise flat]\ndimensions = 2\nform = billow\nterraces = 3\n"
    "[noise rows]\ntype = perlin\ndimensions = 2\noctaves = 9\noffset = 1e7,-3,0\nlacunarity = "
    "2.3\n"
    "[noise peaks]\ntype = perlin\nform = ridged\noctaves = 10\nmask = land\n"
    "[noise cells]\ntype = cellular\noctaves = 2\nfeature = edge\nnormalise = yes\ninvert = yes\n"
    "[noise pits]\ntype = cellular\noctaves = 2\nfeature = craters\nramp = -1,1\nadd = 1\n"
    "[noise plots]\ntype = cellular\noctaves = 1\nfeature = value\ndimensions = 2\ncut-off = 0.2\n"
    "[noise again]\ntype = variant\nsource = peaks\nseed = 5\n"
    "[noise all]\ntype = composite\nsteps = set land, multiply flat, add rows, subtract peaks, "
    "max cells, divide pits, add plots, add again, min 2\n";

static GullyRecipe recipe;

static void parse(const char *text) {
    GullyError error;
    cr_assert(gully_recipe_parse(text, strlen(text), "test.ini", &recipe, &error), "%s",
              error.message);
}

static GullyNoise *compile(const char *name, double radius, GullyIsa isa) {
    GullyError error;
    const GullyNoiseSpace space = {3, radius, 1000, 1000, 1};
    GullyNoise *noise =
        gully_noise_create(&recipe.noises, name, &space, &(GullyRun){.isa = isa}, &error);
    cr_assert(noise, "%s", error.message);
    return noise;
}

static GullyNoisePoints scatter(void) {
    static double axes[3][COUNT];
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < COUNT; k++) axes[a][k] = 2000 * gully_random_unit(a, k) - 1000;
    return (GullyNoisePoints){COUNT, axes[0], axes[1], axes[2]};
}

static void sample(const char *name, float values[COUNT]) {
    GullyNoise *noise = compile(name, 0, GULLY_ISA_BEST);
    const GullyNoisePoints points = scatter();
    gully_noise_at(noise, &points, values);
    gully_noise_destroy(noise);
}

static float value_at(const GullyNoise *noise, double x, double y) {
    float value;
    gully_noise_at(noise, &(GullyNoisePoints){1, &x, &y, NULL}, &value);
    return value;
}

Test(noise, bits_are_the_same_on_every_instruction_set_and_in_any_batch) {
    parse(tangle);
    const GullyNoisePoints points = scatter();
    for (GullyIsa isa = GULLY_ISA_SCALAR; isa < GULLY_ISA_COUNT; isa++) {
        if (!gully_isa_supported(isa)) continue;
        float values[2][COUNT];
        for (int sphere = 0; sphere < 2; sphere++) {
            GullyNoise *noise = compile("all", sphere * 900, isa);
            const GullyNoiseFacts facts = gully_noise_facts(noise);
            gully_noise_at(noise, &points, values[sphere]);
            for (int k = 0; k < COUNT; k += 7) {
                float alone;
                gully_noise_at(noise,
                               &(GullyNoisePoints){1, points.x + k, points.y + k, points.z + k},
                               &alone);
                cr_assert_eq(gully_hash(&alone, 1), gully_hash(&values[sphere][k], 1));
                cr_assert(alone >= facts.low && alone <= facts.high);
            }
            gully_noise_destroy(noise);
        }
        /* Pinned, as a saved recipe must give the same terrain in every later release. */
        const uint64_t hash = gully_hash(values[0], sizeof values / sizeof(float));
        cr_expect_eq(hash, 0xc2c78206dc9f52ac, "%s gives %#llx", gully_isa_names[isa],
                     (unsigned long long)hash);
    }
}

Test(noise, a_tile_equals_that_part_of_a_larger_grid_however_far_out) {
    enum { WIDE = 1100, TALL = 9, PART = 37 };
    static float large[WIDE * TALL], small[PART * 3];
    parse(tangle);
    const int64_t origins[] = {-500, 40000000, -999999999999};
    for (GullyIsa isa = GULLY_ISA_SCALAR; isa < GULLY_ISA_COUNT; isa++) {
        if (!gully_isa_supported(isa)) continue;
        GullyNoise *noise = compile("all", 0, isa);
        for (size_t k = 0; k < GULLY_COUNT(origins); k++) {
            const GullyNoiseGrid whole = {origins[k], -origins[k], WIDE, TALL, 0.7, 1.1};
            const GullyNoiseGrid part = {origins[k] + 1001, -origins[k] - 5, PART, 3, 0.7, 1.1};
            cr_assert(gully_noise_fill_grid(noise, &whole, large, &(GullyRun){.threads = 2}, NULL));
            cr_assert(gully_noise_fill_grid(noise, &part, small, NULL, NULL));
            for (int j = 0; j < 3; j++)
                cr_assert_arr_eq(small + j * PART, large + (5 + j) * WIDE + 1001, PART * 4);
            static double x[WIDE], y[WIDE];
            float row[WIDE];
            for (int i = 0; i < WIDE; i++) x[i] = (origins[k] + i) * 0.7, y[i] = -origins[k] * 1.1;
            gully_noise_at(noise, &(GullyNoisePoints){WIDE, x, y, NULL}, row);
            cr_assert_arr_eq(row, large, sizeof row);
            for (int i = 0; i < WIDE; i += 9) cr_assert_eq(large[i], value_at(noise, x[i], y[i]));
        }
        gully_noise_destroy(noise);
    }
}

Test(noise, has_detail_and_no_steps_at_ten_centimetres_on_earth) {
    enum { STEPS = 2000 };
    parse("[noise push]\noctaves = 2\n[noise fine]\nscale = 3\noctaves = 1\nwarp = push\n"
          "[noise coarse]\nfrequency = 1\noctaves = 8\nwarp = push\n");
    static double x[STEPS], y[STEPS], z[STEPS];
    for (int k = 0; k < STEPS; k++) x[k] = 3678298 + 0.1 * k, y[k] = -3678298, z[k] = 3678298.4;
    float fine[STEPS], coarse[STEPS];
    for (int k = 0; k < 2; k++) {
        GullyNoise *noise = compile(k ? "coarse" : "fine", 6371000, GULLY_ISA_BEST);
        gully_noise_at(noise, &(GullyNoisePoints){STEPS, x, y, z}, k ? coarse : fine);
        gully_noise_destroy(noise);
    }
    double rise = 0, bend = 0, jump = 0;
    for (int k = 1; k < STEPS - 1; k++) {
        rise += fabsf(fine[k + 1] - fine[k]);
        bend += fabsf(fine[k + 1] - 2 * fine[k] + fine[k - 1]);
        jump = fmax(jump, fabsf(coarse[k + 1] - coarse[k]));
    }
    cr_expect_gt(rise / STEPS, 0.02);
    cr_expect_lt(bend, 0.3 * rise, "steps would bend more than they rise: %g", bend / rise);
    cr_expect_lt(jump, 4e-6, "%g", jump);
}

Test(noise, steps_and_shaping_follow_their_definitions) {
    parse("[noise a]\noctaves = 2\n[noise b]\nseed = 9\n"
          "[noise same]\ntype = variant\nsource = b\nseed = 4\n[noise other]\nseed = 4\n"
          "[noise mix]\ntype = composite\nsteps = set a, add 2, multiply b, subtract a, divide 4\n"
          "[noise shaped]\noctaves = 2\nnormalise = on\ninvert = on\nfloor = 0.3\npower = 2\n"
          "add = 1\nmultiply = 3\ndivide = 2\ncut-off = 1.6\nmask = b\n"
          "[noise one]\noctaves = 1\n[noise ridge]\noctaves = 1\nform = ridged\n"
          "[noise billow]\noctaves = 1\nform = billow\n");
    static float a[COUNT], b[COUNT], one[COUNT], got[COUNT], want[COUNT];
    sample("a", a), sample("b", b), sample("one", one);
    sample("same", got), sample("other", want);
    cr_expect_arr_eq(got, want, sizeof got);
    cr_expect_arr_neq(got, b, sizeof got);
    const char *names[] = {"mix", "shaped", "ridge", "billow"};
    for (int n = 0; n < 4; n++) {
        sample(names[n], got);
        for (int k = 0; k < COUNT; k++) {
            const double shaped = (pow(fmax(1 - (a[k] + 1.5) / 3 - 0.3, 0), 2) + 1) * 3 / 2;
            const double wanted[] = {((a[k] + 2) * b[k] - a[k]) / 4,
                                     shaped < 1.6 ? 0 : shaped * b[k], pow(1 - fabsf(one[k]), 2),
                                     2 * fabsf(one[k]) - 1};
            cr_assert_float_eq(got[k], wanted[n], 3e-6, "%s", names[n]);
        }
    }
}

Test(noise, one_that_is_used_twice_is_evaluated_once) {
    parse("[noise a]\noctaves = 5\n[noise b]\noctaves = 3\nmask = a\n"
          "[noise c]\ntype = composite\nsteps = set a, add b, multiply a, add b\n");
    GullyNoise *noise = compile("c", 0, GULLY_ISA_BEST);
    cr_expect_eq(gully_noise_facts(noise).octaves, 8);
    gully_noise_destroy(noise);
}

Test(noise, a_carry_resumes_to_the_same_bits_and_omitted_octaves_are_bounded) {
    parse(tangle);
    GullyNoise *noise = compile("all", 900, GULLY_ISA_BEST);
    const GullyNoisePoints points = scatter();
    static float planes[32][COUNT], want[COUNT], got[COUNT];
    float *carry[32];
    cr_assert_leq(gully_noise_facts(noise).carries, 32);
    for (int k = 0; k < 32; k++) carry[k] = memset(planes[k], 0x55, sizeof planes[k]);
    gully_noise_at(noise, &points, want);
    double from = INFINITY;
    for (int level = 0; level < 8; level++) {
        const double to = 1000 / pow(3, level);
        gully_noise_advance(noise, &points, from, to, carry);
        from = to;
        gully_noise_resume(noise, &points, from, 0, (const float *const *)carry, got);
        cr_assert_arr_eq(got, want, sizeof got, "at %g", to);
        gully_noise_resume(noise, &points, INFINITY, to, NULL, got);
        const double bound = gully_noise_omitted(noise, to);
        for (int k = 0; k < COUNT; k++) cr_assert_leq(fabsf(got[k] - want[k]), bound + 1e-5);
    }
    cr_expect_eq(gully_noise_omitted(noise, 0), 0);
    gully_noise_destroy(noise);
}

Test(noise, parcels_rise_with_their_distance_from_owned_ground) {
    parse("[noise p]\ntype = parcels\nowned = 0,0 -1..1,4  9,-2\nparcel-size = 10\npadding = 5\n"
          "reach = 3\n");
    GullyNoise *noise = compile("p", 0, GULLY_ISA_BEST);
    const int owned[][2] = {{0, 0}, {-1, 4}, {0, 4}, {1, 4}, {9, -2}};
    for (int j = -9; j < 12; j++)
        for (int i = -8; i < 17; i++) {
            int want = gully_mini(gully_mini(i + 7, 15 - i), gully_mini(j + 8, 10 - j));
            const bool inside = want > 0;
            for (int k = 0; k < 5; k++)
                want = gully_mini(want, gully_maxi(abs(i - owned[k][0]), abs(j - owned[k][1])));
            want = gully_clampi(want, 0, 3);
            cr_assert_eq(value_at(noise, 10 * i + 5, 10 * j + 5), want, "%d,%d", i, j);
            cr_assert_eq(gully_noise_touches_owned(noise, 10 * i + 5, 10 * j + 5, 4),
                         inside && !want);
            const double along = 10 * gully_random_unit(i, j);
            cr_assert(want || value_at(noise, 10 * i + 0.01, 10 * j + along) == 0);
            cr_assert_float_eq(value_at(noise, 10 * i - 1e-6, 10 * j + along),
                               value_at(noise, 10 * i + 1e-6, 10 * j + along), 1e-5);
        }
    cr_expect_float_eq(value_at(noise, 20, 5), 1.5, 1e-6);
    cr_expect(gully_noise_touches_owned(noise, 13, 14, 5.01));
    cr_expect_not(gully_noise_touches_owned(noise, 13, 14, 4.99));
    gully_noise_destroy(noise);
}

static GullyTerrain *numbered_pixels(const char *path, GullyError *error) {
    (void)path;
    GullyTerrain *image = gully_terrain_create(gully_surface_plane(4, 2, 1, 1, error), error);
    for (int k = 0; k < 8; k++) image->heights[k] = k;
    return image;
}

Test(noise, an_image_covers_the_map_or_the_sphere_north_up) {
    parse("[noise picture]\ntype = image\nimage = x.png\nrange = 0,2\n");
    recipe.noises.read_image = numbered_pixels;
    GullyNoise *flat = compile("", 0, GULLY_ISA_BEST), *sphere = compile("", 5, GULLY_ISA_BEST);
    cr_expect_eq(value_at(flat, 0, 1000), 0);
    cr_expect_eq(value_at(flat, 1000, 0), 3.5F);
    cr_expect_eq(value_at(flat, 500, 5000), 0.75F);
    const double places[][3] = {{45, -135, 0}, {45, 45, 1}, {-45, 135, 3.5}, {45, 180, 0.75}};
    for (int k = 0; k < 4; k++) {
        const GullyVec3 p = gully_scale(gully_direction(places[k][0], places[k][1]), 5);
        float value;
        gully_noise_at(sphere, &(GullyNoisePoints){1, &p.x, &p.y, &p.z}, &value);
        cr_expect_float_eq(value, places[k][2], 1e-5, "%d: %g", k, value);
    }
    gully_noise_destroy(flat);
    gully_noise_destroy(sphere);
}

/* ---- The cache of tiles ---- */

enum { TILE = 32, BUDGET = 6 * (TILE * TILE * sizeof(float) + 128) };

static GullyNoiseGrid tile_at(int index) {
    return (GullyNoiseGrid){index % 4 * TILE, index / 4 * TILE, TILE, TILE, 2, 2};
}

Test(tiles, the_least_recently_used_goes_first_and_held_ones_stay) {
    parse("[noise n]\n");
    GullyNoise *noise = compile("", 0, GULLY_ISA_BEST);
    GullyTiles *tiles = gully_tiles_create(noise, BUDGET, NULL, NULL);
    const int order[] = {0, 1, 2, 3, 4, 5, 0, 6};
    for (int k = 0; k < 8; k++) {
        const GullyNoiseGrid grid = tile_at(order[k]);
        gully_tiles_release(tiles, gully_tiles_acquire(tiles, &grid, NULL));
    }
    const GullyTileCounts counts = gully_tiles_counts(tiles);
    cr_expect(counts.made == 7 && counts.reused == 1 && counts.evicted == 1);
    for (int k = 0; k < 7; k++) {
        const GullyNoiseGrid grid = tile_at(k);
        cr_expect_eq(gully_tiles_ready(tiles, &grid), k != 1);
    }
    GullyError error = {0};
    for (int k = 0; k < 7; k++) {
        const GullyNoiseGrid grid = tile_at(k);
        cr_expect_eq(gully_tiles_acquire(tiles, &grid, &error) != NULL, k < 6);
    }
    cr_expect_eq(error.status, GULLY_NO_MEMORY);
    gully_tiles_destroy(tiles);
    gully_noise_destroy(noise);
}

typedef struct Visitor {
    GullyTiles *tiles;
    const GullyNoise *noise;
    int seed, wrong;
} Visitor;

static void *visit_tiles(void *user) {
    Visitor *visitor = user;
    for (int k = 0; k < 300; k++) {
        const GullyNoiseGrid grid = tile_at(gully_random(visitor->seed, k) % 16);
        visitor->wrong += !gully_tiles_request(visitor->tiles, &grid, NULL);
        const float *values = gully_tiles_acquire(visitor->tiles, &grid, NULL);
        visitor->wrong +=
            !values || gully_tiles_counts(visitor->tiles).bytes > BUDGET ||
            values[TILE * TILE - 1] != value_at(visitor->noise, 2.0 * (grid.column + TILE - 1),
                                                2.0 * (grid.north - TILE + 1));
        gully_tiles_release(visitor->tiles, values);
    }
    return NULL;
}

Test(tiles, threads_share_a_cache_within_its_budget) {
    parse("[noise n]\n");
    GullyNoise *noise = compile("", 0, GULLY_ISA_BEST);
    GullyTiles *tiles = gully_tiles_create(noise, BUDGET, &(GullyRun){.threads = 2}, NULL);
    Visitor visitors[3];
    pthread_t threads[3];
    for (int k = 0; k < 3; k++) {
        visitors[k] = (Visitor){tiles, noise, k, 0};
        pthread_create(&threads[k], NULL, visit_tiles, &visitors[k]);
    }
    for (int k = 0; k < 3; k++) {
        pthread_join(threads[k], NULL);
        cr_expect_eq(visitors[k].wrong, 0);
    }
    cr_expect_gt(gully_tiles_counts(tiles).evicted, 0);
    gully_tiles_destroy(tiles);
    gully_noise_destroy(noise);
}
