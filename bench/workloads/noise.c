/* One noise, or a recipe's heights, at scattered points, over a grid or along a sphere's charts. */
#include "bench/workload.h"

enum { GRID_SIDE = 512, CHART_LEVEL = 10, LISTED_POINTS = 1 << 15, CHECKED_POINTS = 64 };

/* Sizes in samples: a chart of this level on this sphere has about one a metre. */
#define CHART_RADIUS 650.0
#define SCATTER_RANGE 1e4
#define FAR_RANGE 1e11

typedef enum Layout { LAYOUT_SCATTERED, LAYOUT_GRID, LAYOUT_CHART, LAYOUT_FAR } Layout;

typedef struct State {
    GullyNoiseType type;
    Layout layout;
    int32_t dimensions, octaves;
    double wavelength;
    char recipe[GULLY_PATH_SIZE];
    GullyNoise *noise;
    GullyNoiseGrid grid;
    double x[LISTED_POINTS], y[LISTED_POINTS], z[LISTED_POINTS];
    float values[GRID_SIDE * GRID_SIDE];
} State;

static const char *const type_names[] = {"simplex", "perlin", "cellular", NULL};
static const char *const layout_names[] = {"scattered", "grid", "chart", "far", NULL};
static const GullyField fields[] = {
    GULLY_CHOICE(State, type, "type", type_names, "the kind of noise"),
    GULLY_CHOICE(State, layout, "layout", layout_names,
                 "where the points lie; far ones are millions of cells apart"),
    GULLY_RANGE(State, dimensions, "dimensions", INT, 2, 3, "of the noise"),
    GULLY_RANGE(State, octaves, "octaves", INT, 1, GULLY_MAX_OCTAVES, "octaves"),
    GULLY_RANGE(State, wavelength, "wavelength", REAL, 0.01, 1e9,
                "samples to a cell of the first octave"),
    GULLY_FIELD(State, recipe, "recipe", PATH,
                "a recipe whose heights take the noise's place, at its own size"),
};
static const GullySchema schema = {"noise", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->dimensions = 3;
    state->octaves = 6;
    state->wavelength = 256;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    GullyRecipe recipe;
    if (state->layout != LAYOUT_GRID) bench_run(trial)->threads = 1;
    return !*state->recipe || bench_load_recipe(trial, state->recipe, &recipe, error);
}

/* Rows from all over the sphere, so that a recipe's masks hide their usual share. */
static bool list_chart_rows(State *state, double radius, GullyError *error) {
    GullySurface *sphere = gully_surface_create(GULLY_CUBE, CHART_LEVEL, radius, error);
    if (!sphere) return false;
    const uint32_t length = (uint32_t)sphere->columns,
                   stride = sphere->vertex_count / LISTED_POINTS;
    for (uint32_t k = 0; k < LISTED_POINTS; k += length)
        gully_surface_positions(sphere, k * stride, length, state->x + k, state->y + k,
                                state->z + k);
    gully_surface_destroy(sphere);
    return true;
}

static bool list_points(State *state, double radius, GullyError *error) {
    if (state->layout == LAYOUT_CHART) return list_chart_rows(state, radius, error);
    const GullyNoiseGrid *grid = &state->grid;
    const double range = state->layout == LAYOUT_FAR ? FAR_RANGE : SCATTER_RANGE;
    for (int32_t k = 0; k < LISTED_POINTS; k++)
        if (state->layout == LAYOUT_GRID) {
            const int32_t row = k / GRID_SIDE;
            state->x[k] = k % GRID_SIDE * grid->cell_x;
            state->y[k] = (double)(grid->north - row) * grid->cell_y;
        } else {
            state->x[k] = range * gully_random_unit(0, (uint64_t)k);
            state->y[k] = range * gully_random_unit(1, (uint64_t)k);
            state->z[k] = range * gully_random_unit(2, (uint64_t)k);
        }
    return true;
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    GullyRecipe recipe = gully_recipe_defaults();
    if (!*state->recipe) {
        recipe.terrain.radius = CHART_RADIUS;
        recipe.terrain.extent = GRID_SIDE - 1;
        recipe.noises.count = 0;
        GullyNoiseSettings *noise = gully_noise_add(&recipe.noises, "noise", state->type, NULL);
        noise->dimensions = state->dimensions;
        noise->octaves = state->octaves;
        noise->scale = state->wavelength;
    } else if (!bench_load_recipe(trial, state->recipe, &recipe, error))
        return false;
    recipe.terrain.shape = state->layout == LAYOUT_CHART ? GULLY_CUBE : GULLY_PLANE;
    const double cell = recipe.terrain.extent / (GRID_SIDE - 1);
    state->grid = (GullyNoiseGrid){0, GRID_SIDE - 1, GRID_SIDE, GRID_SIDE, cell, cell};
    state->noise = gully_recipe_heights(&recipe, bench_run(trial), error);
    return state->noise && list_points(state, recipe.terrain.radius, error);
}

/* Points taken one at a time go through none of the short cuts. */
static bool validate(const State *state, GullyError *error) {
    const GullyNoiseFacts facts = gully_noise_facts(state->noise);
    bool varies = false;
    for (int32_t k = 0; k < LISTED_POINTS; k += LISTED_POINTS / CHECKED_POINTS - 1) {
        float alone = 0;
        gully_noise_at(state->noise,
                       &(GullyNoisePoints){1, state->x + k, state->y + k, state->z + k}, &alone);
        if (alone != state->values[k] || (double)alone < facts.low || (double)alone > facts.high)
            return GULLY_FAIL(error, GULLY_BAD_DATA, "sample %d is %g, but %g when taken alone", k,
                              (double)state->values[k], (double)alone);
        varies |= alone != state->values[0];
    }
    return varies || GULLY_FAIL(error, GULLY_BAD_DATA, "the noise is flat");
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    const size_t count = state->layout == LAYOUT_GRID ? GULLY_COUNT(state->values) : LISTED_POINTS;
    bench_start(trial);
    if (state->layout != LAYOUT_GRID)
        gully_noise_at(state->noise, &(GullyNoisePoints){count, state->x, state->y, state->z},
                       state->values);
    else if (!gully_noise_fill_grid(state->noise, &state->grid, state->values, bench_run(trial),
                                    error))
        return false;
    bench_stop(trial, (double)count);
    bench_number(trial, "total_octaves", gully_noise_facts(state->noise).octaves);
    bench_hash(trial, gully_hash(state->values, count));
    return validate(state, error);
}

static void release(void *user) { gully_noise_destroy(((State *)user)->noise); }

const BenchWorkload bench_noise_workload = {.name = "noise",
                                            .summary =
                                                "one noise, or a recipe's heights, at many points",
                                            .rate = {"samples_per_s", "samples per second"},
                                            .columns = {{"total_octaves", "octaves in all"}},
                                            .state_size = sizeof(State),
                                            .settings = {{&schema, 0}},
                                            BENCH_EVERY_STEP};
