/* Evaluates a noise at points, over grids and over surfaces. */
#include "core/noise/program.h"
#include <assert.h>

/* Points in a task, and tasks between reports of progress. */
enum { SPAN = 1024, ROUND = 1024, LEAST_FOR_THREADS = 8, NARROW = 48 };

static void run_job(const GullyNoise *noise, const NoiseJob *job) {
    static NoiseRunner *const runners[] = GULLY_LANES_TABLE(gully_noise_run);
    runners[noise->isa](noise, job);
}

void gully_noise_at(const GullyNoise *noise, const GullyNoisePoints *points, float *values) {
    assert(noise && points && values);
    run_job(noise, &(NoiseJob){.points = *points, .values = values});
}

void gully_noise_advance(const GullyNoise *noise, const GullyNoisePoints *points, double from,
                         double to, float *const *carry) {
    run_job(noise, &(NoiseJob){*points, 0, from, to, (const float *const *)carry, NULL, carry});
}

void gully_noise_resume(const GullyNoise *noise, const GullyNoisePoints *points, double from,
                        double finest, const float *const *carry, float *values) {
    run_job(noise, &(NoiseJob){*points, 0, from, finest, carry, values, NULL});
}

typedef struct Fill {
    const GullyNoise *noise;
    const GullyNoiseGrid *grid;
    const GullySurface *surface;
    float *values;
    int64_t strips; /* a grid's tasks in a row */
} Fill;

typedef void Task(const Fill *fill, int64_t index);

static bool run_tasks(const Fill *fill, Task *task, int64_t count, const GullyRun *run,
                      GullyError *error) {
    if (!gully_run_check(run, error)) return false;
    const int32_t threads = count < LEAST_FOR_THREADS ? 1 : gully_run_threads(run);
    const int64_t round = (int64_t)ROUND * threads;
    for (int64_t first = 0; first < count; first += round) {
        if (!gully_run_report(run, "noise", (double)first / (double)count, error)) return false;
        const int64_t end = first + round < count ? first + round : count;
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) if (threads > 1)
        for (int64_t index = first; index < end; index++) task(fill, index);
    }
    return gully_run_report(run, "noise", 1, error);
}

static void grid_task(const Fill *fill, int64_t index) {
    const GullyNoiseGrid *grid = fill->grid;
    const int64_t row = index / fill->strips;
    const int32_t first = (int32_t)(index % fill->strips) * SPAN;
    const int32_t count = gully_mini(grid->columns - first, SPAN);
    const double column = (double)(grid->column + first), step = grid->cell_x;
    const double north = (double)(grid->north - row) * grid->cell_y;
    double x[SPAN], y[SPAN];
    for (int32_t k = 0; k < count; k++) {
        x[k] = (column + k) * step;
        y[k] = north;
    }
    run_job(fill->noise, &(NoiseJob){.points = {(size_t)count, x, y, NULL},
                                     .row_step = step,
                                     .values = fill->values + row * grid->columns + first});
}

/* Short rows would leave vectors part empty, and pay for each octave's setting up many times. */
static void narrow_grid_task(const Fill *fill, int64_t index) {
    const GullyNoiseGrid *grid = fill->grid;
    const int64_t first = index * SPAN, left = (int64_t)grid->columns * grid->rows - first;
    const int32_t count = left < SPAN ? (int32_t)left : SPAN;
    int64_t column = first % grid->columns, row = first / grid->columns;
    double x[SPAN], y[SPAN];
    for (int32_t k = 0; k < count; k++) {
        x[k] = (double)(grid->column + column) * grid->cell_x;
        y[k] = (double)(grid->north - row) * grid->cell_y;
        if (++column == grid->columns) {
            column = 0;
            row++;
        }
    }
    gully_noise_at(fill->noise, &(GullyNoisePoints){(size_t)count, x, y, NULL},
                   fill->values + first);
}

bool gully_noise_fill_grid(const GullyNoise *noise, const GullyNoiseGrid *grid, float *values,
                           const GullyRun *run, GullyError *error) {
    assert(noise && grid && values);
    if (!gully_noise_grid_check(grid, error)) return false;
    const Fill fill = {noise, grid, NULL, values, (grid->columns + SPAN - 1) / SPAN};
    if (grid->columns < NARROW)
        return run_tasks(&fill, narrow_grid_task,
                         ((int64_t)grid->columns * grid->rows + SPAN - 1) / SPAN, run, error);
    return run_tasks(&fill, grid_task, fill.strips * grid->rows, run, error);
}

bool gully_noise_grid_check(const GullyNoiseGrid *grid, GullyError *error) {
    if (grid->columns < 1 || grid->rows < 1 || grid->columns > GULLY_MAX_SIDE ||
        grid->rows > GULLY_MAX_SIDE)
        return GULLY_FAIL(error, GULLY_INVALID, "a grid has 1 to %d samples a side, not %d by %d",
                          GULLY_MAX_SIDE, grid->columns, grid->rows);
    if (!(grid->cell_x > 0 && grid->cell_y > 0 && isfinite(grid->cell_x + grid->cell_y)))
        return GULLY_FAIL(error, GULLY_INVALID, "a grid's cells must be larger than 0");
    return fmax(fabs((double)grid->column), fabs((double)grid->north)) <= 2 * GULLY_MAX_OFFSET ||
           GULLY_FAIL(error, GULLY_INVALID, "a grid must lie within %g cells of the origin",
                      GULLY_MAX_OFFSET);
}

static void surface_task(const Fill *fill, int64_t index) {
    const uint32_t first = (uint32_t)index * SPAN, left = fill->surface->vertex_count - first;
    const uint32_t count = left < SPAN ? left : SPAN;
    double x[SPAN], y[SPAN], z[SPAN];
    gully_surface_positions(fill->surface, first, count, x, y, z);
    gully_noise_at(fill->noise, &(GullyNoisePoints){count, x, y, z}, fill->values + first);
}

bool gully_noise_fill_surface(const GullyNoise *noise, const GullySurface *surface, float *values,
                              const GullyRun *run, GullyError *error) {
    assert(noise && surface && values);
    if (surface->shape == GULLY_PLANE) {
        const GullyNoiseGrid grid = {0,
                                     surface->rows - 1,
                                     surface->columns,
                                     surface->rows,
                                     surface->cell_x,
                                     surface->cell_y};
        return gully_noise_fill_grid(noise, &grid, values, run, error);
    }
    const Fill fill = {noise, NULL, surface, values, 0};
    return run_tasks(&fill, surface_task, ((int64_t)surface->vertex_count + SPAN - 1) / SPAN, run,
                     error);
}
