#include "kernels/landscape/pyramid.h"
#include "core/resample/voids.h"
#include <string.h>

/* ---- Levels ---- */

static GullyShape level_shape(const GullySurface *surface) {
    if (surface->radius == 0) return GULLY_PLANE;
    return surface->mesh ? GULLY_ICOSA : surface->shape;
}

int32_t gully_pyramid_level(const GullySurface *surface) {
    if (surface->atlas) return surface->level;
    int32_t level = 0;
    while (2 * gully_shape_vertices(level_shape(surface), level) < surface->vertex_count) level++;
    return level;
}

static bool wraps(const GullySurface *surface) {
    return surface->shape == GULLY_PLANE && surface->border == GULLY_BORDER_WRAP;
}

/* Cells along one side of a flat level. From level 3 on, each level halves the last one's cells. */
static int32_t cells_along(double length, double across, int32_t level, int32_t most) {
    enum { FIRST = 3 };
    const double cells = ldexp(fmax(round(ldexp(sqrt(length / across), FIRST)), 1), level - FIRST);
    return (int32_t)fmin(ceil(cells), most);
}

static GullySurface *flat_level(const GullySurface *top, int32_t level, GullyError *error) {
    const int32_t ends = !wraps(top), most = GULLY_MAX_SIDE - 1;
    const double width = fmax(top->width + !ends * top->cell_x, top->cell_x);
    const double height = fmax(top->height + !ends * top->cell_y, top->cell_y);
    const int32_t columns =
        cells_along(width, height, level, top->mesh ? most : top->columns - ends);
    const int32_t rows = cells_along(height, width, level, top->mesh ? most : top->rows - ends);
    GullySurface *plane =
        gully_surface_plane(columns + ends, rows + ends, width / gully_maxi(columns, 1),
                            height / gully_maxi(rows, 1), error);
    if (plane) plane->border = top->border;
    return plane;
}

bool gully_pyramid_init(GullyPyramid *pyramid, GullyGraph *top, int32_t bottom, const GullyRun *run,
                        GullyError *error) {
    const GullySurface *surface = top->surface;
    *pyramid = (GullyPyramid){.bottom = bottom, .top = gully_pyramid_level(surface)};
    pyramid->graphs[pyramid->top] = top;
    for (int32_t level = bottom; level < pyramid->top; level++) {
        GullySurface *coarse = pyramid->surfaces[level] =
            surface->radius > 0
                ? gully_surface_create(level_shape(surface), level, surface->radius, error)
                : flat_level(surface, level, error);
        if (!coarse || !(pyramid->graphs[level] = gully_graph_create(coarse, run, error)))
            return false;
    }
    return true;
}

void gully_pyramid_release(GullyPyramid *pyramid) {
    for (int32_t level = pyramid->bottom; level < pyramid->top; level++) {
        gully_graph_destroy(pyramid->graphs[level]);
        gully_surface_destroy(pyramid->surfaces[level]);
    }
}

/* ---- Between two levels ---- */

/* A tile of the result is made from a window of the source, with a margin for the swirl and the
 * cubic's reach. */
enum { TILE = 128, WINDOW_CELLS = 64, MARGIN = 3, WINDOW = WINDOW_CELLS + 2 * MARGIN + 2 };

typedef struct Transfer {
    const GullySurface *from, *to;
    const float *values, *swirl;
    float *out;
    double scale[2]; /* source cells in a cell of the result */
    int32_t tile[2];
} Transfer;

typedef struct Window {
    float values[WINDOW][WINDOW], swirl[WINDOW][WINDOW];
    float push[WINDOW][WINDOW][2];
} Window;

typedef struct Taps {
    int32_t first;
    float weights[4];
} Taps;

/* Catmull and Rom's spline. */
static inline Taps taps_at(float place) {
    const int32_t cell = (int32_t)place;
    const float t = place - (float)cell, s = 1 - t, half = -0.5F * t * s;
    return (Taps){cell - 1, {half * s, s - half * (2 - 3 * t), t - half * (2 - 3 * s), half * t}};
}

static inline float weigh(const Taps *taps, const float *values, size_t stride) {
    return (taps->weights[0] * values[0] + taps->weights[2] * values[2 * stride]) +
           (taps->weights[1] * values[stride] + taps->weights[3] * values[3 * stride]);
}

static void straight_row(const Window *window, const Taps *across, int32_t count, float y,
                         float *out) {
    const Taps down = taps_at(y);
    float line[WINDOW];
    for (int32_t i = 0; i < WINDOW; i++)
        line[i] = weigh(&down, &window->values[0][0] + down.first * WINDOW + i, WINDOW);
    for (int32_t i = 0; i < count; i++) out[i] = weigh(&across[i], line + across[i].first, 1);
}

/* The curl of a layer needs no metric, so it runs on unbroken over seams. */
static void find_pushes(Window *window) {
    for (int32_t j = 1; j < WINDOW - 1; j++)
        for (int32_t i = 1; i < WINDOW - 1; i++) {
            window->push[j][i][0] =
                gully_clampf(0.5F * (window->swirl[j + 1][i] - window->swirl[j - 1][i]), -1, 1);
            window->push[j][i][1] =
                gully_clampf(0.5F * (window->swirl[j][i - 1] - window->swirl[j][i + 1]), -1, 1);
        }
}

