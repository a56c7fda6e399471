/* A membrane is relaxed between its bounds, first on a coarse grid and then on finer ones, so that
 * a terrace of any width takes the same few passes. The compiler vectorises the loops. */
#include "io/terrain/terraces.h"
#include <omp.h>
#include <string.h>

/* In half steps. */
#define DETAIL 2.0F

enum { MOST_LEVELS = 8, COARSE_PASSES = 4, FINEST_PASSES = 3 };

typedef struct Smoother {
    float half_step;
    int32_t threads;
    float *lines; /* one for each thread */
    size_t line_size;
} Smoother;

/* The lowest and highest of the pixels under each cell; at the finest level, the pixel itself. */
typedef struct Level {
    GullyGrid low, high, membrane;
} Level;

static float *own_line(const Smoother *smoother) {
    return smoother->lines + (size_t)omp_get_thread_num() * smoother->line_size + 1;
}

/* These pass over a void, like fminf and fmaxf, but are vectorised. */
static inline float lower(float a, float b) { return a < b || isnan(b) ? a : b; }
static inline float higher(float a, float b) { return a > b || isnan(b) ? a : b; }

static void halve(const Smoother *smoother, const Level *fine, const Level *coarse) {
    const int32_t last = fine->low.columns - 1;
#pragma omp parallel for num_threads(smoother->threads)
    for (int32_t row = 0; row < coarse->low.rows; row++) {
        const int32_t next = gully_mini(2 * row + 1, fine->low.rows - 1);
        const float *low[] = {gully_grid_row(&fine->low, 2 * row),
                              gully_grid_row(&fine->low, next)};
        const float *high[] = {gully_grid_row(&fine->high, 2 * row),
                               gully_grid_row(&fine->high, next)};
        float *restrict lowest = gully_grid_row(&coarse->low, row), *restrict highest =
                                                                        gully_grid_row(
                                                                            &coarse->high, row);
        for (int32_t i = 0; i < (last + 1) / 2; i++) {
            lowest[i] = lower(lower(low[0][2 * i], low[0][2 * i + 1]),
                              lower(low[1][2 * i], low[1][2 * i + 1]));
            highest[i] = higher(higher(high[0][2 * i], high[0][2 * i + 1]),
                                higher(high[1][2 * i], high[1][2 * i + 1]));
        }
        if (last % 2) continue;
        lowest[last / 2] = lower(low[0][last], low[1][last]);
        highest[last / 2] = higher(high[0][last], high[1][last]);
    }
}

/* A cell that holds a contour has no freedom. A wish that is far out of bounds means real detail,
 * which is left as it was painted. */
static inline float bound(float wish, float low, float high, float half_step) {
    const float middle = (low + high) / 2, spare = half_step - (high - low) / 2;
    const float freedom = spare > 0 ? spare : 0, change = wish - middle;
    const float excess = fabsf(change) * (1 / (DETAIL * half_step));
    const float allowed =
        gully_clampf(change, -freedom, freedom) / (excess > 1 ? excess * excess : 1);
    return middle + (isnan(allowed) ? 0 : allowed);
}

static inline float mix(float near, float far) {
    return isnan(far) ? near : near + (far - near) / 4;
}

static void enlarge(const Smoother *smoother, const GullyGrid *coarse, const Level *fine) {
    const float half_step = smoother->half_step;
#pragma omp parallel for num_threads(smoother->threads)
    for (int32_t row = 0; row < fine->low.rows; row++) {
        const float *near = gully_grid_row(coarse, row / 2);
        const float *far =
            gully_grid_row(coarse, gully_clampi(row / 2 + (row % 2 ? 1 : -1), 0, coarse->rows - 1));
        const float *low = gully_grid_row(&fine->low, row),
                    *high = gully_grid_row(&fine->high, row);
        float *restrict line = own_line(smoother), *restrict out =
                                                       gully_grid_row(&fine->membrane, row);
        const int32_t columns = fine->low.columns;
        for (int32_t i = 0; i < coarse->columns; i++) line[i] = mix(near[i], far[i]);
        line[-1] = line[coarse->columns] = NAN;
        for (int32_t i = 0; i < columns / 2; i++) {
            out[2 * i] = mix(line[i], line[i - 1]);
            out[2 * i + 1] = mix(line[i], line[i + 1]);
        }
        if (columns % 2) out[columns - 1] = line[columns / 2];
        for (int32_t i = 0; i < columns; i++) out[i] = bound(out[i], low[i], high[i], half_step);
    }
}

