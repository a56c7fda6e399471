/* From rows to the series of a chart. */
#ifndef BENCH_REPORT_SERIES_H
#define BENCH_REPORT_SERIES_H

#include "bench/harness/results.h"
#include "bench/report/chart.h"

/* The chart has no points if no row fits. Rows that would land on one point become series of their
 * own, unless they differ only in seeds; machines are never mixed. */
BenchChart bench_graph_chart(BenchArena *arena, const BenchGraph *graph,
                             const BenchResults *results);

#endif
