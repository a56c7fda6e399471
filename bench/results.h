/* A run's journal: one JSON object a line, added to as rows finish, so that a kill loses none.
 *
 *     {"gully_results": 1, "suite": ...}   first; see bench/suite.h
 *     {"machine": ...}                     with "build", which rows refer to it by
 *     {"row": ...}                         see bench/row.h
 *     {"finished": true}                   last
 *
 * Every other file in the folder, pictures apart, is made from the journals. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "bench/plan.h"

/* A new object of suite, machines, rows, journals (their names) and finished, from every journal in
 * the folders, or in the folders one below one that has none. Each row's cells gain its machine's,
 * `experiment`, `label` and `id`. Fails if there is no journal. */
cJSON *bench_results_read(const char *const *folders, size_t count, GullyError *error);
/* A new array of the names of the files that are made from these results. */
cJSON *bench_results_files(const cJSON *results);

typedef enum BenchResume {
    BENCH_RESUME_UNFINISHED,
    BENCH_RESUME_ALWAYS,
    BENCH_RESUME_NEVER,
} BenchResume;

typedef struct BenchJournal {
    const char *folder;
    char name[GULLY_NAME_SIZE], path[GULLY_PATH_SIZE];
    BenchShard shard;
    int lock;
    cJSON *old;        /* what the journal held, until the first write */
    RecordIndex index; /* of its rows that can be resumed */
    cJSON *pending;    /* lines that wait for the first write */
    int32_t resumed;
    bool begun;
} BenchJournal;

/* Makes and locks the folder, but changes no file. Always end with bench_journal_close. */
bool bench_journal_open(BenchJournal *journal, const char *folder, BenchShard shard,
                        const cJSON *suite, const cJSON *machine, BenchResume resume,
                        GullyError *error);
/* The row that the same program has already measured for this configuration, or NULL. It is kept.
 */
const cJSON *bench_journal_resume(BenchJournal *journal, const cJSON *configuration);
/* Saves rows, or with NULL marks the run as finished. The first call moves an earlier run's files
 * into the folder previous/. */
bool bench_journal_add(BenchJournal *journal, const cJSON *rows, GullyError *error);
void bench_journal_close(BenchJournal *journal);

#endif
