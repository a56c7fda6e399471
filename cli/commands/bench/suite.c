#include "cli/commands/bench/suite.h"
#include "bench/pictures.h"
#include "cli/input.h"
#include "cli/state.h"
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *option, *key, *placeholder, *help;
} overrides[] = {
    {"shapes", "shape", "A,B",
     "in place of the suite's: octa, icosa, cube, plane, tin, tin-sphere"},
    {"levels", "level", "0-8", "subdivision levels; -1 keeps an input's own detail"},
    {"rules", "rule", "A,B", "none, dropoff, dropoff-cap, beyer, or all"},
    {"kernels", "kernel", "A,B", "naive, mesh, scalar, simd, openmp, simd-openmp, or all"},
    {"threads", "threads", "1,2", "thread counts; all is 1, 2, 4 and so on up to every core"},
    {"isa", "isa", "A,B", "scalar, sse2, avx2, avx512, neon, or all"},
    {"input", "input", "FILE", "erode this terrain in place of generated ones"},
    {"samples", "samples", "N", "samples of each configuration"},
    {"budget", "budget", "SECONDS", "a run is stopped, and marked, after this long"},
};

void cli_place_options(Cli *cli) {
    cli_plugin_option(cli);
    cli_option(cli, "yardstick", "PROGRAM",
               "a program that prints million steps a second, to time in turn with Gully");
}

bool cli_find_place(Cli *cli, BenchPlace *place, GullyError *error) {
    *place = (BenchPlace){.data_folder = cli_data_folder(cli),
                          .yardstick = cli_value(cli, "yardstick"),
                          .registry = cli_registry(cli),
                          .plugins = cli->plugins};
    if (readlink("/proc/self/exe", place->program, sizeof place->program - 1) < 0)
        return GULLY_FAIL(error, GULLY_SYSTEM, "cannot find this program: /proc is not mounted");
    memcpy(place->program_folder, place->program, sizeof place->program_folder);
    *strrchr(place->program_folder, '/') = '\0';
    return !place->yardstick || access(place->yardstick, X_OK) == 0 ||
           GULLY_FAIL(error, GULLY_SYSTEM, "there is no program %s", place->yardstick);
}

void cli_suite_options(Cli *cli) {
    for (size_t k = 0; k < GULLY_COUNT(overrides); k++)
        cli_option(cli, overrides[k].option, overrides[k].placeholder, overrides[k].help);
    cli_option(cli, "set", "KEY=VALUES",
               "any other key of the suite's experiments; may be repeated");
    cli_option(cli, "experiments", "A,B", "run only these experiments of the suite");
    cli_option(cli, "label", "TEXT", "the label of rows whose experiment gives none");
    cli_option(cli, "machine", "NAME", "what to call this machine in the results");
    cli_place_options(cli);
}

bool cli_sweep_given(const Cli *cli) {
    bool given = cli_given(cli, "set");
    for (size_t k = 0; k < GULLY_COUNT(overrides); k++)
        given = given || (cli_given(cli, overrides[k].option) &&
                          !gully_schema_find(&bench_protocol_schema, overrides[k].key));
    return given && !cli_given(cli, "experiments");
}

static bool keep_experiments(cJSON *suite, const char *text, GullyError *error) {
    cJSON *names = record_split(text, ","), *all = record_get(suite, "experiments");
    cJSON *kept = cJSON_CreateArray();
    char known[GULLY_PATH_SIZE] = "";
    BENCH_EACH(experiment, all) {
        record_append(known, sizeof known, ", ", record_text(experiment, "name"));
        if (record_lists(names, record_text(experiment, "name")))
            cJSON_AddItemToArray(kept, cJSON_Duplicate(experiment, true));
    }
    bool ok = true;
    BENCH_EACH(name, names) {
        ok =
            ok && (record_find(all, "name", name->valuestring) ||
                   GULLY_FAIL(error, GULLY_INVALID, "there is no experiment '%s'; the suite has %s",
                              name->valuestring, known));
    }
    record_set(suite, "experiments", kept);
    cJSON_DeleteItemFromObjectCaseSensitive(suite, "pictures");
    cJSON_Delete(names);
    return ok;
}

/* Keeps the experiments that can take an input, less the keys that it replaces. */
static void keep_readers(cJSON *suite) {
    cJSON *kept = cJSON_CreateArray();
    BENCH_EACH(experiment, record_get(suite, "experiments")) {
        if (!bench_field_find(bench_workload_find(record_text(experiment, "workload"), NULL),
                              "input", NULL))
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(record_get(experiment, "keys"), "hills");
        cJSON_DeleteItemFromObjectCaseSensitive(record_get(experiment, "keys"), "recipe");
        cJSON_AddItemToArray(kept, cJSON_Duplicate(experiment, true));
    }
    if (record_first(kept))
        record_set(suite, "experiments", kept);
    else
        cJSON_Delete(kept);
}

