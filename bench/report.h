/* Turns results into graphs and a report. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/graph.h"

typedef struct BenchReport {
    const cJSON *results;
    const char *folder;
    bool pdf;
    const GullyRun *run; /* for progress */
} BenchReport;

/* Writes each graph that has points as PNG, SVG and a script, then report.html and report.md. Adds
 * the names of the graphs to `drawn`. */
bool bench_write_report(const BenchReport *report, cJSON *drawn, GullyError *error);

/* How many rows have this value in this column. */
int32_t bench_count_rows(const cJSON *results, const char *column, const char *value);

#endif
