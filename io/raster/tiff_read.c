/* Reads the first image of a TIFF or GeoTIFF, and its mask. */
#include "io/raster/tiff.h"
#include <omp.h>
#include <string.h>

/* Tiles may overhang the image, but one far larger than both this and the image is a false claim.
 */
#define LARGEST_SPARE_BLOCK (64.0 * (1 << 20))
/* The ratio is a table entry's to an empty tile of 512 x 512 floats, and more than zstd reaches. */
enum { BYTES_PER_THREAD = 1 << 20, BEST_RATIO = 1 << 17 };
enum { MOST_OVERVIEWS = 32 };

/* A block is a strip or a tile. */
typedef struct Layout {
    uint32_t image;
    uint16_t bits, format, photometric, compression;
    uint16_t stride; /* samples in a pixel of one block */
    int32_t planes;  /* how many of the file's planes are read */
    bool tiled;
    uint32_t block_columns, block_rows, across, blocks_per_plane;
    size_t block_bytes, row_bytes;
    uint16_t *palette[3];
} Layout;

static bool damaged(const GullyTiff *tiff, GullyError *error) {
    return GULLY_FAIL(error, GULLY_BAD_DATA, "damaged or truncated TIFF: %s",
                      *tiff->problem ? tiff->problem : "its samples cannot be read");
}

/* ---- The layout of the samples ---- */

/* GULLY_SAMPLE_AUTO if Gully cannot hold the file's type. */
static GullySample choose_sample(const Layout *layout) {
    const uint16_t bits = layout->bits;
    if (layout->format == SAMPLEFORMAT_IEEEFP)
        return bits == 16 || bits == 32 || bits == 64 ? GULLY_FLOAT32 : GULLY_SAMPLE_AUTO;
    if (layout->format == SAMPLEFORMAT_INT && (bits == 8 || bits == 16)) return GULLY_INT16;
    if (layout->format != SAMPLEFORMAT_INT && layout->format != SAMPLEFORMAT_UINT &&
        layout->format != SAMPLEFORMAT_VOID)
        return GULLY_SAMPLE_AUTO;
    if (bits == 32 || bits == 64) return GULLY_FLOAT32;
    if (layout->format == SAMPLEFORMAT_INT || bits < 1 || bits > 16) return GULLY_SAMPLE_AUTO;
    return bits <= 8 || layout->photometric == PHOTOMETRIC_PALETTE ? GULLY_UINT8 : GULLY_UINT16;
}

