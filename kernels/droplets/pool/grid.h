/* Places on the charts, and the way over their edges. */
#ifndef KERNELS_DROPLETS_POOL_GRID_H
#define KERNELS_DROPLETS_POOL_GRID_H

#include "kernels/droplets/pool/state.h"
#include <math.h>

/* In fixed point. */
typedef struct PoolPlace {
    int32_t chart, x, y;
} PoolPlace;

/* Where a vertex beyond a chart's edge is listed in `frames`: the rows above and below the chart
 * come first, and then both ends of its own rows. */
static inline size_t frame_index(const GullyPool *pool, int32_t chart, int32_t i, int32_t j) {
    const int32_t depth = pool->is.reach + 1, columns = pool->is.columns, rows = pool->is.rows;
    const int32_t wide = columns + 2 * depth;
    const int32_t index = j < 0       ? (j + depth) * wide + i + depth
                          : j >= rows ? (j - rows + depth) * wide + i + depth
                                      : 2 * depth * (wide + j) + depth + (i < 0 ? i : i - columns);
    return (size_t)chart * (size_t)(2 * depth * (wide + rows)) + (size_t)index;
}

/* The vertex may lie as far beyond the chart's cells as the brush reaches. */
static inline uint32_t vertex_at(const GullyPool *pool, int32_t chart, int32_t i, int32_t j) {
    if (i < 0 || j < 0 || i >= pool->is.columns || j >= pool->is.rows)
        return pool->frames[frame_index(pool, chart, i, j)];
    return (uint32_t)(chart * pool->is.rows + j) * (uint32_t)pool->is.columns + (uint32_t)i;
}

static inline uint32_t nearest_vertex(const GullyPool *pool, PoolPlace place) {
    const int32_t point = pool->is.point, half = 1 << (point - 1);
    return vertex_at(pool, place.chart, (place.x + half) >> point, (place.y + half) >> point);
}

/* ix, iy, jx and jy, as in GullyMetric. The place is inside a sphere's chart. */
static inline GULLY_GLOBAL const float *metric_at(const GullyPool *pool, PoolPlace place) {
    const int32_t shift = pool->is.point + pool->is.metric_shift;
    return pool->metrics + 4 * ((place.y >> shift) * pool->is.metric_side + (place.x >> shift));
}

/* A cell's area is inversely proportional to this. */
static inline float metric_determinant(GULLY_GLOBAL const float *metric) {
    return fabsf(metric[0] * metric[3] - metric[1] * metric[2]);
}

static inline PoolPlace kept_inside(const GullyPool *pool, PoolPlace place) {
    place.x = place.x < 0 ? 0 : place.x;
    place.y = place.y < 0 ? 0 : place.y;
    const int32_t right = pool->is.cell_columns << pool->is.point;
    const int32_t bottom = pool->is.cell_rows << pool->is.point;
    place.x = place.x < right ? place.x : right - 1;
    place.y = place.y < bottom ? place.y : bottom - 1;
    return place;
}

/* The heading turns with the grid. The two metrics agree only to within an entry of their table,
 * so its length is then put back. */
static inline PoolPlace cross_seams(const GullyPool *pool, PoolPlace place, float heading[2]) {
    enum { TOP, RIGHT, BOTTOM, LEFT, EDGES };
    const int32_t side = pool->is.columns << pool->is.point;
    GULLY_GLOBAL const float *from = metric_at(pool, kept_inside(pool, place));
    float along_i = from[0] * heading[0] + from[1] * heading[1];
    float along_j = from[2] * heading[0] + from[3] * heading[1];
    /* Up to five charts meet at a corner. */
    for (int32_t crossed = 0; crossed < 5; crossed++) {
        const int32_t past_x = place.x < 0 ? -place.x : place.x - side;
        const int32_t past_y = place.y < 0 ? -place.y : place.y - side;
        if (past_x <= 0 && past_y <= 0) break;
        const int32_t edge =
            past_x > past_y ? (place.x < 0 ? LEFT : RIGHT) : (place.y < 0 ? TOP : BOTTOM);
        const GullyPoolSeam seam = pool->seams[place.chart * EDGES + edge];
        const uint32_t x = (uint32_t)place.x, y = (uint32_t)place.y;
        place.chart = seam.chart;
        place.x = (int32_t)((uint32_t)seam.ii * x + (uint32_t)seam.ij * y + seam.shift_x);
        place.y = (int32_t)((uint32_t)seam.ji * x + (uint32_t)seam.jj * y + seam.shift_y);
        const float turned_i = (float)seam.ii * along_i + (float)seam.ij * along_j;
        along_j = (float)seam.ji * along_i + (float)seam.jj * along_j;
        along_i = turned_i;
    }
    place = kept_inside(pool, place);
    GULLY_GLOBAL const float *to = metric_at(pool, place);
    const float x = to[3] * along_i - to[1] * along_j, y = to[0] * along_j - to[2] * along_i;
    const float square = x * x + y * y, old = heading[0] * heading[0] + heading[1] * heading[1];
    const float scale = square > 0 ? sqrtf(old / square) : 0;
    heading[0] = x * scale;
    heading[1] = y * scale;
    return place;
}

static inline int32_t wrapped_place(int32_t place, int32_t period) {
    const int32_t rest = place % period;
    return rest < 0 ? rest + period : rest;
}

/* Brings a drop back into a chart: over a seam, round a wrapping plane, or back from a wall. */
static inline PoolPlace cross_edge(const GullyPool *pool, PoolPlace place, float heading[2]) {
    if (pool->is.edge == GULLY_POOL_SEAMS) return cross_seams(pool, place, heading);
    if (pool->is.edge == GULLY_POOL_WRAPS) {
        place.x = wrapped_place(place.x, pool->is.cell_columns << pool->is.point);
        place.y = wrapped_place(place.y, pool->is.cell_rows << pool->is.point);
    }
    return kept_inside(pool, place);
}

#endif
