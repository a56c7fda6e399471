/* Taking back sediment that the ground never gave. See gully_book_excess. */
#include "kernels/droplets/shared/change.h"
#include "kernels/droplets/shared/limit.h"
#include "kernels/droplets/tiles/visit.h"

/* Each of these takes `share` of something, and returns how much there was. */

static double take_from_line(const GullyVisit *visit, GullyGhosts whole, float share) {
    const GullyGhosts line = gully_visit_changed(visit, whole);
    const GullyGuard *guard = &visit->tiling->guard;
    double gains = 0;
    for (int32_t i = 0; i < line.length; i++) {
        const uint32_t vertex = line.vertex + (uint32_t)(i * line.step);
        const float before = visit->heights[line.offset + i], now = guard->heights[vertex];
        if (!(now > before)) continue;
        gains += (double)(now - before) * gully_surface_area(guard->surface, vertex);
        if (share > 0) guard->heights[vertex] = taken_back(before, now, share);
    }
    return gains / (double)guard->mean_area;
}

static double take_from_ground(const GullyVisit *visit, float share) {
    const GullyTile *tile = visit->tile;
    double gains = 0;
    for (int32_t j = tile->own.top; j < tile->own.bottom; j++)
        gains += take_from_line(visit, gully_own_row(visit->tiling->guard.surface, tile, j), share);
    for (int32_t k = 0; k < tile->ghost_count; k++)
        gains += take_from_line(visit, tile->ghosts[k], share);
    return gains;
}

static double take_from_posts(const GullyVisit *visit, float share) {
    const GullyTile *tile = visit->tile;
    double loads = 0;
    for (int32_t k = 0; k < tile->claim_count; k++) {
        const GullyBlock *block = &visit->tiling->blocks[tile->claims[k].block];
        for (size_t n = tile->claims[k].first_post; n < block->inbox_count; n++) {
            loads += (double)block->inbox[n].droplet.load;
            block->inbox[n].droplet.load *= 1 - share;
        }
    }
    return loads;
}

/* A vertex that is in the window twice is counted twice, but gives only once. What is missing then
 * is taken in another pass. */
void gully_visit_take_back(GullyVisit *visit) {
    enum { MOST_PASSES = 16 };
    GullyLedger *ledger = &visit->tile->ledger;
    for (int32_t pass = 1; ledger->carried < 0; pass++) {
        const double gains = take_from_ground(visit, 0);
        const float share = gully_book_excess(ledger, take_from_posts(visit, 0), gains);
        take_from_posts(visit, share);
        const double missing = (double)share * (gains - take_from_ground(visit, share));
        if (pass < MOST_PASSES) gully_book_shortfall(ledger, 0, missing);
    }
}
