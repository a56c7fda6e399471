/* Bare rock retreats where it is steeper than the angle of repose, and its scree buries and shields
 * the rock below (Fisher 1866). Scree runs down every link in proportion to the drop, as fast as
 * the slope exceeds that angle. The slope is the steepest within the facets between the links
 * (Tarboton 1997); the links' own slopes would leave pyramids.
 *
 * Such sliding is diffusion, whose passes grow with the square of an apron's length. So slopes are
 * measured on a surface that lags behind the scree. That acts as momentum, and lets a pass move
 * several times as much. */
#include "kernels/talus/scree.h"
#include "core/surface/span_lanes.h"

/* Slopes this little over the limit stand, so that sliding comes to an end. */
static const float slack = 0.005F;
/* Of the drop across a cell at repose: scree that is too thin to slide, and a lag that is made up
 * at once. Both would otherwise dwindle for ever. */
static const float least_scree = 1e-5F, least_lag = 5e-4F;

enum { MOST_LINKS = LANES == 1 ? (int32_t)GULLY_MAX_NEIGHBOURS : GULLY_GRID_DEGREE };

/* The compiler makes a version for each. */
typedef enum Grid { RECTANGULAR, CURVED, IRREGULAR } Grid;

/* Up to LANES vertices of a span, and their links. */
typedef struct Lanes {
    Grid grid;
    int32_t degree, count;
    uint32_t first;
    ptrdiff_t offsets[MOST_LINKS];
    const GullySpan *span;
    GullySpanLinks links;
    VFloat closeness[MOST_LINKS], weights[MOST_LINKS];
    VFloat cosines[MOST_LINKS], cosecants_squared[MOST_LINKS];
    VFloat per_area;
} Lanes;

GULLY_LANES_INLINE VFloat link_values(const Lanes *lanes, const float *values, int32_t at) {
    return lanes->grid == CURVED ? vf_load(values + at) : vf_set(*values);
}

GULLY_LANES_INLINE void load_links(Lanes *lanes) {
    const GullySpan *span = lanes->span;
    const GullySpanLinks links = lanes->links;
    const int32_t at = (int32_t)(lanes->first - span->first);
    const VFloat one = vf_set(1);
#pragma GCC unroll 8
    for (int32_t k = 0; k < lanes->degree; k++) {
        const VFloat cosine = link_values(lanes, links.cosines + (size_t)k * links.stride, at);
        lanes->closeness[k] = link_values(lanes, span->closeness[k], at);
        lanes->weights[k] = link_values(lanes, links.weights + (size_t)k * links.stride, at);
        lanes->cosines[k] = cosine;
        lanes->cosecants_squared[k] = vf_div(one, vf_sub(one, vf_mul(cosine, cosine)));
    }
    lanes->per_area =
        vf_div(one, vf_mul(link_values(lanes, span->portion, at), vf_set(span->portions)));
}

/* From an array that this stage writes, so that another thread may own what lies past the lanes. */
GULLY_LANES_INLINE VFloat load_own(const Lanes *lanes, const float *values) {
    if (lanes->count == LANES) return vf_load(values + lanes->first);
    float spare[LANES];
    for (int32_t i = 0; i < LANES; i++)
        spare[i] = i < lanes->count ? values[lanes->first + (uint32_t)i] : 0;
    return vf_load(spare);
}

GULLY_LANES_INLINE void store_own(const Lanes *lanes, float *values, VFloat value) {
    const GullySpan run = {.first = lanes->first, .count = lanes->count};
    span_store(&run, values, 0, value);
}

GULLY_LANES_INLINE VFloat neighbours(const Lanes *lanes, const float *values, int32_t k) {
    return vf_load(values + lanes->first + lanes->offsets[k]);
}

/* NaN beside a void. */
GULLY_LANES_INLINE VFloat drop_to(const Lanes *lanes, const GullyScreeStage *stage, int32_t k) {
    const VFloat drop = vf_sub(vf_load(stage->ground.surface + lanes->first),
                               neighbours(lanes, stage->ground.surface, k));
    if (!stage->ground.freedom) return drop;
    return vf_mul(drop, vf_min(vf_load(stage->ground.freedom + lanes->first),
                               neighbours(lanes, stage->ground.freedom, k)));
}

