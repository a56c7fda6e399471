/* Two basins first meet at a saddle, where the lower neighbours form separate groups. So only
 * saddles are searched, and only the paths below them are labelled. Each band finds its own passes,
 * and drops those that close a loop of lower ones, which can be in no minimum spanning tree. */
#include "core/hydrology/passes.h"
#include "core/base/array.h"
#include "core/base/share.h"

static uint32_t height_key(float height) {
    uint32_t bits;
    height += 0; /* -0 becomes 0 */
    memcpy(&bits, &height, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* Paths cross bands, so two threads may label one vertex. Both give it the same label. */
static uint32_t basin_of(const GullyBasinMap *map, uint32_t vertex) {
    const uint32_t *receivers = map->router->receivers;
    uint32_t *labels = map->labels, end = vertex, label;
    while ((label = __atomic_load_n(&labels[end], __ATOMIC_RELAXED)) == GULLY_BASIN_UNKNOWN &&
           receivers[end] != end)
        end = receivers[end];
    if (label == GULLY_BASIN_UNKNOWN) label = GULLY_BASIN_OUTLETS;
    for (; vertex != end; vertex = receivers[vertex])
        __atomic_store_n(&labels[vertex], label, __ATOMIC_RELAXED);
    return label;
}

static bool reserve_passes(GullyPasses *list, size_t more, GullyError *error) {
    GullyPass *items =
        gully_array_reserve(list->items, &list->capacity, list->count + more, sizeof *items, error);
    if (items) list->items = items;
    return items != NULL;
}

static void add_passes(const GullyBasinMap *map, GullyPasses *list, uint32_t v) {
    const float *surface = map->surface;
    const uint32_t key = height_key(surface[v]), own = basin_of(map, v), *offsets;
    const int32_t degree = gully_graph_offsets(map->router->graph, v, &offsets);
    uint64_t below = 0;
    for (int32_t k = 0; k < degree; k++)
        below |= (uint64_t)(surface[v + offsets[k]] <= surface[v]) << k;
    GullyPass *pass = list->items + list->count;
    for (uint32_t last = own; below; below &= below - 1) {
        const uint32_t neighbour = v + offsets[__builtin_ctzll(below)];
        const uint32_t other = basin_of(map, neighbour);
        *pass = (GullyPass){key, {v, neighbour}, {own, other}};
        pass += (other != own) & (other != last);
        last = other;
    }
    if (map->router->kinds[v] == GULLY_KIND_RIM && own != GULLY_BASIN_OUTLETS)
        *pass++ = (GullyPass){key, {v, v}, {own, GULLY_BASIN_OUTLETS}};
    list->count = (size_t)(pass - list->items);
}

static int lower_first(const void *left, const void *right) {
    const GullyPass *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return a->vertices[0] < b->vertices[0] ? -1 : 1;
}

/* The ground in a hole is unknown, so it must dam nothing. Each vertex of its shore gets a pass, at
 * its own height, to the lowest of them. Only water that has no way round takes one. */
static void add_crossings(const GullyBasinMap *map, GullyPasses *list, const uint32_t *shore,
                          size_t size) {
    const float *surface = map->surface;
    uint32_t lowest = shore[0];
    for (size_t n = 1; n < size; n++)
        if (surface[shore[n]] < surface[lowest]) lowest = shore[n];
    const uint32_t far_basin = basin_of(map, lowest);
    GullyPass *passes = list->items + list->count;
    size_t count = 0;
    for (size_t n = 0; n < size; n++) {
        const uint32_t v = shore[n], own = basin_of(map, v);
        if (own != far_basin)
            passes[count++] = (GullyPass){height_key(surface[v]), {v, lowest}, {own, far_basin}};
    }
    list->count += count;
    if (count <= GULLY_MAX_CROSSINGS_TO_VERTEX) return;
    /* The higher ones lead to the starts of lower ones instead, which changes no water level. */
    qsort(passes, count, sizeof *passes, lower_first);
    for (size_t n = GULLY_MAX_CROSSINGS_TO_VERTEX; n < count; n++) {
        const GullyPass *lower = &passes[n / GULLY_MAX_CROSSINGS_TO_VERTEX - 1];
        passes[n].vertices[1] = lower->vertices[0];
        passes[n].basins[1] = lower->basins[0];
    }
}

/* A radix sort, which is stable, so that ties fall the same way on every platform. */
static bool sort_passes(GullyPasses *list, GullyError *error) {
    enum { BITS = 11, DIGITS = 1 << BITS };
    const size_t count = list->count;
    GullyPass *from = list->items, *to = malloc((count + 1) * sizeof *to);
    if (!to) return GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while routing water");
    for (int32_t shift = 0; shift < 32; shift += BITS) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t n = 0; n < count; n++) starts[(from[n].key >> shift) % DIGITS + 1]++;
        for (int32_t digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
        for (size_t n = 0; n < count; n++) to[starts[(from[n].key >> shift) % DIGITS]++] = from[n];
        GullyPass *sorted = to;
        to = from;
        from = sorted;
    }
    list->items = from;
    list->capacity = count;
    free(to);
    return true;
}

static bool drop_loops(const GullyBasinMap *map, GullyPasses *list, GullyError *error) {
    uint32_t *parents = gully_allocate(map->basin_count, sizeof *parents, error);
    if (!parents) return false;
    size_t kept = 0;
    for (size_t n = 0; n < list->count; n++) {
        const GullyPass pass = list->items[n];
        const uint32_t a = gully_basin_root(parents, pass.basins[0]);
        const uint32_t b = gully_basin_root(parents, pass.basins[1]);
        if (a == b) continue;
        parents[a < b ? b : a] = a < b ? a : b;
        list->items[kept++] = pass;
    }
    list->count = kept;
    gully_free(parents);
    return true;
}

typedef struct Search {
    const GullyBasinMap *map;
    GullyPasses lists[GULLY_MAX_BANDS];
    bool ok[GULLY_MAX_BANDS];
} Search;

static void search_band(uint32_t index, void *job) {
    Search *search = job;
    const GullyBasinMap *map = search->map;
    const GullyBand band = gully_band(map->router, (int32_t)index);
    GullyPasses list = {0};
    bool ok = true;
    for (uint32_t v = band.first;
         (v = gully_next_marked(map->router, v, band.end, GULLY_MARK_PASS)) < band.end &&
         (ok = reserve_passes(&list, GULLY_MAX_NEIGHBOURS + 1, NULL));
         v++)
        add_passes(map, &list, v);
    if (ok && map->router->band_count > 1)
        ok = sort_passes(&list, NULL) && drop_loops(map, &list, NULL);
    search->lists[index] = list;
    search->ok[index] = ok;
}

static bool search_bands(const GullyBasinMap *map, GullyPasses *passes, GullyError *error) {
    const GullyRouter *router = map->router;
    Search search = {.map = map};
    gully_share_out(router->graph->threads, (uint32_t)router->band_count, search_band, &search);
    const GullyPasses *lists = search.lists;
    size_t count = 0;
    bool ok = true;
    for (int32_t band = 0; band < router->band_count; band++) {
        count += lists[band].count;
        ok &= search.ok[band];
    }
    ok = ok ? reserve_passes(passes, count, error)
            : GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while routing water");
    for (int32_t band = 0; band < router->band_count; band++) {
        for (size_t n = 0; ok && n < lists[band].count; n++)
            passes->items[passes->count++] = lists[band].items[n];
        free(lists[band].items);
    }
    return ok;
}

bool gully_find_passes(const GullyBasinMap *map, GullyPasses *passes, GullyError *error) {
    const GullyRouter *router = map->router;
    if (!search_bands(map, passes, error)) return false;
    for (size_t first = 0, end = 0; end < router->shore_count; end++) {
        if (router->shores[end] != GULLY_NO_VERTEX) continue;
        if (!reserve_passes(passes, end - first, error)) return false;
        add_crossings(map, passes, router->shores + first, end - first);
        first = end + 1;
    }
    return sort_passes(passes, error);
}
