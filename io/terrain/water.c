/* The sea comes in from beyond the survey, over its rim or through voids that reach the rim. It is
 * wider than a dropout. Where the survey shows it as a level surface, as SRTM does, ground that
 * lies lower and apart from it is dry.
 *
 * Rows are cut into runs of low or void cells, and runs that touch are joined into bodies. */
#include "io/terrain/water.h"
#include "io/terrain/import.h"

typedef struct Run {
    int32_t first, end;
    uint32_t parent;        /* an earlier run of its body, or itself */
    uint32_t low, at_level; /* cells; these and the rest are the whole body's in its first run */
    bool on_rim, wide;
} Run;

typedef struct Survey {
    GullyGrid heights;
    float level;
    uint32_t *starts; /* each row's first run */
    Run *runs;
} Survey;

static uint32_t count_runs(const Survey *survey, int32_t row, uint32_t *low) {
    const float *heights = gully_grid_row(&survey->heights, row), level = survey->level;
    uint32_t count = heights[0] > level ? 0U : 1U, cells = heights[0] <= level;
    for (int32_t i = 1; i < survey->heights.columns; i++) {
        count += (uint32_t)((heights[i - 1] > level) & !(heights[i] > level));
        cells += heights[i] <= level;
    }
    *low += cells;
    return count;
}

static bool is_open_water(const Survey *survey, int32_t column, int32_t row) {
    const GullyGrid *heights = &survey->heights;
    for (int32_t j = gully_maxi(row - 1, 0); j <= gully_mini(row + 1, heights->rows - 1); j++)
        for (int32_t i = gully_maxi(column - 1, 0);
             i <= gully_mini(column + 1, heights->columns - 1); i++)
            if (!(gully_grid_row(heights, j)[i] <= survey->level)) return false;
    return true;
}

static void list_runs(const Survey *survey, int32_t row) {
    const float *heights = gully_grid_row(&survey->heights, row), level = survey->level;
    const int32_t columns = survey->heights.columns;
    int32_t i = 0;
    for (uint32_t k = survey->starts[row]; k < survey->starts[row + 1]; k++) {
        while (heights[i] > level) i++;
        Run run = {.first = i, .parent = k};
        while (i < columns && !(heights[i] > level)) i++;
        for (int32_t at = run.first; at < i; at++) {
            run.low += heights[at] <= level;
            run.at_level += heights[at] == level;
        }
        run.end = i;
        run.on_rim = run.first == 0 || i == columns || row == 0 || row == survey->heights.rows - 1;
        for (int32_t at = run.first; run.low && at < run.end && !run.wide; at++)
            run.wide = is_open_water(survey, at, row);
        survey->runs[k] = run;
    }
}

static Run *body_of(Run *runs, uint32_t k) {
    while (runs[k].parent != k) k = runs[k].parent = runs[runs[k].parent].parent;
    return &runs[k];
}

static void join(Run *a, Run *b) {
    if (a == b) return;
    Run *kept = a < b ? a : b, *other = a < b ? b : a;
    other->parent = kept->parent;
    kept->low += other->low;
    kept->at_level += other->at_level;
    kept->on_rim |= other->on_rim;
    kept->wide |= other->wide;
}

/* Runs touch at their corners too. */
static void join_rows(const Survey *survey, int32_t row) {
    Run *runs = survey->runs;
    const uint32_t *starts = survey->starts + row;
    for (uint32_t above = starts[-1], below = starts[0]; above < starts[0] && below < starts[1];) {
        if (runs[above].first <= runs[below].end && runs[below].first <= runs[above].end)
            join(body_of(runs, above), body_of(runs, below));
        if (runs[above].end < runs[below].end)
            above++;
        else
            below++;
    }
}

static bool is_level(const Run *body) { return body->at_level > body->low / 2; }

static bool is_sea(const Run *body, const Run *ocean) {
    return body->on_rim && body->wide && (!ocean || !is_level(ocean) || is_level(body));
}

/*  The layer starts as land. */
static void mark_sea(const Survey *survey, const Run *ocean, const GullyGrid *sea, int32_t row) {
    const float *heights = gully_grid_row(&survey->heights, row);
    float *marks = gully_grid_row(sea, row);
    for (uint32_t k = survey->starts[row]; k < survey->starts[row + 1]; k++) {
        const Run run = survey->runs[k];
        if (!is_sea(&survey->runs[run.parent], ocean)) continue;
        for (int32_t i = run.first; i < run.end; i++) marks[i] = isnan(heights[i]) ? 0.0F : 1.0F;
    }
}

static bool dry_land(const GullyInput *input, const Survey *survey, int32_t threads,
                     GullyTerrain *plane, GullyError *error) {
    Run *runs = survey->runs;
    const uint32_t count = survey->starts[survey->heights.rows];
    const Run *ocean = NULL;
    for (uint32_t k = 0; k < count; k++) {
        /* Earlier runs already point at their bodies' first. */
        runs[k].parent = runs[runs[k].parent].parent;
        if (runs[k].parent == k && is_sea(&runs[k], NULL) && (!ocean || runs[k].low > ocean->low))
            ocean = &runs[k];
    }
    size_t dried = 0;
    for (uint32_t k = 0; k < count; k++)
        if (runs[k].parent == k && !is_sea(&runs[k], ocean)) dried += runs[k].low;
    if (dried) {
        const GullyGrid sea =
            gully_grid(plane, gully_terrain_add_layer(plane, GULLY_LAYER_SEA, error));
        if (!sea.values) return false;
#pragma omp parallel for num_threads(threads)
        for (int32_t row = 0; row < sea.rows; row++) mark_sea(survey, ocean, &sea, row);
    }
    if (dried)
        gully_note(input->notes,
                   "%s: %zu samples at or below %.6g m are apart from any sea, and are land; "
                   "--hollows sea changes that",
                   input->path, dried, plane->sea_level);
    if (ocean && !is_level(ocean))
        gully_note(input->notes,
                   "%s: low ground that runs off the map is taken as sea bed; if it is dry, give "
                   "--sea-level -inf",
                   input->path);
    return true;
}

bool gully_find_water(const GullyInput *input, GullyTerrain *plane, GullyError *error) {
    Survey survey = {.heights = gully_grid(plane, plane->heights),
                     .level = (float)plane->sea_level};
    const int32_t rows = survey.heights.rows;
    const int32_t threads =
        plane->surface->vertex_count > GULLY_WORTH_THREADS ? gully_run_threads(input->run) : 1;
    survey.starts = gully_allocate((size_t)rows + 1, sizeof *survey.starts, error);
    if (!survey.starts) return false;
    uint32_t low = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : low)
    for (int32_t row = 0; row < rows; row++)
        survey.starts[row + 1] = count_runs(&survey, row, &low);
    for (int32_t row = 0; row < rows; row++) survey.starts[row + 1] += survey.starts[row];
    if (low) survey.runs = gully_allocate(survey.starts[rows], sizeof *survey.runs, error);
    if (survey.runs) {
#pragma omp parallel for num_threads(threads)
        for (int32_t row = 0; row < rows; row++) list_runs(&survey, row);
        for (int32_t row = 1; row < rows; row++) join_rows(&survey, row);
    }
    const bool ok = !low || (survey.runs && dry_land(input, &survey, threads, plane, error));
    gully_free(survey.starts);
    gully_free(survey.runs);
    return ok;
}
