/* A visit's droplets: where they come from, and where they go. */
#include "kernels/tiles/visit.h"
#include <string.h>

GullyVisit *gully_visit_create(const GullyTiling *tiling, GullyError *error) {
    /* The cuts slide back as they are brushed, and the brush reads past their end. The odd line
     * keeps a cell of each plane out of the same cache set. */
    const size_t line = 16, plane = tiling->window_size + line;
    const size_t shift = (tiling->brush_shift + line - 1) / line * line;
    const size_t softness = tiling->guard.softness ? plane : 0;
    const size_t floats = 2 * plane + 3 * shift + softness + 2 * (size_t)tiling->stride +
                          (size_t)tiling->ghost_count;
    GullyVisit *visit = gully_allocate(1, sizeof *visit + floats * sizeof(float), error);
    if (!visit) return NULL;
    visit->tiling = tiling;
    visit->heights = (float *)(visit + 1);
    visit->cuts = visit->heights + plane + shift;
    float *rest = visit->cuts + plane + 2 * shift;
    visit->softness = softness ? rest : NULL;
    visit->column_sums = rest + softness;
    visit->ghost_heights = visit->column_sums + 2 * tiling->stride;
    for (int32_t k = 0; k < GULLY_PACKET_LANES; k++) visit->packet.softness[k] = 1;
    return visit;
}

/* What is still to come in this visit. */
typedef struct Supply {
    int32_t block;
    size_t next_arrival, arrival_counts[4];
    uint64_t to_fall, seed, draws;
} Supply;

/* Keeps a coordinate within the cells from `low` to `high`, whatever the rounding. */
static float within(float place, int32_t low, int32_t high) {
    return gully_clampf(place, (float)low, (float)high - 1.0F / 512);
}

/* The ground has changed since the droplet left it, so its last height is read afresh. */
static void admit(GullyVisit *visit, const GullyArrival *arrival) {
    GullyTile *tile = visit->tile;
    const GullyRect window = tile->window;
    const int32_t left = tile->walk.left - window.left, right = tile->walk.right - window.left;
    const int32_t top = tile->walk.top - window.top, bottom = tile->walk.bottom - window.top;
    const float x = within(arrival->place.x + (float)(tile->core.left - window.left), left, right);
    const float y = within(arrival->place.y + (float)(tile->core.top - window.top), top, bottom);
    const float from_x = within(x - arrival->move.x, left - 2, right + 2);
    const float from_y = within(y - arrival->move.y, top - 2, bottom + 2);
    const int32_t column = (int32_t)from_x, row = (int32_t)from_y, cell = row * tile->stride + column;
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
    GullyFooting *last = &visit->footings[visit->last];
    gully_packet_set(&visit->packet, lane, arrival->droplet);
    visit->packet.height[lane] = height;
    visit->x[lane] = x, visit->y[lane] = y;
    last->cell[lane] = cell, last->u[lane] = u, last->v[lane] = v;
}

static void admit_arrivals(GullyVisit *visit, Supply *supply) {
    for (; supply->block < 4; supply->block++, supply->next_arrival = 0) {
        const GullyBlock *block = &visit->tiling->blocks[visit->tile->blocks[supply->block]];
        while (supply->next_arrival < supply->arrival_counts[supply->block]) {
            if (visit->count == visit->tiling->packet) return;
            admit(visit, &block->inbox[supply->next_arrival++]);
        }
    }
}

static float fraction(uint64_t bits, int32_t first, int32_t count) {
    return (float)(int32_t)(bits >> first & ((1U << count) - 1)) / (float)(1 << count);
}

static bool rains_on(const GullyVisit *visit, int32_t column, int32_t row, uint64_t bits) {
    const GullyGuard *guard = &visit->tiling->guard;
    const GullyTile *tile = visit->tile;
    const uint32_t vertex = gully_chart_vertex(visit->tiling->job->terrain->surface, tile->chart,
                                               tile->window.left + column, tile->window.top + row);
    return fraction(gully_random(bits, 0), 0, 24) * guard->wettest < guard->rain[vertex];
}

