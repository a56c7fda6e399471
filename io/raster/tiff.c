/* Connects libtiff to Gully's files, without its global error handlers. */
#include "io/raster/tiff.h"
#include <string.h>

GULLY_PRINTF(4, 0)
static int keep_error(TIFF *handle, void *user, const char *module, const char *format,
                      va_list arguments) {
    (void)handle, (void)module;
    GullyTiff *tiff = user;
    if (!*tiff->problem) vsnprintf(tiff->problem, sizeof tiff->problem, format, arguments);
    return 1;
}

/* A tag that lies past the file's end is only a warning to libtiff, but may be the scale. */
GULLY_PRINTF(4, 0)
static int sift_warning(TIFF *handle, void *user, const char *module, const char *format,
                        va_list arguments) {
    if (!strstr(format, "IO error")) return 1;
    ((GullyTiff *)user)->lost_tag = true;
    keep_error(handle, user, module, format, arguments);
    return 1;
}

static tmsize_t read_bytes(thandle_t user, void *to, tmsize_t wanted) {
    GullyTiff *tiff = user;
    if (tiff->stream) return (tmsize_t)fread(to, 1, (size_t)wanted, tiff->stream);
    if (tiff->position >= tiff->input->size) return 0;
    const size_t left = tiff->input->size - tiff->position;
    const size_t size = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(to, tiff->input->bytes + tiff->position, size);
    tiff->position += size;
    return (tmsize_t)size;
}

static tmsize_t write_bytes(thandle_t user, void *from, tmsize_t size) {
    const GullyTiff *tiff = user;
    return tiff->stream ? (tmsize_t)fwrite(from, 1, (size_t)size, tiff->stream) : -1;
}

static toff_t seek(thandle_t user, toff_t offset, int whence) {
    GullyTiff *tiff = user;
    if (tiff->stream)
        return (toff_t)(fseeko(tiff->stream, (off_t)offset, whence) == 0 ? ftello(tiff->stream)
                                                                         : -1);
    const uint64_t base = whence == SEEK_CUR   ? tiff->position
                          : whence == SEEK_END ? tiff->input->size
                                               : 0;
    return tiff->position = base + offset;
}

static toff_t file_size(thandle_t user) {
    const GullyTiff *tiff = user;
    return tiff->stream ? seek(user, 0, SEEK_END) : tiff->input->size;
}

static int leave_open(thandle_t user) {
    (void)user;
    return 0;
}

static int map(thandle_t user, void **base, toff_t *size) {
    const GullyTiff *tiff = user;
    if (tiff->stream) return 0;
    *base = (void *)tiff->input->bytes;
    *size = tiff->input->size;
    return 1;
}

static void unmap(thandle_t user, void *base, toff_t size) { (void)user, (void)base, (void)size; }

bool gully_tiff_open(GullyTiff *tiff, const char *mode) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, sift_warning, tiff);
    tiff->handle = TIFFClientOpenExt("TIFF", mode, tiff, read_bytes, write_bytes, seek, leave_open,
                                     file_size, map, unmap, options);
    TIFFOpenOptionsFree(options);
    return tiff->handle && (!tiff->image || TIFFSetDirectory(tiff->handle, (tdir_t)tiff->image)) &&
           !tiff->lost_tag;
}

void gully_tiff_close(GullyTiff *tiff) {
    if (tiff->handle) TIFFClose(tiff->handle);
    tiff->handle = NULL;
}
