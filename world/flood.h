/* Flood fill over a surface. */
#ifndef WORLD_FLOOD_H
#define WORLD_FLOOD_H

#include <gully/surface.h>

/* Spreads from a vertex over those for which `visit` is true, and their neighbours, each once. */
typedef struct GullyFlood {
    const GullySurface *surface;
    uint32_t *stamps, *queue;
    uint32_t stamp;
} GullyFlood;

bool gully_flood_open(GullyFlood *flood, const GullySurface *surface, GullyError *error);
void gully_flood_close(GullyFlood *flood);
void gully_flood_from(GullyFlood *flood, uint32_t start, bool (*visit)(void *user, uint32_t vertex),
                      void *user);

#endif
