/* Tiles that threads share. Those that nobody holds are dropped, the longest unused first. */
#ifndef KERNELS_REFINE_CACHE_H
#define KERNELS_REFINE_CACHE_H

#include <gully/base.h>

typedef struct GullyTileKey {
    int32_t depth, chart, i, j; /* the last two count tiles */
} GullyTileKey;

typedef struct GullyTileCache GullyTileCache;

/* It grows past `bytes` only while more tiles than that are held. */
GullyTileCache *gully_tile_cache_create(size_t tile_floats, double bytes, GullyError *error);
void gully_tile_cache_destroy(GullyTileCache *cache);

/* Fills a tile. It may hold others, but only coarser ones, so that no two threads wait for each
 * other. */
typedef bool GullyTileMaker(void *user, GullyTileKey key, float *tile, GullyError *error);

/* Finds the tile, waits for the thread that is making it, or makes it. */
const float *gully_tile_hold(GullyTileCache *cache, GullyTileKey key, GullyTileMaker *make,
                             void *user, GullyError *error);
void gully_tile_let_go(GullyTileCache *cache, const float *tile);

static inline bool gully_same_tile(GullyTileKey a, GullyTileKey b) {
    return a.i == b.i && a.j == b.j && a.depth == b.depth && a.chart == b.chart;
}

#endif
