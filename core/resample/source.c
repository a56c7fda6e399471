/* Interpolates a layer: across the edges of charts, and round voids. */
#include "core/resample/source.h"
#include "core/resample/camera.h"
#include "core/resample/triangle.h"
#include "core/surface/mesh_parts.h"

/* ---- Values outside a chart ---- */

/* A chart of side n has the rows -1, n and n + 1 in its fringe, then the same columns. */
enum { FRINGE_LINES = 6 };

static size_t fringe_line(const GullySurface *surface, int32_t chart, int32_t line) {
    return (size_t)(chart * FRINGE_LINES + line) * (size_t)(surface->columns + 3);
}

static float fringe_value(const GullySampler *source, int32_t chart, int32_t i, int32_t j) {
    const int32_t n = source->surface->columns;
    const bool in_row = j < 0 || j >= n;
    const int32_t across = gully_clampi(in_row ? j : i, -1, n + 1);
    const int32_t along = gully_clampi(in_row ? i : j, -1, n + 1);
    const int32_t line = (in_row ? 0 : 3) + (across < 0 ? 0 : across - n + 1);
    return source->fringe[fringe_line(source->surface, chart, line) + (size_t)(along + 1)];
}

/* Grid lines bend at a seam, so the next chart's vertices would leave a crease. This reads the
 * layer where the chart's own lines lead. */
static float extend_chart(const GullySampler *source, int32_t chart, int32_t i, int32_t j) {
    const GullySurface *surface = source->surface;
    const int32_t n = surface->columns, edge_i = gully_clampi(i, 0, n),
                  edge_j = gully_clampi(j, 0, n);
    if ((i == edge_i && j == edge_j) || source->blend != GULLY_BLEND_CUBIC)
        return source->values[gully_chart_vertex(surface, chart, edge_i, edge_j)];
    const GullyVec3 edge = gully_chart_position(surface, (GullyChartPoint){chart, edge_i, edge_j});
    const GullyVec3 inner =
        gully_chart_position(surface, (GullyChartPoint){chart, 2 * edge_i - i, 2 * edge_j - j});
    const double turn = 2 * gully_dot(edge, inner) / gully_dot(edge, edge);
    return gully_surface_sample(surface, source->values, gully_sub(gully_scale(edge, turn), inner));
}

static bool prepare_fringe(GullySampler *source, const GullyRun *run, GullyError *error) {
    const GullySurface *surface = source->surface;
    const int32_t n = surface->columns, places[] = {-1, n, n + 1};
    source->fringe =
        gully_allocate(fringe_line(surface, surface->chart_count, 0), sizeof(float), error);
    if (!source->fringe) return false;
#pragma omp parallel for num_threads(gully_run_threads(run)) if (n > 64)
    for (int32_t chart = 0; chart < surface->chart_count; chart++)
        for (int32_t line = 0; line < FRINGE_LINES; line++) {
            float *out = source->fringe + fringe_line(surface, chart, line) + 1;
            for (int32_t k = -1; k <= n + 1; k++)
                out[k] = line < 3 ? extend_chart(source, chart, k, places[line])
                                  : extend_chart(source, chart, places[line - 3], k);
        }
    return true;
}

static int32_t modulo(int32_t value, int32_t period) { return (value % period + period) % period; }

static float grid_value(const GullySampler *source, int32_t chart, int32_t i, int32_t j) {
    const GullySurface *surface = source->surface;
    const int32_t columns = surface->columns, rows = surface->rows;
    if (i < 0 || i >= columns || j < 0 || j >= rows) {
        if (source->fringe) return fringe_value(source, chart, i, j);
        if (source->equirectangular) {
            const bool over_pole = j < 0 || j >= rows;
            i = modulo(over_pole ? i + columns / 2 : i, columns);
            j = gully_clampi(j < 0 ? -1 - j : j >= rows ? 2 * rows - 1 - j : j, 0, rows - 1);
        } else if (surface->border == GULLY_BORDER_WRAP) {
            i = modulo(i, columns);
            j = modulo(j, rows);
        } else {
            /* Mirrored through the rim, so that a slope keeps its grade to the end. */
            const int32_t rim_i = gully_clampi(i, 0, columns - 1),
                          rim_j = gully_clampi(j, 0, rows - 1);
            const float rim = grid_value(source, 0, rim_i, rim_j);
            if (source->blend != GULLY_BLEND_CUBIC) return rim;
            return 2 * rim - grid_value(source, 0, gully_clampi(2 * rim_i - i, 0, columns - 1),
                                        gully_clampi(2 * rim_j - j, 0, rows - 1));
        }
    }
    return source->values[((size_t)chart * (size_t)rows + (size_t)j) * (size_t)columns + (size_t)i];
}