/* Draws places until the packet is full of droplets on land. A place on a small cell is more
 * likely to be drawn again, which spreads the rain by area. */
static void rain(GullyVisit *visit, Supply *supply) {
    const GullyTiling *tiling = visit->tiling;
    const GullySurface *surface = tiling->job->terrain->surface;
    GullyTile *tile = visit->tile;
    const GullyRect core = tile->core, window = tile->window;
    const float left = (float)(core.left - window.left), top = (float)(core.top - window.top);
    const float width = (float)(core.right - core.left) - 1.0F / 512;
    const float height = (float)(core.bottom - core.top) - 1.0F / 512;
    const float shore = tiling->guard.shore - tiling->job->lowest;
    const int32_t first = visit->count, packet = tiling->packet;
    int32_t count = first;
    uint64_t to_fall = supply->to_fall, draws = supply->draws, fallen = 0;
    while (count < packet && to_fall > 0) {
        const uint64_t bits = gully_random(supply->seed, draws++);
        const float x = left + width * fraction(bits, 40, 24);
        const float y = top + height * fraction(bits, 16, 24);
        const int32_t column = (int32_t)(x + 0.5F), row = (int32_t)(y + 0.5F);
        bool falls = true;
        if (surface->atlas) {
            const size_t place = (size_t)((int32_t)y + window.top) * (size_t)surface->columns +
                                 (size_t)((int32_t)x + window.left);
            falls = fraction(bits, 0, 16) * tile->largest_area < surface->chart_areas[place];
        }
        to_fall -= falls;
        if (tiling->guard.rain) falls = falls && rains_on(visit, column, row, bits);
        fallen += falls;
        const int32_t nearest = row * tile->stride + column;
        const bool masked = visit->softness && visit->softness[nearest] < 0;
        visit->x[count] = x, visit->y[count] = y;
        visit->packet.chance[count] = (int32_t)(bits & INT32_MAX);
        count += falls & (visit->heights[nearest] > shore) & !masked;
    }
    supply->to_fall = to_fall, supply->draws = draws;
    tile->ledger.droplets += fallen;
    visit->count = count;
    GullyFooting *last = &visit->footings[visit->last];
    for (int32_t k = first; k < count; k++) {
        gully_packet_set(&visit->packet, k, gully_new_droplet(visit->packet.chance[k]));
        last->cell[k] = 0, last->u[k] = last->v[k] = 0;
    }
}

static void settle(GullyVisit *visit, int32_t lane) {
    const GullyFooting *last = &visit->footings[visit->last];
    const float load = visit->packet.load[lane], u = last->u[lane], v = last->v[lane];
    float *upper = visit->heights + last->cell[lane], *lower = upper + visit->tile->stride;
    upper[0] += load * (1 - u) * (1 - v), upper[1] += load * u * (1 - v);
    lower[0] += load * (1 - u) * v, lower[1] += load * u * v;
    visit->tile->ledger.deposited += (double)load;
    visit->packet.load[lane] = 0;
}

typedef enum Fate { ENDED, HANDED_OVER, NO_MEMORY } Fate;

