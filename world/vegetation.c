/* How densely each species grows: what its biomes allow, where its ranges suit the ground. */
#include "world/vegetation.h"
#include "world/build.h"
#include <assert.h>

static bool has_clumps(const GullySpecies *species) {
    return species->kind != GULLY_KIND_PROP && (species->noise[0] > -1 || species->noise[1] < 1);
}

bool gully_clumps_in_layer(const GullyWorld *world, int32_t species) {
    const GullySpecies *row = &world->tables.species[species];
    return has_clumps(row) && row->clump * world->scale >= 8 * world->terrain->surface->spacing;
}

bool gully_clumps_in_scatter(const GullyWorld *world, int32_t species) {
    return has_clumps(&world->tables.species[species]) && !gully_clumps_in_layer(world, species);
}

GullyNoise *gully_clump_noise(const GullyWorld *world, int32_t species, const GullyRun *run,
                              GullyError *error) {
    const uint64_t seed = gully_world_seed(world, GULLY_STREAM_CLUMPS);
    return gully_world_noise(world->terrain->surface, gully_random(seed, (uint64_t)species),
                             world->tables.species[species].clump * world->scale, 2,
                             GULLY_FORM_SIMPLE, run, error);
}

typedef struct Candidate {
    const GullyBuild *build;
    GullyNoise *clumps[GULLY_MAX_SPECIES]; /* those that are part of the layer */
} Candidate;

/* The share of the ground that anything can grow on. */
static float open_ground(const GullyBuild *build, uint32_t v) {
    if (build->owned && build->owned[v] > 0.5F) return 0;
    return (1 - build->water[v]) * (1 - gully_minf(build->road[v], 1)) *
           gully_ease(0.8F, 0.1F, build->world->splats[GULLY_GROUND_SNOW][v]);
}

/* Writes each species' density, before its noise and its rivals. */
static void suit_vertex(const GullyBuild *build, uint32_t v) {
    const GullyWorld *world = build->world;
    const GullyCoverSettings *cover = &build->settings->cover;
    const int32_t count = build->tables->species_count;
    float shares[GULLY_MAX_SPECIES] = {0};
    for (int32_t b = 0; b < build->tables->biome_count; b++) {
        const float weight = world->biomes[b][v];
        if (weight == 0) continue;
        for (int32_t s = 0; s < count; s++) shares[s] += weight * build->links.plants[b][s];
    }
    const float wetness = build->wetness[v];
    const float soil =
        1 - world->splats[GULLY_GROUND_ROCK][v] - world->splats[GULLY_GROUND_STRATA][v];
    const float open = open_ground(build, v) * gully_maxf(soil, 0);
    const float room[] = {[GULLY_KIND_TREE] = open * (float)cover->trees * build->woodland[v] *
                                              (0.4F + 1.4F * wetness),
                          [GULLY_KIND_DETAIL] = open * (float)cover->detail};
    for (int32_t s = 0; s < count; s++) {
        if (shares[s] == 0) continue;
        const GullySpecies *species = &build->tables->species[s];
        world->densities[s][v] = shares[s] * room[species->kind] *
                                 gully_fit(species->water, 0.15F, wetness) *
                                 gully_fit(species->sunlight, 0.15F, build->sunlight[v]) *
                                 gully_fit(species->slope, GULLY_SLOPE_MARGIN, build->slope[v]);
    }
}

/* One kind's species share the same places. A painted map sets their sum, and where nothing would
 * grow it plants the table's first of that kind. */
static void share_out(const GullyBuild *build, uint32_t v, GullySpeciesKind kind,
                      const float *painted) {
    float *const *densities = build->world->densities;
    float total = 0;
    int32_t first = -1;
    for (int32_t s = build->tables->species_count - 1; s >= 0; s--)
        if (build->tables->species[s].kind == kind) {
            total += densities[s][v];
            first = s;
        }
    const float goal = painted && !isnan(painted[v])
                           ? gully_clampf(painted[v], 0, 1) * open_ground(build, v)
                           : gully_minf(total, 1);
    if (goal == total || first < 0) return;
    const float none = 1e-9F;
    if (total < none) densities[first][v] = total = none;
    for (int32_t s = first; s < build->tables->species_count; s++)
        if (build->tables->species[s].kind == kind) densities[s][v] *= goal / total;
}

