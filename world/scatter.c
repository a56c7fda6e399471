/* Plants. A blue-noise pattern repeats over each face; each of its points draws a species by lot
 * from the densities there, among those that its distance from other points has room for. */
#include "world/scatter.h"
#include "core/surface/cube_map.h"
#include "world/tile_map.h"
#include "world/vegetation.h"
#include <gully/recipe.h>

/* A tile's points fit one block. */
enum { PATTERN_SIDE = 38 };
/* The least that the cube-sphere's map stretches a face, in the middle of its edges. */
static const double LEAST_STRETCH = 0.525;

static void gather_guild(GullyScatter *scatter, GullySpeciesKind kind) {
    const GullyWorldTables *tables = &scatter->world->tables;
    GullyGuild *guild = &scatter->guilds[kind];
    for (int32_t s = 0; s < tables->species_count; s++) {
        if (tables->species[s].kind != kind) continue;
        int32_t k = guild->count++;
        for (; k > 0 && tables->species[guild->species[k - 1]].spacing > tables->species[s].spacing;
             k--)
            guild->species[k] = guild->species[k - 1];
        guild->species[k] = s;
    }
    const double closest = guild->count ? tables->species[guild->species[0]].spacing : 1;
    guild->unit = closest * scatter->world->scale;
    for (int32_t k = 0; k < guild->count; k++)
        guild->spacings[k] = (float)(tables->species[guild->species[k]].spacing / closest);
}

GullyScatter *gully_scatter_create(const GullyWorld *world, const GullyRun *run,
                                   GullyError *error) {
    if (world->settings.until != GULLY_PASS_VEGETATION) {
        gully_set_error(error, GULLY_INVALID, "plants need every pass, up to vegetation");
        return NULL;
    }
    GullyScatter *scatter = gully_allocate(1, sizeof *scatter, error);
    if (!scatter) return NULL;
    const GullyTerrain *terrain = world->terrain;
    const GullySurface *surface = terrain->surface;
    const double face = 2 * LEAST_STRETCH * surface->radius;
    const GullyVec3 span = face > 0 ? gully_vec3(face, face, 0) : gully_world_span(surface);
    *scatter = (GullyScatter){.world = world,
                              .surface = surface,
                              .sea = gully_terrain_sea(terrain),
                              .slope = gully_terrain_layer(terrain, GULLY_LAYER_SLOPE),
                              .water = gully_terrain_layer(terrain, GULLY_LAYER_WATER),
                              .road = gully_terrain_layer(terrain, GULLY_LAYER_ROAD),
                              .region = gully_terrain_layer(terrain, GULLY_LAYER_REGION),
                              .owned = gully_terrain_layer(terrain, GULLY_LAYER_OWNED),
                              .side = fmax(span.x, span.y),
                              .span = {span.x, span.y}};
    gather_guild(scatter, GULLY_KIND_TREE);
    gather_guild(scatter, GULLY_KIND_DETAIL);
    bool ok = gully_pattern_make(&scatter->pattern, PATTERN_SIDE,
                                 gully_world_seed(world, GULLY_STREAM_PLANTS), error) &&
              gully_strips_make(scatter, error);
    scatter->pattern.count = gully_mini(scatter->pattern.count, GULLY_WORLD_BLOCK);
    for (int32_t s = 0; ok && s < world->tables.species_count; s++) {
        if (!gully_clumps_in_scatter(world, s)) continue;
        scatter->clumps[s] = gully_clump_noise(world, s, run, error);
        ok = scatter->clumps[s] != NULL;
    }
    if (ok) return scatter;
    gully_scatter_destroy(scatter);
    return NULL;
}

void gully_scatter_destroy(GullyScatter *scatter) {
    if (!scatter) return;
    for (int32_t s = 0; s < GULLY_MAX_SPECIES; s++) gully_noise_destroy(scatter->clumps[s]);
    gully_free(scatter->pattern.points);
    gully_free(scatter->strips);
    gully_free(scatter->bundles);
    gully_free(scatter);
}

