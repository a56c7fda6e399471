/* Each cell is clipped from a box by its bisectors, which are straight in the plane that touches
 * the site. Unlike the dual of a triangulation, this closes cells at a map's rim, and wraps. */
#include "world/voronoi.h"
#include "core/base/array.h"
#include "world/blend.h"
#include "world/geometry.h"
#include "world/pattern.h"
#include <gully/lanes.h>

enum { MOST_CORNERS = 64, FEWEST_ON_A_SPHERE = 12 };

typedef struct Polygon {
    int32_t count;
    struct Corner {
        double x, y;
        int32_t neighbour;
    } corners[MOST_CORNERS];
} Polygon;

/* A Fibonacci spiral, shaken. */
static void place_sites_on_sphere(GullyWorld *world, int32_t count, uint64_t seed) {
    const GullySurface *surface = world->terrain->surface;
    const double golden = (sqrt(5) - 1) / 2, shake = 0.7 * sqrt(4 * GULLY_PI / count);
    for (int32_t k = 0; k < count; k++) {
        const double z = 1 - (2 * k + 1.0) / count, ring = sqrt(1 - z * z);
        const double turns = k * golden + gully_random_unit(seed, 0);
        float sine, cosine;
        vf_sincos((float)(2 * GULLY_PI * (turns - floor(turns))), &sine, &cosine);
        const uint64_t own = gully_random(seed, (uint64_t)k + 1);
        const GullyVec3 jolt = {gully_random_unit(own, 0) - 0.5, gully_random_unit(own, 1) - 0.5,
                                gully_random_unit(own, 2) - 0.5};
        const GullyVec3 place = {ring * (double)cosine, ring * (double)sine, z};
        world->regions[world->region_count++].site =
            gully_world_onto(surface, gully_add_scaled(place, jolt, shake));
    }
}

/* The first points of a pattern, which repeats along a long map. */
static bool place_sites_on_plane(GullyWorld *world, int32_t count, uint64_t seed,
                                 GullyError *error) {
    const GullyVec3 span = gully_world_span(world->terrain->surface);
    const double tile = fmax(fmin(span.x, span.y), fmax(span.x, span.y) / count);
    const int32_t repeats = (int32_t)ceil(fmax(span.x, span.y) / tile);
    GullyPattern pattern;
    const bool ok = gully_pattern_make(&pattern, (int32_t)(2 * sqrt(count)) + 4, seed, error);
    for (int32_t k = 0; ok && k < pattern.count * repeats && (int32_t)world->region_count < count;
         k++) {
        const GullyPatternPoint point = pattern.points[k / repeats];
        const double along = ((double)point.x / pattern.side + k % repeats) * tile;
        const double across = (double)point.y / pattern.side * fmin(span.x, span.y);
        if (along >= fmax(span.x, span.y)) continue;
        world->regions[world->region_count++].site =
            span.x >= span.y ? gully_vec3(along, across, 0) : gully_vec3(across, along, 0);
    }
    gully_free(pattern.points);
    return ok;
}

/* Keeps the part where a x + b y <= c. */
static void clip(Polygon *polygon, double a, double b, double c, int32_t neighbour) {
    double beyond[MOST_CORNERS];
    const int32_t count = polygon->count;
    bool cut = false;
    for (int32_t k = 0; k < count; k++) {
        beyond[k] = a * polygon->corners[k].x + b * polygon->corners[k].y - c;
        cut |= beyond[k] > 0;
    }
    if (!cut || count == MOST_CORNERS) return;
    const Polygon old = *polygon;
    polygon->count = 0;
    for (int32_t k = 0; k < count; k++) {
        const int32_t next = (k + 1) % count;
        const struct Corner from = old.corners[k], to = old.corners[next];
        if (beyond[k] <= 0) polygon->corners[polygon->count++] = from;
        if ((beyond[k] <= 0) == (beyond[next] <= 0)) continue;
        const double t = beyond[k] / (beyond[k] - beyond[next]);
        polygon->corners[polygon->count++] =
            (struct Corner){from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t,
                            beyond[k] <= 0 ? neighbour : from.neighbour};
    }
}

static Polygon box(double west, double south, double east, double north) {
    return (Polygon){4,
                     {{west, south, -1}, {east, south, -1}, {east, north, -1}, {west, north, -1}}};
}

