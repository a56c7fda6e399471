/* One search from all the sites at once gives each its territory, and the cheapest link across
 * every border; the links' spanning tree joins the sites by least cost (Mehlhorn 1988). Routes
 * that leave a site the same way share their trunk. Moves reach up to three cells, so that a route
 * can cross a slope at any angle (Galin and others 2010). */
#include "world/roads.h"
#include <stdlib.h>
#include <string.h>

typedef struct Entry {
    float cost;
    uint32_t vertex;
} Entry;

/* A binary heap in which each vertex appears once. */
typedef struct Frontier {
    Entry *entries;
    uint32_t *places; /* by vertex, from 1; 0 if it has not been reached */
    uint32_t count;
} Frontier;

enum { SETTLED = -1 };

static void put(Frontier *frontier, uint32_t place, Entry entry) {
    frontier->entries[place] = entry;
    frontier->places[entry.vertex] = place;
}

static void push_or_lower(Frontier *frontier, Entry entry) {
    uint32_t place = frontier->places[entry.vertex];
    if (!place) place = ++frontier->count;
    for (; place > 1 && frontier->entries[place / 2].cost > entry.cost; place /= 2)
        put(frontier, place, frontier->entries[place / 2]);
    put(frontier, place, entry);
}

static uint32_t pop_cheapest(Frontier *frontier) {
    const Entry *entries = frontier->entries;
    const uint32_t vertex = entries[1].vertex;
    const Entry last = entries[frontier->count--];
    uint32_t place = 1;
    for (uint32_t child = 2; child <= frontier->count; place = child, child *= 2) {
        child += child < frontier->count && entries[child + 1].cost < entries[child].cost;
        if (entries[child].cost >= last.cost) break;
        put(frontier, place, entries[child]);
    }
    put(frontier, place, last);
    frontier->places[vertex] = (uint32_t)SETTLED;
    return vertex;
}

typedef struct Reached {
    float cost;
    float level; /* of a route that follows the ground as closely as its grade allows */
    uint32_t site;
} Reached;

typedef struct Search {
    GullyNetwork *network;
    const GullyCostMap *map;
    Frontier frontier;
    Reached *reached;
    uint32_t *first_links, *next_links; /* a list for each site, from 1 */
    uint32_t link_capacity;
    float hilly; /* a slope to avoid, though wide cells may show none as steep as the grade */
} Search;

/* A move passes between two vertices, so that it cannot leap a river or a ridge. */
typedef struct Move {
    uint32_t to, past[2];
} Move;

enum { LONG_MOVES = 24 };

static int32_t list_moves(const GullySurface *surface, uint32_t from, Move *moves) {
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    int32_t count = gully_surface_neighbours(surface, from, neighbours);
    for (int32_t k = 0; k < count; k++) moves[k] = (Move){neighbours[k], {from, neighbours[k]}};
    if (surface->mesh) return count;

    /* Each is the move, then the two that it passes, turned and mirrored eight ways. */
    static const int32_t shapes[LONG_MOVES / 8][3][2] = {
        {{2, 1}, {1, 0}, {1, 1}}, {{3, 1}, {1, 0}, {2, 1}}, {{3, 2}, {1, 1}, {2, 1}}};
    const GullyChartPoint at = gully_chart_point(surface, from);
    const int32_t i = (int32_t)at.i, j = (int32_t)at.j;
    const bool inside = i >= 3 && j >= 3 && i + 3 < surface->columns && j + 3 < surface->rows;
    for (int32_t k = 0; k < LONG_MOVES; k++) {
        uint32_t found[3];
        for (int32_t part = 0; part < 3; part++) {
            const int32_t *step = shapes[k / 8][part];
            const int32_t right = step[k & 1] * (k & 2 ? -1 : 1);
            const int32_t down = step[!(k & 1)] * (k & 4 ? -1 : 1);
            found[part] = inside ? from + (uint32_t)(down * surface->columns + right)
                                 : gully_chart_vertex(surface, at.chart, i + right, j + down);
        }
        if (found[0] != GULLY_NO_VERTEX && found[0] != from)
            moves[count++] = (Move){found[0], {found[1], found[2]}};
    }
    return count;
}

/* Rounding its corners will shorten a route, so it is planned a little less steep than it may be.
 */
