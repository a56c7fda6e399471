/* Every route, border, settlement and plot as a list of strips, bundled for quick searches. */
#include "world/scatter.h"

static const double PLOT_RADIUS = 70, VERGE = 1.5;

static bool add_strip(GullyScatter *scatter, GullyStrip strip, GullyError *error) {
    GullyStrip *strips = gully_array_reserve(scatter->strips, &scatter->strip_capacity,
                                             scatter->strip_count + 1, sizeof strip, error);
    if (!strips) return false;
    scatter->strips = strips;
    strip.length = gully_length(strip.along);
    scatter->strips[scatter->strip_count++] = strip;
    return true;
}

static int32_t land_at(const GullyScatter *scatter, GullyVec3 point) {
    const float region = scatter->region[gully_surface_nearest(scatter->surface, point)];
    return isnan(region) ? -1 : scatter->world->regions[(int32_t)region].land;
}

static bool add_route(GullyScatter *scatter, const GullyTableLinks *links, const GullyRoute *route,
                      GullyError *error) {
    const GullyStation *stations = scatter->world->stations + route->first;
    double start = 0;
    for (uint32_t k = 0; k + 1 < route->count; k++) {
        const int32_t land =
            route->way == GULLY_WAY_ROAD ? land_at(scatter, stations[k].point) : -1;
        const GullyStrip strip = {
            .from = stations[k].point,
            .along = gully_world_offset(scatter->surface, stations[k].point, stations[k + 1].point),
            .start = start,
            .half_width = (float)(route->width / 2),
            .prop_offset = (float)(route->width / 2 + VERGE * scatter->world->scale),
            .prop = land < 0 ? -1 : links->props[land].roadside};
        start += gully_length(strip.along);
        if (gully_length(strip.along) > 0 && !add_strip(scatter, strip, error)) return false;
    }
    return true;
}

/* Of two regions that would both line an edge, the first does. */
static bool add_borders(GullyScatter *scatter, const GullyTableLinks *links, int32_t index,
                        GullyError *error) {
    const GullyWorld *world = scatter->world;
    const GullyRegion *region = &world->regions[index];
    const GullyCorner *corners = world->corners + region->first;
    const int32_t prop = links->props[region->land].border;
    for (uint32_t k = 0; prop >= 0 && k < region->count; k++) {
        const int32_t other = corners[k].neighbour;
        if (other < 0 || other == index) continue;
        const int32_t land = world->regions[other].land;
        if (other < index && land >= 0 && links->props[land].border >= 0) continue;
        const GullyVec3 along = gully_sub(corners[(k + 1) % region->count].point, corners[k].point);
        const GullyStrip strip = {.from = corners[k].point, .along = along, .prop = prop};
        if (gully_length(along) > 0 && !add_strip(scatter, strip, error)) return false;
    }
    return true;
}

/* A plot lies beside its region's settlement, or else at its site. */
static bool add_discs(GullyScatter *scatter, const GullyTableLinks *links, int32_t index,
                      GullyError *error) {
    const GullyWorld *world = scatter->world;
    const GullyRegion *region = &world->regions[index];
    const GullyLandProps *props = &links->props[region->land];
    const double radius = fmin(PLOT_RADIUS * world->scale, 0.12 * sqrt(region->land_area));
    GullyStrip plot = {.from = region->site, .half_width = (float)radius, .prop = props->plot};
    for (uint32_t k = 0; k < world->settlement_count; k++) {
        const GullySettlement *town = &world->settlements[k];
        if (town->region != index) continue;
        const GullyStrip houses = {.from = town->point,
                                   .half_width = (float)town->radius,
                                   .prop = props->houses,
                                   .houses = true};
        if (!add_strip(scatter, houses, error)) return false;
        const GullyVec3 inwards = gully_world_offset(scatter->surface, town->point, region->site);
        const double share = (town->radius + 1.1 * radius) / fmax(gully_length(inwards), 1e-9);
        plot.from =
            gully_world_onto(scatter->surface, gully_add_scaled(town->point, inwards, share));
    }
    return plot.prop < 0 || add_strip(scatter, plot, error);
}

