#include "kernels/landscape/tiles.h"
#include "core/surface/atlas.h"
#include "kernels/landscape/window.h"
#include <gully/lanes.h>
#include <omp.h>
#include <stdatomic.h>
#include <string.h>

/* The most cells a side: larger tiles waste less on their margins, but fall out of the cache. */
enum { USUAL_TILE = 192, MOST_SIDE = 512 };

/* The first levels cost little, and make the valleys that the eye follows. */
enum { BROAD_LEVELS = 2, BROAD_ROUNDS = 3 };
static const float broad_steepening = 1.3F;
/* Even far below the gullies' size, a little work keeps slopes from being quite smooth. */
static const float least_activity = 0.12F;

static int32_t rounds_of(const GullyLevelJob *job) {
    return job->depth < BROAD_LEVELS ? BROAD_ROUNDS : 1;
}

typedef struct Tiling {
    const GullyLandscapeModel *model;
    const GullyLevelJob *job;
    GullyLevel *fine;
    const GullyRun *run;
    int32_t tile, margin, across, down;
    GullyLedger *ledgers; /* by tile, so that their sum is the same on any threads */
} Tiling;

typedef struct Worker {
    GullyWindow *window;
    int32_t measured; /* the place of the tile whose metric the window holds; every chart has the
                         same */
} Worker;

/* ---- From the levels into a window ---- */

/* The part of a row that its chart owns. */
static void owned_part(const GullySurface *surface, const GullyRectangle *rectangle, int32_t row,
                       int32_t *first, int32_t *end) {
    const int32_t j = rectangle->j + row;
    *first = j >= 0 && j < surface->rows ? gully_clampi(-rectangle->i, 0, rectangle->columns)
                                         : rectangle->columns;
    *end = gully_clampi(surface->columns - rectangle->i, *first, rectangle->columns);
}

static void find_keys(const GullySurface *surface, int32_t chart, const GullyRectangle *rectangle) {
    for (int32_t row = 0, first, end; row < rectangle->rows; row++) {
        uint32_t *keys = (uint32_t *)rectangle->keys + row * rectangle->stride;
        owned_part(surface, rectangle, row, &first, &end);
        const uint32_t start =
            first < end
                ? gully_chart_vertex(surface, chart, rectangle->i + first, rectangle->j + row)
                : 0;
        for (int32_t k = 0; k < first; k++)
            keys[k] = gully_chart_vertex(surface, chart, rectangle->i + k, rectangle->j + row);
        for (int32_t k = first; k < end; k++) keys[k] = start + (uint32_t)(k - first);
        for (int32_t k = end; k < rectangle->columns; k++)
            keys[k] = gully_chart_vertex(surface, chart, rectangle->i + k, rectangle->j + row);
    }
}

static void gather(const GullySurface *surface, const GullyRectangle *rectangle,
                   const float *values, float *out, bool marks_off_map) {
    for (int32_t row = 0, first, end; row < rectangle->rows; row++, out += rectangle->stride) {
        const uint32_t *keys = (const uint32_t *)rectangle->keys + row * rectangle->stride;
        const float *rim = values + (size_t)gully_clampi(rectangle->j + row, 0, surface->rows - 1) *
                                        (size_t)surface->columns;
        owned_part(surface, rectangle, row, &first, &end);
        if (first < end)
            memcpy(out + first, values + keys[first], (size_t)(end - first) * sizeof *out);
        for (int32_t k = first ? 0 : end; k < rectangle->columns;
             k = k + 1 == first ? end : k + 1) {
            const float *value =
                keys[k] != GULLY_NO_VERTEX
                    ? values + keys[k]
                    : rim + gully_clampi(rectangle->i + k, 0, surface->columns - 1);
            memcpy(out + k, value, sizeof *out);
            if (marks_off_map && keys[k] == GULLY_NO_VERTEX) out[k] = NAN;
        }
    }
}

typedef struct Row {
    double x[MOST_SIDE], y[MOST_SIDE], z[MOST_SIDE];
} Row;

