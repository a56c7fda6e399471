#include "kernels/ledger.h"
#include "core/hydrology/router.h"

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
            net += volume;
            gross += fabs(volume);
            heights[v] = after[v];
            if (loose) loose[v] = loose[v] + rise > 0 ? loose[v] + rise : 0;
        }
        parts[part] = (GullyChange){(gross + net) / 2, (gross - net) / 2};
    }
    for (int32_t part = 0; part < PARTS; part++) {
        total.raised += parts[part].raised;
        total.lowered += parts[part].lowered;
    }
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
