#include "core/resample/voids.h"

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
