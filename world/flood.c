#include "world/flood.h"

bool gully_flood_open(GullyFlood *flood, const GullySurface *surface, GullyError *error) {
    *flood = (GullyFlood){.surface = surface};
    flood->stamps = gully_allocate(surface->vertex_count, sizeof *flood->stamps, error);
    flood->queue = gully_allocate(surface->vertex_count, sizeof *flood->queue, error);
    return flood->stamps && flood->queue;
}

void gully_flood_close(GullyFlood *flood) {
    gully_free(flood->stamps);
    gully_free(flood->queue);
}

void gully_flood_from(GullyFlood *flood, uint32_t start, bool (*visit)(void *user, uint32_t vertex),
                      void *user) {
    uint32_t end = 0;
    flood->stamps[start] = ++flood->stamp;
    flood->queue[end++] = start;
    for (uint32_t next = 0; next < end; next++) {
        if (!visit(user, flood->queue[next])) continue;
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const int32_t count =
            gully_surface_neighbours(flood->surface, flood->queue[next], neighbours);
        for (int32_t k = 0; k < count; k++) {
            if (flood->stamps[neighbours[k]] == flood->stamp) continue;
            flood->stamps[neighbours[k]] = flood->stamp;
            flood->queue[end++] = neighbours[k];
        }
    }
}
