/* PNG. Gamma and colour profiles are passed over: the stored numbers are the heights. */
#include "io/raster/png_rows.h"
#include "io/raster/sidecars.h"
#include <libdeflate.h>
#include <png.h>
#include <string.h>

enum {
    DEFLATE_BEST_RATIO = 1032,
    ROWS_PER_REPORT = 256,
    CHUNK_BYTES = 1 << 20,
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12,
    OTHER_BYTES = 256,
};

static const char label_keyword[] = "Gully";

static void on_error(png_structp png, png_const_charp message) {
    gully_set_error(png_get_error_ptr(png), GULLY_BAD_DATA, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

/* ---- Reading ---- */

typedef struct Source {
    const GullyInput *input;
    size_t position;
} Source;

static void take_bytes(png_structp png, png_bytep to, size_t size) {
    Source *source = png_get_io_ptr(png);
    if (size > source->input->size - source->position) png_error(png, "the file is truncated");
    memcpy(to, source->input->bytes + source->position, size);
    source->position += size;
}

/* libpng takes memory for whatever length a chunk claims. */
static bool chunks_fit(const GullyInput *input) {
    if (input->size < SIGNATURE_BYTES || png_sig_cmp(input->bytes, 0, SIGNATURE_BYTES) != 0)
        return true;
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= input->size;) {
        const uint8_t *chunk = input->bytes + at;
        at += CHUNK_FRAME_BYTES + (size_t)png_get_uint_32(chunk);
        if (memcmp(chunk + sizeof(uint32_t), "IEND", 4) == 0) return at <= input->size;
    }
    return false;
}

static bool read_header(png_structp png, png_infop info, const GullyInput *input,
                        GullyRaster *raster, GullyError *error) {
    const int32_t depth = png_get_bit_depth(png, info);
    const int64_t columns = png_get_image_width(png, info), rows = png_get_image_height(png, info);
    const double packed_bytes = (double)png_get_rowbytes(png, info) * (double)rows;
    const bool grey = png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY;
    const GullySample sample = depth == 16 ? GULLY_UINT16 : GULLY_UINT8;
    if (!gully_raster_describe(raster, columns, rows, 1, sample, error)) return false;
    png_color_16p transparent = NULL;
    if (grey) {
        png_set_packing(png);
        raster->white = (1 << depth) - 1;
        if (png_get_tRNS(png, info, NULL, NULL, &transparent))
            raster->label.nodata = transparent->gray;
    } else {
        png_set_expand(png);
    }
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    raster->bands = png_get_channels(png, info);
    return gully_raster_allocate(raster, input, packed_bytes / DEFLATE_BEST_RATIO, error);
}

/* Joins the IDAT chunks, the first of whose contents libpng has come to. False unless their
 * checksums hold and only IEND follows. */
static bool join_data(const Source *source, GullyBuffer *packed) {
    const size_t word = sizeof(uint32_t);
    const uint8_t *chunk = source->input->bytes + source->position - 2 * word;
    while (memcmp(chunk + word, "IDAT", word) == 0) {
        const size_t size = png_get_uint_32(chunk);
        if (libdeflate_crc32(0, chunk + word, word + size) !=
            png_get_uint_32(chunk + 2 * word + size))
            return false;
        memcpy(packed->bytes + packed->size, chunk + 2 * word, size);
        packed->size += size;
        chunk += CHUNK_FRAME_BYTES + size;
    }
    return memcmp(chunk + word, "IEND", word) == 0;
}

/* Twice as fast as libpng, which is left all that is unusual or damaged. */
static bool read_plain_rows(const Source *source, GullyRaster *raster) {
    GullyBuffer packed = {gully_allocate(source->input->size, 1, NULL), 0};
    const bool ok = packed.bytes && join_data(source, &packed) && gully_png_unpack(&packed, raster);
    gully_free(packed.bytes);
    return ok;
}

static bool read_rows(png_structp png, png_infop info, const GullyInput *input, GullyRaster *raster,
                      GullyError *error) {
    const size_t row_bytes = png_get_rowbytes(png, info);
    const int32_t rows = raster->label.rows;
    const int32_t passes = png_get_interlace_type(png, info) ? PNG_INTERLACE_ADAM7_PASSES : 1;
    for (int32_t k = 0; k < passes * rows; k++) {
        if (k % ROWS_PER_REPORT == 0 &&
            !gully_run_report(input->run, "reading", (double)k / (passes * rows), error))
            return false;
        png_read_row(png, (png_bytep)raster->samples + (size_t)(k % rows) * row_bytes, NULL);
    }
    png_read_end(png, info);
    return true;
}

static bool read_label(png_structp png, png_infop info, GullyRaster *raster, GullyError *error) {
    png_textp texts = NULL;
    const int count = png_get_text(png, info, &texts, NULL);
    for (int k = 0; k < count; k++)
        if (strcmp(texts[k].key, label_keyword) == 0)
            return gully_raster_keep_label(raster, texts[k].text, strlen(texts[k].text), error);
    return true;
}

static bool read_image(png_structp png, png_infop info, const GullyInput *input,
                       GullyRaster *raster, GullyError *error) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (!chunks_fit(input)) png_error(png, "the file is truncated within a chunk");
    png_read_info(png, info);
    const size_t stored_row = png_get_rowbytes(png, info);
    const bool plain = png_get_bit_depth(png, info) >= 8 && !png_get_interlace_type(png, info);
    if (!read_header(png, info, input, raster, error) ||
        !gully_run_report(input->run, "reading", 0, error))
        return false;
    const bool done = plain && stored_row == png_get_rowbytes(png, info) &&
                      read_plain_rows(png_get_io_ptr(png), raster);
    if (!done && !read_rows(png, info, input, raster, error)) return false;
    gully_copy_samples(raster->samples, raster->samples,
                       gully_raster_pixels(raster) * (size_t)raster->bands, raster->label.sample,
                       GULLY_BIG_ENDIAN);
    return read_label(png, info, raster, error);
}

