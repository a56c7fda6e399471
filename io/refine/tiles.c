/* Writes a stored result as tiles, each through the ordinary export. */
#include "io/export/stage.h"
#include "io/refine/state.h"

enum { MARGIN = 16 /* pixels, for the slopes in a picture */ };
/* The share by which cells may be oblong, for an engine that has one spacing. */
#define SQUARE_ENOUGH 1e-3

double gully_tile_stream_bytes(const GullyRefineJob *job) {
    const double side = job->request.extras.tile + 2.0 * MARGIN, encoding = 16;
    const bool padded = job->request.extras.engine;
    return (padded ? side * side : fmin(side, job->window.columns) * fmin(side, job->window.rows)) *
           (2.0 * job->layer_count * sizeof(float) + encoding);
}

/* Engines take whole tiles, so the result's edge is carried on to fill them. */
static GullySurface whole_plane(const GullyRefineJob *job) {
    const GullyExport *extras = &job->request.extras;
    GullySurface plane = {.columns = job->window.columns,
                          .rows = job->window.rows,
                          .cell_x = job->map.label.cell_x,
                          .cell_y = job->map.label.cell_y};
    const GullyExportTiles tiles = gully_tile_grid(&plane, extras);
    if (extras->engine) {
        plane.columns = (tiles.across - 1) * tiles.step + extras->tile;
        plane.rows = (tiles.down - 1) * tiles.step + extras->tile;
    }
    return plane;
}

static bool add_layers(const GullyRefineJob *job, GullyTerrain *terrain, GullyError *error) {
    bool ok = terrain != NULL;
    for (int32_t k = 1; ok && k < job->layer_count; k++)
        ok = gully_terrain_add_layer(terrain, gully_job_layer_name(job->layers[k]), error);
    return ok;
}

/* Each layer's lowest and highest value, and a void if it has any. */
static GullyTerrain *create_extremes(const GullyRefineJob *job, GullyError *error) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(3, 1, 1, 1, error), error);
    if (!add_layers(job, terrain, error)) {
        gully_terrain_destroy(terrain);
        return NULL;
    }
    for (int32_t k = 0; k < job->layer_count; k++) {
        const GullyExtremes *range = &job->extremes[k];
        float *values = terrain->layers[k].values;
        values[0] = range->low;
        values[1] = range->high;
        values[2] = range->voids && !job->request.extras.engine ? NAN : range->low;
    }
    return terrain;
}

static bool read_layer(const GullyRefineJob *job, int32_t layer, GullyWindow window, float *values,
                       GullyError *error) {
    const int32_t columns = gully_mini(window.columns, job->window.columns - window.column);
    const bool wraps = gully_refined_label(&job->map, job->window).border == GULLY_BORDER_WRAP;
    for (int32_t j = 0; j < window.rows; j++, values += window.columns) {
        const int32_t row = wraps ? (window.row + j) % job->window.rows
                                  : gully_mini(window.row + j, job->window.rows - 1);
        const int32_t again = wraps ? gully_mini(window.columns - columns, job->window.columns) : 0;
        if (!gully_store_get(&job->store, layer, (GullyWindow){window.column, row, columns, 1}, 1,
                             values, 0, error) ||
            !gully_store_get(&job->store, layer, (GullyWindow){0, row, again, 1}, 1,
                             values + columns, 0, error))
            return false;
        for (int32_t i = columns + again; i < window.columns; i++) values[i] = values[i - 1];
        /* A heightmap has no holes, and a fill from the ground round them would differ by tile. */
        const GullyExtremes *range = &job->extremes[layer];
        for (int32_t i = 0; range->voids && job->request.extras.engine && i < window.columns; i++)
            if (isnan(values[i])) values[i] = isnan(range->low) ? 0 : range->low;
    }
    return true;
}

