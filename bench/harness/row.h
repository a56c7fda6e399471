/* A row is what the samples of one configuration come to. */
#ifndef BENCH_HARNESS_ROW_H
#define BENCH_HARNESS_ROW_H

#include "bench/harness/machine.h"
#include "bench/harness/plan.h"
#include "bench/harness/statistics.h"

typedef enum BenchStatus { BENCH_OK, BENCH_BUDGET, BENCH_INVALID } BenchStatus;

typedef struct BenchSample {
    double seconds, rate;
    double calm_rate; /* without the time that its first thread waited for a core */
    double queued;    /* the share of the time that its threads waited */
    double pace;      /* see bench_pace */
} BenchSample;

typedef struct BenchRow {
    const char *id, *workload; /* these first members are its BenchConfiguration's */
    BenchCells asked, settings;
    BenchProtocol protocol;
    BenchNames experiments;
    const char *build;             /* of its BenchMachine */
    const char *table, *rate_name; /* the CSV, and the main column */
    const char *session;           /* shared by the rows of two builds that took turns, or empty */

    BenchStatus status;
    const char *hash, *note; /* or empty */
    bool oversubscribed, crowded;
    BenchInterval rate, seconds;
    double spread; /* the width of the rate's interval over its median */
    BENCH_LIST(BenchSample) samples;
    BenchCells measures; /* the workload's own columns */
    BenchNames withheld; /* those of them that a row loses with its time */

    const char *family; /* rows of one family must have one hash */
    double seniority;   /* and the highest says which */

    /* Set by bench_results_read. */
    const BenchMachine *machine;
    BenchCells columns; /* all that a table or graph can show, the machine's facts included */
} BenchRow;

typedef BENCH_LIST(BenchRow) BenchRows;
typedef BENCH_LIST(BenchReply) BenchReplies;

BenchRow bench_row(BenchArena *arena, const BenchConfiguration *configuration, BenchReplies replies,
                   const BenchMachine *machine);

/* The row's settings and results as cells, and back. The second needs its rate_name. */
BenchCells bench_row_cells(BenchArena *arena, const BenchRow *row);
void bench_row_load(BenchArena *arena, BenchRow *row, BenchCells cells);

typedef struct BenchFamily {
    const char *hash, *name;
    double seniority;
} BenchFamily;

/* The hashes that earlier rows have had. Start from zeros. */
typedef struct BenchFamilies {
    BENCH_LIST(BenchFamily) list;
    BenchIndex *numbers;
} BenchFamilies;

/* Marks the rows whose hash is not their family's as invalid. */
void bench_check_families(BenchArena *arena, BenchFamilies *families, BenchRows rows);

/* "droplets shape=octa level=6 kernel=simd", from what was asked for. */
const char *bench_row_name(BenchArena *arena, const char *workload, BenchCells asked);

/* Whether a column is a time or a rate, which has an interval and suffers on a busy machine. */
bool bench_is_timed(const BenchRow *row, const char *column);
/* A column with its _low and _high. */
BenchInterval bench_interval_in(BenchArena *arena, BenchCells cells, const char *column);

#endif
