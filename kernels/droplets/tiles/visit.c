/* A visit's droplets: where they come from, and where they go. */
#include "kernels/droplets/tiles/visit.h"
#include "kernels/droplets/job.h"
#include "kernels/droplets/shared/change.h"
#include <string.h>

GullyVisit *gully_visit_create(const GullyTiling *tiling, GullyError *error) {
    /* The cuts slide back as they are brushed, and the brush reads past their end. The odd line
     * keeps a cell of each plane out of the same cache set. */
    const size_t line = 16, plane = tiling->window_size + line;
    const size_t shift = (tiling->brush_shift + line - 1) / line * line;
    const size_t softness = tiling->guard.softness ? plane : 0;
    const size_t floats =
        2 * plane + 3 * shift + softness + 6 * (size_t)tiling->stride + tiling->ghost_size;
    GullyVisit *visit = gully_allocate(1, sizeof *visit + floats * sizeof(float), error);
    if (!visit) return NULL;
    visit->tiling = tiling;
    visit->heights = (float *)(visit + 1);
    visit->cuts = visit->heights + plane + shift;
    float *rest = visit->cuts + plane + 2 * shift;
    visit->softness = softness ? rest : NULL;
    visit->column_sums = rest + softness;
    visit->line = visit->column_sums + 2 * tiling->stride;
    visit->ghost_heights = visit->line + 4 * tiling->stride;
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
    const int32_t lane = visit->count++;
    gully_packet_set(&visit->packet, lane, arrival->droplet);
    visit->packet.height[lane] = height;
    visit->x[lane] = x, visit->y[lane] = y;
    visit->cells[visit->last][lane] = cell;
}

/* Arrivals come in down the same few valleys, and in lock-step they would all fill the same hollow.
 * So only one is admitted to each patch of 8 x 8 cells at a time. Returns whether more wait. */
