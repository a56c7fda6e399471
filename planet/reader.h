/* The inside of a GullyChunkReader: a part of the six trees, which drops its least recently used
 * leaf to make room. A walk down from a root may therefore hold on to the chunks above it. */
#ifndef PLANET_READER_H
#define PLANET_READER_H

#include <gully/source.h>

typedef struct GullyKeptChunk {
    GullyChunkData data;
    struct GullyKeptChunk *children[4];
    struct GullyKeptChunk **holder; /* what points to it; NULL if the slot is empty */
    uint64_t used;
    uint64_t serial; /* which load it came from */
} GullyKeptChunk;

struct GullyChunkReader {
    const GullySource *source;
    GullyKeptChunk *roots[GULLY_FACES];
    GullyKeptChunk *slots;
    int32_t slot_count, slots_filled;
    float *samples;
    void *scratch;
    uint64_t clock, loads;
};

/* Child `index` of `parent`, or root `index` if `parent` is NULL. NULL if it fails to load. */
GullyKeptChunk *gully_reader_step(GullyChunkReader *reader, GullyKeptChunk *parent, int32_t index,
                                  GullyError *error);
GullyKeptChunk *gully_reader_find(GullyChunkReader *reader, GullyChunk chunk, GullyError *error);

#endif
