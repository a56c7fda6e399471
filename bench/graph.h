/* A [graph] section: which rows to draw, and how. */
#ifndef BENCH_GRAPH_H
#define BENCH_GRAPH_H

#include "bench/chart.h"

typedef struct BenchGraph {
    char title[GULLY_PATH_SIZE], about[GULLY_PATH_SIZE];
    char experiments[GULLY_PATH_SIZE];
    char x[GULLY_NAME_SIZE], y[GULLY_PATH_SIZE];
    char series[GULLY_PATH_SIZE], panels[GULLY_NAME_SIZE];
    char where[GULLY_PATH_SIZE], relative_to[GULLY_PATH_SIZE];
    BenchStyle style;
    char log[GULLY_NAME_SIZE];
    char target[GULLY_PATH_SIZE];
    bool ideal;
    char x_title[GULLY_PATH_SIZE], y_title[GULLY_PATH_SIZE];
} BenchGraph;

extern const GullySchema bench_graph_schema;

/* A new array of the columns that `text` lists. */
cJSON *bench_columns_in(const char *text);
/* "a=1,2,b=3" gives a new {"a": ["1", "2"], "b": ["3"]}. Values before any column go under "". */
cJSON *bench_conditions_in(const char *text);

/* Checks names against the suite. On failure `key` is the one at fault. */
bool bench_graph_check(const BenchGraph *graph, const cJSON *suite, const char **key,
                       GullyError *error);

/* The chart has no points if no row fits. Rows that would land on one point become series of their
 * own, unless they differ only in seeds; machines are never mixed. */
BenchChart *bench_graph_chart(const BenchGraph *graph, const cJSON *results, GullyError *error);

#endif