/* Plans the whole set from its first tile if there is no run. */
static bool export_tile(const GullyRefineJob *job, GullyExportPart part, GullyFiles *files,
                        const GullyRun *run, GullyNotes *notes, GullyError *error) {
    const GullyRefineRequest *request = &job->request;
    GullyExport extras = request->extras;
    extras.crop[0] = '\0';
    extras.slope_is_mask = true;
    const int32_t step = gully_tile_grid(part.whole, &extras).step;
    const int32_t column = part.x * step, row = part.y * step;
    part.column = gully_maxi(column - MARGIN, 0);
    part.row = gully_maxi(row - MARGIN, 0);
    const GullyWindow window = {
        part.column, part.row,
        gully_mini(column + extras.tile + MARGIN, part.whole->columns) - part.column,
        gully_mini(row + extras.tile + MARGIN, part.whole->rows) - part.row};
    const GullyRefineWindow on_map = {.i = job->window.i + window.column,
                                      .j = job->window.j + window.row,
                                      .columns = window.columns,
                                      .rows = window.rows};
    GullyTerrain *tile = gully_refined_outline(&job->map, on_map, error);
    bool ok = add_layers(job, tile, error);
    for (int32_t k = 0; ok && run && k < job->layer_count; k++)
        ok = read_layer(job, k, window, tile->layers[k].values, error);
    ok = ok && (run ? gully_export_stage_part(files, tile, request->path, &request->output, &extras,
                                              &part, run, notes, error)
                    : gully_export_plan_part(files, tile, request->path, &request->output, &extras,
                                             &part, error));
    gully_terrain_destroy(tile);
    return ok;
}

static bool plan(GullyRefineJob *job, GullyFiles *files, double *bytes, GullyError *error) {
    const GullySurface whole = whole_plane(job);
    const GullyEngine engine = job->request.extras.engine;
    if (engine && engine != GULLY_FOR_UNITY &&
        fabs(whole.cell_x / whole.cell_y - 1) > SQUARE_ENOUGH)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "this engine needs square cells, and streamed tiles keep their %.6g x "
                          "%.6g m; resample the input first, or cut a planet with --region",
                          whole.cell_x, whole.cell_y);
    /* A companion's extension depends on whether it runs from 0 to 1. */
    for (int32_t k = 0; k < job->layer_count; k++)
        job->extremes[k] = (GullyExtremes){0, job->layers[k] == GULLY_REFINED_FLOW ? 2 : 1, false};
    GullyTerrain *extremes = create_extremes(job, error);
    const bool ok =
        extremes && export_tile(job, (GullyExportPart){.whole = &whole, .extremes = extremes},
                                files, NULL, NULL, error);
    gully_terrain_destroy(extremes);
    *bytes = (double)whole.columns * whole.rows * (job->layer_count + 1) * sizeof(uint16_t);
    return ok;
}

static bool stage(GullyRefineJob *job, GullyFiles *files, const GullyRun *run, GullyNotes *notes,
                  GullyError *error) {
    const GullySurface whole = whole_plane(job);
    const GullyExportTiles tiles = gully_tile_grid(&whole, &job->request.extras);
    if (whole.columns > job->window.columns || whole.rows > job->window.rows)
        gully_note(notes,
                   "the terrain fills the first %dx%d pixels; its edge is carried on to %dx%d",
                   job->window.columns, job->window.rows, whole.columns, whole.rows);
    if (job->extremes[0].voids && job->request.extras.engine)
        gully_note(notes, "voids were given the lowest height, as a heightmap has no holes");
    GullyTerrain *extremes = create_extremes(job, error);
    GullyExportPart part = {
        .whole = &whole, .extremes = extremes, .tinting = gully_tinting(job->map.input)};
    const GullyRun quiet = {.threads = gully_run_threads(run), .isa = gully_run_isa(run)};
    const int32_t count = tiles.across * tiles.down;
    bool ok = extremes != NULL;
    for (int32_t k = 0; ok && k < count; k++) {
        part.x = k % tiles.across;
        part.y = k / tiles.across;
        ok = gully_run_report(run, "writing tiles", (double)k / count, error) &&
             export_tile(job, part, files, &quiet, k ? NULL : notes, error);
    }
    gully_terrain_destroy(extremes);
    return ok;
}

const GullyRefineStream gully_tile_stream = {plan, stage};