static Polygon flat_cell(const GullyWorld *world, GullyVec3 site) {
    const GullySurface *surface = world->terrain->surface;
    const GullyVec3 span = gully_world_span(surface);
    const int32_t reach = gully_world_wraps(surface) ? 1 : 0;
    Polygon cell = reach ? box(-span.x, -span.y, span.x, span.y)
                         : box(-site.x, -site.y, span.x - site.x, span.y - site.y);
    for (uint32_t other = 0; other < world->region_count; other++) {
        const GullyVec3 offset = gully_world_offset(surface, site, world->regions[other].site);
        for (int32_t j = -reach; j <= reach; j++)
            for (int32_t i = -reach; i <= reach; i++) {
                const double x = offset.x + i * span.x, y = offset.y + j * span.y;
                clip(&cell, x, y, (x * x + y * y) / 2, (int32_t)other);
            }
    }
    return cell;
}

static Polygon round_cell(const GullyWorld *world, uint32_t region, const GullyBearings *compass) {
    const double radius = world->terrain->surface->radius, wide = 1000 * radius;
    Polygon cell = box(-wide, -wide, wide, wide);
    for (uint32_t other = 0; other < world->region_count; other++) {
        const GullyVec3 site = world->regions[other].site;
        if (other != region)
            clip(&cell, gully_dot(site, compass->east), gully_dot(site, compass->north),
                 radius * (radius - gully_dot(site, compass->up)), (int32_t)other);
    }
    return cell;
}

bool gully_voronoi_make(GullyWorld *world, int32_t count, uint64_t seed, GullyError *error) {
    const GullySurface *surface = world->terrain->surface;
    const bool round = surface->radius > 0;
    count = gully_maxi(count, round ? FEWEST_ON_A_SPHERE : 1);
    world->regions = gully_allocate((size_t)count, sizeof *world->regions, error);
    if (!world->regions) return false;
    if (round) place_sites_on_sphere(world, count, seed);
    if (!round && !place_sites_on_plane(world, count, seed, error)) return false;

    size_t capacity = 0;
    for (uint32_t r = 0; r < world->region_count; r++) {
        GullyRegion *region = &world->regions[r];
        const GullyBearings compass = gully_world_bearings(surface, region->site);
        const Polygon cell =
            round ? round_cell(world, r, &compass) : flat_cell(world, region->site);
        GullyCorner *corners =
            gully_array_reserve(world->corners, &capacity, world->corner_count + (size_t)cell.count,
                                sizeof *corners, error);
        if (!corners) return false;
        world->corners = corners;
        *region = (GullyRegion){region->site, -1, world->corner_count, (uint32_t)cell.count, 0};
        for (int32_t k = 0; k < cell.count; k++) {
            const GullyVec3 point =
                gully_add_scaled(gully_add_scaled(region->site, compass.east, cell.corners[k].x),
                                 compass.north, cell.corners[k].y);
            world->corners[world->corner_count++] = (GullyCorner){
                round ? gully_world_onto(surface, point) : point, cell.corners[k].neighbour};
        }
    }
    return true;
}

static double squared_distance(const GullyWorld *world, int32_t region, GullyVec3 point) {
    const GullyVec3 offset =
        gully_world_offset(world->terrain->surface, world->regions[region].site, point);
    return gully_dot(offset, offset);
}

int32_t gully_voronoi_find(const GullyWorld *world, GullyVec3 point, int32_t start) {
    double nearest = squared_distance(world, start, point);
    for (int32_t last = -1; last != start;) {
        const GullyRegion *region = &world->regions[last = start];
        for (uint32_t k = 0; k < region->count; k++) {
            const int32_t other = world->corners[region->first + k].neighbour;
            const double distance = other < 0 ? nearest : squared_distance(world, other, point);
            if (distance < nearest) {
                nearest = distance;
                start = other;
            }
        }
    }
    return start;
}

/* The sites within any disc are connected in the graph, so a search from the nearest finds all. */
void gully_voronoi_blend(const GullyWorld *world, GullyVec3 point, int32_t region, double width,
                         GullyRegionBlend *blend) {
    const double reach = sqrt(squared_distance(world, region, point)) + width;
    blend->count = 1;
    blend->regions[0] = region;
    blend->weights[0] = 1;
    float total = 1;
    for (int32_t next = 0; next < blend->count; next++) {
        const GullyRegion *from = &world->regions[blend->regions[next]];
        for (uint32_t k = 0; k < from->count && blend->count < GULLY_MAX_BLEND; k++) {
            const int32_t other = world->corners[from->first + k].neighbour;
            if (other < 0) continue;
            const double squared = squared_distance(world, other, point);
            bool wanted = squared < reach * reach;
            for (int32_t seen = 0; wanted && seen < blend->count; seen++)
                wanted = blend->regions[seen] != other;
            if (!wanted) continue;
            const float weight = gully_ease(0, 1, (float)((reach - sqrt(squared)) / width));
            blend->regions[blend->count] = other;
            blend->weights[blend->count++] = weight;
            total += weight;
        }
    }
    for (int32_t k = 0; k < blend->count; k++) blend->weights[k] /= total;
}
