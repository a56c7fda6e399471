#include "kernels/refine/cache.h"
#include <pthread.h>

typedef enum Stage { EMPTY, BEING_MADE, READY } Stage;

typedef struct Entry {
    struct Entry *next; /* the most recently used come first */
    GullyTileKey key;
    Stage stage;
    int32_t holders;
    float tile[];
} Entry;

struct GullyTileCache {
    pthread_mutex_t lock;
    pthread_cond_t made;
    Entry *entries;
    size_t entry_bytes;
    double room; /* bytes */
};

GullyTileCache *gully_tile_cache_create(size_t tile_floats, double bytes, GullyError *error) {
    GullyTileCache *cache = gully_allocate(1, sizeof *cache, error);
    if (!cache) return NULL;
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->made, NULL);
    cache->entry_bytes = sizeof(Entry) + tile_floats * sizeof(float);
    cache->room = bytes;
    return cache;
}

void gully_tile_cache_destroy(GullyTileCache *cache) {
    if (!cache) return;
    for (Entry *entry = cache->entries, *next; entry; entry = next) {
        next = entry->next;
        gully_free(entry);
    }
    pthread_mutex_destroy(&cache->lock);
    pthread_cond_destroy(&cache->made);
    gully_free(cache);
}

/* Puts the key's entry first, or else one that it can take over. */
static Entry *find_entry(GullyTileCache *cache, GullyTileKey key, GullyError *error) {
    Entry **link = &cache->entries, **unused = NULL, *entry;
    for (; *link && !gully_same_tile((*link)->key, key); link = &(*link)->next)
        if ((*link)->holders == 0) unused = link;
    const bool found = *link != NULL;
    if (!found && unused && cache->room < (double)cache->entry_bytes) link = unused;
    if ((entry = *link)) {
        *link = entry->next;
    } else {
        if (!(entry = gully_allocate(1, cache->entry_bytes, error))) return NULL;
        cache->room -= (double)cache->entry_bytes;
    }
    if (!found) entry->stage = EMPTY;
    entry->key = key;
    entry->next = cache->entries;
    cache->entries = entry;
    return entry;
}

const float *gully_tile_hold(GullyTileCache *cache, GullyTileKey key, GullyTileMaker *make,
                             void *user, GullyError *error) {
    pthread_mutex_lock(&cache->lock);
    Entry *entry = find_entry(cache, key, error);
    if (entry) entry->holders++;
    while (entry && entry->stage == BEING_MADE) pthread_cond_wait(&cache->made, &cache->lock);
    if (entry && entry->stage == EMPTY) {
        entry->stage = BEING_MADE;
        pthread_mutex_unlock(&cache->lock);
        const bool made = make(user, key, entry->tile, error);
        pthread_mutex_lock(&cache->lock);
        entry->stage = made ? READY : EMPTY;
        entry->holders -= !made;
        if (!made) entry = NULL;
        pthread_cond_broadcast(&cache->made);
    }
    pthread_mutex_unlock(&cache->lock);
    return entry ? entry->tile : NULL;
}

void gully_tile_let_go(GullyTileCache *cache, const float *tile) {
    pthread_mutex_lock(&cache->lock);
    Entry *entry = cache->entries;
    while (entry->tile != tile) entry = entry->next;
    entry->holders--;
    pthread_mutex_unlock(&cache->lock);
}
