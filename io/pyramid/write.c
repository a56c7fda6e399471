/* Tiles are written depth first, children before their parent, whose bounds are then exact. */
#include "io/pyramid/write.h"
#include "io/pyramid/format.h"
#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { BRANCH_DEPTH = 2 }; /* the levels below a chunk that one thread writes in one go */

typedef struct Writer {
    const GullySource *source;
    const char *path;
    int file;
    int32_t branch_level;
    GullyRange *branch_ranges; /* by tile number */
    bool branches_done;
    GullyChunkReader *readers[GULLY_MAX_THREADS];
} Writer;

static bool put(const Writer *writer, const void *bytes, size_t size, int64_t offset,
                GullyError *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pwrite(writer->file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (count < 0)
            return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: %s", writer->path,
                              strerror(errno));
        done += (size_t)count;
    }
    return true;
}

static bool write_tile(const Writer *writer, const GullyChunkData *data, GullyRange range,
                       GullyError *error) {
    PyramidTile tile;
    tile.low = range.low;
    tile.high = range.high;
    tile.error = data->error;
    memcpy(tile.heights, data->heights, sizeof tile.heights);
    tile.checksum = tile_checksum(&tile, data->chunk);
    return put(writer, &tile, sizeof tile, tile_offset(data->chunk), error);
}

static bool write_tree(const Writer *writer, GullyChunkReader *reader, GullyChunk chunk,
                       GullyRange *range, GullyError *error) {
    if (writer->branches_done && chunk.level == writer->branch_level) {
        *range = writer->branch_ranges[tile_number(chunk)];
        return true;
    }
    *range = (GullyRange){INFINITY, -INFINITY};
    for (int32_t q = 0; q < 4 && chunk.level < writer->source->max_level; q++) {
        GullyRange below;
        if (!write_tree(writer, reader, gully_chunk_child(chunk, q), &below, error)) return false;
        *range = gully_range_union(*range, below);
    }
    const GullyChunkData *data = gully_chunk_read(reader, chunk, error);
    if (!data) return false;
    *range = gully_range_union(*range, gully_grid_range(data->heights, 0, 0, GULLY_CHUNK_CELLS));
    return write_tile(writer, data, *range, error);
}

static bool write_branch(void *user, GullyChunk chunk, int32_t thread, GullyError *error) {
    Writer *writer = user;
    GullyChunkReader **reader = &writer->readers[thread];
    if (!*reader) *reader = gully_chunk_reader_create(writer->source, 0, error);
    GullyRange range;
    if (!*reader || !write_tree(writer, *reader, chunk, &range, error)) return false;
    if (!writer->branches_done) writer->branch_ranges[tile_number(chunk)] = range;
    return true;
}

static bool check_room(const Writer *writer, GullyError *error) {
    struct statvfs disk;
    if (fstatvfs(writer->file, &disk) != 0 || disk.f_blocks == 0) return true;
    const double room = (double)disk.f_bavail * (double)disk.f_frsize;
    const double size = (double)level_offset(writer->source->max_level + 1);
    return size <= room ||
           GULLY_FAIL(error, GULLY_SYSTEM, "%s needs %.1f MB, and its disk has %.1f MB free",
                      writer->path, size / 1e6, room / 1e6);
}

static bool write_all(Writer *writer, const GullyRun *run, GullyError *error) {
    const GullySource *source = writer->source;
    PyramidHeader header = {.version = PYRAMID_VERSION,
                            .max_level = source->max_level,
                            .radius = source->radius,
                            .sea_level = source->sea_level};
    memcpy(header.magic, PYRAMID_MAGIC, sizeof header.magic);
    header.checksum = header_checksum(&header);
    if (!check_room(writer, error) || !put(writer, &header, sizeof header, 0, error)) return false;

    writer->branch_ranges =
        gully_allocate((size_t)tiles_at(writer->branch_level), sizeof(GullyRange), error);
    if (!writer->branch_ranges || !gully_pyramid_each(writer->branch_level, write_branch, writer,
                                                      "writing tiles", run, error))
        return false;
    writer->branches_done = true;
    return gully_pyramid_each(0, write_branch, writer, "writing coarse tiles", run, error);
}

bool gully_pyramid_stage(GullyFiles *files, const GullySource *source, const char *path,
                         const GullyRun *run, GullyError *error) {
    if (!gully_run_check(run, error)) return false;
    if (source->max_level > PYRAMID_MAX_LEVEL)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "a pyramid has at most %d levels, with cells of %.3g m on this planet",
                          PYRAMID_MAX_LEVEL + 1,
                          gully_chunk_spacing(source->radius, PYRAMID_MAX_LEVEL));
    FILE *file = gully_files_add(files, path, error);
    Writer writer = {.source = source,
                     .path = path,
                     .file = file ? fileno(file) : -1,
                     .branch_level = gully_maxi(source->max_level - BRANCH_DEPTH, 0)};
    const bool ok = file && write_all(&writer, run, error);
    for (size_t k = 0; k < GULLY_COUNT(writer.readers); k++)
        gully_chunk_reader_destroy(writer.readers[k]);
    gully_free(writer.branch_ranges);
    return ok;
}

bool gully_pyramid_write(const GullySource *source, const char *path, const GullyRun *run,
                         GullyError *error) {
    GullyFiles files = {0};
    const bool ok = gully_files_claim(&files, path, GULLY_CLAIM_NAMED, error) &&
                    gully_pyramid_stage(&files, source, path, run, error);
    return gully_files_finish(&files, ok, error);
}

bool gully_pyramid_write_terrain(const GullyTerrain *terrain, const float *values, const char *path,
                                 const GullyRun *run, GullyError *error) {
    GullySource *source = gully_source_terrain(terrain, values, error);
    const bool ok = source && gully_pyramid_write(source, path, run, error);
    gully_source_destroy(source);
    return ok;
}
