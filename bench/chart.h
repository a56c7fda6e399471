/* Points, ready to draw with gnuplot. */
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

#include "bench/records.h"
#include "io/files.h"

enum { BENCH_COLOURS = 8 };

typedef enum BenchStyle { BENCH_LINES, BENCH_POINTS, BENCH_BARS } BenchStyle;
typedef enum BenchMark { BENCH_UNMARKED, BENCH_OVER_BUDGET, BENCH_OVERSUBSCRIBED } BenchMark;

typedef struct BenchPoint {
    int32_t panel, series; /* indices of names */
    double x;              /* the index of a category, if there are any */
    double y, low, high;
    BenchMark mark;
} BenchPoint;

/* With categories, the chart lies on its side: they run down the page, and y runs across it. */
typedef struct BenchChart {
    char title[GULLY_PATH_SIZE], x_title[GULLY_PATH_SIZE], y_title[GULLY_PATH_SIZE];
    char caution[GULLY_PATH_SIZE]; /* a line under the title, or empty */
    BenchStyle style;
    bool log_x, log_y;
    bool ideal;    /* draws y = x */
    bool ratios;   /* values are written as 1.5× */
    double target; /* a line at this y, or NaN */
    char target_name[GULLY_PATH_SIZE];
    cJSON *panels, *series, *categories; /* arrays of names */
    cJSON *palette;     /* if it has names, a series takes the look of its place among them */
    BenchPoint *points; /* in order of panel, series and x */
    size_t count;
} BenchChart;

/* Empty, with room for `room` points. */
BenchChart *bench_chart_create(size_t room, GullyError *error);
void bench_chart_destroy(BenchChart *chart);

/* The extension picks the format: .png, .svg, .pdf, or .gp for the script, data and all. */
bool bench_chart_stage(GullyFiles *files, const BenchChart *chart, const char *path,
                       GullyError *error);

#endif