/* ---- Faces ---- */

GullyVec3 gully_face_point(const GullyScatter *scatter, int32_t face, double u, double v) {
    if (scatter->surface->radius <= 0) return gully_vec3(u, scatter->span[1] - v, 0);
    const double per_side = 2 / scatter->side;
    return gully_world_onto(scatter->surface,
                            gully_cube_point(face, u * per_side - 1, v * per_side - 1));
}

GullyFaceBox gully_chunk_box(const GullyScatter *scatter, GullyChunk chunk) {
    const double width = ldexp(scatter->side, -chunk.level);
    return (GullyFaceBox){chunk.face,
                          {chunk.i * width, chunk.j * width},
                          {gully_clamp(scatter->span[0], chunk.i * width, (chunk.i + 1) * width),
                           gully_clamp(scatter->span[1], chunk.j * width, (chunk.j + 1) * width)}};
}

bool gully_box_holds(const GullyScatter *scatter, const GullyFaceBox *box, GullyVec3 point) {
    double u = point.x, v = scatter->span[1] - point.y;
    if (scatter->surface->radius > 0) {
        if (gully_cube_locate(point, &u, &v) != box->face) return false;
        u = (u + 1) * scatter->side / 2, v = (v + 1) * scatter->side / 2;
    }
    return u >= box->low[0] && u < box->high[0] && v >= box->low[1] && v < box->high[1];
}

static GullyBall box_bounds(const GullyScatter *scatter, const GullyFaceBox *box) {
    GullyBall ball = {gully_face_point(scatter, box->face, (box->low[0] + box->high[0]) / 2,
                                       (box->low[1] + box->high[1]) / 2),
                      0};
    for (int32_t k = 0; k < 4; k++) {
        const GullyVec3 corner =
            gully_face_point(scatter, box->face, k & 1 ? box->high[0] : box->low[0],
                             k & 2 ? box->high[1] : box->low[1]);
        ball.radius = fmax(ball.radius, 1.001 * gully_length(gully_sub(corner, ball.centre)));
    }
    return ball;
}

GullyBall gully_scatter_bounds(const GullyScatter *scatter, GullyChunk chunk) {
    const GullyFaceBox box = gully_chunk_box(scatter, chunk);
    return box_bounds(scatter, &box);
}

int32_t gully_scatter_level(const GullyScatter *scatter, double width) {
    int32_t level = 0;
    while (level < GULLY_CHUNK_MAX_LEVEL && ldexp(scatter->side, -level - 1) >= width) level++;
    return level;
}

/* ---- Plants ---- */

static float at(const GullyWeights *weights, const float *values) {
    return (float)weights->weight[0] * values[weights->vertex[0]] +
           (float)weights->weight[1] * values[weights->vertex[1]] +
           (float)weights->weight[2] * values[weights->vertex[2]];
}

double gully_instance_clearance(const GullyInstance *instance) {
    return 0.2 * (double)instance->scale;
}

float gully_instance_scale(const GullyWorld *world, int32_t species, double lot) {
    const double *size = world->tables.species[species].size;
    return (float)((size[0] + (size[1] - size[0]) * lot) * world->scale);
}

/* A parcel's edge may lie anywhere between an owned vertex and the next. */
static bool touches_owned(const GullyScatter *scatter, const GullyInstance *instance) {
    const GullyBearings compass = gully_world_bearings(scatter->surface, instance->point);
    const double reach = gully_instance_clearance(instance);
    for (int32_t k = 0; k < 4; k++) {
        const GullyVec3 point = gully_add_scaled(
            gully_add_scaled(instance->point, compass.east, k & 1 ? reach : -reach), compass.north,
            k & 2 ? reach : -reach);
        if (gully_surface_sample(scatter->surface, scatter->owned, point) > 0) return true;
    }
    return false;
}

