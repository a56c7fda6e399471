/* Plants. A blue-noise pattern repeats over each face; each of its points draws a species at
 * random from the densities there. Only species whose spacing fits the point take part. */
#include "world/scatter.h"
#include "world/tile_map.h"
#include "world/vegetation.h"
#include <assert.h>
#include <gully/recipe.h>

/* A tile's points fit one block. */
enum { PATTERN_SIDE = 38 };
/* The least that the cube-sphere's map stretches a face, in the middle of its edges. */
static const double LEAST_STRETCH = 0.525;

static void gather_group(GullyScatter *scatter, GullySpeciesKind kind) {
    const GullyWorldTables *tables = &scatter->world->tables;
    GullySpeciesGroup *group = &scatter->groups[kind];
    for (int32_t s = 0; s < tables->species_count; s++) {
        if (tables->species[s].kind != kind) continue;
        int32_t k = group->count++;
        for (; k > 0 && tables->species[group->species[k - 1]].spacing > tables->species[s].spacing;
             k--)
            group->species[k] = group->species[k - 1];
        group->species[k] = s;
    }
    const double closest = group->count ? tables->species[group->species[0]].spacing : 1;
    group->unit = closest * scatter->world->scale;
    for (int32_t k = 0; k < group->count; k++)
        group->spacings[k] = (float)(tables->species[group->species[k]].spacing / closest);
}

GullyScatter *gully_scatter_create(const GullyWorld *world, const GullyRun *run,
                                   GullyError *error) {
    assert(world);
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
                              .slope = world->slopes,
                              .water = gully_terrain_layer(terrain, GULLY_LAYER_WATER),
                              .road = gully_terrain_layer(terrain, GULLY_LAYER_ROAD),
                              .region = gully_terrain_layer(terrain, GULLY_LAYER_REGION),
                              .owned = gully_terrain_layer(terrain, GULLY_LAYER_OWNED),
                              .side = fmax(span.x, span.y),
                              .span = {span.x, span.y}};
    gather_group(scatter, GULLY_KIND_TREE);
    gather_group(scatter, GULLY_KIND_DETAIL);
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
    free(scatter->strips);
    gully_free(scatter->bundles);
    gully_free(scatter);
}

/* A species that may grow in a tile. */
typedef struct Candidate {
    int32_t species;
    float spacing;
    float highest_draw; /* that gives it, or a closer-set species, anywhere in the tile */
    const float *density;
} Candidate;

typedef struct Planting {
    const GullyScatter *scatter;
    const GullySpeciesGroup *group;
    GullyFaceBox box;
    float apart; /* in the pattern's units */
    uint64_t seed;
    GullyNearStrips in_chunk, in_tile;
    GullyTileMap map;
    int32_t candidate_count;
    Candidate candidates[GULLY_MAX_SPECIES];
    /* One tile's plants, and the random draws that their species' noise must exceed. */
    int32_t count;
    GullyInstance plants[GULLY_WORLD_BLOCK];
    float draws[GULLY_WORLD_BLOCK];
} Planting;

/* The `part`th sixteen bits, from 0 to 1. */
static float draw_from(uint64_t bits, int32_t part) {
    return (float)(bits >> 16 * part & 0xffff) / 65536;
}

/* Where two faces meet, or a plane wraps, each side keeps half a spacing from the seam. */
static float room_at(const Planting *planting, float apart, double u, double v) {
    const GullyScatter *scatter = planting->scatter;
    const double across = u < scatter->span[0] / 2 ? u : scatter->span[0] - u;
    const double down = v < scatter->span[1] / 2 ? v : scatter->span[1] - v;
    return gully_minf(apart, (float)(2 * (across < down ? across : down) / planting->group->unit));
}

static bool is_on_a_strip(const Planting *planting, const GullyInstance *plant) {
    const bool tree = planting->group == &planting->scatter->groups[GULLY_KIND_TREE];
    for (size_t k = 0; k < planting->in_tile.count; k++) {
        const GullyStrip *strip = planting->in_tile.items[k];
        /* Grass grows between houses, and under orchards. */
        if (!tree && strip->length == 0) continue;
        if (gully_strip_gap(planting->scatter, strip, plant->point) <
            gully_instance_clearance(plant))
            return true;
    }
    return false;
}

