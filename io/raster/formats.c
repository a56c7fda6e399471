#include "io/raster/formats.h"
#include "io/path.h"
#include "io/raster/sidecars.h"
#include "io/raster/tiff.h"

static const GullyRasterFormat formats[] = {
    {".png", gully_read_png, gully_write_png, {GULLY_UINT16, GULLY_UINT8}},
    {".tif",
     gully_read_tiff,
     gully_write_tiff,
     {GULLY_FLOAT32, GULLY_UINT16, GULLY_INT16, GULLY_UINT8}},
    {".tiff",
     gully_read_tiff,
     gully_write_tiff,
     {GULLY_FLOAT32, GULLY_UINT16, GULLY_INT16, GULLY_UINT8}},
    {".exr", gully_read_exr, gully_write_exr, {GULLY_FLOAT32}},
    {".pgm", gully_read_pgm, gully_write_pgm, {GULLY_UINT16, GULLY_UINT8}},
    {".asc", gully_read_ascii, gully_write_ascii, {GULLY_FLOAT32}},
    {".hgt", gully_read_hgt, gully_write_hgt, {GULLY_INT16}},
    {".raw",
     gully_read_raw,
     gully_write_raw,
     {GULLY_UINT16, GULLY_FLOAT32, GULLY_INT16, GULLY_UINT8}},
    {".r16", gully_read_raw, gully_write_raw, {GULLY_UINT16, GULLY_INT16}},
    {".r32", gully_read_raw, gully_write_raw, {GULLY_FLOAT32}},
};

static const struct {
    const char *bytes;
    size_t size;
    GullyRasterReader *read;
} magics[] = {
    {"\x89PNG", 4, gully_read_png}, {"II*\0", 4, gully_read_tiff}, {"MM\0*", 4, gully_read_tiff},
    {"II+\0", 4, gully_read_tiff},  {"MM\0+", 4, gully_read_tiff}, {"v/1\x01", 4, gully_read_exr},
    {"P5", 2, gully_read_pgm},      {"P2", 2, gully_read_pgm},     {"ncols", 5, gully_read_ascii},
    {"NCOLS", 5, gully_read_ascii},
};

const GullyRasterFormat *gully_raster_format(const char *path) {
    for (size_t k = 0; k < GULLY_COUNT(formats); k++)
        if (gully_has_extension(path, formats[k].extension)) return &formats[k];
    return NULL;
}

static GullyRasterReader *choose_reader(const GullyInput *input) {
    const GullyRasterFormat *format = gully_raster_format(input->path);
    /* Samples can start with any bytes at all. */
    if (format && (format->read == gully_read_raw || format->read == gully_read_hgt))
        return format->read;
    if (!isnan(input->import->raw_size[0]) && !format) return gully_read_raw;
    for (size_t k = 0; k < GULLY_COUNT(magics); k++)
        if (gully_input_starts_with(input, magics[k].bytes, magics[k].size)) return magics[k].read;
    return format ? format->read : NULL;
}

bool gully_raster_read(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    GullyRasterReader *read = choose_reader(input);
    const bool headerless = read == gully_read_raw || read == gully_read_hgt;
    if (!headerless && gully_input_starts_with(input, "\xff\xd8\xff", 3))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "it is a JPEG; save it as PNG or TIFF");
    if (!headerless && (gully_input_starts_with(input, "PK\x03\x04", 4) ||
                        gully_input_starts_with(input, "\x1f\x8b", 2)))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "it is a zip or gzip archive; unpack it first");
    if (!read)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "unknown format; Gully reads .gully, PNG, TIFF, EXR, PGM, .asc, .hgt, "
                          ".raw, .r16 and .r32");
    if (!read(input, raster, error) || !gully_read_mask(input, raster, error) ||
        !gully_read_sidecars(input, raster, error))
        return false;
    GullyLabel *label = &raster->label;
    if (label->place.known && !gully_place_is_sound(&label->place)) {
        gully_note(input->notes, "%s: its georeferencing is damaged, and is set aside",
                   input->path);
        label->place = (GullyPlace){0};
    }
    if (!gully_raster_apply_label(raster, error)) return false;
    if (label->place.known && label->place.transform[5] > 0) {
        label->row_order = GULLY_SOUTH_FIRST;
        gully_place_flip(&label->place, label->rows);
    }
    if (input->import->row_order != GULLY_ROWS_AUTO) label->row_order = input->import->row_order;
    return true;
}
