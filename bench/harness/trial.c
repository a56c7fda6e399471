/* The list of workloads, and their settings by name. */
#include "bench/harness/trial.h"
#include <stdio.h>
#include <sys/stat.h>

#define ENTRY(name) extern const BenchWorkload bench_##name##_workload;
#include "workloads.h"
#undef ENTRY

const BenchWorkload *const bench_workloads[] = {
#define ENTRY(name) &bench_##name##_workload,
#include "workloads.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
    NULL};

const BenchWorkload *bench_workload_find(const char *name, GullyError *error) {
    for (const BenchWorkload *const *workload = bench_workloads; *workload; workload++)
        if (text_is((*workload)->name, name)) return *workload;
#define ENTRY(name) ", " #name
    static const char list[] =
#include "workloads.h" // NOLINT(readability-duplicate-include)
        ;
#undef ENTRY
    gully_set_error(error, GULLY_INVALID, "unknown workload '%s'; there are %s", name, list + 2);
    return NULL;
}

/* The workload's schemas, then the run's. */
static const GullySchema *schema_at(const BenchWorkload *workload, size_t index) {
    size_t count = 0;
    while (count < BENCH_MAX_SCHEMAS && workload->settings[count].schema) count++;
    return index < count    ? workload->settings[index].schema
           : index == count ? &gully_run_schema
                            : NULL;
}

static void *settings_at(const BenchTrial *trial, size_t index) {
    return schema_at(trial->workload, index) == &gully_run_schema
               ? (void *)&trial->run
               : (char *)trial->state + trial->workload->settings[index].offset;
}

const GullyField *bench_field_at(const BenchWorkload *workload, size_t index) {
    const GullySchema *schema = NULL;
    for (size_t k = 0; (schema = schema_at(workload, k)); k++) {
        if (index < schema->count) return &schema->fields[index];
        index -= schema->count;
    }
    return NULL;
}

const GullyField *bench_field_find(const BenchWorkload *workload, const char *key,
                                   GullyError *error) {
    const GullySchema *schema = NULL;
    for (size_t k = 0; (schema = schema_at(workload, k)); k++)
        if (gully_schema_find(schema, key)) return gully_schema_find(schema, key);
    BenchArena arena = {0};
    BenchNames names = {0};
    for (size_t k = 0; bench_field_at(workload, k); k++)
        *BENCH_ADD(&arena, names) = bench_field_at(workload, k)->name;
    names_unknown(names, arena_format(&arena, "the workload %s has no key", workload->name), key,
                  error);
    arena_release(&arena);
    return NULL;
}

void bench_add_titles(BenchArena *arena, const BenchWorkload *workload, BenchCells *titles) {
    static const BenchColumn common[] = {
        {"level", "subdivision level"},
        {"isa", "instruction set"},
        {"vertices", "vertices"},
        {"land_share", "share of land"},
        {"build_s", "building the surface (s)"},
        {"noise_s", "noise (s)"},
        {"read_s", "reading the input (s)"},
        {"seconds", "time (s)"},
        {"peak_mb", "peak memory (MB)"},
        {"bytes_per_vertex", "peak memory (bytes per vertex)"},
        {"hash", "hash"},
        {"label", ""},
        {"experiment", ""},
        {"workload", "workload"},
        {"status", "status"},
        {"machine", "machine"},
        {"commit", "commit"},
    };
    char column[GULLY_NAME_SIZE];
    const GullyField *field = NULL;
    for (size_t k = 0; (field = bench_field_at(workload, k)); k++)
        if (!BENCH_FIND(*titles, text_column(field->name, column)))
            cells_set_text(arena, titles, column, field->name);
    for (size_t k = 0; k < GULLY_COUNT(common); k++)
        cells_set_text(arena, titles, common[k].name, common[k].title);
    for (size_t k = 0; k < BENCH_MAX_COLUMNS && workload->columns[k].name; k++)
        cells_set_text(arena, titles, workload->columns[k].name, workload->columns[k].title);
    cells_set_text(arena, titles, workload->rate.name, workload->rate.title);
}

