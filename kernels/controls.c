/* Turns a terrain's rain, hardness, protect and guide layers into controls. */
#include "kernels/controls.h"
#include "core/hydrology/router.h"

/* Protection fades out over this share of the terrain's width, and at least a few cells. */
enum { FEATHERS_ACROSS = 20, LEAST_FEATHER_CELLS = 4 };

static float share(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

/* Lowers freedom until it rises no faster than 1 over the feather's width (Bellman 1958). */
static void limit_rise(const GullyGraph *graph, float *freedom, uint32_t *ring, uint8_t *queued) {
    const uint32_t count = graph->vertex_count;
    const double across = gully_face_width(graph->surface) / graph->surface->spacing;
    const float rate = (float)(1 / fmax(across / FEATHERS_ACROSS, LEAST_FEATHER_CELLS));
    uint64_t head = 0, tail = 0;
    for (uint32_t v = 0; v < count; v++) {
        queued[v] = freedom[v] < 1;
        if (queued[v]) ring[tail++] = v;
    }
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
            if (!queued[other]) ring[tail++ % count] = other;
            queued[other] = true;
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
            freedom[v] = gully_smoothstepf(freedom[v]);
    }
    gully_free(ring);
    gully_free(queued);
    return ok;
}

bool gully_find_freedom(const GullyTerrain *terrain, const GullyRun *run, float **freedom,
                        GullyError *error) {
    const float *protect = gully_terrain_layer(terrain, GULLY_LAYER_PROTECT);
    if (!protect) return true;
    const uint32_t count = terrain->surface->vertex_count;
    if (!(*freedom = gully_allocate(count, sizeof **freedom, error))) return false;
    for (uint32_t v = 0; v < count; v++) (*freedom)[v] = 1 - share(protect[v]);
    GullyGraph *graph = gully_graph_create(terrain->surface, run, error);
    const bool ok = graph && feather(graph, *freedom, error);
    gully_graph_destroy(graph);
    return ok;
}

bool gully_workspace_init(GullyWorkspace *workspace, const GullyJob *job, GullyError *error) {
    static const char *const names[GULLY_CONTROLS] = {[GULLY_CONTROL_RAIN] = GULLY_LAYER_RAIN,
                                                      [GULLY_CONTROL_SOFTNESS] =
                                                          GULLY_LAYER_HARDNESS,
                                                      [GULLY_CONTROL_GUIDE] = GULLY_LAYER_GUIDE};
    GullyTerrain *terrain = job->terrain;
    *workspace = (GullyWorkspace){.job = job, .terrain = terrain};
    if (!(workspace->graph = gully_graph_create(terrain->surface, &job->run, error))) return false;
    workspace->controls[GULLY_CONTROL_FREEDOM] = job->freedom;
    const uint32_t count = terrain->surface->vertex_count;
    for (GullyControl control = 0; control < GULLY_CONTROLS; control++) {
        const float *layer = names[control] ? gully_terrain_layer(terrain, names[control]) : NULL;
        if (!layer) continue;
        float *values = workspace->controls[control] = gully_allocate(count, sizeof *values, error);
        if (!values) return false;
        if (control == GULLY_CONTROL_RAIN) {
            const double mean = gully_mean_rain(terrain);
            for (uint32_t v = 0; mean > 0 && v < count; v++)
                values[v] = layer[v] > 0 ? (float)((double)layer[v] / mean) : 0;
        } else {
            for (uint32_t v = 0; v < count; v++)
                values[v] = control == GULLY_CONTROL_GUIDE ? share(layer[v]) : 1 - share(layer[v]);
        }
    }
    return true;
}

void gully_workspace_release(GullyWorkspace *workspace) {
    gully_graph_destroy(workspace->graph);
    for (GullyControl control = 0; control < GULLY_CONTROLS; control++)
        if (control != GULLY_CONTROL_FREEDOM) gully_free(workspace->controls[control]);
}