static bool admit_arrivals(GullyVisit *visit, Arrivals *arrivals) {
    enum { PATCH = 8, PATCHES = 32, LOOK_AHEAD = 2 * GULLY_PACKET_LANES };
    uint32_t taken[PATCHES] = {0};
    bool more = false;
    for (int32_t k = 0; k < 4; k++) {
        GullyArrival *inbox = visit->tiling->blocks[visit->tile->blocks[k]].inbox;
        size_t *next = &arrivals->next[k];
        const size_t end =
            arrivals->end[k] < *next + LOOK_AHEAD ? arrivals->end[k] : *next + LOOK_AHEAD;
        for (size_t n = *next; n < end && visit->count < visit->tiling->packet; n++) {
            const GullyArrival arrival = inbox[n];
            uint32_t *row = &taken[(uint32_t)arrival.place.y / PATCH % PATCHES];
            const uint32_t patch = 1U << (uint32_t)arrival.place.x / PATCH % PATCHES;
            if (*row & patch) continue;
            *row |= patch;
            inbox[n] = inbox[(*next)++];
            admit(visit, &arrival);
        }
        more |= *next < arrivals->end[k];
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
    arrival.droplet.heading = crossing.heading, arrival.move = crossing.move;
    return gully_tiling_post(tiling, crossing.place, arrival) ? HANDED_OVER : NO_MEMORY;
}

/* The last droplet takes over the lane, and its own is left somewhere safe to read. */
static void vacate(GullyVisit *visit, int32_t lane) {
    const int32_t end = --visit->count;
    if (lane != end) {
        int32_t *last = visit->cells[visit->last];
        gully_packet_set(&visit->packet, lane, gully_packet_get(&visit->packet, end));
        visit->packet.height[lane] = visit->packet.height[end];
        visit->x[lane] = visit->x[end], visit->y[lane] = visit->y[end];
        last[lane] = last[end];
        visit->ix[lane] = visit->ix[end], visit->iy[lane] = visit->iy[end];
        visit->jx[lane] = visit->jx[end], visit->jy[lane] = visit->jy[end];
    }
    visit->x[end] = visit->y[end] = 0;
}

static int32_t highest_bit(uint64_t bits) {
#ifdef __GNUC__
    return 63 - __builtin_clzll(bits);
#else
    int32_t place = 0;
    while (bits >>= 1) place++;
    return place;
#endif
}

/* The usual case, in a form that the compiler can vectorise: a whole packet ends together. */
static bool retire_all(GullyVisit *visit) {
    enum { WAYS = 8 };
    const GullyPacket *p = &visit->packet;
    const int32_t count = visit->count;
    if (visit->stopped != UINT64_MAX >> (64 - count)) return false;
    int32_t landed = -1, ages = 0;
    for (int32_t k = 0; k < count; k++) landed &= p->landed[k], ages += p->age[k];
    if (!landed) return false;
    float loads[WAYS] = {0};
    for (int32_t k = 0; k < GULLY_PACKET_LANES; k += WAYS)
        for (int32_t way = 0; way < WAYS; way++) {
            const float load = p->load[k + way];
            loads[way] += k + way < count ? load : 0;
        }
    for (int32_t way = 0; way < WAYS; way++) visit->tile->ledger.carried += (double)loads[way];
    visit->tile->ledger.steps += (uint64_t)(ages - count);
    memset(visit->x, 0, sizeof visit->x), memset(visit->y, 0, sizeof visit->y);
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
        const int32_t lane = highest_bit(bits);
        bits ^= (uint64_t)1 << lane;
        const bool ended = p->landed[lane] || (p->heading_x[lane] == 0 && p->heading_y[lane] == 0);
        const Fate fate = ended ? ENDED : hand_over(visit, lane);
        if (fate != HANDED_OVER) carried += (double)p->load[lane], steps += p->age[lane] - 1;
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
    double eroded = 0, deposited = 0, written = 0;
    for (int32_t k = 0; k < visit->tiling->packet; k++) {
        eroded += (double)visit->eroded[k];
        deposited += (double)visit->deposited[k];
        visit->eroded[k] = visit->deposited[k] = 0;
    }
    for (int32_t k = 0; k < 4; k++) {
        written += (double)visit->written[k];
        visit->written[k] = 0;
    }
    ledger->eroded += eroded;
    ledger->deposited += deposited;
    /* Another droplet may have levelled a cell first. */
    const double shortfall = written - (deposited - eroded);
    const double of_deposits = gully_clamp(shortfall, -deposited, 0);
    gully_book_shortfall(ledger, shortfall - of_deposits, of_deposits);
}

static bool run_shower(GullyVisit *visit, GullyShower *shower, Arrivals *arrivals) {
    enum { STEPS_BETWEEN_ARRIVALS = 8, STEPS_BETWEEN_BOOKINGS = 4096 };
    static GullyVisitPhase *const step[] = GULLY_LANES_TABLE(gully_window_step);
    static GullyRainfall *const rain[] = GULLY_LANES_TABLE(gully_window_rain);
    const GullyTiling *tiling = visit->tiling;
    const GullyIsa isa = tiling->job->run.isa;
    bool enough_memory = true, waiting = true;
    for (int64_t turn = 1, next_arrival = 0; visit->count > 0 || waiting || shower->to_fall > 0;
         turn++) {
        if (turn % STEPS_BETWEEN_BOOKINGS == 0) book_sums(visit);
        /* Refilling in bulk keeps most droplets the same age, so that they end together. */
        const bool arrive = waiting && (turn >= next_arrival || visit->count == 0);
        if (2 * visit->count <= tiling->packet && (arrive || shower->to_fall > 0)) {
            if (arrive)
                waiting = admit_arrivals(visit, arrivals),
                next_arrival = turn + STEPS_BETWEEN_ARRIVALS;
            rain[isa](visit, shower);
            visit->metric_age = 0;
        }
        if (visit->count == 0) continue;
        if (tiling->dither > 0 && visit->metric_age == 0) {
            const uint64_t less =
                gully_random(~shower->seed, shower->draws++) % ((uint64_t)tiling->dither + 1);
            visit->walk = gully_overlap(
                visit->tile->walk, gully_grown(visit->tile->core, tiling->margin - (int32_t)less));
        }
        step[isa](visit);
        if (visit->stopped) enough_memory &= retire_stopped(visit);
    }
    return enough_memory;
}

static void loosen_edges(const GullyGuard *guard, const GullyTile *tile) {
    const GullySurface *surface = guard->surface;
    /* A plane's last column and row of vertices belong to no tile's cells. */
    GullyRect part = tile->core;
    part.right += part.right == surface->columns - 1,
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

bool gully_visit(GullyVisit *visit, GullyTile *tile, uint64_t droplets, uint64_t seed) {
    static GullyVisitPhase *const open[] = GULLY_LANES_TABLE(gully_window_open);
    static GullyVisitPhase *const brush[] = GULLY_LANES_TABLE(gully_window_brush);
    static GullyVisitPhase *const close[] = GULLY_LANES_TABLE(gully_window_close);
    const GullyTiling *tiling = visit->tiling;
    const GullyIsa isa = tiling->job->run.isa;
    if (!tile->has_land) {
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
    open[isa](visit);
    memset(visit->x, 0, sizeof visit->x), memset(visit->y, 0, sizeof visit->y);
    memset(visit->cells, 0, sizeof visit->cells);
    bool enough_memory = true;
    Arrivals arrivals = {0};
    const bool slight =
        (double)work < gully_job_round(tiling->job) * (double)gully_cells_in(tile->core) / 4;
    const uint64_t showers = tiling->job->rule->brushed && !slight ? (uint64_t)tiling->showers : 1;
    for (uint64_t n = 0; n < showers; n++) {
        GullyShower shower = {droplets * (n + 1) / showers - droplets * n / showers,
                              gully_random(seed, n), 0};
        for (int32_t k = 0; k < 4; k++) arrivals.end[k] = waiting[k] * (n + 1) / showers;
        enough_memory &= run_shower(visit, &shower, &arrivals);
        if (tiling->job->rule->brushed) brush[isa](visit);
    }
    close[isa](visit);
    book_sums(visit);
    if (tile->ledger.carried < 0) gully_visit_take_back(visit);
    if (tiling->guard.floors) loosen_edges(&tiling->guard, tile);

    for (int32_t k = 0; k < 4; k++) {
        GullyBlock *block = &tiling->blocks[tile->blocks[k]];
        if (waiting[k] == 0) continue;
        block->inbox_count -= waiting[k];
        memmove(block->inbox, block->inbox + waiting[k], block->inbox_count * sizeof *block->inbox);
    }
    return enough_memory;
}