bool gully_scatter_stand(const GullyScatter *scatter, const GullyWeights *weights,
                         GullyInstance *instance) {
    const GullySpecies *species = &scatter->world->tables.species[instance->species];
    instance->height = at(weights, scatter->sea.heights);
    const bool dry = scatter->sea.mask ? at(weights, scatter->sea.mask) < 0.5F
                                       : instance->height > scatter->sea.level;
    return dry && at(weights, scatter->water) < 0.5F &&
           (species->kind == GULLY_KIND_PROP || at(weights, scatter->road) < 0.5F) &&
           at(weights, scatter->slope) < (float)species->slope[1] + GULLY_SLOPE_MARGIN &&
           !(scatter->owned && touches_owned(scatter, instance));
}

/* A species that may grow in a tile. */
typedef struct Grower {
    int32_t species;
    float spacing;
    float highest_lot; /* that it or any closer-set species can win there */
    const float *density;
} Grower;

typedef struct Sowing {
    const GullyScatter *scatter;
    const GullyGuild *guild;
    GullyFaceBox box;
    float apart; /* in the pattern's units */
    uint64_t seed;
    GullyNearStrips in_chunk, in_tile;
    GullyTileMap map;
    int32_t grower_count;
    Grower growers[GULLY_MAX_SPECIES];
    /* One tile's plants, and the lots that their species' noise must beat. */
    int32_t count;
    GullyInstance plants[GULLY_WORLD_BLOCK];
    float lots[GULLY_WORLD_BLOCK];
} Sowing;

/* The `part`th sixteen bits, from 0 to 1. */
static float lot_from(uint64_t bits, int32_t part) {
    return (float)(bits >> 16 * part & 0xffff) / 65536;
}

/* Where two faces meet, or a plane wraps, each side keeps half a spacing from the seam. */
static float room_at(const Sowing *sowing, float apart, double u, double v) {
    const GullyScatter *scatter = sowing->scatter;
    const double across = u < scatter->span[0] / 2 ? u : scatter->span[0] - u;
    const double down = v < scatter->span[1] / 2 ? v : scatter->span[1] - v;
    return gully_smaller(apart, (float)(2 * (across < down ? across : down) / sowing->guild->unit));
}

static bool is_on_a_strip(const Sowing *sowing, const GullyInstance *plant) {
    const bool tree = sowing->guild == &sowing->scatter->guilds[GULLY_KIND_TREE];
    for (size_t k = 0; k < sowing->in_tile.count; k++) {
        const GullyStrip *strip = sowing->in_tile.items[k];
        /* Grass grows between houses, and under orchards. */
        if (!tree && strip->length == 0) continue;
        if (gully_strip_gap(sowing->scatter, strip, plant->point) < gully_instance_clearance(plant))
            return true;
    }
    return false;
}

static void sow(Sowing *sowing, double u, double v, float apart, uint64_t bits) {
    const GullyScatter *scatter = sowing->scatter;
    const float room = room_at(sowing, apart, u, v);
    if (room < sowing->apart) return;
    GullyInstance *plant = &sowing->plants[sowing->count];
    const GullyWeights weights = gully_tile_weights(&sowing->map, u, v);
    float lot = lot_from(bits, 0);
    for (const Grower *grower = sowing->growers;
         grower < sowing->growers + sowing->grower_count && grower->spacing <= room; grower++) {
        lot -= at(&weights, grower->density);
        if (!(lot < 0)) continue;
        plant->point = gully_face_point(scatter, sowing->box.face, u, v);
        plant->species = grower->species;
        plant->scale =
            gully_instance_scale(scatter->world, plant->species, (double)lot_from(bits, 1));
        plant->rotation = (float)(2 * GULLY_PI) * lot_from(bits, 2);
        sowing->lots[sowing->count] = lot_from(bits, 3);
        sowing->count +=
            gully_scatter_stand(scatter, &weights, plant) && !is_on_a_strip(sowing, plant);
        return;
    }
}