/* Beside a void or an edge there is no pull, so a ramp stays a ramp. */
static inline float pull(float before, float here, float after) {
    const float mean = (before + after) / 4 + here / 2;
    return isnan(mean) ? here : mean;
}

static void relax_rows(const Smoother *smoother, const GullyGrid *membrane) {
    const int32_t columns = membrane->columns;
#pragma omp parallel for num_threads(smoother->threads)
    for (int32_t row = 0; row < membrane->rows; row++) {
        float *restrict line = own_line(smoother), *restrict values = gully_grid_row(membrane, row);
        memcpy(line, values, (size_t)columns * sizeof *line);
        for (int32_t i = 1; i < columns - 1; i++)
            values[i] = pull(line[i - 1], line[i], line[i + 1]);
    }
}

static void relax_columns(const Smoother *smoother, const Level *level) {
    const int32_t columns = level->low.columns, rows = level->low.rows;
    const int32_t strip = (columns + smoother->threads - 1) / smoother->threads;
    const float half_step = smoother->half_step;
#pragma omp parallel for num_threads(smoother->threads)
    for (int32_t first = 0; first < columns; first += strip) {
        const int32_t end = gully_mini(first + strip, columns);
        float *above = own_line(smoother);
        for (int32_t row = 0; row < rows; row++) {
            for (int32_t i = first; i < end && (row == 0 || row == rows - 1); i++) above[i] = NAN;
            const float *low = gully_grid_row(&level->low, row),
                        *high = gully_grid_row(&level->high, row);
            float *values = gully_grid_row(&level->membrane, row);
            const float *below = row + 1 < rows ? values + columns : values;
#pragma omp simd
            for (int32_t i = first; i < end; i++) {
                const float here = values[i];
                values[i] = bound(pull(above[i], here, below[i]), low[i], high[i], half_step);
                above[i] = here;
            }
        }
    }
}

static bool stretch(const Smoother *smoother, const Level *level, int32_t depth,
                    GullyError *error) {
    const GullyGrid half = {NULL, (level->low.columns + 1) / 2, (level->low.rows + 1) / 2};
    if (depth == MOST_LEVELS) {
        for (size_t k = 0; k < (size_t)level->low.columns * (size_t)level->low.rows; k++)
            level->membrane.values[k] = (level->low.values[k] + level->high.values[k]) / 2;
        return true;
    }
    const size_t count = (size_t)half.columns * (size_t)half.rows;
    Level coarse = {half, half, half};
    coarse.low.values = gully_allocate(count, 3 * sizeof(float), error);
    if (!coarse.low.values) return false;
    coarse.high.values = coarse.low.values + count;
    coarse.membrane.values = coarse.high.values + count;
    halve(smoother, level, &coarse);
    const bool ok = stretch(smoother, &coarse, depth + 1, error);
    if (ok) enlarge(smoother, &coarse.membrane, level);
    gully_free(coarse.low.values);
    for (int32_t pass = 0; ok && pass < (depth ? COARSE_PASSES : FINEST_PASSES); pass++) {
        relax_rows(smoother, &level->membrane);
        relax_columns(smoother, level);
    }
    return ok;
}

bool GULLY_LANES_NAME(gully_stretch_membrane)(const GullyGrid *pixels, float half_step,
                                              int32_t threads, float *membrane, GullyError *error) {
    Smoother smoother = {half_step, threads, NULL, (size_t)pixels->columns + 2};
    smoother.lines = gully_allocate((size_t)threads, smoother.line_size * sizeof(float), error);
    const Level finest = {*pixels, *pixels, {membrane, pixels->columns, pixels->rows}};
    const bool ok = smoother.lines && stretch(&smoother, &finest, 0, error);
    gully_free(smoother.lines);
    return ok;
}
