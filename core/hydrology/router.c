#include "core/hydrology/router.h"
#include "core/base/memory.h"
#include "core/hydrology/descent.h"
#include "core/hydrology/flats.h"
#include "core/hydrology/pits.h"
#include "core/hydrology/voids.h"
#include <stdlib.h>

enum { LEAST_BAND = 1 << 16 };

GullyRouter *gully_router_create(const GullyGraph *graph, bool with_closeness, GullyError *error) {
    GullyRouter *router = gully_allocate(1, sizeof *router, error);
    if (!router) return NULL;
    const size_t count = graph->vertex_count;
    router->graph = graph;
    router->band_count = gully_clampi((int32_t)(count / LEAST_BAND), 1, GULLY_MAX_BANDS);
    if ((router->kinds = gully_allocate(count, 1, error)) &&
        (router->marks = gully_allocate_unset(count, 1, error)) &&
        (router->receivers = gully_allocate_unset(count, sizeof(uint32_t), error)) &&
        (router->order = gully_allocate_unset(count, sizeof(uint32_t), error)) &&
        (!with_closeness || (router->closeness = gully_allocate(count, sizeof(float), error))))
        return router;
    gully_router_destroy(router);
    return NULL;
}

void gully_router_destroy(GullyRouter *router) {
    if (!router) return;
    free(router->shores);
    gully_free(router->kinds);
    gully_free(router->marks);
    gully_free(router->receivers);
    gully_free(router->order);
    gully_free(router->closeness);
    gully_free(router);
}

static void survey_band(GullySea sea, GullyBand band, uint8_t *restrict kinds,
                        float *restrict surface) {
    for (uint32_t v = band.first; v < band.end; v++) {
        const float height = sea.heights[v];
        const bool wet = gully_is_sea(&sea, v);
        kinds[v] = isnan(height) ? GULLY_KIND_VOID : wet ? GULLY_KIND_SEA : GULLY_KIND_LAND;
        surface[v] = wet && height < sea.level ? sea.level : height;
    }
}

bool gully_router_survey(GullyRouter *router, const GullySea *sea, GullyVoids voids, float *surface,
                         GullyError *error) {
    const GullyGraph *graph = router->graph;
    uint8_t *kinds = router->kinds;
#pragma omp parallel for num_threads(graph->threads)
    for (int32_t band = 0; band < router->band_count; band++)
        survey_band(*sea, gully_band(router, band), kinds, surface);
    router->shore_count = 0;
    if (voids == GULLY_VOIDS_DRAIN && !gully_classify_voids(router, error)) return false;
    if (graph->surface->radius > 0 || graph->surface->border != GULLY_BORDER_OPEN) return true;
    for (uint32_t n = 0; n < graph->irregular_count; n++) {
        const uint32_t v = graph->irregular[n];
        if (kinds[v] == GULLY_KIND_LAND && gully_surface_on_rim(graph->surface, v))
            kinds[v] = GULLY_KIND_RIM;
    }
    return true;
}

bool gully_route(GullyRouter *router, const float *surface, GullyWander wander, GullyError *error) {
    static GullySpanVisit *const descents[] = GULLY_LANES_TABLE(gully_descend_span);
    const GullyGraph *graph = router->graph;
    gully_graph_sweep(graph, descents[graph->isa], &(GullyDescentJob){router, surface, wander});
    gully_drain_flats(router, surface, wander.seed);
    return gully_drain_pits(router, surface, error) && gully_sort_downhill(router, error);
}

typedef struct RainJob {
    const uint8_t *kinds;
    const float *rain;
    float *flow;
} RainJob;

static void rain_on_span(const GullySpan *span, const void *untyped) {
    const RainJob *job = untyped;
    const uint8_t *restrict kinds = job->kinds + span->first;
    const float *restrict portion = span->portion, portions = span->portions;
    float *restrict flow = job->flow + span->first;
    for (int32_t i = 0; i < span->count; i++)
        flow[i] = portion[i] * (kinds[i] <= GULLY_KIND_RIM ? portions : 0);
    if (!job->rain) return;
    const float *restrict rain = job->rain + span->first;
    for (int32_t i = 0; i < span->count; i++) flow[i] *= rain[i] > 0 ? rain[i] : 0;
}

static void accumulate_part(const GullyRouter *router, int32_t part, void *job) {
    float *flow = job;
    for (uint32_t n = router->part_starts[part]; n < router->part_starts[part + 1]; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        flow[receiver] += flow[v] * (float)(receiver != v);
    }
}

void gully_accumulate(const GullyRouter *router, const float *rain, float *flow) {
    gully_graph_sweep(router->graph, rain_on_span, &(RainJob){router->kinds, rain, flow});
    gully_walk_down(router, accumulate_part, flow);
}

static void fill_part(const GullyRouter *router, int32_t part, void *job) {
    float *surface = job;
    for (uint32_t n = router->part_starts[part + 1]; n-- > router->part_starts[part];) {
        const uint32_t v = router->order[n];
        const float below = surface[router->receivers[v]];
        surface[v] = below > surface[v] ? below : surface[v];
    }
}

void gully_fill(const GullyRouter *router, float *surface) {
    gully_walk_up(router, fill_part, surface);
}

double gully_mean_rain(const GullyTerrain *terrain) {
    const float *rain = gully_terrain_layer(terrain, GULLY_LAYER_RAIN);
    if (!rain) return 1;
    const GullySea sea = gully_terrain_sea(terrain);
    double sum = 0, total = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        if (isnan(terrain->heights[v]) || gully_is_sea(&sea, v)) continue;
        const double area = gully_surface_area(terrain->surface, v);
        sum += rain[v] > 0 ? area * (double)rain[v] : 0;
        total += area;
    }
    return total > 0 ? sum / total : 0;
}
