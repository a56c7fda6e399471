/* Memory that is released all at once, and the lists that live in it. */
#ifndef BENCH_HARNESS_ARENA_H
#define BENCH_HARNESS_ARENA_H

#include <gully/settings.h>

/* A function that takes an arena puts there all that it returns. Start from zeros. */
typedef struct BenchArena {
    void **blocks;
    size_t count, capacity;
} BenchArena;

/* Zeroed. With no memory left it ends the program; the journal already has every finished row. */
void *arena_new(BenchArena *arena, size_t count, size_t size);
char *arena_copy(BenchArena *arena, const char *text);
char *arena_format(BenchArena *arena, const char *format, ...) GULLY_PRINTF(2, 3);
/* Takes over a block from malloc, and returns it. */
void *arena_keep(BenchArena *arena, void *block);
void arena_release(BenchArena *arena);

/* A list starts from zeros. Adding to it may move its items. */
#define BENCH_LIST(Type)                                                                           \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }
#define BENCH_EACH(item, list)                                                                     \
    for (__typeof__(*(list).items) *(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)
/* Adds an item of zeros, and points to it. */
#define BENCH_ADD(arena, list)                                                                     \
    ((__typeof__(*(list).items) *)arena_add(arena, &(list).items, &(list).count, &(list).capacity, \
                                            sizeof(__typeof__(*(list).items))))
/* The first item with this name, or NULL. Each item is a name, or a struct that starts with one. */
#define BENCH_FIND(list, name)                                                                     \
    ((__typeof__(*(list).items) *)arena_find((list).items, (list).count, sizeof *(list).items,     \
                                             name))
void *arena_add(BenchArena *arena, void *items, size_t *count, size_t *capacity, size_t size);
void *arena_find(const void *items, size_t count, size_t size, const char *name);

/* A map from hashes to numbers, which starts as NULL. A new hash has the number 0. */
typedef struct BenchIndex BenchIndex;
size_t *index_at(BenchArena *arena, BenchIndex **index, uint64_t hash);

#endif
