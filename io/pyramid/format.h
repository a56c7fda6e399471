/* A pyramid file is a header, then tiles of one size: level by level, each in the order of their
 * keys. A tile's place follows from its address, so there is no index to hold in memory. */
#ifndef IO_PYRAMID_FORMAT_H
#define IO_PYRAMID_FORMAT_H

#define XXH_INLINE_ALL
#include <assert.h>
#include <gully/pyramid.h>
#include <xxhash.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "a pyramid's numbers are written as they lie in memory, which must be little-endian"
#endif

#define PYRAMID_MAGIC "GULLYPYR"
enum { PYRAMID_VERSION = 1, PYRAMID_MAX_LEVEL = 13 }; /* 10 TB; 18 m cells on Earth */

typedef struct PyramidHeader {
    char magic[8];
    uint32_t version;
    int32_t max_level;
    double radius, sea_level;
    uint64_t checksum; /* of the bytes before it */
} PyramidHeader;

typedef struct PyramidTile {
    float low, high, error;
    float heights[GULLY_CHUNK_SAMPLES];
    uint64_t checksum; /* of the bytes before it, seeded with the chunk's key */
} PyramidTile;

static_assert(sizeof(PyramidHeader) == 40 && sizeof(PyramidTile) == 19064, "the format is fixed");

static inline uint64_t header_checksum(const PyramidHeader *header) {
    return XXH3_64bits(header, offsetof(PyramidHeader, checksum));
}

static inline uint64_t tile_checksum(const PyramidTile *tile, GullyChunk chunk) {
    return XXH3_64bits_withSeed(tile, offsetof(PyramidTile, checksum), gully_chunk_key(chunk));
}

static inline int64_t tiles_at(int32_t level) { return (int64_t)GULLY_FACES << 2 * level; }

/* Where a level begins in the file; one past the last level, the file's size. */
static inline int64_t level_offset(int32_t level) {
    return (int64_t)sizeof(PyramidHeader) +
           (tiles_at(level) - GULLY_FACES) / 3 * (int64_t)sizeof(PyramidTile);
}

static inline int64_t tile_number(GullyChunk chunk) {
    const GullyChunk first = {0, chunk.level, 0, 0};
    return (int64_t)(gully_chunk_key(chunk) - gully_chunk_key(first));
}

static inline int64_t tile_offset(GullyChunk chunk) {
    return level_offset(chunk.level) + tile_number(chunk) * (int64_t)sizeof(PyramidTile);
}

static inline GullyChunk numbered_tile(int32_t level, int64_t number) {
    GullyChunk chunk = gully_chunk_root((int32_t)(number >> 2 * level));
    while (chunk.level < level)
        chunk = gully_chunk_child(chunk, (int32_t)(number >> 2 * (level - chunk.level - 1) & 3));
    return chunk;
}

/* Does one piece of work. `thread` is below the run's number of threads. */
typedef bool PyramidTask(void *user, GullyChunk chunk, int32_t thread, GullyError *error);
/* Runs a task for each chunk of a level, in parallel. A failure is that of the first such chunk. */
bool gully_pyramid_each(int32_t level, PyramidTask *task, void *user, const char *stage,
                        const GullyRun *run, GullyError *error);

#endif
