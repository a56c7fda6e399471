/* Writes GeoTIFF: plain strips, which every program reads and nothing writes faster. GDAL writes
 * into one of GullyFiles' streams, so that the file appears whole or not at all. */
#include "io/raster/tiff.h"
#include "io/commit.h"
#include "io/raster/gdal_tags.h"
#include "io/raster/sidecars.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { STRIP_BYTES = 1 << 18, SEND_BYTES = 8 << 20 };

static const char folder[] = "/vsigully/", name[] = "/vsigully/output.tif";

typedef struct Stream {
    FILE *file;
    int failure; /* the errno of the first write that failed */
    size_t unsent;
    bool needs_aux; /* GeoTIFF's keys cannot hold its coordinate system */
} Stream;

static _Thread_local Stream *current;

static void *open_stream(void *user, const char *path, const char *mode) {
    (void)user;
    if (!current || *mode != 'w') return NULL;
    const bool is_aux = strstr(path, ".aux.xml") != NULL;
    current->needs_aux |= is_aux;
    return is_aux ? NULL : current;
}

static vsi_l_offset tell_stream(void *stream) {
    return (vsi_l_offset)ftello(((Stream *)stream)->file);
}

/* GDAL is not told of a failure, since libtiff would print it. */
static void check(Stream *stream, bool ok) {
    if (!ok && !stream->failure) stream->failure = errno ? errno : EIO;
}

static int seek_stream(void *stream, vsi_l_offset offset, int from) {
    check(stream, fseeko(((Stream *)stream)->file, (off_t)offset, from) == 0);
    return 0;
}

static size_t read_stream(void *stream, void *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, ((Stream *)stream)->file);
}

static size_t write_stream(void *handle, const void *bytes, size_t size, size_t count) {
    Stream *stream = handle;
    const size_t done = fwrite(bytes, size, count, stream->file);
    check(stream, done == count || size == 0);
#ifdef SYNC_FILE_RANGE_WRITE
    /* The disk works while the rest is copied, which shortens the wait for it at the end. */
    if ((stream->unsent += done * size) >= SEND_BYTES) {
        sync_file_range(fileno(stream->file), 0, 0, SYNC_FILE_RANGE_WRITE);
        stream->unsent = 0;
    }
#endif
    return count;
}

/* GullyFiles flushes and closes it. */
static int leave_stream(void *stream) {
    (void)stream;
    return 0;
}

static int find_nothing(void *user, const char *path, VSIStatBufL *status, int flags) {
    (void)user, (void)path, (void)status, (void)flags;
    return -1;
}

static void install_folder(void) {
    VSIFilesystemPluginCallbacksStruct *calls =
        gully_gdal.VSIAllocFilesystemPluginCallbacksStruct();
    calls->open = open_stream;
    calls->stat = find_nothing;
    calls->tell = tell_stream;
    calls->seek = seek_stream;
    calls->read = read_stream;
    calls->write = write_stream;
    calls->flush = calls->close = calls->eof = leave_stream;
    gully_gdal.VSIInstallPluginHandler(folder, calls);
    gully_gdal.VSIFreeFilesystemPluginCallbacksStruct(calls);
}

static bool put_strips(GDALRasterBandH band, const GullyRasterOutput *output, int32_t strip_rows,
                       GullyError *error) {
    const GullyRaster *raster = output->raster;
    const int32_t columns = raster->label.columns, rows = raster->label.rows;
    const size_t row_bytes = gully_raster_bytes(raster) / (size_t)rows;
    CPLErr result = CE_None;
    for (int32_t row = 0; row < rows && result == CE_None && !current->failure; row += strip_rows) {
        if (!gully_run_report(output->run, "writing", (double)row / rows, error)) return false;
        char *strip = (char *)raster->samples + (size_t)row * row_bytes;
        /* A whole strip need not be copied through GDAL's cache. */
        result = row + strip_rows <= rows
                     ? gully_gdal.GDALWriteBlock(band, 0, row / strip_rows, strip)
                     : gully_gdal.GDALRasterIOEx(
                           band, GF_Write, 0, row, columns, rows - row, strip, columns, rows - row,
                           gully_gdal.GDALGetRasterDataType(band), 0, 0, NULL);
    }
    return true;
}

/* True unless it was cancelled: GDAL's failures are in the scope. With `tiles`, those are GDAL's
 * options, and no samples are written. */
static bool put_image(const GullyRasterOutput *output, char **tiles, GullyGdalScope *scope,
                      GullyError *error) {
    static const GDALDataType types[] = {[GULLY_UINT8] = GDT_Byte,
                                         [GULLY_UINT16] = GDT_UInt16,
                                         [GULLY_INT16] = GDT_Int16,
                                         [GULLY_FLOAT32] = GDT_Float32};
    const GullyRaster *raster = output->raster;
    const GullyLabel *label = &raster->label;
    const size_t row_bytes = gully_raster_bytes(raster) / (size_t)label->rows;
    const int32_t strip_rows = gully_clampi((int32_t)(STRIP_BYTES / row_bytes), 1, label->rows);
    char strips[GULLY_NAME_SIZE];
    snprintf(strips, sizeof strips, "BLOCKYSIZE=%d", strip_rows);
    GDALDatasetH dataset = gully_gdal.GDALCreate(
        gully_gdal.GDALGetDriverByName("GTiff"), name, label->columns, label->rows, 1,
        types[label->sample], tiles ? tiles : (char *[]){strips, NULL});
    if (!dataset) return scope->failed = true;
    gully_gdal.GDALSetMetadataItem(dataset, "TIFFTAG_IMAGEDESCRIPTION", raster->label_text, NULL);
    gully_gdal_set_tags(dataset, raster);
    scope->failed = false;
    const bool ok =
        tiles || put_strips(gully_gdal.GDALGetRasterBand(dataset, 1), output, strip_rows, error);
    gully_gdal.GDALClose(dataset);
    return ok;
}

