/* How a chart's grid lies on the ground: its cells may be oblong or skewed. */
#ifndef KERNELS_DROPLETS_SHARED_METRIC_H
#define KERNELS_DROPLETS_SHARED_METRIC_H

#include <gully/kernel.h>

/* A move (x, y) along the ground is (ix * x + iy * y, jx * x + jy * y) in the chart. */
typedef struct GullyMetric {
    float ix, iy, jx, jy;
} GullyMetric;

/* One table serves every chart of a sphere, and carries on past the seams. A plane has one entry.
 */
typedef struct GullyMetrics {
    GullyMetric *table;
    int32_t side;   /* entries along the table */
    float per_cell; /* entries per cell */
    float origin;   /* the place in the table of the chart's corner */
    bool square;    /* a plane's square cells, where the metric does nothing */
} GullyMetrics;

/* Covers `margin` cells beyond the chart. */
bool gully_metrics_init(GullyMetrics *metrics, const GullyJob *job, int32_t margin,
                        GullyError *error);
void gully_metrics_release(GullyMetrics *metrics);

static inline GullyMetric gully_metric_at(const GullyMetrics *metrics, float i, float j) {
    const int32_t last = metrics->side - 1;
    const int32_t column =
        gully_clampi((int32_t)(i * metrics->per_cell + metrics->origin), 0, last);
    const int32_t row = gully_clampi((int32_t)(j * metrics->per_cell + metrics->origin), 0, last);
    return metrics->table[row * metrics->side + column];
}

typedef struct GullyVec2 {
    float x, y;
} GullyVec2;

static inline GullyVec2 gully_metric_to_chart(GullyMetric m, GullyVec2 move) {
    return (GullyVec2){m.ix * move.x + m.iy * move.y, m.jx * move.x + m.jy * move.y};
}

/* A droplet at a chart's edge. Its heading is along the ground, and its last move in the chart. */
typedef struct GullyCrossing {
    GullyChartPoint place;
    GullyVec2 heading, move;
} GullyCrossing;

/* Carries a droplet over seams, round a wrapping plane, or back from a wall, until it is in a
 * chart's cell. False if it has gone over an open rim. */
bool gully_cross_edge(const GullySurface *surface, const GullyMetrics *metrics,
                      GullyCrossing *crossing);

/* The cells along a chart's i and j. */
static inline int32_t gully_chart_cells(const GullySurface *surface, int32_t vertices) {
    return surface->atlas || surface->border == GULLY_BORDER_WRAP ? vertices : vertices - 1;
}

#endif