static bool read_guarded(png_structp png, png_infop info, const GullyInput *input,
                         GullyRaster *raster, GullyError *error) {
    if (setjmp(png_jmpbuf(png))) return false;
    return read_image(png, info, input, raster, error);
}

bool gully_read_png(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    Source source = {input, 0};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (info) png_set_read_fn(png, &source, take_bytes);
    const bool ok = info ? read_guarded(png, info, input, raster, error)
                         : GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

/* ---- Writing ---- */

static void append_bytes(png_structp png, png_bytep bytes, size_t size) {
    GullyBuffer *file = png_get_io_ptr(png);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void flush_nothing(png_structp png) { (void)png; }

static void put_chunks(png_structp png, png_infop info, const GullyPngImage *image,
                       const GullyBuffer *packed) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_user_limits(png, GULLY_MAX_SIDE, GULLY_MAX_SIDE);
    png_set_IHDR(png, info, (uint32_t)image->columns, (uint32_t)image->rows,
                 8 * (int)gully_sample_bytes(image->sample), colour_types[image->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (!isnan(image->nodata))
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){.gray = (uint16_t)image->nodata});
    if (image->label)
        png_set_text(png, info,
                     &(png_text){.compression = PNG_TEXT_COMPRESSION_NONE,
                                 .key = (char *)label_keyword,
                                 .text = (char *)image->label},
                     1);
    png_write_info(png, info);
    for (size_t done = 0; done < packed->size; done += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep) "IDAT", packed->bytes + done,
                        packed->size - done < CHUNK_BYTES ? packed->size - done : CHUNK_BYTES);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}

static bool put_guarded(png_structp png, png_infop info, const GullyPngImage *image,
                        const GullyBuffer *packed) {
    if (setjmp(png_jmpbuf(png))) return false;
    put_chunks(png, info, image, packed);
    return true;
}

static bool frame(const GullyPngImage *image, const GullyBuffer *packed, GullyBuffer *file,
                  GullyError *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (info) png_set_write_fn(png, file, append_bytes, flush_nothing);
    const bool ok = info ? put_guarded(png, info, image, packed)
                         : GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory");
    png_destroy_write_struct(&png, &info);
    return ok;
}

static GullyBuffer encode(const GullyPngImage *image, const GullyRun *run, GullyError *error) {
    const GullyBuffer packed = gully_png_pack(image, run, error);
    const size_t room = packed.size + packed.size / CHUNK_BYTES * CHUNK_FRAME_BYTES + OTHER_BYTES +
                        (image->label ? strlen(image->label) : 0);
    GullyBuffer file = {packed.bytes ? gully_allocate(room, 1, error) : NULL, 0};
    if (file.bytes && !frame(image, &packed, &file, error)) {
        gully_free(file.bytes);
        file.bytes = NULL;
    }
    gully_free(packed.bytes);
    return file;
}

bool gully_write_png(const GullyRasterOutput *output, GullyError *error) {
    const GullyLabel *label = &output->raster->label;
    const GullyPngImage image = {
        output->raster->samples,   label->columns, label->rows, 1, label->sample, label->nodata,
        output->raster->label_text};
    const GullyBuffer file = encode(&image, output->run, error);
    const bool ok =
        file.bytes && gully_files_put(output->files, output->path, file.bytes, file.size, error);
    gully_free(file.bytes);
    return ok && gully_write_sidecars(output, error);
}

uint8_t *gully_png_encode(const uint8_t *pixels, int32_t width, int32_t height, int32_t channels,
                          size_t *size, GullyError *error) {
    if (width < 1 || height < 1 || channels < 1 || channels > 4) {
        gully_set_error(error, GULLY_INVALID, "a PNG cannot be %d x %d with %d channels", width,
                        height, channels);
        return NULL;
    }
    const GullyPngImage image = {pixels, width, height, channels, GULLY_UINT8, (double)NAN, NULL};
    const GullyBuffer file = encode(&image, &(GullyRun){.threads = 1}, error);
    *size = file.size;
    return file.bytes;
}

bool gully_png_write(const char *path, const uint8_t *pixels, int32_t width, int32_t height,
                     int32_t channels, GullyError *error) {
    size_t size;
    uint8_t *bytes = gully_png_encode(pixels, width, height, channels, &size, error);
    const bool ok = bytes && gully_file_write(path, bytes, size, error);
    gully_free(bytes);
    return ok;
}