/* ---- Charts ---- */

/* Bilinear, leaving voids out. */
static float blend_cell(const float *corner, size_t stride, float s, float t) {
    const float values[] = {corner[0], corner[1], corner[stride], corner[stride + 1]};
    const float weights[] = {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t};
    float sum = 0, total = 0, base = NAN;
    for (int32_t k = 0; k < 4; k++) {
        if (isnan(values[k]) || weights[k] == 0) continue;
        if (total == 0) base = values[k]; /* so that equal values stay equal */
        sum += weights[k] * (values[k] - base);
        total += weights[k];
    }
    return total >= 0.5F ? base + sum / total : NAN;
}

/* One point at a chart's edge or beside a void, from a copy of the values round it. */
static float blend_from_patch(const GullySampler *source, const GullyChartPoints *span, int32_t k) {
    const GullySurface *surface = source->surface;
    const float whole_i = floorf(span->di[k]), whole_j = floorf(span->dj[k]);
    const float s = span->di[k] - whole_i, t = span->dj[k] - whole_j;
    const int32_t i = span->i + (int32_t)whole_i, j = span->j + (int32_t)whole_j;

    const bool has_rim =
        !source->fringe && !source->equirectangular && surface->border != GULLY_BORDER_WRAP;
    float patch[16], low = INFINITY, high = -INFINITY, value;
    for (int32_t place = 0; place < 16; place++) {
        const int32_t at_i = i + place % 4 - 1, at_j = j + place / 4 - 1;
        value = patch[place] = grid_value(source, span->chart, at_i, at_j);
        if (has_rim && (at_i < 0 || at_i >= surface->columns || at_j < 0 || at_j >= surface->rows))
            continue;
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    GullyChartPoints middle;
    middle.i = middle.j = middle.count = 1;
    middle.di[0] = s;
    middle.dj[0] = t;
    const GullyBlendGrid grid = {patch, 4, 4, source->blend, gully_is_triangular(surface)};
    if (gully_blend_span_scalar(&grid, &middle, &value) && source->blend != GULLY_BLEND_NEAREST)
        return blend_cell(patch + 5, 4, s, t);
    return gully_clampf(value, low, high);
}

/* A triangular grid bends too much at its seams and folds for its cubic, so there the triangles are
 * taken as they lie. */
static bool by_true_shape(const GullySampler *source) {
    return source->blend == GULLY_BLEND_CUBIC && gully_is_triangular(source->surface);
}

static GullyWeights span_weights(const GullySurface *surface, const GullyChartPoints *span,
                                 int32_t k) {
    return gully_chart_weights(
        surface, (GullyChartPoint){span->chart,
                                   gully_clamp(span->i + (double)span->di[k], 0, surface->columns),
                                   gully_clamp(span->j + (double)span->dj[k], 0, surface->rows)});
}

static void blend_span(const GullySampler *source, GullyBlendSpan *blend,
                       const GullyChartPoints *span, float *out) {
    const GullySurface *surface = source->surface;
    const GullyBlendGrid grid = {
        source->values + (size_t)span->chart * (size_t)surface->rows * (size_t)surface->columns,
        surface->columns, surface->rows, source->blend, gully_is_triangular(surface)};
    uint32_t undone = blend(&grid, span, out);
    if (!undone) return;
    GullyCubicTriangle patch = {.vertex = {0}};
    for (int32_t k = 0; undone; k++, undone >>= 1)
        if (undone & 1)
            out[k] = by_true_shape(source)
                         ? gully_source_on_triangle(source, span_weights(surface, span, k), &patch)
                         : blend_from_patch(source, span, k);
}

void gully_source_span(const GullySampler *source, const GullyChartPoints *span,
                       float out[GULLY_SPAN]) {
    blend_span(source, source->blend_span, span, out);
}

GullyChartPoint gully_source_locate(const GullySampler *source, GullyVec3 point) {
    const GullySurface *surface = source->surface;
    if (surface->radius > 0) return gully_chart_locate(surface, point);
    if (!source->equirectangular)
        return (GullyChartPoint){0, point.x / surface->cell_x,
                                 (surface->height - point.y) / surface->cell_y};
    const GullyVec3 share = gully_map_share(point);
    return (GullyChartPoint){0, share.x * surface->columns - 0.5, share.y * surface->rows - 0.5};
}

/* ---- Meshes ---- */

static float mesh_value(const GullySampler *source, GullyVec3 point, uint32_t *triangle,
                        GullyCubicTriangle *patch) {
    const GullySurface *surface = source->surface;
    if (source->equirectangular) {
        const GullyVec3 share = gully_map_share(point);
        point = gully_vec3(share.x * surface->width, (1 - share.y) * surface->height, 0);
    }
    if (source->knots)
        return gully_source_on_triangle(source, gully_weights_near(surface, point, triangle),
                                        patch);
    return source->blend == GULLY_BLEND_NEAREST
               ? source->values[gully_surface_nearest(surface, point)]
               : gully_surface_sample(surface, source->values, point);
}

void gully_source_along(const GullySampler *source, const GullyVec3 *points, int32_t count,
                        float *out) {
    uint32_t triangle = GULLY_NO_TRIANGLE;
    GullyCubicTriangle patch = {.vertex = {0}};
    for (int32_t k = 0; k < count; k++)
        out[k] = source->surface->mesh && !isnan(points[k].x)
                     ? mesh_value(source, points[k], &triangle, &patch)
                     : gully_source_at(source, points[k]);
}

/* ---- Any surface ---- */

bool gully_source_prepare(GullySampler *source, const GullyRun *run, GullyError *error) {
    static GullyBlendSpan *const blenders[] = GULLY_LANES_TABLE(gully_blend_span);
    source->blend_span = blenders[gully_run_isa(run)];
    if (source->surface->mesh)
        return source->blend != GULLY_BLEND_CUBIC || gully_source_prepare_knots(source, run, error);
    return source->surface->radius == 0 || by_true_shape(source) ||
           prepare_fringe(source, run, error);
}

void gully_source_release(GullySampler *source) {
    gully_free(source->fringe);
    gully_free(source->knots);
}

float gully_source_at(const GullySampler *source, GullyVec3 point) {
    if (isnan(point.x)) return NAN;
    if (source->surface->mesh)
        return mesh_value(source, point, &(uint32_t){GULLY_NO_TRIANGLE},
                          &(GullyCubicTriangle){.vertex = {0}});
    const GullyChartPoint at = gully_source_locate(source, point);
    GullyChartPoints span;
    span.chart = at.chart;
    span.i = (int32_t)at.i;
    span.j = (int32_t)at.j;
    span.count = 1;
    span.di[0] = (float)(at.i - span.i);
    span.dj[0] = (float)(at.j - span.j);
    float value;
    blend_span(source, gully_blend_span_scalar, &span, &value);
    return value;
}

double gully_source_cells(const GullySampler *source, GullyVec3 point, GullyVec3 step) {
    const GullySurface *surface = source->surface;
    if (surface->radius > 0)
        return gully_length(step) / gully_length(point) * surface->radius / surface->spacing;
    const double cell_x = surface->mesh ? surface->spacing : surface->cell_x;
    const double cell_y = surface->mesh ? surface->spacing : surface->cell_y;
    if (source->equirectangular) {
        const GullyCompass compass = gully_compass(point);
        const double half_turn = GULLY_PI * gully_length(point);
        const double parallel = fmax(2 * half_turn * compass.north.z, gully_length(step));
        step =
            gully_vec3(gully_dot(step, compass.east) / parallel * (surface->width + cell_x),
                       gully_dot(step, compass.north) / half_turn * (surface->height + cell_y), 0);
    }
    return gully_length(gully_vec3(step.x / cell_x, step.y / cell_y, 0));
}
