#include "bench/results.h"
#include "bench/row.h"
#include "io/files.h"
#include "io/input.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_JOURNAL_BYTES = 1 << 30 };

typedef struct Reading {
    cJSON *results;
    RecordIndex rows;
} Reading;

/* Shards of one run have the same suite; otherwise the first of each name stands. */
static void merge_suite(cJSON *suite, const cJSON *more) {
    BENCH_EACH(member, cJSON_IsObject(more) ? more : NULL) {
        cJSON *own = record_get(suite, member->string);
        if (!own)
            record_set(suite, member->string, cJSON_Duplicate(member, true));
        else if (cJSON_IsObject(own))
            record_merge(own, member);
        BENCH_EACH(item, cJSON_IsArray(own) ? member : NULL) {
            if (!record_find(own, "name", record_text(item, "name")))
                cJSON_AddItemToArray(own, cJSON_Duplicate(item, true));
        }
    }
}

/* Names in a journal become names of files. */
static bool has_plain_names(const cJSON *line) {
    const cJSON *suite = record_get(line, "suite"), *row = record_get(line, "row");
    const char *const lists[] = {"graphs", "pictures"};
    for (size_t k = 0; k < GULLY_COUNT(lists); k++)
        BENCH_EACH(item, record_get(suite, lists[k])) {
            if (!record_is_plain_name(record_text(item, "name"))) return false;
        }
    return !row || (record_is_plain_name(record_text(row, "table")) &&
                    cJSON_IsObject(record_get(row, "cells")));
}

static void take_line(Reading *reading, cJSON *line) {
    cJSON *machines = record_array(reading->results, "machines");
    const cJSON *machine = record_get(line, "machine");
    merge_suite(record_object(reading->results, "suite"), record_get(line, "suite"));
    if (machine && !record_find(machines, "build", record_text(machine, "build")))
        cJSON_AddItemToArray(machines, cJSON_Duplicate(machine, true));
    cJSON *row = cJSON_DetachItemFromObjectCaseSensitive(line, "row");
    if (!row) return;
    if (record_index_add(&reading->rows, row))
        cJSON_Delete(row);
    else
        cJSON_AddItemToArray(record_array(reading->results, "rows"), row);
}

static bool read_journal(Reading *reading, const char *path, GullyError *error) {
    char *text = gully_file_read(path, MAX_JOURNAL_BYTES, NULL, error), *end = NULL;
    bool ok = text, finished = false;
    int32_t number = 0;
    /* A last line without its end was cut by a kill. */
    for (char *start = text; ok && (end = strchr(start, '\n')); start = end + 1) {
        cJSON *line = cJSON_ParseWithLength(start, (size_t)(end - start));
        const double version = record_number(line, "gully_results");
        if (++number == 1 && version > BENCH_RESULTS_VERSION)
            ok = GULLY_FAIL(error, GULLY_UNSUPPORTED, "%s is from a later release of Gully", path);
        else if (!cJSON_IsObject(line) || !has_plain_names(line) || (number == 1 && isnan(version)))
            ok = GULLY_FAIL(error, GULLY_BAD_DATA, "%s:%d: the line is damaged", path, number);
        else
            take_line(reading, line);
        finished = record_get(line, "finished");
        cJSON_Delete(line);
    }
    gully_free(text);
    if (!finished) record_set(reading->results, "finished", cJSON_CreateFalse());
    cJSON_AddItemToArray(record_array(reading->results, "journals"), cJSON_CreateString(path));
    return ok && (number || GULLY_FAIL(error, GULLY_BAD_DATA, "%s is empty or cut short", path));
}

static int is_journal(const struct dirent *entry) {
    return fnmatch("results*.jsonl", entry->d_name, 0) == 0;
}

static int is_other_run(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, BENCH_PREVIOUS) != 0;
}

static cJSON *list_folder(const char *folder, int (*wanted)(const struct dirent *)) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, wanted, versionsort);
    cJSON *names = cJSON_CreateArray();
    for (int k = 0; k < count; k++) {
        cJSON_AddItemToArray(names, cJSON_CreateString(entries[k]->d_name));
        free(entries[k]);
    }
    free((void *)entries);
    return names;
}

cJSON *bench_journals_in(const char *folder) { return list_folder(folder, is_journal); }