static bool set_key(BenchTrial *trial, const char *key, const char *text, GullyError *error) {
    const GullySchema *schema = NULL;
    for (size_t k = 0; (schema = schema_at(trial->workload, k)); k++) {
        const GullyField *field = gully_schema_find(schema, key);
        if (field && !gully_field_parse(field, settings_at(trial, k), text, error)) return false;
    }
    return bench_field_find(trial->workload, key, error);
}

bool bench_trial_open(BenchTrial *trial, const BenchWorkload *workload, BenchCells asked,
                      const BenchPlace *place, GullyError *error) {
    *trial = (BenchTrial){.workload = workload,
                          .place = place,
                          .state = gully_allocate(1, workload->state_size, error),
                          .started = (double)NAN,
                          .budget = HUGE_VAL};
    if (!trial->state) return false;
    if (workload->defaults) workload->defaults(trial->state);
    BENCH_EACH(item, asked)
        if (!set_key(trial, item->name, item->text, error)) return false;
    return true;
}

bool bench_trial_check(BenchTrial *trial, GullyError *error) {
    if (trial->workload->check && !trial->workload->check(trial->state, trial, error)) return false;
    if (!gully_run_check(&trial->run, error)) return false;
    trial->run.threads = gully_run_threads(&trial->run);
    trial->run.isa = gully_run_isa(&trial->run);
    return true;
}

BenchCells bench_trial_settings(BenchArena *arena, const BenchTrial *trial) {
    BenchCells settings = {0};
    const GullySchema *schema = NULL;
    for (size_t k = 0; (schema = schema_at(trial->workload, k)); k++)
        cells_save(arena, &settings, schema, settings_at(trial, k));
    return settings;
}

void bench_trial_close(BenchTrial *trial) {
    gully_free(trial->state);
    arena_release(&trial->arena);
}

GullyRun *bench_run(BenchTrial *trial) { return &trial->run; }
const GullyRegistry *bench_registry(const BenchTrial *trial) { return trial->place->registry; }
const char *bench_data_folder(const BenchTrial *trial) { return trial->place->data_folder; }
const char *bench_program_folder(const BenchTrial *trial) { return trial->place->program_folder; }

bool bench_path(char path[GULLY_PATH_SIZE], const char *folder, const char *name,
                const char *ending, GullyError *error) {
    return snprintf(path, GULLY_PATH_SIZE, "%s/%s%s", folder, name, ending) < GULLY_PATH_SIZE ||
           GULLY_FAIL(error, GULLY_INVALID, "the path '%.60s...' is too long", path);
}

bool bench_locate(const BenchPlace *place, const char *folder, const char *name,
                  const char *extension, char path[GULLY_PATH_SIZE]) {
    char shipped[GULLY_PATH_SIZE];
    bench_path(shipped, place->data_folder, folder, "", NULL);
    const char *const tries[][2] = {{*name == '/' ? "" : ".", ""},
                                    {place->suite_folder, ""},
                                    {place->suite_folder, extension},
                                    {shipped, ""},
                                    {shipped, extension}};
    struct stat status;
    for (size_t k = 0; k < GULLY_COUNT(tries); k++) {
        /* A shipped suite may have the name of the recipe that it uses. */
        if (k == 2 && strcmp(folder, "suites") != 0) continue;
        if (tries[k][0] && bench_path(path, tries[k][0], name, tries[k][1], NULL) &&
            stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
            if (k == 0) snprintf(path, GULLY_PATH_SIZE, "%s", name);
            return true;
        }
    }
    return false;
}

bool bench_find_file(const BenchTrial *trial, const char *folder, const char *name,
                     const char *extension, char path[GULLY_PATH_SIZE], GullyError *error) {
    return bench_locate(trial->place, folder, name, extension, path) ||
           GULLY_FAIL(error, GULLY_SYSTEM, "there is no file %s", name);
}
