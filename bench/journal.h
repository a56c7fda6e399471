/* Writes the journal that bench/results.h reads, and carries on an unfinished one. */
#ifndef BENCH_JOURNAL_H
#define BENCH_JOURNAL_H

#include "bench/plan.h"
#include "bench/results.h"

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
