/* Tiles are read with pread, not mapped, so that they take no memory beyond the caller's slots. */
#include "io/files.h"
#include "io/pyramid/format.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CELLS = GULLY_CHUNK_CELLS };

typedef struct PyramidSource {
    GullySource source;
    int file;
    char path[GULLY_PATH_SIZE];
} PyramidSource;

static bool is_sound(const PyramidSource *self, const PyramidTile *tile) {
    const GullyRange range = gully_chunk_range(tile->heights);
    return (double)tile->low > -self->source.radius && isfinite(tile->high) &&
           tile->low <= range.low && range.high <= tile->high && tile->error >= 0 &&
           isfinite(tile->error);
}

static bool read_tile(const PyramidSource *self, GullyChunk chunk, PyramidTile *tile,
                      GullyError *error) {
    const int64_t offset = tile_offset(chunk);
    const ssize_t count = pread(self->file, tile, sizeof *tile, offset);
    const char *fault;
    if (count < 0)
        fault = strerror(errno);
    else if (count < (ssize_t)sizeof *tile)
        fault = "missing, as the file is cut short";
    else if (tile->checksum != tile_checksum(tile, chunk))
        fault = tile->checksum == 0 ? "missing, with zeros in its place"
                                    : "damaged, as its checksum is wrong";
    else if (!is_sound(self, tile))
        fault = "damaged, as its heights are not within its bounds";
    else
        return true;
    return GULLY_FAIL(error, count < 0 ? GULLY_SYSTEM : GULLY_BAD_DATA,
                      "%s: tile %d/%d/%d/%d (face/level/i/j, at byte %lld): %s", self->path,
                      chunk.face, chunk.level, chunk.i, chunk.j, (long long)offset, fault);
}

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *scratch, GullyError *error) {
    (void)parent;
    PyramidTile *tile = scratch;
    if (!read_tile((const PyramidSource *)source, data->chunk, tile, error)) return false;
    data->low = tile->low;
    data->high = tile->high;
    data->error = tile->error;
    memcpy(data->heights, tile->heights, sizeof tile->heights);
    return true;
}

static void destroy(GullySource *source) {
    PyramidSource *self = (PyramidSource *)source;
    if (self->file >= 0) close(self->file);
    gully_free(self);
}

static bool read_header(PyramidSource *self, GullyError *error) {
    PyramidHeader header = {0};
    const ssize_t count = self->file < 0 ? -1 : pread(self->file, &header, sizeof header, 0);
    if (count < 0)
        return GULLY_FAIL(error, GULLY_SYSTEM, "cannot read %s: %s", self->path, strerror(errno));
    if (memcmp(header.magic, PYRAMID_MAGIC, sizeof header.magic) != 0)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "%s is not a pyramid", self->path);
    if (header.version > PYRAMID_VERSION)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "%s is a pyramid of version %u, and this Gully reads up to version %d",
                          self->path, header.version, PYRAMID_VERSION);
    if (header.checksum != header_checksum(&header) || header.version == 0 ||
        header.max_level < 0 || header.max_level > PYRAMID_MAX_LEVEL ||
        !(header.radius > 0 && header.radius <= 1e12) || !(header.sea_level < (double)INFINITY))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "%s: the pyramid's header is damaged", self->path);
    self->source.radius = header.radius;
    self->source.sea_level = header.sea_level;
    self->source.max_level = header.max_level;
    return true;
}

GullySource *gully_pyramid_open(const char *path, GullyError *error) {
    PyramidSource *self =
        gully_mark_read(path, error) ? gully_allocate(1, sizeof *self, error) : NULL;
    if (!self) return NULL;
    self->source =
        (GullySource){.scratch_size = sizeof(PyramidTile), .load = load, .destroy = destroy};
    snprintf(self->path, sizeof self->path, "%s", path);
    self->file = open(path, O_RDONLY | O_CLOEXEC);
    if (read_header(self, error)) return &self->source;
    destroy(&self->source);
    return NULL;
}

static bool verify_tile(void *user, GullyChunk chunk, int32_t thread, GullyError *error) {
    (void)thread;
    PyramidTile tile;
    return read_tile(user, chunk, &tile, error);
}

bool gully_pyramid_verify(const char *path, const GullyRun *run, GullyError *error) {
    GullySource *source = gully_run_check(run, error) ? gully_pyramid_open(path, error) : NULL;
    bool ok = source != NULL;
    for (int32_t level = 0; ok && level <= source->max_level; level++)
        ok = gully_pyramid_each(level, verify_tile, source, "checking tiles", run, error);
    gully_source_destroy(source);
    return ok;
}

typedef struct Unpacking {
    PyramidSource *pyramid;
    GullyTerrain *terrain;
} Unpacking;

static bool unpack_tile(void *user, GullyChunk chunk, int32_t thread, GullyError *error) {
    (void)thread;
    const Unpacking *job = user;
    const GullySurface *surface = job->terrain->surface;
    float *heights = job->terrain->heights;
    PyramidTile tile;
    if (!read_tile(job->pyramid, chunk, &tile, error)) return false;
    const int32_t i = chunk.i * CELLS, j = chunk.j * CELLS;
    for (int32_t b = 0; b < CELLS; b++)
        memcpy(heights + gully_chart_vertex(surface, chunk.face, i, j + b),
               tile.heights + gully_chunk_sample(0, b), CELLS * sizeof(float));
    /* Three tiles touch each of the two corners that no face owns, and agree on its height. */
    for (int32_t corner = 1; corner < 4; corner++) {
        const int32_t a = CELLS * (corner & 1), b = CELLS * (corner >> 1);
        const uint32_t vertex = gully_chart_vertex(surface, chunk.face, i + a, j + b);
        if (vertex < surface->vertex_count - 2) continue;
#pragma omp atomic write
        heights[vertex] = tile.heights[gully_chunk_sample(a, b)];
    }
    return true;
}

/* Checks the last tile first, so that a header alone cannot claim a planet's worth of memory. */
static GullyTerrain *create_terrain(PyramidSource *pyramid, GullyError *error) {
    const GullySource *source = &pyramid->source;
    const int32_t level = source->max_level + GULLY_CHUNK_BITS;
    if (level > GULLY_MAX_LEVEL) {
        gully_set_error(error, GULLY_NO_MEMORY,
                        "%s is a cube of level %d, too large to hold whole: fly over it with "
                        "gully-view --scene descent",
                        pyramid->path, level);
        return NULL;
    }
    const GullyChunk last = numbered_tile(source->max_level, tiles_at(source->max_level) - 1);
    if (!verify_tile(pyramid, last, 0, error)) return NULL;
    return gully_terrain_create(gully_surface_create(GULLY_CUBE, level, source->radius, error),
                                error);
}

GullyTerrain *gully_pyramid_read_terrain(const char *path, const GullyRun *run, GullyError *error) {
    GullySource *source = gully_run_check(run, error) ? gully_pyramid_open(path, error) : NULL;
    if (!source) return NULL;
    Unpacking job = {(PyramidSource *)source, create_terrain((PyramidSource *)source, error)};
    bool ok = job.terrain != NULL;
    /* The coarser levels add a third, and damage to them should not pass unseen. */
    for (int32_t level = 0; ok && level < source->max_level; level++)
        ok = gully_pyramid_each(level, verify_tile, source, "checking tiles", run, error);
    ok =
        ok && gully_pyramid_each(source->max_level, unpack_tile, &job, "reading tiles", run, error);
    if (ok) job.terrain->sea_level = source->sea_level;
    if (!ok) gully_terrain_destroy(job.terrain);
    gully_source_destroy(source);
    return ok ? job.terrain : NULL;
}
