/* Earthworks for painted roads. They have no centre line, so they are levelled as areas. */
#include "world/roads.h"
#include <string.h>

enum { SMOOTHING_PASSES = 6 };
/* The deepest cutting and the highest embankment, in road widths. A road that is painted up a
 * mountain stays steep, rather than becoming a gorge. */
static const float DEEPEST = 2;

typedef struct Earthworks {
    GullyBuild *build;
    uint32_t *roads, road_count;
    uint32_t *queue; /* a ring, with room for every vertex */
    bool *queued;
    float *depths; /* how far the ground may move. It dwindles up a bank, so that the bank ends. */
    float grade, bank, deepest;
} Earthworks;

static bool is_road(const GullyBuild *build, uint32_t v) {
    return build->road[v] > 0.5F && gully_build_is_land(build, v);
}

/* Moves ground down (`sign` 1) or up (-1) until it is no steeper than is allowed, starting from the
 * roads: either along them, or on their banks. The first cell of a bank is a verge. */
static void limit_slopes(const Earthworks *works, float *levels, float sign, bool banks) {
    const GullyBuild *build = works->build;
    const GullySurface *surface = build->surface;
    const size_t room = surface->vertex_count;
    size_t end = works->road_count;
    memcpy(works->queue, works->roads, end * sizeof *works->queue);
    for (size_t k = 0; k < end; k++) {
        works->queued[works->queue[k]] = true;
        works->depths[works->queue[k]] = works->deepest;
    }
    for (size_t next = 0; next < end; next++) {
        const uint32_t from = works->queue[next % room];
        works->queued[from] = false;
        const float slope = is_road(build, from) ? works->grade : works->bank;
        const GullyVec3 here = gully_surface_position(surface, from);
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const int32_t count = gully_surface_neighbours(surface, from, neighbours);
        for (const uint32_t *to = neighbours; to < neighbours + count; to++) {
            if (is_road(build, *to) == banks || !gully_build_is_land(build, *to)) continue;
            const float run =
                (float)gully_world_distance(surface, here, gully_surface_position(surface, *to));
            const float limit = sign * levels[from] + slope * run;
            const float depth = works->depths[from] - (banks ? slope * run / 2 : 0);
            const float level = gully_maxf(limit, sign * build->sea.heights[*to] - depth);
            if (depth <= 0 || level >= sign * levels[*to]) continue;
            levels[*to] = sign * level;
            works->depths[*to] = depth;
            if (works->queued[*to] || (!banks && level > limit)) continue;
            works->queued[*to] = true;
            works->queue[end++ % room] = *to;
        }
    }
}

static void smooth_roads(const Earthworks *works, float *levels, float *spare) {
    const GullyBuild *build = works->build;
    for (uint32_t k = 0; k < works->road_count; k++) {
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const int32_t count = gully_surface_neighbours(build->surface, works->roads[k], neighbours);
        float sum = levels[works->roads[k]], weight = 1;
        for (int32_t n = 0; n < count; n++)
            if (is_road(build, neighbours[n])) {
                sum += levels[neighbours[n]];
                weight++;
            }
        const float ground = build->sea.heights[works->roads[k]];
        spare[k] = gully_clampf(sum / weight, ground - works->deepest, ground + works->deepest);
    }
    for (uint32_t k = 0; k < works->road_count; k++) levels[works->roads[k]] = spare[k];
}

/* Halfway between cutting alone and filling alone, each of which keeps to the grade. */
static void level_roads(const Earthworks *works, float *levels, float *spare) {
    const size_t bytes = works->build->surface->vertex_count * sizeof *levels;
    memcpy(levels, works->build->sea.heights, bytes);
    for (int32_t pass = 0; pass < SMOOTHING_PASSES; pass++) smooth_roads(works, levels, spare);
    memcpy(spare, levels, bytes);
    limit_slopes(works, levels, 1, false);
    limit_slopes(works, spare, -1, false);
    for (const uint32_t *v = works->roads; v < works->roads + works->road_count; v++)
        levels[*v] = (levels[*v] + spare[*v]) / 2;
    limit_slopes(works, levels, 1, true);
    limit_slopes(works, levels, -1, true);
}

bool gully_painted_roads_cut(GullyBuild *build, GullyError *error) {
    const GullyRouteSettings *settings = &build->settings->roads;
    const uint32_t count = build->surface->vertex_count;
    const double width = settings->width * build->world->scale;
    const float share = 1 - gully_route_coarseness(build->surface, width);
    if (share == 0) return true;
    Earthworks works = {.build = build,
                        .roads = gully_allocate(2 * (size_t)count, sizeof *works.roads, error),
                        .queued = gully_allocate(count, sizeof *works.queued, error),
                        .grade = (float)settings->grade,
                        .bank = (float)settings->bank,
                        .deepest = DEEPEST * (float)width};
    float *levels = gully_allocate(3 * (size_t)count, sizeof *levels, error);
    const bool ok = works.roads && works.queued && levels;
    if (ok) {
        works.queue = works.roads + count;
        works.depths = levels + 2 * (size_t)count;
        for (uint32_t v = 0; v < count; v++)
            if (is_road(build, v)) works.roads[works.road_count++] = v;
        level_roads(&works, levels, levels + count);
        for (uint32_t v = 0; v < count; v++)
            if (gully_build_is_land(build, v) && levels[v] != build->sea.heights[v])
                gully_build_reshape(build, v, gully_mix(build->sea.heights[v], levels[v], share));
    }
    gully_free(works.roads);
    gully_free(works.queued);
    gully_free(levels);
    return ok;
}
