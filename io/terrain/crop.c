#include "io/terrain/crop.h"
#include "io/terrain/origin.h"
#include "io/terrain/parts.h"

/* Enough chunks for a row of a wide crop and their ancestors: 20 MB. */
enum { READER_SLOTS = 1024 };

#define LAYERS_DOUBT "its flow, masks and colours"
#define UNITS_DOUBT "its units"

static bool check_window(GullyWindow window, int32_t columns, int32_t rows, GullyError *error) {
    return (window.columns >= 2 && window.rows >= 2 && window.columns <= columns - window.column &&
            window.rows <= rows - window.row) ||
           GULLY_FAIL(error, GULLY_INVALID,
                      "--crop %d,%d,%d,%d must be 2x2 or more and lie inside the %dx%d map",
                      window.column, window.row, window.columns, window.rows, columns, rows);
}

/* ---- Rasters ---- */

/* What the rest of the file might have changed in the window, or NULL. */
static const char *doubt_after(const GullyPartedFile *file, const GullyCrop *crop,
                               const GullyPart *part, const GullyTerrain *plane) {
    const GullyLabel *source = &plane->origin->source;
    if (part->has_mark) return "its undeclared voids";
    if (!isnan(source->low) || (source->height_datum > 0 && !file->header.ours)) return UNITS_DOUBT;
    const float lowest =
        gully_extremes(plane->heights, plane->surface->vertex_count, file->input.run).low;
    return crop->use != GULLY_CROP_FOR_HEIGHTS && source->hollows != GULLY_HOLLOWS_SEA &&
                   lowest <= (float)plane->sea_level
               ? "its sea and dry hollows"
               : NULL;
}

static GullyTerrain *crop_raster(const GullyPartedFile *file, GullyCrop *crop, GullyError *error) {
    const GullyLabel *label = &file->header.label;
    if (!check_window(crop->window, label->columns, label->rows, error)) return NULL;
    const char *doubt = crop->use == GULLY_CROP_FOR_LAYERS ? LAYERS_DOUBT
                        : gully_parted_has_units(file)     ? NULL
                                                           : UNITS_DOUBT;
    GullyTerrain *whole = NULL;
    const bool tried_whole = doubt != NULL;
    if (tried_whole && (!gully_parted_read_whole(file, &whole, error) || whole)) return whole;

    GullyNotes *notes = file->input.notes;
    const int32_t earlier_notes = notes ? notes->count : 0;
    GullyPart part = {.range = {NAN, NAN, false},
                      .sea_by_level = crop->use == GULLY_CROP_FOR_HEIGHTS};
    GullyTerrain *plane = gully_parted_read(file, crop->window, &part, error);
    if (plane && !tried_whole && (doubt = doubt_after(file, crop, &part, plane))) {
        /* The window goes first, so that the whole has the room. */
        gully_terrain_destroy(plane);
        if (notes) notes->count = earlier_notes;
        if (!gully_parted_read_whole(file, &whole, error) || whole) return whole;
        plane = gully_parted_read(file, crop->window, &part, error);
    }
    if (!plane) return NULL;
    if (doubt)
        gully_note(notes, "%s is too large to read whole, so %s are worked out from the crop alone",
                   file->input.path, doubt);
    if (plane->surface->border == GULLY_BORDER_WRAP) plane->surface->border = GULLY_BORDER_OPEN;
    crop->done = true;
    return plane;
}

/* ---- Pyramids ---- */

