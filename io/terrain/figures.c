#define XXH_INLINE_ALL
#include "io/terrain/figures.h"
#include "io/terrain/origin.h"
#include "io/terrain/parts.h"
#include <string.h>
#include <xxhash.h>

enum { CELLS = GULLY_CHUNK_CELLS };

GullyFigures gully_terrain_figures(const GullyTerrain *terrain) {
    GullySurface pixels = *terrain->surface;
    pixels.row_widths = NULL;
    const GullySummary summary = gully_summarise(&pixels, terrain->heights);
    return (GullyFigures){.outline = *terrain->surface,
                          .vertices = pixels.vertex_count,
                          .voids = summary.voids,
                          .min = summary.min,
                          .max = summary.max,
                          .mean = summary.mean,
                          .hash = gully_hash(terrain->heights, pixels.vertex_count)};
}

/* Sums over the blocks so far, which come in the order of the vertices. */
typedef struct Totals {
    XXH3_state_t hash;
    double min, max;
    double sum;                       /* of the heights */
    double area, ground, sea, volume; /* `ground` is the area outside voids */
    uint64_t voids;
} Totals;

static void start_totals(Totals *totals) {
    *totals = (Totals){.min = (double)NAN, .max = (double)NAN};
    XXH3_64bits_reset(&totals->hash);
}

static void add_heights(Totals *totals, const float *heights, size_t count, const GullyRun *run) {
    const GullyExtremes range = gully_extremes(heights, count, run);
    totals->min = fmin(totals->min, (double)range.low);
    totals->max = fmax(totals->max, (double)range.high);
    XXH3_64bits_update(&totals->hash, heights, count * sizeof *heights);
}

static void finish_totals(const Totals *totals, GullyDescription *description) {
    GullyFigures *figures = &description->figures;
    figures->voids = totals->voids;
    figures->min = totals->min;
    figures->max = totals->max;
    figures->hash = XXH3_64bits_digest(&totals->hash);
    description->by_area = (GullySummary){totals->min, totals->max, totals->volume / totals->ground,
                                          totals->volume, 0};
    description->sea_share = totals->ground > 0 ? totals->sea / totals->ground : 0;
}

/* ---- Rasters ---- */

static void add_rows(Totals *totals, const GullyTerrain *block, const GullyRun *run) {
    const GullySurface *plane = block->surface;
    const float level = (float)block->sea_level;
    add_heights(totals, block->heights, plane->vertex_count, run);
    for (int32_t row = 0; row < plane->rows; row++) {
        const float *heights = block->heights + (size_t)row * (size_t)plane->columns;
        double sum = 0;
        int32_t cells = 0, wet = 0;
#pragma omp simd reduction(+ : sum, cells, wet)
        for (int32_t i = 0; i < plane->columns; i++) {
            sum += (double)(isnan(heights[i]) ? 0 : heights[i]);
            cells += !isnan(heights[i]);
            wet += heights[i] <= level;
        }
        const double cell = gully_row_width(plane, (uint32_t)row) * plane->cell_y;
        totals->sum += sum;
        totals->volume += sum * cell;
        totals->area += plane->columns * cell;
        totals->ground += cells * cell;
        totals->sea += wet * cell;
        totals->voids += (uint64_t)(plane->columns - cells);
    }
}

/* Returns the last block. */
static GullyTerrain *total_raster(const GullyPartedFile *file, size_t block_samples,
                                  GullyPart *part, Totals *totals, GullyError *error) {
    const GullyLabel *label = &file->header.label;
    /* A power of two seldom cuts through the file's tiles. */
    int32_t rows = 1;
    while (2 * (size_t)rows * (size_t)label->columns <= block_samples) rows *= 2;
    GullyRun run = file->input.run ? *file->input.run : (GullyRun){0};
    run.progress = NULL;
    GullyPartedFile quiet = *file;
    quiet.input.run = &run;
    GullyTerrain *block = NULL;
    start_totals(totals);
    for (int32_t row = 0; row < label->rows; row += rows) {
        gully_terrain_destroy(block);
        const GullyWindow window = {0, row, label->columns, gully_mini(rows, label->rows - row)};
        if (!gully_run_report(file->input.run, "reading", (double)row / label->rows, error) ||
            !(block = gully_parted_read(&quiet, window, part, error)))
            return NULL;
        add_rows(totals, block, &run);
        /* Later blocks would give the same notes, with other counts. */
        quiet.input.notes = NULL;
    }
    return block;
}

