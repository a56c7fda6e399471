#include "kernels/droplets/shared/metric.h"
#include "core/surface/atlas.h"
#include "kernels/droplets/job.h"

static GullyVec3 point_at(const GullySurface *surface, double i, double j) {
    return gully_chart_position(surface, (GullyChartPoint){0, i, j});
}

/* The ground's axes are those of the chart's centre, slid along a great circle, so a droplet keeps
 * its heading where the grid bends. `upper` and `lower` each hold two of a block's corners. */
static GullyMetric measure(GullyVec3 centre, GullyVec3 centre_x, const GullyVec3 *upper,
                           const GullyVec3 *lower, double block_length) {
    const GullyVec3 top = gully_add(upper[0], upper[1]), bottom = gully_add(lower[0], lower[1]);
    const GullyVec3 up = gully_unit(gully_add(top, bottom));
    const GullyVec3 x = gully_add_scaled(centre_x, gully_add(centre, up),
                                         -gully_dot(centre_x, up) / (1 + gully_dot(centre, up)));
    const GullyVec3 y = gully_cross(x, up);
    const GullyVec3 along_i =
        gully_add(gully_sub(upper[1], upper[0]), gully_sub(lower[1], lower[0]));
    const GullyVec3 along_j = gully_sub(bottom, top);
    const double xi = gully_dot(along_i, x), xj = gully_dot(along_j, x);
    const double yi = gully_dot(along_i, y), yj = gully_dot(along_j, y);
    const double scale = 2 * block_length / (xi * yj - xj * yi);
    return (GullyMetric){(float)(yj * scale), (float)(-xj * scale), (float)(-yi * scale),
                         (float)(xi * scale)};
}

static bool measure_chart(GullyMetrics *metrics, const GullyJob *job, int32_t block, int32_t beyond,
                          GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    const int32_t side = metrics->side, last = side - 1 - beyond;
    GullyVec3 *points =
        gully_allocate((size_t)(side + 1) * (size_t)(side + 1), sizeof *points, error);
    if (!points) return false;
    const double middle = surface->columns / 2.0;
    const GullyVec3 centre = gully_unit(point_at(surface, middle, middle));
    const GullyVec3 centre_x =
        gully_unit(gully_sub(point_at(surface, middle + 0.25, middle + 0.25),
                             point_at(surface, middle - 0.25, middle - 0.25)));
#pragma omp parallel num_threads(job->run.threads) if (side > 64)
    {
#pragma omp for
        for (int32_t row = 0; row <= side; row++)
            for (int32_t column = 0; column <= side; column++)
                points[row * (side + 1) + column] =
                    point_at(surface, (column - beyond) * block, (row - beyond) * block);
#pragma omp for
        for (int32_t row = 0; row < side; row++)
            for (int32_t column = 0; column < side; column++) {
                /* Past a corner the grid overlaps itself, so the corner's own block stands in. */
                const int32_t i = gully_clampi(column, beyond, last),
                              j = gully_clampi(row, beyond, last);
                const GullyVec3 *upper =
                    points +
                    (i != column && j != row ? j * (side + 1) + i : row * (side + 1) + column);
                metrics->table[row * side + column] =
                    measure(centre, centre_x, upper, upper + side + 1, block * surface->spacing);
            }
    }
    gully_free(points);
    return true;
}

bool gully_metrics_init(GullyMetrics *metrics, const GullyJob *job, int32_t margin,
                        GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    const int32_t block = gully_clampi(surface->columns / 16, 1, surface->columns > 128 ? 8 : 4);
    /* Far past the edges of a tiny chart lies the other side of the planet. */
    const int32_t beyond = (gully_mini(margin, surface->columns / 4) + block - 1) / block;
    const int32_t side = surface->atlas ? surface->columns / block + 2 * beyond : 1;
    *metrics = (GullyMetrics){.side = side};
    metrics->table = gully_allocate((size_t)side * (size_t)side, sizeof *metrics->table, error);
    if (!metrics->table) return false;
    if (!surface->atlas) {
        const double cell = gully_cell_length(surface);
        *metrics->table = (GullyMetric){.ix = (float)(cell / surface->cell_x),
                                        .jy = (float)(cell / surface->cell_y)};
        metrics->square = metrics->table->ix == metrics->table->jy;
        return true;
    }
    metrics->per_cell = 1 / (float)block;
    metrics->origin = (float)beyond;
    return measure_chart(metrics, job, block, beyond, error);
}

void gully_metrics_release(GullyMetrics *metrics) { gully_free(metrics->table); }

static GullyVec2 turned(GullyTurn turn, GullyVec2 v) {
    return (GullyVec2){(float)turn.ii * v.x + (float)turn.ij * v.y,
                       (float)turn.ji * v.x + (float)turn.jj * v.y};
}

static void cross_seam(const GullySurface *surface, const GullyMetrics *metrics,
                       GullyCrossing *crossing) {
    const GullyChartPoint from = crossing->place;
    GullyTurn turn;
    const GullyChartPoint to = crossing->place = gully_atlas_fold(surface->atlas, from, &turn);
    if (to.chart == from.chart) return;
    crossing->move = turned(turn, crossing->move);

    /* The two tables agree only to within a block, so the heading's length is put back. */
    const GullyVec2 old = crossing->heading;
    const GullyVec2 v = turned(
        turn, gully_metric_to_chart(gully_metric_at(metrics, (float)from.i, (float)from.j), old));
    const GullyMetric m = gully_metric_at(metrics, (float)to.i, (float)to.j);
    const GullyVec2 heading = {m.jy * v.x - m.iy * v.y, m.ix * v.y - m.jx * v.x};
    const float square = heading.x * heading.x + heading.y * heading.y;
    const float scale = square > 0 ? sqrtf((old.x * old.x + old.y * old.y) / square) : 0;
    crossing->heading = (GullyVec2){heading.x * scale, heading.y * scale};
}

/* Moves a coordinate into [0, cells), and the last move with it if `stop`. */
static double inside(double place, int32_t cells, float *move, bool stop) {
    const double kept = gully_clamp(place, 0, cells - 1.0 / 256);
    if (stop) *move += (float)(kept - place);
    return kept;
}

bool gully_cross_edge(const GullySurface *surface, const GullyMetrics *metrics,
                      GullyCrossing *crossing) {
    GullyChartPoint *place = &crossing->place;
    const int32_t columns = gully_chart_cells(surface, surface->columns);
    const int32_t rows = gully_chart_cells(surface, surface->rows);
    if (!isfinite(place->i + place->j)) return false;
    if (place->i >= 0 && place->j >= 0 && place->i < columns && place->j < rows) return true;
    const bool walled = !surface->atlas && surface->border == GULLY_BORDER_WALLED;
    if (surface->atlas) {
        cross_seam(surface, metrics, crossing);
    } else if (surface->border == GULLY_BORDER_WRAP) {
        place->i -= floor(place->i / columns) * columns;
        place->j -= floor(place->j / rows) * rows;
    } else if (!walled) {
        return false;
    }
    place->i = inside(place->i, columns, &crossing->move.x, walled);
    place->j = inside(place->j, rows, &crossing->move.y, walled);
    return true;
}
