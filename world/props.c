/* Props stand at even steps along lines, and fill discs: houses strewn, the rest in rows. */
#include "world/scatter.h"
#include <gully/lanes.h>

typedef struct Placing {
    const GullyScatter *scatter;
    GullyFaceBox box;
    GullyBall ball;
    GullyNearStrips near;
    GullyInstances *instances;
    GullyError *error;
    /* The strip in hand. */
    const GullyStrip *strip;
    double spacing;
    uint64_t seed;
} Placing;

/* Props keep off routes, and lines of them stop at settlements and plots. */
static bool is_blocked(const Placing *placing, GullyVec3 point) {
    const GullyStrip *own = placing->strip;
    const double clearance = own->length > 0 ? 0 : 0.4 * placing->spacing;
    for (size_t k = 0; k < placing->near.count; k++) {
        const GullyStrip *other = placing->near.items[k];
        if (other == own || other->half_width == 0 || (own->houses && other->length == 0)) continue;
        if (gully_strip_gap(placing->scatter, other, point) < clearance) return true;
    }
    return false;
}

static bool place(Placing *placing, GullyVec3 point, float rotation, uint64_t seed) {
    const GullyScatter *scatter = placing->scatter;
    GullyInstance prop = {.point = gully_world_onto(scatter->surface, point),
                          .rotation = rotation,
                          .species = placing->strip->prop};
    if (!gully_box_holds(scatter, &placing->box, prop.point)) return true;
    prop.scale = gully_instance_scale(scatter->world, prop.species, gully_random_unit(seed, 0));
    const GullyWeights weights = gully_surface_weights(scatter->surface, prop.point);
    if (!gully_scatter_stand(scatter, &weights, &prop) || is_blocked(placing, prop.point))
        return true;
    GullyInstances *instances = placing->instances;
    if (!gully_instances_reserve(instances, 1, placing->error)) return false;
    instances->items[instances->count++] = prop;
    return true;
}

static bool follow_line(Placing *placing) {
    const GullyScatter *scatter = placing->scatter;
    const GullyStrip *strip = placing->strip;
    const double spacing = placing->spacing, offset = (double)strip->prop_offset;
    /* Only the part that passes the chunk; on a sphere, shares are not quite even. */
    const bool whole =
        gully_world_wraps(scatter->surface) || 2 * placing->ball.radius > strip->length;
    const double middle = gully_strip_share(scatter, strip, placing->ball.centre) * strip->length;
    const double reach = whole ? (double)INFINITY : 1.5 * (placing->ball.radius + offset);
    const double from = strip->start + fmax(middle - reach, 0);
    const double to = strip->start + fmin(middle + reach, strip->length);
    for (int64_t step = (int64_t)ceil(from / spacing); (double)step * spacing < to; step++) {
        const GullyVec3 point = gully_strip_point(
            scatter, strip, ((double)step * spacing - strip->start) / strip->length);
        const GullyBearings compass = gully_world_bearings(scatter->surface, point);
        const GullyVec3 left = gully_unit(gully_cross(compass.up, strip->along));
        const float heading = vf_atan2((float)gully_dot(strip->along, compass.north),
                                       (float)gully_dot(strip->along, compass.east));
        const float rotation = heading < 0 ? heading + (float)(2 * GULLY_PI) : heading;
        for (int32_t side = 0; side < (offset > 0 ? 2 : 1); side++)
            if (!place(placing, gully_add_scaled(point, left, side ? -offset : offset), rotation,
                       gully_random(placing->seed, (uint64_t)(2 * step + side))))
                return false;
    }
    return true;
}

static bool fill_disc(Placing *placing) {
    const GullyStrip *strip = placing->strip;
    const GullyBearings compass = gully_world_bearings(placing->scatter->surface, strip->from);
    const float turn = (float)(GULLY_PI / 2 * gully_random_unit(placing->seed, 0)) + 0.2F;
    float sine, cosine;
    vf_sincos(turn, &sine, &cosine);
    /* Houses stray within the room that their wider grid leaves. */
    const double stray = strip->houses ? 0.4 * placing->spacing : 0;
    const double step = placing->spacing + stray, radius = (double)strip->half_width;
    const GullyVec3 right =
        gully_add_scaled(gully_scale(compass.east, (double)cosine), compass.north, (double)sine);
    const GullyVec3 ahead = gully_cross(compass.up, right);
    const int32_t reach = (int32_t)(radius / step), side = 2 * reach + 1;
    for (int64_t k = 0; k < (int64_t)side * side; k++) {
        const uint64_t seed = gully_random(placing->seed, (uint64_t)k + 1);
        const int64_t column = k % side - reach, row = k / side - reach;
        const double x = (double)column * step + stray * (gully_random_unit(seed, 1) - 0.5);
        const double y = (double)row * step + stray * (gully_random_unit(seed, 2) - 0.5);
        const double out = sqrt(x * x + y * y) / radius;
        if (out > (strip->houses ? 0.15 + 0.85 * gully_random_unit(seed, 3) : 0.95)) continue;
        const double skew =
            GULLY_PI / 2 * (double)(seed & 1) + 0.3 * (gully_random_unit(seed, 4) - 0.5);
        if (!place(placing, gully_add_scaled(gully_add_scaled(strip->from, right, x), ahead, y),
                   turn + (strip->houses ? (float)skew : 0), seed))
            return false;
    }
    return true;
}

bool gully_scatter_props(const GullyScatter *scatter, GullyChunk chunk, GullyInstances *instances,
                         GullyError *error) {
    const GullyWorld *world = scatter->world;
    Placing placing = {.scatter = scatter,
                       .box = gully_chunk_box(scatter, chunk),
                       .ball = gully_scatter_bounds(scatter, chunk),
                       .instances = instances,
                       .error = error};
    GullyBall wider = placing.ball;
    double widest = 0, places = 0;
    for (int32_t s = 0; s < world->tables.species_count; s++)
        widest = fmax(widest, world->tables.species[s].spacing * world->scale);
    wider.radius += widest;
    bool ok = gully_strips_near(scatter, wider, &placing.near, error);
    for (size_t k = 0; ok && k < placing.near.count; k++) {
        const GullyStrip *strip = placing.strip = placing.near.items[k];
        if (strip->prop < 0) continue;
        placing.spacing = world->tables.species[strip->prop].spacing * world->scale;
        placing.seed = gully_random(gully_world_seed(world, GULLY_STREAM_PROPS),
                                    (uint64_t)(strip - scatter->strips));
        const double across = 2 * (double)strip->half_width / placing.spacing;
        places += strip->length > 0 ? fmin(strip->length, 3 * wider.radius) / placing.spacing
                                    : across * across;
        ok = places < GULLY_MAX_SCATTER
                 ? (strip->length > 0 ? follow_line(&placing) : fill_disc(&placing))
                 : GULLY_FAIL(error, GULLY_INVALID, "a chunk this wide holds too many props");
    }
    free(placing.near.items);
    return ok;
}
