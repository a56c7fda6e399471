#include "viewer/descent/floors.h"

/* The share of the land's relief over which descent_ground.glsl thins the woods below the tree
 * line. */
static const double THINNING = 0.15;

/* The landing site has no trees within this many times their height, so the flight misses them. */
static const double CLEARING = 5;

typedef struct Place {
    const GullyChunkData *data;
    double a, b;
    double ground, water; /* metres */
} Place;

static Place place_of(const Floors *floors, GullyVec3 point) {
    const GullySource *source = floors->globe->source;
    const GullyChunkData *data = gully_lod_chunk_at(floors->lod, point);
    const GullyChunkPoint at = gully_chunk_locate(point, data->chunk.level);
    const float *water = drawn_water(source, data);
    const float level = water ? gully_chunk_interpolate(water, at.a, at.b) : -INFINITY;
    return (Place){data, at.a, at.b, (double)gully_chunk_height(data, at.a, at.b),
                   fmax((double)level, source->sea_level)};
}

static FloorHit seen_at(void *user, GullyVec3 point) {
    const Place place = place_of(user, point);
    return (FloorHit){fmax(place.ground, place.water), gully_unit(point)};
}

/* Where a tile is damaged, or the budget leaves the ground coarse, one stands on what is drawn. */
static FloorHit solid_at(void *user, GullyVec3 point) {
    const Floors *floors = user;
    const Place place = place_of(floors, point);
    const FloorHit seen = {fmax(place.ground, place.water), gully_unit(point)};
    GullyHit ground;
    if (!gully_collide_ground(floors->collider, point, &ground, NULL) ||
        ground.distance < place.water)
        return seen;
    return (FloorHit){fmax(ground.distance, seen.height - FLOOR_SLACK), ground.normal};
}

static FloorHit planted_at(void *user, GullyVec3 point) {
    const Floors *floors = user;
    const Place place = place_of(floors, point);
    return (FloorHit){place.ground,
                      gully_chunk_normal(place.data, floors->seen.radius, (int32_t)lround(place.a),
                                         (int32_t)lround(place.b))};
}

static bool bears(void *user, const GullyInstance *plant, FloorHit hit) {
    const Floors *floors = user;
    const Globe *globe = floors->globe;
    const GullyVec3 site = floor_raise(&floors->seen, globe->flight.site, 0);
    if (globe->biomes.world->tables.species[plant->species].kind == GULLY_KIND_TREE &&
        gully_length(gully_sub(plant->point, site)) < CLEARING * (double)plant->scale)
        return false;
    /* A plant's rotation is a random number that is the same whenever it is scattered. */
    const double chance = (double)plant->rotation / (2 * GULLY_PI);
    const double level = gully_dot(hit.normal, gully_unit(plant->point));
    return hit.height < globe->tree_line - chance * THINNING * globe->tinting.relief &&
           level * hypot(1, globe->recipe.colours.cliff_slope) > 1 &&
           hit.height > place_of(floors, plant->point).water;
}

static int32_t level_at(void *user, GullyVec3 point) {
    return gully_lod_chunk_at(((const Floors *)user)->lod, point)->chunk.level;
}

void floors_set(Floors *floors, const Globe *globe, const GullyLod *lod, GullyCollider *collider) {
    const double radius = globe->source->radius;
    *floors = (Floors){.globe = globe,
                       .lod = lod,
                       .collider = collider,
                       .seen = {.radius = radius, .at = seen_at, .user = floors},
                       .solid = {.radius = radius, .at = solid_at, .user = floors},
                       .planted = {.radius = radius, .at = planted_at, .user = floors},
                       .for_plants = {bears, level_at}};
}

double floors_highest_drawn(const Floors *floors, GullyVec3 point, int32_t mesh) {
    const Place place = place_of(floors, point);
    const int32_t side = 2 << mesh, last = GULLY_CHUNK_CELLS - 1;
    const int32_t a = gully_mini((int32_t)place.a, last) / side * side;
    const int32_t b = gully_mini((int32_t)place.b, last) / side * side;
    const float high = gully_grid_range(place.data->heights, a, b, side).high;
    return fmax((double)(high + place.data->error), place.water);
}