static void try_point(Planting *planting, double u, double v, float apart, uint64_t bits) {
    const GullyScatter *scatter = planting->scatter;
    const float room = room_at(planting, apart, u, v);
    if (room < planting->apart) return;
    GullyInstance *plant = &planting->plants[planting->count];
    const GullyWeights weights = gully_tile_weights(&planting->map, u, v);
    float draw = draw_from(bits, 0);
    for (const Candidate *candidate = planting->candidates;
         candidate < planting->candidates + planting->candidate_count && candidate->spacing <= room;
         candidate++) {
        draw -= gully_interpolate(&weights, candidate->density);
        if (!(draw < 0)) continue;
        plant->point = gully_face_point(scatter, planting->box.face, u, v);
        plant->species = candidate->species;
        plant->scale =
            gully_instance_scale(scatter->world, plant->species, (double)draw_from(bits, 1));
        plant->rotation = (float)(2 * GULLY_PI) * draw_from(bits, 2);
        planting->draws[planting->count] = draw_from(bits, 3);
        planting->count +=
            gully_scatter_stand(scatter, &weights, plant) && !is_on_a_strip(planting, plant);
        return;
    }
}

static void thin_by_noise(Planting *planting, int32_t species) {
    const GullyScatter *scatter = planting->scatter;
    GullyPointBlock points;
    points.count = 0;
    for (int32_t k = 0; k < planting->count; k++) {
        if (planting->plants[k].species != species) continue;
        const GullyVec3 point = planting->plants[k].point;
        points.x[points.count] = point.x;
        points.y[points.count] = point.y;
        points.z[points.count++] = point.z;
    }
    if (points.count == 0) return;
    float noise[GULLY_WORLD_BLOCK];
    gully_block_noise(scatter->surface, scatter->clumps[species], &points, noise);
    const GullySpecies *row = &scatter->world->tables.species[species];
    for (int32_t k = 0, next = 0; k < planting->count; k++)
        if (planting->plants[k].species == species &&
            planting->draws[k] >= gully_clump_fit(row, noise[next++]))
            planting->plants[k].species = -1;
}

/* The widest clearance of any of the group's plants. */
static double widest_clearance(const Planting *planting) {
    GullyInstance tallest = {0};
    for (int32_t k = 0; k < planting->group->count; k++)
        tallest.scale =
            gully_maxf(tallest.scale, gully_instance_scale(planting->scatter->world,
                                                           planting->group->species[k], 1));
    return gully_instance_clearance(&tallest);
}

static void find_strips(Planting *planting, const GullyFaceBox *part) {
    const GullyBall ball = gully_box_bounds(planting->scatter, part);
    const double reach = ball.radius + widest_clearance(planting);
    planting->in_tile.count = 0;
    for (size_t k = 0; k < planting->in_chunk.count; k++) {
        const GullyStrip *strip = planting->in_chunk.items[k];
        if (strip->half_width > 0 && gully_strip_gap(planting->scatter, strip, ball.centre) < reach)
            planting->in_tile.items[planting->in_tile.count++] = strip;
    }
}

static void find_candidates(Planting *planting) {
    const GullySpeciesGroup *group = planting->group;
    float highest_draw = 0;
    planting->candidate_count = 0;
    for (int32_t k = 0; k < group->count; k++) {
        const float *density = planting->scatter->world->densities[group->species[k]];
        const float most = gully_tile_most(&planting->map, density);
        if (most > 0)
            planting->candidates[planting->candidate_count++] =
                (Candidate){group->species[k], group->spacings[k], highest_draw += most, density};
    }
}

/* Lists the pattern's points whose draws could give a plant. The count rises without a branch. */
static int32_t list_viable_points(const Planting *planting, uint64_t seed, int32_t *viable) {
    const GullyPattern *pattern = &planting->scatter->pattern;
    int32_t count = 0, last = planting->candidate_count - 1;
    for (int32_t k = 0; k < pattern->count && pattern->points[k].apart >= planting->apart; k++) {
        while (last >= 0 && planting->candidates[last].spacing > pattern->points[k].apart) last--;
        if (last < 0) break;
        viable[count] = k;
        count +=
            draw_from(gully_random(seed, (uint64_t)k), 0) < planting->candidates[last].highest_draw;
    }
    return count;
}