static void thin_by_noise(Sowing *sowing, int32_t species) {
    const GullyScatter *scatter = sowing->scatter;
    GullyPointBlock points;
    points.count = 0;
    for (int32_t k = 0; k < sowing->count; k++) {
        if (sowing->plants[k].species != species) continue;
        const GullyVec3 point = sowing->plants[k].point;
        points.x[points.count] = point.x, points.y[points.count] = point.y;
        points.z[points.count++] = point.z;
    }
    if (points.count == 0) return;
    float noise[GULLY_WORLD_BLOCK];
    gully_block_noise(scatter->surface, scatter->clumps[species], &points, noise);
    const GullySpecies *row = &scatter->world->tables.species[species];
    for (int32_t k = 0, next = 0; k < sowing->count; k++)
        if (sowing->plants[k].species == species &&
            sowing->lots[k] >= gully_clump_fit(row, noise[next++]))
            sowing->plants[k].species = -1;
}

/* The widest clearance of any of the guild's plants. */
static double widest_clearance(const Sowing *sowing) {
    GullyInstance tallest = {0};
    for (int32_t k = 0; k < sowing->guild->count; k++)
        tallest.scale =
            gully_larger(tallest.scale, gully_instance_scale(sowing->scatter->world,
                                                             sowing->guild->species[k], 1));
    return gully_instance_clearance(&tallest);
}

static void find_strips(Sowing *sowing, const GullyFaceBox *part) {
    const GullyBall ball = box_bounds(sowing->scatter, part);
    const double reach = ball.radius + widest_clearance(sowing);
    sowing->in_tile.count = 0;
    for (size_t k = 0; k < sowing->in_chunk.count; k++) {
        const GullyStrip *strip = sowing->in_chunk.items[k];
        if (strip->half_width > 0 && gully_strip_gap(sowing->scatter, strip, ball.centre) < reach)
            sowing->in_tile.items[sowing->in_tile.count++] = strip;
    }
}

static void find_growers(Sowing *sowing) {
    const GullyGuild *guild = sowing->guild;
    float highest_lot = 0;
    sowing->grower_count = 0;
    for (int32_t k = 0; k < guild->count; k++) {
        const float *density = sowing->scatter->world->densities[guild->species[k]];
        const float most = gully_tile_most(&sowing->map, density);
        if (most > 0)
            sowing->growers[sowing->grower_count++] =
                (Grower){guild->species[k], guild->spacings[k], highest_lot += most, density};
    }
}

/* Lists the pattern's points whose lots could win anything, without a branch to mispredict. */
static int32_t draw_lots(const Sowing *sowing, uint64_t seed, int32_t *hopeful) {
    const GullyPattern *pattern = &sowing->scatter->pattern;
    int32_t count = 0, last = sowing->grower_count - 1;
    for (int32_t k = 0; k < pattern->count && pattern->points[k].apart >= sowing->apart; k++) {
        while (last >= 0 && sowing->growers[last].spacing > pattern->points[k].apart) last--;
        if (last < 0) break;
        hopeful[count] = k;
        count += lot_from(gully_random(seed, (uint64_t)k), 0) < sowing->growers[last].highest_lot;
    }
    return count;
}

