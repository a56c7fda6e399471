/* Turns a terrain's rain, hardness, protect and guide layers into controls. */
#include "kernels/landscape/ground.h"

/* Protection fades out over this share of the terrain's width, and at least a few cells. */
enum { FEATHERS_ACROSS = 20, LEAST_FEATHER_CELLS = 4 };

static float share(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

/* Lowers freedom until it rises no faster than 1 over the feather's width (Bellman 1958). */
static void limit_rise(const GullyGraph *graph, float *freedom, uint32_t *ring, uint8_t *queued) {
    const uint32_t count = graph->vertex_count;
    const double across = gully_face_width(graph->surface) / graph->surface->spacing;
    const float rate = (float)(1 / fmax(across / FEATHERS_ACROSS, LEAST_FEATHER_CELLS));
    uint64_t head = 0, tail = 0;
    for (uint32_t v = 0; v < count; v++)
        if (freedom[v] < 1) ring[tail++] = v, queued[v] = true;
    for (; head < tail; head++) {
        const uint32_t v = ring[head % count];
        queued[v] = false;
        GullySpan span;
        gully_graph_vertex(graph, v, &span);
        for (int32_t k = 0; k < span.degree; k++) {
            const uint32_t other = v + span.offsets[k];
            const float most = freedom[v] + rate / span.closeness[k][0];
            /* Tiny gains are passed over, or they would ripple on for many rounds. */
            if (freedom[other] <= most + 0.01F * rate) continue;
            freedom[other] = most;
            if (!queued[other]) ring[tail++ % count] = other, queued[other] = true;
        }
    }
}

static bool feather(const GullyGraph *graph, float *freedom, GullyError *error) {
    uint32_t *ring = gully_allocate(graph->vertex_count, sizeof *ring, error);
    uint8_t *queued = ring ? gully_allocate(graph->vertex_count, sizeof *queued, error) : NULL;
    const bool ok = queued != NULL;
    if (ok) {
        limit_rise(graph, freedom, ring, queued);
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            freedom[v] = freedom[v] * freedom[v] * (3 - 2 * freedom[v]);
    }
    gully_free(ring);
    gully_free(queued);
    return ok;
}

bool gully_read_controls(GullyErosion *erosion, GullyError *error) {
    static const char *const names[GULLY_CONTROLS] = {GULLY_LAYER_RAIN, GULLY_LAYER_HARDNESS,
                                                      GULLY_LAYER_PROTECT, GULLY_LAYER_GUIDE};
    const uint32_t count = erosion->graph->vertex_count;
    for (GullyControl control = 0; control < GULLY_CONTROLS; control++) {
        const float *layer = gully_terrain_layer(erosion->terrain, names[control]);
        if (!layer) continue;
        float *values = erosion->controls[control] = gully_allocate(count, sizeof *values, error);
        if (!values) return false;
        if (control == GULLY_CONTROL_RAIN) {
            const double mean = gully_mean_rain(erosion->terrain);
            for (uint32_t v = 0; mean > 0 && v < count; v++)
                values[v] = layer[v] > 0 ? (float)((double)layer[v] / mean) : 0;
        } else {
            for (uint32_t v = 0; v < count; v++)
                values[v] = control == GULLY_CONTROL_GUIDE ? share(layer[v]) : 1 - share(layer[v]);
        }
        if (control == GULLY_CONTROL_FREEDOM && !feather(erosion->graph, values, error))
            return false;
    }
    return true;
}