/* The square of the steepest descent within facet k, from the slopes of its two links. */
GULLY_LANES_INLINE VFloat facet_slope_squared(const Lanes *lanes, int32_t k, VFloat a, VFloat b) {
    const VFloat zero = vf_set(0);
    const VFloat along = lanes->grid == IRREGULAR ? vf_max(vf_max(a, b), zero) : vf_max(a, b);
    const VFloat across = vf_max(vf_sub(vf_min(a, b), vf_mul(along, lanes->cosines[k])), zero);
    return vf_mul_add(vf_mul(across, across), lanes->cosecants_squared[k], vf_mul(along, along));
}

typedef struct Descent {
    VFloat slope, per_slope; /* the steepest in any direction, and 1 over it */
    VFloat thinning;         /* the metres shed at a mobility of 1, which is a mean of the drops */
} Descent;

GULLY_LANES_INLINE Descent descend(const Lanes *lanes, const GullyScreeStage *stage) {
    const VFloat zero = vf_set(0), no_way_down = vf_set(-1e18F);
    const int32_t degree = lanes->degree;
    VFloat slopes[MOST_LINKS], outflow = zero, squared = zero;
#pragma GCC unroll 8
    for (int32_t k = 0; k < degree; k++) {
        const VFloat drop = drop_to(lanes, stage, k), fall = vf_max(drop, zero);
        /* A link that rises matters only to an obtuse facet, which charts do not have. */
        slopes[k] = vf_mul(lanes->grid == IRREGULAR ? vf_max(drop, no_way_down) : fall,
                           lanes->closeness[k]);
        outflow = vf_mul_add(fall, lanes->weights[k], outflow);
    }
    /* Among rectangles, the two facets beside an axis are mirror images, and are taken together. */
#pragma GCC unroll 8
    for (int32_t k = 0; k < degree; k += lanes->grid == RECTANGULAR ? 2 : 1) {
        VFloat beside =
            slopes[lanes->grid == IRREGULAR ? lanes->links.successors[k] : (k + 1) % degree];
        if (lanes->grid == RECTANGULAR) beside = vf_max(beside, slopes[(k + degree - 1) % degree]);
        squared = vf_max(facet_slope_squared(lanes, k, slopes[k], beside), squared);
    }
    const VFloat slope = vf_sqrt(squared);
    return (Descent){slope, vf_div(vf_set(1), slope), vf_mul(outflow, lanes->per_area)};
}

/* The metres by which the rock is lowered. `cover` is the scree as the surface has it. */
GULLY_LANES_INLINE VFloat weathering(const Lanes *lanes, const GullyScreeStage *stage,
                                     Descent descent, VFloat cover) {
    const VFloat softness =
        stage->ground.softness ? vf_load(stage->ground.softness + lanes->first) : vf_set(1);
    const VFloat excess = vf_max(
        vf_sub(softness, vf_mul(vf_set(stage->ground.repose), descent.per_slope)), vf_set(0));
    /* On an even face the mean drop is about a third of the steepest. On a pinnacle it is more, as
     * that weathers from all sides at once. */
    const VFloat exposure = vf_max(vf_mul(descent.thinning, vf_set(2.5F)), descent.slope);
    /* Rock weathers only while it is too steep even without its cover. A share of the mean drop
     * cannot take it below its lowest neighbour. */
    const VFloat proud = vf_sub(vf_mul(excess, descent.thinning), vf_mul(cover, vf_set(1.0F / 3)));
    return vf_min(vf_mul(vf_mul(excess, exposure), vf_set(stage->retreat)),
                  vf_max(proud, vf_set(0)));
}

