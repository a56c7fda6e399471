/* Frames drawn by gully-view. Each waits for its rain, so that none of the cost is hidden. */
#include "bench/programs.h"
#include <gully/recipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Rendered {
    char scene[GULLY_NAME_SIZE], drops[GULLY_NAME_SIZE];
    GullyShape shape;
    int32_t level, frames;
    double window[2], triangle;
    bool shadows, against_dry;
} Rendered;

static const GullyField fields[] = {
    GULLY_FIELD(Rendered, scene, "scene", NAME, "orbit or walk"),
    GULLY_CHOICE(Rendered, shape, "shape", gully_shape_names, "the surface"),
    GULLY_RANGE(Rendered, level, "level", INT, 0, GULLY_MAX_LEVEL, "subdivisions"),
    GULLY_FIELD(Rendered, drops, "drops", NAME, "none, a number of live drops, or full"),
    GULLY_RANGE(Rendered, frames, "frames", INT, 2, 1e6, "frames drawn; the first is not timed"),
    GULLY_RANGE(Rendered, window, "window", PAIR, 64, 16384, "width and height, in pixels"),
    GULLY_RANGE(Rendered, triangle, "triangle", REAL, 1, 16, "pixels that a triangle may span"),
    GULLY_FIELD(Rendered, shadows, "shadows", BOOL, "the ground casts shadows"),
    GULLY_FIELD(Rendered, against_dry, "against-dry", BOOL,
                "also draw the frames dry, for share_of_dry"),
};
static const GullySchema schema = {"rendered", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    *(Rendered *)user = (Rendered){.scene = "orbit",
                                   .drops = "none",
                                   .shape = GULLY_CUBE,
                                   .level = 6,
                                   .frames = 30,
                                   .window = {1280, 720},
                                   .triangle = 10};
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    (void)user;
    char path[GULLY_PATH_SIZE];
    return bench_find_viewer(trial, path, error);
}

/* The viewer's result, to release with cJSON_Delete. */
static cJSON *view(const Rendered *state, const char *drops, BenchTrial *trial, GullyError *error) {
    char path[GULLY_PATH_SIZE], level[16], frames[16], window[32], triangle[32], threads[16];
    if (!bench_find_viewer(trial, path, error)) return NULL;
    const GullyRun *run = bench_run(trial);
    snprintf(level, sizeof level, "%d", state->level);
    snprintf(frames, sizeof frames, "%d", state->frames);
    snprintf(window, sizeof window, "%.0f,%.0f", state->window[0], state->window[1]);
    snprintf(triangle, sizeof triangle, "%g", state->triangle);
    snprintf(threads, sizeof threads, "%d", gully_run_threads(run));
    // clang-format off
    const char *const arguments[] = {
        path, "--json", "--scene", state->scene, "--shape", gully_shape_names[state->shape],
        "--level", level, "--frames", frames, "--window", window, "--triangle", triangle,
        "--threads", threads, "--isa", gully_isa_names[run->isa],
        state->shadows ? "--shadows" : "--no-shadows",
        strcmp(drops, "none") == 0 ? NULL : "--drops", drops, NULL};
    // clang-format on
    BenchOutcome outcome;
    return bench_call_for_result(&(BenchCall){.arguments = arguments}, &outcome, error);
}

static bool compare_with_dry(const Rendered *state, const cJSON *wet, BenchTrial *trial,
                             GullyError *error) {
    cJSON *dry = view(state, "none", trial, error);
    if (!dry) return false;
    bench_number(trial, "share_of_dry", record_number(wet, "fps") / record_number(dry, "fps"));
    cJSON_Delete(dry);
    return true;
}

/* The same droplets on the same planet, in one call to the batch kernel. */
static bool compare_with_batch(const Rendered *state, const cJSON *viewed, BenchTrial *trial,
                               GullyError *error) {
    GullyRecipe *recipe = gully_allocate(1, sizeof *recipe, error);
    if (!recipe) return false;
    *recipe = gully_recipe_defaults();
    recipe->terrain.shape = state->shape;
    recipe->terrain.level = state->level;
    recipe->droplets.rain = record_number(viewed, "droplets") / record_number(viewed, "vertices");
    GullyTerrain *terrain = gully_generate(recipe, bench_run(trial), error);
    GullyLedger ledger = {0};
    const double start = gully_seconds();
    const bool eroded = terrain && gully_erode_droplets(terrain, &recipe->droplets, NULL,
                                                        bench_run(trial), &ledger, error);
    const double batch = (gully_seconds() - start) / (double)ledger.steps;
    const double live = (record_number(viewed, "simulate_s") + record_number(viewed, "prepare_s")) /
                        record_number(viewed, "steps");
    if (eroded) bench_number(trial, "cost_over_batch", live / batch);
    gully_terrain_destroy(terrain);
    gully_free(recipe);
    return eroded;
}

static bool judge(const Rendered *state, const cJSON *result, BenchTrial *trial,
                  GullyError *error) {
    const char *hash = record_text(result, "hash");
    const bool raining = strcmp(state->drops, "none") != 0;
    if (!*hash || raining != (record_number(result, "steps") > 0))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "the viewer's rain was not as asked");
    bench_record(trial, (state->frames - 1) / record_number(result, "fps"), state->frames - 1);
    bench_hash(trial, strtoull(hash, NULL, 16));
    bench_text(trial, "renderer", record_text(result, "renderer"));
    static const char *const copied[] = {"vertices",  "steps",    "simulate_s",
                                         "prepare_s", "upload_s", "slowest_frame_ms"};
    for (size_t k = 0; k < GULLY_COUNT(copied); k++)
        bench_number(trial, copied[k], record_number(result, copied[k]));
    return (!state->against_dry || compare_with_dry(state, result, trial, error)) &&
           (strcmp(state->drops, "full") != 0 || compare_with_batch(state, result, trial, error));
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const Rendered *state = user;
    cJSON *result = view(state, state->drops, trial, error);
    const bool valid = result && judge(state, result, trial, error);
    cJSON_Delete(result);
    return valid;
}

const BenchWorkload bench_rendered_workload = {
    .name = "rendered",
    .summary = "frames drawn by gully-view, dry or in the rain",
    .rate = {"fps", "rendered frames per second"},
    .columns = {{"share_of_dry", "FPS in the rain over FPS dry"},
                {"cost_over_batch", "time for a step, over the batch kernel's"},
                {"slowest_frame_ms", "slowest frame (ms)"}},
    .state_size = sizeof(Rendered),
    .settings = {{&schema, 0}},
    .defaults = defaults,
    .check = check,
    .run = run};
