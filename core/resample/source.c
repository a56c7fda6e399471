/* Interpolates a layer: Catmull-Rom on charts (Keys 1981), and a quadratic blend on meshes. */
#include "core/resample/source.h"
#include "core/resample/camera.h"
#include <gully/mesh.h>
#include <simde/x86/sse.h>

/* ---- Values outside a chart ---- */

/* A chart of side n has the rows -1, n and n + 1 in its fringe, then the same columns. */
enum { FRINGE_LINES = 6 };

static size_t fringe_line(const GullySurface *surface, int32_t chart, int32_t line) {
    return (size_t)(chart * FRINGE_LINES + line) * (size_t)(surface->columns + 3);
}

static float fringe_value(const GullySource *source, int32_t chart, int32_t i, int32_t j) {
    const int32_t n = source->surface->columns;
    const bool in_row = j < 0 || j >= n;
    const int32_t across = gully_clampi(in_row ? j : i, -1, n + 1);
    const int32_t along = gully_clampi(in_row ? i : j, -1, n + 1);
    const int32_t line = (in_row ? 0 : 3) + (across < 0 ? 0 : across - n + 1);
    return source->fringe[fringe_line(source->surface, chart, line) + (size_t)(along + 1)];
}

/* Grid lines bend at a seam, so the next chart's vertices would leave a crease. This reads the
 * layer where the chart's own lines lead. */
