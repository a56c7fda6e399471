#include "io/raster/png_rows.h"
#include <libdeflate.h>
#include <png.h>
#include <string.h>

enum {
    WORTH_THREADS = 1 << 20,
    LARGEST_PIXEL = 8,
    /* Ground is noisy: a longer search takes over twice as long, to save about 3%. */
    EFFORT = 1,
};

static size_t pixel_bytes(const GullyPngImage *image) {
    return (size_t)image->channels * gully_sample_bytes(image->sample);
}

/* The standard's predictor as two comparisons with one threshold, the form that stb_image uses. */
static inline int32_t paeth(int32_t left, int32_t above, int32_t corner) {
    const int32_t low = gully_mini(left, above), high = gully_maxi(left, above);
    const int32_t threshold = 3 * corner - left - above, inner = high <= threshold ? low : corner;
    return threshold <= low ? high : inner;
}

static void filter_row(const GullyPngImage *image, int32_t row, uint8_t *restrict out) {
    const size_t step = pixel_bytes(image), size = step * (size_t)image->columns;
    const uint8_t *here = image->pixels + (size_t)row * size, *above = row ? here - size : here;
    *out++ = row ? PNG_FILTER_VALUE_PAETH : PNG_FILTER_VALUE_SUB;
    for (size_t k = 0; k < step; k++) out[k] = (uint8_t)(here[k] - (row ? above[k] : 0));
    if (row)
        for (size_t k = step; k < size; k++)
            out[k] = (uint8_t)(here[k] - paeth(here[k - step], above[k], above[k - step]));
    else
        for (size_t k = step; k < size; k++) out[k] = (uint8_t)(here[k] - here[k - step]);
    /* A filter treats each byte of a sample apart, so their order can be put right afterwards. */
    gully_copy_samples(out, out, size / gully_sample_bytes(image->sample), image->sample,
                       GULLY_BIG_ENDIAN);
}

GullyBuffer gully_png_pack(const GullyPngImage *image, const GullyRun *run, GullyError *error) {
    const size_t stride = 1 + pixel_bytes(image) * (size_t)image->columns;
    const size_t size = stride * (size_t)image->rows;
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(EFFORT);
    if (!packer) gully_set_error(error, GULLY_NO_MEMORY, "out of memory");
    const size_t room = packer ? libdeflate_zlib_compress_bound(packer, size) : 0;
    uint8_t *filtered = packer ? gully_allocate(size, 1, error) : NULL;
    GullyBuffer packed = {filtered ? gully_allocate(room, 1, error) : NULL, 0};
    if (packed.bytes) {
#pragma omp parallel for num_threads(gully_run_threads(run)) if (size > WORTH_THREADS)
        for (int32_t row = 0; row < image->rows; row++)
            filter_row(image, row, filtered + (size_t)row * stride);
        packed.size = libdeflate_zlib_compress(packer, filtered, size, packed.bytes, room);
    }
    gully_free(filtered);
    libdeflate_free_compressor(packer);
    return packed;
}

/* Keeps the pixel on the left in registers, as each depends on it. */
static inline void undo_paeth(const uint8_t *from, const uint8_t *above, uint8_t *restrict to,
                              size_t size, size_t step) {
    int32_t left[LARGEST_PIXEL] = {0}, corner[LARGEST_PIXEL] = {0};
    for (size_t k = 0; k < size; k += step)
        for (size_t byte = 0; byte < step; byte++) {
            left[byte] = to[k + byte] =
                (uint8_t)(from[k + byte] + paeth(left[byte], above[k + byte], corner[byte]));
            corner[byte] = above[k + byte];
        }
}

static bool unfilter_row(const uint8_t *from, const uint8_t *above, uint8_t *restrict to,
                         size_t size, size_t step) {
    switch (*from++) {
    case PNG_FILTER_VALUE_NONE: memcpy(to, from, size); return true;
    case PNG_FILTER_VALUE_SUB:
        for (size_t k = 0; k < size; k++)
            to[k] = (uint8_t)(from[k] + (k < step ? 0 : to[k - step]));
        return true;
    case PNG_FILTER_VALUE_UP:
        for (size_t k = 0; k < size; k++) to[k] = (uint8_t)(from[k] + above[k]);
        return true;
    case PNG_FILTER_VALUE_AVG:
        for (size_t k = 0; k < size; k++)
            to[k] = (uint8_t)(from[k] + ((k < step ? 0 : to[k - step]) + above[k]) / 2);
        return true;
    case PNG_FILTER_VALUE_PAETH:
        /* Grey pictures get loops of their own. */
        if (step == 1)
            undo_paeth(from, above, to, size, 1);
        else if (step == 2)
            undo_paeth(from, above, to, size, 2);
        else
            undo_paeth(from, above, to, size, step);
        return true;
    default: return false;
    }
}

bool gully_png_unpack(const GullyBuffer *packed, GullyRaster *raster) {
    const size_t rows = (size_t)raster->label.rows, size = gully_raster_bytes(raster) / rows;
    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    /* The spare row at the end stands for the zeros above the first. */
    uint8_t *filtered = gully_allocate(rows + 1, size + 1, NULL), *to = raster->samples;
    bool ok = unpacker && filtered &&
              libdeflate_zlib_decompress(unpacker, packed->bytes, packed->size, filtered,
                                         rows * (size + 1), NULL) == LIBDEFLATE_SUCCESS;
    for (size_t row = 0; ok && row < rows; row++, to += size)
        ok = unfilter_row(filtered + row * (size + 1),
                          row ? to - size : filtered + rows * (size + 1), to, size,
                          size / (size_t)raster->label.columns);
    gully_free(filtered);
    libdeflate_free_decompressor(unpacker);
    return ok;
}
