/* A workload is one thing to time. It is one file, bench/workloads/NAME.c:
 *
 *     typedef struct State { BenchGround ground; BlurSettings blur; GullyTerrain *terrain; } State;
 *
 *     static bool run(void *user, BenchTrial *trial, GullyError *error) {
 *         State *state = user;
 *         bench_start(trial);
 *         if (!blur(state->terrain, &state->blur, bench_run(trial), error)) return false;
 *         bench_stop(trial, state->terrain->surface->vertex_count);
 *         bench_hash(trial, gully_hash(...));
 *         return is_right(...) || GULLY_FAIL(error, GULLY_BAD_DATA, "the blur moved the mean");
 *     }
 *
 *     const BenchWorkload bench_blur_workload = {
 *         .name = "blur", .summary = "...", .rate = {"cells_per_s", "cells per second"},
 *         .state_size = sizeof(State),
 *         .settings = {{&bench_ground_schema, offsetof(State, ground)},
 *                      {&blur_schema, offsetof(State, blur)}},
 *         .defaults = defaults, .prepare = prepare, .run = run, .release = release};
 *
 * Suites in data/suites/ sweep its settings and draw its columns; see docs/benchmark.md. Every
 * sample is a fresh process: prepare, a run to warm up, runs until the sample is long enough, and
 * release. So a run must leave the state fit to be run again. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <gully/kernel.h>
#include <gully/recipe.h>

typedef struct BenchTrial BenchTrial;

enum { BENCH_MAX_SCHEMAS = 8, BENCH_MAX_COLUMNS = 32 };

typedef struct BenchColumn {
    const char *name;  /* lower case, with underscores */
    const char *title; /* for an axis, with the unit */
} BenchColumn;

/* Each field is a suite key and a CSV column, as are `threads` and `isa`. Fields of the same name
 * and type are set together; a later one of another type is called SCHEMA-NAME. Listing
 * gully_erosion_schema or gully_droplet_schema also brings in the settings that the registry's
 * processes or rules have of their own. */
typedef struct BenchSettings {
    const GullySchema *schema;
    size_t offset; /* within the state */
} BenchSettings;

/* The error's status decides what becomes of the row. GULLY_UNSUPPORTED leaves it out, with a note.
 * GULLY_CANCELLED marks it as over its time budget. Any other marks it invalid, gives it no time,
 * and makes the benchmark fail at its end. */
typedef bool BenchStep(void *state, BenchTrial *trial, GullyError *error);

typedef struct BenchWorkload {
    const char *name, *summary;
    const char *table; /* the CSV's name; NULL takes the workload's */
    BenchColumn rate;  /* work per second: the figure that `gully compare` judges */
    BenchColumn columns[BENCH_MAX_COLUMNS]; /* titles for those of bench_number that are drawn */

    bool one_thread; /* whatever is asked */

    size_t state_size; /* it starts as zeros */
    BenchSettings settings[BENCH_MAX_SCHEMAS];
    void (*defaults)(void *state);

    /* Optional, and quick: called for every configuration before anything runs, where a failure
     * other than GULLY_UNSUPPORTED stops the benchmark. It may put right settings, and those in
     * bench_run(trial), that make no difference; configurations that become equal are run once. */
    BenchStep *check;
    BenchStep *prepare;           /* optional; not timed */
    BenchStep *run;               /* times its work, then validates the result */
    BenchStep *verify;            /* optional; slow checks of the last run, once for each row */
    void (*release)(void *state); /* optional; also called after prepare has failed */
} BenchWorkload;

/* For a workload that has all five functions, named as the members are. */
#define BENCH_EVERY_STEP                                                                           \
    .defaults = defaults, .check = check, .prepare = prepare, .run = run, .release = release

/* The row's threads and instruction set. Between bench_start and bench_stop its callback cancels
 * the job once the time budget is spent. A job that can count the part it did may still call
 * bench_stop and succeed: its row keeps a rate, and is marked. If its first report is of 0 done,
 * the time until then is set-up, of which it is charged only the share that it completed. */
