/* Any erosion process, with the quality of its result. */
#include "bench/checks.h"
#include "bench/eroding.h"
#include <gully/landscape.h>
#include <gully/quality.h>

typedef struct State {
    BenchEroding eroding;
    GullyErosionSettings erosion;
} State;

static void defaults(void *user) {
    bench_eroding_defaults(user);
    ((State *)user)->erosion = gully_erosion_defaults();
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    const double bytes_per_vertex = 52; /* with the copy of the heights */
    State *state = user;
    const GullyRun asked = *bench_run(trial);
    if (!bench_eroding_check(user, trial, error)) return false;
    if (state->erosion.uplift > 0)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "uplift would fail the check of the result's range");
    if (state->erosion.process != GULLY_PROCESS_DROPLETS) *bench_run(trial) = asked;
    return bench_ground_check(&state->eroding.ground, bytes_per_vertex, trial, error);
}

static bool add_quality(const State *state, BenchTrial *trial, GullyError *error) {
    const GullyTerrain *terrain = state->eroding.terrain;
    const GullyRun run = {.threads = bench_run(trial)->threads};
    GullyQuality quality;
    if (!gully_quality(terrain, &state->erosion.hydrology, &run, &quality, error)) return false;
    for (size_t k = 0; k < gully_quality_schema.count; k++) {
        const GullyField *field = &gully_quality_schema.fields[k];
        char column[GULLY_NAME_SIZE] = {0};
        for (size_t at = 0; field->name[at]; at++)
            column[at] = field->name[at] == '-' ? '_' : field->name[at];
        const double value = *(const double *)((const char *)&quality + field->offset);
        if (!isnan(value)) bench_number(trial, column, value);
    }
    bench_number(
        trial, "correlation",
        gully_agreement(terrain->surface, state->eroding.pristine, terrain->heights).correlation);
    return true;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    BenchEroding *eroding = &state->eroding;
    GullyTerrain *terrain = eroding->terrain;
    const uint32_t count = terrain->surface->vertex_count;
    GullyLedger ledger = {0};
    bench_eroding_restore(eroding);
    const double start = gully_seconds();
    bench_start(trial);
    if (!gully_erode(terrain, &state->erosion, &eroding->droplets, bench_registry(trial),
                     bench_run(trial), &ledger, error))
        return false;
    bench_stop(trial, count);
    if (state->erosion.process == GULLY_PROCESS_RIVERS)
        bench_number(trial, "cell_steps_per_s",
                     (double)count * state->erosion.steps / (gully_seconds() - start));
    bench_hash(trial, gully_hash(terrain->heights, count));
    bench_number(trial, "eroded_m3", ledger.eroded);
    return bench_validate_erosion(&eroding->before, terrain, &ledger, error) &&
           (!bench_first_run(trial) || add_quality(state, trial, error));
}

const BenchWorkload bench_erode_workload = {
    .name = "erode",
    .summary = "any erosion process, and the quality of its result",
    .rate = {"vertices_per_s", "vertices per second"},
    .columns = {{"cell_steps_per_s", "cells times steps per second"},
                {"eroded_m3", "eroded volume (m³)"},
                {"correlation", "correlation with the input"},
                {"depressions", "share of land in closed depressions"},
                {"concavity", "concavity of rivers"},
                {"skewness", "skewness of curvature"},
                {"hack", "Hack's exponent"},
                {"spikes", "share of vertices that are spikes"},
                {"direction_bias", "direction bias"},
                {"seam_slope", "slope on seams over that beside them"},
                {"seam_drainage", "channels on seams over those beside them"},
                {"seam_contrast", "curvature on seams over that beside them"}},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(State, eroding.ground)},
                 {&gully_droplet_schema, offsetof(State, eroding.droplets)},
                 {&gully_erosion_schema, offsetof(State, erosion)},
                 {&gully_hydrology_schema, offsetof(State, erosion.hydrology)}},
    .defaults = defaults,
    .check = check,
    .prepare = bench_eroding_prepare,
    .run = run,
    .release = bench_eroding_release};
