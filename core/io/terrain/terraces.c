/* Recovers the slopes that an 8-bit picture has rounded into terraces.
 *
 * Averaging removes a terrace once a pixel is wider than it is. So the map is halved again and
 * again (Burt and Adelson 1983), and on the way back up each level takes the smooth enlargement of
 * the one above wherever that lies within half a step, and keeps its own detail elsewhere. */
#include "core/io/terrain/import.h"
#include <omp.h>

enum {
    SHADES = 256,
    WIDEST_GAP = 4, /* shades; larger steps were painted on purpose */
    MARGIN = 2,
    LINES = 4,
    MOST_LEVELS = 9,
    SMALLEST_SIDE = 4,
};

/* How many shades are used, or more than SHADES. */
static int32_t mark_shades(const float *shades, size_t count, bool used[UINT16_MAX + 1]) {
    int32_t distinct = 0;
    for (size_t k = 0; k < count && distinct <= SHADES; k++) {
        if (!(shades[k] >= 0 && shades[k] <= UINT16_MAX) || used[(int32_t)shades[k]]) continue;
        used[(int32_t)shades[k]] = true;
        distinct++;
    }
    return distinct;
}

double gully_terrace_step(const float *shades, size_t count, double white) {
    bool used[UINT16_MAX + 1] = {false};
    if (mark_shades(shades, count, used) > SHADES) return 0;
    /* A picture may have been saved in 16 bits, or stretched, after it was rounded. */
    const double shade = fmax(white / UINT8_MAX, 1);
    double sum = 0, gaps = 0;
    for (int32_t value = 0, last = -1; value <= (int32_t)white; value++) {
        if (!used[value]) continue;
        const double gap = value - last;
        if (last >= 0 && gap < shade / 2) return 0;
        if (last >= 0 && gap <= WIDEST_GAP * shade) sum += gap, gaps++;
        last = value;
    }
    return gaps > 2 * WIDEST_GAP ? sum / gaps : shade;
}

typedef struct Smoother {
    float step;
    float low, high, sea_level; /* what the finest level must respect */
    int32_t threads;
    float *scratch; /* LINES padded lines for each thread */
    size_t line_size;
} Smoother;

static float *own_line(const Smoother *smoother, int32_t index) {
    return smoother->scratch +
           (size_t)(omp_get_thread_num() * LINES + index) * smoother->line_size + MARGIN;
}

/* Adds a share of a row to a line. Past an edge the slope carries on, so a ramp stays a ramp. */
static void add_row(const GullyGrid *level, int32_t row, float share, bool first,
                    float *restrict line) {
    const int32_t edge = gully_clampi(row, 0, level->rows - 1);
    const float *near = gully_grid_row(level, edge), *inner = gully_grid_row(level, 2 * edge - row);
    for (int32_t i = 0; i < level->columns; i++)
        line[i] = (first ? 0 : line[i]) + share * (near[i] + (near[i] - inner[i]));
}

static void extend(float *line, int32_t columns) {
    for (int32_t k = 1; k <= MARGIN; k++) {
        line[-k] = 2 * line[0] - line[k];
        line[columns - 1 + k] = 2 * line[columns - 1] - line[columns - 1 - k];
    }
}

/* Beside a void, what there is of the four values under a coarse one. */
static float mean_of_four(const GullyGrid *fine, int32_t column, int32_t row) {
    float sum = 0, count = 0;
    for (int32_t j = 2 * row; j < gully_mini(2 * row + 2, fine->rows); j++)
        for (int32_t i = 2 * column; i < gully_mini(2 * column + 2, fine->columns); i++)
            if (!isnan(gully_grid_row(fine, j)[i])) sum += gully_grid_row(fine, j)[i], count++;
    return sum / count;
}

static void halve(const Smoother *smoother, const GullyGrid *fine, const GullyGrid *coarse) {
    static const float weights[] = {0.125F, 0.375F, 0.375F, 0.125F};
#pragma omp parallel for num_threads(smoother->threads)
    for (int32_t row = 0; row < coarse->rows; row++) {
        float *line = own_line(smoother, 0), *out = gully_grid_row(coarse, row);
        for (int32_t k = 0; k < 4; k++) add_row(fine, 2 * row - 1 + k, weights[k], k == 0, line);
        extend(line, fine->columns);
        for (int32_t i = 0; i < coarse->columns; i++)
            out[i] = weights[0] * (line[2 * i - 1] + line[2 * i + 2]) +
                     weights[1] * (line[2 * i] + line[2 * i + 1]);
        for (int32_t i = 0; i < coarse->columns; i++)
            if (isnan(out[i])) out[i] = mean_of_four(fine, i, row);
    }
}

