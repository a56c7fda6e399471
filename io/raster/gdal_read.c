#include "io/raster/gdal_read.h"
#include "io/raster/gdal_tags.h"
#include "io/raster/tiff_gaps.h"
#include "io/text.h"
#include <omp.h>
#include <string.h>

/* Tiles may overhang the image, but one far larger than both this and the image is a false claim.
 */
#define LARGEST_SPARE_BLOCK (64.0 * (1 << 20))
/* The ratio is a table entry's to an empty tile of 512 x 512 floats, and more than zstd reaches. */
enum { BEST_TIFF_RATIO = 1 << 17, SHARE_BYTES = 1 << 20 };
/* As TIFF and Exif number them. */
enum { TOP_LEFT = 1, BOTTOM_LEFT = 4 };

typedef struct Reader {
    const GullyInput *input;
    const GullyGdalFile *file;
    GullyRaster *raster;
    GullyWindow window; /* the raster has its size until the samples are read */
    int32_t file_columns, file_rows;
    GDALRasterBandH first;
    GDALColorTableH palette; /* or NULL */
    bool signed_bytes, inverted;
    int32_t bands;      /* those that are read from the file */
    int32_t share_rows; /* a whole number of the file's blocks */
    int32_t block_columns, block_rows;
    size_t block_bytes; /* 0 unless blocks are read past GDAL's cache */
    int32_t next_row;
    bool stop;
} Reader;

static bool is_from(const Reader *reader, const char *driver) {
    return strcmp(reader->file->driver, driver) == 0;
}

static const char *structure(GDALMajorObjectH object, const char *key) {
    const char *value = gully_gdal.GDALGetMetadataItem(object, key, "IMAGE_STRUCTURE");
    return value ? value : "";
}

/* ---- The layout ---- */

/* GDAL leaves turning the picture to its caller. */
static uint64_t orientation(const Reader *reader) {
    if (is_from(reader, "GTiff")) return gully_tiff_orientation(reader->input);
    const char *exif =
        gully_gdal.GDALGetMetadataItem(reader->file->dataset, "EXIF_Orientation", NULL);
    return exif ? strtoul(exif, NULL, 10) : 0;
}

static bool band_is(const Reader *reader, int32_t number, GDALColorInterp colour) {
    GDALDatasetH dataset = reader->file->dataset;
    return number <= gully_gdal.GDALGetRasterCount(dataset) &&
           gully_gdal.GDALGetRasterColorInterpretation(
               gully_gdal.GDALGetRasterBand(dataset, number)) == colour;
}

static GullySample choose_sample(Reader *reader) {
    const GDALDataType type = gully_gdal.GDALGetRasterDataType(reader->first);
    reader->signed_bytes =
        type == GDT_Byte && strcmp(structure(reader->first, "PIXELTYPE"), "SIGNEDBYTE") == 0;
    if (type == GDT_Byte && !reader->signed_bytes) return GULLY_UINT8;
    if (type == GDT_UInt16) return GULLY_UINT16;
    const bool is_short = type == GDT_Int16 || gully_gdal.GDALGetDataTypeSizeBytes(type) == 1;
    return is_short ? GULLY_INT16 : GULLY_FLOAT32;
}

