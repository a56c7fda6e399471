/* Fills voids, on anything that has neighbours. */
#ifndef CORE_RESAMPLE_VOIDS_H
#define CORE_RESAMPLE_VOIDS_H

#include <gully/resample.h>

typedef int32_t GullyListNeighbours(const void *ground, uint32_t vertex, uint32_t *neighbours);

/* From their edges inwards, voids take the mean of their neighbours. `queue` holds every vertex. */
void gully_flood_voids(GullyListNeighbours *list, const void *ground, uint32_t count, float *values,
                       uint32_t *queue);

#endif
