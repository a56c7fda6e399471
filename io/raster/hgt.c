/* SRTM tiles: one degree of big-endian metres, with the south-west sample's place as the name. GDAL
 * wants exactly that name, and people add to it or change it. */
#include "io/path.h"
#include "io/raster/gdal_read.h"
#include <regex.h>
#include <string.h>
#include <strings.h>

enum { TILE_NAME_BYTES = sizeof "N42E001" - 1 };

static bool is_tile_size(int32_t columns, int32_t rows) {
    return (columns == rows && (rows == 1201 || rows == 3601)) || (columns == 1801 && rows == 3601);
}

/* A name such as N42E001, anywhere in the file's own; or NULL. */
static const char *tile_name(const char *path) {
    regex_t pattern;
    regmatch_t match;
    if (regcomp(&pattern, "([Nn][0-8][0-9]|[Ss]([0-8][0-9]|90))[EeWw](0[0-9]{2}|1[0-7][0-9]|180)",
                REG_EXTENDED) != 0)
        return NULL;
    const bool found = regexec(&pattern, gully_path_name(path), 1, &match, 0) == 0;
    regfree(&pattern);
    return found ? gully_path_name(path) + match.rm_so : NULL;
}

static void forget_place(const GullyInput *input, GullyLabel *label) {
    double cells[2];
    gully_place_cells(&label->place, label->columns, label->rows, cells);
    label->cell_x = cells[0];
    label->cell_y = cells[1];
    label->place = (GullyPlace){0};
    if (isnan(input->import->cell_size))
        gully_note(input->notes,
                   "%s: its name gives no place, as N42E001.hgt does, so its cells are taken "
                   "to be as wide as at the equator; --cell-size changes that",
                   input->path);
}

bool gully_read_hgt(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    const char *given = tile_name(input->path);
    char name[GULLY_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s.hgt", TILE_NAME_BYTES, given ? given : "N00E000");
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, error)) return false;
    GullyGdalFile file = {.driver = "SRTMHGT"};
    snprintf(file.name, sizeof file.name, "%s",
             gully_gdal_lend(&scope, name, input->bytes, input->size).path);
    file.dataset = gully_gdal_open_as(file.name, file.driver);
    const bool ok = file.dataset ? gully_gdal_read(input, &scope, &file, raster, error)
                                 : GULLY_FAIL(error, GULLY_BAD_DATA,
                                              "truncated, or not an SRTM tile: %zu bytes are not "
                                              "1201 x 1201 or 3601 x 3601 samples",
                                              input->size);
    if (file.dataset) gully_gdal.GDALClose(file.dataset);
    gully_gdal.VSIUnlink(file.name);
    gully_gdal_leave(&scope);
    if (ok && !given) forget_place(input, &raster->label);
    return ok;
}

/* The file's name is all the georeferencing that it has. */
static void check_name(const GullyRasterOutput *output) {
    const GullyLabel *label = &output->raster->label;
    const double step = label->place.transform[1];
    double x, y;
    gully_place_point(&label->place, 0.5, label->rows - 0.5, &x, &y);
    const bool is_tile = label->place.degrees && fabs(x) <= 180 && fabs(y) <= 90 &&
                         fabs(x - round(x)) < step / 2 && fabs(y - round(y)) < step / 2 &&
                         fabs(step * (label->columns - 1) - 1) < step;
    char name[GULLY_NAME_SIZE];
    snprintf(name, sizeof name, "%c%02.0f%c%03.0f", round(y) < 0 ? 'S' : 'N', fabs(y),
             round(x) < 0 ? 'W' : 'E', fabs(x));
    const char *given = tile_name(output->path);
    if (!is_tile)
        gully_note(output->notes,
                   "%s: a .hgt file is read as the one degree that its name gives, which this "
                   "terrain is not",
                   output->path);
    else if (!given || strncasecmp(given, name, TILE_NAME_BYTES) != 0)
        gully_note(output->notes, "%s: name it %s.hgt to keep its place", output->path, name);
}

bool gully_write_hgt(const GullyRasterOutput *output, GullyError *error) {
    const GullyLabel *label = &output->raster->label;
    if (!is_tile_size(label->columns, label->rows))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "a .hgt file is 1201 or 3601 samples a side, not %d x %d; give --width "
                          "1201 --height 1201",
                          label->columns, label->rows);
    FILE *stream = gully_files_add(output->files, output->path, error);
    if (!stream) return false;
    gully_put_samples(stream, output->raster, GULLY_BIG_ENDIAN);
    check_name(output);
    return true;
}
