/* A terrain's drainage, and the layers derived from it. */
#include "core/hydrology/drainage.h"
#include "core/base/memory.h"
#include "core/hydrology/router.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

const char *const gully_hydrology_layer_names[] = {GULLY_LAYER_FLOW, GULLY_LAYER_LAKE,
                                                   GULLY_LAYER_BASIN, GULLY_LAYER_ORDER, NULL};

static const char *const void_names[] = {"drain", "block", NULL};

static const GullyField fields[] = {
    GULLY_CHOICE(GullyHydrologySettings, voids, "voids", void_names, "what voids do to water"),
    GULLY_RANGE(GullyHydrologySettings, river_area, "river-area", REAL, 0, 1e12,
                "km² that a river drains at its source; 0 chooses from the surface"),
};
const GullySchema gully_hydrology_schema = {"hydrology", fields, GULLY_COUNT(fields)};

GullyHydrologySettings gully_hydrology_defaults(void) {
    return (GullyHydrologySettings){.voids = GULLY_VOIDS_DRAIN};
}

/* In cells. Rivers stay about as many on a finer grid, and are never hillside trickles. */
static double default_river_cells(const GullySurface *surface) {
    return fmax(surface->vertex_count / 4000.0, 30);
}

static bool drain(GullyDrainage *drainage, GullyRouter *router, const GullyTerrain *terrain,
                  const GullyHydrologySettings *settings, GullyError *error) {
    const GullySurface *surface = terrain->surface;
    const uint32_t count = surface->vertex_count;
    if (!(drainage->water = gully_allocate_unset(count, sizeof(float), error)) ||
        !(drainage->flow = gully_allocate_unset(count, sizeof(float), error)))
        return false;
    const GullySea sea = gully_terrain_sea(terrain);
    if (!gully_router_survey(router, &sea, settings->voids, drainage->water, error) ||
        !gully_route(router, drainage->water, (GullyWander){0}, error))
        return false;
    gully_fill(router, drainage->water);

    const float *rain = gully_terrain_layer(terrain, GULLY_LAYER_RAIN);
    const double mean_rain = gully_mean_rain(terrain);
    const double cell = surface->spacing * surface->spacing;
    const float scale = mean_rain > 0 ? (float)(cell / mean_rain) : 0;
    gully_accumulate(router, rain, drainage->flow);
#pragma omp parallel for num_threads(router->graph->threads)
    for (uint32_t v = 0; v < count; v++)
        drainage->flow[v] *= isnan(drainage->water[v]) ? NAN : scale;
    drainage->river_flow =
        settings->river_area > 0 ? 1e6 * settings->river_area : cell * default_river_cells(surface);

    uint32_t *order = drainage->order = router->order;
#pragma omp parallel for num_threads(router->graph->threads)
    for (uint32_t n = 0; n < count / 2; n++) {
        const uint32_t v = order[n];
        order[n] = order[count - 1 - n];
        order[count - 1 - n] = v;
    }
    drainage->receivers = router->receivers;
    router->order = router->receivers = NULL;
    return true;
}

double gully_drainage_bytes(const GullySurface *surface) {
    enum { BYTES_PER_VERTEX = 28 };
    return (double)BYTES_PER_VERTEX * surface->vertex_count;
}

GullyDrainage *gully_drainage_create(const GullyTerrain *terrain,
                                     const GullyHydrologySettings *settings, const GullyRun *run,
                                     GullyError *error) {
    assert(terrain);
    const GullyHydrologySettings chosen = settings ? *settings : gully_hydrology_defaults();
    if (!gully_schema_check(&gully_hydrology_schema, &chosen, error) ||
        !gully_run_check(run, error) || !gully_run_report(run, "routing", 0, error) ||
        !gully_require_memory(gully_drainage_bytes(terrain->surface), "routing", error))
        return NULL;
    GullyGraph *graph = gully_graph_create(terrain->surface, run, error);
    GullyRouter *router = graph ? gully_router_create(graph, false, error) : NULL;
    GullyDrainage *drainage = router ? gully_allocate(1, sizeof *drainage, error) : NULL;
    const bool ok = drainage && drain(drainage, router, terrain, &chosen, error) &&
                    gully_run_report(run, "routing", 1, error);
    gully_router_destroy(router);
    gully_graph_destroy(graph);
    if (ok) return drainage;
    gully_drainage_destroy(drainage);
    return NULL;
}

void gully_drainage_destroy(GullyDrainage *drainage) {
    if (!drainage) return;
    gully_free(drainage->receivers);
    gully_free(drainage->order);
    gully_free(drainage->water);
    gully_free(drainage->flow);
    gully_free(drainage);
}

uint32_t gully_drainage_outlet(const GullyDrainage *drainage, uint32_t vertex) {
    while (drainage->receivers[vertex] != vertex) vertex = drainage->receivers[vertex];
    return vertex;
}

/* ---- Layers ---- */

typedef struct Mouth {
    double area;
    uint32_t vertex;
} Mouth;

static int largest_first(const void *left, const void *right) {
    const Mouth *a = left, *b = right;
    if (a->area != b->area) return a->area > b->area ? -1 : 1;
    return a->vertex < b->vertex ? -1 : 1;
}

