/* Arrays that grow. Inline, so that libgully-io can use them without libgully exporting them. */
#ifndef CORE_BASE_ARRAY_H
#define CORE_BASE_ARRAY_H

#include <gully/base.h>
#include <stdlib.h>

/* `items`, moved if need be so that it has room for `count` of `size` bytes. It starts as NULL with
 * a capacity of 0, and is released with free(). NULL on failure, with the old array left whole. */
static inline void *gully_array_reserve(void *items, size_t *capacity, size_t count, size_t size,
                                        GullyError *error) {
    if (items && count <= *capacity) return items;
    const size_t doubled = 2 * *capacity + 1, room = count > doubled ? count : doubled;
    if (!gully_require_memory((double)room * (double)size, "this job", error)) return NULL;
    void *moved = realloc(items, room * size);
    if (moved)
        *capacity = room;
    else
        gully_set_error(error, GULLY_NO_MEMORY, "out of memory");
    return moved;
}

#endif
