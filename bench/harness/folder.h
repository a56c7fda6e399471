/* The names that a run takes in its folder. They replace only what an earlier run wrote. */
#ifndef BENCH_HARNESS_FOLDER_H
#define BENCH_HARNESS_FOLDER_H

#include "bench/harness/text.h"
#include "io/files.h"

/* Every report has this sentence, by which it is known again. */
#define BENCH_REPORT_MARK "Every sample is a fresh process."

/* Whether the file's contents show that it is a journal, table, graph, picture or report. */
bool bench_wrote(const char *path);
/* Whether a run could give its journal this name. */
bool bench_is_journal_name(const char *name);

/* Vouches for the file at `path`, if a run wrote it. */
GullyFileSearch bench_vouch;
/* Claims FOLDER/NAME for each name. One that is then not written has its old file removed. */
bool bench_claim(BenchArena *arena, GullyFiles *files, const char *folder, BenchNames names,
                 GullyError *error);
/* Fails, before the work, if those names could not be written. */
bool bench_check_names(BenchArena *arena, const char *folder, BenchNames names, GullyError *error);

#endif
