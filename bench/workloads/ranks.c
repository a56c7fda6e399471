/* gully-mpi refine under mpirun, for strong and weak scaling. */
#include "bench/harness/programs.h"
#include "bench/harness/scratch.h"
#include <gully/io.h>
#include <stdlib.h>
#include <unistd.h>

enum { BYTES_PER_VERTEX = 64, MAX_RANKS = 1 << 20 };

typedef struct State {
    BenchGround ground;
    int32_t ranks, by, cores;
    bool weak;
    char program[GULLY_PATH_SIZE], folder[GULLY_PATH_SIZE];
    char input[GULLY_PATH_SIZE], output[GULLY_PATH_SIZE];
} State;

static const GullyField fields[] = {
    GULLY_RANGE(State, ranks, "ranks", INT, 1, MAX_RANKS, "MPI ranks, each with `threads` threads"),
    GULLY_RANGE(State, by, "by", INT, 1, 20, "doublings"),
    GULLY_FIELD(State, weak, "weak", BOOL, "each rank adds `rows` to a plane, and so adds work"),
    GULLY_RANGE(State, cores, "cores", INT, 0, MAX_RANKS,
                "the cores that mpirun can reach; 0 is this machine's"),
};
static const GullySchema schema = {"ranks", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->ground = bench_ground_defaults();
    state->ranks = 1;
    state->by = 3;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    if (!bench_ground_check(&state->ground, BYTES_PER_VERTEX * (state->weak ? state->ranks : 1.0),
                            trial, error) ||
        !bench_path(state->program, bench_program_folder(trial), "gully-mpi", "", error))
        return false;
    if (state->weak && !state->ground.rows)
        return GULLY_FAIL(error, GULLY_INVALID, "weak scaling needs columns and rows");
    if (access(state->program, X_OK) != 0)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "gully-mpi is not built; it needs MPI");
    const int32_t cores = state->cores ? state->cores : gully_run_threads(NULL);
    return state->ranks <= cores / gully_run_threads(bench_run(trial)) ||
           GULLY_FAIL(error, GULLY_UNSUPPORTED,
                      "its ranks need more than %d cores; on a cluster, give --set cores=N", cores);
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    BenchGround ground = state->ground;
    if (state->weak) ground.rows = (ground.rows - 1) * state->ranks + 1;
    GullyTerrain *terrain = bench_ground(&ground, trial, error);
    const bool ok = terrain && bench_scratch_create(state->folder, error) &&
                    bench_path(state->input, state->folder, "in.gully", "", error) &&
                    bench_path(state->output, state->folder, "out",
                               terrain->surface->radius > 0 ? ".pyramid" : ".tif", error) &&
                    gully_terrain_write(terrain, state->input, NULL, bench_run(trial), NULL, error);
    gully_terrain_destroy(terrain);
    return ok;
}

static double number_in(BenchCells result, const char *key) {
    return strtod(cells_get(result, key).text, NULL);
}

static void add_phases(BenchTrial *trial, BenchCells result, double seconds) {
    const double plan = number_in(result, "read_seconds") + number_in(result, "prepare_seconds");
    const double pieces = number_in(result, "seconds"),
                 finish = number_in(result, "finish_seconds");
    bench_number(trial, "launch_s", seconds - plan - pieces - finish);
    bench_number(trial, "plan_s", plan);
    bench_number(trial, "pieces_s", pieces);
    bench_number(trial, "write_s", number_in(result, "write_seconds"));
    bench_number(trial, "finish_s", finish);
    bench_number(trial, "busy_share", number_in(result, "busy_share"));
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    BenchArena arena = {0};
    /* Unbound, a lone rank would write on a second core. */
    // clang-format off
    const char *arguments[] = {
        "mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "--oversubscribe",
        "--bind-to", "hwthread:overload-allowed",
        "--map-by", arena_format(&arena, "slot:PE=%d", bench_run(trial)->threads),
        "-np", arena_format(&arena, "%d", state->ranks),
        state->program, "refine", state->input, "--json", "-o", state->output,
        "--by", arena_format(&arena, "%d", state->by),
        "--threads", arena_format(&arena, "%d", bench_run(trial)->threads),
        "--isa", gully_isa_names[bench_run(trial)->isa], NULL};
    // clang-format on
    /* A share done above 0 keeps the first wait from being taken for set-up. */
    const BenchCall call = {.arguments = arguments, .run = bench_run(trial), .done = 0.5};
    BenchOutcome outcome;
    BenchCells result;
    unlink(state->output);
    const double start = gully_seconds();
    bench_start(trial);
    const bool ok = bench_call_for_result(&arena, &call, &outcome, &result, error);
    if (ok) {
        bench_stop(trial, number_in(result, "samples"));
        bench_program_usage(trial, outcome.peak_memory, 0);
        bench_number(trial, "cpu_s", outcome.cpu_seconds);
        add_phases(trial, result, gully_seconds() - start);
        bench_hash(trial, strtoull(cells_get(result, "hash").text, NULL, 16));
        if (!state->weak) bench_same_hash_as(trial, "ranks", "1");
    }
    arena_release(&arena);
    return ok;
}

static void release(void *user) { bench_scratch_remove(((State *)user)->folder); }

const BenchWorkload bench_ranks_workload = {
    .name = "ranks",
    .summary = "a whole run of gully-mpi refine, by phase",
    .rate = {"samples_per_s", "samples per second"},
    .columns = {{"cpu_s", "processor time on this machine (s)"},
                {"launch_s", "starting and ending (s)"},
                {"plan_s", "reading and planning (s)"},
                {"pieces_s", "making and storing pieces (s)"},
                {"finish_s", "finishing the file (s)"},
                {"write_s", "rank 0's writing, among the pieces (s)"},
                {"busy_share", "share of the pieces' time that threads were busy"}},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(State, ground)}, {&schema, 0}},
    BENCH_EVERY_STEP};
