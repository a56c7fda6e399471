#include "core/hydrology/descent.h"
#include "core/surface/span_lanes.h"

/* Vertices go through the lanes in batches, and are then marked one by one. */
enum { BATCH = 256 };

typedef struct Descents {
    int32_t offsets[BATCH];
    int32_t lower[BATCH]; /* a bit for each lower neighbour, and LEVEL_BIT if one is level */
} Descents;

enum { LEVEL_BIT = 1 << GULLY_GRID_DEGREE };

GULLY_LANES_INLINE void descend_lanes(const GullySpan *span, const GullyDescentJob *job, int32_t at,
                                      bool wanders, int32_t *offsets, int32_t *lowers) {
    const VFloat here = span_load(span, job->heights, at), zero = vf_set(0);
    const VFloat discount_unit = vf_set(job->wander.amount * 0x1p-24F);
    VInt chance = span_chances(span, job->wander.seed, at);
    VFloat steepest = vf_set(-1), best_closeness = zero;
    VInt offset = vi_set(0), lower = vi_set(0);
    for (int32_t k = 0; k < span->degree; k++) {
        const VFloat there = span_neighbours(span, job->heights, k, at);
        const VFloat closeness = vf_load(span->closeness[k] + at);
        VFloat slope = vf_mul(vf_sub(here, there), closeness);
        if (wanders) {
            chance = vi_add(vi_mul(chance, vi_set(0x2c9277b5)), vi_set(1));
            /* Far neighbours would otherwise win too often, and streak the diagonals. */
            const VFloat loss = vf_mul(vf_from_int(vi_shr(chance, 8)), discount_unit);
            slope = vf_mul(slope, vf_mul(closeness, vf_sub(vf_set(1), loss)));
        }
        const VMask below = vf_lt(there, here), best = vm_and(below, vf_gt(slope, steepest));
        steepest = vf_select(best, slope, steepest);
        best_closeness = vf_select(best, closeness, best_closeness);
        offset = vi_select(best, vi_set((int32_t)span->offsets[k]), offset);
        lower = vi_or(lower, vi_and(vi_from_mask(below), vi_set(1 << k % GULLY_GRID_DEGREE)));
        lower = vi_or(lower, vi_and(vi_from_mask(vf_eq(there, here)), vi_set(LEVEL_BIT)));
    }
    vi_store(offsets, offset);
    vi_store(lowers, lower);
    if (job->router->closeness) span_store(span, job->router->closeness, at, best_closeness);
}

/* Water leaves by a map's rim wherever it comes down to it. The edge of a void may follow a divide,
 * as round a clipped basin, so water leaves there only where it has no way down. */
static bool is_outlet(const GullySpan *span, const GullyDescentJob *job, uint32_t v) {
    const uint8_t *kinds = job->router->kinds;
    if (kinds[v] != GULLY_KIND_RIM) return true;
    bool fed = false;
    for (int32_t k = 0; k < span->degree; k++) {
        const uint32_t other = v + span->offsets[k];
        if (kinds[other] == GULLY_KIND_VOID) return false;
        fed |= kinds[other] == GULLY_KIND_LAND && job->heights[other] > job->heights[v];
    }
    return fed;
}

static void mark_batch(const GullySpan *span, const GullyDescentJob *job, uint32_t first,
                       int32_t count, const Descents *descents) {
    const GullyRouter *router = job->router;
    const bool *saddles = router->graph->saddles, irregular = !span->regular;
    const uint8_t *restrict kinds = router->kinds + first;
    uint8_t *restrict marks = router->marks + first;
    uint32_t *restrict receivers = router->receivers + first;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t v = first + (uint32_t)i;
        const int32_t lower = descents->lower[i] % LEVEL_BIT;
        const bool level = descents->lower[i] >= LEVEL_BIT;
        receivers[i] = v + (uint32_t)descents->offsets[i];
        marks[i] = (uint8_t)((lower == 0) * GULLY_MARK_SINK |
                             (saddles[lower] | level | irregular) * GULLY_MARK_PASS);
        if (kinds[i] == GULLY_KIND_LAND) continue;
        if (is_outlet(span, job, v)) {
            receivers[i] = v;
            marks[i] = lower ? GULLY_MARK_PASS : 0;
        } else {
            marks[i] |= GULLY_MARK_PASS;
        }
    }
}

void GULLY_LANES_NAME(gully_descend_span)(const GullySpan *span, const void *untyped) {
    const GullyDescentJob *job = untyped;
    Descents descents;
    for (int32_t start = 0; start < span->count; start += BATCH) {
        const int32_t count = gully_mini(BATCH, span->count - start);
        for (int32_t i = 0; i < count; i += LANES) {
            if (job->wander.amount > 0)
                descend_lanes(span, job, start + i, true, descents.offsets + i, descents.lower + i);
            else
                descend_lanes(span, job, start + i, false, descents.offsets + i,
                              descents.lower + i);
        }
        mark_batch(span, job, span->first + (uint32_t)start, count, &descents);
    }
}
