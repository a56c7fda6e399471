/* The map from a target grid to the source's charts is costly and smooth. Each block of the target
 * takes nine exact points and interpolates between them; where that misses, as across a seam, the
 * block is split, down to exact pixels. */
#include "core/resample/warp.h"
#include <string.h>

enum {
    BLOCK = GULLY_SPAN,
    EXACT_PIXELS = 16,   /* a block this small costs no more when done exactly */
    MOST_EXACT_TAPS = 8, /* each way, where every tap needs the exact map */

};
static const double tolerance = 0.004; /* of a source cell or a target pixel, the larger */

/* Grids of pixels: a camera's one, or a sphere's charts. */
typedef struct Target {
    const GullySampler *source;
    const GullyCamera *camera;
    const GullySurface *sphere;
    int32_t charts, columns, rows, margin;
    float *out;
} Target;

typedef struct Block {
    int32_t chart, i, j, columns, rows;
} Block;

/* Evenly spaced samples across one pixel, which is 1 wide. */
typedef struct Taps {
    int32_t count;
    double first, step;
} Taps;

/* Interpolation covers one cell already, so the taps span one cell less than the pixel does. */
static Taps spread_taps(const GullySampler *source, double cells, int32_t most) {
    const double worth_two = 1.55;
    if (!(cells > worth_two) || source->blend == GULLY_BLEND_NEAREST) return (Taps){1, 0, 0};
    /* A cubic is wide and costly, so its taps may lie further apart. */
    const double apart = source->blend == GULLY_BLEND_CUBIC ? 1.4 : 1;
    const double wanted = 1 + ceil((cells - worth_two) / apart), count = fmin(wanted, most);
    const double span = wanted > most ? 1 - 1 / count : 1 - 1 / cells;
    return (Taps){(int32_t)count, -span / 2, span / (count - 1)};
}

static float mean_of(double sum, int32_t valid, int32_t taps) {
    return 2 * valid >= taps ? (float)(sum / valid) : NAN;
}

/* The mean over the parallelogram with sides `across` and `down` round a point. */
static float exact_mean(const GullySampler *source, GullyVec3 point, GullyVec3 across,
                        GullyVec3 down) {
    const Taps s = spread_taps(source, gully_source_cells(source, point, across), MOST_EXACT_TAPS);
    const Taps t = spread_taps(source, gully_source_cells(source, point, down), MOST_EXACT_TAPS);
    double sum = 0;
    int32_t valid = 0;
    for (int32_t b = 0; b < t.count; b++)
        for (int32_t a = 0; a < s.count; a++) {
            GullyVec3 at =
                s.count > 1 ? gully_add_scaled(point, across, s.first + a * s.step) : point;
            if (t.count > 1) at = gully_add_scaled(at, down, t.first + b * t.step);
            const float value = gully_source_at(source, at);
            if (!isnan(value)) {
                sum += (double)value;
                valid++;
            }
        }
    return mean_of(sum, valid, s.count * t.count);
}

static GullyVec3 target_point(const Target *target, int32_t chart, double i, double j) {
    return target->camera ? gully_camera_point(target->camera, i, j)
                          : gully_chart_position(target->sphere, (GullyChartPoint){chart, i, j});
}

static float *target_row(const Target *target, int32_t chart, int32_t j) {
    const size_t stride = (size_t)target->columns + 2 * (size_t)target->margin;
    return target->out + (size_t)(chart * target->rows + j + target->margin) * stride +
           target->margin;
}

/* A flat map's outermost pixels average along its rim only: slopes keep their grade, and maps that
 * joined still join. */
static bool on_rim(const Target *target, int32_t index, int32_t count) {
    const GullyCamera *camera = target->camera;
    return camera && camera->radius == 0 && !camera->periodic && (index <= 0 || index >= count - 1);
}

/* A triangular grid's cell is a slanted rhombus. Shearing its taps back makes them a rectangle, so
 * that no direction is blurred more than another. */
