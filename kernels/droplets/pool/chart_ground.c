/* Single drops on charts. */
#include "kernels/droplets/job.h"
#include "kernels/droplets/pool/ground.h"

/* The widest brush, on the most skewed chart. */
enum { MAX_REACH = 24, MAX_BRUSH = 2 * MAX_REACH + 2 };

typedef struct ChartGround {
    const GullySurface *surface;
    GullyMetrics metrics;
    float radius; /* of the brush's bell, in cells */
} ChartGround;

static void close_ground(void *opened) {
    ChartGround *ground = opened;
    gully_metrics_release(&ground->metrics);
    gully_free(ground);
}

static void *open_ground(const GullyJob *job, GullyError *error) {
    ChartGround *ground = gully_allocate(1, sizeof *ground, error);
    if (!ground) return NULL;
    ground->surface = job->terrain->surface;
    /* (1 - d²/r²)² has variance r²/8; a cell's bilinear weights add 1/6 to the tiles' brush. */
    ground->radius = (float)sqrt(8 * (gully_job_spread(job) + 1.0 / 6));
    if (gully_metrics_init(&ground->metrics, job, 4, error)) return ground;
    close_ground(ground);
    return NULL;
}

static GullyMetric metric_of(const ChartGround *ground, const GullySpot *spot) {
    return gully_metric_at(&ground->metrics, (float)spot->place.i, (float)spot->place.j);
}

static void touch(const ChartGround *ground, const GullySpot *spot, GullyContact *contact) {
    const int32_t i = (int32_t)spot->place.i, j = (int32_t)spot->place.j;
    const float u = (float)(spot->place.i - i), v = (float)(spot->place.j - j);
    const GullyMetric m = metric_of(ground, spot);
    for (int32_t k = 0; k < 4; k++) {
        const int32_t right = k & 1, down = k >> 1;
        const float across = right ? u : 1 - u, along = down ? v : 1 - v;
        const float by_i = right ? along : -along, by_j = down ? across : -across;
        contact->vertices[k] =
            gully_chart_vertex(ground->surface, spot->place.chart, i + right, j + down);
        contact->weights[k] = across * along;
        contact->slope_weights[k] =
            (GullyVec2){by_i * m.ix + by_j * m.jx, by_i * m.iy + by_j * m.jy};
    }
}

static void place(const void *opened, GullyVec3 point, GullySpot *spot, GullyContact *contact) {
    const ChartGround *ground = opened;
    const GullySurface *surface = ground->surface;
    spot->place = gully_chart_locate(surface, point);
    spot->place.i = fmin(spot->place.i, gully_chart_cells(surface, surface->columns) - 1e-6);
    spot->place.j = fmin(spot->place.j, gully_chart_cells(surface, surface->rows) - 1e-6);
    touch(ground, spot, contact);
}

static bool move(const void *opened, GullySpot *spot, GullyVec2 step, GullyVec2 *heading,
                 GullyContact *contact) {
    const ChartGround *ground = opened;
    GullyCrossing crossing = {spot->place, *heading,
                              gully_metric_to_chart(metric_of(ground, spot), step)};
    crossing.place.i += (double)crossing.move.x, crossing.place.j += (double)crossing.move.y;
    if (!gully_cross_edge(ground->surface, &ground->metrics, &crossing)) return false;
    spot->place = crossing.place, *heading = crossing.heading;
    touch(ground, spot, contact);
    return true;
}

static GullyVec3 position(const void *opened, const GullySpot *spot) {
    return gully_chart_position(((const ChartGround *)opened)->surface, spot->place);
}

/* The first and last grid lines within `reach` of a place, and on the surface. */
static void span(const GullySurface *surface, double place, float reach, int32_t lines,
                 int32_t *first, int32_t *last) {
    const double limited = (double)(reach < MAX_REACH ? reach : MAX_REACH);
    *first = (int32_t)(place - limited + MAX_REACH) - MAX_REACH + 1;
    *last = (int32_t)(place + limited);
    if (gully_chart_cells(surface, lines) == lines) return;
    *first = gully_maxi(*first, 0), *last = gully_mini(*last, lines - 1);
}

/* A bell that is round on the ground, however the grid lies there. */
static void brush_one(const void *opened, const GullySpot *spot, float volume,
                      GullyPending *pending) {
    const ChartGround *ground = opened;
    const GullySurface *surface = ground->surface;
    const GullyChartPoint at = spot->place;
    const GullyMetric m = metric_of(ground, spot);
    /* It must reach the nearest vertex, however oblong the cells. */
    const float least = 0.6F, square = ground->radius * ground->radius;
    const float ii = fmaxf(square * (m.ix * m.ix + m.iy * m.iy), least);
    const float jj = fmaxf(square * (m.jx * m.jx + m.jy * m.jy), least);
    const float ij = square * (m.ix * m.jx + m.iy * m.jy), inverse = 1 / (ii * jj - ij * ij);
    int32_t left, right, top, bottom;
    span(surface, at.i, sqrtf(ii), surface->columns, &left, &right);
    span(surface, at.j, sqrtf(jj), surface->rows, &top, &bottom);

    float weights[MAX_BRUSH * MAX_BRUSH], total = 0, *weight = weights;
    const float first_x = (float)(left - at.i), first_y = (float)(top - at.j);
    for (int32_t j = top; j <= bottom; j++)
        for (int32_t i = left; i <= right; i++) {
            const float x = first_x + (float)(i - left), y = first_y + (float)(j - top);
            const float near = 1 - (jj * x * x - 2 * ij * x * y + ii * y * y) * inverse;
            total += *weight++ = (near > 0 ? near * near : 0) + 1e-12F;
        }
    const bool inside = left >= 0 && top >= 0 && right < surface->columns && bottom < surface->rows;
    const float scale = volume / total;
    GullyPending list = *pending; /* a copy, whose count can stay in a register */
    weight = weights;
    for (int32_t j = top; j <= bottom; j++) {
        const uint32_t row = (uint32_t)(at.chart * surface->rows + j) * (uint32_t)surface->columns;
        for (int32_t i = left; i <= right; i++, weight++)
            gully_pending_add(
                &list, inside ? row + (uint32_t)i : gully_chart_vertex(surface, at.chart, i, j),
                *weight * scale);
    }
    pending->count = list.count;
}

const GullyWalk gully_chart_walk = {.open = open_ground,
                                    .close = close_ground,
                                    .place = place,
                                    .move = move,
                                    .position = position,
                                    .brush_one = brush_one};
