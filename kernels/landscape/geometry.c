#include "kernels/landscape/geometry.h"
#include "core/surface/atlas.h"

void gully_place_row(const GullySurface *surface, int32_t chart, const GullyRectangle *rectangle,
                     int32_t row, GullyRowPoints *out) {
    const int32_t i = rectangle->i, j = rectangle->j + row;
    for (int32_t k = 0, count; k < rectangle->columns; k += count) {
        const GullyChartPoint point = {chart, i + k, j};
        count = gully_mini(rectangle->columns - k, surface->columns - i - k);
        if (surface->atlas && count > 0 && i + k >= 0 && j >= 0 && j < surface->rows) {
            gully_atlas_row(surface->atlas, point, count, surface->radius, out->x + k, out->y + k,
                            out->z + k);
            continue;
        }
        const GullyVec3 position = gully_chart_position(surface, point);
        out->x[k] = position.x;
        out->y[k] = position.y;
        out->z[k] = position.z;
        count = 1;
    }
}

/* Where the grid overlaps itself, past a corner, a vertex can be its own neighbour. */
static void set_link(GullyWindow *w, int32_t k, int32_t v, float square) {
    w->lengths[k][v] = sqrtf(gully_maxf(square, 1e-4F * w->spacing * w->spacing));
    w->closeness[k][v] = 1 / w->lengths[k][v];
}

static void measure_sphere(GullyWindow *w, const GullySurface *surface) {
    const GullyRectangle *fine = &w->fine;
    const int32_t(*steps)[2];
    const int32_t degree = gully_grid_steps(surface->shape, &steps);
    GullyRowPoints rows[2];
    gully_place_row(surface, 0, fine, 0, &rows[0]);
    for (int32_t j = 0; j + 1 < fine->rows; j++) {
        gully_place_row(surface, 0, fine, j + 1, &rows[(j + 1) % 2]);
        for (int32_t k = 0; k < degree / 2; k++) {
            const GullyRowPoints *here = &rows[j % 2], *there = &rows[(j + steps[k][1]) % 2];
            const int32_t shift = steps[k][0];
            for (int32_t i = shift < 0; i < fine->columns - (shift > 0); i++) {
                const double x = there->x[i + shift] - here->x[i],
                             y = there->y[i + shift] - here->y[i],
                             z = there->z[i + shift] - here->z[i];
                set_link(w, k, j * fine->stride + i, (float)(x * x + y * y + z * z));
            }
        }
    }
    w->metric_mask = -1;
    for (int32_t v = 0; v < fine->rows * fine->stride; v++) w->areas[v] = w->spacing * w->spacing;
}

static void measure_plane(GullyWindow *w, const GullySurface *surface, int32_t doublings) {
    const bool uniform = !surface->row_widths;
    const double down = surface->cell_y;
    for (int32_t j = 0; j < (uniform ? 1 : w->fine.rows); j++) {
        const int32_t row = gully_clampi(w->fine.j + j, 0, surface->rows - 1);
        const double across =
            uniform ? surface->cell_x : ldexp(surface->row_widths[row >> doublings], -doublings);
        const double squares[] = {across * across, across * across + down * down, down * down,
                                  across * across + down * down};
        for (int32_t v = j * w->fine.stride; v < (j + 1) * w->fine.stride; v++) {
            for (int32_t k = 0; k < 4; k++) set_link(w, k, v, (float)squares[k]);
            w->areas[v] = (float)(across * down);
        }
    }
    w->metric_mask = uniform ? 0 : -1;
}

void gully_window_measure(GullyWindow *window, const GullySurface *surface, int32_t doublings) {
    if (surface->atlas)
        measure_sphere(window, surface);
    else
        measure_plane(window, surface, doublings);
}

void gully_window_tilt_beds(GullyWindow *window, const GullySurface *surface, int32_t chart) {
    const GullyVec3 dip = window->model->strata.dip;
    for (int32_t j = 0; window->strata_heights && window->is_last && j < window->fine.rows; j++) {
        GullyRowPoints row;
        gully_place_row(surface, chart, &window->fine, j, &row);
        for (int32_t i = 0; i < window->fine.columns; i++)
            window->strata_heights[j * window->fine.stride + i] =
                (float)(row.x[i] * dip.x + row.y[i] * dip.y);
    }
}