static double unskew(const Target *target) {
    return target->sphere && gully_is_triangular(target->sphere) ? 0.5 : 0;
}

typedef struct Pixel {
    GullyVec3 point, across, down;
} Pixel;

static Pixel pixel_at(const Target *target, int32_t chart, double i, double j) {
    const double nudge = 1.0 / 16;
    const GullyVec3 point = target_point(target, chart, i, j);
    return (Pixel){
        point, gully_scale(gully_sub(target_point(target, chart, i + nudge, j), point), 1 / nudge),
        gully_scale(
            gully_sub(target_point(target, chart, i + unskew(target) * nudge, j + nudge), point),
            1 / nudge)};
}

static void fill_points(const Target *target, Block block) {
    for (int32_t j = block.j; j < block.j + block.rows; j++) {
        GullyVec3 points[BLOCK];
        for (int32_t k = 0; k < block.columns; k++)
            points[k] = target_point(target, block.chart, block.i + k, j);
        gully_source_along(target->source, points, block.columns,
                           target_row(target, block.chart, j) + block.i);
    }
}

static void fill_exactly(const Target *target, Block block) {
    const GullyVec3 none = {0, 0, 0};
    for (int32_t j = block.j; j < block.j + block.rows; j++) {
        float *row = target_row(target, block.chart, j);
        for (int32_t i = block.i; i < block.i + block.columns; i++) {
            const Pixel pixel = pixel_at(target, block.chart, i, j);
            row[i] = exact_mean(target->source, pixel.point,
                                on_rim(target, i, target->columns) ? none : pixel.across,
                                on_rim(target, j, target->rows) ? none : pixel.down);
        }
    }
}

/* A biquadratic in x and y, pixels from the block's middle: terms[axis][power of y][power of x]. */
typedef struct Fit {
    int32_t chart, i, j;
    double terms[2][3][3];
} Fit;

static void parabola(double before, double at, double after, double reach, double terms[3]) {
    terms[0] = at;
    terms[1] = (after - before) / (2 * reach);
    terms[2] = (after + before - 2 * at) / (2 * reach * reach);
}

static void fit_row(const Fit *fit, int32_t axis, double y, double row[3]) {
    const double(*terms)[3] = fit->terms[axis];
    for (int32_t k = 0; k < 3; k++) row[k] = terms[0][k] + y * (terms[1][k] + y * terms[2][k]);
}

static GullyChartPoint locate(const Target *target, Block block, double x, double y) {
    const GullyVec3 point =
        target_point(target, block.chart, block.i + 0.5 * (block.columns - 1) + x,
                     block.j + 0.5 * (block.rows - 1) + y);
    return isnan(point.x) ? (GullyChartPoint){-1, 0, 0}
                          : gully_source_locate(target->source, point);
}

static bool fit_block(const Target *target, Block block, Taps s, Taps t, double slack, Fit *fit) {
    const double reach_x =
        fmax(0.5 * (block.columns - 1) - s.first - unskew(target) * t.first, 0.25);
    const double reach_y = fmax(0.5 * (block.rows - 1) - t.first, 0.25);
    const GullyChartPoint middle = locate(target, block, 0, 0);
    if (middle.chart < 0) return false;
    *fit = (Fit){.chart = middle.chart, .i = (int32_t)middle.i, .j = (int32_t)middle.j};
    double rows[2][3][3];
    for (int32_t b = 0; b < 3; b++) {
        GullyChartPoint at[3];
        for (int32_t a = 0; a < 3; a++) {
            at[a] = a == 1 && b == 1 ? middle
                                     : locate(target, block, (a - 1) * reach_x, (b - 1) * reach_y);
            if (at[a].chart != middle.chart) return false;
        }
        parabola(at[0].i - fit->i, at[1].i - fit->i, at[2].i - fit->i, reach_x, rows[0][b]);
        parabola(at[0].j - fit->j, at[1].j - fit->j, at[2].j - fit->j, reach_x, rows[1][b]);
    }
    for (int32_t axis = 0; axis < 2; axis++)
        for (int32_t a = 0; a < 3; a++) {
            double column[3];
            parabola(rows[axis][0][a], rows[axis][1][a], rows[axis][2][a], reach_y, column);
            for (int32_t b = 0; b < 3; b++) fit->terms[axis][b][a] = column[b];
        }
    /* A parabola strays furthest at 1 / sqrt(3) of its reach. */
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = (corner & 1 ? 0.58 : -0.58) * reach_x,
                     y = (corner & 2 ? 0.58 : -0.58) * reach_y;
        const GullyChartPoint exact = locate(target, block, x, y);
        if (exact.chart != fit->chart) return false;
        const double wanted[2] = {exact.i - fit->i, exact.j - fit->j};
        for (int32_t axis = 0; axis < 2; axis++) {
            double row[3];
            fit_row(fit, axis, y, row);
            if (fabs(row[0] + x * (row[1] + x * row[2]) - wanted[axis]) > slack) return false;
        }
    }
    return true;
}

