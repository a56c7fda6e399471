#include "io/world/taps.h"

/* Locating this many pixels round a planet, and interpolating between them, is right to a hundredth
 * of a pixel. */
enum { KNOTS_PER_ROW = 512, LONGEST_RUN = 4 };

typedef struct Row {
    const GullySurface *surface;
    const GullyVec3 *middle; /* every row is the view's middle one, moved north or south */
    GullyVec3 first;
    double ring; /* on a sphere, its radius over the equator's */
} Row;

static GullyVec3 point_at(const Row *row, int32_t column) {
    const GullyVec3 middle = row->middle[column];
    return row->surface->radius > 0
               ? gully_vec3(middle.x * row->ring, middle.y * row->ring, row->first.z)
               : gully_vec3(middle.x, row->first.y, 0);
}

static GullyTap heaviest_first(GullyWeights found) {
    const int32_t heavier = found.weight[1] > found.weight[0];
    const int32_t heaviest = found.weight[2] > found.weight[heavier] ? 2 : heavier;
    GullyTap tap;
    for (int32_t k = 0; k < 3; k++) {
        tap.vertex[k] = found.vertex[(heaviest + k) % 3];
        tap.weight[k] = (float)found.weight[(heaviest + k) % 3];
    }
    return tap;
}

static void tap_row(const Row *row, int32_t width, GullyTap *taps) {
    const GullySurface *surface = row->surface;
    const int32_t run = gully_clampi(width / KNOTS_PER_ROW, 1, LONGEST_RUN);
    int32_t column = 0;
    if (surface->atlas) {
        GullyChartPoint from = gully_chart_locate(surface, point_at(row, 0));
        for (; column + run < width; column += run) {
            const GullyChartPoint to = gully_chart_locate(surface, point_at(row, column + run));
            /* The map has a crease along each chart's diagonal. */
            const bool smooth = from.chart == to.chart && (from.i < from.j) == (to.i < to.j);
            for (int32_t k = 0; k < run; k++) {
                const double t = (double)k / run;
                const GullyChartPoint point =
                    smooth || k == 0 ? (GullyChartPoint){from.chart, from.i + (to.i - from.i) * t,
                                                         from.j + (to.j - from.j) * t}
                                     : gully_chart_locate(surface, point_at(row, column + k));
                taps[column + k] = heaviest_first(gully_chart_weights(surface, point));
            }
            from = to;
        }
    }
    for (; column < width; column++)
        taps[column] = heaviest_first(gully_surface_weights(surface, point_at(row, column)));
}

GullyTap *gully_taps_create(const GullySurface *surface, const GullyView *view, const GullyRun *run,
                            GullyError *error) {
    const size_t width = (size_t)view->width;
    GullyVec3 *middle = gully_allocate(width, sizeof *middle, error);
    GullyTap *taps =
        middle ? gully_allocate(width * (size_t)view->height, sizeof *taps, error) : NULL;
    for (size_t column = 0; taps && column < width; column++)
        middle[column] = gully_view_point(surface, view, (double)column, (view->height - 1) / 2.0);
#pragma omp parallel for schedule(dynamic, 8) num_threads(gully_run_threads(run))
    for (int32_t index = 0; index < (taps ? view->height : 0); index++) {
        const GullyVec3 first = gully_view_point(surface, view, 0, index);
        const Row row = {surface, middle, first,
                         surface->radius > 0 ? hypot(first.x, first.y) / surface->radius : 0};
        tap_row(&row, view->width, taps + (size_t)index * width);
    }
    gully_free(middle);
    return taps;
}