GullyRun *bench_run(BenchTrial *trial);
const GullyRegistry *bench_registry(const BenchTrial *trial);

/* Several pairs in one run add up. `work` is in the unit that the rate counts. */
void bench_start(BenchTrial *trial);
void bench_stop(BenchTrial *trial, double work);
/* In their place, for work that was timed elsewhere, such as in another program. */
void bench_record(BenchTrial *trial, double seconds, double work);
/* For a loop of the workload's own. Once it has said yes, the row is marked. */
bool bench_over_budget(BenchTrial *trial);
/* True for one run of each row: the time for measures and checks that are slow and do not vary. */
bool bench_first_run(const BenchTrial *trial);

/* More columns. A number is the median over the runs that gave it. */
void bench_number(BenchTrial *trial, const char *column, double value);
void bench_text(BenchTrial *trial, const char *column, const char *text);
/* The result's hash. It must be the same in every run, and in rows that differ only in threads and
 * instruction set; otherwise they are invalid. */
void bench_hash(BenchTrial *trial, uint64_t hash);
/* Says that the hash must also match that of the row in which `key` is `value`. */
void bench_same_hash_as(BenchTrial *trial, const char *key, const char *value);
/* Bytes held only for the benchmark's sake, such as a copy of the input, which peak_mb leaves out.
 */
void bench_spare_memory(BenchTrial *trial, double bytes);
/* After bench_stop, if another program did the work: its peak memory, which peak_mb then gives, and
 * the seconds that it waited for a core. */
void bench_program_usage(BenchTrial *trial, double bytes, double waited);

/* The value that `share` (0 to 1) of the values lie below. It sorts them. */
double bench_quantile(double *values, size_t count, double share);

/* `name` itself if it is a file; otherwise beside the suite; otherwise the shipped FOLDER/NAME,
 * with or without `extension`. `folder` may be ".". */
bool bench_find_file(const BenchTrial *trial, const char *folder, const char *name,
                     const char *extension, char path[GULLY_PATH_SIZE], GullyError *error);
/* FOLDER/NAME + ENDING; fails if that is too long. */
bool bench_path(char path[GULLY_PATH_SIZE], const char *folder, const char *name,
                const char *ending, GullyError *error);
/* The same for a recipe, which it loads. */
bool bench_load_recipe(const BenchTrial *trial, const char *name, GullyRecipe *recipe,
                       GullyError *error);
const char *bench_data_folder(const BenchTrial *trial);
/* The folder that holds gully and gully-view. */
const char *bench_program_folder(const BenchTrial *trial);

/* ---- The ground that most workloads start from ---- */

typedef struct BenchGround {
    GullyShape shape;
    int32_t level;         /* the Delaunay shapes get as many points as a plane of this level */
    int32_t columns, rows; /* if not 0, a plane of this size */
    char input[GULLY_PATH_SIZE];  /* a terrain file; at level -1 a plane keeps its own size */
    char recipe[GULLY_PATH_SIZE]; /* without an input; empty is the default recipe */
    bool hills; /* without either: dry fractal hills, on which droplets live out their lives */
    uint64_t terrain_seed;
    double sea;   /* the share of the area to flood: 0 is all land; NaN leaves the sea as it is */
    double voids; /* the share of the vertices to make void, in patches */
} BenchGround;

BenchGround bench_ground_defaults(void);
extern const GullySchema bench_ground_schema;

/* For `check`: fails if a file is missing, or the job would not fit in memory. */
bool bench_ground_check(BenchGround *ground, double bytes_per_vertex, BenchTrial *trial,
                        GullyError *error);
/* For `prepare`. Adds the columns vertices, spacing_m and land_share, and build_s and noise_s or
 * read_s. */
GullyTerrain *bench_ground(const BenchGround *ground, BenchTrial *trial, GullyError *error);

#endif