static float extend_chart(const GullySource *source, int32_t chart, int32_t i, int32_t j) {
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

static bool prepare_fringe(GullySource *source, const GullyRun *run, GullyError *error) {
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

static float grid_value(const GullySource *source, int32_t chart, int32_t i, int32_t j) {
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

static inline float blend_linear(const float *corner, size_t stride, float s, float t) {
    const float top = corner[0] + s * (corner[1] - corner[0]);
    const float bottom = corner[stride] + s * (corner[stride + 1] - corner[stride]);
    const float value = top + t * (bottom - top);
    return isnan(value) ? blend_cell(corner, stride, s, t) : value;
}

/* Four floats here are a row of one point's neighbourhood, not four points, so lanes do not fit. */
typedef simde__m128 Row;

static inline Row cubic_weights(float t) {
    const Row cubes = simde_mm_setr_ps(-0.5F, 1.5F, -1.5F, 0.5F);
    const Row squares = simde_mm_setr_ps(1, -2.5F, 2, -0.5F);
    const Row lines = simde_mm_setr_ps(-0.5F, 0, 0.5F, 0), ones = simde_mm_setr_ps(0, 1, 0, 0);
    const Row x = simde_mm_set1_ps(t);
    Row sum = simde_mm_add_ps(simde_mm_mul_ps(cubes, x), squares);
    sum = simde_mm_add_ps(simde_mm_mul_ps(sum, x), lines);
    return simde_mm_add_ps(simde_mm_mul_ps(sum, x), ones);
}

#define SPREAD(row, k) simde_mm_shuffle_ps(row, row, SIMDE_MM_SHUFFLE(k, k, k, k))

static inline Row fold(Row row, Row (*combine)(Row, Row)) {
    row = combine(row, simde_mm_movehl_ps(row, row));
    return combine(row, SPREAD(row, 1));
}
static inline Row add(Row a, Row b) { return simde_mm_add_ps(a, b); }
static inline Row least(Row a, Row b) { return simde_mm_min_ps(a, b); }
static inline Row most(Row a, Row b) { return simde_mm_max_ps(a, b); }

/* Held to the range of its 16 values, so that a cliff digs no ditch in the plain below it. */
static inline float blend_cubic(const float *corner, size_t stride, float s, float t) {
    const float *first = corner - stride - 1;
    const Row a = simde_mm_loadu_ps(first), b = simde_mm_loadu_ps(first + stride);
    const Row c = simde_mm_loadu_ps(first + 2 * stride), d = simde_mm_loadu_ps(first + 3 * stride);
    const Row down = cubic_weights(t);
    const Row upper = add(simde_mm_mul_ps(a, SPREAD(down, 0)), simde_mm_mul_ps(b, SPREAD(down, 1)));
    const Row lower = add(simde_mm_mul_ps(c, SPREAD(down, 2)), simde_mm_mul_ps(d, SPREAD(down, 3)));
    const Row value = fold(simde_mm_mul_ps(add(upper, lower), cubic_weights(s)), add);
    if (isnan(simde_mm_cvtss_f32(value))) return blend_cell(corner, stride, s, t);
    const Row low = fold(least(least(a, b), least(c, d)), least);
    const Row high = fold(most(most(a, b), most(c, d)), most);
    return simde_mm_cvtss_f32(least(most(value, low), high));
}

static float blend_at_edge(const GullySource *source, int32_t chart, int32_t i, int32_t j, float s,
                           float t) {
    if (source->blend == GULLY_BLEND_NEAREST)
        return grid_value(source, chart, i + (s >= 0.5F), j + (t >= 0.5F));
    const GullySurface *surface = source->surface;
    const bool has_rim =
        !source->fringe && !source->equirectangular && surface->border != GULLY_BORDER_WRAP;
    float patch[4][4], low = INFINITY, high = -INFINITY;
    for (int32_t row = 0; row < 4; row++)
        for (int32_t column = 0; column < 4; column++) {
            const int32_t at_i = i + column - 1, at_j = j + row - 1;
            const float value = patch[row][column] = grid_value(source, chart, at_i, at_j);
            if (has_rim &&
                (at_i < 0 || at_i >= surface->columns || at_j < 0 || at_j >= surface->rows))
                continue;
            if (value < low) low = value;
            if (value > high) high = value;
        }
    const float *corner = (const float *)patch + 5;
    const float value = source->blend == GULLY_BLEND_CUBIC ? blend_cubic(corner, 4, s, t)
                                                           : blend_linear(corner, 4, s, t);
    return gully_clampf(value, low, high);
}

void gully_source_span(const GullySource *source, const GullySpan *span, float *out) {
    const int32_t columns = source->surface->columns, rows = source->surface->rows;
    const size_t stride = (size_t)columns;
    const float *chart = source->values + (size_t)span->chart * (size_t)rows * stride;
    int32_t is[GULLY_SPAN], js[GULLY_SPAN];
    float ss[GULLY_SPAN], ts[GULLY_SPAN];
    for (int32_t k = 0; k < span->count; k++) {
        const float di = span->di[k], dj = span->dj[k];
        const int32_t i = (int32_t)di - (di < (float)(int32_t)di);
        const int32_t j = (int32_t)dj - (dj < (float)(int32_t)dj);
        is[k] = span->i + i, ss[k] = di - (float)i;
        js[k] = span->j + j, ts[k] = dj - (float)j;
    }
    const GullyBlend blend = source->blend;
    for (int32_t k = 0; k < span->count; k++) {
        const int32_t i = is[k], j = js[k];
        if (i < 1 || i >= columns - 2 || j < 1 || j >= rows - 2) {
            out[k] = blend_at_edge(source, span->chart, i, j, ss[k], ts[k]);
            continue;
        }
        const float *corner = chart + (size_t)j * stride + (size_t)i;
        if (blend == GULLY_BLEND_CUBIC)
            out[k] = blend_cubic(corner, stride, ss[k], ts[k]);
        else if (blend == GULLY_BLEND_LINEAR)
            out[k] = blend_linear(corner, stride, ss[k], ts[k]);
        else
            out[k] = corner[(ts[k] >= 0.5F ? stride : 0) + (ss[k] >= 0.5F)];
    }
}

GullyChartPoint gully_source_locate(const GullySource *source, GullyVec3 point) {
    const GullySurface *surface = source->surface;
    if (surface->radius > 0) return gully_chart_locate(surface, point);
    if (!source->equirectangular)
        return (GullyChartPoint){0, point.x / surface->cell_x,
                                 (surface->height - point.y) / surface->cell_y};
    const GullyVec3 share = gully_map_share(point);
    return (GullyChartPoint){0, share.x * surface->columns - 0.5, share.y * surface->rows - 0.5};
}

/* ---- Meshes ---- */

typedef struct GullyKnot {
    float slope[3], low, high;
} GullyKnot;

static GullyKnot knot_at(const GullySource *source, uint32_t vertex) {
    const GullyVec3 slope = gully_surface_gradient(source->surface, source->values, vertex);
    const float own = source->values[vertex];
    GullyKnot knot = {{(float)slope.x, (float)slope.y, (float)slope.z}, own, own};
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_mesh_neighbours(source->surface->mesh, vertex, neighbours);
    for (int32_t k = 0; k < count; k++) {
        const float value = source->values[neighbours[k]];
        if (value < knot.low) knot.low = value;
        if (value > knot.high) knot.high = value;
    }
    return knot;
}

static bool prepare_knots(GullySource *source, const GullyRun *run, GullyError *error) {
    const uint32_t count = source->surface->vertex_count;
    source->knots = gully_allocate(count, sizeof *source->knots, error);
    if (!source->knots) return false;
#pragma omp parallel for num_threads(gully_run_threads(run)) if (count > 4096)
    for (uint32_t v = 0; v < count; v++) source->knots[v] = knot_at(source, v);
    return true;
}

/* Half of each corner's tangent plane reproduces any quadratic (Xuli 2003). */
static float blend_triangle(const GullySource *source, GullyVec3 point) {
    const GullyMesh *mesh = source->surface->mesh;
    const GullyWeights under = gully_mesh_weights(mesh, point);
    GullyVec3 corners[3], at = {0, 0, 0};
    for (int32_t k = 0; k < 3; k++) {
        corners[k] = gully_mesh_position(mesh, under.vertex[k]);
        at = gully_add_scaled(at, corners[k], under.weight[k]);
    }
    double sum = 0, low = 0, high = 0;
    for (int32_t k = 0; k < 3; k++) {
        const GullyKnot *knot = &source->knots[under.vertex[k]];
        const GullyVec3 slope = {(double)knot->slope[0], (double)knot->slope[1],
                                 (double)knot->slope[2]};
        const double rise = gully_dot(slope, gully_sub(at, corners[k]));
        sum += under.weight[k] * ((double)source->values[under.vertex[k]] + 0.5 * rise);
        low += under.weight[k] * (double)knot->low;
        high += under.weight[k] * (double)knot->high;
    }
    return isnan(sum) ? gully_surface_sample(source->surface, source->values, point)
                      : (float)gully_clamp(sum, low, high);
}

static float mesh_value(const GullySource *source, GullyVec3 point) {
    const GullySurface *surface = source->surface;
    if (source->equirectangular) {
        const GullyVec3 share = gully_map_share(point);
        point = gully_vec3(share.x * surface->width, (1 - share.y) * surface->height, 0);
    }
    if (source->knots) return blend_triangle(source, point);
    return source->blend == GULLY_BLEND_NEAREST
               ? source->values[gully_surface_nearest(surface, point)]
               : gully_surface_sample(surface, source->values, point);
}

/* ---- Any surface ---- */

bool gully_source_prepare(GullySource *source, const GullyRun *run, GullyError *error) {
    if (source->surface->mesh)
        return source->blend != GULLY_BLEND_CUBIC || prepare_knots(source, run, error);
    return source->surface->radius == 0 || prepare_fringe(source, run, error);
}

void gully_source_release(GullySource *source) {
    gully_free(source->fringe);
    gully_free(source->knots);
}

float gully_source_at(const GullySource *source, GullyVec3 point) {
    if (isnan(point.x)) return NAN;
    if (source->surface->mesh) return mesh_value(source, point);
    const GullyChartPoint at = gully_source_locate(source, point);
    GullySpan span;
    span.chart = at.chart, span.i = (int32_t)at.i, span.j = (int32_t)at.j, span.count = 1;
    span.di[0] = (float)(at.i - span.i), span.dj[0] = (float)(at.j - span.j);
    float value;
    gully_source_span(source, &span, &value);
    return value;
}

double gully_source_cells(const GullySource *source, GullyVec3 point, GullyVec3 step) {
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
