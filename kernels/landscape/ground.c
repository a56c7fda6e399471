#include "kernels/landscape/ground.h"

bool gully_ground_init(GullyGround *ground, const GullyGraph *graph, GullyError *error) {
    *ground = (GullyGround){.graph = graph};
    float **arrays[] = {&ground->heights, &ground->flow, &ground->water, &ground->spare};
    for (size_t k = 0; k < GULLY_COUNT(arrays); k++)
        if (!(*arrays[k] = gully_allocate(graph->vertex_count, sizeof(float), error))) return false;
    if (!(ground->router = gully_router_create(graph, true, error))) return false;
    ground->router->land_only = true;
    return true;
}

void gully_ground_survey(GullyGround *ground, const GullySea *sea, GullyVoids voids) {
    gully_router_survey(ground->router, sea, voids, ground->heights);
    /* The margin above a sea level of 0 is no subnormal number, as those are slow. */
    ground->shore = fmaxf(nextafterf(sea->level, INFINITY), sea->level + 1e-6F);
}

void gully_ground_release(GullyGround *ground) {
    gully_router_destroy(ground->router);
    gully_free(ground->heights);
    gully_free(ground->flow);
    gully_free(ground->water);
    gully_free(ground->spare);
    gully_free(ground->activity);
    *ground = (GullyGround){0};
}

GullyChange gully_adopt(const GullyGraph *graph, const uint8_t *kinds, const float *after,
                        float *heights, float *loose) {
    /* A fixed number of parts gives the same sums on any number of threads. */
    enum { PARTS = 64 };
    GullyChange parts[PARTS], total = {0};
#pragma omp parallel for num_threads(graph->threads)
    for (uint64_t part = 0; part < PARTS; part++) {
        const uint32_t end = (uint32_t)((part + 1) * graph->vertex_count / PARTS);
        double net = 0, gross = 0;
        for (uint32_t v = (uint32_t)(part * graph->vertex_count / PARTS); v < end; v++) {
            if (kinds ? kinds[v] > GULLY_KIND_RIM : isnan(heights[v])) continue;
            const float rise = after[v] - heights[v];
            const double volume = (double)(rise * gully_graph_area(graph, v));
            net += volume, gross += fabs(volume);
            heights[v] = after[v];
            if (loose) loose[v] = loose[v] + rise > 0 ? loose[v] + rise : 0;
        }
        parts[part] = (GullyChange){(gross + net) / 2, (gross - net) / 2};
    }
    for (int32_t part = 0; part < PARTS; part++)
        total.raised += parts[part].raised, total.lowered += parts[part].lowered;
    return total;
}

static double cell_area(const GullyGraph *graph) {
    return graph->surface->spacing * graph->surface->spacing;
}

void gully_book_transport(GullyLedger *ledger, const GullyGraph *graph, GullyChange change) {
    ledger->eroded += change.lowered * cell_area(graph);
    ledger->deposited += change.raised * cell_area(graph);
    ledger->carried += (change.lowered - change.raised) * cell_area(graph);
}

void gully_book_reshaping(GullyLedger *ledger, const GullyGraph *graph, GullyChange change) {
    gully_book_transport(ledger, graph, (GullyChange){.lowered = change.lowered});
    ledger->uplifted += change.raised * cell_area(graph);
}

void gully_ground_transport(GullyGround *ground, const float *after) {
    gully_book_transport(
        ground->ledger, ground->graph,
        gully_adopt(ground->graph, ground->router->kinds, after, ground->heights, ground->loose));
}

void gully_ground_reshape(GullyGround *ground, const float *after) {
    gully_book_reshaping(
        ground->ledger, ground->graph,
        gully_adopt(ground->graph, ground->router->kinds, after, ground->heights, NULL));
}
