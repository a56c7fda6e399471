/* One step of rivers: implicit stream-power incision (Braun and Willett 2013), and deposition in
 * proportion to the load over the discharge (Davy and Lague 2009). */
#include "kernels/rivers/stream.h"
#include "kernels/rivers/channels.h"

typedef struct Step {
    GullyGround *ground;
    const GullyStream *stream;
    GullyChange changes[GULLY_MAX_PARTS];
} Step;

/* From the outlets up. Takes the rivers' power in `spare`, and leaves in `water` the level of each
 * bed, or of the lake over it. */
static void incise(const GullyRouter *router, int32_t part, void *job) {
    const GullyGround *ground = ((Step *)job)->ground;
    const uint32_t *restrict order = router->order, *restrict receivers = router->receivers;
    const float *restrict heights = ground->heights, *restrict closeness = router->closeness;
    const float *softness = ground->controls[GULLY_CONTROL_SOFTNESS];
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM], shore = ground->shore;
    const float *restrict powers = ground->spare;
    float *restrict water = ground->water;
    for (uint32_t n = router->part_starts[part + 1]; n-- > router->part_starts[part];) {
        const uint32_t v = order[n], receiver = receivers[v];
        const float height = heights[v];
        if (receiver == v) {
            water[v] = height;
            continue;
        }
        const float base = water[receiver];
        const float power =
            powers[v] * closeness[v] * (gully_control(softness, v) * gully_control(freedom, v));
        const float lowest = gully_minf(gully_maxf(base, shore), height);
        const float bed = height - (height - lowest) * (power / (1 + power));
        water[v] = gully_maxf(gully_maxf(bed, lowest), base);
    }
}

/* From the sources down, which sets the heights. Loads go in `spare`, and the lowest donor's height
 * in the router's closeness. */
static void deposit(const GullyRouter *shared, int32_t part, void *job) {
    const GullyGround *ground = ((Step *)job)->ground;
    const GullyRouter router = *shared;
    const GullyGraph *graph = ground->graph;
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM];
    const float *restrict flow = ground->flow, *restrict levels = ground->water;
    float *restrict heights = ground->heights, *restrict loose = ground->loose;
    float *restrict load = ground->spare, *restrict ceiling = router.closeness;

    const GullyStream step = *((Step *)job)->stream;
    GullyChange change = {0};
    for (uint32_t n = router.part_starts[part]; n < router.part_starts[part + 1]; n++) {
        const uint32_t v = router.order[n], receiver = router.receivers[v];
        if (!gully_is_land(&router, v)) continue;
        const float area = gully_graph_area(graph, v), water = levels[v];
        const float before = heights[v], bed = gully_minf(before, water);
        /* A river stays below its donors, and a lake's floor below the lake. */
        const float in_river = gully_minf(step.settling * load[v] / gully_maxf(flow[v], area),
                                          0.5F * (ceiling[v] - bed));
        const float in_lake = step.silting * (water - bed);
        float drop = gully_minf(gully_maxf(in_river, in_lake), load[v] / area);
        drop *= (float)(receiver != v) * gully_control(freedom, v);
        const float after = heights[v] = bed + drop;
        const float cut = (before - bed) * area, dropped = (after - bed) * area;
        change.lowered += (double)cut;
        change.raised += (double)dropped;
        load[receiver] += load[v] + cut - gully_minf(dropped, load[v]);
        ceiling[receiver] = gully_minf(ceiling[receiver], gully_maxf(after, water));
        if (loose) loose[v] = gully_maxf(loose[v] - (before - bed), 0) + (after - bed);
    }
    ((Step *)job)->changes[part] = change;
}

static void clear_loads(const GullySpan *span, const void *job) {
    const GullyGround *ground = job;
    float *load = ground->spare + span->first, *ceiling = ground->router->closeness + span->first;
    for (int32_t i = 0; i < span->count; i++) {
        load[i] = 0;
        ceiling[i] = INFINITY;
    }
}

bool gully_stream_step(GullyGround *ground, const GullyStream *stream, GullyError *error) {
    static GullySpanVisit *const powers[] = GULLY_LANES_TABLE(gully_power_span);
    const GullyGraph *graph = ground->graph;
    if (!gully_ground_route(ground, stream->wander, error)) return false;
    gully_accumulate(ground->router, ground->controls[GULLY_CONTROL_RAIN], ground->flow);
    gully_graph_sweep(graph, powers[graph->isa], &(GullyPowerJob){ground, stream});
    Step step = {.ground = ground, .stream = stream};
    gully_walk_up(ground->router, incise, &step);
    gully_graph_sweep(graph, clear_loads, ground);
    gully_walk_down(ground->router, deposit, &step);
    for (int32_t part = 0; part < ground->router->part_count; part++)
        gully_book_transport(ground->ledger, graph, step.changes[part]);
    return true;
}
