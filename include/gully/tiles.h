/* The tiles of an endless plane, made on background threads and kept in a cache of bounded size.
 * Any thread may call these. */
#ifndef GULLY_TILES_H
#define GULLY_TILES_H

#include <gully/noise.h>

GULLY_BEGIN_C

typedef struct GullyTiles GullyTiles;

/* The cache holds at most `budget` bytes, with its bookkeeping. `noise` must outlive it. */
GullyTiles *gully_tiles_create(const GullyNoise *noise, size_t budget, const GullyRun *run,
                               GullyError *error);
/* Drops the requests that are waiting. No other call may be in progress. */
void gully_tiles_destroy(GullyTiles *tiles);

/* Queues a tile, unless it is there, and returns at once. Tiles are made in the order asked. Fails
 * with GULLY_NO_MEMORY if the budget is taken up by tiles that are held or still to be made. */
bool gully_tiles_request(GullyTiles *tiles, const GullyNoiseGrid *grid, GullyError *error);
/* Whether gully_tiles_acquire would return without computing or waiting. */
bool gully_tiles_ready(GullyTiles *tiles, const GullyNoiseGrid *grid);
/* A tile's values, north first. One that no thread has begun is made on this thread. They stay
 * until they are released, and then until they are the least recently used and room is needed. */
const float *gully_tiles_acquire(GullyTiles *tiles, const GullyNoiseGrid *grid, GullyError *error);
void gully_tiles_release(GullyTiles *tiles, const float *values);

typedef struct GullyTileCounts {
    uint64_t made, reused, evicted;
    size_t bytes; /* in use now */
} GullyTileCounts;

GullyTileCounts gully_tiles_counts(GullyTiles *tiles);

GULLY_END_C
#endif
