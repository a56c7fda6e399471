/* One step of rivers: implicit stream-power incision (Braun and Willett 2013), and deposition in
 * proportion to the load over the discharge (Davy and Lague 2009). */
#include "pipeline/landscape/stencils.h"

/* What a river adds to the power on its floor, and to the grade where it is above the input. */
static const float planing = 3, high_grade = 0.1F;

/* Ground goes on beyond the rim, at the gentlest slope that comes down to it. */
static float fall_beyond_rim(const GullyGround *ground, uint32_t v) {
    GullySpan span;
    gully_graph_vertex(ground->graph, v, &span);
    float gentlest = INFINITY;
    for (int32_t k = 0; k < span.degree; k++) {
        const uint32_t other = v + span.offsets[k];
        const float slope = (ground->heights[other] - ground->heights[v]) * span.closeness[k][0];
        if (ground->router->kinds[other] == GULLY_KIND_LAND && slope > 0)
            gentlest = gully_lesser(gentlest, slope);
    }
    return isinf(gentlest) ? 0 : gentlest;
}

/* From the outlets up. Takes the rivers' power in `spare`, and leaves in `water` the level of each
 * bed, or of the lake over it. */
static void incise(GullyGround *ground, const GullyStream *stream) {
    const GullyRouter *router = ground->router;
    const uint32_t *restrict order = router->order, *restrict receivers = router->receivers;
    const float *restrict heights = ground->heights, *restrict closeness = router->closeness;
    const float *softness = ground->controls[GULLY_CONTROL_SOFTNESS];
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM], shore = ground->shore;
    const GullyStream step = *stream;
    /* Once a vertex's power is used, its place holds how much further the valley's floor reaches.
     */
    float *restrict water = ground->water, *powers = ground->spare, *reaches = powers;
    for (uint32_t n = ground->graph->vertex_count; n-- > 0;) {
        const uint32_t v = order[n], receiver = receivers[v];
        const float height = heights[v];
        float power = powers[v], base = water[receiver], bank = 0;
        if (receiver == v) {
            const bool sinks = step.free_rim && router->kinds[v] == GULLY_KIND_RIM;
            base = sinks ? height - fall_beyond_rim(ground, v) : height;
        } else {
            const float distance = 1 / closeness[v];
            power *= closeness[v];
            bank = reaches[receiver] - distance;
            if (step.grade > 0) {
                base += step.grade * distance * (base < step.input[v] ? 1 : high_grade);
                power += planing * gully_clampf(bank + 0.5F, 0, 1);
            }
        }
        if (step.floor_width > 0)
            reaches[v] = gully_greater(step.floor_width * sqrtf(ground->flow[v]), bank);
        power *= gully_control(softness, v) * gully_control(freedom, v);
        const float cut =
            gully_greater(height - gully_greater(base, shore), 0) * power / (1 + power);
        water[v] = gully_greater(gully_greater(height - cut, gully_lesser(height, shore)), base);
    }
}

typedef struct Volumes {
    double cut, dropped; /* metres times cells */
    double built;        /* without a load to do it */
} Volumes;

/* From the sources down, which sets the heights. */
static Volumes deposit(GullyGround *ground, const GullyStream *stream) {
    const GullyRouter router = *ground->router;
    const GullyGraph *graph = ground->graph;
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM], *activity = ground->activity;
    const float *restrict flow = ground->flow, *restrict levels = ground->water;
    float *restrict heights = ground->heights, *restrict loose = ground->loose;
    float *restrict load = ground->spare, *restrict ceiling = router.closeness;
    const uint32_t count = graph->vertex_count;
    for (uint32_t v = 0; v < count; v++) load[v] = 0, ceiling[v] = INFINITY;
    const GullyStream step = *stream;
    Volumes volumes = {0};
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t v = router.order[n], receiver = router.receivers[v];
        if (!gully_is_land(&router, v)) continue;
        const float area = gully_graph_area(graph, v), water = levels[v];
        const float before = heights[v], bed = gully_lesser(before, water);
        /* A river stays below its donors, and a lake's floor below the lake. */
        const float in_river = gully_lesser(step.settling * load[v] / gully_greater(flow[v], area),
                                            0.5F * (ceiling[v] - bed));
        const float in_lake = step.silting * (water - bed);
        float drop = gully_lesser(gully_greater(in_river, in_lake), load[v] / area);
        drop = receiver == v ? 0 : drop * gully_control(freedom, v);
        const float built = step.grade > 0 ? in_lake * gully_control(activity, v) : 0;
        const float settled = bed + drop, after = heights[v] = bed + gully_greater(drop, built);
        const float cut = (before - bed) * area, dropped = (settled - bed) * area;
        volumes.cut += (double)cut, volumes.dropped += (double)dropped;
        volumes.built += (double)((after - settled) * area);
        load[receiver] += gully_greater(load[v] + cut - dropped, 0);
        ceiling[receiver] = gully_lesser(ceiling[receiver], gully_greater(after, water));
        if (loose) loose[v] = gully_greater(loose[v] - (before - bed), 0) + (after - bed);
    }
    return volumes;
}

bool gully_stream_step(GullyGround *ground, const GullyStream *stream, GullyError *error) {
    static GullySpanVisit *const powers[] = GULLY_LANES_TABLE(gully_power_span);
    const GullyGraph *graph = ground->graph;
    if (!gully_ground_route(ground, stream->wander, error)) return false;
    gully_accumulate(ground->router, ground->controls[GULLY_CONTROL_RAIN], ground->flow);
    gully_graph_sweep(graph, powers[graph->isa], &(GullyPowerJob){ground, stream});
    incise(ground, stream);
    const Volumes volumes = deposit(ground, stream);
    gully_book_transport(ground->ledger, graph, (GullyChange){volumes.dropped, volumes.cut});
    gully_book_reshaping(ground->ledger, graph, (GullyChange){.raised = volumes.built});
    return true;
}