static void place_row(const GullySurface *surface, int32_t chart, const GullyRectangle *fine,
                      int32_t row, Row *out) {
    int32_t first, end;
    owned_part(surface, fine, row, &first, &end);
    if (first < end)
        gully_surface_positions(
            surface, gully_chart_vertex(surface, chart, fine->i + first, fine->j + row),
            (uint32_t)(end - first), out->x + first, out->y + first, out->z + first);
    for (int32_t k = first ? 0 : end; k < fine->columns; k = k + 1 == first ? end : k + 1) {
        const GullyVec3 point =
            gully_chart_position(surface, (GullyChartPoint){chart, fine->i + k, fine->j + row});
        out->x[k] = point.x;
        out->y[k] = point.y;
        out->z[k] = point.z;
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
    Row rows[2];
    place_row(surface, 0, fine, 0, &rows[0]);
    for (int32_t j = 0; j + 1 < fine->rows; j++) {
        place_row(surface, 0, fine, j + 1, &rows[(j + 1) % 2]);
        for (int32_t k = 0; k < degree / 2; k++) {
            const Row *here = &rows[j % 2], *there = &rows[(j + steps[k][1]) % 2];
            const int32_t shift = steps[k][0];
            for (int32_t i = shift < 0; i < fine->columns - (shift > 0); i++) {
                const double x = there->x[i + shift] - here->x[i],
                             y = there->y[i + shift] - here->y[i],
                             z = there->z[i + shift] - here->z[i];
                set_link(w, k, j * fine->stride + i, (float)(x * x + y * y + z * z));
            }
        }
    }
}

static void measure_plane(GullyWindow *w, const GullySurface *surface) {
    const bool uniform = !surface->row_widths;
    const double down = surface->cell_y;
    for (int32_t j = 0; j < (uniform ? 1 : w->fine.rows); j++) {
        const double across =
            gully_row_width(surface, (uint32_t)gully_clampi(w->fine.j + j, 0, surface->rows - 1));
        const double squares[] = {across * across, across * across + down * down, down * down,
                                  across * across + down * down};
        for (int32_t v = j * w->fine.stride; v < (j + 1) * w->fine.stride; v++) {
            for (int32_t k = 0; k < 4; k++) set_link(w, k, v, (float)squares[k]);
            w->areas[v] = (float)(across * down);
        }
    }
    w->metric_mask = uniform ? 0 : -1;
}

static void fill_window(const Tiling *tiling, Worker *worker, int32_t chart, int32_t place) {
    GullyWindow *w = worker->window;
    const GullyLevel *fine = tiling->fine, *coarse = tiling->job->coarse;
    const GullySurface *surface = fine->surface;
    find_keys(surface, chart, &w->fine);
    find_keys(coarse->surface, chart, &w->coarse);
    for (GullyInput input = 0; input < GULLY_INPUTS; input++)
        if (fine->inputs[input])
            gather(surface, &w->fine, fine->inputs[input], w->inputs[input],
                   input == GULLY_INPUT_HEIGHT);
    for (GullyState state = 0; state < GULLY_STATES; state++)
        gather(coarse->surface, &w->coarse, coarse->states[state], w->coarse_states[state], false);

    if (worker->measured != place && surface->atlas) {
        measure_sphere(w, surface);
        w->metric_mask = -1;
        for (int32_t v = 0; v < w->fine.rows * w->fine.stride; v++)
            w->areas[v] = w->spacing * w->spacing;
    } else if (worker->measured != place) {
        measure_plane(w, surface);
    }
    worker->measured = place;

    const GullyVec3 dip = tiling->model->strata.dip;
    for (int32_t j = 0; w->strata_heights && j < w->fine.rows; j++) {
        Row row;
        place_row(surface, chart, &w->fine, j, &row);
        for (int32_t i = 0; i < w->fine.columns; i++)
            w->strata_heights[j * w->fine.stride + i] =
                (float)(row.x[i] * dip.x + row.y[i] * dip.y);
    }
}

/* ---- And back ---- */

static void store_run(const Tiling *tiling, const GullyWindow *w, int32_t at, uint32_t first,
                      int32_t count, GullyLedger *ledger) {
    const GullyLevel *fine = tiling->fine;
    for (GullyState state = 0; state < GULLY_STATES; state++)
        if (fine->states[state])
            memcpy(fine->states[state] + first, w->states[state] + at,
                   (size_t)count * sizeof(float));
    if (!w->is_last) return;
    const GullySurface *surface = fine->surface;
    const float *areas =
        surface->atlas && count > 1
            ? surface->chart_areas + first % (uint32_t)(surface->columns * surface->rows)
            : NULL;
    const double area = gully_surface_area(surface, first);
    GullyLedger sum = {0};
    for (int32_t k = 0; k < count; k++)
        gully_book_vertex(&sum, areas ? (double)areas[k] : area,
                          w->states[GULLY_STATE_HEIGHT][at + k] -
                              w->inputs[GULLY_INPUT_HEIGHT][at + k],
                          w->states[GULLY_STATE_DEPOSIT][at + k]);
    gully_ledger_add(ledger, &sum);
}

/* The states of the sea near a coast reach the land on the next level, so they too are solved. */
static bool is_near_land(const Tiling *tiling, int32_t chart, const GullyRectangle *tile) {
    const GullyLevel *fine = tiling->fine;
    const GullySea sea = {fine->inputs[GULLY_INPUT_HEIGHT], fine->inputs[GULLY_INPUT_SEA],
                          tiling->model->sea_level};
    const int32_t reach = tiling->job->is_last ? 0 : 2 * GULLY_COARSE_MARGIN;
    for (int32_t j = -reach; j < tile->rows + reach; j++)
        for (int32_t i = -reach, run; i < tile->columns + reach; i += run) {
            const uint32_t first = gully_chart_vertex(fine->surface, chart, tile->i + i, tile->j + j);
            run = i == 0 && j >= 0 && j < tile->rows ? tile->columns : 1;
            for (uint32_t v = first; first != GULLY_NO_VERTEX && v < first + (uint32_t)run; v++)
                if (!gully_is_sea(&sea, v)) return true;
        }
    return false;
}

static void store_sea(const Tiling *tiling, int32_t chart, const GullyRectangle *tile) {
    const GullyLevel *fine = tiling->fine;
    const bool is_last = tiling->job->is_last;
    const float level = is_last ? -INFINITY : tiling->model->sea_level,
                outside = -2 * (float)fine->surface->spacing;
    for (int32_t j = 0; j < tile->rows; j++) {
        const uint32_t first = gully_chart_vertex(fine->surface, chart, tile->i, tile->j + j),
                       end = first + (uint32_t)tile->columns;
        for (uint32_t v = first; v < end; v++)
            fine->states[GULLY_STATE_HEIGHT][v] =
                gully_maxf(level, fine->inputs[GULLY_INPUT_HEIGHT][v]);
        if (is_last) continue;
        for (uint32_t v = first; v < end; v++) {
            fine->states[GULLY_STATE_SLOPE][v] = -1;
            fine->states[GULLY_STATE_FLOOR][v] = fine->states[GULLY_STATE_CHANNEL][v] = outside;
        }
        memset(fine->states[GULLY_STATE_RECEIVER] + first, 0xff,
               (size_t)tile->columns * sizeof(float));
    }
}

static void solve_tile(const Tiling *tiling, Worker *worker, int32_t index) {
    static GullyWindowSolve *const inherits[] = GULLY_LANES_TABLE(gully_window_inherit),
                                   *const grades[] = GULLY_LANES_TABLE(gully_window_grade);
    const GullySurface *surface = tiling->fine->surface;
    const int32_t chart = index % surface->chart_count, place = index / surface->chart_count,
                  margin = tiling->margin;
    GullyRectangle tile = {.i = place % tiling->across * tiling->tile,
                           .j = place / tiling->across * tiling->tile};
    tile.columns = gully_mini(tiling->tile, surface->columns - tile.i);
    tile.rows = gully_mini(tiling->tile, surface->rows - tile.j);
    /* The two corners of a sphere that no chart owns lie one cell past a tile. */
    const bool north =
        surface->atlas && chart == 0 && tile.j == 0 && tile.i + tile.columns == surface->columns;
    const bool south = surface->atlas && chart == surface->chart_count - 1 && tile.i == 0 &&
                       tile.j + tile.rows == surface->rows;
    if (!north && !south && !is_near_land(tiling, chart, &tile)) {
        store_sea(tiling, chart, &tile);
        return;
    }

    GullyWindow *w = worker->window;
    gully_window_place(w, tile.i - margin, tile.j - margin, tile.columns + 2 * margin + 1,
                       tile.rows + 2 * margin + 1);
    fill_window(tiling, worker, chart, place);
    inherits[tiling->run->isa](w);
    grades[tiling->run->isa](w);
    const int32_t stride = w->fine.stride, corner = margin * stride + margin;
    GullyLedger *ledger = &tiling->ledgers[index];
    for (int32_t j = 0; j < tile.rows; j++)
        store_run(tiling, w, corner + j * stride,
                  gully_chart_vertex(surface, chart, tile.i, tile.j + j), tile.columns, ledger);
    if (north) store_run(tiling, w, corner + tile.columns, surface->vertex_count - 2, 1, ledger);
    if (south)
        store_run(tiling, w, corner + tile.rows * stride, surface->vertex_count - 1, 1, ledger);
}

/* New valleys fade out as the streams that a level can show become smaller than a gully. */
static float share_above_gullies(const GullyLandscapeModel *model, float spacing) {
    const float cell = spacing * spacing, cells = 4 * GULLY_RIVER_CELLS;
    const float share = (1 - sqrtf((model->head_area + cell) / (model->head_area + cells * cell))) /
                        (1 - sqrtf(1 / cells));
    return gully_maxf(share, least_activity);
}

static GullyWindow *open_window(const Tiling *tiling) {
    const GullyLevelJob *job = tiling->job;
    const GullySurface *surface = tiling->fine->surface;
    const GullyStrata *strata = &tiling->model->strata;
    const bool has_dip = job->is_last && strata->count > 0 && gully_length(strata->dip) > 0;
    GullyWindow *w = gully_window_create(tiling->tile + 2 * tiling->margin + 1,
                                         tiling->fine->inputs, has_dip, NULL);
    if (!w) return NULL;
    w->model = tiling->model;
    w->shape = surface->shape;
    w->seed = gully_random(tiling->model->seed, 1 + (uint64_t)job->depth);
    w->spacing = (float)surface->spacing;
    w->activity = job->activity * share_above_gullies(tiling->model, w->spacing);
    w->rounds = rounds_of(job);
    w->steepening =
        tiling->model->form.steepening * (job->depth < BROAD_LEVELS ? broad_steepening : 1);
    w->meanders = job->meanders;
    w->walled = surface->border == GULLY_BORDER_WALLED;
    w->is_last = job->is_last;
    w->rain_scale = tiling->fine->rain_scale;
    return w;
}

bool gully_solve_level(const GullyLandscapeModel *model, const GullyLevelJob *job, GullyLevel *fine,
                       const GullyRun *run, GullyLedger *ledger, GullyError *error) {
    const GullySurface *surface = fine->surface;
    const int32_t longest = gully_maxi(surface->columns, surface->rows),
                  parts = (longest + USUAL_TILE - 1) / USUAL_TILE;
    Tiling tiling = {.model = model,
                     .job = job,
                     .fine = fine,
                     .run = run,
                     .tile = job->tile ? job->tile : (longest + 2 * parts - 1) / (2 * parts) * 2,
                     .margin = gully_window_margin(rounds_of(job), job->is_last)};
    tiling.across = (surface->columns + tiling.tile - 1) / tiling.tile;
    tiling.down = (surface->rows + tiling.tile - 1) / tiling.tile;
    const int32_t count = tiling.across * tiling.down * surface->chart_count;
    if (!(tiling.ledgers = gully_allocate((size_t)count, sizeof *tiling.ledgers, error)))
        return false;

    atomic_int next = 0;
    atomic_bool cancelled = false, out_of_memory = false;
#pragma omp parallel num_threads(gully_mini(run->threads, count))
    {
        Worker worker = {open_window(&tiling), -1};
        if (!worker.window) out_of_memory = true;
        for (int32_t index; !cancelled && !out_of_memory && (index = next++) < count;) {
            solve_tile(&tiling, &worker, index);
            if (omp_get_thread_num() == 0 &&
                !gully_run_report(run, "landscape", (index + 1.0) / count, error))
                cancelled = true;
        }
        gully_window_destroy(worker.window);
    }
    for (int32_t k = 0; job->is_last && k < count; k++)
        gully_ledger_add(ledger, &tiling.ledgers[k]);
    gully_free(tiling.ledgers);
    return out_of_memory ? GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while eroding")
                         : !cancelled;
}
