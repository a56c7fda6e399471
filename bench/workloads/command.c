/* A whole command, as a user waits for it: starting up, reading, working and writing. */
#include "bench/harness/ground.h"
#include "bench/harness/programs.h"
#include "bench/harness/scratch.h"
#include <gully/io.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Each job's name, command, further options, and the file or folder that it writes. */
#define JOBS(JOB)                                                                                  \
    JOB("generate", "generate", "-o", "out.gully")                                                 \
    JOB("droplets", "erode", "--process droplets -o", "out.gully")                                 \
    JOB("rivers", "erode", "--process rivers -o", "out.gully")                                     \
    JOB("talus", "erode", "--process talus -o", "out.gully")                                       \
    JOB("landscape", "erode", "-o", "out.gully")                                                   \
    JOB("info", "info", "", NULL)                                                                  \
    JOB("quality", "info", "--quality", NULL)                                                      \
    JOB("world", "world", "--out", "world")                                                        \
    JOB("gully", "convert", "-o", "out.gully")                                                     \
    JOB("png", "convert", "-o", "out.png")                                                         \
    JOB("tif", "convert", "-o", "out.tif")                                                         \
    JOB("exr", "convert", "-o", "out.exr")                                                         \
    JOB("pgm", "convert", "-o", "out.pgm")                                                         \
    JOB("r16", "convert", "-o", "out.r16")                                                         \
    JOB("asc", "convert", "-o", "out.asc")                                                         \
    JOB("relief", "convert", "--layer relief -o", "out.png")                                       \
    JOB("normal", "convert", "--layer normal -o", "out.png")                                       \
    JOB("tiles", "convert", "--tile 257 -o", "out.png")                                            \
    JOB("unity", "convert", "--for unity -o", "out.raw")                                           \
    JOB("glb", "convert", "-o", "out.glb")                                                         \
    JOB("obj", "convert", "-o", "out.obj")                                                         \
    JOB("ply", "convert", "-o", "out.ply")                                                         \
    JOB("geojson", "convert", "-o", "out.geojson")                                                 \
    JOB("cube-map", "convert", "--projection cube -o", "out.png")                                  \
    JOB("pyramid", "convert", "-o", "out.pyramid")                                                 \
    JOB("view", NULL, "--frames 4 --window 480,270 --drops 1000 --screenshot", "out.png")

typedef struct Job {
    const char *command; /* NULL for gully-view */
    const char *options, *output;
} Job;

#define NAME_OF(name, ...) name,
#define JOB_OF(name, ...) {__VA_ARGS__},
static const char *const job_names[] = {JOBS(NAME_OF) NULL};
static const Job jobs[] = {JOBS(JOB_OF)};

enum { MAX_ARGUMENTS = 32, BYTES_PER_VERTEX = 8 };

typedef struct State {
    BenchGround ground;
    int32_t job;
    double scale;
    char program[GULLY_PATH_SIZE], folder[GULLY_PATH_SIZE];
    char input[GULLY_PATH_SIZE], output[GULLY_PATH_SIZE];
    double vertices;
} State;

static const GullyField fields[] = {
    GULLY_CHOICE(State, job, "job", job_names,
                 "a command, a process to erode with, or what to convert to"),
    GULLY_RANGE(State, scale, "scale", REAL, 0.01, 1000,
                "multiplies the vertices of a plane given by its columns and rows"),
};
static const GullySchema schema = {"command", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->ground = bench_ground_defaults();
    state->scale = 1;
}

static bool generates(const State *state) { return strcmp(job_names[state->job], "generate") == 0; }

