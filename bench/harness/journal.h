/* Writes a run's journal, and carries on an unfinished one. */
#ifndef BENCH_HARNESS_JOURNAL_H
#define BENCH_HARNESS_JOURNAL_H

#include "bench/harness/results.h"

typedef enum BenchResume {
    BENCH_RESUME_UNFINISHED,
    BENCH_RESUME_ALWAYS,
    BENCH_RESUME_NEVER,
} BenchResume;

typedef struct BenchJournal {
    BenchArena *arena;
    const char *folder, *name, *path;
    BenchShard shard;
    int lock;
    const BenchResults *old; /* what the journal held, or NULL */
    BenchIndex *resumable;   /* its rows by id, numbered from 1 */
    BenchRows resumed;
    BenchNames opening; /* lines that wait for the first write */
    bool begun;
} BenchJournal;

/* Makes and locks the folder, but changes no file. Always end with bench_journal_close. */
bool bench_journal_open(BenchArena *arena, BenchJournal *journal, const char *folder,
                        BenchShard shard, BenchSuite *suite, BenchMachine *machine,
                        BenchResume resume, GullyError *error);
/* Whether the same program has already measured this configuration. If so, its row is kept. */
bool bench_journal_resume(BenchJournal *journal, const BenchConfiguration *configuration);
/* Saves rows, or with none marks the run as finished. The first call moves an earlier run's files
 * into the folder previous/. */
bool bench_journal_add(BenchJournal *journal, BenchRows rows, GullyError *error);
void bench_journal_close(BenchJournal *journal);

#endif