/* The window of a planet's map, placed as gully_export_crop places it. */
static GullyTerrain *map_window(double radius, GullyLabel *map, GullyWindow window,
                                GullyError *error) {
    const double cell = GULLY_PI * radius / map->rows;
    const double latitude = 90 - 180 * (window.row + 0.5 * window.rows) / map->rows;
    const double width = cell * gully_direction(latitude, 0).x;
    GullyTerrain *plane = gully_terrain_create(
        gully_surface_plane(window.columns, window.rows, width, cell, error), error);
    if (!plane || !gully_origin_require(plane, error)) {
        gully_terrain_destroy(plane);
        return NULL;
    }
    gully_origin_place(&(GullyTerrain){.surface = &(GullySurface){.radius = radius}}, map);
    map->cell_x = map->cell_y = cell;
    plane->origin->source = *map;
    gully_terrain_move_origin(plane, window.column * cell,
                              (map->rows - window.row - window.rows) * cell);
    gully_terrain_scale_origin(plane, width / cell, 1);
    return plane;
}

static bool sample_pyramid(const GullyPartedFile *file, const GullyLabel *map, GullyWindow window,
                           float *heights, GullyError *error) {
    GullyChunkReader *reader = gully_chunk_reader_create(file->pyramid, READER_SLOTS, error);
    bool ok = reader != NULL;
    for (int32_t j = 0; ok && j < window.rows; j++) {
        const double latitude = 90 - 180 * (window.row + j + 0.5) / map->rows;
        ok = gully_run_report(file->input.run, "reading", (double)j / window.rows, error);
        for (int32_t i = 0; ok && i < window.columns; i++) {
            const double longitude = 360 * (window.column + i + 0.5) / map->columns - 180;
            const GullyChunkPoint point =
                gully_chunk_locate(gully_direction(latitude, longitude), file->pyramid->max_level);
            const GullyChunkData *data = gully_chunk_read(reader, point.chunk, error);
            if ((ok = data != NULL)) *heights++ = gully_chunk_height(data, point.a, point.b);
        }
    }
    gully_chunk_reader_destroy(reader);
    return ok;
}

static GullyTerrain *crop_pyramid(const GullyPartedFile *file, GullyCrop *crop, GullyError *error) {
    const double radius = gully_parted_radius(file);
    const GullySurface outline = {.radius = radius,
                                  .spacing = radius * sqrt(4 * GULLY_PI / (double)file->samples)};
    const GullyView view = gully_view(&outline, GULLY_PROJECTION_MAP, 0);
    if (!check_window(crop->window, view.width, view.height, error)) return NULL;
    /* A crop of the whole holds the planet, its map, and room to make that. */
    const double floats = (double)file->samples + 2.0 * view.width * view.height;
    GullyTerrain *whole = NULL;
    if (gully_require_memory(floats * sizeof(float), "it", NULL) &&
        (!gully_parted_read_whole(file, &whole, error) || whole))
        return whole;
    GullyLabel map = gully_label_blank();
    map.columns = view.width;
    map.rows = view.height;
    GullyTerrain *plane = map_window(radius, &map, crop->window, error);
    if (!plane || !sample_pyramid(file, &map, crop->window, plane->heights, error) ||
        !gully_parted_give_units(file, plane, error)) {
        gully_terrain_destroy(plane);
        return NULL;
    }
    gully_note(file->input.notes,
               "%s is too large to read whole, so the crop of its %dx%d map is interpolated "
               "linearly from the tiles under it%s",
               file->input.path, map.columns, map.rows,
               crop->use == GULLY_CROP_FOR_LAYERS ? ", and " LAYERS_DOUBT
                                                    " come from the crop alone"
                                                  : "");
    crop->done = true;
    return plane;
}

GullyTerrain *gully_read_for_crop(const char *path, const GullyImport *import, GullyCrop *crop,
                                  const GullyRun *run, GullyNotes *notes, GullyError *error) {
    GullyPartedFile file;
    GullyTerrain *terrain = NULL;
    crop->done = false;
    if (gully_parted_open(&file, path, import, run, notes, error))
        terrain = file.pyramid     ? crop_pyramid(&file, crop, error)
                  : file.is_raster ? crop_raster(&file, crop, error)
                                   : gully_input_read(&file.input, error);
    gully_parted_close(&file);
    return terrain;
}