static bool number_basins(const GullyDrainage *drainage, const GullyTerrain *terrain, float *values,
                          GullyError *error) {
    const uint32_t count = terrain->surface->vertex_count, *receivers = drainage->receivers;
    const GullySea sea = gully_terrain_sea(terrain);
    for (uint32_t v = 0; v < count; v++) {
        const bool dry = !isnan(terrain->heights[v]) && !gully_is_sea(&sea, v);
        values[v] = dry ? (float)gully_surface_area(terrain->surface, v) : 0;
    }
    uint32_t mouth_count = 0;
    for (uint32_t n = count; n-- > 0;) {
        const uint32_t v = drainage->order[n];
        if (receivers[v] != v)
            values[receivers[v]] += values[v];
        else
            mouth_count += values[v] > 0;
    }
    Mouth *mouths = gully_allocate(mouth_count, sizeof *mouths, error);
    if (!mouths) return false;
    for (uint32_t v = 0, n = 0; v < count; v++)
        if (receivers[v] == v && values[v] > 0) mouths[n++] = (Mouth){(double)values[v], v};
    qsort(mouths, mouth_count, sizeof *mouths, largest_first);
    for (uint32_t n = 0; n < mouth_count; n++) values[mouths[n].vertex] = (float)(n + 1);
    gully_free(mouths);
    for (uint32_t n = 0; n < count; n++)
        values[drainage->order[n]] = values[receivers[drainage->order[n]]];
    return true;
}

uint8_t *gully_river_orders(const GullyDrainage *drainage, const GullyTerrain *terrain,
                            GullyError *error) {
    /* Until its turn, a vertex holds its donors' highest order, and whether two have it. */
    enum { TIED = 0x80 };
    const uint32_t count = terrain->surface->vertex_count;
    uint8_t *orders = gully_allocate(count, sizeof *orders, error);
    for (uint32_t n = count; orders && n-- > 0;) {
        const uint32_t v = drainage->order[n], receiver = drainage->receivers[v];
        if (!((double)drainage->flow[v] >= drainage->river_flow)) continue;
        const uint8_t order =
            orders[v] & TIED ? (uint8_t)(orders[v] - TIED + 1) : (uint8_t)gully_maxi(orders[v], 1);
        orders[v] = order;
        if (receiver == v) continue;
        if (order == orders[receiver] % TIED) orders[receiver] |= TIED;
        if (order > orders[receiver] % TIED) orders[receiver] = order;
    }
    return orders;
}

static bool derive(const GullyDrainage *drainage, const GullyTerrain *terrain, const char *name,
                   float *values, GullyError *error) {
    const uint32_t count = terrain->surface->vertex_count;
    if (strcmp(name, GULLY_LAYER_BASIN) == 0)
        return number_basins(drainage, terrain, values, error);
    if (strcmp(name, GULLY_LAYER_FLOW) == 0) {
        memcpy(values, drainage->flow, count * sizeof *values);
    } else if (strcmp(name, GULLY_LAYER_LAKE) == 0) {
        for (uint32_t v = 0; v < count; v++) values[v] = drainage->water[v] - terrain->heights[v];
    } else {
        uint8_t *orders = gully_river_orders(drainage, terrain, error);
        if (!orders) return false;
        for (uint32_t v = 0; v < count; v++) values[v] = orders[v];
        gully_free(orders);
    }
    return true;
}

bool gully_is_hydrology_layer(const char *name) {
    for (const char *const *known = gully_hydrology_layer_names; *known; known++)
        if (strcmp(name, *known) == 0) return true;
    return false;
}

static bool check_name(const char *name, GullyError *error) {
    return gully_is_hydrology_layer(name) ||
           GULLY_FAIL(error, GULLY_INVALID,
                      "hydrology has no layer '%s'; it has flow, lake, basin and order", name);
}

bool gully_drainage_layer(const GullyDrainage *drainage, const GullyTerrain *terrain,
                          const char *name, float *values, GullyError *error) {
    assert(drainage && terrain && name && values);
    if (!check_name(name, error) || !derive(drainage, terrain, name, values, error)) return false;
    const GullySea sea = gully_terrain_sea(terrain);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        if (gully_is_sea(&sea, v)) values[v] = 0;
        if (isnan(terrain->heights[v])) values[v] = NAN;
    }
    return true;
}

bool gully_hydrology_add_layers(GullyTerrain *terrain, const char *name,
                                const GullyHydrologySettings *settings, const GullyRun *run,
                                GullyError *error) {
    if (name && !check_name(name, error)) return false;
    GullyDrainage *drainage = gully_drainage_create(terrain, settings, run, error);
    const char *const only[] = {name, NULL};
    bool ok = drainage != NULL;
    for (const char *const *next = name ? only : gully_hydrology_layer_names; ok && *next; next++) {
        float *values = gully_terrain_add_layer(terrain, *next, error);
        ok = values && gully_drainage_layer(drainage, terrain, *next, values, error);
    }
    gully_drainage_destroy(drainage);
    return ok;
}

bool gully_hydrology_refresh(GullyTerrain *terrain, const GullyHydrologySettings *settings,
                             const GullyRun *run, GullyError *error) {
    GullyDrainage *drainage = NULL;
    bool ok = true;
    for (const char *const *name = gully_hydrology_layer_names; *name; name++) {
        float *values = gully_terrain_layer(terrain, *name);
        if (!values) continue;
        if (ok && !drainage) drainage = gully_drainage_create(terrain, settings, run, error);
        ok = ok && drainage && gully_drainage_layer(drainage, terrain, *name, values, error);
        if (!ok) gully_terrain_remove_layer(terrain, *name);
    }
    gully_drainage_destroy(drainage);
    return ok;
}
