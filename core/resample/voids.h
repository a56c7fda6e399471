/* Fills voids, on anything that has neighbours. */
#ifndef CORE_RESAMPLE_VOIDS_H
#define CORE_RESAMPLE_VOIDS_H

#include <gully/resample.h>

typedef int32_t GullyListNeighbours(const void *ground, uint32_t vertex, uint32_t *neighbours);

/* From their edges inwards, voids take the mean of their neighbours. `queue` holds every vertex.
 * It is inline so that `list` can be. */
static inline void gully_flood_voids(GullyListNeighbours *list, const void *ground, uint32_t count,
                                     float *values, uint32_t *queue) {
    uint32_t end = 0, near[GULLY_MAX_NEIGHBOURS];
    /* An infinity marks a void that is waiting in the queue. */
    for (uint32_t v = 0; v < count; v++) {
        if (!isnan(values[v])) continue;
        for (int32_t k = list(ground, v, near); k-- > 0;)
            if (isfinite(values[near[k]])) values[v] = INFINITY;
        if (isinf(values[v])) queue[end++] = v;
    }
    for (uint32_t next = 0; next < end; next++) {
        float sum = 0, known = 0;
        for (int32_t k = 0, degree = list(ground, queue[next], near); k < degree; k++) {
            if (isnan(values[near[k]])) values[queue[end++] = near[k]] = INFINITY;
            if (isinf(values[near[k]])) continue;
            sum += values[near[k]];
            known++;
        }
        values[queue[next]] = sum / known;
    }
}

#endif
