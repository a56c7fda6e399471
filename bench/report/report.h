/* Turns results into graphs and a report. */
#ifndef BENCH_REPORT_REPORT_H
#define BENCH_REPORT_REPORT_H

#include "bench/harness/results.h"

typedef struct BenchReport {
    const BenchResults *results;
    const char *folder;
    bool pdf;
    const GullyRun *run; /* for progress */
    BenchNames graphs;   /* those that have been drawn */
} BenchReport;

/* Writes each graph that has points as PNG, SVG and a script, then report.html and report.md. */
bool bench_write_report(BenchArena *arena, BenchReport *report, GullyError *error);

#endif