static bool read_folder(Reading *reading, const char *folder, bool descend, GullyError *error) {
    cJSON *names = bench_journals_in(folder);
    const bool below = descend && !record_first(names);
    if (below) cJSON_Delete(names), names = list_folder(folder, is_other_run);
    bool ok = true;
    BENCH_EACH(name, names) {
        char path[GULLY_PATH_SIZE];
        ok = ok && record_path(path, folder, name->valuestring, "", error);
        if (ok && below) ok = read_folder(reading, path, false, error);
        /* Another shard may just have set its old journal aside. */
        else if (ok)
            ok = read_journal(reading, path, error) || access(path, F_OK) != 0;
    }
    cJSON_Delete(names);
    return ok;
}

static void complete_cells(const cJSON *results, const cJSON *row) {
    const cJSON *suite = record_get(results, "suite");
    cJSON *cells = record_get(row, "cells");
    char names[GULLY_PATH_SIZE] = "";
    const char *label = "";
    BENCH_EACH(name, record_get(row, "experiments")) {
        const char *text = cJSON_IsString(name) ? name->valuestring : "";
        record_append(names, sizeof names, " ", text);
        if (!*label)
            label =
                record_text(record_find(record_get(suite, "experiments"), "name", text), "label");
    }
    record_set_text(cells, "experiment", names);
    record_set_text(cells, "label", label);
    record_set_text(cells, "id", record_text(row, "id"));
    record_merge(cells,
                 record_find(record_get(results, "machines"), "build", record_text(row, "build")));
    cJSON_DeleteItemFromObjectCaseSensitive(cells, "program");
}

static Reading begin_reading(void) {
    Reading reading = {.results = cJSON_CreateObject()};
    cJSON_AddTrueToObject(reading.results, "finished");
    record_array(reading.results, "rows");
    return reading;
}

static cJSON *end_reading(Reading *reading, bool ok) {
    record_index_release(&reading->rows);
    if (!ok) cJSON_Delete(reading->results);
    return ok ? reading->results : NULL;
}

cJSON *bench_results_read_one(const char *path, GullyError *error) {
    Reading reading = begin_reading();
    return end_reading(&reading, read_journal(&reading, path, error));
}

/* Rows that must share a hash may have been measured by different shards. */
static void check_across_journals(const cJSON *results) {
    cJSON *families = cJSON_CreateArray();
    RecordIndex index = {0};
    bench_check_families(record_get(results, "rows"), families, &index);
    record_index_release(&index);
    cJSON_Delete(families);
}

cJSON *bench_results_read(const char *const *folders, size_t count, GullyError *error) {
    Reading reading = begin_reading();
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        const int before = cJSON_GetArraySize(record_get(reading.results, "journals"));
        if (access(folders[k], R_OK) != 0)
            ok = GULLY_FAIL(error, GULLY_SYSTEM, "cannot read %s: %s", folders[k], strerror(errno));
        ok = ok && read_folder(&reading, folders[k], true, error) &&
             (cJSON_GetArraySize(record_get(reading.results, "journals")) > before ||
              GULLY_FAIL(error, GULLY_BAD_DATA,
                         "%s holds no results.jsonl; name a folder that gully bench wrote",
                         folders[k]));
    }
    check_across_journals(reading.results);
    BENCH_EACH(row, record_get(reading.results, "rows")) complete_cells(reading.results, row);
    return end_reading(&reading, ok);
}

static void list_file(cJSON *names, const char *start, const char *name, const char *ending) {
    char text[GULLY_PATH_SIZE];
    snprintf(text, sizeof text, "%s%s%s", start, name, ending);
    record_list(names, text);
}

cJSON *bench_results_files(const cJSON *results) {
    static const char *const endings[] = {".png", ".svg", ".pdf", ".gp"};
    const cJSON *suite = record_get(results, "suite");
    cJSON *names = record_split("throughput.csv fps.csv samples.csv report.html report.md", " ");
    BENCH_EACH(row, record_get(results, "rows")) {
        list_file(names, "", record_text(row, "table"), ".csv");
    }
    BENCH_EACH(graph, record_get(suite, "graphs")) {
        for (size_t k = 0; k < GULLY_COUNT(endings); k++)
            list_file(names, "", record_text(graph, "name"), endings[k]);
    }
    BENCH_EACH(picture, record_get(suite, "pictures")) {
        list_file(names, "", record_text(picture, "name"), ".png");
    }
    return names;
}
