/* Runs several stages for each trip through memory, by split tiling. A stage needs only the last
 * one's results next door, so a band of a chart can run ahead on its own, on a vertex less all
 * round at each stage. What that leaves out is then done stage by stage. The bits are those of
 * plain sweeps. */
#include "kernels/talus/scree.h"

/* Loads run past a row's end, so bands keep this many rows apart. */
enum { GAP_ROWS = 2, BAND_ROWS = 256 };

typedef struct Schedule {
    const GullyGraph *graph;
    GullyScreeVisit *visit;
    const GullyScreeStage *stages;
    int32_t stage_count;
    int32_t columns, rows; /* of a chart's interior */
    int32_t bands;         /* in each chart */
} Schedule;

typedef struct Band {
    int32_t chart, top, end;
} Band;

static Band band_at(const Schedule *schedule, int32_t index) {
    const int64_t place = index % schedule->bands;
    return (Band){index / schedule->bands, (int32_t)(schedule->rows * place / schedule->bands),
                  (int32_t)(schedule->rows * (place + 1) / schedule->bands)};
}

/* Whether the band runs ahead on any of this row, `depth` stages in. */
static bool is_ahead(const Schedule *schedule, Band band, int32_t row, int32_t depth) {
    return row >= band.top + depth && row < band.end - GAP_ROWS - depth &&
           schedule->columns > 2 * GULLY_STAGES_AT_ONCE;
}

static void run_row(const Schedule *schedule, Band band, int32_t row, int32_t column, int32_t count,
                    int32_t depth) {
    if (count == 0) return;
    const uint32_t whole_row = (uint32_t)(band.chart * (schedule->rows + 2) + row + 1);
    GullySpan span;
    gully_graph_vertex(schedule->graph,
                       whole_row * (uint32_t)(schedule->columns + 2) + (uint32_t)column + 1, &span);
    span.count = count;
    schedule->visit(&span, &schedule->stages[depth]);
}

/* Each stage follows a row behind the last, so all work on rows that are still in cache. */
static void run_ahead(const Schedule *schedule, Band band) {
    for (int32_t front = band.top; front < band.end; front++)
        for (int32_t depth = 0; depth < schedule->stage_count; depth++)
            if (is_ahead(schedule, band, front - depth, depth))
                run_row(schedule, band, front - depth, depth, schedule->columns - 2 * depth, depth);
}

static void catch_up(const Schedule *schedule, Band band, int32_t depth) {
    for (int32_t row = band.top; row < band.end; row++) {
        if (is_ahead(schedule, band, row, depth)) {
            run_row(schedule, band, row, 0, depth, depth);
            run_row(schedule, band, row, schedule->columns - depth, depth, depth);
        } else {
            run_row(schedule, band, row, 0, schedule->columns, depth);
        }
    }
}

void gully_scree_run(const GullyScreeStage *stages, int32_t count) {
    enum { IRREGULAR_AT_ONCE = 1024 };
    static GullyScreeVisit *const visits[] = GULLY_LANES_TABLE(gully_scree_span);
    const GullyGraph *graph = stages->ground.links->graph;
    const GullySurface *surface = graph->surface;
    const Schedule schedule = {.graph = graph,
                               .visit = visits[graph->isa],
                               .stages = stages,
                               .stage_count = count,
                               .columns = surface->columns - 2,
                               .rows = surface->rows - 2,
                               .bands = surface->rows / BAND_ROWS + 1};
    const int32_t bands = graph->regular_count ? schedule.bands * surface->chart_count : 0;
#pragma omp parallel num_threads(graph->threads)
    {
#pragma omp for schedule(dynamic)
        for (int32_t band = 0; band < bands; band++) run_ahead(&schedule, band_at(&schedule, band));
        for (int32_t depth = 0; depth < count; depth++) {
#pragma omp for schedule(dynamic) nowait
            for (int32_t band = 0; band < bands; band++)
                catch_up(&schedule, band_at(&schedule, band), depth);
#pragma omp for schedule(dynamic, IRREGULAR_AT_ONCE)
            for (uint32_t n = 0; n < graph->irregular_count; n++) {
                GullySpan span;
                gully_graph_span(graph, graph->regular_count + n, &span);
                gully_scree_span_scalar(&span, &stages[depth]);
            }
        }
    }
}
