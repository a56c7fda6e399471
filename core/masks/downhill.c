/* A vertex's load is a sum over its higher neighbours, in a fixed order, once those are known. Each
 * thread climbs from its own vertices to whichever are not. Two may settle the same vertex, and
 * then both write the same bits. */
#include "core/masks/downhill.h"
#include "core/base/array.h"

static const float UNKNOWN = -1;
/* Metres. A smaller drop is level, or a load divided by it could overflow. */
static const float LEAST_DROP = 1e-12F;

typedef struct Climb {
    const GullyGraph *graph;
    const float *heights, *gains;
    GullyDownhill result;
    uint32_t *stack;
    size_t depth, capacity;
} Climb;

static float read_shared(const float *place) {
    float value;
#pragma omp atomic read
    value = *place;
    return value;
}

static void write_shared(float *place, float value) {
    (void)value; /* GCC 12 does not count an atomic write as a use */
#pragma omp atomic write
    *place = value;
}

/* Settles the vertex on top of the stack, or else stacks the neighbours that it waits for. */
static void settle_top(Climb *climb) {
    const GullySurface *surface = climb->graph->surface;
    const uint32_t v = climb->stack[climb->depth - 1];
    const float height = climb->heights[v];
    GullySpan span;
    gully_graph_vertex(climb->graph, v, &span);
    size_t depth = climb->depth;
    float load = gully_graph_area(climb->graph, v) * climb->gains[v];
    float weights = 0;
    bool stops =
        !span.regular && surface->border == GULLY_BORDER_OPEN && gully_surface_on_rim(surface, v);
    for (int32_t k = 0; k < span.degree; k++) {
        const uint32_t other = v + span.offsets[k];
        const float rise = climb->heights[other] - height, closeness = span.closeness[k][0];
        const float weight = closeness * closeness * (fabsf(rise) > LEAST_DROP ? rise : 0);
        const float outflow = read_shared(&climb->result.outflows[other]);
        load += outflow * gully_maxf(weight, 0);
        weights -= gully_minf(weight, 0);
        stops |= isnan(rise);
        climb->stack[depth] = other;
        depth += (weight > 0) & (outflow == UNKNOWN);
    }
    if (depth > climb->depth) {
        climb->depth = depth;
        return;
    }
    load = isnan(height) ? 0 : gully_maxf(load, 0);
    write_shared(&climb->result.loads[v], load);
    write_shared(&climb->result.outflows[v], stops || weights == 0 ? 0 : load / weights);
    climb->depth--;
}

static bool settle(Climb *climb, uint32_t vertex) {
    for (bool first = true; first || climb->depth > 0; first = false) {
        uint32_t *stack =
            gully_array_reserve(climb->stack, &climb->capacity,
                                climb->depth + GULLY_MAX_NEIGHBOURS + 2, sizeof *stack, NULL);
        if (!stack) return false;
        climb->stack = stack;
        if (first) stack[climb->depth++] = vertex;
        if (read_shared(&climb->result.outflows[stack[climb->depth - 1]]) == UNKNOWN)
            settle_top(climb);
        else
            climb->depth--;
    }
    return true;
}

bool gully_carry_downhill(const GullyGraph *graph, const float *heights, const float *gains,
                          GullyDownhill result, GullyError *error) {
    const uint32_t count = graph->vertex_count;
    bool ok = true;
#pragma omp parallel num_threads(graph->threads) reduction(&& : ok)
    {
#pragma omp for
        for (uint32_t v = 0; v < count; v++) result.outflows[v] = UNKNOWN;
        Climb climb = {.graph = graph, .heights = heights, .gains = gains, .result = result};
#pragma omp for
        for (uint32_t v = 0; v < count; v++) ok = ok && settle(&climb, v);
        free(climb.stack);
    }
    return ok || GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory");
}