static bool override(cJSON *suite, const char *option, const char *key, const char *values,
                     const BenchPlace *place, GullyError *error) {
    /* The pictures show the suite as it was written. */
    if (!gully_schema_find(&bench_protocol_schema, key))
        cJSON_DeleteItemFromObjectCaseSensitive(suite, "pictures");
    return bench_suite_override(suite, key, values, place, error) ||
           GULLY_FAIL(error, error->status, "--%s: %s", option, error->message);
}

static bool apply_options(Cli *cli, cJSON *suite, const BenchPlace *place, GullyError *error) {
    const char *text = cli_value(cli, "experiments");
    if (text && !keep_experiments(suite, text, error)) return false;
    /* A file is taken as it is, unless it is asked to be a planet or another size. */
    if (cli_given(cli, "input")) {
        keep_readers(suite);
        if (!cli_given(cli, "shapes")) bench_suite_override(suite, "shape", "plane", place, NULL);
        if (!cli_given(cli, "levels")) bench_suite_override(suite, "level", "-1", place, NULL);
    }
    for (size_t k = 0; k < GULLY_COUNT(overrides); k++)
        if ((text = cli_value(cli, overrides[k].option)) &&
            !override(suite, overrides[k].option, overrides[k].key, text, place, error))
            return false;
    for (int32_t k = 0; (text = cli_value_at(cli, "set", k)); k++) {
        char key[GULLY_NAME_SIZE];
        const char *sign = strchr(text, '=');
        if (!sign)
            return GULLY_FAIL(error, GULLY_INVALID, "--set needs KEY=VALUES, not '%s'", text);
        snprintf(key, sizeof key, "%.*s", (int)(sign - text), text);
        if (!override(suite, "set", key, sign + 1, place, error)) return false;
    }
    BENCH_EACH(experiment, cli_given(cli, "label") ? record_get(suite, "experiments") : NULL) {
        if (!record_get(experiment, "label"))
            record_set_text(experiment, "label", cli_value(cli, "label"));
    }
    return true;
}

/* A file that cannot be read should stop the run now, not spoil its rows one by one. */
static bool check_inputs(const cJSON *plan, BenchPlace place, GullyError *error) {
    cJSON *seen = cJSON_CreateArray();
    bool ok = true;
    BENCH_EACH(configuration, plan) {
        const char *name = record_text(record_get(configuration, "settings"), "input");
        char path[GULLY_PATH_SIZE];
        place.suite_folder = record_text(configuration, "folder");
        if (!ok || !*name || !bench_locate(&place, ".", name, "", path) || record_lists(seen, path))
            continue;
        record_list(seen, path);
        GullyTerrain *terrain = gully_terrain_read(path, NULL, NULL, NULL, error);
        ok = terrain;
        gully_terrain_destroy(terrain);
    }
    cJSON_Delete(seen);
    return ok;
}

bool cli_plan_sweep(Cli *cli, const char *name, BenchSweep *sweep, GullyError *error) {
    char path[GULLY_PATH_SIZE];
    sweep->run = cli_run(cli);
    sweep->machine_name = cli_value(cli, "machine");
    if (!(sweep->notes = gully_allocate(1, sizeof *sweep->notes, error)) ||
        !cli_find_data(cli, "suites", name, ".ini", path, error) ||
        !(sweep->suite = bench_suite_read(path, sweep->place, error)) ||
        !apply_options(cli, sweep->suite, sweep->place, error) ||
        !bench_write_pictures(sweep->suite, sweep->place, NULL, NULL, error) ||
        !(sweep->plan = bench_plan(sweep->suite, sweep->place, sweep->shard, sweep->notes, error)))
        return false;
    if (record_first(sweep->plan) || record_get(sweep->suite, "pictures") || sweep->shard.count > 1)
        return check_inputs(sweep->plan, *sweep->place, error);
    const bool explained = sweep->notes->count;
    sweep->notes->count = 0;
    return GULLY_FAIL(error, explained ? GULLY_UNSUPPORTED : GULLY_INVALID,
                      "nothing is left to measure%s%s", explained ? "; " : "",
                      sweep->notes->lines[0]);
}

void cli_release_sweep(Cli *cli, BenchSweep *sweep) {
    if (sweep->notes) cli_show_notes(cli, sweep->notes);
    gully_free(sweep->notes);
    cJSON_Delete(sweep->suite);
    cJSON_Delete(sweep->plan);
}
