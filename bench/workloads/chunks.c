/* Chunks from a recipe on one core, with and without the octaves that a parent has computed. */
#include "bench/workload.h"
#include <gully/source.h>

typedef struct State {
    int32_t octaves;
    GullyNoiseForm form;
    bool reuse;
    GullyNoise *noise;
    GullySource *source;
    GullyChunkReader *reader; /* too small to keep a chunk from one run to the next */
    double x[GULLY_CHUNK_SAMPLES], y[GULLY_CHUNK_SAMPLES], z[GULLY_CHUNK_SAMPLES];
    float heights[GULLY_CHUNK_SAMPLES];
} State;

static const char *const forms[] = {"simple", "ridged", "billow", NULL};
static const GullyField fields[] = {
    GULLY_RANGE(State, octaves, "octaves", INT, 1, 24, "octaves of simplex noise"),
    GULLY_CHOICE(State, form, "form", forms, "the octaves' form"),
    GULLY_FIELD(State, reuse, "reuse", BOOL,
                "take coarse octaves from the parent; otherwise compute them at every sample"),
};
static const GullySchema schema = {"chunks", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->octaves = 12;
    state->reuse = true;
}

/* The finest octave is as fine as the finest chunks can show, so that no level is idle. */
static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    GullyRecipe recipe = gully_recipe_defaults();
    recipe.terrain.radius = 6371e3;
    recipe.terrain.height[0] = '\0';
    recipe.noises.count = 0;
    GullyNoiseSettings *noise =
        gully_noise_add(&recipe.noises, "ground", GULLY_NOISE_SIMPLEX, error);
    if (!noise) return false;
    noise->octaves = state->octaves;
    noise->form = state->form;
    noise->frequency = 1;
    state->noise = gully_recipe_heights(&recipe, bench_run(trial), error);
    if (!state->noise) return false;
    const double spacing = gully_noise_facts(state->noise).finest / 2;
    state->source = (state->reuse ? gully_source_recipe : gully_source_recipe_exact)(
        &recipe, spacing, bench_run(trial), error);
    if (state->source)
        state->reader =
            gully_chunk_reader_create(state->source, state->source->max_level + 5, error);
    return state->reader != NULL;
}

/* How far a finest chunk lies from the noise itself, as a share of the noise's range. */
static double deviation(State *state, const GullyChunkData *data, GullyIsa isa) {
    float *exact = state->heights;
    gully_chunk_points(data->chunk, state->source->radius, isa, state->x, state->y, state->z);
    gully_noise_at(state->noise,
                   &(GullyNoisePoints){GULLY_CHUNK_SAMPLES, state->x, state->y, state->z}, exact);
    const GullyNoiseFacts facts = gully_noise_facts(state->noise);
    float worst = 0;
    for (int32_t k = 0; k < GULLY_CHUNK_SAMPLES; k++)
        worst = fmaxf(worst, fabsf(data->heights[k] - exact[k]));
    return (double)worst / (facts.high - facts.low);
}

/* Loads each family on the way down to a few places, as a descent does. */
static bool run(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    const GullyIsa isa = gully_run_isa(bench_run(trial));
    const int32_t finest = state->source->max_level;
    uint64_t hash = 0;
    double worst = 0;
    for (int32_t face = 0; face < GULLY_FACES; face++) {
        const GullyVec3 place =
            gully_chunk_direction(gully_chunk_root(face), 7.3 + 9 * face, 51.9 - 5 * face);
        const GullyChunk target = gully_chunk_locate(place, finest).chunk;
        const GullyChunkData *data = NULL;
        for (int32_t k = -1; k < 4 * finest; k++) {
            const GullyChunk chunk =
                k < 0 ? gully_chunk_root(face)
                      : gully_chunk_child(gully_chunk_ancestor(target, k / 4), k % 4);
            bench_start(trial);
            data = gully_chunk_read(state->reader, chunk, error);
            if (!data) return false;
            bench_stop(trial, 1);
            hash = gully_random(hash, gully_hash(data->heights, GULLY_CHUNK_SAMPLES));
        }
        if (data) worst = fmax(worst, deviation(state, data, isa));
    }
    bench_hash(trial, hash);
    bench_number(trial, "deviation", worst);
    return worst < 0.01 ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "a chunk lies %.1f%% of the range from its noise",
                      100 * worst);
}

static void release(void *user) {
    State *state = user;
    gully_chunk_reader_destroy(state->reader);
    gully_source_destroy(state->source);
    gully_noise_destroy(state->noise);
}

const BenchWorkload bench_chunks_workload = {
    .name = "chunks",
    .summary = "chunks of 65 by 65 heights from a recipe, on one core",
    .rate = {"chunks_per_s", "chunks per second"},
    .columns = {{"deviation", "largest difference from the noise, as a share of its range"}},
    .one_thread = true,
    .state_size = sizeof(State),
    .settings = {{&schema, 0}},
    .defaults = defaults,
    .prepare = prepare,
    .run = run,
    .release = release};
