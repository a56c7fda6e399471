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

#include "bench/records.h"

enum { BENCH_RESULTS_VERSION = 1 };
#define BENCH_PREVIOUS "previous" /* the folder that an earlier run is moved into */

/* A new object of suite, machines, rows, journals (their names) and finished, from every journal in
 * the folders, or in the folders one below one that has none. Each row's cells gain its machine's,
 * `experiment`, `label` and `id`. Fails if there is no journal. */
cJSON *bench_results_read(const char *const *folders, size_t count, GullyError *error);
/* The same from one journal, with the cells as they were saved. */
cJSON *bench_results_read_one(const char *path, GullyError *error);
/* A new array of the names of the journals in a folder. */
cJSON *bench_journals_in(const char *folder);
/* A new array of the names of the files that are made from these results. */
cJSON *bench_results_files(const cJSON *results);

#endif
