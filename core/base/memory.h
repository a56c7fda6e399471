#ifndef CORE_BASE_MEMORY_H
#define CORE_BASE_MEMORY_H

#include <gully/base.h>

/* gully_allocate, but only the bytes past the end are zeroed. It is for large arrays that threads
 * fill, since clearing memory that has been used before would take one thread as long again. */
void *gully_allocate_unset(size_t count, size_t size, GullyError *error);

#endif