static BenchGround scaled_ground(const State *state) {
    BenchGround ground = state->ground;
    ground.columns = (int32_t)lround(ground.columns * sqrt(state->scale));
    ground.rows = (int32_t)lround(ground.rows * sqrt(state->scale));
    return ground;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    BenchGround *ground = &state->ground;
    if (!bench_ground_check(ground, BYTES_PER_VERTEX * state->scale, trial, error)) return false;
    if (!ground->columns) state->scale = 1;
    if (generates(state) &&
        (*ground->input || ground->hills || !isnan(ground->sea) || ground->voids > 0))
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "generate takes its ground from a recipe alone");
    if (!jobs[state->job].command) return bench_find_viewer(trial, state->program, error);
    return bench_path(state->program, bench_program_folder(trial), "gully", "", error);
}

/* The input of `generate` is a recipe; that of every other job is a terrain. */
static bool write_input(State *state, BenchTrial *trial, GullyError *error) {
    const BenchGround ground = scaled_ground(state);
    if (generates(state)) {
        GullyRecipe *recipe = bench_ground_recipe(&ground, trial, error);
        const bool ok = recipe && gully_recipe_save(state->input, recipe, error);
        gully_free(recipe);
        state->vertices = bench_ground_vertices(&ground);
        bench_number(trial, "vertices", state->vertices);
        return ok;
    }
    GullyTerrain *terrain = bench_ground(&ground, trial, error);
    if (!terrain) return false;
    state->vertices = terrain->surface->vertex_count;
    const bool ok = gully_terrain_write(terrain, state->input, NULL, bench_run(trial), NULL, error);
    gully_terrain_destroy(terrain);
    return ok;
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    const char *output = jobs[state->job].output;
    return bench_scratch_create(state->folder, error) &&
           bench_path(state->input, state->folder, "in", generates(state) ? ".ini" : ".gully",
                      error) &&
           (!output || bench_path(state->output, state->folder, output, "", error)) &&
           write_input(state, trial, error);
}

/* The hash that the command prints, and the bytes of its output where that is one file. A
 * screenshot is left out, as it shows the frame rate. */
static bool hash_result(const State *state, BenchCells result, BenchTrial *trial,
                        GullyError *error) {
    uint64_t hash = strtoull(cells_get(result, "hash").text, NULL, 16);
    struct stat status;
    if (jobs[state->job].command && stat(state->output, &status) == 0 && S_ISREG(status.st_mode) &&
        !hash_file(state->output, &hash, error))
        return false;
    bench_hash(trial, hash);
    return true;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    const Job *job = &jobs[state->job];
    BenchArena arena = {0};
    const char *options =
        arena_format(&arena, "--json --threads %d --isa %s %s", bench_run(trial)->threads,
                     gully_isa_names[bench_run(trial)->isa], job->options);
    const BenchNames words = names_split(&arena, options, " ");
    const char *arguments[MAX_ARGUMENTS] = {state->program, job->command};
    size_t count = job->command ? 2 : 1;
    arguments[count++] = state->input;
    BENCH_EACH(word, words) arguments[count++] = *word;
    if (job->output) arguments[count] = state->output;

    /* A share done above 0 keeps the first wait from being taken for set-up. */
    const BenchCall call = {.arguments = arguments, .run = bench_run(trial), .done = 0.5};
    BenchOutcome outcome;
    BenchCells result;
    bench_start(trial);
    bool ok = bench_call_for_result(&arena, &call, &outcome, &result, error);
    bench_stop(trial, state->vertices);
    if (ok) {
        bench_program_usage(trial, outcome.peak_memory, outcome.waited);
        bench_number(trial, "cpu_s", outcome.cpu_seconds);
        ok = hash_result(state, result, trial, error);
    }
    arena_release(&arena);
    return ok;
}

static void release(void *user) { bench_scratch_remove(((State *)user)->folder); }

const BenchWorkload bench_command_workload = {
    .name = "command",
    .summary = "a whole run of gully or gully-view, with its files",
    .rate = {"vertices_per_s", "vertices per second"},
    .columns = {{"cpu_s", "processor time (s)"}},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(State, ground)}, {&schema, 0}},
    BENCH_EVERY_STEP};
