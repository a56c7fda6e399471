#include "planet/reader.h"
#include "planet/grid.h"
#include <assert.h>

GullyChunkReader *gully_chunk_reader_create(const GullySource *source, int32_t slots,
                                            GullyError *error) {
    assert(source);
    GullyChunkReader *reader = gully_allocate(1, sizeof *reader, error);
    if (!reader) return NULL;
    const size_t stride = gully_source_stride(source);
    reader->source = source;
    reader->slot_count = gully_maxi(slots, source->max_level + 1);
    reader->slots = gully_allocate((size_t)reader->slot_count, sizeof *reader->slots, error);
    reader->samples = gully_allocate((size_t)reader->slot_count, stride * sizeof(float), error);
    reader->scratch = gully_allocate(source->scratch_size, 1, error);
    if (!reader->slots || !reader->samples || !reader->scratch) {
        gully_chunk_reader_destroy(reader);
        return NULL;
    }
    for (int32_t k = 0; k < reader->slot_count; k++)
        reader->slots[k].data.heights = reader->samples + (size_t)k * stride;
    return reader;
}

void gully_chunk_reader_destroy(GullyChunkReader *reader) {
    if (!reader) return;
    gully_free(reader->scratch);
    gully_free(reader->samples);
    gully_free(reader->slots);
    gully_free(reader);
}

static bool is_leaf(const GullyKeptChunk *kept) {
    return !kept->children[0] && !kept->children[1] && !kept->children[2] && !kept->children[3];
}

/* A scan costs little beside the load that follows it. */
static GullyKeptChunk *take_slot(GullyChunkReader *reader, const GullyKeptChunk *spared) {
    if (reader->slots_filled < reader->slot_count) return &reader->slots[reader->slots_filled++];
    GullyKeptChunk *oldest = reader->slots;
    uint64_t age = UINT64_MAX;
    for (GullyKeptChunk *kept = reader->slots; kept < reader->slots + reader->slot_count; kept++)
        if (kept->used < age && kept != spared && is_leaf(kept)) {
            oldest = kept;
            age = kept->used;
        }
    if (oldest->holder) *oldest->holder = NULL;
    oldest->holder = NULL;
    oldest->used = 0;
    return oldest;
}

GullyKeptChunk *gully_reader_step(GullyChunkReader *reader, GullyKeptChunk *parent, int32_t index,
                                  GullyError *error) {
    GullyKeptChunk **holder = parent ? &parent->children[index] : &reader->roots[index];
    if (!*holder) {
        GullyKeptChunk *kept = take_slot(reader, parent);
        kept->data.chunk =
            parent ? gully_chunk_child(parent->data.chunk, index) : gully_chunk_root(index);
        if (!reader->source->load(reader->source, parent ? &parent->data : NULL, &kept->data,
                                  reader->scratch, error))
            return NULL;
        kept->serial = ++reader->loads;
        kept->holder = holder;
        *holder = kept;
    }
    (*holder)->used = ++reader->clock;
    return *holder;
}

GullyKeptChunk *gully_reader_find(GullyChunkReader *reader, GullyChunk chunk, GullyError *error) {
    GullyKeptChunk *kept = gully_reader_step(reader, NULL, chunk.face, error);
    for (int32_t level = 1; kept && level <= chunk.level; level++)
        kept = gully_reader_step(reader, kept,
                                 gully_chunk_quadrant(gully_chunk_ancestor(chunk, level)), error);
    return kept;
}

static bool exists(const GullySource *source, GullyChunk chunk) {
    return chunk.face >= 0 && chunk.face < GULLY_FACES && chunk.level >= 0 &&
           chunk.level <= source->max_level && chunk.i >= 0 && chunk.i < 1 << chunk.level &&
           chunk.j >= 0 && chunk.j < 1 << chunk.level;
}

const GullyChunkData *gully_chunk_read(GullyChunkReader *reader, GullyChunk chunk,
                                       GullyError *error) {
    if (!exists(reader->source, chunk)) {
        gully_set_error(error, GULLY_INVALID, "there is no chunk %d/%d/%d/%d in levels 0 to %d",
                        chunk.face, chunk.level, chunk.i, chunk.j, reader->source->max_level);
        return NULL;
    }
    const GullyKeptChunk *kept = gully_reader_find(reader, chunk, error);
    return kept ? &kept->data : NULL;
}

static bool sample_chunk(GullyChunkReader *reader, GullyChunk chunk, GullyTerrain *cube,
                         GullyError *error) {
    GullyChunk held = chunk;
    const GullyChunkData *data = gully_chunk_read(reader, held, error);
    while (!data && held.level > 0) {
        held = gully_chunk_parent(held);
        data = gully_chunk_read(reader, held, error);
    }
    if (!data) return false;
    const double scale = ldexp(1, held.level - chunk.level);
    const int32_t cells = GULLY_CHUNK_CELLS;
    for (int32_t j = chunk.j * cells; j <= (chunk.j + 1) * cells; j++)
        for (int32_t i = chunk.i * cells; i <= (chunk.i + 1) * cells; i++)
            cube->heights[gully_chart_vertex(cube->surface, chunk.face, i, j)] =
                gully_chunk_height(data, i * scale - held.i * cells, j * scale - held.j * cells);
    return true;
}

GullyTerrain *gully_source_sample(const GullySource *source, int32_t level, const GullyRun *run,
                                  GullyError *error) {
    assert(source && level >= 0 && level <= GULLY_CHUNK_MAX_LEVEL);
    GullyTerrain *cube = gully_terrain_create(
        gully_surface_create(GULLY_CUBE, level + GULLY_CHUNK_BITS, source->radius, error), error);
    GullyChunkReader *reader = cube ? gully_chunk_reader_create(source, 0, error) : NULL;
    bool ok = reader != NULL;
    const int32_t side = 1 << level;
    for (int32_t row = 0; ok && row < GULLY_FACES * side; row++) {
        ok = gully_run_report(run, "sample", (double)row / (GULLY_FACES * side), error);
        for (int32_t i = 0; ok && i < side; i++)
            ok = sample_chunk(reader, (GullyChunk){row / side, level, i, row % side}, cube, error);
    }
    gully_chunk_reader_destroy(reader);
    if (!ok) {
        gully_terrain_destroy(cube);
        return NULL;
    }
    cube->sea_level = source->sea_level;
    return cube;
}
