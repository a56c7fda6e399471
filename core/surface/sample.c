/* Values and slopes of a layer on any surface. */
#include <gully/mesh.h>

GullyWeights gully_surface_weights(const GullySurface *surface, GullyVec3 point) {
    if (surface->mesh) return gully_mesh_weights(surface->mesh, point);
    return gully_chart_weights(surface, gully_chart_locate(surface, point));
}

static uint32_t heaviest(const GullyWeights *weights) {
    const int32_t k = weights->weight[1] > weights->weight[0] ? 1 : 0;
    return weights->vertex[weights->weight[2] > weights->weight[k] ? 2 : k];
}

uint32_t gully_surface_nearest(const GullySurface *surface, GullyVec3 point) {
    const GullyWeights weights = gully_surface_weights(surface, point);
    return heaviest(&weights);
}

float gully_surface_sample(const GullySurface *surface, const float *values, GullyVec3 point) {
    const GullyWeights weights = gully_surface_weights(surface, point);
    if (isnan(values[heaviest(&weights)])) return NAN;
    double sum = 0, total = 0;
    for (int32_t k = 0; k < 3; k++) {
        const float value = values[weights.vertex[k]];
        if (isnan(value)) continue;
        sum += weights.weight[k] * (double)value;
        total += weights.weight[k];
    }
    return (float)(sum / total);
}

/* Central differences along both grid lines. Fails on a chart's edge, or beside a void. */
static bool grid_gradient(const GullySurface *surface, const float *values, uint32_t vertex,
                          GullyVec3 *gradient) {
    const GullyChartPoint at = gully_chart_point(surface, vertex);
    if (at.i < 1 || at.j < 1 || at.i > surface->columns - 2 || at.j > surface->rows - 2)
        return false;
    const uint32_t row = (uint32_t)surface->columns;
    const double rise_i = (double)values[vertex + 1] - (double)values[vertex - 1];
    const double rise_j = (double)values[vertex + row] - (double)values[vertex - row];
    if (isnan(rise_i + rise_j)) return false;
    if (surface->shape == GULLY_PLANE) {
        const double width = gully_row_width(surface, (uint32_t)at.j);
        *gradient = gully_vec3(rise_i / (2 * width), -rise_j / (2 * surface->cell_y), 0);
        return true;
    }
    const GullyVec3 along_i = gully_surface_offset(surface, vertex - 1, vertex + 1);
    const GullyVec3 along_j = gully_surface_offset(surface, vertex - row, vertex + row);
    const GullyVec3 up = gully_surface_position(surface, vertex);
    const GullyVec3 dual_i = gully_cross(along_j, up), dual_j = gully_cross(up, along_i);
    *gradient = gully_scale(gully_add_scaled(gully_scale(dual_i, rise_i), dual_j, rise_j),
                            1 / gully_dot(along_i, dual_i));
    return true;
}

GullyVec3 gully_surface_fitted_gradient(const GullySurface *surface, const float *values,
                                        uint32_t vertex) {
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_surface_neighbours(surface, vertex, neighbours);
    const GullyVec3 up = gully_surface_up(surface, gully_surface_position(surface, vertex));
    const GullyVec3 aside = fabs(up.z) < 0.9 ? gully_vec3(0, 0, 1) : gully_vec3(0, 1, 0);
    const GullyVec3 east = gully_unit(gully_cross(aside, up)), north = gully_cross(up, east);
    double xx = 0, xy = 0, yy = 0, xh = 0, yh = 0;
    for (int32_t k = 0; k < count; k++) {
        const double rise = (double)values[neighbours[k]] - (double)values[vertex];
        if (isnan(rise)) continue;
        const GullyVec3 offset = gully_surface_offset(surface, vertex, neighbours[k]);
        const double x = gully_dot(offset, east), y = gully_dot(offset, north);
        xx += x * x, xy += x * y, yy += y * y, xh += x * rise, yh += y * rise;
    }
    if (xx + yy == 0) return gully_vec3(0, 0, 0);
    /* Neighbours that lie in a line leave the slope across it open; this makes it 0. */
    const double damping = 1e-9 * (xx + yy);
    xx += damping, yy += damping;
    const double determinant = xx * yy - xy * xy;
    return gully_add_scaled(gully_scale(east, (yy * xh - xy * yh) / determinant), north,
                            (xx * yh - xy * xh) / determinant);
}

GullyVec3 gully_surface_gradient(const GullySurface *surface, const float *values,
                                 uint32_t vertex) {
    GullyVec3 gradient;
    if (!surface->mesh && grid_gradient(surface, values, vertex, &gradient)) return gradient;
    return gully_surface_fitted_gradient(surface, values, vertex);
}

GullyVec3 gully_surface_normal(const GullySurface *surface, const float *heights, uint32_t vertex) {
    const GullyVec3 up = gully_surface_up(surface, gully_surface_position(surface, vertex));
    /* High ground on a small planet is stretched, and so less steep. */
    const double radius = surface->radius, height = (double)heights[vertex];
    const double stretch = radius > 0 && height > -radius ? radius / (radius + height) : 1;
    return gully_unit(
        gully_add_scaled(up, gully_surface_gradient(surface, heights, vertex), -stretch));
}