/* Fills `guess` with a fine row of the coarse level's enlargement, and `rise` with how much that
 * climbs across a coarse cell. */
static void enlarge(const Smoother *smoother, const GullyGrid *coarse, int32_t row,
                    float *restrict guess, float *restrict rise) {
    float *near = own_line(smoother, 0), *far = own_line(smoother, 1);
    add_row(coarse, row / 2, 1, true, near);
    add_row(coarse, row / 2 + (row % 2 ? 1 : -1), 1, true, far);
    extend(near, coarse->columns);
    extend(far, coarse->columns);
    for (int32_t i = 0; i < coarse->columns; i++) {
        const float down = far[i] - near[i], here = near[i] + down / 4;
        const float left = near[i - 1] + (far[i - 1] - near[i - 1]) / 4 - here;
        const float right = near[i + 1] + (far[i + 1] - near[i + 1]) / 4 - here;
        guess[2 * i] = here + left / 4;
        guess[2 * i + 1] = here + right / 4;
        rise[2 * i] = fabsf(left) + fabsf(down);
        rise[2 * i + 1] = fabsf(right) + fabsf(down);
    }
}

/* `steep` is the rise at which a level has no terraces left to lose. */
static inline float correction(float difference, float rise, float half_step, float steep) {
    const float size = fabsf(difference);
    /* Beyond half a step it is real detail: the larger, the less of it goes. */
    const float share = half_step / (size > half_step ? size : half_step);
    const float change = difference * share * share * gully_clampf(2 - 2 * rise / steep, 0, 1);
    return size + rise < HUGE_VALF ? change : 0;
}

static void refine(const Smoother *smoother, const GullyGrid *coarse, const GullyGrid *fine,
                   bool finest) {
    const float half_step = smoother->step / 2, steep = smoother->step * (finest ? 8 : 3);
    const float low = smoother->low, high = smoother->high, sea = smoother->sea_level;
    const float shore = fmaxf(nextafterf(sea, HUGE_VALF), sea + half_step / SHADES);
#pragma omp parallel for num_threads(smoother->threads)
    for (int32_t row = 0; row < fine->rows; row++) {
        float *guess = own_line(smoother, 2), *rise = own_line(smoother, 3);
        float *values = gully_grid_row(fine, row);
        enlarge(smoother, coarse, row, guess, rise);
#pragma omp simd
        for (int32_t i = 0; i < fine->columns; i++) {
            const float old = values[i],
                        moved = old + correction(guess[i] - old, rise[i], half_step, steep);
            const float least = old > sea    ? shore
                                : old == sea ? sea
                                             : low,
                        most = old > sea ? high : sea;
            values[i] = finest ? gully_clampf(gully_clampf(moved, least, most), low, high) : moved;
        }
    }
}

static bool smooth_level(const Smoother *smoother, const GullyGrid *level, int32_t depth,
                         GullyError *error) {
    if (depth == MOST_LEVELS || gully_mini(level->columns, level->rows) <= SMALLEST_SIDE)
        return true;
    GullyGrid coarse = {NULL, (level->columns + 1) / 2, (level->rows + 1) / 2};
    coarse.values =
        gully_allocate((size_t)coarse.columns * (size_t)coarse.rows, sizeof(float), error);
    if (!coarse.values) return false;
    halve(smoother, level, &coarse);
    const bool ok = smooth_level(smoother, &coarse, depth + 1, error);
    if (ok) refine(smoother, &coarse, level, depth == 0);
    gully_free(coarse.values);
    return ok;
}

bool gully_smooth_terraces(GullyTerrain *plane, double step, const GullyRun *run,
                           GullyError *error) {
    const GullySurface *surface = plane->surface;
    const GullyRange range = gully_range_of(plane->heights, surface->vertex_count, run);
    Smoother smoother = {
        .step = (float)step,
        .low = range.low,
        .high = range.high,
        .sea_level = (float)plane->sea_level,
        .threads = surface->vertex_count > GULLY_WORTH_THREADS ? gully_run_threads(run) : 1,
        .line_size = (size_t)(surface->columns + 2 * MARGIN + 1)};
    smoother.scratch =
        gully_allocate((size_t)smoother.threads * LINES, smoother.line_size * sizeof(float), error);
    const GullyGrid finest = gully_grid(plane, plane->heights);
    const bool ok = smoother.scratch && smooth_level(&smoother, &finest, 0, error);
    gully_free(smoother.scratch);
    return ok;
}
