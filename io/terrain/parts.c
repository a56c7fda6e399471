#include "io/terrain/parts.h"
#include "io/raster/formats.h"
#include "io/terrain/read.h"
#include "io/terrain/units.h"
#include <gully/pyramid.h>

/* These options work on the whole map at once. */
static bool needs_whole(const GullyImport *import) {
    return import->shape != GULLY_KEEP_SHAPE || import->level >= 0 || import->points > 0 ||
           import->border != GULLY_KEEP_BORDER || *import->sea_mask || *import->sea_colour ||
           import->transparent == GULLY_TRANSPARENT_SEA;
}

static bool open_pyramid(GullyPartedFile *file, GullyError *error) {
    const GullyImport *import = file->input.import;
    if (import->hollows == GULLY_HOLLOWS_LAND || !isnan(import->cell_size) ||
        !isnan(import->cell_size_y))
        return true;
    if (!(file->pyramid = gully_pyramid_open(file->input.path, error))) return false;
    file->samples = gully_shape_vertices(GULLY_CUBE, file->pyramid->max_level + GULLY_CHUNK_BITS);
    return true;
}

bool gully_parted_open(GullyPartedFile *file, const char *path, const GullyImport *import,
                       const GullyRun *run, GullyNotes *notes, GullyError *error) {
    *file = (GullyPartedFile){
        .input = {.path = path, .import = &file->import, .run = run, .notes = notes},
        .import = import ? *import : gully_import_defaults(),
        .header = gully_raster_blank()};
    if (!gully_import_check(&file->import, error) || !gully_input_open(&file->input, error))
        return false;
    if (needs_whole(&file->import)) return true;
    if (gully_is_pyramid(&file->input)) return open_pyramid(file, error);
    if (gully_is_native(&file->input) || !gully_raster_has_parts(&file->input)) return true;
    GullyInput input = file->input;
    GullyPart nothing = {0};
    input.part = &nothing;
    file->is_raster = gully_raster_read(&input, &file->header, error);
    file->samples = gully_raster_pixels(&file->header);
    return file->is_raster || gully_input_blame(&input, error);
}

void gully_parted_close(GullyPartedFile *file) {
    gully_source_destroy(file->pyramid);
    gully_raster_release(&file->header);
    gully_input_close(&file->input);
}

bool gully_parted_read_whole(const GullyPartedFile *file, GullyTerrain **terrain,
                             GullyError *error) {
    const bool parted = file->pyramid || file->is_raster;
    GullyError own;
    *terrain = NULL;
    if (parted && file->samples > GULLY_MAX_PIXELS) return true;
    if ((*terrain = gully_input_read(&file->input, &own))) return true;
    if (parted && own.status == GULLY_NO_MEMORY) return true;
    if (error) *error = own;
    return false;
}

GullyTerrain *gully_parted_read(const GullyPartedFile *file, GullyWindow window, GullyPart *part,
                                GullyError *error) {
    const GullyLabel *whole = &file->header.label;
    if (whole->row_order == GULLY_SOUTH_FIRST) window.row = whole->rows - window.row - window.rows;
    GullyInput input = file->input;
    input.part = part;
    part->window = window;
    return gully_input_read(&input, error);
}

bool gully_parted_has_units(const GullyPartedFile *file) {
    const GullyRaster *header = &file->header;
    const GullyImport *import = file->input.import;
    return header->measured && (header->ours || header->label.place.known) &&
           isnan(import->height_range[0]) && isnan(import->sea_grey);
}

bool gully_parted_give_units(const GullyPartedFile *file, GullyTerrain *plane, GullyError *error) {
    plane->sea_level = file->pyramid->sea_level;
    return gully_change_units(&file->input, plane, error) || gully_input_blame(&file->input, error);
}
