/* Reading a file and writing it again, in one format. */
#include "bench/harness/ground.h"
#include "bench/harness/scratch.h"
#include <gully/io.h>
#include <stdio.h>
#include <sys/stat.h>

enum { SHADES = UINT16_MAX - 1 };

static const char *const formats[] = {"gully", "png", "tif", "exr", "pgm", "r16", "asc", NULL};

typedef struct State {
    BenchGround ground;
    int32_t format;
    GullyTerrain *terrain;
    char folder[GULLY_PATH_SIZE], path[GULLY_PATH_SIZE + GULLY_NAME_SIZE];
} State;

static const GullyField fields[] = {
    GULLY_CHOICE(State, format, "format", formats, "the file's extension"),
    GULLY_RANGE(State, ground.level, "level", INT, 0, GULLY_MAX_LEVEL, "the plane's subdivisions"),
};
static const GullySchema schema = {"files", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->ground = bench_ground_defaults();
    state->ground.shape = GULLY_PLANE;
    state->ground.hills = true;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    return bench_ground_check(&((State *)user)->ground, 20, trial, error);
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    if (!bench_scratch_create(state->folder, error)) return false;
    snprintf(state->path, sizeof state->path, "%s/terrain.%s", state->folder,
             formats[state->format]);
    state->terrain = bench_ground(&state->ground, trial, error);
    return state->terrain &&
           gully_terrain_write(state->terrain, state->path, NULL, bench_run(trial), NULL, error);
}

static bool is_within_a_shade(const GullyTerrain *truth, const GullyTerrain *copy) {
    const GullySummary summary = gully_summarise(truth->surface, truth->heights);
    bool close = copy->surface->vertex_count == truth->surface->vertex_count;
    for (uint32_t v = 0; close && v < truth->surface->vertex_count; v++)
        close = (double)fabsf(copy->heights[v] - truth->heights[v]) <=
                (summary.max - summary.min) / SHADES;
    return close;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    const uint32_t count = state->terrain->surface->vertex_count;
    bench_start(trial);
    const double start = gully_seconds();
    GullyTerrain *copy = gully_terrain_read(state->path, NULL, bench_run(trial), NULL, error);
    const double middle = gully_seconds();
    bool ok = copy && gully_terrain_write(copy, state->path, NULL, bench_run(trial), NULL, error);
    const double end = gully_seconds();
    bench_stop(trial, count);
    struct stat status;
    if (ok && stat(state->path, &status) == 0) {
        bench_number(trial, "vertices", count);
        bench_number(trial, "reading_s", middle - start);
        bench_number(trial, "writing_s", end - middle);
        bench_number(trial, "file_bytes_per_vertex", (double)status.st_size / count);
        bench_hash(trial, gully_hash(copy->heights, copy->surface->vertex_count));
    }
    ok = ok && (is_within_a_shade(state->terrain, copy) ||
                GULLY_FAIL(error, GULLY_BAD_DATA, "the heights did not come back"));
    gully_terrain_destroy(copy);
    return ok;
}

static void release(void *user) {
    State *state = user;
    gully_terrain_destroy(state->terrain);
    bench_scratch_remove(state->folder);
}

const BenchWorkload bench_files_workload = {
    .name = "files",
    .summary = "reading a file and writing it again",
    .rate = {"vertices_per_s", "vertices per second"},
    .columns = {{"reading_s", "reading (s)"},
                {"writing_s", "writing and syncing (s)"},
                {"file_bytes_per_vertex", "bytes per vertex"}},
    .state_size = sizeof(State),
    .settings = {{&schema, 0}},
    BENCH_EVERY_STEP};
