/* A tile is in a hash table from its request to its eviction. It is also in one list while it waits
 * for a thread, and in another while it is made and nobody holds it. */
#include "core/noise/program.h"
#include <assert.h>
#include <gully/tiles.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_BYTES = 8192, MAX_BUCKETS = 1 << 20 };

typedef enum TileState { TILE_WAITING, TILE_MAKING, TILE_MADE } TileState;

typedef struct Link {
    struct Link *previous, *next;
} Link;

typedef struct Tile {
    Link link; /* first, so that the two share an address */
    struct Tile *next_in_bucket;
    GullyNoiseGrid grid;
    TileState state;
    int32_t holders;
    float values[];
} Tile;

struct GullyTiles {
    const GullyNoise *noise;
    pthread_mutex_t lock;
    pthread_cond_t requested, finished;
    Link waiting, idle; /* oldest first */
    Tile **buckets;
    size_t bucket_count, budget, idle_bytes;
    GullyTileCounts counts;
    bool closing;
    int32_t thread_count;
    pthread_t threads[];
};

static void append(Link *list, Link *link) {
    *link = (Link){list->previous, list};
    list->previous->next = link;
    list->previous = link;
}

static void detach(const Link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

static size_t tile_bytes(const GullyNoiseGrid *grid) {
    return sizeof(Tile) + (size_t)grid->columns * (size_t)grid->rows * sizeof(float);
}

static bool same_grid(const GullyNoiseGrid *a, const GullyNoiseGrid *b) {
    return a->column == b->column && a->north == b->north && a->columns == b->columns &&
           a->rows == b->rows && a->cell_x == b->cell_x && a->cell_y == b->cell_y;
}

/* The pointer to this tile, or the NULL that ends its bucket. */
static Tile **place_of(GullyTiles *tiles, const GullyNoiseGrid *grid) {
    const uint64_t hash =
        gully_random(gully_random(0, (uint64_t)grid->column), (uint64_t)grid->north);
    Tile **place = &tiles->buckets[hash % tiles->bucket_count];
    while (*place && !same_grid(&(*place)->grid, grid)) place = &(*place)->next_in_bucket;
    return place;
}

static void rest(GullyTiles *tiles, Tile *tile) {
    append(&tiles->idle, &tile->link);
    tiles->idle_bytes += tile_bytes(&tile->grid);
}

static void wake(GullyTiles *tiles, Tile *tile) {
    detach(&tile->link);
    tiles->idle_bytes -= tile_bytes(&tile->grid);
}

static void evict_oldest(GullyTiles *tiles) {
    Tile *tile = (Tile *)tiles->idle.next;
    wake(tiles, tile);
    *place_of(tiles, &tile->grid) = tile->next_in_bucket;
    tiles->counts.bytes -= tile_bytes(&tile->grid);
    tiles->counts.evicted++;
    free(tile);
}

static Tile *add_tile(GullyTiles *tiles, const GullyNoiseGrid *grid, GullyError *error) {
    if (!gully_noise_grid_check(grid, error)) return NULL;
    const size_t bytes = tile_bytes(grid), busy = tiles->counts.bytes - tiles->idle_bytes;
    Tile *tile = NULL;
    if (bytes <= tiles->budget - busy) {
        while (bytes > tiles->budget - tiles->counts.bytes) evict_oldest(tiles);
        tile = malloc(bytes); /* not zeroed: this runs under the lock */
    }
    if (!tile) {
        gully_set_error(error, GULLY_NO_MEMORY,
                        "no room for a tile of %zu bytes: %zu of the cache's %zu are busy", bytes,
                        busy, tiles->budget);
        return NULL;
    }
    *tile = (Tile){.grid = *grid, .state = TILE_WAITING};
    *place_of(tiles, grid) = tile;
    append(&tiles->waiting, &tile->link);
    tiles->counts.bytes += bytes;
    return tile;
}

/* Called, and returns, with the lock held. */
static void make(GullyTiles *tiles, Tile *tile) {
    detach(&tile->link);
    tile->state = TILE_MAKING;
    pthread_mutex_unlock(&tiles->lock);
    gully_noise_fill_grid(tiles->noise, &tile->grid, tile->values, &(GullyRun){.threads = 1}, NULL);
    pthread_mutex_lock(&tiles->lock);
    tile->state = TILE_MADE;
    tiles->counts.made++;
    if (!tile->holders) rest(tiles, tile);
    pthread_cond_broadcast(&tiles->finished);
}

static void *work(void *user) {
    GullyTiles *tiles = user;
    pthread_mutex_lock(&tiles->lock);
    while (!tiles->closing)
        if (tiles->waiting.next == &tiles->waiting)
            pthread_cond_wait(&tiles->requested, &tiles->lock);
        else
            make(tiles, (Tile *)tiles->waiting.next);
    pthread_mutex_unlock(&tiles->lock);
    return NULL;
}

static bool start_threads(GullyTiles *tiles, int32_t count, GullyError *error) {
    for (; tiles->thread_count < count; tiles->thread_count++) {
        const int failure = pthread_create(&tiles->threads[tiles->thread_count], NULL, work, tiles);
        if (failure)
            return GULLY_FAIL(error, GULLY_SYSTEM, "cannot start a thread: %s", strerror(failure));
    }
    return true;
}

GullyTiles *gully_tiles_create(const GullyNoise *noise, size_t budget, const GullyRun *run,
                               GullyError *error) {
    assert(noise);
    if (!gully_run_check(run, error)) return NULL;
    const int32_t threads = gully_run_threads(run);
    GullyTiles *tiles =
        gully_allocate(1, sizeof *tiles + (size_t)threads * sizeof(pthread_t), error);
    if (!tiles) return NULL;
    tiles->noise = noise;
    tiles->waiting = (Link){&tiles->waiting, &tiles->waiting};
    tiles->idle = (Link){&tiles->idle, &tiles->idle};
    pthread_mutex_init(&tiles->lock, NULL);
    pthread_cond_init(&tiles->requested, NULL);
    pthread_cond_init(&tiles->finished, NULL);
    const size_t buckets =
        budget / BUCKET_BYTES < MAX_BUCKETS ? budget / BUCKET_BYTES : MAX_BUCKETS;
    tiles->budget = budget;
    tiles->counts.bytes = buckets * sizeof(Tile *);
    tiles->buckets = gully_allocate(buckets + 1, sizeof(Tile *), error);
    tiles->bucket_count = tiles->buckets ? buckets + 1 : 0;
    if (tiles->buckets && start_threads(tiles, threads, error)) return tiles;
    gully_tiles_destroy(tiles);
    return NULL;
}

void gully_tiles_destroy(GullyTiles *tiles) {
    if (!tiles) return;
    pthread_mutex_lock(&tiles->lock);
    tiles->closing = true;
    pthread_cond_broadcast(&tiles->requested);
    pthread_mutex_unlock(&tiles->lock);
    for (int32_t k = 0; k < tiles->thread_count; k++) pthread_join(tiles->threads[k], NULL);
    for (size_t k = 0; k < tiles->bucket_count; k++)
        for (Tile *tile = tiles->buckets[k], *next = NULL; tile; tile = next) {
            next = tile->next_in_bucket;
            free(tile);
        }
    pthread_cond_destroy(&tiles->finished);
    pthread_cond_destroy(&tiles->requested);
    pthread_mutex_destroy(&tiles->lock);
    gully_free(tiles->buckets);
    gully_free(tiles);
}

bool gully_tiles_request(GullyTiles *tiles, const GullyNoiseGrid *grid, GullyError *error) {
    pthread_mutex_lock(&tiles->lock);
    Tile *tile = *place_of(tiles, grid);
    if (!tile) {
        tile = add_tile(tiles, grid, error);
        pthread_cond_signal(&tiles->requested);
    } else if (tile->state == TILE_MADE && !tile->holders) {
        wake(tiles, tile);
        rest(tiles, tile);
    }
    pthread_mutex_unlock(&tiles->lock);
    return tile != NULL;
}

bool gully_tiles_ready(GullyTiles *tiles, const GullyNoiseGrid *grid) {
    pthread_mutex_lock(&tiles->lock);
    const Tile *tile = *place_of(tiles, grid);
    const bool ready = tile && tile->state == TILE_MADE;
    pthread_mutex_unlock(&tiles->lock);
    return ready;
}

const float *gully_tiles_acquire(GullyTiles *tiles, const GullyNoiseGrid *grid, GullyError *error) {
    pthread_mutex_lock(&tiles->lock);
    Tile *tile = *place_of(tiles, grid);
    if (tile)
        tiles->counts.reused++;
    else
        tile = add_tile(tiles, grid, error);
    if (tile) {
        if (!tile->holders++ && tile->state == TILE_MADE) wake(tiles, tile);
        if (tile->state == TILE_WAITING) make(tiles, tile);
        while (tile->state != TILE_MADE) pthread_cond_wait(&tiles->finished, &tiles->lock);
    }
    pthread_mutex_unlock(&tiles->lock);
    return tile ? tile->values : NULL;
}

void gully_tiles_release(GullyTiles *tiles, const float *values) {
    if (!values) return;
    Tile *tile = (Tile *)(void *)((char *)values - offsetof(Tile, values));
    pthread_mutex_lock(&tiles->lock);
    if (!--tile->holders) rest(tiles, tile);
    pthread_mutex_unlock(&tiles->lock);
}

GullyTileCounts gully_tiles_counts(GullyTiles *tiles) {
    pthread_mutex_lock(&tiles->lock);
    const GullyTileCounts counts = tiles->counts;
    pthread_mutex_unlock(&tiles->lock);
    return counts;
}
