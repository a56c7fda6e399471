#include "bench/harness/arena.h"
#include "core/base/array.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *arena_keep(BenchArena *arena, void *block) {
    arena->blocks = (void **)gully_array_reserve((void *)arena->blocks, &arena->capacity,
                                                 arena->count + 1, sizeof block, NULL);
    if (!block || !arena->blocks) {
        fputs("gully: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    arena->blocks[arena->count++] = block;
    return block;
}

void *arena_new(BenchArena *arena, size_t count, size_t size) {
    return arena_keep(arena, calloc(count ? count : 1, size));
}

char *arena_copy(BenchArena *arena, const char *text) { return arena_keep(arena, strdup(text)); }

char *arena_format(BenchArena *arena, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return arena_keep(arena, length < 0 ? NULL : text);
}

void arena_release(BenchArena *arena) {
    for (size_t k = 0; k < arena->count; k++) free(arena->blocks[k]);
    free((void *)arena->blocks);
    *arena = (BenchArena){0};
}

/* The old items stay where they were, so a copy of the list remains fit to read. */
void *arena_add(BenchArena *arena, void *items, size_t *count, size_t *capacity, size_t size) {
    char *first = NULL;
    memcpy((void *)&first, items, sizeof first);
    if (*count >= *capacity) {
        *capacity = 2 * *count + 1;
        char *moved = arena_new(arena, *capacity, size);
        first = *count ? memcpy(moved, first, *count * size) : moved;
        memcpy(items, (void *)&first, sizeof first);
    }
    return memset(first + (*count)++ * size, 0, size);
}

void *arena_find(const void *items, size_t count, size_t size, const char *name) {
    for (size_t k = 0; k < count; k++) {
        void *item = (char *)items + k * size;
        if (strcmp(*(const char **)item, name) == 0) return item;
    }
    return NULL;
}

/* Hashes come in random order, so a plain search tree stays shallow. */
struct BenchIndex {
    uint64_t hash;
    size_t number;
    BenchIndex *children[2];
};

size_t *index_at(BenchArena *arena, BenchIndex **index, uint64_t hash) {
    while (*index && (*index)->hash != hash) index = &(*index)->children[hash > (*index)->hash];
    if (!*index) *index = arena_new(arena, 1, sizeof(BenchIndex));
    (*index)->hash = hash;
    return &(*index)->number;
}