/* This and the next return the lanes in which anything happened. */
GULLY_LANES_INLINE VMask shed(const Lanes *lanes, const GullyScreeStage *stage, Descent descent) {
    const VFloat zero = vf_set(0), repose = vf_set(stage->ground.repose);
    const VMask steep = vf_gt(descent.slope, vf_set(stage->ground.repose * (1 + slack)));
    const VFloat surface = vf_load(stage->ground.surface + lanes->first);
    const VFloat rock = load_own(lanes, stage->ground.rock);
    VFloat scree = load_own(lanes, stage->ground.scree), weathered = zero;
    const VFloat lag = vf_sub(vf_add(rock, scree), surface);
    if (stage->retreat > 0) {
        const VFloat wanted = weathering(lanes, stage, descent, vf_sub(surface, rock));
        const VFloat lowered = vf_sub(rock, vf_keep(steep, wanted));
        store_own(lanes, stage->ground.rock, lowered);
        weathered = vf_keep(steep, vf_sub(rock, lowered));
        scree = vf_add(scree, weathered);
    }

    const VMask slides = vm_and(steep, vf_gt(scree, vf_set(stage->ground.repose * least_scree)));
    const VFloat wanted = vf_mul(vf_mul(vf_sub(descent.slope, repose), descent.per_slope),
                                 vf_set(stage->most_mobility));
    const VFloat lost = vf_keep(slides, vf_min(vf_mul(wanted, descent.thinning), scree));
    store_own(lanes, stage->ground.mobility, vf_keep(slides, vf_div(lost, descent.thinning)));
    store_own(lanes, stage->ground.scree, vf_sub(scree, lost));

    const VFloat near = vf_set(stage->ground.repose * least_lag);
    const VFloat later =
        vf_lerp(vf_clamp(lag, vf_neg(near), near), lag, vf_set(stage->later_share));
    const VFloat next =
        vf_add(surface, vf_mul_add(vf_sub(weathered, lost), vf_set(stage->prompt_share),
                                   vf_sub(later, weathered)));
    store_own(lanes, stage->ground.next_surface, next);
    return vm_or(vm_or(slides, vf_gt(weathered, zero)), vf_gt(vf_abs(vf_sub(next, surface)), zero));
}

GULLY_LANES_INLINE VMask receive(const Lanes *lanes, const GullyScreeStage *stage) {
    const VFloat zero = vf_set(0);
    VFloat inflow = zero;
#pragma GCC unroll 8
    for (int32_t k = 0; k < lanes->degree; k++) {
        const VFloat conductance =
            vf_mul(neighbours(lanes, stage->ground.mobility, k), lanes->weights[k]);
        inflow = vf_sub(inflow, vf_mul(vf_min(drop_to(lanes, stage, k), zero), conductance));
    }
    const VFloat gained = vf_mul(inflow, lanes->per_area);
    store_own(lanes, stage->ground.scree, vf_add(load_own(lanes, stage->ground.scree), gained));
    store_own(lanes, stage->ground.next_surface,
              vf_mul_add(gained, vf_set(stage->prompt_share),
                         load_own(lanes, stage->ground.next_surface)));
    return vf_gt(gained, zero);
}

/* Returns whether anything happened. One loop for both halves of shedding would be one long chain
 * of operations that wait for each other. */
GULLY_LANES_INLINE bool run_block(Lanes *lanes, const GullyScreeStage *stage, bool sheds,
                                  uint32_t first, int32_t count) {
    Descent descents[GULLY_SCREE_BLOCK / LANES];
    uint32_t stirred = 0;
    for (int32_t at = 0; sheds && at < count; at += LANES) {
        lanes->first = first + (uint32_t)at;
        if (lanes->grid != RECTANGULAR) load_links(lanes);
        descents[at / LANES] = descend(lanes, stage);
    }
    for (int32_t at = 0; at < count; at += LANES) {
        lanes->first = first + (uint32_t)at;
        lanes->count = count == GULLY_SCREE_BLOCK ? LANES : gully_mini(count - at, LANES);
        if (!sheds && lanes->grid != RECTANGULAR) load_links(lanes);
        const VMask changed =
            sheds ? shed(lanes, stage, descents[at / LANES]) : receive(lanes, stage);
        stirred |= (uint32_t)vm_bits(changed) & ((1U << lanes->count) - 1);
    }
    return stirred;
}

/* ---- Passing over ground at rest ---- */

GULLY_LANES_INLINE int32_t stamp_at(const int32_t *stamps, ptrdiff_t vertex) {
    return __atomic_load_n(&stamps[(size_t)vertex / GULLY_SCREE_BLOCK], __ATOMIC_RELAXED);
}

