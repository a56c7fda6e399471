/* Where a tile's droplets fall. */
#include "kernels/droplets/tiles/pairs.h"
#include "kernels/droplets/tiles/visit.h"

/* Wellons' "lowbias32" hash. */
GULLY_LANES_INLINE VInt scramble(VInt x) {
    x = vi_mul(vi_xor(x, vi_shr(x, 16)), vi_set(0x7feb352d));
    x = vi_mul(vi_xor(x, vi_shr(x, 15)), vi_set(-0x7b935975));
    return vi_xor(x, vi_shr(x, 16));
}

GULLY_LANES_INLINE VFloat fraction(VInt bits) {
    return vf_mul(vf_from_int(vi_shr(bits, 8)), vf_set(1.0F / (1 << 24)));
}

/* Places in the tile, and what each needs to be kept. */
typedef struct Candidates {
    float x[GULLY_PACKET_LANES], y[GULLY_PACKET_LANES];
    int32_t nearest[GULLY_PACKET_LANES], chance[GULLY_PACKET_LANES];
    int32_t place[GULLY_PACKET_LANES]; /* its cell, from the tile's first, in the chart's rows */
    float area[GULLY_PACKET_LANES];    /* that its cell must exceed */
} Candidates;

static void draw(const GullyVisit *visit, uint64_t key, int32_t count, Candidates *restrict drawn) {
    const GullyTile *tile = visit->tile;
    const GullyRect core = tile->core, window = tile->window;
    const VFloat left = vf_set((float)(core.left - window.left)),
                 top = vf_set((float)(core.top - window.top));
    const VFloat width = vf_set((float)(core.right - core.left) - 1.0F / 512);
    const VFloat height = vf_set((float)(core.bottom - core.top) - 1.0F / 512);
    const VInt first_key = vi_set((int32_t)(key >> 33)),
               second_key = vi_set((int32_t)(key & INT32_MAX));
    const VInt columns = vi_set(visit->tiling->job->terrain->surface->columns);
    const VFloat half = vf_set(0.5F);
    for (int32_t k = 0; k < count; k += LANES) {
        const VInt lane = vi_add(vi_iota(), vi_set(k));
        const VInt first = scramble(vi_add(first_key, lane)),
                   second = scramble(vi_add(second_key, lane));
        const VInt third = scramble(vi_add(first, second));
        const VFloat across = vf_mul(fraction(first), width),
                     down = vf_mul(fraction(second), height);
        const VFloat x = vf_add(left, across), y = vf_add(top, down);
        vf_store(drawn->x + k, x);
        vf_store(drawn->y + k, y);
        vi_store(drawn->nearest + k,
                 vi_add(vi_mul(vi_from_float(vf_add(y, half)), vi_set(tile->stride)),
                        vi_from_float(vf_add(x, half))));
        vi_store(drawn->place + k,
                 vi_add(vi_mul(vi_from_float(down), columns), vi_from_float(across)));
        vf_store(drawn->area + k, vf_mul(fraction(third), vf_set(tile->largest_area)));
        vi_store(drawn->chance + k, scramble(third));
    }
}

static bool rain_map_allows(const GullyVisit *visit, int32_t nearest, int32_t chance) {
    const GullyGuard *guard = &visit->tiling->guard;
    const GullyTile *tile = visit->tile;
    const uint32_t vertex = gully_chart_vertex(visit->tiling->job->terrain->surface, tile->chart,
                                               tile->window.left + nearest % tile->stride,
                                               tile->window.top + nearest / tile->stride);
    return (float)gully_random_unit((uint32_t)chance, 0) * guard->wettest < guard->rain[vertex];
}

GULLY_LANES_INLINE VFloat load_each(const float *base, const int32_t *at) {
    VFloat first, second;
    load_pairs(base, at, &first, &second);
    return first;
}

/* Keeps those that fall on land, until the packet is full. One on a small cell is more likely to be
 * drawn again, which spreads the rain by area. */
static void keep(GullyVisit *restrict visit, GullyShower *shower, const Candidates *drawn,
                 int32_t drawn_count, const float *areas) {
    const GullyGuard *guard = &visit->tiling->guard;
    const VFloat shore = vf_set(guard->shore - visit->tiling->job->lowest);
    uint64_t all = UINT64_MAX >> (64 - drawn_count), fair = areas ? 0 : all, land = 0;
    for (int32_t k = 0; k < drawn_count; k += LANES) {
        const int32_t *nearest = drawn->nearest + k;
        VMask dry = vf_gt(load_each(visit->heights, nearest), shore);
        if (visit->softness)
            dry = vm_andnot(dry, vf_lt(load_each(visit->softness, nearest), vf_set(0)));
        land |= (uint64_t)vm_bits(dry) << k;
        if (areas)
            fair |= (uint64_t)vm_bits(
                        vf_lt(vf_load(drawn->area + k), load_each(areas, drawn->place + k)))
                    << k;
    }
    uint64_t falls = fair & all;
    for (int32_t k = 0; guard->rain && k < drawn_count; k++)
        if (!rain_map_allows(visit, drawn->nearest[k], drawn->chance[k]))
            falls &= ~((uint64_t)1 << k);
    int32_t count = visit->count;
    uint64_t lanes = falls & land;
    for (const int32_t full = visit->tiling->packet; lanes && count < full;
         lanes &= lanes - 1, count++) {
        const int32_t k = gully_lowest_bit(lanes);
        visit->x[count] = drawn->x[k];
        visit->y[count] = drawn->y[k];
        visit->packet.chance[count] = drawn->chance[k];
    }
    /* Those after the one that filled the packet were never drawn. */
    if (count == visit->tiling->packet)
        all &= UINT64_MAX >> (63 - gully_highest_bit(falls & land & ~lanes));
    visit->count = count;
    shower->to_fall -= (uint64_t)gully_count_bits(fair & all);
    visit->tile->ledger.droplets += (uint64_t)gully_count_bits(falls & all);
}

void GULLY_LANES_NAME(gully_window_rain)(GullyVisit *visit, GullyShower *shower) {
    const GullyTiling *tiling = visit->tiling;
    const GullySurface *surface = tiling->job->terrain->surface;
    const GullyRect core = visit->tile->core;
    const float *areas =
        surface->atlas
            ? surface->chart_areas + (size_t)core.top * (size_t)surface->columns + core.left
            : NULL;
    const int32_t first = visit->count;
    while (visit->count < tiling->packet && shower->to_fall > 0) {
        const int32_t count =
            shower->to_fall < GULLY_PACKET_LANES ? (int32_t)shower->to_fall : GULLY_PACKET_LANES;
        Candidates drawn;
        draw(visit, gully_random(shower->seed, shower->draws++), count, &drawn);
        keep(visit, shower, &drawn, count, areas);
    }
    GullyPacket *p = &visit->packet;
    int32_t *last = visit->cells[visit->last].first;
    const int32_t end = visit->count, stride = visit->tile->stride;
#pragma omp simd
    for (int32_t k = first; k < end; k++) {
        gully_packet_set(p, k, gully_new_droplet(p->chance[k]));
        last[k] = (int32_t)visit->y[k] * stride + (int32_t)visit->x[k];
    }
}
