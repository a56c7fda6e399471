/* Turns results into graphs and a report. */
#ifndef BENCH_REPORT_REPORT_H
#define BENCH_REPORT_REPORT_H

#include "bench/harness/results.h"
#include "io/files.h"

typedef struct BenchReport {
    const BenchResults *results;
    const char *folder;
    bool pdf;
    GullyFiles *files;
    const GullyRun *run; /* for progress */
    BenchNames graphs;   /* those that have been drawn */
} BenchReport;

/* Adds each graph that has points as PNG, SVG and a script, then report.html and report.md. */
bool bench_stage_report(BenchArena *arena, BenchReport *report, GullyError *error);
/* Every name that it may take. */
BenchNames bench_report_names(BenchArena *arena, const BenchSuite *suite, bool pdf);

#endif