static void swirled_row(const Window *window, const float *xs, int32_t count, float y, float *out) {
    const int32_t j = (int32_t)y;
    float pushes[WINDOW][2];
    for (int32_t i = 0; i < WINDOW; i++)
        for (int32_t axis = 0; axis < 2; axis++)
            pushes[i][axis] =
                window->push[j][i][axis] +
                (y - (float)j) * (window->push[j + 1][i][axis] - window->push[j][i][axis]);
    for (int32_t n = 0; n < count; n++) {
        const int32_t i = (int32_t)xs[n];
        const float t = xs[n] - (float)i;
        const Taps across = taps_at(xs[n] + pushes[i][0] + t * (pushes[i + 1][0] - pushes[i][0]));
        const Taps down = taps_at(y + pushes[i][1] + t * (pushes[i + 1][1] - pushes[i][1]));
        const float *corner = &window->values[0][0] + down.first * WINDOW + across.first;
        float line[4];
        for (int32_t k = 0; k < 4; k++) line[k] = weigh(&down, corner + k, WINDOW);
        out[n] = weigh(&across, line, 1);
    }
}

static void transfer_tile(const Transfer *transfer, int32_t chart, int32_t left, int32_t top,
                          Window *window) {
    const GullySurface *to = transfer->to;
    const int32_t columns = gully_mini(transfer->tile[0], to->columns - left);
    const int32_t rows = gully_mini(transfer->tile[1], to->rows - top);
    const int32_t i = (int32_t)(left * transfer->scale[0]) - MARGIN;
    const int32_t j = (int32_t)(top * transfer->scale[1]) - MARGIN;
    const int32_t width = (int32_t)((columns - 1) * transfer->scale[0]) + 2 * MARGIN + 2;
    const int32_t height = (int32_t)((rows - 1) * transfer->scale[1]) + 2 * MARGIN + 2;
    gully_chart_read(transfer->from, transfer->values, chart, i, j, width, height,
                     &window->values[0][0], WINDOW);
    if (transfer->swirl) {
        gully_chart_read(transfer->from, transfer->swirl, chart, i, j, width, height,
                         &window->swirl[0][0], WINDOW);
        find_pushes(window);
    }
    float xs[TILE];
    Taps across[TILE];
    for (int32_t n = 0; n < columns; n++) {
        xs[n] = (float)((left + n) * transfer->scale[0] - i);
        across[n] = taps_at(xs[n]);
    }
    for (int32_t row = top; row < top + rows; row++) {
        float *out = transfer->out + gully_chart_vertex(to, chart, left, row);
        const float y = (float)(row * transfer->scale[1] - j);
        if (transfer->swirl)
            swirled_row(window, xs, columns, y, out);
        else
            straight_row(window, across, columns, y, out);
    }
}

static void transfer_charts(Transfer *transfer, int32_t threads) {
    const GullySurface *from = transfer->from, *to = transfer->to;
    const int32_t ends = !from->atlas && !wraps(from);
    transfer->scale[0] = (double)(from->columns - ends) / gully_maxi(to->columns - ends, 1);
    transfer->scale[1] = (double)(from->rows - ends) / gully_maxi(to->rows - ends, 1);
    for (int32_t axis = 0; axis < 2; axis++)
        transfer->tile[axis] = (int32_t)fmin(WINDOW_CELLS / transfer->scale[axis] + 1, TILE);
    const int32_t across = (to->columns - 1) / transfer->tile[0] + 1;
    const int32_t down = (to->rows - 1) / transfer->tile[1] + 1;
#pragma omp parallel num_threads(threads)
    {
        Window window = {0};
#pragma omp for schedule(dynamic) nowait
        for (int32_t tile = 0; tile < to->chart_count * across * down; tile++)
            transfer_tile(transfer, tile / (across * down), tile % across * transfer->tile[0],
                          tile / across % down * transfer->tile[1], &window);
    }
    /* The two corners that no chart owns are the same on every level. */
    if (to->atlas)
        memcpy(transfer->out + to->vertex_count - 2, transfer->values + from->vertex_count - 2,
               2 * sizeof(float));
}

static void transfer(const GullyGraph *from, const float *values, const float *swirl,
                     const GullyGraph *to, float *out) {
    if (!from->surface->mesh && !to->surface->mesh) {
        transfer_charts(&(Transfer){from->surface, to->surface, values, swirl, out, {0}, {0}},
                        to->threads);
        return;
    }
#pragma omp parallel for num_threads(to->threads)
    for (uint32_t v = 0; v < to->vertex_count; v++)
        out[v] =
            gully_surface_sample(from->surface, values, gully_surface_position(to->surface, v));
}

void gully_restrict(const GullyPyramid *pyramid, int32_t level, const float *fine, float *scratch,
                    float *coarse) {
    if (scratch) gully_graph_blur(pyramid->graphs[level], fine, scratch);
    transfer(pyramid->graphs[level], scratch ? scratch : fine, NULL, pyramid->graphs[level - 1],
             coarse);
}

void gully_prolong(const GullyPyramid *pyramid, int32_t level, const float *coarse,
                   const float *swirl, float *fine) {
    transfer(pyramid->graphs[level], coarse, swirl, pyramid->graphs[level + 1], fine);
}

void gully_bend(const GullyGraph *graph, const float *values, const float *swirl, float *out) {
    transfer(graph, values, swirl, graph, out);
}

static int32_t list_neighbours(const void *graph, uint32_t vertex, uint32_t *neighbours) {
    const uint32_t *offsets;
    const int32_t degree = gully_graph_offsets(graph, vertex, &offsets);
    for (int32_t k = 0; k < degree; k++) neighbours[k] = vertex + offsets[degree - 1 - k];
    return degree;
}

void gully_cover_voids(const GullyGraph *graph, float *values, uint32_t *queue) {
    gully_flood_voids(list_neighbours, graph, graph->vertex_count, values, queue);
}