/* libtiff turns JPEG's YCbCr into RGB only when asked, on each handle. */
static uint16_t settle_colours(TIFF *handle) {
    uint16_t photometric = PHOTOMETRIC_MINISBLACK, compression = COMPRESSION_NONE;
    TIFFGetField(handle, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetField(handle, TIFFTAG_COMPRESSION, &compression);
    const bool converted = photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
                           TIFFSetField(handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    return converted ? PHOTOMETRIC_RGB : photometric;
}

/* 0 for a colour model that holds no heights. */
static int32_t count_bands(TIFF *handle, Layout *layout, uint16_t samples) {
    uint16_t extra_count = 0, *extras = NULL, **palette = layout->palette;
    TIFFGetField(handle, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const bool alpha = extra_count > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
    switch (layout->photometric) {
    case PHOTOMETRIC_MASK:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MINISWHITE: return samples == 2 && alpha ? 2 : 1;
    case PHOTOMETRIC_RGB: return samples < 3 ? 0 : samples > 3 && alpha ? 4 : 3;
    case PHOTOMETRIC_PALETTE:
        return choose_sample(layout) == GULLY_UINT8 &&
                       TIFFGetField(handle, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2])
                   ? 3
                   : 0;
    default: return 0;
    }
}

static bool read_pixel_format(TIFF *handle, const GullyInput *input, Layout *layout,
                              GullyRaster *raster, GullyError *error) {
    uint32_t columns = 0, rows = 0;
    uint16_t samples = 1, planar = PLANARCONFIG_CONTIG, orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(handle, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(handle, TIFFTAG_IMAGELENGTH, &rows);
    TIFFGetField(handle, TIFFTAG_SAMPLESPERPIXEL, &samples);
    TIFFGetField(handle, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetField(handle, TIFFTAG_ORIENTATION, &orientation);
    TIFFGetFieldDefaulted(handle, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    TIFFGetFieldDefaulted(handle, TIFFTAG_SAMPLEFORMAT, &layout->format);
    TIFFGetFieldDefaulted(handle, TIFFTAG_COMPRESSION, &layout->compression);
    layout->photometric = settle_colours(handle);
    const GullySample sample = choose_sample(layout);
    const int32_t bands = count_bands(handle, layout, samples);
    if (sample == GULLY_SAMPLE_AUTO || !bands)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "its pixels (%d bits, sample format %d, colour model %d) are not grey, "
                          "palette or RGB numbers",
                          layout->bits, layout->format, layout->photometric);
    if (orientation != ORIENTATION_TOPLEFT && orientation != ORIENTATION_BOTLEFT)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "it is stored rotated or mirrored; save it upright");
    if (!gully_raster_describe(raster, columns, rows, bands, sample, error)) return false;
    if (orientation == ORIENTATION_BOTLEFT) raster->label.row_order = GULLY_SOUTH_FIRST;
    if (!raster->measured && !layout->palette[0]) raster->white = (1 << layout->bits) - 1;
    if (samples > bands)
        gully_note(input->notes, "%s: only %d of its %d bands are read", input->path, bands,
                   samples);
    layout->stride = planar == PLANARCONFIG_CONTIG ? samples : 1;
    layout->planes = planar == PLANARCONFIG_CONTIG || layout->palette[0] ? 1 : bands;
    return true;
}

static bool read_blocking(const GullyTiff *tiff, Layout *layout, const GullyRaster *raster,
                          GullyError *error) {
    TIFF *handle = tiff->handle;
    const uint32_t columns = (uint32_t)raster->label.columns, rows = (uint32_t)raster->label.rows;
    layout->tiled = TIFFIsTiled(handle);
    layout->block_columns = columns;
    if (layout->tiled) TIFFGetField(handle, TIFFTAG_TILEWIDTH, &layout->block_columns);
    TIFFGetFieldDefaulted(handle, layout->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &layout->block_rows);
    if (!layout->tiled && layout->block_rows > rows) layout->block_rows = rows;
    layout->row_bytes = ((size_t)layout->block_columns * layout->stride * layout->bits + 7) / 8;
    const double bytes = (double)layout->row_bytes * layout->block_rows;
    const double image_bytes = (double)columns * rows * layout->stride * layout->bits / 8;
    if (bytes == 0) return damaged(tiff, error);
    if (bytes > fmax(LARGEST_SPARE_BLOCK, 4 * image_bytes))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "its tiles of %u x %u are far larger than the image",
                          layout->block_columns, layout->block_rows);
    layout->block_bytes = (size_t)bytes;
    layout->across = (columns - 1) / layout->block_columns + 1;
    layout->blocks_per_plane = layout->across * ((rows - 1) / layout->block_rows + 1);
    return true;
}

/* The most bytes that one stored byte can stand for. */
static double best_ratio(uint16_t compression) {
    switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return 1032;
    case COMPRESSION_LZW: return 4096;
    default: return BEST_RATIO;
    }
}

/* The least size that the file can have. A block of no bytes is one of GDAL's sparse voids. */
static double least_bytes(const GullyTiff *tiff, const Layout *layout, const GullyRaster *raster) {
    const uint32_t blocks = layout->blocks_per_plane * (uint32_t)layout->planes;
    double end = blocks, stored = 0;
    if (end > (double)tiff->input->size) return end;
    for (uint32_t block = 0; block < blocks; block++) {
        int missing = 0;
        const double size = (double)TIFFGetStrileByteCountWithErr(tiff->handle, block, &missing);
        const double offset = (double)TIFFGetStrileOffset(tiff->handle, block);
        /* libtiff pads a table that is too short with blocks that look sparse. */
        if (missing || (size == 0 && !layout->tiled && isnan(raster->label.nodata)))
            return HUGE_VAL;
        end = fmax(end, offset + size);
        stored += size > 0;
    }
    const double bytes =
        (double)gully_raster_pixels(raster) * layout->stride * layout->planes * layout->bits / 8;
    return fmax(end,
                bytes * fmax(stored / blocks / best_ratio(layout->compression), 1.0 / BEST_RATIO));
}

/* ---- Samples ---- */

static double half_value(uint16_t half) {
    const int32_t exponent = half >> 10 & 31, fraction = half & 1023;
    if (exponent == 31) return (double)NAN;
    const double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return half >> 15 ? -size : size;
}

static uint32_t packed_value(const uint8_t *row, size_t index, uint32_t bits) {
    const size_t first = index * bits;
    const uint8_t *bytes = row + first / 8;
    const uint32_t window = (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
    return window >> (24 - first % 8 - bits) & ((1U << bits) - 1);
}

static double stored_value(const Layout *layout, const void *row, size_t k) {
    const bool real = layout->format == SAMPLEFORMAT_IEEEFP,
               sign = layout->format == SAMPLEFORMAT_INT;
    switch (layout->bits) {
    case 8: return sign ? ((const int8_t *)row)[k] : ((const uint8_t *)row)[k];
    case 16:
        if (real) return half_value(((const uint16_t *)row)[k]);
        return sign ? ((const int16_t *)row)[k] : ((const uint16_t *)row)[k];
    case 32:
        if (real) return (double)((const float *)row)[k];
        return sign ? (double)((const int32_t *)row)[k] : (double)((const uint32_t *)row)[k];
    case 64:
        if (real) return ((const double *)row)[k];
        return sign ? (double)((const int64_t *)row)[k] : (double)((const uint64_t *)row)[k];
    default: return packed_value(row, k, layout->bits);
    }
}

static void store(GullyRaster *raster, size_t index, double value) {
    switch (raster->label.sample) {
    case GULLY_UINT8: ((uint8_t *)raster->samples)[index] = (uint8_t)value; break;
    case GULLY_UINT16: ((uint16_t *)raster->samples)[index] = (uint16_t)value; break;
    case GULLY_INT16: ((int16_t *)raster->samples)[index] = (int16_t)value; break;
    default: ((float *)raster->samples)[index] = (float)value;
    }
}

static void copy_row(const Layout *layout, const void *row, size_t count, int32_t plane,
                     GullyRaster *raster, size_t first_pixel) {
    const size_t bands = (size_t)raster->bands, size = gully_sample_bytes(raster->label.sample);
    const bool inverted = layout->photometric == PHOTOMETRIC_MINISWHITE && !raster->measured;
    const bool same_type =
        layout->bits == 8 * size && (size < 4 || layout->format == SAMPLEFORMAT_IEEEFP);
    if (same_type && layout->stride == bands && !inverted && !layout->palette[0]) {
        memcpy((char *)raster->samples + first_pixel * bands * size, row, count * bands * size);
        return;
    }
    const size_t here = layout->planes > 1 ? 1 : bands;
    for (size_t k = 0; k < count; k++)
        for (size_t band = 0; band < here; band++) {
            double value =
                stored_value(layout, row, k * layout->stride + (layout->palette[0] ? 0 : band));
            if (layout->palette[0]) value = layout->palette[band][(size_t)value] >> 8;
            if (inverted && band + (size_t)plane == 0) value = raster->white - value;
            store(raster, (first_pixel + k) * bands + band + (size_t)plane, value);
        }
}

static void fill_sparse_row(size_t count, int32_t plane, GullyRaster *raster, size_t first_pixel) {
    const double nodata = raster->label.nodata;
    const bool real = raster->label.sample == GULLY_FLOAT32,
               sign = raster->label.sample == GULLY_INT16;
    if (!real &&
        !(nodata >= (sign ? INT16_MIN : 0) && nodata <= (sign ? INT16_MAX : raster->white)))
        return;
    for (size_t k = 0; k < count; k++)
        store(raster, (first_pixel + k) * (size_t)raster->bands + (size_t)plane, nodata);
}

static bool read_block(TIFF *handle, const Layout *layout, uint32_t block, uint8_t *buffer,
                       GullyRaster *raster) {
    const size_t columns = (size_t)raster->label.columns, rows = (size_t)raster->label.rows;
    const int32_t plane = (int32_t)(block / layout->blocks_per_plane);
    const size_t left =
        (size_t)(block % layout->blocks_per_plane % layout->across) * layout->block_columns;
    const size_t top =
        (size_t)(block % layout->blocks_per_plane / layout->across) * layout->block_rows;
    const size_t width =
        columns - left < layout->block_columns ? columns - left : layout->block_columns;
    const size_t height = rows - top < layout->block_rows ? rows - top : layout->block_rows;
    const bool sparse = TIFFGetStrileByteCount(handle, block) == 0;
    if (!sparse && (layout->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                       handle, block, buffer, (tmsize_t)layout->block_bytes) <
                       (tmsize_t)(height * layout->row_bytes))
        return false;
    for (size_t j = 0; j < height; j++) {
        const size_t first = (top + j) * columns + left;
        if (sparse)
            fill_sparse_row(width, plane, raster, first);
        else
            copy_row(layout, buffer + j * layout->row_bytes, width, plane, raster, first);
    }
    return true;
}

/* Each thread decodes with a handle of its own, and takes the next block until `stop` is set. */
static bool read_share(const GullyInput *input, const Layout *layout, uint32_t *next, bool *stop,
                       GullyRaster *raster, GullyError *error) {
    const uint32_t blocks = layout->blocks_per_plane * (uint32_t)layout->planes;
    GullyTiff tiff = {.input = input, .image = layout->image};
    uint8_t *buffer = gully_allocate(layout->block_bytes, 1, error);
    bool ok = buffer && (gully_tiff_open(&tiff, "r") || damaged(&tiff, error));
    if (ok) settle_colours(tiff.handle);
    while (ok) {
        uint32_t block;
        bool stopped;
#pragma omp atomic capture
        block = (*next)++;
#pragma omp atomic read
        stopped = *stop;
        if (block >= blocks || stopped) break;
        *tiff.problem = '\0';
        ok = (omp_get_thread_num() != 0 ||
              gully_run_report(input->run, "reading", (double)block / blocks, error)) &&
             (read_block(tiff.handle, layout, block, buffer, raster) || damaged(&tiff, error));
    }
    gully_tiff_close(&tiff);
    gully_free(buffer);
    return ok;
}

static int32_t useful_threads(const GullyInput *input, const Layout *layout,
                              const GullyRaster *raster) {
    const double shares = 1 + (double)gully_raster_bytes(raster) / BYTES_PER_THREAD;
    return (int32_t)fmin(gully_run_threads(input->run), fmin(layout->blocks_per_plane, shares));
}

static bool read_samples(const GullyInput *input, const Layout *layout, GullyRaster *raster,
                         GullyError *error) {

    uint32_t next = 0;
    bool stop = false;
#pragma omp parallel num_threads(useful_threads(input, layout, raster))
    {
        GullyError own;
        if (!read_share(input, layout, &next, &stop, raster, &own)) {
#pragma omp atomic write
            stop = true;
#pragma omp critical(gully_tiff_error)
            if (error) *error = own;
        }
    }
    return !stop;
}

static bool read_image(GullyTiff *tiff, GullyRaster *raster, GullyError *error) {
    const GullyInput *input = tiff->input;
    Layout layout = {.image = tiff->image};
    return (gully_tiff_open(tiff, "r") || damaged(tiff, error)) &&
           read_pixel_format(tiff->handle, input, &layout, raster, error) &&
           read_blocking(tiff, &layout, raster, error) &&
           gully_tiff_read_tags(tiff->handle, raster, error) &&
           gully_raster_allocate(raster, input, least_bytes(tiff, &layout, raster), error) &&
           read_samples(input, &layout, raster, error);
}

static bool read_mask_image(const GullyInput *input, uint32_t image, GullyRaster *raster,
                            GullyError *error) {
    GullyTiff tiff = {.input = input, .image = image};
    GullyRaster mask = gully_raster_blank();
    const bool ok =
        read_image(&tiff, &mask, error) &&
        ((mask.label.columns == raster->label.columns && mask.label.rows == raster->label.rows &&
          gully_raster_bytes(&mask) == gully_raster_pixels(&mask)) ||
         GULLY_FAIL(error, GULLY_BAD_DATA,
                    "its mask is not one byte or bit for each of its pixels"));
    if (ok) raster->mask = mask.samples, mask.samples = NULL;
    gully_raster_release(&mask);
    gully_tiff_close(&tiff);
    return ok;
}

/* The number of the image that masks the first, or 0. Overviews may lie between them. */
static uint32_t find_mask(TIFF *handle) {
    for (uint32_t image = 1; image <= MOST_OVERVIEWS && TIFFReadDirectory(handle); image++) {
        uint32_t kind = 0;
        TIFFGetField(handle, TIFFTAG_SUBFILETYPE, &kind);
        if (kind == FILETYPE_MASK) return image;
    }
    return 0;
}

bool gully_read_tiff(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    GullyTiff tiff = {.input = input};
    const bool ok = read_image(&tiff, raster, error);
    const uint32_t mask = ok ? find_mask(tiff.handle) : 0;
    gully_tiff_close(&tiff);
    return ok && (!mask || read_mask_image(input, mask, raster, error));
}

bool gully_read_mask(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    char name[GULLY_SIDECAR_NAME_SIZE];
    GullyInput mask = {.path = name, .import = input->import, .run = input->run};
    if (raster->mask || !gully_find_beside(input->path, ".msk", false, name)) return true;
    const bool ok = gully_input_open(&mask, error) &&
                    (read_mask_image(&mask, 0, raster, error) || gully_input_blame(&mask, error));
    gully_input_close(&mask);
    return ok;
}
