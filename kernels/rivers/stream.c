/* One step of rivers: implicit stream-power incision (Braun and Willett 2013), and deposition in
 * proportion to the load over the discharge (Davy and Lague 2009). */
#include "kernels/rivers/stream.h"
#include "kernels/rivers/channels.h"

typedef struct Volumes {
    double cut, dropped; /* metres times cells */
    double built;        /* without a load to do it */
} Volumes;

typedef struct Step {
    GullyGround *ground;
    const GullyStream *stream;
    Volumes volumes[GULLY_MAX_PARTS];
} Step;

/* What a river adds to the power on its floor, and to the grade where it is above the input. */
static const float planing = 3, high_grade = 0.1F;

/* From 0 at -1/2 to 1 at 1/2. Compilers turn a clamp to constants into branches, which these
 * loops cannot predict, so they do without. */
static float soft_step(float x) { return 0.5F * (fabsf(x + 0.5F) - fabsf(x - 0.5F) + 1); }

/* Ground goes on beyond the rim, at the gentlest slope that comes down to it. */
static float fall_beyond_rim(const GullyGround *ground, uint32_t v) {
    GullySpan span;
    gully_graph_vertex(ground->graph, v, &span);
    float gentlest = INFINITY;
    for (int32_t k = 0; k < span.degree; k++) {
        const uint32_t other = v + span.offsets[k];
        const float slope = (ground->heights[other] - ground->heights[v]) * span.closeness[k][0];
        if (ground->router->kinds[other] == GULLY_KIND_LAND && slope > 0)
            gentlest = gully_minf(gentlest, slope);
    }
    return isinf(gentlest) ? 0 : gentlest;
}

/* From the outlets up. Takes the rivers' power in `spare`, and leaves in `water` the level of each
 * bed, or of the lake over it. */
static void incise(const GullyRouter *router, int32_t part, void *job) {
    const GullyGround *ground = ((Step *)job)->ground;
    const uint32_t *restrict order = router->order, *restrict receivers = router->receivers;
    const float *restrict heights = ground->heights, *restrict closeness = router->closeness;
    const float *softness = ground->controls[GULLY_CONTROL_SOFTNESS];
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM], shore = ground->shore;
    const GullyStream step = *((Step *)job)->stream;
    const float grades[] = {high_grade * step.grade, step.grade};
    /* Once a vertex's power is used, its place holds how much further the valley's floor reaches.
     */
    float *restrict water = ground->water, *powers = ground->spare, *reaches = powers;
    for (uint32_t n = router->part_starts[part + 1]; n-- > router->part_starts[part];) {
        const uint32_t v = order[n], receiver = receivers[v];
        const float height = heights[v];
        const float size = sqrtf(ground->flow[v]);
        float power = powers[v], base = water[receiver], bank = 0;
        if (receiver == v) {
            const bool sinks = step.free_rim && router->kinds[v] == GULLY_KIND_RIM;
            base = sinks ? height - fall_beyond_rim(ground, v) : height;
        } else {
            const float distance = 1 / closeness[v];
            power *= closeness[v];
            bank = reaches[receiver] - distance;
            if (step.grade > 0) {
                base += distance * grades[base < step.input[v]] / (1 + step.flattening * size);
                power += planing * soft_step(bank);
            }
        }
        if (step.floor_width > 0) reaches[v] = gully_maxf(step.floor_width * size, bank);
        power *= gully_control(softness, v) * gully_control(freedom, v);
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
    const float *freedom = ground->controls[GULLY_CONTROL_FREEDOM], *activity = ground->activity;
    const float *restrict flow = ground->flow, *restrict levels = ground->water;
    float *restrict heights = ground->heights, *restrict loose = ground->loose;
    float *restrict load = ground->spare, *restrict ceiling = router.closeness;

    const GullyStream step = *((Step *)job)->stream;
    const float builds = step.grade > 0;
    Volumes volumes = {0};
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
        /* A hollow below the sea level is meant to be there, and stays as a lake. */
        const float built =
            builds * (float)(bed >= ground->shore) * in_lake * gully_control(activity, v);
        const float settled = bed + drop, after = heights[v] = bed + gully_maxf(drop, built);
        const float cut = (before - bed) * area, dropped = (settled - bed) * area;
        volumes.cut += (double)cut;
        volumes.dropped += (double)dropped;
        volumes.built += (double)((after - settled) * area);
        load[receiver] += load[v] + cut - gully_minf(dropped, load[v]);
        ceiling[receiver] = gully_minf(ceiling[receiver], gully_maxf(after, water));
        if (loose) loose[v] = gully_maxf(loose[v] - (before - bed), 0) + (after - bed);
    }
    ((Step *)job)->volumes[part] = volumes;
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
    for (int32_t part = 0; part < ground->router->part_count; part++) {
        const Volumes volumes = step.volumes[part];
        gully_book_transport(ground->ledger, graph, (GullyChange){volumes.dropped, volumes.cut});
        gully_book_reshaping(ground->ledger, graph, (GullyChange){.raised = volumes.built});
    }
    return true;
}