static bool describe(Reader *reader, GullyError *error) {
    GDALDatasetH dataset = reader->file->dataset;
    GullyRaster *raster = reader->raster;
    if (gully_gdal.GDALDataTypeIsComplex(gully_gdal.GDALGetRasterDataType(reader->first)))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "its samples are complex numbers, not heights");
    if (reader->input->part && gully_maxi(reader->file_columns, reader->file_rows) > GULLY_MAX_SIDE)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "a size of %d x %d is past the limit: %d a side",
                          reader->file_columns, reader->file_rows, GULLY_MAX_SIDE);
    const GullySample sample = choose_sample(reader);
    const bool shades = sample == GULLY_UINT8 || sample == GULLY_UINT16;
    const int32_t bits = (int32_t)strtol(structure(reader->first, "NBITS"), NULL, 10);
    const bool white_is_zero = *structure(dataset, "MINISWHITE");
    reader->inverted = shades && white_is_zero;
    /* Over more than eight bits, a table of colours only tints heights for display. */
    if (sample == GULLY_UINT8 && !white_is_zero && band_is(reader, 1, GCI_PaletteIndex))
        reader->palette = gully_gdal.GDALGetRasterColorTable(reader->first);
    const bool rgb = band_is(reader, 1, GCI_RedBand) && band_is(reader, 2, GCI_GreenBand) &&
                     band_is(reader, 3, GCI_BlueBand);
    reader->bands = rgb ? 3 : 1;
    reader->bands += !reader->palette && band_is(reader, reader->bands + 1, GCI_AlphaBand);
    if (!gully_raster_describe(raster, gully_maxi(reader->window.columns, 1),
                               gully_maxi(reader->window.rows, 1),
                               reader->palette ? 3 : reader->bands, sample, error))
        return false;
    raster->widened = raster->bands == 1 || !shades;
    if (shades && !reader->palette && bits > 0 && bits < 16) raster->white = (1 << bits) - 1;
    if (gully_gdal.GDALGetRasterCount(dataset) > reader->bands)
        gully_note(reader->input->notes, "%s: only %d of its %d bands are read",
                   reader->input->path, reader->bands, gully_gdal.GDALGetRasterCount(dataset));
    const uint64_t turn = orientation(reader);
    if (turn == BOTTOM_LEFT) raster->label.row_order = GULLY_SOUTH_FIRST;
    return turn <= TOP_LEFT || turn == BOTTOM_LEFT ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "it is stored rotated or mirrored; save it upright");
}

static bool allocate(Reader *reader, GullyError *error) {
    GullyRaster *raster = reader->raster;
    int block_columns = 0, block_rows = 0;
    gully_gdal.GDALGetBlockSize(reader->first, &block_columns, &block_rows);
    const double pixel = (double)gully_gdal.GDALGetDataTypeSizeBytes(
                             gully_gdal.GDALGetRasterDataType(reader->first)) *
                         gully_gdal.GDALGetRasterCount(reader->file->dataset);
    const double bytes = pixel * reader->file_columns * reader->file_rows;
    const double block = pixel * block_columns * block_rows;
    if (block_rows < 1 || block > fmax(LARGEST_SPARE_BLOCK, 4 * bytes))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "its tiles of %d x %d are far larger than the image", block_columns,
                          block_rows);
    reader->block_columns = block_columns;
    reader->block_rows = block_rows;
    if (is_from(reader, "GTiff") && raster->widened &&
        gully_gdal.GDALGetRasterCount(reader->file->dataset) == 1)
        reader->block_bytes = (size_t)block;
    const double block_row = (double)gully_raster_bytes(raster) / raster->label.rows * block_rows;
    reader->share_rows =
        (int32_t)fmin(block_rows * ceil(SHARE_BYTES / block_row), reader->file_rows);
    reader->next_row = reader->window.row - reader->window.row % block_rows;
    /* GDAL reads the missing end of these two as zeros. */
    const bool plain =
        gully_input_starts_with(reader->input, "CDF", 3) ||
        (is_from(reader, "ENVI") &&
         !gully_gdal.GDALGetMetadataItem(reader->file->dataset, "file_compression", "ENVI"));
    const double least = plain ? bytes : is_from(reader, "GTiff") ? bytes / BEST_TIFF_RATIO : 0;
    /* Each thread has a block as stored and as decoded, which may be the whole image. */
    return gully_require_memory((double)gully_raster_bytes(raster) + 2 * block, "reading it",
                                error) &&
           gully_raster_allocate(raster, reader->input, least, error);
}

/* ---- Samples ---- */

