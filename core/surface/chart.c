/* Grid coordinates on planes and regular spheres. */
#include "core/surface/atlas.h"
#include <assert.h>
#include <string.h>

static bool wraps(const GullySurface *surface) {
    return surface->shape == GULLY_PLANE && surface->border == GULLY_BORDER_WRAP;
}

static int32_t wrapped(int32_t index, int32_t period) { return (index % period + period) % period; }

static uint32_t owned_vertex(const GullySurface *surface, int32_t chart, int32_t i, int32_t j) {
    return (uint32_t)(chart * surface->rows + j) * (uint32_t)surface->columns + (uint32_t)i;
}

uint32_t gully_chart_vertex(const GullySurface *surface, int32_t chart, int32_t i, int32_t j) {
    if (i >= 0 && j >= 0 && i < surface->columns && j < surface->rows)
        return owned_vertex(surface, chart, i, j);
    assert(chart >= 0 && chart < surface->chart_count);
    if (surface->atlas) return gully_atlas_vertex(surface->atlas, chart, i, j);
    if (!wraps(surface)) return GULLY_NO_VERTEX;
    return owned_vertex(surface, 0, wrapped(i, surface->columns), wrapped(j, surface->rows));
}

static uint32_t vertex_or_rim(const GullySurface *surface, int32_t chart, int32_t i, int32_t j) {
    const uint32_t vertex = gully_chart_vertex(surface, chart, i, j);
    if (vertex != GULLY_NO_VERTEX) return vertex;
    return owned_vertex(surface, 0, gully_clampi(i, 0, surface->columns - 1),
                        gully_clampi(j, 0, surface->rows - 1));
}

GullyChartPoint gully_chart_point(const GullySurface *surface, uint32_t vertex) {
    assert(!surface->mesh && vertex < surface->vertex_count);
    if (!surface->atlas) {
        const uint32_t columns = (uint32_t)surface->columns, row = vertex / columns;
        return (GullyChartPoint){0, vertex - row * columns, row};
    }
    const int32_t level = surface->level, side = surface->columns;
    const uint32_t mask = (uint32_t)side - 1;
    if (vertex == surface->vertex_count - 2) return (GullyChartPoint){0, side, 0};
    if (vertex == surface->vertex_count - 1)
        return (GullyChartPoint){surface->chart_count - 1, 0, side};
    return (GullyChartPoint){(int32_t)(vertex >> 2 * level), vertex & mask, vertex >> level & mask};
}

GullyVec3 gully_chart_position(const GullySurface *surface, GullyChartPoint point) {
    if (!surface->atlas)
        return gully_vec3(point.i * surface->cell_x,
                          (surface->rows - 1 - point.j) * surface->cell_y, 0);
    const double side = surface->columns;
    if (point.i < 0 || point.j < 0 || point.i > side || point.j > side)
        point = gully_atlas_fold(surface->atlas, point, NULL);
    GullyVec3 position;
    gully_atlas_row(surface->atlas, point, 1, surface->radius, &position.x, &position.y,
                    &position.z);
    return position;
}

static double onto_plane(double place, int32_t count, bool wrap) {
    if (wrap) place -= floor(place / count) * count;
    const double last = wrap ? count : count - 1;
    return place > 0 ? (place < last ? place : last) : 0;
}

GullyChartPoint gully_chart_locate(const GullySurface *surface, GullyVec3 point) {
    assert(!surface->mesh);
    if (surface->atlas) return gully_atlas_locate(surface->atlas, point);
    const double i = point.x / surface->cell_x, j = surface->rows - 1 - point.y / surface->cell_y;
    return (GullyChartPoint){0, onto_plane(i, surface->columns, wraps(surface)),
                             onto_plane(j, surface->rows, wraps(surface))};
}

GullyWeights gully_chart_weights(const GullySurface *surface, GullyChartPoint point) {
    /* A point on a chart's far edge belongs to the last cell. */
    const int32_t spare = surface->atlas || wraps(surface) ? 1 : 2;
    const int32_t i = gully_maxi(gully_mini((int32_t)point.i, surface->columns - spare), 0);
    const int32_t j = gully_maxi(gully_mini((int32_t)point.j, surface->rows - spare), 0);
    const double u = point.i - i, v = point.j - j;
    const uint32_t origin = vertex_or_rim(surface, point.chart, i, j);
    const uint32_t far = vertex_or_rim(surface, point.chart, i + 1, j + 1);
    if (u >= v)
        return (GullyWeights){{origin, far, vertex_or_rim(surface, point.chart, i + 1, j)},
                              {1 - u, v, u - v}};
    return (GullyWeights){{origin, vertex_or_rim(surface, point.chart, i, j + 1), far},
                          {1 - v, v - u, u}};
}

void gully_chart_read(const GullySurface *surface, const float *values, int32_t chart, int32_t i,
                      int32_t j, int32_t columns, int32_t rows, float *out, size_t stride) {
    assert(values && out && chart >= 0 && chart < surface->chart_count);
    for (int32_t row = j; row < j + rows; row++, out += stride) {
        const bool inside = row >= 0 && row < surface->rows;
        const int32_t first = inside ? gully_clampi(-i, 0, columns) : columns;
        const int32_t end = gully_clampi(surface->columns - i, first, columns);
        for (int32_t k = 0; k < first; k++)
            out[k] = values[vertex_or_rim(surface, chart, i + k, row)];
        if (end > first)
            memcpy(out + first, values + owned_vertex(surface, chart, i + first, row),
                   (size_t)(end - first) * sizeof *out);
        for (int32_t k = end; k < columns; k++)
            out[k] = values[vertex_or_rim(surface, chart, i + k, row)];
    }
}