static bool sow_tile(Sowing *sowing, int64_t column, int64_t row, GullyInstances *instances,
                     GullyError *error) {
    const GullyPattern *pattern = &sowing->scatter->pattern;
    const GullyFaceBox *box = &sowing->box;
    const double unit = sowing->guild->unit, tile = unit * pattern->side;
    const double left = (double)column * tile, top = (double)row * tile;
    find_strips(sowing,
                &(GullyFaceBox){box->face,
                                {fmax(left, box->low[0]), fmax(top, box->low[1])},
                                {fmin(left + tile, box->high[0]), fmin(top + tile, box->high[1])}});
    const uint64_t seed = gully_random(gully_random(sowing->seed, (uint64_t)column), (uint64_t)row);
    sowing->map = gully_tile_map(sowing->scatter, box->face, left, top, tile);
    sowing->count = 0;
    find_growers(sowing);
    int32_t hopeful[GULLY_WORLD_BLOCK];
    const int32_t count = draw_lots(sowing, seed, hopeful);
    for (const int32_t *k = hopeful; k < hopeful + count; k++) {
        const GullyPatternPoint point = pattern->points[*k];
        const double u = left + (double)point.x * unit, v = top + (double)point.y * unit;
        if (u >= box->low[0] && u < box->high[0] && v >= box->low[1] && v < box->high[1])
            sow(sowing, u, v, point.apart, gully_random(seed, (uint64_t)*k));
    }
    for (int32_t k = 0; k < sowing->guild->count; k++)
        if (sowing->scatter->clumps[sowing->guild->species[k]])
            thin_by_noise(sowing, sowing->guild->species[k]);

    if (!gully_world_grow(&instances->items, sizeof *instances->items, instances->count,
                          (size_t)sowing->count, error))
        return false;
    for (int32_t k = 0; k < sowing->count; k++)
        if (sowing->plants[k].species >= 0)
            instances->items[instances->count++] = sowing->plants[k];
    return true;
}

static bool sow_chunk(Sowing *sowing, GullyInstances *instances, GullyError *error) {
    const GullyScatter *scatter = sowing->scatter;
    const GullyFaceBox *box = &sowing->box;
    const double unit = sowing->guild->unit, tile = unit * scatter->pattern.side;
    const double width = box->high[0] - box->low[0], height = box->high[1] - box->low[1];
    if (width <= 0 || height <= 0) return true;
    if (width * height / (unit * unit) > GULLY_MAX_SCATTER)
        return GULLY_FAIL(error, GULLY_INVALID, "a chunk %.0f m wide holds too many plants", width);
    GullyBall ball = box_bounds(scatter, box);
    ball.radius += widest_clearance(sowing);
    bool ok = gully_strips_near(scatter, ball, &sowing->in_chunk, error) &&
              gully_world_grow(&sowing->in_tile.items, sizeof(const GullyStrip *), 0,
                               sowing->in_chunk.count, error);
    for (int64_t row = (int64_t)(box->low[1] / tile); ok && (double)row * tile < box->high[1];
         row++)
        for (int64_t column = (int64_t)(box->low[0] / tile);
             ok && (double)column * tile < box->high[0]; column++)
            ok = sow_tile(sowing, column, row, instances, error);
    gully_free(sowing->in_chunk.items);
    gully_free(sowing->in_tile.items);
    return ok;
}

bool gully_scatter_chunk(const GullyScatter *scatter, GullySpeciesKind kind, GullyChunk chunk,
                         double apart, GullyInstances *instances, GullyError *error) {
    const int32_t faces = scatter->surface->radius > 0 ? GULLY_FACES : 1;
    if (chunk.face < 0 || chunk.face >= faces || chunk.level < 0 ||
        chunk.level > GULLY_CHUNK_MAX_LEVEL || (uint32_t)(chunk.i | chunk.j) >> chunk.level)
        return GULLY_FAIL(error, GULLY_INVALID, "this world has no such chunk");
    if (kind == GULLY_KIND_PROP) return gully_scatter_props(scatter, chunk, instances, error);
    if (scatter->guilds[kind].count == 0) return true;

    Sowing sowing; /* its arrays are too large to clear for every chunk */
    sowing.scatter = scatter;
    sowing.guild = &scatter->guilds[kind];
    sowing.box = gully_chunk_box(scatter, chunk);
    sowing.apart = (float)(apart / sowing.guild->unit);
    sowing.seed = gully_random(gully_world_seed(scatter->world, GULLY_STREAM_PLANTS),
                               (uint64_t)chunk.face * GULLY_KIND_COUNT + kind);
    sowing.in_chunk = sowing.in_tile = (GullyNearStrips){NULL, 0};
    return sow_chunk(&sowing, instances, error);
}