static Fate hand_over(GullyVisit *visit, int32_t lane) {
    const GullyTiling *tiling = visit->tiling;
    const GullyTile *tile = visit->tile;
    const GullyPacket *p = &visit->packet;
    const GullyMetric metric = {visit->ix[lane], visit->iy[lane], visit->jx[lane], visit->jy[lane]};
    const GullyVec2 move = {p->move_x[lane], p->move_y[lane]};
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
        GullyFooting *last = &visit->footings[visit->last];
        gully_packet_set(&visit->packet, lane, gully_packet_get(&visit->packet, end));
        visit->packet.height[lane] = visit->packet.height[end];
        visit->x[lane] = visit->x[end], visit->y[lane] = visit->y[end];
        last->cell[lane] = last->cell[end];
        last->u[lane] = last->u[end], last->v[lane] = last->v[end];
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

static bool retire_stopped(GullyVisit *visit) {
    const GullyPacket *p = &visit->packet;
    const GullyDropletSettings *settings = &visit->tiling->job->physics.settings;
    GullyLedger *ledger = &visit->tile->ledger;
    bool enough_memory = true;
    for (int32_t word = (visit->count - 1) / 64; word >= 0; word--)
        for (uint64_t bits = visit->stopped[word]; bits;) {
            const int32_t bit = highest_bit(bits), lane = 64 * word + bit;
            bits ^= (uint64_t)1 << bit;
            const bool ended = p->landed[lane] || (p->move_x[lane] == 0 && p->move_y[lane] == 0);
            const Fate fate = ended ? ENDED : hand_over(visit, lane);
            if (settings->settle && ended && (!p->landed[lane] || p->age[lane] > settings->lifetime))
                settle(visit, lane);
            if (fate != HANDED_OVER) {
                ledger->carried += (double)p->load[lane];
                ledger->steps += (uint64_t)p->age[lane] - 1;
            }
            enough_memory &= fate != NO_MEMORY;
            vacate(visit, lane);
        }
    return enough_memory;
}

/* Droplets that came back to this tile during the visit wait for the next. */
static void empty_inboxes(const GullyVisit *visit, const Supply *supply) {
    for (int32_t k = 0; k < 4; k++) {
        GullyBlock *block = &visit->tiling->blocks[visit->tile->blocks[k]];
        const size_t taken = supply->arrival_counts[k];
        if (taken == 0) continue;
        block->inbox_count -= taken;
        memmove(block->inbox, block->inbox + taken, block->inbox_count * sizeof *block->inbox);
    }
}

bool gully_visit(GullyVisit *visit, GullyTile *tile, uint64_t droplets, uint64_t seed) {
    static GullyVisitPhase *const open[] = GULLY_LANES_TABLE(gully_window_open);
    static GullyVisitPhase *const step[] = GULLY_LANES_TABLE(gully_window_step);
    static GullyVisitPhase *const close[] = GULLY_LANES_TABLE(gully_window_close);
    const GullyTiling *tiling = visit->tiling;
    const GullyIsa isa = tiling->job->run.isa;
    Supply supply = {.to_fall = tile->has_land ? droplets : 0, .seed = seed};
    if (!tile->has_land && !tiling->guard.rain) tile->ledger.droplets += droplets;
    size_t arrivals = 0;
    for (int32_t k = 0; k < 4; k++)
        arrivals += supply.arrival_counts[k] = tiling->blocks[tile->blocks[k]].inbox_count;
    if (arrivals + supply.to_fall == 0) return true;

    visit->tile = tile;
    open[isa](visit);
    memset(visit->x, 0, sizeof visit->x), memset(visit->y, 0, sizeof visit->y);
    memset(visit->footings, 0, sizeof visit->footings);
    bool enough_memory = true;
    for (;;) {
        /* Refilling in bulk keeps most droplets the same age, so that they end together. */
        if (2 * visit->count <= tiling->packet && (supply.block < 4 || supply.to_fall > 0)) {
            admit_arrivals(visit, &supply);
            rain(visit, &supply);
            visit->metric_age = 0;
        }
        if (visit->count == 0) break;
        step[isa](visit);
        enough_memory &= retire_stopped(visit);
    }
    for (int32_t k = 0; k < tiling->packet; k++) {
        tile->ledger.eroded += (double)visit->eroded[k];
        tile->ledger.deposited += (double)visit->deposited[k];
        visit->eroded[k] = visit->deposited[k] = 0;
    }
    empty_inboxes(visit, &supply);
    close[isa](visit);
    return enough_memory;
}
