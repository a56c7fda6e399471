#include "core/masks/fit.h"
#include "core/surface/atlas.h"
#include <string.h>

enum { RUN = 256, THREADED_VERTICES = 65536 };

/* A run of vertices inside a chart. Beside a void, the bend is NaN. */
typedef struct Run {
    uint32_t first;
    int32_t count;
    float slope[RUN], north[RUN], bend[RUN];
} Run;

/* On a plane the fit has fixed weights. */
static void fit_plane_run(const GullySurface *plane, const float *heights, Run *run) {
    const float width = (float)gully_surface_offset(plane, run->first, run->first + 1).x;
    const float height = (float)plane->cell_y;
    const float *middle = heights + run->first;
    const float *upper = middle - plane->columns, *lower = middle + plane->columns;
#pragma omp simd
    for (int32_t k = 0; k < run->count; k++) {
        const float here = middle[k];
        const float e = middle[k + 1] - here, w = middle[k - 1] - here;
        const float n = upper[k] - here, ne = upper[k + 1] - here, nw = upper[k - 1] - here;
        const float s = lower[k] - here, se = lower[k + 1] - here, sw = lower[k - 1] - here;
        const float east = (e + ne + se - (w + nw + sw)) / (6 * width);
        const float north = (n + ne + nw - (s + se + sw)) / (6 * height);
        run->slope[k] = sqrtf(east * east + north * north);
        run->north[k] = north;
        run->bend[k] = ((e + w) / (width * width) + (n + s) / (height * height) +
                        (ne + nw + se + sw) / (width * width + height * height)) /
                       4;
    }
}

/* Sums over the neighbours of each vertex of a run. Offsets are in units of the spacing; `a` and
 * `b` are their dot products with two axes along the ground. */
typedef struct Sums {
    float axes[2][3][RUN];
    float aa[RUN], ab[RUN], bb[RUN], a_rise[RUN], b_rise[RUN];
    float rise[RUN], a[RUN], b[RUN]; /* each over the distance squared */
} Sums;

/* Three rows of x, y and z, from one vertex before the run. */
typedef double Positions[3][3][RUN + 2];

static void add_neighbours(const GullySurface *sphere, const float *heights, const Run *run,
                           Positions rows, const int32_t step[2], Sums *restrict sums) {
    const double per_metre = 1 / sphere->spacing;
    const float *here = heights + run->first, *there = here + step[1] * sphere->columns + step[0];
    double(*from)[RUN + 2] = rows[1], (*to)[RUN + 2] = rows[1 + step[1]];
    const int32_t across = 1 + step[0];
#pragma omp simd
    for (int32_t k = 0; k < run->count; k++) {
        const float x = (float)((to[0][k + across] - from[0][k + 1]) * per_metre);
        const float y = (float)((to[1][k + across] - from[1][k + 1]) * per_metre);
        const float z = (float)((to[2][k + across] - from[2][k + 1]) * per_metre);
        const float a = x * sums->axes[0][0][k] + y * sums->axes[0][1][k] + z * sums->axes[0][2][k];
        const float b = x * sums->axes[1][0][k] + y * sums->axes[1][1][k] + z * sums->axes[1][2][k];
        const float rise = (there[k] - here[k]) * (float)per_metre;
        const float weight = 1 / (x * x + y * y + z * z);
        sums->aa[k] += a * a;
        sums->ab[k] += a * b;
        sums->bb[k] += b * b;
        sums->a_rise[k] += a * rise;
        sums->b_rise[k] += b * rise;
        sums->rise[k] += weight * rise;
        sums->a[k] += weight * a;
        sums->b[k] += weight * b;
    }
}