/* One band of a TIFF, into floats. GDAL's cache would take and release memory for every block. */
static bool read_blocks(const Reader *reader, GDALDatasetH dataset, int32_t first_row,
                        char *block) {
    const GullyWindow window = reader->window;
    const int32_t right = window.column + window.columns, bottom = window.row + window.rows;
    const int32_t wide = reader->block_columns, tall = reader->block_rows;
    GDALRasterBandH band = gully_gdal.GDALGetRasterBand(dataset, 1);
    const GDALDataType type = gully_gdal.GDALGetRasterDataType(band);
    const int size = gully_gdal.GDALGetDataTypeSizeBytes(type);
    const size_t stride = (size_t)window.columns;
    for (int32_t top = first_row; top < gully_mini(first_row + reader->share_rows, bottom);
         top += tall)
        for (int32_t left = window.column - window.column % wide; left < right; left += wide) {
            const int32_t column = gully_maxi(left, window.column),
                          row = gully_maxi(top, window.row);
            const int32_t columns = gully_mini(left + wide, right) - column,
                          rows = gully_mini(top + tall, bottom) - row;
            float *to = (float *)reader->raster->samples + (size_t)(row - window.row) * stride +
                        (column - window.column);
            const bool in_place =
                type == GDT_Float32 && columns == wide && wide == window.columns && rows == tall;
            if (gully_gdal.GDALReadBlock(band, left / wide, top / tall,
                                         in_place ? (void *)to : block) != CE_None)
                return false;
            for (int32_t j = 0; !in_place && j < rows; j++) {
                const size_t from =
                    (size_t)(row - top + j) * (size_t)wide + (size_t)(column - left);
                gully_gdal.GDALCopyWords(block + from * (size_t)size, type, size,
                                         to + (size_t)j * stride, GDT_Float32, sizeof *to, columns);
            }
        }
    return true;
}

static bool read_rows(const Reader *reader, GDALDatasetH dataset, int32_t first_row) {
    const GullyRaster *raster = reader->raster;
    const GullyWindow window = reader->window;
    const int32_t columns = window.columns, row = gully_maxi(first_row, window.row);
    const int32_t rows = gully_mini(first_row + reader->share_rows, window.row + window.rows) - row;
    const GullySample sample = gully_raster_stored(raster);
    const GDALDataType type = sample == GULLY_UINT8    ? GDT_Byte
                              : sample == GULLY_UINT16 ? GDT_UInt16
                                                       : GDT_Float32;
    const GSpacing size = (GSpacing)gully_sample_bytes(sample), pixel = size * raster->bands;
    char *to = (char *)raster->samples + pixel * columns * (row - window.row);
    bool ok = true;
    for (int32_t k = 0; ok && k < reader->bands; k++)
        ok = gully_gdal.GDALRasterIOEx(gully_gdal.GDALGetRasterBand(dataset, k + 1), GF_Read,
                                       window.column, row, columns, rows, to + k * size, columns,
                                       rows, type, pixel, pixel * columns, NULL) == CE_None;
    /* No block is wanted twice, unless it is a tile's within a mosaic. */
    for (int32_t k = 0; !is_from(reader, "VRT") && k < gully_gdal.GDALGetRasterCount(dataset); k++)
        gully_gdal.GDALFlushRasterCache(gully_gdal.GDALGetRasterBand(dataset, k + 1));
    return ok;
}

/* Takes the next rows until none are left. Every thread but the first opens the file for itself. */
static bool read_shares(Reader *reader, GullyError *error) {
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, error)) return false;
    const GullyGdalFile *file = reader->file;
    const bool own = omp_get_thread_num() > 0;
    GDALDatasetH dataset = own ? gully_gdal_open_as(file->name, file->driver) : file->dataset;
    const GullyWindow window = reader->window;
    char *block = gully_allocate(reader->block_bytes, 1, error);
    bool ok = block && (dataset || gully_gdal_damaged(&scope, file->driver, error));
    scope.failed = false;
    while (ok) {
        int32_t row;
        bool stopped;
#pragma omp atomic capture
        {
            row = reader->next_row;
            reader->next_row += reader->share_rows;
        }
#pragma omp atomic read
        stopped = reader->stop;
        if (stopped || row >= window.row + window.rows) break;
        const double done = fmax(row - window.row, 0) / window.rows;
        ok = (own || gully_run_report(reader->input->run, "reading", done, error)) &&
             ((reader->block_bytes ? read_blocks(reader, dataset, row, block)
                                   : read_rows(reader, dataset, row)) ||
              gully_gdal_damaged(&scope, file->driver, error));
    }
    gully_free(block);
    if (own && dataset) gully_gdal.GDALClose(dataset);
    gully_gdal_leave(&scope);
    return ok;
}