static float follow_ground(const Search *search, float level, float ground, float length) {
    const float most = 0.85F * (float)search->network->settings->grade * length;
    return gully_clampf(ground, level - most, level + most);
}

/* In metres of level road. Earthworks cost as their volume, which grows as the square of their
 * depth. They come from a climb that outruns the grade, and from a shelf cut across a slope.
 * `level` comes in as the route's at `from`, and `goal` is what it should meet at the far end. */
static float move_cost(const Search *search, uint32_t from, const Move *move, float length,
                       float goal, float *level) {
    const GullyNetwork *network = search->network;
    const float *heights = search->map->heights, *penalties = search->map->penalties;
    const float middle = (heights[move->past[0]] + heights[move->past[1]]) / 2;
    const float climb = fabsf(middle - heights[from]) + fabsf(heights[move->to] - middle);
    const float end = follow_ground(search, *level, goal, length);
    const float depth = gully_maxf(fabsf(end - goal), fabsf((*level + end) / 2 - middle));
    *level = end;
    const float shelf = search->map->slopes[move->to] * network->width / 2;
    if (depth + shelf > network->deepest && network->waypoint_count == 0) return INFINITY;
    /* A shelf has a bank on either side. */
    const float works = (depth + 2 * shelf) / network->deep;
    const float passed =
        move->past[0] == from ? 0 : penalties[move->past[0]] + penalties[move->past[1]];
    return length * (1 + 30 * works * works) + 1.5F * climb / search->hilly + penalties[move->to] +
           passed;
}

static void note_link(Search *search, uint32_t a, uint32_t b, float cost) {
    GullyNetwork *network = search->network;
    const Reached *from = &search->reached[a], *to = &search->reached[b];
    const GullyLink link = {
        {from->site, to->site}, {a, b}, (double)(from->cost + cost + to->cost), false};
    const uint32_t lower = from->site < to->site ? from->site : to->site;
    for (uint32_t k = search->first_links[lower]; k; k = search->next_links[k - 1]) {
        GullyLink *known = &network->links[k - 1];
        if (known->sites[0] + known->sites[1] != from->site + to->site) continue;
        if (link.cost < known->cost) *known = link;
        return;
    }
    if (network->link_count == search->link_capacity) return;
    search->next_links[network->link_count] = search->first_links[lower];
    network->links[network->link_count++] = link;
    search->first_links[lower] = network->link_count;
}

static void expand(Search *search, uint32_t from) {
    const GullyCostMap *map = search->map;
    const GullySurface *surface = map->surface;
    uint32_t *parents = search->network->parents;
    const Reached here = search->reached[from];
    const GullyVec3 point = map->points[from];
    GullyVec3 heading = gully_world_offset(surface, map->points[parents[from]], point);
    if (parents[from] != from) heading = gully_unit(heading);

    const float turn = 4 * gully_maxf((float)surface->spacing, 4 * search->network->width);
    Move moves[GULLY_MAX_NEIGHBOURS + LONG_MOVES];
    const int32_t count = list_moves(surface, from, moves);
    for (const Move *move = moves; move < moves + count; move++) {
        const uint32_t place = search->frontier.places[move->to];
        const bool settled = place == (uint32_t)SETTLED;
        if (settled && search->reached[move->to].site == here.site) continue;
        const GullyVec3 offset = gully_world_offset(surface, point, map->points[move->to]);
        const float length = sqrtf((float)gully_dot(offset, offset));
        /* Bends cost a little, or a climb would be all tiny zigzags. */
        const float bend =
            parents[from] == from ? 0 : 1 - (float)gully_dot(offset, heading) / length;
        const float goal = settled ? search->reached[move->to].level : map->heights[move->to];
        float level = here.level;
        const float cost = move_cost(search, from, move, length, goal, &level) + bend * bend * turn;
        if (!(cost < INFINITY)) continue;
        if (settled) {
            note_link(search, from, move->to, cost);
        } else if (!place || here.cost + cost < search->reached[move->to].cost) {
            search->reached[move->to] = (Reached){here.cost + cost, level, here.site};
            parents[move->to] = from;
            push_or_lower(&search->frontier, (Entry){here.cost + cost, move->to});
        }
    }
}

/* Only the cheapest few links are built, and any not yet found costs more than the frontier, so the
 * search can stop early. It finds three times as many, since some prove redundant. */
