/* What all raster formats share. */
#include "io/raster/raster.h"
#include "io/path.h"
#include <string.h>

enum { PUT_BYTES = 1 << 16 };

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

static bool refuse_jpeg(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    (void)input, (void)raster;
    return GULLY_FAIL(error, GULLY_BAD_DATA, "it is a JPEG; save it as PNG or TIFF");
}

static bool refuse_archive(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    (void)input, (void)raster;
    return GULLY_FAIL(error, GULLY_BAD_DATA, "it is a zip or gzip archive; unpack it first");
}

static const struct {
    const char *bytes;
    size_t size;
    GullyRasterReader *read;
} magics[] = {
    {"\x89PNG", 4, gully_read_png},   {"II*\0", 4, gully_read_tiff},
    {"MM\0*", 4, gully_read_tiff},    {"II+\0", 4, gully_read_tiff},
    {"MM\0+", 4, gully_read_tiff},    {"v/1\x01", 4, gully_read_exr},
    {"P5", 2, gully_read_pgm},        {"P2", 2, gully_read_pgm},
    {"ncols", 5, gully_read_ascii},   {"NCOLS", 5, gully_read_ascii},
    {"\xff\xd8\xff", 3, refuse_jpeg}, {"PK\x03\x04", 4, refuse_archive},
    {"\x1f\x8b", 2, refuse_archive},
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
    if (!read)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "unknown format; Gully reads .gully, PNG, TIFF, EXR, PGM, .asc, .hgt, "
                          ".raw, .r16 and .r32");
    if (!read(input, raster, error) || !gully_read_sidecars(input, raster, error)) return false;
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

GullyRaster gully_raster_blank(void) {
    return (GullyRaster){.label = gully_label_blank(), .scale = 1};
}

void gully_raster_release(GullyRaster *raster) {
    gully_free(raster->samples);
    gully_free(raster->label_text);
    gully_free(raster->mask);
    raster->samples = raster->label_text = NULL;
    raster->mask = NULL;
}

bool gully_raster_describe(GullyRaster *raster, int64_t columns, int64_t rows, int32_t bands,
                           GullySample sample, GullyError *error) {
    if (columns < 1 || rows < 1 || columns > GULLY_MAX_SIDE || rows > GULLY_MAX_SIDE ||
        columns * rows > GULLY_MAX_PIXELS)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "a size of %lld x %lld is past the limit: 1 to %d a side, and %d samples",
                          (long long)columns, (long long)rows, GULLY_MAX_SIDE, GULLY_MAX_PIXELS);
    raster->label.columns = (int32_t)columns;
    raster->label.rows = (int32_t)rows;
    raster->label.sample = sample;
    raster->bands = bands;
    raster->white = sample == GULLY_UINT8 ? UINT8_MAX : sample == GULLY_UINT16 ? UINT16_MAX : 1;
    raster->measured = sample == GULLY_INT16 || sample == GULLY_FLOAT32;
    return true;
}

bool gully_raster_allocate(GullyRaster *raster, const GullyInput *input, double least_bytes,
                           GullyError *error) {
    if (least_bytes > (double)input->size)
        return GULLY_FAIL(
            error, GULLY_BAD_DATA,
            "truncated: its header claims %d x %d samples, more than %zu bytes can hold",
            raster->label.columns, raster->label.rows, input->size);
    const double heights = (double)gully_raster_pixels(raster) * sizeof(float);
    if (!gully_require_memory((double)gully_raster_bytes(raster) + heights, "reading it", error))
        return false;
    raster->samples = gully_allocate(gully_raster_bytes(raster), 1, error);
    return raster->samples != NULL;
}

static GullyByteOrder machine_order(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one ? GULLY_LITTLE_ENDIAN : GULLY_BIG_ENDIAN;
}

void gully_copy_samples(void *to, const void *from, size_t count, GullySample sample,
                        GullyByteOrder order) {
    const size_t size = gully_sample_bytes(sample);
    if (to != from) memcpy(to, from, count * size);
    if (order == machine_order() || size == 1) return;
    /* Copied in and out, as the samples need not be aligned. */
    uint8_t *bytes = to;
    for (size_t k = 0; size == sizeof(uint16_t) && k < count; k++) {
        uint16_t word;
        memcpy(&word, bytes + k * sizeof word, sizeof word);
        word = (uint16_t)(word << 8 | word >> 8);
        memcpy(bytes + k * sizeof word, &word, sizeof word);
    }
    for (size_t k = 0; size == sizeof(uint32_t) && k < count; k++) {
        uint32_t word;
        memcpy(&word, bytes + k * sizeof word, sizeof word);
        word = word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
        memcpy(bytes + k * sizeof word, &word, sizeof word);
    }
}

void gully_put_samples(FILE *stream, const GullyRaster *raster, GullyByteOrder order) {
    uint8_t buffer[PUT_BYTES];
    const size_t total = gully_raster_bytes(raster),
                 size = gully_sample_bytes(raster->label.sample);
    for (size_t done = 0; done < total && !ferror(stream); done += PUT_BYTES) {
        const size_t bytes = total - done < PUT_BYTES ? total - done : PUT_BYTES;
        gully_copy_samples(buffer, (const char *)raster->samples + done, bytes / size,
                           raster->label.sample, order);
        fwrite(buffer, 1, bytes, stream);
    }
}

static const GullyField any_number = {"number", GULLY_FIELD_REAL, 0, -HUGE_VAL, HUGE_VAL, "", NULL};

double gully_number_in(const char *text, size_t size) {
    char copy[128];
    double value = (double)NAN;
    if (size >= sizeof copy || memchr(text, 0, size)) return value;
    memcpy(copy, text, size);
    copy[size] = '\0';
    gully_field_parse(&any_number, &value, copy, NULL);
    return value;
}

GullyNumberText gully_number_text(double value) {
    GullyNumberText number;
    gully_field_format(&any_number, &value, number.text, sizeof number.text);
    return number;
}