static bool describe_raster(const GullyPartedFile *file, size_t block_samples,
                            GullyDescription *description, GullyError *error) {
    const GullyLabel *label = &file->header.label;
    GullyPart part = {.range = {NAN, NAN, false}, .sea_by_level = true};
    Totals totals;
    if (!gully_parted_has_units(file)) {
        /* The units follow from the range of all the samples, which this pass finds. */
        GullyPartedFile survey = *file;
        survey.input.notes = NULL;
        GullyTerrain *block = total_raster(&survey, block_samples, &part, &totals, error);
        if (!block) return false;
        gully_terrain_destroy(block);
    }
    if (!(description->terrain = total_raster(file, block_samples, &part, &totals, error)))
        return false;
    GullyFigures *figures = &description->figures;
    GullySurface *outline = &figures->outline;
    *outline = *description->terrain->surface;
    const int32_t cells = label->rows - 1;
    const bool has_level = label->columns == label->rows && cells > 0 && !(cells & (cells - 1));
    outline->level = has_level ? __builtin_ctz((uint32_t)cells) : -1;
    outline->rows = label->rows;
    outline->height = cells * outline->cell_y;
    outline->area = totals.area;
    outline->triangle_count = 2 * (uint64_t)(label->columns - 1) * (uint64_t)cells;
    figures->vertices = file->samples;
    figures->mean = totals.sum / (double)(file->samples - totals.voids);
    finish_totals(&totals, description);
    if (part.has_mark)
        gully_note(file->input.notes,
                   "%s is too large to read whole, so its undeclared voids are found block by "
                   "block; --nodata names them",
                   file->input.path);
    if (totals.sea > 0 && description->terrain->origin->source.hollows != GULLY_HOLLOWS_SEA)
        gully_note(file->input.notes,
                   "%s is too large to read whole, so its share of sea counts dry hollows too",
                   file->input.path);
    return true;
}

/* Gully's own rasters declare their units and voids. Dry hollows take the whole map to find. */
static bool blocks_are_exact(const GullyPartedFile *file) {
    const GullyRaster *header = &file->header;
    const GullyHollows asked = file->input.import->hollows;
    return header->ours && gully_parted_has_units(file) &&
           (asked == GULLY_HOLLOWS_AUTO ? header->label.hollows : asked) == GULLY_HOLLOWS_SEA;
}

/* ---- Pyramids ---- */

typedef struct Points {
    double x[GULLY_CHUNK_SAMPLES], y[GULLY_CHUNK_SAMPLES], z[GULLY_CHUNK_SAMPLES];
} Points;

static GullyVec3 span(const Points *points, int32_t at, int32_t step) {
    return gully_vec3(points->x[at + step] - points->x[at - step],
                      points->y[at + step] - points->y[at - step],
                      points->z[at + step] - points->z[at - step]);
}

/* On a unit sphere. */
typedef struct TileSums {
    double ground, sea, volume;
} TileSums;

/* A vertex stands for a quarter of the parallelogram that its four neighbours span. */
static TileSums sum_tile(const GullyTerrain *band, GullyChunk chunk, GullyIsa isa) {
    Points points;
    gully_chunk_points(chunk, 1, isa, points.x, points.y, points.z);
    const float level = (float)band->sea_level;
    double ground = 0, sea = 0, volume = 0;
    for (int32_t b = 0; b < CELLS; b++) {
        const float *heights = &band->heights[b * band->surface->columns + chunk.i * CELLS];
#pragma omp simd reduction(+ : ground, sea, volume)
        for (int32_t a = 0; a < CELLS; a++) {
            const int32_t at = gully_chunk_sample(a, b);
            const double area = gully_length(
                gully_cross(span(&points, at, 1), span(&points, at, GULLY_CHUNK_SIDE)));
            ground += area;
            volume += area * (double)heights[a];
            sea += heights[a] <= level ? area : 0;
        }
    }
    return (TileSums){ground / 4, sea / 4, volume / 4};
}

/* The sums are added in order, so that they do not depend on the threads. */
static void add_tiles(Totals *totals, const GullyTerrain *band, GullyChunk first, TileSums *sums,
                      const GullyRun *run) {
    const int32_t tiles = 1 << first.level;
#pragma omp parallel for num_threads(gully_run_threads(run))
    for (int32_t i = 0; i < tiles; i++)
        sums[i] =
            sum_tile(band, (GullyChunk){first.face, first.level, i, first.j}, gully_run_isa(run));
    for (int32_t i = 0; i < tiles; i++) {
        totals->ground += sums[i].ground;
        totals->sea += sums[i].sea;
        totals->volume += sums[i].volume;
    }
}

