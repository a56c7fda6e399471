#include "core/resample/voids.h"

void gully_flood_voids(GullyListNeighbours *list, const void *ground, uint32_t count, float *values,
                       uint32_t *queue) {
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

static int32_t list_neighbours(const void *surface, uint32_t vertex, uint32_t *neighbours) {
    return gully_surface_neighbours(surface, vertex, neighbours);
}

bool gully_fill_voids(const GullySurface *surface, float *values, GullyError *error) {
    uint32_t *queue = gully_allocate(surface->vertex_count, sizeof *queue, error);
    if (!queue) return false;
    gully_flood_voids(list_neighbours, surface, surface->vertex_count, values, queue);
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (isnan(values[v])) values[v] = 0;
    gully_free(queue);
    return true;
}