static void grow_block(const Candidate *candidate, uint32_t block) {
    const GullyBuild *build = candidate->build;
    float *const *densities = build->world->densities;
    const uint32_t first = block * GULLY_WORLD_BLOCK, all = build->surface->vertex_count;
    const uint32_t end = all - first < GULLY_WORLD_BLOCK ? all : first + GULLY_WORLD_BLOCK;
    for (uint32_t v = first; v < end; v++)
        if (gully_build_is_land(build, v)) suit_vertex(build, v);

    GullyPointBlock points;
    points.count = 0;
    for (int32_t s = 0; s < build->tables->species_count; s++) {
        if (!candidate->clumps[s]) continue;
        float noise[GULLY_WORLD_BLOCK];
        if (points.count == 0) gully_block_load(build->surface, block, &points);
        gully_block_noise(build->surface, candidate->clumps[s], &points, noise);
        for (uint32_t v = first; v < end; v++)
            densities[s][v] *= gully_clump_fit(&build->tables->species[s], noise[v - first]);
    }

    for (uint32_t v = first; v < end; v++) {
        if (gully_build_is_land(build, v)) {
            share_out(build, v, GULLY_KIND_TREE, build->maps.trees);
            share_out(build, v, GULLY_KIND_DETAIL, build->maps.detail);
        }
        for (int32_t s = 0; isnan(build->sea.heights[v]) && s < build->tables->species_count; s++)
            if (densities[s]) densities[s][v] = NAN;
    }
}

bool gully_pass_vegetation(GullyBuild *build, GullyError *error) {
    GullyWorld *world = build->world;
    Candidate candidate = {.build = build};
    bool ok = true;
    for (int32_t s = 0; ok && s < build->tables->species_count; s++) {
        const GullySpecies *species = &build->tables->species[s];
        if (species->kind == GULLY_KIND_PROP) continue;
        world->densities[s] = gully_build_layer(build, GULLY_LAYERS_DENSITY, species->name, error);
        ok = world->densities[s] != NULL;
        if (!ok || !gully_clumps_in_layer(world, s)) continue;
        candidate.clumps[s] = gully_clump_noise(world, s, build->run, error);
        ok = candidate.clumps[s] != NULL;
    }
    if (ok) {
#pragma omp parallel for schedule(dynamic) num_threads(build->threads)
        for (uint32_t block = 0; block < gully_world_blocks(build->surface); block++)
            grow_block(&candidate, block);
    }
    for (int32_t s = 0; s < build->tables->species_count; s++)
        gully_noise_destroy(candidate.clumps[s]);
    return ok;
}

float gully_world_canopy(const GullyWorld *world, uint32_t vertex, float colour[3]) {
    assert(vertex < world->terrain->surface->vertex_count);
    /* Crowns are about this share of their height across, and overlap at random. */
    const double crown = 0.5;
    float cover = 0, sum[3] = {0};
    for (int32_t s = 0; s < world->tables.species_count; s++) {
        const GullySpecies *species = &world->tables.species[s];
        if (species->kind != GULLY_KIND_TREE || !world->densities[s] ||
            !(world->densities[s][vertex] > 0))
            continue;
        const double across = crown * (species->size[0] + species->size[1]) / 2 / species->spacing;
        const float share = world->densities[s][vertex] * (float)(across * across);
        cover += share;
        for (int32_t c = 0; c < 3; c++) sum[c] += share * (float)species->colour[c];
    }
    for (int32_t c = 0; colour && c < 3; c++) colour[c] = cover > 0 ? sum[c] / cover : 0;
    return 1 - 1 / (1 + cover + cover * cover);
}
