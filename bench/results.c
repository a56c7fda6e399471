#include "bench/results.h"
#include "core/io/files.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, MAX_JOURNAL_BYTES = 1 << 30 };
static const char previous[] = "previous";

/* ---- Reading ---- */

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
    for (size_t k = 0; k < GULLY_COUNT(lists); k++) BENCH_EACH(item, record_get(suite, lists[k])) {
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
        if (++number == 1 && version > FORMAT_VERSION)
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
    return entry->d_name[0] != '.' && strcmp(entry->d_name, previous) != 0;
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

static bool read_folder(Reading *reading, const char *folder, bool descend, GullyError *error) {
    cJSON *names = list_folder(folder, is_journal);
    const bool below = descend && !record_first(names);
    if (below) cJSON_Delete(names), names = list_folder(folder, is_other_run);
    bool ok = true;
    BENCH_EACH(name, names) {
        char path[GULLY_PATH_SIZE];
        ok =
            ok && record_path(path, folder, name->valuestring, "", error) &&
            (below ? read_folder(reading, path, false, error) : read_journal(reading, path, error));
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

/* ---- Setting an earlier run aside ---- */

/* Moves the files into `to`, or with NULL deletes them. Some may be absent. */
static bool move_files(const char *folder, const cJSON *names, const char *to, GullyError *error) {
    BENCH_EACH(name, names) {
        char path[GULLY_PATH_SIZE], moved[GULLY_PATH_SIZE];
        if (!record_path(path, folder, name->valuestring, "", error) ||
            (to && !record_path(moved, to, name->valuestring, "", error)))
            return false;
        if ((to ? rename(path, moved) : unlink(path)) != 0 && errno != ENOENT)
            return GULLY_FAIL(error, GULLY_SYSTEM, "cannot move %s: %s", path, strerror(errno));
    }
    return true;
}

static bool move_run(const char *folder, const char *to, GullyError *error) {
    cJSON *journals = list_folder(folder, is_journal);
    cJSON *results = record_first(journals) ? bench_results_read(&folder, 1, NULL) : NULL;
    cJSON *names = results ? bench_results_files(results) : NULL;
    const bool ok = move_files(folder, names, to, error) && move_files(folder, journals, to, error);
    cJSON_Delete(names);
    cJSON_Delete(results);
    cJSON_Delete(journals);
    return ok;
}

static bool set_aside(const BenchJournal *journal, GullyError *error) {
    const bool carried_on =
        journal->old && journal->resumed == cJSON_GetArraySize(record_get(journal->old, "rows"));
    const char *siblings = journal->shard.count > 1 ? strstr(journal->name, "-of-") : NULL;
    cJSON *all = list_folder(journal->folder, is_journal), *stale = cJSON_CreateArray();
    BENCH_EACH(name, all) {
        const bool own = strcmp(name->valuestring, journal->name) == 0;
        if (own ? !carried_on : !siblings || !strstr(name->valuestring, siblings))
            record_list(stale, name->valuestring);
    }
    char to[GULLY_PATH_SIZE];
    /* A shard shares its folder with others that are running, so it moves nothing but journals. */
    const bool ok =
        !record_first(stale) ||
        (record_path(to, journal->folder, previous, "", error) && gully_make_folder(to, error) &&
         (siblings ? move_files(journal->folder, stale, to, error)
                   : move_run(to, NULL, error) && move_run(journal->folder, to, error)));
    cJSON_Delete(all);
    cJSON_Delete(stale);
    return ok;
}

/* ---- Writing ---- */

static cJSON *add_line(BenchJournal *journal, const char *key, const cJSON *value) {
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToArray(journal->pending, line);
    return record_set(line, key, cJSON_Duplicate(value, true));
}

/* The paths of the suite's files are left out: results get published. */
static void add_heading(BenchJournal *journal, const cJSON *suite) {
    static const char *const lists[] = {"experiments", "pictures"};
    static const char *const private_keys[] = {"file", "folder", "line", "lines"};
    cJSON *copy = add_line(journal, "suite", suite);
    record_set_number(journal->pending->child, "gully_results", FORMAT_VERSION);
    for (size_t list = 0; list < GULLY_COUNT(lists); list++)
        BENCH_EACH(item, record_get(copy, lists[list])) {
            for (size_t k = 0; k < GULLY_COUNT(private_keys); k++)
                cJSON_DeleteItemFromObjectCaseSensitive(item, private_keys[k]);
        }
}

static void index_old_rows(BenchJournal *journal, const cJSON *machine) {
    BENCH_EACH(known, record_get(journal->old, "machines")) {
        if (!record_is(known, "program", record_text(machine, "program"))) continue;
        /* A requeued job may wake on another node. Its rows keep the one that measured them. */
        const char *build = record_text(known, "build");
        if (!record_is(machine, "build", build)) add_line(journal, "machine", known);
        BENCH_EACH(row, record_get(journal->old, "rows")) {
            if (!record_is(row, "build", build)) continue;
            cJSON *key = cJSON_CreateObject();
            cJSON_AddItemToArray(record_array(journal->old, "keys"), key);
            record_set_text(key, "id", record_text(row, "id"));
            cJSON_AddItemReferenceToObject(key, "row", row);
            record_index_add(&journal->index, key);
        }
    }
}

bool bench_journal_open(BenchJournal *journal, const char *folder, BenchShard shard,
                        const cJSON *suite, const cJSON *machine, BenchResume resume,
                        GullyError *error) {
    *journal = (BenchJournal){.folder = folder, .shard = shard, .lock = -1};
    journal->pending = cJSON_CreateArray();
    snprintf(journal->name, sizeof journal->name,
             shard.count > 1 ? "results-%d-of-%d.jsonl" : "results.jsonl", shard.index,
             shard.count);
    if (!gully_make_folder(folder, error) ||
        !record_path(journal->path, folder, journal->name, "", error) ||
        !gully_check_writable(journal->path, error))
        return false;
    journal->lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (journal->lock >= 0 &&
        flock(journal->lock, LOCK_NB | (shard.count > 1 ? LOCK_SH : LOCK_EX)) != 0 &&
        errno == EWOULDBLOCK)
        return GULLY_FAIL(error, GULLY_SYSTEM, "another benchmark is writing to %s", folder);
    add_heading(journal, suite);
    add_line(journal, "machine", machine);
    if (resume == BENCH_RESUME_NEVER || access(journal->path, F_OK) != 0) return true;
    Reading reading = begin_reading();
    journal->old = end_reading(&reading, read_journal(&reading, journal->path, error));
    if (!journal->old)
        return GULLY_FAIL(error, error->status, "%s; --fresh sets it aside", error->message);
    if (resume == BENCH_RESUME_ALWAYS || record_is(journal->old, "finished", "false"))
        index_old_rows(journal, machine);
    return true;
}

const cJSON *bench_journal_resume(BenchJournal *journal, const cJSON *configuration) {
    const cJSON *row = record_get(record_index_find(&journal->index, configuration), "row");
    if (!cJSON_Compare(record_get(row, "protocol"), record_get(configuration, "protocol"), true) ||
        record_is(record_get(row, "cells"), "status", "invalid"))
        return NULL;
    cJSON *copy = add_line(journal, "row", row);
    record_set(copy, "experiments",
               cJSON_Duplicate(record_get(configuration, "experiments"), true));
    journal->resumed++;
    return copy;
}

static void print_pending(const BenchJournal *journal, FILE *file) {
    while (record_first(journal->pending)) {
        char *text = cJSON_PrintUnformatted(journal->pending->child);
        if (text) fprintf(file, "%s\n", text);
        cJSON_free(text);
        cJSON_DeleteItemFromArray(journal->pending, 0);
    }
}

static bool begin(BenchJournal *journal, GullyError *error) {
    GullyFiles files = {0};
    FILE *file = gully_files_add(&files, journal->path, error);
    if (file) print_pending(journal, file);
    return journal->begun = gully_files_finish(&files, file && set_aside(journal, error), error);
}

bool bench_journal_add(BenchJournal *journal, const cJSON *rows, GullyError *error) {
    BENCH_EACH(row, rows) add_line(journal, "row", row);
    if (!rows) add_line(journal, "finished", &(cJSON){.type = cJSON_True});
    if (!journal->begun) return begin(journal, error);
    FILE *file = fopen(journal->path, "ae");
    if (file) print_pending(journal, file);
    bool ok = file && fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    if (file && fclose(file) != 0) ok = false;
    return ok ||
           GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: %s", journal->path, strerror(errno));
}

void bench_journal_close(BenchJournal *journal) {
    if (journal->lock >= 0) close(journal->lock);
    record_index_release(&journal->index);
    cJSON_Delete(journal->old);
    cJSON_Delete(journal->pending);
}
