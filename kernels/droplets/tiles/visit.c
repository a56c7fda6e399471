/* A visit's droplets: where they come from, and where they go. */
#include "kernels/droplets/tiles/visit.h"
#include "kernels/droplets/auto.h"
#include "kernels/droplets/job.h"
#include "kernels/droplets/shared/change.h"
#include <string.h>

#define BUILDS(Type, phase)                                                                        \
    GULLY_AUTO_DECLARE(Type, gully_window_##phase);                                                \
    static __typeof__(Type) *const phase##_builds[][GULLY_ISA_COUNT] = {                           \
        GULLY_LANES_TABLE(gully_window_##phase), GULLY_AUTO_TABLE(gully_window_##phase)}
BUILDS(GullyVisitPhase, open);
BUILDS(GullyRainfall, rain);
BUILDS(GullyVisitPhase, step);
BUILDS(GullyVisitPhase, brush);
BUILDS(GullyVisitPhase, close);
#define BUILD(tiling, phase) phase##_builds[(tiling)->auto_vectorised][(tiling)->job->run.isa]

GullyVisit *gully_visit_create(const GullyTiling *tiling, GullyError *error) {
    /* The cuts slide back as they are brushed, and the brush reads past their end. The odd line
     * keeps a cell of each plane out of the same cache set. */
    const size_t line = 16, plane = tiling->window_size + line;
    const size_t shift = (tiling->brush_shift + line - 1) / line * line;
    const size_t softness = tiling->guard.softness ? plane : 0;
    const size_t floats = 2 * plane + 3 * shift + softness + 6 * (size_t)tiling->stride +
                          (tiling->ghost_size + line) / line * line;
    const size_t rows = (size_t)tiling->window_rows, spans = tiling->window_size / (2 * line) + 1;
    const size_t extra = 2 * rows * sizeof(uint64_t) + spans * sizeof(GullySpan);
    GullyVisit *visit = gully_allocate(1, sizeof *visit + floats * sizeof(float) + extra, error);
    if (!visit) return NULL;
    visit->tiling = tiling;
    visit->heights = (float *)(visit + 1);
    visit->cuts = visit->heights + plane + shift;
    float *rest = visit->cuts + plane + 2 * shift;
    visit->softness = softness ? rest : NULL;
    visit->column_sums = rest + softness;
    visit->line = visit->column_sums + 2 * tiling->stride;
    visit->ghost_heights = visit->line + 4 * tiling->stride;
    visit->marks = (uint64_t *)(void *)(visit->heights + floats);
    visit->changed = visit->marks + rows;
    visit->spans = (GullySpan *)(visit->changed + rows);
    for (int32_t k = 0; k < GULLY_PACKET_LANES; k++) visit->packet.softness[k] = 1;
    return visit;
}

/* How far into each of the tile's inboxes this visit has come, and how far it may go. */
typedef struct Arrivals {
    size_t next[4], end[4];
} Arrivals;

/* Keeps a coordinate within the cells from `low` to `high`, whatever the rounding. */
static float within(float place, int32_t low, int32_t high) {
    return gully_clampf(place, (float)low, (float)high - 1.0F / 512);
}

/* The ground has changed since the droplet left it, so its last height is read afresh. */
static void admit(GullyVisit *visit, const GullyArrival *arrival) {
    GullyTile *tile = visit->tile;
    const GullyRect window = tile->window;
    const int32_t left = tile->core.left - window.left, right = tile->core.right - window.left;
    const int32_t top = tile->core.top - window.top, bottom = tile->core.bottom - window.top;
    const float x = within(arrival->place.x + (float)left, left, right);
    const float y = within(arrival->place.y + (float)top, top, bottom);
    const float from_x = within(x - arrival->move.x, left - 2, right + 2);
    const float from_y = within(y - arrival->move.y, top - 2, bottom + 2);
    const int32_t column = (int32_t)from_x, row = (int32_t)from_y,
                  cell = row * tile->stride + column;
    const float u = from_x - (float)column, v = from_y - (float)row;
    const float *upper = visit->heights + cell, *lower = upper + tile->stride;
    const float height = (upper[0] + (upper[1] - upper[0]) * u) * (1 - v) +
                         (lower[0] + (lower[1] - lower[0]) * u) * v;
    if (isnan(height)) {
        tile->ledger.carried += (double)arrival->droplet.load;
        tile->ledger.steps += (uint64_t)arrival->droplet.age - 1;
        return;
    }
    if (visit->sparse) gully_visit_mark(visit, from_x, from_y);
    const int32_t lane = visit->count++;
    gully_packet_set(&visit->packet, lane, arrival->droplet);
    visit->packet.height[lane] = height;
    visit->x[lane] = x;
    visit->y[lane] = y;
    visit->cells[visit->last].first[lane] = cell;
}

/* Returns whether more wait. */
static bool admit_arrivals(GullyVisit *visit, Arrivals *arrivals) {
    bool more = false;
    for (int32_t k = 0; k < 4; k++) {
        const GullyArrival *inbox = visit->tiling->blocks[visit->tile->blocks[k]].inbox;
        while (arrivals->next[k] < arrivals->end[k] && visit->count < visit->tiling->packet)
            admit(visit, &inbox[arrivals->next[k]++]);
        more |= arrivals->next[k] < arrivals->end[k];
    }
    return more;
}

typedef enum Fate { ENDED, HANDED_OVER, NO_MEMORY } Fate;

static Fate hand_over(GullyVisit *visit, int32_t lane) {
    const GullyTiling *tiling = visit->tiling;
    const GullyTile *tile = visit->tile;
    const GullyPacket *p = &visit->packet;
    const GullyMetric metric = {visit->ix[lane], visit->iy[lane], visit->jx[lane], visit->jy[lane]};
    const GullyVec2 move = {p->heading_x[lane], p->heading_y[lane]};
    /* A rule that breaks its promise must not post outside the blocks that this visit holds. */
    if (!(move.x * move.x + move.y * move.y < 1.1F)) return ENDED;
    GullyArrival arrival = {.droplet = gully_packet_get(p, lane)};
    GullyCrossing crossing = {{tile->chart, (double)visit->x[lane] + tile->window.left,
                               (double)visit->y[lane] + tile->window.top},
                              arrival.droplet.heading,
                              tiling->metrics.square ? move : gully_metric_to_chart(metric, move)};
    if (!gully_cross_edge(tiling->job->terrain->surface, &tiling->metrics, &crossing)) return ENDED;
    arrival.droplet.heading = crossing.heading;
    arrival.move = crossing.move;
    return gully_tiling_post(tiling, crossing.place, arrival) ? HANDED_OVER : NO_MEMORY;
}

/* The last droplet takes over the lane, and its own is left somewhere safe to read. */
static void vacate(GullyVisit *visit, int32_t lane) {
    const int32_t end = --visit->count;
    if (lane != end) {
        GullyCells *last = &visit->cells[visit->last];
        gully_packet_set(&visit->packet, lane, gully_packet_get(&visit->packet, end));
        visit->packet.height[lane] = visit->packet.height[end];
        visit->x[lane] = visit->x[end];
        visit->y[lane] = visit->y[end];
        last->first[lane] = last->first[end];
        for (int32_t k = 0; k < 4; k++) last->corners[k][lane] = last->corners[k][end];
        visit->ix[lane] = visit->ix[end];
        visit->iy[lane] = visit->iy[end];
        visit->jx[lane] = visit->jx[end];
        visit->jy[lane] = visit->jy[end];
    }
    visit->x[end] = visit->y[end] = 0;
}

/* The usual case, in a form that the compiler can vectorise: a whole packet ends together. */
static bool retire_all(GullyVisit *visit) {
    enum { WAYS = 8 };
    const GullyPacket *p = &visit->packet;
    const int32_t count = visit->count;
    if (visit->stopped != UINT64_MAX >> (64 - count)) return false;
    int32_t landed = -1, ages = 0;
    for (int32_t k = 0; k < count; k++) {
        landed &= p->landed[k];
        ages += p->age[k];
    }
    if (!landed) return false;
    float loads[WAYS] = {0};
    for (int32_t k = 0; k < GULLY_PACKET_LANES; k += WAYS)
        for (int32_t way = 0; way < WAYS; way++) {
            const float load = p->load[k + way];
            loads[way] += k + way < count ? load : 0;
        }
    for (int32_t way = 0; way < WAYS; way++) visit->tile->ledger.carried += (double)loads[way];
    visit->tile->ledger.steps += (uint64_t)(ages - count);
    memset(visit->x, 0, sizeof visit->x);
    memset(visit->y, 0, sizeof visit->y);
    visit->count = 0;
    return true;
}

static bool retire_stopped(GullyVisit *visit) {
    if (retire_all(visit)) return true;
    const GullyPacket *p = &visit->packet;
    bool enough_memory = true;
    double carried = 0;
    int32_t steps = 0;
    for (uint64_t bits = visit->stopped; bits;) {
        const int32_t lane = gully_highest_bit(bits);
        bits ^= (uint64_t)1 << lane;
        const bool ended = p->landed[lane] || (p->heading_x[lane] == 0 && p->heading_y[lane] == 0);
        const Fate fate = ended ? ENDED : hand_over(visit, lane);
        if (fate != HANDED_OVER) {
            carried += (double)p->load[lane];
            steps += p->age[lane] - 1;
        }
        enough_memory &= fate != NO_MEMORY;
        vacate(visit, lane);
    }
    visit->tile->ledger.carried += carried;
    visit->tile->ledger.steps += (uint64_t)steps;
    return enough_memory;
}

/* The sums by lane are floats, so they are emptied before they grow large enough to lose digits. */
static void book_sums(GullyVisit *visit) {
    GullyLedger *ledger = &visit->tile->ledger;
    for (int32_t k = 0; k < visit->tiling->packet; k++) {
        ledger->eroded += (double)visit->eroded[k];
        ledger->deposited += (double)visit->deposited[k];
        visit->eroded[k] = visit->deposited[k] = 0;
    }
    for (int32_t k = 0; k < 4; k++) {
        gully_book_shortfall(ledger, 0, (double)-visit->spilt[k]);
        visit->spilt[k] = 0;
    }
}

/* Unless it must `drain`, it leaves a half-empty packet for the next shower to fill. */
static bool run_shower(GullyVisit *visit, GullyShower *shower, Arrivals *arrivals, bool drain) {
    enum { STEPS_BETWEEN_BOOKINGS = 4096 };
    const GullyTiling *tiling = visit->tiling;
    bool enough_memory = true, waiting = true;
    for (int64_t turn = 1; visit->count > 0 || waiting || shower->to_fall > 0; turn++) {
        if (turn % STEPS_BETWEEN_BOOKINGS == 0) book_sums(visit);
        /* Refilling in bulk keeps most droplets the same age, so that they end together. */
        if (2 * visit->count <= tiling->packet && (waiting || shower->to_fall > 0)) {
            waiting = admit_arrivals(visit, arrivals);
            BUILD(tiling, rain)(visit, shower);
            visit->metric_age = 0;
        }
        if (!drain && !waiting && shower->to_fall == 0 && 2 * visit->count <= tiling->packet) break;
        if (visit->count == 0) continue;
        if (tiling->dither > 0 && visit->metric_age == 0) {
            const uint64_t less =
                gully_random(~shower->seed, shower->draws++) % ((uint64_t)tiling->dither + 1);
            visit->walk = gully_overlap(
                visit->tile->walk, gully_grown(visit->tile->core, tiling->margin - (int32_t)less));
        }
        BUILD(tiling, step)(visit);
        if (visit->stopped) enough_memory &= retire_stopped(visit);
    }
    return enough_memory;
}

static float mean_height(const GullyVisit *visit, int32_t cell) {
    const float *upper = visit->heights + cell, *lower = upper + visit->tile->stride;
    return (upper[0] + upper[1] + lower[0] + lower[1]) / 4;
}

/* Droplets that are still moving sink with the ground, or they would take that for a descent. */
static void brush_under_droplets(GullyVisit *visit) {
    const int32_t *cells = visit->cells[visit->last].first, stride = visit->tile->stride;
    float before[GULLY_PACKET_LANES] = {0};
    for (int32_t k = 0; k < visit->count; k++) before[k] = mean_height(visit, cells[k]);
    BUILD(visit->tiling, brush)(visit);
    for (int32_t k = 0; k < visit->count; k++) {
        if (visit->packet.age[k] > 0)
            visit->packet.height[k] += mean_height(visit, cells[k]) - before[k];
        const int32_t row = cells[k] / stride;
        if (visit->sparse) gully_visit_mark(visit, (float)(cells[k] - row * stride), (float)row);
    }
}

static void loosen_edges(const GullyGuard *guard, const GullyTile *tile) {
    const GullySurface *surface = guard->surface;
    /* A plane's last column and row of vertices belong to no tile's cells. */
    GullyRect part = tile->core;
    part.right += part.right == surface->columns - 1;
    part.bottom += part.bottom == surface->rows - 1;
    for (int32_t j = part.top; j < part.bottom; j++) {
        const bool sides_only = guard->rim_floors_only && j > 0 && j < surface->rows - 1;
        const uint32_t row = gully_chart_vertex(surface, tile->chart, 0, j);
        for (int32_t i = part.left; i < part.right;
             i += sides_only ? gully_maxi(part.right - 1 - i, 1) : 1)
            if (gully_guard_holds(guard, row + (uint32_t)i))
                gully_guard_loosen(guard, row + (uint32_t)i);
    }
}

/* As few as keep each shower within a round of the brush. */
static uint64_t showers_for(const GullyTiling *tiling, const GullyTile *tile, size_t droplets) {
    if (!tiling->job->rule->brushed) return 1;
    const double round = gully_job_round(tiling->job) * (double)gully_cells_in(tile->core);
    return (uint64_t)fmin(ceil((double)droplets / round), tiling->showers);
}

/* Whether a shower will leave most of the window untouched. A droplet touches a strip that is as
 * wide as the brush and a cache line, and only near land. */
static bool is_sparse(const GullyTiling *tiling, const GullyTile *tile, double rain,
                      double arrivals) {
    enum { SMALL_WINDOW = 64 * 64 };
    const double strip = tiling->job->physics.settings.lifetime * (2 * tile->brush.reach + 16.0);
    const double window = (double)gully_cells_in(tile->window), land = (double)tile->land_share;
    return window > SMALL_WINDOW && fmin((rain * land + arrivals) * strip / window, 2 * land) < 1;
}

bool gully_visit(GullyVisit *visit, GullyTile *tile, uint64_t droplets, uint64_t seed) {
    const GullyTiling *tiling = visit->tiling;
    if (tile->land_share == 0) {
        if (!tiling->guard.rain) tile->ledger.droplets += droplets;
        droplets = 0;
    }
    /* Droplets that come back to this tile during the visit wait for the next. */
    size_t waiting[4], work = droplets;
    for (int32_t k = 0; k < 4; k++)
        work += waiting[k] = tiling->blocks[tile->blocks[k]].inbox_count;
    if (work == 0) return true;

    for (GullyClaim *claim = tile->claims; claim < tile->claims + tile->claim_count; claim++)
        claim->first_post = tiling->blocks[claim->block].inbox_count;
    visit->tile = tile;
    visit->walk = tile->walk;
    BUILD(tiling, open)(visit);
    memset(visit->x, 0, sizeof visit->x);
    memset(visit->y, 0, sizeof visit->y);
    for (int32_t k = 0; k < 2; k++) memset(visit->cells[k].first, 0, sizeof visit->cells[k].first);
    bool enough_memory = true;
    Arrivals arrivals = {0};
    const uint64_t showers = showers_for(tiling, tile, work);
    visit->sparse = is_sparse(tiling, tile, (double)droplets / (double)showers,
                              (double)(work - droplets) / (double)showers);
    memset(visit->changed, 0, (size_t)tiling->window_rows * sizeof *visit->changed);
    for (uint64_t n = 0; n < showers; n++) {
        GullyShower shower = {droplets * (n + 1) / showers - droplets * n / showers,
                              gully_random(seed, n), 0};
        for (int32_t k = 0; k < 4; k++) arrivals.end[k] = waiting[k] * (n + 1) / showers;
        enough_memory &= run_shower(visit, &shower, &arrivals, n + 1 == showers);
        gully_visit_find_spans(visit);
        if (tiling->job->rule->brushed) brush_under_droplets(visit);
    }
    BUILD(tiling, close)(visit);
    book_sums(visit);
    gully_visit_take_back(visit);
    if (tiling->guard.floors) loosen_edges(&tiling->guard, tile);

    for (int32_t k = 0; k < 4; k++) {
        GullyBlock *block = &tiling->blocks[tile->blocks[k]];
        if (waiting[k] == 0) continue;
        block->inbox_count -= waiting[k];
        memmove(block->inbox, block->inbox + waiting[k], block->inbox_count * sizeof *block->inbox);
    }
    return enough_memory;
}