static bool plant_tile(Planting *planting, int64_t column, int64_t row, GullyInstances *instances,
                       GullyError *error) {
    const GullyPattern *pattern = &planting->scatter->pattern;
    const GullyFaceBox *box = &planting->box;
    const double unit = planting->group->unit, tile = unit * pattern->side;
    const double left = (double)column * tile, top = (double)row * tile;
    find_strips(planting,
                &(GullyFaceBox){box->face,
                                {fmax(left, box->low[0]), fmax(top, box->low[1])},
                                {fmin(left + tile, box->high[0]), fmin(top + tile, box->high[1])}});
    const uint64_t seed =
        gully_random(gully_random(planting->seed, (uint64_t)column), (uint64_t)row);
    planting->map = gully_tile_map(planting->scatter, box->face, left, top, tile);
    planting->count = 0;
    find_candidates(planting);
    int32_t viable[GULLY_WORLD_BLOCK];
    const int32_t count = list_viable_points(planting, seed, viable);
    for (const int32_t *k = viable; k < viable + count; k++) {
        const GullyPatternPoint point = pattern->points[*k];
        const double u = left + (double)point.x * unit, v = top + (double)point.y * unit;
        if (u >= box->low[0] && u < box->high[0] && v >= box->low[1] && v < box->high[1])
            try_point(planting, u, v, point.apart, gully_random(seed, (uint64_t)*k));
    }
    for (int32_t k = 0; k < planting->group->count; k++)
        if (planting->scatter->clumps[planting->group->species[k]])
            thin_by_noise(planting, planting->group->species[k]);

    if (!gully_instances_reserve(instances, (size_t)planting->count, error)) return false;
    for (int32_t k = 0; k < planting->count; k++)
        if (planting->plants[k].species >= 0)
            instances->items[instances->count++] = planting->plants[k];
    return true;
}

static bool plant_chunk(Planting *planting, GullyInstances *instances, GullyError *error) {
    const GullyScatter *scatter = planting->scatter;
    const GullyFaceBox *box = &planting->box;
    const double unit = planting->group->unit, tile = unit * scatter->pattern.side;
    const double width = box->high[0] - box->low[0], height = box->high[1] - box->low[1];
    if (width <= 0 || height <= 0) return true;
    if (width * height / (unit * unit) > GULLY_MAX_SCATTER)
        return GULLY_FAIL(error, GULLY_INVALID, "a chunk %.0f m wide holds too many plants", width);
    GullyBall ball = gully_box_bounds(scatter, box);
    ball.radius += widest_clearance(planting);
    bool ok = gully_strips_near(scatter, ball, &planting->in_chunk, error) &&
              (planting->in_tile.items =
                   gully_allocate(planting->in_chunk.count, sizeof(const GullyStrip *), error));
    for (int64_t row = (int64_t)(box->low[1] / tile); ok && (double)row * tile < box->high[1];
         row++)
        for (int64_t column = (int64_t)(box->low[0] / tile);
             ok && (double)column * tile < box->high[0]; column++)
            ok = plant_tile(planting, column, row, instances, error);
    free(planting->in_chunk.items);
    gully_free(planting->in_tile.items);
    return ok;
}

bool gully_scatter_chunk(const GullyScatter *scatter, GullySpeciesKind kind, GullyChunk chunk,
                         double apart, GullyInstances *instances, GullyError *error) {
    assert(scatter && instances && (uint32_t)kind < GULLY_KIND_COUNT);
    const int32_t faces = scatter->surface->radius > 0 ? GULLY_FACES : 1;
    if (chunk.face < 0 || chunk.face >= faces || chunk.level < 0 ||
        chunk.level > GULLY_CHUNK_MAX_LEVEL || (uint32_t)(chunk.i | chunk.j) >> chunk.level)
        return GULLY_FAIL(error, GULLY_INVALID, "this world has no such chunk");
    if (kind == GULLY_KIND_PROP) return gully_scatter_props(scatter, chunk, instances, error);
    if (scatter->groups[kind].count == 0) return true;

    Planting planting; /* its arrays are too large to clear for every chunk */
    planting.scatter = scatter;
    planting.group = &scatter->groups[kind];
    planting.box = gully_chunk_box(scatter, chunk);
    planting.apart = (float)(apart / planting.group->unit);
    planting.seed = gully_random(gully_world_seed(scatter->world, GULLY_STREAM_PLANTS),
                                 (uint64_t)chunk.face * GULLY_KIND_COUNT + kind);
    planting.in_chunk = planting.in_tile = (GullyNearStrips){0};
    return plant_chunk(&planting, instances, error);
}
