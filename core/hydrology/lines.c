/* Rivers as lines. */
#include "core/hydrology/drainage.h"
#include <assert.h>

/* A reach starts wherever a river is not the continuation of one of its own order. */
static uint8_t *find_continuations(const GullyDrainage *drainage, const uint8_t *orders,
                                   uint32_t count, GullyError *error) {
    uint8_t *continues = gully_allocate(count, sizeof *continues, error);
    for (uint32_t v = 0; continues && v < count; v++) {
        const uint32_t receiver = drainage->receivers[v];
        if (orders[v] && orders[receiver] == orders[v]) continues[receiver] = true;
    }
    return continues;
}

/* Appends the reach that starts at `v`; before there is room, only counts. */
static void trace_reach(GullyRivers *rivers, const GullyDrainage *drainage,
                        const GullySurface *surface, const uint8_t *orders, uint32_t v) {
    GullyRiver river = {.first = rivers->vertex_count, .order = orders[v]};
    for (;; v = drainage->receivers[v]) {
        if (rivers->vertices) rivers->vertices[river.first + river.count] = v;
        river.count++;
        if (orders[v] != river.order || drainage->receivers[v] == v) break;
        if (!rivers->vertices) continue;
        river.flow = (double)drainage->flow[v];
        river.length += gully_length(gully_surface_offset(surface, v, drainage->receivers[v]));
    }
    if (rivers->rivers) rivers->rivers[rivers->count] = river;
    rivers->count++;
    rivers->vertex_count += river.count;
}

static void trace_reaches(GullyRivers *rivers, const GullyDrainage *drainage,
                          const GullySurface *surface, const uint8_t *orders,
                          const uint8_t *continues) {
    rivers->count = rivers->vertex_count = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (orders[v] && !continues[v] && drainage->receivers[v] != v)
            trace_reach(rivers, drainage, surface, orders, v);
}

GullyRivers *gully_rivers_trace(const GullyDrainage *drainage, const GullyTerrain *terrain,
                                GullyError *error) {
    assert(drainage && terrain);
    const GullySurface *surface = terrain->surface;
    uint8_t *orders = gully_river_orders(drainage, terrain, error);
    uint8_t *continues =
        orders ? find_continuations(drainage, orders, surface->vertex_count, error) : NULL;
    GullyRivers *rivers = continues ? gully_allocate(1, sizeof *rivers, error) : NULL;
    if (rivers) {
        trace_reaches(rivers, drainage, surface, orders, continues);
        if ((rivers->rivers = gully_allocate(rivers->count, sizeof(GullyRiver), error)) &&
            (rivers->vertices = gully_allocate(rivers->vertex_count, sizeof(uint32_t), error))) {
            trace_reaches(rivers, drainage, surface, orders, continues);
        } else {
            gully_rivers_destroy(rivers);
            rivers = NULL;
        }
    }
    gully_free(orders);
    gully_free(continues);
    return rivers;
}

void gully_rivers_destroy(GullyRivers *rivers) {
    if (!rivers) return;
    gully_free(rivers->rivers);
    gully_free(rivers->vertices);
    gully_free(rivers);
}
