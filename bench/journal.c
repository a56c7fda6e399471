#include "bench/journal.h"
#include "io/files.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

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
    cJSON *journals = bench_journals_in(folder);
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
    cJSON *all = bench_journals_in(journal->folder), *stale = cJSON_CreateArray();
    BENCH_EACH(name, all) {
        const bool own = strcmp(name->valuestring, journal->name) == 0;
        if (own ? !carried_on : !siblings || !strstr(name->valuestring, siblings))
            record_list(stale, name->valuestring);
    }
    char to[GULLY_PATH_SIZE];
    /* A shard shares its folder with others that are running, so it moves nothing but journals. */
    const bool ok =
        !record_first(stale) ||
        (record_path(to, journal->folder, BENCH_PREVIOUS, "", error) &&
         gully_make_folder(to, error) &&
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
    record_set_number(journal->pending->child, "gully_results", BENCH_RESULTS_VERSION);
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
    journal->old = bench_results_read_one(journal->path, error);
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