static bool put_file(const GullyRasterOutput *output, Stream *stream, char **tiles,
                     GullyError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, error)) return false;
    pthread_once(&once, install_folder);
    gully_gdal.CPLSetThreadLocalConfigOption("CHECK_DISK_FREE_SPACE", "NO");
    current = stream;
    const bool ok = put_image(output, tiles, &scope, error);
    current = NULL;
    gully_gdal_leave(&scope);
    if (!ok) return false;
    if (!stream->failure && !scope.failed)
        return !stream->needs_aux || gully_write_aux(output, error);
    return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: %s", output->path,
                      stream->failure ? strerror(stream->failure) : scope.problem);
}

bool gully_write_tiff(const GullyRasterOutput *output, GullyError *error) {
    Stream stream = {.file = gully_files_add(output->files, output->path, error)};
    return stream.file && put_file(output, &stream, NULL, error);
}

/* ---- Tiles that are written already ---- */

/* GDAL writes in this machine's byte order, which Gully requires to be little-endian. */
static uint64_t get_number(const uint8_t *at, size_t size) {
    uint64_t number = 0;
    memcpy(&number, at, size);
    return number;
}

/* GDAL cannot be told where tiles lie, so its two empty lists are replaced by ones at `end`. */
static void list_tiles(uint8_t *header, size_t end, const GullyTiffTiles *tiles, uint64_t count,
                       bool big) {
    enum { TILE_OFFSETS = 324, TILE_BYTE_COUNTS = 325, LONG = 4, LONG8 = 16 };
    const size_t word = big ? 8 : 4, counter = big ? 8 : 2, entry_size = 4 + 2 * word;
    const uint64_t tile_bytes = (uint64_t)tiles->side * (uint64_t)tiles->side * sizeof(float);
    const uint16_t type = big ? LONG8 : LONG;
    uint8_t *directory = header + get_number(header + word, word);
    for (uint64_t e = 0; e < get_number(directory, counter); e++) {
        uint8_t *entry = directory + counter + e * entry_size, *value = entry + 4 + word;
        const uint64_t tag = get_number(entry, 2), offset = end;
        if (tag != TILE_OFFSETS && tag != TILE_BYTE_COUNTS) continue;
        memcpy(entry + 2, &type, sizeof type);
        memcpy(value, &offset, word);
        /* A single number lies in the entry itself. */
        uint8_t *list = count == 1 ? value : header + end;
        for (uint64_t k = 0; k < count; k++) {
            const uint64_t number =
                tag == TILE_OFFSETS ? (uint64_t)tiles->start + k * tile_bytes : tile_bytes;
            memcpy(list + k * word, &number, word);
        }
        end += count * word;
    }
}

bool gully_write_tiff_header(const GullyRasterOutput *output, const GullyTiffTiles *tiles,
                             GullyError *error) {
    const GullyLabel *label = &output->raster->label;
    const int64_t side = tiles->side;
    const int64_t count = ((label->columns + side - 1) / side) * ((label->rows + side - 1) / side);
    const bool big = tiles->start + count * side * side * (int64_t)sizeof(float) > UINT32_MAX;
    char across[GULLY_NAME_SIZE], down[GULLY_NAME_SIZE];
    snprintf(across, sizeof across, "BLOCKXSIZE=%d", tiles->side);
    snprintf(down, sizeof down, "BLOCKYSIZE=%d", tiles->side);
    char *options[] = {
        "TILED=YES", across, down, "SPARSE_OK=YES", big ? "BIGTIFF=YES" : "BIGTIFF=NO", NULL};

    const size_t size = (size_t)tiles->start, lists = 2 * (size_t)count * sizeof(uint64_t);
    uint8_t *header = gully_allocate(size, 1, error);
    if (!header) return false;
    Stream stream = {.file = tmpfile()};
    bool ok = (stream.file || gully_cannot("write", output->path, error)) &&
              put_file(output, &stream, options, error);
    if (ok) {
        rewind(stream.file);
        const size_t used = fread(header, 1, size - lists, stream.file);
        errno = EFBIG;
        ok = used > 0 && used < size - lists;
        if (ok) list_tiles(header, size - lists, tiles, (uint64_t)count, big);
        ok = (ok && pwrite(tiles->file, header, size, 0) == (ssize_t)size) ||
             gully_cannot("write", output->path, error);
    }
    if (stream.file) fclose(stream.file);
    gully_free(header);
    return ok;
}
