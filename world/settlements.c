/* Puts a settlement at the best site of each region whose land asks for one: level, mild, watered,
 * and beside a river, a lake or the sea. */
#include "world/build.h"
#include "world/flood.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float POOREST_SITE = 0.08F;

static bool is_water(const GullyBuild *build, uint32_t v) {
    return build->water[v] > 0.5F || build->flow[v] >= build->river_flow;
}

/* All but the waterside, which costs more to find out. */
static float ground_quality(const GullyBuild *build, uint32_t v) {
    static const double mild[2] = {7, 25}, watered[2] = {500, 2200};
    const float steepness = build->slope[v] / gully_minf(build->mean_slope, 0.15F);
    return gully_fit(mild, 13, build->temperature[v]) *
           (0.1F + 0.9F * gully_fit(watered, 500, build->rain[v])) /
           (1 + 0.6F * steepness * steepness);
}

static float waterside_quality(const GullyBuild *build, uint32_t v) {
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_surface_neighbours(build->surface, v, neighbours);
    int32_t open = 0;
    float river = 0;
    for (int32_t k = 0; k < count; k++) {
        const float flow = build->flow[neighbours[k]];
        open += build->water[neighbours[k]] > 0.5F;
        if (flow >= build->river_flow)
            river = gully_maxf(river, 0.15F + 0.2F * flow / (flow + 20 * build->river_flow));
    }
    if (2 * open > count || gully_surface_on_rim(build->surface, v)) return 0;
    return 0.4F + (open > 0 ? 0.25F : 0) + river;
}

static void find_sites(const GullyBuild *build, GullySettlement *best) {
    const GullyWorld *world = build->world;
    for (uint32_t v = 0; v < build->surface->vertex_count; v++) {
        if (!gully_build_is_land(build, v) || is_water(build, v)) continue;
        const int32_t r = (int32_t)build->region[v];
        if (!(build->tables->lands[world->regions[r].land].settlement > 0)) continue;
        double quality = (double)(ground_quality(build, v) * gully_build_freedom(build, v));
        if (quality <= best[r].quality) continue;
        /* Favouring the region's middle keeps neighbours apart. */
        const GullyVec3 point = gully_surface_position(build->surface, v);
        const double off_centre =
            gully_world_distance(build->surface, point, world->regions[r].site) /
            build->region_width;
        quality *= (double)waterside_quality(build, v) / (1 + 2 * off_centre * off_centre);
        if (quality > best[r].quality)
            best[r] = (GullySettlement){.point = point, .region = r, .quality = quality};
    }
}

static void invent_name(uint64_t seed, char name[GULLY_NAME_SIZE]) {
    static const char *const starts[] = {
        "al",  "ash", "bel", "bran", "cal", "car", "dor", "dun", "el",  "fal", "gar",  "glen",
        "hal", "ist", "kel", "lan",  "lor", "mar", "mor", "nor", "os",  "pen", "quar", "ros",
        "sal", "sil", "tar", "thal", "ul",  "val", "wen", "yar", "zen", "har", "ter",  "ver"};
    static const char *const middles[] = {"", "", "", "", "a", "e", "i", "o", "en", "ar", "is"};
    static const char *const ends[] = {"by",   "combe", "dale", "den",  "ford", "gate", "holm",
                                       "low",  "mere",  "mont", "ness", "stad", "ton",  "vik",
                                       "wick", "dra",   "mir",  "nia",  "sa",   "thy",  "van"};
    snprintf(name, GULLY_NAME_SIZE, "%s%s%s", starts[gully_random(seed, 0) % GULLY_COUNT(starts)],
             middles[gully_random(seed, 1) % GULLY_COUNT(middles)],
             ends[gully_random(seed, 2) % GULLY_COUNT(ends)]);
    name[0] = (char)toupper((unsigned char)name[0]);
}

static void name_settlements(GullyWorld *world) {
    /* Two terrains with one seed should not share their names. */
    const uint64_t seed = gully_random(gully_world_seed(world, GULLY_STREAM_NAMES),
                                       (uint64_t)(1e9 * world->settlements[0].quality));
    uint64_t tries = 0;
    for (uint32_t k = 0; k < world->settlement_count; k++) {
        char *name = world->settlements[k].name;
        bool taken = true;
        for (int32_t patience = 100; taken && patience > 0; patience--) {
            invent_name(gully_random(seed, tries++), name);
            taken = false;
            for (uint32_t other = 0; other < k && !taken; other++)
                taken = strcmp(name, world->settlements[other].name) == 0;
        }
    }
}

static int larger_first(const void *left, const void *right) {
    const GullySettlement *a = left, *b = right;
    return a->radius != b->radius ? (a->radius < b->radius ? 1 : -1) : a->region - b->region;
}

/* Two regions may pick sites on either side of their border. The larger stays. */
static void drop_crowded(const GullyBuild *build) {
    GullySettlement *towns = build->world->settlements;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < build->world->settlement_count; k++) {
        bool crowded = false;
        for (uint32_t other = 0; other < kept; other++)
            crowded |= gully_world_distance(build->surface, towns[k].point, towns[other].point) <
                       0.3 * build->region_width;
        if (!crowded) towns[kept++] = towns[k];
    }
    build->world->settlement_count = kept;
}

typedef struct Clearing {
    GullyBuild *build;
    const GullySettlement *settlement;
} Clearing;

static bool clear_trees(void *user, uint32_t v) {
    const Clearing *clearing = user;
    const GullySurface *surface = clearing->build->surface;
    const float radius = (float)clearing->settlement->radius;
    const float distance = (float)gully_world_distance(surface, gully_surface_position(surface, v),
                                                       clearing->settlement->point);
    const float felled = gully_ease(1.8F * radius, radius, distance) *
                         gully_minf(2 * radius / (float)surface->spacing, 1);
    clearing->build->woodland[v] *= 1 - felled;
    return distance < 1.8F * radius;
}

bool gully_pass_settlements(GullyBuild *build, GullyError *error) {
    GullyWorld *world = build->world;
    GullySettlement *sites = gully_allocate(world->region_count, sizeof *sites, error);
    if (!sites) return false;
    world->settlements = sites;
    find_sites(build, sites);
    for (uint32_t r = 0; r < world->region_count; r++) {
        GullySettlement site = sites[r];
        site.quality *= fmin(2 * sqrt(world->regions[r].land_area) / build->region_width, 1);
        if (site.quality < (double)POOREST_SITE) continue;
        const double asked = build->tables->lands[world->regions[r].land].settlement * world->scale;
        const double room = 0.3 * build->region_width;
        const double radius = asked * (0.7 + 0.5 * site.quality);
        site.radius = radius * room / sqrt(radius * radius + room * room);
        sites[world->settlement_count++] = site;
    }
    qsort(sites, world->settlement_count, sizeof *sites, larger_first);
    drop_crowded(build);
    name_settlements(world);

    GullyFlood flood;
    const bool ok = gully_flood_open(&flood, build->surface, error);
    for (uint32_t k = 0; ok && k < world->settlement_count; k++)
        gully_flood_from(&flood, gully_surface_nearest(build->surface, sites[k].point), clear_trees,
                         &(Clearing){build, &sites[k]});
    gully_flood_close(&flood);
    return ok;
}
