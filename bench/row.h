/* A row is what the samples of one configuration come to:
 *
 *     id, build, asked, protocol, experiments   as in the plan
 *     table, rate                               the CSV, and the name of the main column
 *     family                                    rows that share it must share their hash
 *     cells                                     the columns; status is ok, budget or invalid
 *     samples                                   seconds, rate, calm_rate, queued and pace */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "bench/trial.h"

/* `replies` holds what `gully sample --json` printed for each sample. */
cJSON *bench_row(const cJSON *configuration, const cJSON *replies, const cJSON *machine);

/* Marks the rows of a batch whose hash is not their family's. `families` is an array that starts
 * empty, and remembers the hashes of earlier batches, as `index` does. */
void bench_check_families(cJSON *rows, cJSON *families, RecordIndex *index);

/* "droplets shape=octa level=6 kernel=simd", from what was asked for. */
void bench_row_name(const char *workload, const cJSON *asked, char *text, size_t size);

/* Whether a column is a time or a rate, which has an interval and suffers on a busy machine. */
bool bench_is_timed(const cJSON *row, const char *column);

#endif