static int32_t useful_threads(const Reader *reader) {
    /* Other formats decode from the start, or under one lock. */
    if (!is_from(reader, "GTiff") && !is_from(reader, "JP2OpenJPEG")) return 1;
    const int32_t shares = reader->raster->label.rows / reader->share_rows;
    return gully_clampi(shares / 2, 1, gully_run_threads(reader->input->run));
}

static bool read_samples(Reader *reader, GullyError *error) {
#pragma omp parallel num_threads(useful_threads(reader))
    {
        GullyError own;
        if (!read_shares(reader, &own)) {
#pragma omp atomic write
            reader->stop = true;
#pragma omp critical(gully_gdal_error)
            if (error) *error = own;
        }
    }
    return !reader->stop;
}

/* The index of each pixel's colour was read as its red. */
static void apply_palette(const Reader *reader) {
    GullyRaster *raster = reader->raster;
    uint8_t colours[UINT8_MAX + 1][3] = {{0}}, *pixel = raster->samples;
    for (int k = 0; k <= UINT8_MAX && k < gully_gdal.GDALGetColorEntryCount(reader->palette); k++) {
        const GDALColorEntry *entry = gully_gdal.GDALGetColorEntry(reader->palette, k);
        memcpy(colours[k], (uint8_t[]){(uint8_t)entry->c1, (uint8_t)entry->c2, (uint8_t)entry->c3},
               3);
    }
    for (size_t k = 0; k < gully_raster_pixels(raster); k++, pixel += 3)
        memcpy(pixel, colours[*pixel], 3);
    raster->label.nodata = (double)NAN; /* an index, which the mask stands for */
}

static void correct_samples(const Reader *reader) {
    const GullyRaster *raster = reader->raster;
    const size_t bands = (size_t)raster->bands, count = gully_raster_pixels(raster) * bands;
    float *floats = raster->samples;
    for (size_t k = 0; reader->signed_bytes && k < count; k++)
        if (floats[k] > INT8_MAX) floats[k] -= UINT8_MAX + 1;
    for (size_t k = 0; reader->inverted && k < count; k += bands) {
        const GullySample sample = gully_raster_stored(raster);
        const float value = (float)raster->white - gully_sample_at(raster->samples, sample, k);
        if (sample == GULLY_FLOAT32) floats[k] = value;
        if (sample == GULLY_UINT16) ((uint16_t *)raster->samples)[k] = (uint16_t)value;
        if (sample == GULLY_UINT8) ((uint8_t *)raster->samples)[k] = (uint8_t)value;
    }
}

/* ---- Masks ---- */

bool gully_gdal_read_mask(const GullyInput *input, GullyGdalScope *scope, GDALRasterBandH band,
                          GullyRaster *raster, GullyError *error) {
    const GullyWindow window = gully_raster_window(input, raster);
    const int32_t columns = window.columns, rows = window.rows;
    if (rows == 0) return true;
    raster->mask = gully_allocate((size_t)columns, (size_t)rows, error);
    scope->failed = false;
    return raster->mask && (gully_gdal.GDALRasterIOEx(band, GF_Read, window.column, window.row,
                                                      columns, rows, raster->mask, columns, rows,
                                                      GDT_Byte, 0, 0, NULL) == CE_None ||
                            gully_gdal_damaged(scope, "mask", error));
}

/* The first pixel and the end of a tile along one axis, of the `count` pixels from `start`. */
static void tile_span(const CPLXMLNode *tile, const char *offset, const char *size, int32_t start,
                      int32_t count, size_t span[2]) {
    const char *texts[] = {gully_gdal.CPLGetXMLValue(tile, offset, "0"),
                           gully_gdal.CPLGetXMLValue(tile, size, "1e9")};
    const double first = gully_number_in(texts[0], strlen(texts[0])) - start;
    const double end = first + gully_number_in(texts[1], strlen(texts[1]));
    span[0] = (size_t)fmin(fmax(floor(first + 0.5), 0), count);
    span[1] = (size_t)fmax(fmin(round(end), count), (double)span[0]);
}

