/* The benchmark's JSON: the lines of a journal, and what `gully sample` prints. */
#ifndef BENCH_HARNESS_FORMAT_H
#define BENCH_HARNESS_FORMAT_H

#include "bench/harness/row.h"

enum { BENCH_RESULTS_VERSION = 1 };

/* A journal has one object a line, so that a kill loses no finished row. Each line has one of
 * these:
 *
 *     {"suite": ..., "gully_results": 1}   first; a shard's also has "shard"
 *     {"machine": ...}                     before the rows that have its build
 *     {"row": ...}
 *     {"finished": true}                   last */
typedef struct BenchLine {
    BenchSuite *suite;
    BenchShard *shard;
    BenchMachine *machine;
    BenchRow *row;
    bool finished;
    double version; /* read from "gully_results"; NaN without one */
} BenchLine;

const char *bench_line_write(BenchArena *arena, BenchLine line);
/* False if it is damaged. */
bool bench_line_read(BenchArena *arena, const char *text, size_t size, BenchLine *line);

/* Adds all but the status and error, which every command prints alike, to `object`. */
void bench_reply_write(BenchArena *arena, BenchReply reply, cJSON *object);
bool bench_reply_read(BenchArena *arena, const char *text, BenchReply *reply);

#endif
