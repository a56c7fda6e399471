/* Frames drawn by gully-view. Each waits for its rain, so that none of the cost is hidden. */
#include "bench/harness/programs.h"
#include <gully/recipe.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Rendered {
    char scene[GULLY_NAME_SIZE], drops[GULLY_NAME_SIZE], rule[GULLY_NAME_SIZE];
    GullyShape shape;
    int32_t level, frames;
    double window[2], triangle;
    bool shadows, against_dry;
    char program[GULLY_PATH_SIZE];
    BenchArena arena;
} Rendered;

static const GullyField fields[] = {
    GULLY_FIELD(Rendered, scene, "scene", NAME, "orbit or walk"),
    GULLY_CHOICE(Rendered, shape, "shape", gully_shape_names, "the surface"),
    GULLY_RANGE(Rendered, level, "level", INT, 0, GULLY_MAX_LEVEL, "subdivisions"),
    GULLY_FIELD(Rendered, drops, "drops", NAME, "none, a number of live drops, or full"),
    GULLY_FIELD(Rendered, rule, "rule", NAME, "the physics of the drops"),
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
                                   .rule = "beyer",
                                   .shape = GULLY_CUBE,
                                   .level = 6,
                                   .frames = 30,
                                   .window = {1280, 720},
                                   .triangle = 10};
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    Rendered *state = user;
    if (!gully_rule_find(bench_registry(trial), state->rule, error)) return false;
    if (!gully_is_standard(state->rule))
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "drawn frames take only the built-in rules");
    if (text_is(state->drops, "none")) snprintf(state->rule, sizeof state->rule, "beyer");
    return bench_find_viewer(trial, state->program, error);
}

static bool view(Rendered *state, const char *drops, BenchTrial *trial, BenchCells *result,
                 GullyError *error) {
    BenchArena *arena = &state->arena;
    const GullyRun *run = bench_run(trial);
    // clang-format off
    const char *const arguments[] = {
        state->program, "--json", "--scene", state->scene, "--shape", gully_shape_names[state->shape],
        "--level", arena_format(arena, "%d", state->level),
        "--frames", arena_format(arena, "%d", state->frames),
        "--window", arena_format(arena, "%.0f,%.0f", state->window[0], state->window[1]),
        "--triangle", arena_format(arena, "%g", state->triangle),
        "--threads", arena_format(arena, "%d", gully_run_threads(run)),
        "--isa", gully_isa_names[run->isa], state->shadows ? "--shadows" : "--no-shadows",
        text_is(drops, "none") ? NULL : "--drops", drops, "--rule", state->rule, NULL};
    // clang-format on
    BenchOutcome outcome;
    return bench_call_for_result(arena, &(BenchCall){.arguments = arguments}, &outcome, result,
                                 error);
}

/* The same droplets on the same planet, in one call to the batch kernel. */
static bool compare_with_batch(const Rendered *state, BenchCells viewed, BenchTrial *trial,
                               GullyError *error) {
    GullyRecipe *recipe = gully_allocate(1, sizeof *recipe, error);
    if (!recipe) return false;
    *recipe = gully_recipe_defaults();
    recipe->terrain.shape = state->shape;
    recipe->terrain.level = state->level;
    memcpy(recipe->droplets.rule, state->rule, sizeof state->rule);
    recipe->droplets.rain =
        cells_get(viewed, "droplets").number / cells_get(viewed, "vertices").number;
    GullyTerrain *terrain = gully_generate(recipe, bench_run(trial), error);
    GullyLedger ledger = {0};
    const double start = gully_seconds();
    const bool eroded = terrain && gully_erode_droplets(terrain, &recipe->droplets, NULL,
                                                        bench_run(trial), &ledger, error);
    const double batch = (gully_seconds() - start) / (double)ledger.steps;
    const double live =
        (cells_get(viewed, "simulate_s").number + cells_get(viewed, "prepare_s").number) /
        cells_get(viewed, "steps").number;
    if (eroded) bench_number(trial, "cost_over_batch", live / batch);
    gully_terrain_destroy(terrain);
    gully_free(recipe);
    return eroded;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    Rendered *state = user;
    BenchCells result, dry;
    if (!view(state, state->drops, trial, &result, error)) return false;
    const char *hash = cells_get(result, "hash").text;
    const bool raining = strcmp(state->drops, "none") != 0;
    if (!*hash || raining != (cells_get(result, "steps").number > 0))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "the viewer's rain was not as asked");
    bench_record(trial, (state->frames - 1) / cells_get(result, "fps").number, state->frames - 1);
    bench_hash(trial, strtoull(hash, NULL, 16));
    bench_text(trial, "renderer", cells_get(result, "renderer").text);
    static const char *const copied[] = {"vertices",  "steps",    "simulate_s",
                                         "prepare_s", "upload_s", "slowest_frame_ms"};
    for (size_t k = 0; k < GULLY_COUNT(copied); k++)
        bench_number(trial, copied[k], cells_get(result, copied[k]).number);
    if (state->against_dry) {
        if (!view(state, "none", trial, &dry, error)) return false;
        bench_number(trial, "share_of_dry",
                     cells_get(result, "fps").number / cells_get(dry, "fps").number);
    }
    return !text_is(state->drops, "full") || compare_with_batch(state, result, trial, error);
}

static void release(void *user) { arena_release(&((Rendered *)user)->arena); }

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
    .run = run,
    .release = release};