static void sample_row(const Target *target, Block block, const Fit *fit, double x, double y,
                       float *out) {
    GullyChartPoints span;
    span.chart = fit->chart;
    span.i = fit->i;
    span.j = fit->j;
    span.count = block.columns;
    for (int32_t axis = 0; axis < 2; axis++) {
        double row[3];
        fit_row(fit, axis, y - 0.5 * (block.rows - 1), row);
        const float c0 = (float)row[0], c1 = (float)row[1], c2 = (float)row[2];
        const float first = (float)(x - 0.5 * (block.columns - 1));
        float *place = axis ? span.dj : span.di;
        for (int32_t k = 0; k < GULLY_SPAN; k++) {
            const float at = first + (float)k;
            place[k] = c0 + at * (c1 + at * c2);
        }
    }
    gully_source_span(target->source, &span, out);
}

static void average_row(const Target *target, Block block, const Fit *fit, int32_t row, Taps s,
                        Taps t, float *out) {
    double sums[BLOCK] = {0};
    int32_t valid[BLOCK] = {0};
    float values[BLOCK] = {0};
    for (int32_t b = 0; b < t.count; b++)
        for (int32_t a = 0; a < s.count; a++) {
            const double down = t.first + b * t.step;
            sample_row(target, block, fit, s.first + a * s.step + unskew(target) * down, row + down,
                       values);
            for (int32_t k = 0; k < block.columns; k++) {
                const bool known = !isnan(values[k]);
                sums[k] += (double)(known ? values[k] : 0);
                valid[k] += known;
            }
        }
    for (int32_t k = 0; k < block.columns; k++)
        out[k] = mean_of(sums[k], valid[k], s.count * t.count);
}

/* The source's cells along one axis that any tap of the block can read. */
static void fit_reach(const Fit *fit, int32_t axis, Block block, double reach[2]) {
    const double x = 0.5 * block.columns + 0.25, y = 0.5 * block.rows, cubic_reach = 2;
    const double across[] = {1, x, x * x}, down[] = {1, y, y * y};
    double spread = cubic_reach;
    for (int32_t k = 1; k < 9; k++)
        spread += fabs(fit->terms[axis][k / 3][k % 3]) * down[k / 3] * across[k % 3];
    const double middle = (axis ? fit->j : fit->i) + fit->terms[axis][0][0];
    reach[0] = floor(middle - spread);
    reach[1] = ceil(middle + spread);
}