static double reach_of(const GullyStrip *strip) {
    return (double)gully_maxf(strip->half_width, strip->prop_offset);
}

static bool bundle_strips(GullyScatter *scatter, GullyError *error) {
    scatter->bundles = gully_allocate(scatter->strip_count / GULLY_STRIPS_PER_BUNDLE + 1,
                                      sizeof(GullyBall), error);
    for (size_t k = 0; scatter->bundles && k < scatter->strip_count; k++) {
        const GullyStrip *strip = &scatter->strips[k];
        GullyBall *ball = &scatter->bundles[k / GULLY_STRIPS_PER_BUNDLE];
        if (k % GULLY_STRIPS_PER_BUNDLE == 0) ball->centre = strip->from;
        ball->radius =
            fmax(ball->radius, gully_world_distance(scatter->surface, ball->centre, strip->from) +
                                   strip->length + reach_of(strip));
    }
    return scatter->bundles != NULL;
}

bool gully_strips_make(GullyScatter *scatter, GullyError *error) {
    const GullyWorld *world = scatter->world;
    GullyTableLinks links;
    bool ok = gully_tables_link(&world->tables, world->settings.regions.theme, &links, error);
    for (uint32_t r = 0; ok && r < world->route_count; r++)
        ok = add_route(scatter, &links, &world->routes[r], error);
    for (int32_t r = 0; ok && r < (int32_t)world->region_count; r++)
        ok = world->regions[r].land < 0 ||
             (add_borders(scatter, &links, r, error) && add_discs(scatter, &links, r, error));
    return ok && bundle_strips(scatter, error);
}

double gully_strip_share(const GullyScatter *scatter, const GullyStrip *strip, GullyVec3 point) {
    if (strip->length == 0) return 0;
    if (scatter->surface->radius <= 0) {
        const GullyVec3 middle = gully_add_scaled(strip->from, strip->along, 0.5);
        const GullyVec3 offset = gully_world_offset(scatter->surface, middle, point);
        return 0.5 + gully_dot(offset, strip->along) / (strip->length * strip->length);
    }
    /* Where the chord, seen from the planet's centre, passes the point. */
    const GullyVec3 across = gully_cross(gully_cross(strip->from, strip->along), point);
    const double rate = gully_dot(strip->along, across);
    return rate > 0 ? gully_dot(gully_sub(point, strip->from), across) / rate : 0;
}

GullyVec3 gully_strip_point(const GullyScatter *scatter, const GullyStrip *strip, double share) {
    return gully_world_onto(scatter->surface, gully_add_scaled(strip->from, strip->along, share));
}

double gully_strip_gap(const GullyScatter *scatter, const GullyStrip *strip, GullyVec3 point) {
    const double share = gully_clamp(gully_strip_share(scatter, strip, point), 0, 1);
    return gully_world_distance(scatter->surface, gully_strip_point(scatter, strip, share), point) -
           (double)strip->half_width;
}

bool gully_strips_near(const GullyScatter *scatter, GullyBall ball, GullyNearStrips *near,
                       GullyError *error) {
    for (size_t first = 0; first < scatter->strip_count; first += GULLY_STRIPS_PER_BUNDLE) {
        const GullyBall *bundle = &scatter->bundles[first / GULLY_STRIPS_PER_BUNDLE];
        if (gully_world_distance(scatter->surface, bundle->centre, ball.centre) >
            bundle->radius + ball.radius)
            continue;
        for (size_t k = first; k < first + GULLY_STRIPS_PER_BUNDLE && k < scatter->strip_count;
             k++) {
            const GullyStrip *strip = &scatter->strips[k];
            if (gully_world_distance(scatter->surface, strip->from, ball.centre) >
                strip->length + reach_of(strip) + ball.radius)
                continue;
            const GullyStrip **items = gully_array_reserve(
                near->items, &near->capacity, near->count + 1, sizeof(const GullyStrip *), error);
            if (!items) return false;
            near->items = items;
            near->items[near->count++] = strip;
        }
    }
    return true;
}