/* The same as fit_vertex, for many at once. */
static void fit_sphere_run(const GullySurface *sphere, const float *heights, Run *run) {
    Positions rows;
    for (int32_t j = 0; j < 3; j++)
        gully_surface_positions(sphere, run->first - 1 + (uint32_t)((j - 1) * sphere->columns),
                                (uint32_t)run->count + 2, rows[j][0], rows[j][1], rows[j][2]);
    Sums sums = {0};
    const double per_metre = 1 / sphere->spacing, per_radius = 1 / sphere->radius;
    for (int32_t k = 0; k < run->count; k++) {
        const GullyVec3 here = {rows[1][0][k + 1], rows[1][1][k + 1], rows[1][2][k + 1]};
        const GullyVec3 next = {rows[1][0][k + 2], rows[1][1][k + 2], rows[1][2][k + 2]};
        const GullyVec3 up = gully_scale(here, per_radius);
        const GullyVec3 first = gully_cross(up, gully_scale(gully_sub(next, here), per_metre));
        const GullyVec3 axes[] = {first, gully_cross(up, first)};
        for (int32_t n = 0; n < 2; n++) {
            sums.axes[n][0][k] = (float)axes[n].x;
            sums.axes[n][1][k] = (float)axes[n].y;
            sums.axes[n][2][k] = (float)axes[n].z;
        }
    }
    const int32_t(*steps)[2], degree = gully_grid_steps(sphere->shape, &steps);
    for (int32_t n = 0; n < degree; n++)
        add_neighbours(sphere, heights, run, rows, steps[n], &sums);
#pragma omp simd
    for (int32_t k = 0; k < run->count; k++) {
        const float determinant = sums.aa[k] * sums.bb[k] - sums.ab[k] * sums.ab[k];
        const float a = (sums.bb[k] * sums.a_rise[k] - sums.ab[k] * sums.b_rise[k]) / determinant;
        const float b = (sums.aa[k] * sums.b_rise[k] - sums.ab[k] * sums.a_rise[k]) / determinant;
        const float x = a * sums.axes[0][0][k] + b * sums.axes[1][0][k];
        const float y = a * sums.axes[0][1][k] + b * sums.axes[1][1][k];
        const float z = a * sums.axes[0][2][k] + b * sums.axes[1][2][k];
        run->slope[k] = sqrtf(x * x + y * y + z * z);
        run->north[k] = z;
        run->bend[k] =
            (sums.rise[k] - a * sums.a[k] - b * sums.b[k]) * (float)(2 * per_metre / degree);
    }
}

static void fit_vertex(const GullySurface *surface, const float *heights, GullyFit fit,
                       uint32_t v) {
    const GullyVec3 gradient = isnan(heights[v])
                                   ? gully_vec3((double)NAN, (double)NAN, (double)NAN)
                                   : gully_surface_fitted_gradient(surface, heights, v);
    if (fit.slope) fit.slope[v] = (float)gully_length(gradient);
    if (fit.north) fit.north[v] = (float)(surface->radius > 0 ? gradient.z : gradient.y);
    if (!fit.bend) return;

    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_surface_neighbours(surface, v, neighbours);
    /* A mesh's shortest edges would otherwise magnify the rounding of its heights. */
    const double shortest = surface->mesh ? surface->spacing / 2 : 0;
    double sum = 0, known = 0;
    for (int32_t k = 0; k < count; k++) {
        if (isnan(heights[neighbours[k]])) continue;
        const GullyVec3 offset = gully_surface_offset(surface, v, neighbours[k]);
        const double rise = (double)heights[neighbours[k]] - (double)heights[v];
        sum += 2 * (rise - gully_dot(gradient, offset)) /
               fmax(gully_dot(offset, offset), shortest * shortest);
        known++;
    }
    fit.bend[v] = isnan(heights[v]) ? NAN : (float)(sum / fmax(known, 1));
}

static void fit_inner_run(const GullySurface *surface, const float *heights, GullyFit fit,
                          uint32_t first, int32_t count) {
    Run run;
    run.first = first;
    run.count = count;
    (surface->radius > 0 ? fit_sphere_run : fit_plane_run)(surface, heights, &run);
    const size_t size = (size_t)count * sizeof(float);
    if (fit.slope) memcpy(fit.slope + first, run.slope, size);
    if (fit.north) memcpy(fit.north + first, run.north, size);
    if (fit.bend) memcpy(fit.bend + first, run.bend, size);
    for (int32_t k = 0; k < count; k++)
        if (isnan(run.bend[k])) fit_vertex(surface, heights, fit, first + (uint32_t)k);
}

static void fit_row(const GullySurface *surface, const float *heights, GullyFit fit, int32_t row) {
    const int32_t columns = surface->columns, j = row % surface->rows;
    const uint32_t first = (uint32_t)row * (uint32_t)columns;
    for (int32_t i = 0; i < columns;) {
        const bool inner = j > 0 && j < surface->rows - 1 && i > 0 && i < columns - 1;
        const int32_t count = inner ? gully_mini(RUN, columns - 1 - i) : 1;
        if (inner)
            fit_inner_run(surface, heights, fit, first + (uint32_t)i, count);
        else
            fit_vertex(surface, heights, fit, first + (uint32_t)i);
        i += count;
    }
}

void gully_fit_ground(const GullySurface *surface, const float *heights, GullyFit fit,
                      const GullyRun *run) {
    const int32_t rows = surface->chart_count * surface->rows;
    const uint32_t count = surface->vertex_count;
#pragma omp parallel num_threads(gully_run_threads(run)) if (count > THREADED_VERTICES)
    {
#pragma omp for schedule(dynamic, 16) nowait
        for (int32_t row = 0; row < rows; row++) fit_row(surface, heights, fit, row);
#pragma omp for schedule(dynamic, 1024) nowait
        for (uint32_t v = (uint32_t)rows * (uint32_t)surface->columns; v < count; v++)
            fit_vertex(surface, heights, fit, v);
    }
}
