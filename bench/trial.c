/* The list of workloads, and their settings by name. */
#include "bench/trial.h"
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ENTRY(name) extern const BenchWorkload bench_##name##_workload;
#include "workloads.h"
#undef ENTRY

const BenchWorkload *const bench_workloads[] = {
#define ENTRY(name) &bench_##name##_workload,
#include "workloads.h" // NOLINT(readability-duplicate-include)
#undef ENTRY
    NULL};

enum { MAX_FIELDS = 256 };

const BenchWorkload *bench_workload_find(const char *name, GullyError *error) {
    char list[GULLY_PATH_SIZE] = "";
    for (const BenchWorkload *const *workload = bench_workloads; *workload; workload++) {
        if (strcmp((*workload)->name, name) == 0) return *workload;
        record_append(list, sizeof list, ", ", (*workload)->name);
    }
    gully_set_error(error, GULLY_INVALID, "unknown workload '%s'; there are %s", name, list);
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
    const char *names[MAX_FIELDS];
    size_t count = 0;
    for (; count < MAX_FIELDS && bench_field_at(workload, count); count++)
        names[count] = bench_field_at(workload, count)->name;
    const char *nearest = gully_nearest_name(key, names, count);
    gully_set_error(error, GULLY_INVALID, "the workload %s has no key '%s'%s%s%s", workload->name,
                    key, nearest ? "; did you mean " : "", nearest ? nearest : "",
                    nearest ? "?" : "");
    return NULL;
}

void bench_add_titles(const BenchWorkload *workload, cJSON *titles) {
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
        if (!record_get(titles, record_column(field->name, column)))
            record_set_text(titles, column, field->name);
    for (size_t k = 0; k < GULLY_COUNT(common); k++)
        record_set_text(titles, common[k].name, common[k].title);
    for (size_t k = 0; k < BENCH_MAX_COLUMNS && workload->columns[k].name; k++)
        record_set_text(titles, workload->columns[k].name, workload->columns[k].title);
    record_set_text(titles, workload->rate.name, workload->rate.title);
}

static bool set_key(BenchTrial *trial, const char *key, const char *text, GullyError *error) {
    const GullySchema *schema = NULL;
    for (size_t k = 0; (schema = schema_at(trial->workload, k)); k++) {
        const GullyField *field = gully_schema_find(schema, key);
        if (field && !gully_field_parse(field, settings_at(trial, k), text, error)) return false;
    }
    return bench_field_find(trial->workload, key, error);
}

bool bench_trial_open(BenchTrial *trial, const BenchWorkload *workload, const cJSON *asked,
                      const BenchPlace *place, GullyError *error) {
    *trial = (BenchTrial){.workload = workload,
                          .place = place,
                          .state = gully_allocate(1, workload->state_size, error),
                          .started = (double)NAN,
                          .budget = HUGE_VAL,
                          .columns = cJSON_CreateObject(),
                          .twin = cJSON_CreateObject()};
    if (!trial->state) return false;
    if (workload->defaults) workload->defaults(trial->state);
    BENCH_EACH(item, asked) {
        if (!set_key(trial, item->string, item->valuestring, error)) return false;
    }
    return true;
}

bool bench_trial_check(BenchTrial *trial, GullyError *error) {
    if (trial->workload->check && !trial->workload->check(trial->state, trial, error)) return false;
    if (!gully_run_check(&trial->run, error)) return false;
    trial->run.threads = gully_run_threads(&trial->run);
    trial->run.isa = gully_run_isa(&trial->run);
    return true;
}

cJSON *bench_trial_settings(const BenchTrial *trial) {
    cJSON *settings = cJSON_CreateObject();
    const GullySchema *schema = NULL;
    for (size_t k = 0; (schema = schema_at(trial->workload, k)); k++)
        record_save(settings, schema, settings_at(trial, k));
    return settings;
}

void bench_trial_close(BenchTrial *trial) {
    gully_free(trial->state);
    cJSON_Delete(trial->columns);
    cJSON_Delete(trial->twin);
}

GullyRun *bench_run(BenchTrial *trial) { return &trial->run; }
const GullyRegistry *bench_registry(const BenchTrial *trial) { return trial->place->registry; }
const char *bench_data_folder(const BenchTrial *trial) { return trial->place->data_folder; }
const char *bench_program_folder(const BenchTrial *trial) { return trial->place->program_folder; }

bool bench_locate(const BenchPlace *place, const char *folder, const char *name,
                  const char *extension, char path[GULLY_PATH_SIZE]) {
    char shipped[GULLY_PATH_SIZE];
    record_path(shipped, place->data_folder, folder, "", NULL);
    const char *const tries[][2] = {{*name == '/' ? "" : ".", ""},
                                    {place->suite_folder, ""},
                                    {place->suite_folder, extension},
                                    {shipped, ""},
                                    {shipped, extension}};
    struct stat status;
    for (size_t k = 0; k < GULLY_COUNT(tries); k++) {
        /* A shipped suite may have the name of the recipe that it uses. */
        if (k == 2 && strcmp(folder, "suites") != 0) continue;
        if (tries[k][0] && record_path(path, tries[k][0], name, tries[k][1], NULL) &&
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
