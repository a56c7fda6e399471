/* Filling depressions, routing water and accumulating drained area. */
#include "bench/workload.h"
#include <gully/hydrology.h>

typedef struct State {
    BenchGround ground;
    GullyHydrologySettings hydrology;
    GullyTerrain *terrain;
} State;

static void defaults(void *user) {
    *(State *)user = (State){bench_ground_defaults(), gully_hydrology_defaults(), NULL};
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    const double bytes_per_vertex = 32;
    return bench_ground_check(&((State *)user)->ground, bytes_per_vertex, trial, error);
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    return (state->terrain = bench_ground(&state->ground, trial, error)) != NULL;
}

/* All the land's water reaches an outlet, and none of it runs uphill. */
static bool validate(const GullyTerrain *terrain, const GullyDrainage *drainage,
                     GullyError *error) {
    const GullySea sea = gully_terrain_sea(terrain);
    double land = 0, drained = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        if (isnan(terrain->heights[v])) continue;
        if (drainage->water[drainage->receivers[v]] > drainage->water[v])
            return GULLY_FAIL(error, GULLY_BAD_DATA, "water runs uphill from vertex %u", v);
        if (!gully_is_sea(&sea, v)) land += gully_surface_area(terrain->surface, v);
        if (drainage->receivers[v] == v) drained += (double)drainage->flow[v];
    }
    return fabs(drained - land) <= 1e-3 * land ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "%g m² of land drained, out of %g", drained, land);
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    const uint32_t count = state->terrain->surface->vertex_count;
    bench_start(trial);
    GullyDrainage *drainage =
        gully_drainage_create(state->terrain, &state->hydrology, bench_run(trial), error);
    if (!drainage) return false;
    bench_stop(trial, count);
    bench_hash(trial, gully_hash(drainage->flow, count));
    const bool ok = validate(state->terrain, drainage, error);
    gully_drainage_destroy(drainage);
    return ok;
}

static void release(void *user) { gully_terrain_destroy(((State *)user)->terrain); }

const BenchWorkload bench_routing_workload = {
    .name = "routing",
    .summary = "filling, routing and accumulating",
    .rate = {"cells_per_s", "cells per second"},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(State, ground)},
                 {&gully_hydrology_schema, offsetof(State, hydrology)}},
    BENCH_EVERY_STEP};
