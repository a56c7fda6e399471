#include "io/terrain/edges.h"
#include <string.h>

/* An edge does not match when it is this many times rougher than the ground beside it. */
#define MISMATCH 2.5
/* A step of less than this share of the relief is not worth a change to the map. */
#define SLIGHT 0.002
/* The shares of the map's width and height over which edges are blended. */
enum { DATE_LINE_PARTS = 32, POLE_PARTS = 30, TILE_PARTS = 8, SMALLEST_SIDE = 8 };

static double gap(float a, float b) { return isnan(a - b) ? 0 : (double)fabsf(a - b); }

/* Two opposite edges: `lines` run from one to the other, each of `length` values. */
typedef struct Seam {
    float *values;
    int32_t lines, length;
    size_t line_step, step;
} Seam;

static Seam sides(const GullyGrid *map) {
    return (Seam){map->values, map->rows, map->columns, (size_t)map->columns, 1};
}
static Seam ends(const GullyGrid *map) {
    return (Seam){map->values, map->columns, map->rows, 1, (size_t)map->columns};
}

/* A negative `index` counts from the far edge. */
static float *at(const Seam *seam, int32_t line, int32_t index) {
    return seam->values + (size_t)line * seam->line_step +
           (size_t)(index < 0 ? seam->length + index : index) * seam->step;
}

static double slight_gap(const GullyGrid *map, const GullyRun *run) {
    const GullyExtremes range =
        gully_extremes(map->values, (size_t)map->columns * (size_t)map->rows, run);
    return SLIGHT * gap(range.low, range.high);
}

static bool is_torn(Seam seam, double slight) {
    double across = 0, beside = 0;
    for (int32_t line = 0; line < seam.lines; line++) {
        across += gap(*at(&seam, line, 0), *at(&seam, line, -1));
        beside += (gap(*at(&seam, line, 0), *at(&seam, line, 1)) +
                   gap(*at(&seam, line, -1), *at(&seam, line, -2))) /
                  2;
    }
    return across > fmax(MISMATCH * beside, slight * seam.lines);
}

/* Opposite pixels of the row round a pole are one cell apart, as that row is from the next. */
static bool pole_is_torn(const GullyGrid *map, int32_t row, int32_t inward, double slight) {
    const float *ring = gully_grid_row(map, row), *next = gully_grid_row(map, row + inward),
                *third = gully_grid_row(map, row + 2 * inward);
    double across = 0, beside = 0;
    for (int32_t i = 0; i < map->columns; i++) {
        across += fmax(gap(ring[i], ring[(i + map->columns / 2) % map->columns]),
                       gap(ring[i], ring[(i + map->columns / 5) % map->columns]));
        beside += (gap(ring[i], next[i]) + gap(next[i], third[i])) / 2;
    }
    return across > fmax(MISMATCH * beside, slight * map->columns);
}

/* Each side fades into the mirror image of the other. */
static void blend(Seam seam, int32_t parts) {
    const int32_t band = gully_maxi(seam.length / parts, 2);
    for (int32_t line = 0; line < seam.lines; line++)
        for (int32_t k = 0; k < band; k++) {
            float *near = at(&seam, line, k), *far = at(&seam, line, -1 - k);
            const float change =
                (*far - *near) * (1 - gully_smoothstepf(((float)k + 0.5F) / (float)band)) / 2;
            if (!isnan(change)) *near += change, *far -= change;
        }
}

/* The mean of the values within `reach` of each, round the ring. `copy` has room for a row. */
static void blur_ring(float *values, int32_t columns, int32_t reach, float *copy) {
    memcpy(copy, values, (size_t)columns * sizeof *copy);
    double sum = 0;
    int32_t count = 0;
    const int32_t width = gully_mini(2 * reach + 1, columns);
    for (int32_t i = -width; i < columns; i++) {
        const float entering = copy[(i + reach + columns) % columns];
        const float leaving = i >= 0 ? copy[(i + reach - width + columns) % columns] : NAN;
        if (!isnan(entering)) sum += (double)entering, count++;
        if (!isnan(leaving)) sum -= (double)leaving, count--;
        if (i >= 0 && !isnan(copy[i])) values[i] = (float)(sum / count);
    }
}

/* Rows are blurred more and more towards the pole, where the last is level. */
static void blend_pole(const GullyGrid *map, int32_t pole_row, int32_t inward, float *copy) {
    const int32_t band = gully_maxi(map->rows / POLE_PARTS, 2);
    for (int32_t k = 0; k < band; k++) {
        const double t = (double)k / band;
        /* As 1 / distance, which is a blur of the same width on the ground. */
        const int32_t reach = (int32_t)(map->columns * (1 - t) / (2 + 20 * t));
        for (int32_t pass = 0; pass < 2; pass++)
            blur_ring(gully_grid_row(map, pole_row + k * inward), map->columns, reach, copy);
    }
}

bool gully_join_globe(const GullyInput *input, GullyTerrain *plane, GullyError *error) {
    const GullyGrid heights = gully_grid(plane, plane->heights);
    if (gully_mini(heights.columns, heights.rows) < SMALLEST_SIDE) return true;
    float *copy = gully_allocate((size_t)heights.columns, sizeof *copy, error);
    if (!copy) return false;
    const int32_t last = heights.rows - 1;
    const double slight = slight_gap(&heights, input->run);
    const bool line = is_torn(sides(&heights), slight);
    const bool north = pole_is_torn(&heights, 0, 1, slight),
               south = pole_is_torn(&heights, last, -1, slight);
    for (int32_t k = 0; k < plane->layer_count; k++) {
        const GullyGrid map = gully_grid(plane, plane->layers[k].values);
        if (gully_layer_filter(plane->layers[k].name) == GULLY_FILTER_NEAREST) continue;
        if (line) blend(sides(&map), DATE_LINE_PARTS);
        if (north) blend_pole(&map, 0, 1, copy);
        if (south) blend_pole(&map, last, -1, copy);
    }
    gully_free(copy);
    if (line)
        gully_note(input->notes,
                   "%s: its left and right edges do not match, so they are blended within %.0f "
                   "degrees of the date line",
                   input->path, 360.0 / DATE_LINE_PARTS);
    if (north || south)
        gully_note(input->notes,
                   "%s: its %s not meet in a point, so the map is blended within %d degrees of %s",
                   input->path,
                   north && south ? "top and bottom rows do"
                   : north        ? "top row does"
                                  : "bottom row does",
                   180 / POLE_PARTS,
                   north && south ? "both poles"
                   : north        ? "the north pole"
                                  : "the south pole");
    return true;
}

void gully_join_tile(const GullyInput *input, GullyTerrain *plane) {
    const GullyGrid heights = gully_grid(plane, plane->heights);
    if (gully_mini(heights.columns, heights.rows) < SMALLEST_SIDE) return;
    const double slight = slight_gap(&heights, input->run);
    const bool across = is_torn(sides(&heights), slight), down = is_torn(ends(&heights), slight);
    for (int32_t k = 0; k < plane->layer_count; k++) {
        const GullyGrid map = gully_grid(plane, plane->layers[k].values);
        if (gully_layer_filter(plane->layers[k].name) == GULLY_FILTER_NEAREST) continue;
        if (across) blend(sides(&map), TILE_PARTS);
        if (down) blend(ends(&map), TILE_PARTS);
    }
    if (across || down)
        gully_note(
            input->notes,
            "%s: its opposite edges do not match, so the outer 1/%d is blended to make it tile",
            input->path, TILE_PARTS);
}