GULLY_LANES_INLINE bool any_since(const int32_t *stamps, ptrdiff_t first, ptrdiff_t last,
                                  int32_t since) {
    bool any = false;
    for (size_t block = (size_t)first / GULLY_SCREE_BLOCK;
         block <= (size_t)last / GULLY_SCREE_BLOCK; block++)
        any |= __atomic_load_n(&stamps[block], __ATOMIC_RELAXED) >= since;
    return any;
}

/* Whether anything may have happened since that stage to these vertices, or next to them. */
GULLY_LANES_INLINE bool is_awake(const Lanes *lanes, const int32_t *stamps, ptrdiff_t first,
                                 ptrdiff_t last, int32_t since) {
    if (stamp_at(stamps, first) >= since) return true;
    if (lanes->grid != IRREGULAR) {
        const ptrdiff_t row = lanes->offsets[2];
        return any_since(stamps, first - 1, last + 1, since) ||
               any_since(stamps, first - row - 1, last - row + 1, since) ||
               any_since(stamps, first + row - 1, last + row + 1, since);
    }
    for (int32_t k = 0; k < lanes->degree; k++)
        if (stamp_at(stamps, first + lanes->offsets[k]) >= since) return true;
    return false;
}

GULLY_LANES_INLINE void run_stage(const GullySpan *span, const GullyScreeStage *shared, bool sheds,
                                  Grid grid, int32_t degree) {
    enum { STRIDE = 8 * GULLY_SCREE_BLOCK };
    const GullyScreeStage stage = *shared; /* which no store can be thought to change */
    const uint32_t start = span->first, end = start + (uint32_t)span->count;
    int32_t *stamps = stage.ground.stamps;
    Lanes lanes;
    lanes.grid = grid;
    lanes.degree = degree;
    lanes.first = start;
    lanes.span = span;
    lanes.links = gully_span_links(stage.ground.links, span);
#pragma GCC unroll 8
    for (int32_t k = 0; k < degree; k++)
        lanes.offsets[k] = (ptrdiff_t)(uint32_t)(start + span->offsets[k]) - (ptrdiff_t)start;
    const int32_t since = stage.index - (sheds ? 2 : 1);
    if (!is_awake(&lanes, stamps, start, end - 1, since)) return;
    if (grid == RECTANGULAR) load_links(&lanes);

    for (uint32_t first = start, stop; first < end; first = stop) {
        stop =
            first + (uint32_t)gully_mini(GULLY_SCREE_BLOCK - (int32_t)(first % GULLY_SCREE_BLOCK),
                                         (int32_t)(end - first));
        if (grid != IRREGULAR && !is_awake(&lanes, stamps, first, stop - 1, since)) {
            /* Still ground is often wide, and is quicker to test many blocks at a time. */
            while (end - stop > STRIDE && !is_awake(&lanes, stamps, stop, stop + STRIDE - 1, since))
                stop += STRIDE;
            continue;
        }
        const int32_t count = (int32_t)(stop - first);
        const bool stirred = grid != IRREGULAR && count == GULLY_SCREE_BLOCK
                                 ? run_block(&lanes, &stage, sheds, first, GULLY_SCREE_BLOCK)
                                 : run_block(&lanes, &stage, sheds, first, count);
        if (stirred && stamp_at(stamps, first) < stage.index)
            __atomic_store_n(&stamps[first / GULLY_SCREE_BLOCK], stage.index, __ATOMIC_RELAXED);
    }
}

GULLY_LANES_INLINE void run_on_grid(const GullySpan *span, const GullyScreeStage *stage,
                                    bool sheds) {
    enum { HEXAGON = 6 };
    if (LANES == 1 && !span->regular)
        run_stage(span, stage, sheds, IRREGULAR, span->degree);
    else if (stage->ground.links->width == 1)
        run_stage(span, stage, sheds, RECTANGULAR, GULLY_GRID_DEGREE);
    else if (span->degree == HEXAGON)
        run_stage(span, stage, sheds, CURVED, HEXAGON);
    else
        run_stage(span, stage, sheds, CURVED, GULLY_GRID_DEGREE);
}

void GULLY_LANES_NAME(gully_scree_span)(const GullySpan *span, const GullyScreeStage *stage) {
    if (stage->index % 2 == 0)
        run_on_grid(span, stage, true);
    else
        run_on_grid(span, stage, false);
}
