/* Filling a surface with layered noise: a simple layer, which masks the rest, and then simple and
 * ridged ones in turn. */
#include "bench/harness/ground.h"
#include <gully/recipe.h>
#include <stdio.h>
#include <string.h>

typedef struct State {
    BenchGround ground;
    int32_t layers, octaves;
    GullyRecipe recipe;
    GullyTerrain *terrain;
} State;

static const GullyField fields[] = {
    GULLY_RANGE(State, layers, "layers", INT, 1, 16, "layers of noise"),
    GULLY_RANGE(State, octaves, "octaves", INT, 1, 16, "octaves in each layer"),
};
static const GullySchema schema = {"generate", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->ground = bench_ground_defaults();
    state->layers = 3;
    state->octaves = 6;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    return bench_ground_check(&state->ground, bench_is_mesh(state->ground.shape) ? 110 : 5, trial,
                              error);
}

static bool add_layers(State *state, GullyError *error) {
    GullyNoiseSet *set = &state->recipe.noises;
    char steps[GULLY_PATH_SIZE] = "set layer0";
    set->count = 0;
    for (int32_t k = 0; k < state->layers; k++) {
        char name[GULLY_NAME_SIZE];
        snprintf(name, sizeof name, "layer%d", k);
        GullyNoiseSettings *layer = gully_noise_add(set, name, GULLY_NOISE_SIMPLEX, error);
        if (!layer) return false;
        layer->octaves = state->octaves;
        layer->frequency = 1 + 0.5 * k;
        layer->seed = (uint64_t)k;
        layer->form = k % 2 ? GULLY_FORM_RIDGED : GULLY_FORM_SIMPLE;
        if (k == 0) continue;
        snprintf(layer->mask, sizeof layer->mask, "layer0");
        snprintf(steps + strlen(steps), sizeof steps - strlen(steps), ", add %s", name);
    }
    GullyNoiseSettings *sum = gully_noise_add(set, "sum", GULLY_NOISE_COMPOSITE, error);
    if (sum) memcpy(sum->steps, steps, sizeof steps);
    return sum != NULL;
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    state->recipe = gully_recipe_defaults();
    bench_shape_recipe(&state->ground, &state->recipe.terrain);
    state->recipe.terrain.height[0] = '\0';
    if (!add_layers(state, error)) return false;
    state->terrain =
        gully_terrain_create(gully_recipe_surface(&state->recipe, bench_run(trial), error), error);
    return state->terrain != NULL;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    const GullySurface *surface = state->terrain->surface;
    bench_start(trial);
    if (!gully_recipe_fill(&state->recipe, state->terrain, bench_run(trial), error)) return false;
    bench_stop(trial, surface->vertex_count);
    bench_number(trial, "vertices", surface->vertex_count);
    bench_hash(trial, gully_hash(state->terrain->heights, surface->vertex_count));
    const GullySummary summary = gully_summarise(surface, state->terrain->heights);
    return (summary.voids == 0 && isfinite(summary.mean) && summary.max > summary.min) ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "the heights are flat, or not finite");
}

static void release(void *user) { gully_terrain_destroy(((State *)user)->terrain); }

const BenchWorkload bench_generate_workload = {
    .name = "generate",
    .summary = "heights from layers of simplex noise",
    .rate = {"vertices_per_s", "vertices per second"},
    .columns = {{"layers", "noise layers"}},
    .state_size = sizeof(State),
    .settings = {{&bench_size_schema, offsetof(State, ground)}, {&schema, 0}},
    BENCH_EVERY_STEP};
