#ifndef CORE_SURFACE_REFRESH_H
#define CORE_SURFACE_REFRESH_H

#include "core/base/queue.h"
#include "core/surface/atlas.h"
#include <gully/dispatch.h>
#include <gully/refresh.h>
#include <string.h>

/* A bit for each vertex, and a byte for each block that has any bit set. */
enum { GULLY_MARK_BLOCK_SHIFT = 12, GULLY_MARK_BLOCK_WORDS = 64 };

typedef struct GullyMarks {
    uint64_t *words;
    uint8_t *blocks;
    size_t margin; /* words of zeros at each end */
} GullyMarks;

/* Finds the next marked block from `*block` on. */
static inline bool gully_find_block(GullyMarks marks, uint32_t *block, uint32_t end) {
    const uint8_t *found = memchr(marks.blocks + *block, 1, end - *block);
    if (found) *block = (uint32_t)(found - marks.blocks);
    return found;
}

/* The same, and clears its byte. */
static inline bool gully_take_block(GullyMarks marks, uint32_t *block, uint32_t end) {
    if (!gully_find_block(marks, block, end)) return false;
    marks.blocks[*block] = 0;
    return true;
}

struct GullyRefresher {
    const GullySurface *surface;
    int32_t threads;
    GullyIsa isa;
    float per_cell; /* 1 / spacing */
    uint32_t block_count;
    GullyMarks changed, stale;
    GullyCounter *queue;

    /* On a regular sphere: x, y and z of the first chart's unit vectors, with one ring beyond it,
     * and the rotation that takes them to each chart. */
    float *directions[3];
    float rotations[GULLY_MAX_CHARTS][3][3];
};

/* Writes the stale vertices of these blocks, and clears their marks. */
typedef void GullyRefreshBlocks(const GullyRefresher *refresher, const float *heights,
                                uint32_t first, uint32_t end, GullyVertexBuffer buffer);
GULLY_LANES_DECLARE(GullyRefreshBlocks, gully_refresh_blocks);

#endif