/* The row of tiles that starts with `chunk`. */
static bool add_band(const GullyPartedFile *file, GullyChunkReader *reader, GullyChunk chunk,
                     GullyTerrain *band, TileSums *sums, Totals *totals, GullyError *error) {
    const int32_t columns = band->surface->columns;
    for (chunk.i = 0; chunk.i < columns / CELLS; chunk.i++) {
        const GullyChunkData *data = gully_chunk_read(reader, chunk, error);
        if (!data) return false;
        for (int32_t b = 0; b < CELLS; b++)
            memcpy(&band->heights[b * columns + chunk.i * CELLS],
                   &data->heights[gully_chunk_sample(0, b)], CELLS * sizeof(float));
    }
    if (!gully_parted_give_units(file, band, error)) return false;
    add_tiles(totals, band, chunk, sums, file->input.run);
    add_heights(totals, band->heights, band->surface->vertex_count, file->input.run);
    return true;
}

/* The two corners that no face owns come last. Their area is too small to count. */
static bool add_corners(const GullyPartedFile *file, GullyChunkReader *reader, GullyTerrain *band,
                        Totals *totals, GullyError *error) {
    const int32_t level = file->pyramid->max_level, last = (1 << level) - 1;
    GullySurface *cube = gully_surface_create(GULLY_CUBE, 0, 1, error);
    bool ok = cube != NULL;
    for (uint32_t k = 0; ok && k < 2; k++) {
        const GullyChartPoint corner = gully_chart_point(cube, cube->vertex_count - 2 + k);
        const int32_t i = (int32_t)corner.i, j = (int32_t)corner.j;
        const GullyChunkData *data =
            gully_chunk_read(reader, (GullyChunk){corner.chart, level, i * last, j * last}, error);
        if ((ok = data != NULL))
            band->heights[k] = data->heights[gully_chunk_sample(i * CELLS, j * CELLS)];
    }
    gully_surface_destroy(cube);
    if (!ok || !gully_parted_give_units(file, band, error)) return false;
    add_heights(totals, band->heights, 2, file->input.run);
    return true;
}

static bool describe_pyramid(const GullyPartedFile *file, GullyDescription *description,
                             GullyError *error) {
    const int32_t level = file->pyramid->max_level, tiles = 1 << level;
    GullyTerrain *band = description->terrain =
        gully_terrain_create(gully_surface_plane(tiles * CELLS, CELLS, 1, 1, error), error);
    /* A row's ancestors are read too, and kept for the next, so every tile is checked. */
    GullyChunkReader *reader = gully_chunk_reader_create(file->pyramid, 2 * tiles + CELLS, error);
    TileSums *sums = gully_allocate((size_t)tiles, sizeof *sums, error);
    Totals totals;
    start_totals(&totals);
    bool ok = band && reader && sums;
    for (int32_t row = 0; ok && row < GULLY_FACES * tiles; row++)
        ok = gully_run_report(file->input.run, "reading", (double)row / GULLY_FACES / tiles,
                              error) &&
             add_band(file, reader, (GullyChunk){row / tiles, level, 0, row % tiles}, band, sums,
                      &totals, error);
    ok = ok && add_corners(file, reader, band, &totals, error);
    gully_chunk_reader_destroy(reader);
    gully_free(sums);
    if (!ok) return false;
    const double radius = gully_parted_radius(file), area = 4 * GULLY_PI * radius * radius;
    GullyFigures *figures = &description->figures;
    figures->outline = (GullySurface){.shape = GULLY_CUBE,
                                      .level = level + GULLY_CHUNK_BITS,
                                      .triangle_count = 2 * (file->samples - 2),
                                      .radius = radius,
                                      .area = area,
                                      .spacing = sqrt(area / (double)file->samples)};
    figures->vertices = file->samples;
    finish_totals(&totals, description);
    figures->mean = description->by_area.mean;
    description->by_area.integral = figures->mean * area;
    return true;
}

static bool describe(const GullyPartedFile *file, size_t block_samples,
                     GullyDescription *description, GullyError *error) {
    const bool large = block_samples && file->samples > block_samples;
    if (large && file->pyramid) return describe_pyramid(file, description, error);
    if (!large)
        description->terrain = gully_input_read(&file->input, error);
    else if (!blocks_are_exact(file) &&
             !gully_parted_read_whole(file, &description->terrain, error))
        return false;
    const GullyTerrain *whole = description->terrain;
    if (!whole) return large && describe_raster(file, block_samples, description, error);
    description->figures = gully_terrain_figures(whole);
    description->by_area = gully_summarise(whole->surface, whole->heights);
    description->sea_share = gully_terrain_sea_share(whole);
    return true;
}

bool gully_describe_file(const char *path, const GullyImport *import, size_t block_samples,
                         GullyDescription *description, const GullyRun *run, GullyNotes *notes,
                         GullyError *error) {
    GullyPartedFile file;
    *description = (GullyDescription){0};
    const bool ok = gully_parted_open(&file, path, import, run, notes, error) &&
                    describe(&file, block_samples, description, error);
    gully_parted_close(&file);
    if (!ok) gully_terrain_destroy(description->terrain);
    return ok;
}
