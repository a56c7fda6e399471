/* Puts vertices in the order in which water passes them, by Kahn's (1962) sort.
 *
 * The vertices are cut into bands by index. Whatever has all its water from within its band, and
 * passes it on within the band, is sorted there; that is nearly everything, and bands can be worked
 * on at the same time. The few rivers that cross between bands make up a last part. */
#include "core/hydrology/order.h"

enum {
    LEAST_BAND = 1 << 16,
    BLOCK = 4096, /* sorting this many at a time keeps every later pass along the order in cache */
    /* A vertex's count is its unsorted donors, plus 1 until its block comes up. A count with
     * either of these values added never reaches 0 within its band. */
    IDLE = 0x7F,
    CROSSES = 0x80,
};

typedef struct Band {
    uint32_t first, end;
} Band;

static Band band_of(const GullyRouter *router, int32_t index) {
    const uint64_t count = router->graph->vertex_count, bands = (uint64_t)router->band_count;
    return (Band){(uint32_t)(count * (uint64_t)index / bands),
                  (uint32_t)(count * (uint64_t)(index + 1) / bands)};
}

static void count_donors(const GullyRouter *router, Band band) {
    const uint32_t *restrict receivers = router->receivers;
    uint8_t *restrict waiting = router->marks;
    memset(waiting + band.first, 1, band.end - band.first);
    for (uint32_t v = band.first; v < band.end; v++) {
        const uint32_t receiver = receivers[v];
        if (receiver - band.first < band.end - band.first)
            waiting[receiver] = (uint8_t)(waiting[receiver] + (receiver != v));
        else
            waiting[v] |= CROSSES;
    }
}

/* Appends whatever the queue from `head` on sets free, without branches. Returns the new tail,
 * which stops at `end`. */
static uint32_t release(const GullyRouter *router, uint32_t head, uint32_t tail, uint32_t end) {
    const uint32_t *restrict receivers = router->receivers;
    uint32_t *restrict order = router->order;
    uint8_t *restrict waiting = router->marks;
    for (; head < tail && tail < end; head++) {
        const uint32_t receiver = receivers[order[head]];
        order[tail] = receiver;
        tail += --waiting[receiver] == 0;
    }
    return tail;
}

/* Fills the band's own stretch of the order, and returns how far. */
static uint32_t sort_band(const GullyRouter *router, Band band) {
    const uint8_t *restrict kinds = router->kinds;
    uint8_t *waiting = router->marks;
    if (router->land_only)
        for (uint32_t v = band.first; v < band.end; v++)
            waiting[v] = (kinds[v] > GULLY_KIND_RIM) & (waiting[v] == 1) ? IDLE : waiting[v];
    uint32_t *order = router->order, tail = band.first;
    for (uint32_t v = band.first; v < band.end;) {
        const uint32_t head = tail, end = band.end - v > BLOCK ? v + BLOCK : band.end;
        for (; v < end; v++) {
            order[tail] = v;
            tail += --waiting[v] == 0;
        }
        tail = release(router, head, tail, band.end);
    }
    return tail - band.first;
}

void gully_sort_downhill(GullyRouter *router) {
    const uint32_t count = router->graph->vertex_count, *receivers = router->receivers;
    const int32_t bands = router->band_count =
        gully_clampi((int32_t)(count / LEAST_BAND), 1, GULLY_MAX_BANDS);
    uint32_t sizes[GULLY_MAX_BANDS], tail = 0;
#pragma omp parallel for num_threads(router->graph->threads)
    for (int32_t band = 0; band < bands; band++) count_donors(router, band_of(router, band));
    for (uint32_t v = 0; (v = gully_next_marked(router, v, CROSSES)) < count; v++)
        router->marks[receivers[v]]++;
#pragma omp parallel for schedule(dynamic) num_threads(router->graph->threads)
    for (int32_t band = 0; band < bands; band++)
        sizes[band] = sort_band(router, band_of(router, band));

    for (int32_t band = 0; band < bands; band++) {
        memmove(router->order + tail, router->order + band_of(router, band).first,
                sizes[band] * sizeof *router->order);
        router->part_starts[band] = tail;
        tail += sizes[band];
    }
    router->part_starts[bands] = tail;
    /* An outlet counts itself down once more after its turn, which sets the same bit. */
    for (uint32_t v = 0; (v = gully_next_marked(router, v, CROSSES)) < count; v++)
        if (receivers[v] != v && (router->marks[v] -= CROSSES) == 0) router->order[tail++] = v;
    router->order_count = router->part_starts[bands + 1] =
        release(router, router->part_starts[bands], tail, count);
}

static void walk_bands(const GullyRouter *router, GullyPartVisit *visit, void *job) {
#pragma omp parallel for schedule(dynamic) num_threads(router->graph->threads)
    for (int32_t part = 0; part < router->band_count; part++) visit(router, part, job);
}

void gully_walk_down(const GullyRouter *router, GullyPartVisit *visit, void *job) {
    walk_bands(router, visit, job);
    visit(router, router->band_count, job);
}

void gully_walk_up(const GullyRouter *router, GullyPartVisit *visit, void *job) {
    visit(router, router->band_count, job);
    walk_bands(router, visit, job);
}