/* The one value under the whole block, or NaN. Flat oceans and masks are mostly such blocks. */
static float flat_value(const GullySampler *source, Block block, const Fit *fit) {
    const GullySurface *surface = source->surface;
    double i[2], j[2];
    fit_reach(fit, 0, block, i);
    fit_reach(fit, 1, block, j);
    if (!(i[0] >= 0 && i[1] < surface->columns && j[0] >= 0 && j[1] < surface->rows)) return NAN;
    const float *first =
        source->values + gully_chart_vertex(surface, fit->chart, (int32_t)i[0], (int32_t)j[0]);
    const size_t columns = (size_t)(i[1] - i[0]) + 1, rows = (size_t)(j[1] - j[0]) + 1;
    for (size_t k = 1; k < columns; k++)
        if (first[k] != *first) return NAN;
    for (size_t row = 1; row < rows; row++)
        if (memcmp(first + row * (size_t)surface->columns, first, columns * sizeof *first) != 0)
            return NAN;
    return *first;
}

static void fill_fitted(const Target *target, Block block, const Fit *fit, Taps s, Taps t) {
    const float flat = flat_value(target->source, block, fit);
    for (int32_t row = 0; row < block.rows; row++) {
        float values[BLOCK];
        if (!isnan(flat))
            for (int32_t k = 0; k < BLOCK; k++) values[k] = flat;
        else if (s.count * t.count == 1)
            sample_row(target, block, fit, 0, row, values);
        else
            average_row(target, block, fit, row, s, t, values);
        memcpy(target_row(target, block.chart, block.j + row) + block.i, values,
               (size_t)block.columns * sizeof *values);
    }
}

static bool touches_rim(const Target *target, int32_t first, int32_t size, int32_t count) {
    return on_rim(target, first, count) || on_rim(target, first + size - 1, count);
}

static void fill_block(const Target *target, Block block) {
    if (block.columns == 0 || block.rows == 0) return;
    const GullySampler *source = target->source;
    const Pixel middle = pixel_at(target, block.chart, block.i + 0.5 * (block.columns - 1),
                                  block.j + 0.5 * (block.rows - 1));
    const double wide = gully_source_cells(source, middle.point, middle.across);
    const double tall = gully_source_cells(source, middle.point, middle.down);
    const bool rim_i = touches_rim(target, block.i, block.columns, target->columns);
    const bool rim_j = touches_rim(target, block.j, block.rows, target->rows);
    const Taps s = spread_taps(source, rim_i && block.columns == 1 ? 0 : wide, INT16_MAX);
    const Taps t = spread_taps(source, rim_j && block.rows == 1 ? 0 : tall, INT16_MAX);
    const bool split_i = rim_i && s.count > 1, split_j = rim_j && t.count > 1;
    const double work = (double)block.columns * block.rows * s.count * t.count;
    Fit fit;
    if (source->surface->mesh || work <= EXACT_PIXELS) {
        (s.count * t.count == 1 && !isnan(wide + tall) ? fill_points : fill_exactly)(target, block);
    } else if (!split_i && !split_j &&
               fit_block(target, block, s, t, tolerance * fmax(1, fmin(wide, tall)), &fit)) {
        fill_fitted(target, block, &fit, s, t);
    } else if (block.columns * block.rows == 1) {
        fill_exactly(target, block);
    } else {
        const int32_t left = split_j && !split_i ? 0 : block.columns / 2;
        const int32_t top = split_i && !split_j ? 0 : block.rows / 2;
        const int32_t right = block.columns - left, bottom = block.rows - top;
        fill_block(target, (Block){block.chart, block.i, block.j, left, top});
        fill_block(target, (Block){block.chart, block.i + left, block.j, right, top});
        fill_block(target, (Block){block.chart, block.i, block.j + top, left, bottom});
        fill_block(target, (Block){block.chart, block.i + left, block.j + top, right, bottom});
    }
}

/* Flat blocks cost almost nothing, so shares are small. */
static int32_t blocks_per_share(int64_t blocks, int32_t threads) {
    return (int32_t)gully_clamp((double)blocks / (8 * threads), 1, 64);
}

