/* Instances on demand: the country round a world's largest settlement. */
#include "bench/workload.h"
#include <gully/world_io.h>

enum { BYTES_PER_VERTEX = 260 };

typedef struct State {
    BenchGround ground;
    int32_t most;
    bool grass;
    GullyTerrain *terrain;
    GullyWorld *world;
    GullyScatter *scatter;
    GullyArea area;
} State;

static const GullyField fields[] = {
    GULLY_RANGE(State, most, "most", INT, 1000, 5e7, "instances that the area may hold"),
    GULLY_FIELD(State, grass, "grass", BOOL, "grass and other detail as well as trees")};
static const GullySchema schema = {"scatter", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->ground = bench_ground_defaults();
    state->most = 1000000;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    return bench_ground_check(&((State *)user)->ground, BYTES_PER_VERTEX, trial, error);
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    const GullyWorldSettings settings = gully_world_defaults();
    const GullyRun *run = bench_run(trial);
    state->terrain = bench_ground(&state->ground, trial, error);
    if (!state->terrain) return false;
    state->world =
        gully_world_build(state->terrain, &settings, bench_data_folder(trial), run, error);
    state->scatter = state->world ? gully_scatter_create(state->world, run, error) : NULL;
    GullyInstances instances = {0};
    const bool ok =
        state->scatter && gully_scatter_sample(state->scatter, (size_t)state->most, state->grass,
                                               run, &state->area, &instances, error);
    gully_free(instances.items);
    return ok;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    GullyInstances instances = {0};
    bench_start(trial);
    bool ok = gully_scatter_area(state->scatter, state->area, state->grass, bench_run(trial),
                                 &instances, error);
    if (ok) {
        bench_stop(trial, (double)instances.count);
        bench_number(trial, "instances", (double)instances.count);
        uint64_t hash = 0;
        for (const GullyInstance *one = instances.items; one < instances.items + instances.count;
             one++) {
            const float parts[] = {one->height, one->scale, one->rotation, (float)one->species};
            hash = gully_random(hash, gully_hash(parts, GULLY_COUNT(parts)));
        }
        bench_hash(trial, hash);
        ok = instances.count > 0 || GULLY_FAIL(error, GULLY_BAD_DATA, "nothing grows there");
    }
    gully_free(instances.items);
    return ok;
}

static void release(void *user) {
    State *state = user;
    gully_scatter_destroy(state->scatter);
    gully_world_destroy(state->world);
    gully_terrain_destroy(state->terrain);
}

const BenchWorkload bench_scatter_workload = {
    .name = "scatter",
    .summary = "trees, props and grass, placed on demand",
    .rate = {"instances_per_s", "instances per second"},
    .columns = {{"instances", "instances"}},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(State, ground)}, {&schema, 0}},
    BENCH_EVERY_STEP};
