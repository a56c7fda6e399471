/* The arrays of a .gully file: 32-bit words in compressed, checksummed blocks. */
#ifndef IO_TERRAIN_BLOCKS_H
#define IO_TERRAIN_BLOCKS_H

#include "io/input.h"
#include <stdio.h>

enum { GULLY_BLOCK_WORDS = 1 << 16, GULLY_FRAME_BYTES = 12 };

/* A frame is a size in 4 bytes and a checksum in 8, little-endian, and then that many bytes. */
void gully_frame_put(FILE *stream, const void *bytes, size_t size, uint64_t seed);

typedef struct GullyFrame {
    const uint8_t *bytes;
    size_t size;
} GullyFrame;

/* Steps over the frame at `*offset`; false if the file ends first. */
bool gully_frame_next(const GullyInput *input, size_t *offset, GullyFrame *frame);
bool gully_frame_is_intact(const GullyFrame *frame, uint64_t seed);

static inline uint64_t gully_block_count(uint64_t words) {
    return (words + GULLY_BLOCK_WORDS - 1) / GULLY_BLOCK_WORDS;
}

/* Where the reading or writing of a file's arrays has got to. */
typedef struct GullyBlocks {
    uint64_t done, total; /* blocks */
    size_t offset;        /* reading only */
} GullyBlocks;

bool gully_blocks_write(FILE *stream, GullyBlocks *blocks, const void *words, size_t count,
                        const GullyRun *run, GullyError *error);
bool gully_blocks_read(const GullyInput *input, GullyBlocks *blocks, void *words, size_t count,
                       GullyError *error);

#endif