static bool fill_grids(const Target *target, const GullyRun *run, GullyError *error) {
    const int32_t margin = target->margin;
    const int64_t across = (target->columns + 2 * margin + BLOCK - 1) / BLOCK;
    const int64_t down = (target->rows + 2 * margin + BLOCK - 1) / BLOCK;
    const int64_t blocks = across * down * target->charts;
    const int32_t threads = gully_run_threads(run);
    /* Some tenths of a second between reports. */
    const int64_t batch = target->source->surface->mesh ? 512 : 12288;
    for (int64_t first = 0, end; first < blocks; first = end) {
        if (!gully_run_report(run, "resampling", (double)first / (double)blocks, error))
            return false;
        end = first + batch * threads;
        if (end > blocks) end = blocks;
#pragma omp parallel for schedule(dynamic, blocks_per_share(blocks, threads))                      \
    num_threads(threads) if (blocks > 4)
        for (int64_t k = first; k < end; k++) {
            const int32_t i = (int32_t)(k % across) * BLOCK - margin;
            const int32_t j = (int32_t)(k / across % down) * BLOCK - margin;
            fill_block(target, (Block){(int32_t)(k / across / down), i, j,
                                       gully_mini(BLOCK, target->columns + margin - i),
                                       gully_mini(BLOCK, target->rows + margin - j)});
        }
    }
    return true;
}

bool gully_warp_view(const GullySampler *source, const GullyCamera *camera, int32_t margin,
                     float *out, const GullyRun *run, GullyError *error) {
    const Target target = {source, camera, NULL, 1, camera->view.width, camera->view.height,
                           margin, out};
    return fill_grids(&target, run, error);
}

/* A flat mesh's vertex, as a pixel of a map of the source. */
static Pixel flat_vertex_pixel(const GullySurface *from, const GullySurface *to, uint32_t vertex) {
    const GullyView view = {.width = 2, .height = 2};
    const GullyCamera camera = gully_camera(from, &view, false);
    const double scale = from->radius > 0 ? 2 : 1, start = from->radius > 0 ? -0.5 : 0;
    const GullyVec3 at = gully_surface_position(to, vertex);
    const Target map = {.camera = &camera};
    Pixel pixel = pixel_at(&map, 0, start + scale * at.x / to->width,
                           start + scale * (1 - at.y / to->height));
    const double side = gully_surface_on_rim(to, vertex) ? 0 : scale * to->spacing;
    pixel.across = gully_scale(pixel.across, side / to->width);
    pixel.down = gully_scale(pixel.down, side / to->height);
    return pixel;
}

static Pixel round_vertex_pixel(const GullySurface *to, uint32_t vertex) {
    const GullyVec3 point = gully_surface_position(to, vertex);
    const GullyCompass compass = gully_compass(point);
    return (Pixel){point, gully_scale(compass.east, to->spacing),
                   gully_scale(compass.north, to->spacing)};
}

bool gully_warp_surface(const GullySampler *source, const GullySurface *to, float *out,
                        const GullyRun *run, GullyError *error) {
    const Target target = {source, NULL, to, to->chart_count, to->columns, to->rows, 0, out};
    if (!fill_grids(&target, run, error)) return false;
    const uint64_t count = to->vertex_count, batch = 1 << 18;
    uint64_t first = (uint64_t)to->chart_count * (uint64_t)to->columns * (uint64_t)to->rows;
    for (uint64_t end; first < count; first = end) {
        if (!gully_run_report(run, "resampling", (double)first / (double)count, error))
            return false;
        end = count - first > batch ? first + batch : count;
#pragma omp parallel for schedule(dynamic, 1024)                                                   \
    num_threads(gully_run_threads(run)) if (end - first > 1024)
        for (uint64_t v = first; v < end; v++) {
            const Pixel pixel = to->radius > 0
                                    ? round_vertex_pixel(to, (uint32_t)v)
                                    : flat_vertex_pixel(source->surface, to, (uint32_t)v);
            out[v] = exact_mean(source, pixel.point, pixel.across, pixel.down);
        }
    }
    return true;
}
