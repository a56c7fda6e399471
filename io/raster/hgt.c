/* SRTM tiles: one degree of big-endian metres, with the south-west sample's place as the name. */
#include "io/path.h"
#include "io/raster/raster.h"
#include <ctype.h>
#include <string.h>

static const struct { int32_t columns, rows; } sizes[] = {{1201, 1201}, {3601, 3601}, {1801, 3601}};

/* -1 unless `count` digits come next. */
static int32_t digits(const char *text, int32_t count) {
    int32_t value = 0;
    for (; count > 0; count--, text++) {
        if (!isdigit((unsigned char)*text)) return -1;
        value = 10 * value + (*text - '0');
    }
    return value;
}

/* Finds a name such as N42E001 anywhere in the file's own. */
static bool named_corner(const char *path, int32_t *west, int32_t *south) {
    for (const char *at = gully_path_name(path); *at; at++) {
        if (!strchr("NSns", *at) || (*south = digits(at + 1, 2)) < 0 || !at[3] ||
            !strchr("EWew", at[3]) || (*west = digits(at + 4, 3)) < 0)
            continue;
        if (strchr("Ss", *at)) *south = -*south;
        if (strchr("Ww", at[3])) *west = -*west;
        return *south >= -90 && *south < 90 && *west >= -180 && *west <= 180;
    }
    return false;
}

static void place_tile(GullyLabel *label, int32_t west, int32_t south) {
    const double across = 1.0 / (label->columns - 1), down = 1.0 / (label->rows - 1);
    const double transform[] = {west - across / 2, across, 0, south + 1 + down / 2, 0, -down};
    memcpy(label->place.transform, transform, sizeof transform);
    gully_place_set_crs(&label->place, "EPSG:4326");
}

bool gully_read_hgt(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    size_t k = 0;
    while (k < GULLY_COUNT(sizes) &&
           input->size != (size_t)(sizes[k].columns * sizes[k].rows) * sizeof(int16_t))
        k++;
    if (k == GULLY_COUNT(sizes))
        return GULLY_FAIL(
            error, GULLY_BAD_DATA,
            "truncated, or not an SRTM tile: %zu bytes are not 1201 x 1201 or 3601 x 3601 samples",
            input->size);
    if (!gully_raster_describe(raster, sizes[k].columns, sizes[k].rows, 1, GULLY_INT16, error) ||
        !gully_raster_allocate(raster, input, 0, error))
        return false;
    gully_copy_samples(raster->samples, input->bytes, gully_raster_pixels(raster), GULLY_INT16,
                       GULLY_BIG_ENDIAN);
    GullyLabel *label = &raster->label;
    label->nodata = INT16_MIN;
    int32_t west = 0, south = 0;
    const bool named = named_corner(input->path, &west, &south);
    place_tile(label, named ? west : 0, named ? south : 0);
    label->place.known = named;
    if (named) return true;
    double cells[2];
    gully_place_cells(&label->place, label->columns, label->rows, cells);
    label->cell_x = cells[0];
    label->cell_y = cells[1];
    if (isnan(input->import->cell_size))
        gully_note(input->notes,
                   "%s: its name gives no place, as N42E001.hgt does, so its cells are taken "
                   "to be as wide as at the equator; --cell-size changes that",
                   input->path);
    return true;
}

/* The file's name is all the georeferencing that it has. */
static void check_name(const GullyRasterOutput *output) {
    const GullyPlace *place = &output->raster->label.place;
    const double *t = place->transform;
    const double x = t[0] + t[1] / 2, y = t[3] + t[5] * (output->raster->label.rows - 0.5);
    const bool is_tile = place->degrees && fabs(x) <= 180 && fabs(y) <= 90 &&
                         fabs(x - round(x)) < t[1] / 2 && fabs(y - round(y)) < t[1] / 2 &&
                         fabs(t[1] * (output->raster->label.columns - 1) - 1) < t[1];
    int32_t west = 0, south = 0;
    if (!is_tile)
        gully_note(output->notes,
                   "%s: a .hgt file is read as the one degree that its name gives, which this "
                   "terrain is not",
                   output->path);
    else if (!named_corner(output->path, &west, &south) || west != round(x) || south != round(y))
        gully_note(output->notes, "%s: name it %c%02.0f%c%03.0f.hgt to keep its place",
                   output->path, round(y) < 0 ? 'S' : 'N', fabs(y), round(x) < 0 ? 'W' : 'E',
                   fabs(x));
}

bool gully_write_hgt(const GullyRasterOutput *output, GullyError *error) {
    const GullyLabel *label = &output->raster->label;
    size_t k = 0;
    while (k < GULLY_COUNT(sizes) &&
           (label->columns != sizes[k].columns || label->rows != sizes[k].rows))
        k++;
    if (k == GULLY_COUNT(sizes))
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
