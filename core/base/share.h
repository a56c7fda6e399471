#ifndef CORE_BASE_SHARE_H
#define CORE_BASE_SHARE_H

#include <gully/base.h>

/* Visits each of `count` items once. Every thread starts on its own run of them, and then helps the
 * others. So loops over the same ground keep it in the same core's cache, which OpenMP's dynamic
 * schedule does not, and uneven work is still shared, which its static one does not. */
typedef void GullyItemVisit(uint32_t item, void *job);
void gully_share_out(int32_t threads, uint32_t count, GullyItemVisit *visit, void *job);

#endif