static bool has_links_enough(const Search *search) {
    const GullyNetwork *network = search->network;
    const uint32_t enough = 3 * (uint32_t)network->settings->links;
    if (network->waypoint_count > 0 || network->link_count < enough) return false;
    uint32_t cheap = 0;
    for (const GullyLink *link = network->links; link < network->links + network->link_count;
         link++)
        cheap += link->cost < (double)search->frontier.entries[1].cost;
    return cheap >= enough;
}

bool gully_network_search(GullyNetwork *network, GullyError *error) {
    const size_t count = network->map->surface->vertex_count;
    /* Territories are nearly a planar map, which has under three borders for each. */
    Search search = {.network = network,
                     .map = network->map,
                     .link_capacity = 16 * network->site_count,
                     .hilly = gully_clampf(network->map->mean_slope / 2, 1e-4F,
                                           (float)network->settings->grade)};
    network->parents = gully_allocate(count, sizeof *network->parents, error);
    network->links = gully_allocate(search.link_capacity, sizeof *network->links, error);
    search.frontier.entries = gully_allocate(count + 1, sizeof(Entry), error);
    search.frontier.places = gully_allocate(count, sizeof(uint32_t), error);
    search.reached = gully_allocate(count, sizeof *search.reached, error);
    search.first_links = gully_allocate(network->site_count, sizeof(uint32_t), error);
    search.next_links = gully_allocate(search.link_capacity, sizeof(uint32_t), error);
    const bool ok = network->parents && network->links && search.frontier.entries &&
                    search.frontier.places && search.reached && search.first_links &&
                    search.next_links;
    for (uint32_t site = 0; ok && site < network->site_count; site++) {
        const uint32_t vertex = network->sites[site];
        network->parents[vertex] = vertex;
        search.reached[vertex] = (Reached){0, network->map->heights[vertex], site};
        push_or_lower(&search.frontier, (Entry){0, vertex});
    }
    for (uint32_t settled = 1; search.frontier.count > 0; settled++) {
        expand(&search, pop_cheapest(&search.frontier));
        if (settled % GULLY_WORLD_BLOCK == 0 && has_links_enough(&search)) break;
    }
    gully_free(search.frontier.entries);
    gully_free(search.frontier.places);
    gully_free(search.reached);
    gully_free(search.first_links);
    gully_free(search.next_links);
    return ok;
}

static int cheaper_first(const void *left, const void *right) {
    const GullyLink *a = left, *b = right;
    if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
    if (a->vertices[0] != b->vertices[0]) return a->vertices[0] < b->vertices[0] ? -1 : 1;
    return (a->vertices[1] > b->vertices[1]) - (a->vertices[1] < b->vertices[1]);
}

/* Whether the links that are built already join a link's ends for less than `budget`. */
static bool is_served(const GullyNetwork *network, const GullyLink *link, double budget,
                      double *costs) {
    for (uint32_t site = 0; site < network->site_count; site++) costs[site] = budget;
    costs[link->sites[0]] = 0;
    for (bool changed = true; changed && costs[link->sites[1]] >= budget;) {
        changed = false;
        for (const GullyLink *other = network->links; other < link; other++)
            for (int32_t end = 0; other->built && end < 2; end++) {
                const double cost = costs[other->sites[end]] + other->cost;
                if (cost >= costs[other->sites[!end]]) continue;
                costs[other->sites[!end]] = cost;
                changed = true;
            }
    }
    return costs[link->sites[1]] < budget;
}

/* The greedy spanner (Althöfer and others 1993), which holds the minimum spanning tree. */
bool gully_network_choose(GullyNetwork *network, GullyBuild *build, GullyError *error) {
    double *costs = gully_allocate(network->site_count, sizeof *costs, error);
    if (!costs) return false;
    qsort(network->links, network->link_count, sizeof *network->links, cheaper_first);
    int32_t allowed = network->settings->links;
    bool ok = true;
    for (GullyLink *link = network->links; ok && link < network->links + network->link_count;
         link++) {
        const bool asked =
            link->sites[0] < network->waypoint_count || link->sites[1] < network->waypoint_count;
        if ((!asked && allowed == 0) ||
            is_served(network, link, link->cost * network->settings->detour, costs))
            continue;
        double depth = 0;
        ok = asked || gully_link_depth(network, link, build, &depth, error);
        link->built = depth <= (double)network->deepest;
        allowed -= link->built && !asked;
    }
    gully_free(costs);
    return ok;
}
