/* What the tests of erosion processes share. */
#ifndef TESTS_KERNELS_LANDSCAPE_COMMON_H
#define TESTS_KERNELS_LANDSCAPE_COMMON_H

#include "tests/support/support.h"
#include <gully/landscape.h>
#include <gully/quality.h>
#include <gully/recipe.h>

#define EACH_VERTEX(v, terrain) for (uint32_t v = 0; (v) < (terrain)->surface->vertex_count; (v)++)

static inline GullyErosionSettings process(GullyProcess chosen) {
    GullyErosionSettings settings = gully_erosion_defaults();
    settings.process = chosen;
    return settings;
}

/* Erodes a copy, and checks that the ledger closes. */
static inline GullyTerrain *eroded(const GullyTerrain *input, GullyErosionSettings settings,
                                   bool keep_coast, const GullyRun *run) {
    GullyTerrain *terrain = gully_terrain_clone(input, NULL);
    GullyDropletSettings droplets = gully_droplet_defaults();
    droplets.keep_coast = keep_coast;
    GullyLedger ledger = {0};
    GullyError error;
    cr_assert(gully_erode(terrain, &settings, &droplets, NULL,
                          run ? run : &(GullyRun){.threads = 1}, &ledger, &error),
              "%s", error.message);
    double change = 0, size = 0; /* the second bounds the heights' rounding */
    uint32_t spoilt = 0;
    EACH_VERTEX(v, input) {
        spoilt +=
            isnan(input->heights[v]) ? !isnan(terrain->heights[v]) : !isfinite(terrain->heights[v]);
        if (isnan(input->heights[v])) continue;
        const double area = gully_surface_area(input->surface, v);
        change += (terrain->heights[v] - (double)input->heights[v]) * area;
        size += fabsf(input->heights[v]) * area;
    }
    const double slack = 1e-4 * ledger.eroded + 1e-5 * size;
    cr_assert_eq(spoilt, 0);
    cr_assert_float_eq(ledger.eroded, ledger.deposited + ledger.carried, slack);
    cr_assert_float_eq(
        change, ledger.uplifted - ledger.carried, slack, "%s on %s: %g m³ against %g, of %g eroded",
        gully_process_names[settings.process], gully_shape_names[input->surface->shape], change,
        ledger.uplifted - ledger.carried, ledger.eroded);
    return terrain;
}

static inline GullyTerrain *landscape(const GullyTerrain *input) {
    return eroded(input, process(GULLY_PROCESS_LANDSCAPE), false, NULL);
}

static inline GullyTerrain *shaped_plane(int side, double cell, double (*height)(double, double)) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(side, side, cell, cell, NULL), NULL);
    EACH_VERTEX(v, terrain) {
        const GullyVec3 point = gully_surface_position(terrain->surface, v);
        terrain->heights[v] = (float)height(point.x / terrain->surface->width - 0.5,
                                            point.y / terrain->surface->height - 0.5);
    }
    return terrain;
}

/* The default recipe's fractal noise. */
static inline GullyTerrain *noise_terrain(GullyShape shape, int level, uint64_t seed, bool sea) {
    GullyRecipe *recipe = malloc(sizeof *recipe);
    *recipe = gully_recipe_defaults();
    recipe->terrain.shape = shape, recipe->terrain.level = level, recipe->terrain.seed = seed;
    recipe->terrain.points = gully_maxi(1 << 2 * level, 4), recipe->terrain.sea = sea;
    GullyError error;
    GullyTerrain *terrain = gully_generate(recipe, &(GullyRun){.threads = 1}, &error);
    cr_assert(terrain, "%s", error.message);
    free(recipe);
    return terrain;
}

static inline int rising(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static inline float quantile(float *values, size_t count, double share) {
    cr_assert_gt(count, 0);
    qsort(values, count, sizeof *values, rising);
    return values[(size_t)(share * (count - 1))];
}

#endif
