#include "kernels/landscape/level.h"
#include "core/hydrology/router.h"
#include <gully/resample.h>
#include <string.h>

bool gully_level_borrow(const GullyTerrain *terrain, bool has_voids, GullyLevel *level,
                        GullyError *error) {
    const double rain = gully_mean_rain(terrain);
    *level = (GullyLevel){
        .surface = terrain->surface,
        .borrowed = true,
        .rain_scale = rain > 0 ? (float)(1 / rain) : 0,
        .inputs = {[GULLY_INPUT_HEIGHT] = terrain->heights,
                   [GULLY_INPUT_SEA] = gully_terrain_layer(terrain, GULLY_LAYER_SEA),
                   [GULLY_INPUT_RAIN] = gully_terrain_layer(terrain, GULLY_LAYER_RAIN),
                   [GULLY_INPUT_HARDNESS] = gully_terrain_layer(terrain, GULLY_LAYER_HARDNESS),
                   [GULLY_INPUT_GUIDE] = gully_terrain_layer(terrain, GULLY_LAYER_GUIDE)}};
    if (!has_voids) return true;
    const size_t bytes = terrain->surface->vertex_count * sizeof(float);
    if (!(level->covered = gully_allocate(1, bytes, error))) return false;
    level->inputs[GULLY_INPUT_HEIGHT] = memcpy(level->covered, terrain->heights, bytes);
    return gully_fill_voids(terrain->surface, level->covered, error);
}

static bool wraps(const GullySurface *surface) {
    return !surface->atlas && surface->border == GULLY_BORDER_WRAP;
}

bool gully_can_halve(const GullySurface *surface, int32_t halvings) {
    return !surface->mesh &&
           (!wraps(surface) || (surface->columns | surface->rows) % (1 << halvings) == 0);
}

static GullySurface *halve(const GullySurface *fine, GullyError *error) {
    if (fine->atlas) return gully_surface_create(fine->shape, fine->level - 1, fine->radius, error);
    const int32_t rim = !wraps(fine);
    GullySurface *coarse = gully_surface_plane(fine->columns / 2 + rim, fine->rows / 2 + rim,
                                               2 * fine->cell_x, 2 * fine->cell_y, error);
    if (coarse) coarse->border = fine->border;
    if (!coarse || !fine->row_widths) return coarse;
    double *widths = gully_allocate((size_t)coarse->rows, sizeof *widths, error);
    for (int32_t j = 0; widths && j < coarse->rows; j++)
        widths[j] = 2 * fine->row_widths[gully_mini(2 * j, fine->rows - 1)];
    const bool ok = widths && gully_surface_set_row_widths(coarse, widths, error);
    gully_free(widths);
    if (ok) return coarse;
    gully_surface_destroy(coarse);
    return NULL;
}

typedef struct Range {
    float low, high;
} Range;

static Range range_around(const GullySurface *surface, const float *values, uint32_t vertex) {
    uint32_t around[GULLY_MAX_NEIGHBOURS];
    Range range = {INFINITY, -INFINITY};
    for (int32_t k = gully_surface_neighbours(surface, vertex, around); k-- > 0;) {
        range.low = gully_minf(values[around[k]], range.low);
        range.high = gully_maxf(values[around[k]], range.high);
    }
    return range;
}

/* A stray pixel is held within its neighbours' range of them, so that it does not become a hill a
 * whole coarse cell wide. A height between those beside it in its row is none. */
static float without_stray(const GullySurface *fine, const float *heights, uint32_t v, bool inner) {
    const float height = heights[v];
    if (inner && (heights[v - 1] - height) * (heights[v + 1] - height) <= 0) return height;
    const Range range = range_around(fine, heights, v);
    const float spread = range.high - range.low;
    return spread >= 0 ? gully_clampf(height, range.low - spread, range.high + spread) : height;
}

/* Sampling, unlike averaging, keeps cliffs and coasts where they are, and gives every resolution of
 * a terrain the same coarse levels. */
static void restrict_run(const GullyLevel *fine, GullyLevel *coarse, uint32_t first,
                         int32_t count) {
    const GullySurface *surface = fine->surface;
    const GullyChartPoint point = gully_chart_point(coarse->surface, first);
    const int32_t i = 2 * (int32_t)point.i, j = 2 * (int32_t)point.j;
    const uint32_t start = gully_chart_vertex(
        surface, point.chart, i, surface->atlas ? j : gully_mini(j, surface->rows - 1));
    for (GullyInput input = 0; input < GULLY_INPUTS; input++) {
        const float *values = fine->inputs[input];
        for (int32_t k = 0; values && k < count; k++) {
            const int32_t step = gully_mini(2 * k, surface->columns - 1);
            const uint32_t v = start + (uint32_t)step;
            float value = values[v];
            if (input == GULLY_INPUT_HEIGHT && fine->borrowed)
                value = without_stray(surface, values, v, k > 0 && step < surface->columns - 1);
            /* A thin guide would otherwise fall between the samples. */
            if (input == GULLY_INPUT_GUIDE)
                value = gully_maxf(value, 0.9F * range_around(surface, values, v).high);
            coarse->inputs[input][first + (uint32_t)k] = value;
        }
    }
}

bool gully_level_restrict(const GullyLevel *fine, const GullyRun *run, GullyLevel *coarse,
                          GullyError *error) {
    *coarse = (GullyLevel){.surface = halve(fine->surface, error), .rain_scale = fine->rain_scale};
    const GullySurface *surface = coarse->surface;
    if (!surface) return false;
    for (GullyInput input = 0; input < GULLY_INPUTS; input++)
        if (fine->inputs[input] &&
            !(coarse->inputs[input] = gully_allocate(surface->vertex_count, sizeof(float), error)))
            return false;
    const uint32_t rows = (uint32_t)(surface->chart_count * surface->rows),
                   columns = (uint32_t)surface->columns;
#pragma omp parallel for num_threads(run->threads) if (surface->vertex_count > 1 << 16)
    for (uint32_t row = 0; row < rows; row++)
        restrict_run(fine, coarse, row * columns, surface->columns);
    for (uint32_t v = rows * columns; v < surface->vertex_count; v++)
        restrict_run(fine, coarse, v, 1);
    return true;
}

bool gully_level_add_states(GullyLevel *level, int32_t count, GullyError *error) {
    for (int32_t state = 0; state < count; state++)
        if (!(level->states[state] =
                  gully_allocate(level->surface->vertex_count, sizeof(float), error)))
            return false;
    return true;
}

void gully_level_release_inputs(GullyLevel *level) {
    for (GullyInput input = 0; !level->borrowed && input < GULLY_INPUTS; input++)
        gully_free(level->inputs[input]);
    memset(level->inputs, 0, sizeof level->inputs);
}

void gully_level_release(GullyLevel *level) {
    gully_level_release_inputs(level);
    for (GullyState state = 0; state < GULLY_STATES; state++) gully_free(level->states[state]);
    gully_free(level->covered);
    if (!level->borrowed) gully_surface_destroy(level->surface);
    *level = (GullyLevel){0};
}