/* Without a nodata value, GDAL gives the gaps between a mosaic's tiles a height of 0. */
static bool mask_gaps(const Reader *reader, GullyError *error) {
    GullyRaster *raster = reader->raster;
    if (!(raster->mask = gully_allocate(gully_raster_pixels(raster), 1, error))) return false;
    CPLXMLNode *tree = gully_gdal.CPLParseXMLFile(reader->file->name);
    const CPLXMLNode *band = gully_gdal.CPLGetXMLNode(tree, "=VRTDataset.VRTRasterBand");
    for (const CPLXMLNode *tile = band ? band->psChild : NULL; tile; tile = tile->psNext) {
        if (tile->eType != CXT_Element || !strcasestr(tile->pszValue, "Source")) continue;
        size_t across[2], down[2];
        tile_span(tile, "DstRect.xOff", "DstRect.xSize", reader->window.column,
                  raster->label.columns, across);
        tile_span(tile, "DstRect.yOff", "DstRect.ySize", reader->window.row, raster->label.rows,
                  down);
        for (size_t row = down[0]; row < down[1]; row++)
            memset(raster->mask + row * (size_t)raster->label.columns + across[0], 1,
                   across[1] - across[0]);
    }
    gully_gdal.CPLDestroyXMLNode(tree);
    return true;
}

static bool read_mask(const Reader *reader, GullyGdalScope *scope, GullyError *error) {
    const int flags = gully_gdal.GDALGetMaskFlags(reader->first);
    GDALRasterBandH mask = gully_gdal.GDALGetMaskBand(reader->first);
    const bool own =
        flags == GMF_PER_DATASET || flags == 0 || (reader->palette && flags == GMF_NODATA);
    /* GDAL 3.10 gives an empty one to a cube whose samples are in a GeoTIFF. */
    if (own && gully_gdal.GDALGetRasterBandXSize(mask) > 0)
        return gully_gdal_read_mask(reader->input, scope, mask, reader->raster, error);
    return flags != GMF_ALL_VALID || !is_from(reader, "VRT") || mask_gaps(reader, error);
}

bool gully_gdal_read(const GullyInput *input, GullyGdalScope *scope, const GullyGdalFile *file,
                     GullyRaster *raster, GullyError *error) {
    Reader reader = {.input = input,
                     .file = file,
                     .raster = raster,
                     .file_columns = gully_gdal.GDALGetRasterXSize(file->dataset),
                     .file_rows = gully_gdal.GDALGetRasterYSize(file->dataset),
                     .first = gully_gdal.GDALGetRasterBand(file->dataset, 1)};
    const GullyWindow whole = {0, 0, reader.file_columns, reader.file_rows};
    const GullyWindow window = reader.window = input->part ? input->part->window : whole;
    if (window.column + window.columns > whole.columns || window.row + window.rows > whole.rows)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "it changed while it was being read");
    if (!describe(&reader, error) || !allocate(&reader, error)) return false;
    /* A GeoTIFF gives its EPSG code if it has one, and the search for one is slow. */
    gully_gdal_get_tags(file->dataset, !is_from(&reader, "GTiff"), input, raster);
    if (is_from(&reader, "GTiff") && !gully_gdal.GDALGetSpatialRef(file->dataset))
        gully_salvage_keys(input, &raster->label.place);
    if (window.rows && (!read_samples(&reader, error) || !read_mask(&reader, scope, error)))
        return false;
    correct_samples(&reader);
    if (reader.palette) apply_palette(&reader);
    /* Sidecars and the label speak of the whole file. */
    raster->label.columns = whole.columns;
    raster->label.rows = whole.rows;
    const char *label =
        gully_gdal.GDALGetMetadataItem(file->dataset, "TIFFTAG_IMAGEDESCRIPTION", NULL);
    return !label || gully_raster_keep_label(raster, label, strlen(label), error);
}

bool gully_read_gis(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, error)) return false;
    GullyGdalFile file;
    const bool ok = gully_gdal_open(input, &scope, &file, error) &&
                    gully_gdal_read(input, &scope, &file, raster, error);
    if (file.dataset) gully_gdal.GDALClose(file.dataset);
    gully_gdal_leave(&scope);
    raster->through_gdal = true;
    return ok;
}
