/* What holds for whole worlds, on every kind of surface. */
#include "tests/world/fixture.h"
#include <gully/tin.h>

enum { SURFACES = 7 };

static GullyTerrain *any_terrain(int which) {
    static const GullyShape shapes[] = {GULLY_PLANE, GULLY_PLANE, GULLY_OCTA, GULLY_ICOSA,
                                        GULLY_CUBE,  GULLY_PLANE, GULLY_CUBE};
    GullyTerrain *terrain =
        coastal_terrain(shapes[which], shapes[which] == GULLY_PLANE ? 6 : 4, 3 + which);
    if (which == 1) terrain->surface->border = GULLY_BORDER_WRAP;
    for (int v = 1000; which == 0 && v < 1020; v++) terrain->heights[v] = NAN;
    if (which < 5) return terrain;
    GullyTerrain *mesh =
        gully_terrain_resample(terrain,
                               which == 5 ? gully_surface_tin(20000, 20000, 2000, 1, NULL, NULL)
                                          : gully_surface_tin_sphere(10000, 2000, 1, NULL, NULL),
                               NULL, NULL);
    gully_terrain_destroy(terrain);
    return mesh;
}

static void check_weights(const GullyWorld *world) {
    const GullyTerrain *terrain = world->terrain;
    const GullySea sea = gully_terrain_sea(terrain);
    const float *natural = layer_of(terrain, "natural");
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        bool right = true;
        for (int k = 0; k < terrain->layer_count; k++)
            right &= !isfinite(terrain->layers[k].values[v]) == !!isnan(natural[v]);
        double biomes = 0, splats = 0, trees = 0;
        for (int b = 0; b < world->tables.biome_count; b++) biomes += fabsf(world->biomes[b][v]);
        for (int g = 0; g < GULLY_GROUND_COUNT; g++) splats += fabsf(world->splats[g][v]);
        for (int s = 0; s < world->tables.species_count; s++)
            if (world->tables.species[s].kind == GULLY_KIND_TREE)
                trees += fabsf(world->densities[s][v]);
        const bool land = !gully_is_sea(&sea, v);
        right &= isnan(natural[v]) || (fabs(biomes - land) < 1e-5 && fabs(splats - 1) < 1e-5 &&
                                       trees <= land + 1e-5 && land == (natural[v] > sea.level));
        if (!right)
            cr_assert_fail("vertex %u: biomes %g, splats %g, trees %g", v, biomes, splats, trees);
    }
}

static void check_slopes(const GullyWorld *world) {
    const GullyTerrain *terrain = world->terrain;
    const float *masks = layer_of(terrain, "slope");
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v += 3) {
        const double slope =
            gully_length(gully_surface_fitted_gradient(terrain->surface, terrain->heights, v));
        const double mask = sin(atan(slope * gully_slope_gain(terrain->surface)));
        if (terrain->heights[v] > terrain->sea_level &&
            (fabs(world->slopes[v] - slope) > 0.01 * slope + 1e-5 || fabs(masks[v] - mask) > 0.01))
            cr_assert_fail("vertex %u has the slope %g, not %g", v, world->slopes[v], slope);
    }
}

static void check_regions(const GullyWorld *world) {
    const GullySurface *surface = world->terrain->surface;
    const float *regions = layer_of(world->terrain, "region");
    for (uint32_t v = 0; surface->border != GULLY_BORDER_WRAP && v < surface->vertex_count;
         v += 7) {
        const GullyVec3 point = gully_surface_position(surface, v);
        double nearest = INFINITY;
        for (uint32_t r = 0; r < world->region_count; r++)
            nearest = fmin(nearest, gully_length(gully_sub(point, world->regions[r].site)));
        if (!isnan(regions[v]) &&
            gully_length(gully_sub(point, world->regions[(int)regions[v]].site)) > nearest + 1e-6)
            cr_assert_fail("vertex %u is not in its nearest site's region", v);
    }
    /* The cells tile the ground: by the shoelace formula, or by solid angles. */
    double area = 0;
    for (const GullyRegion *region = world->regions; region < world->regions + world->region_count;
         region++)
        for (uint32_t k = 0; k < region->count; k++) {
            const GullyVec3 a = world->corners[region->first + k].point,
                            b = world->corners[region->first + (k + 1) % region->count].point;
            const GullyVec3 c = region->site;
            const double r = surface->radius;
            area +=
                r == 0
                    ? gully_cross(a, b).z / 2
                    : 2 * r * r *
                          atan2(gully_dot(c, gully_cross(a, b)),
                                r * (r * r + gully_dot(a, b) + gully_dot(b, c) + gully_dot(c, a)));
        }
    const double whole = surface->radius > 0 ? 4 * GULLY_PI * surface->radius * surface->radius
                         : surface->border == GULLY_BORDER_WRAP ? surface->area
                                                                : surface->width * surface->height;
    cr_expect_float_eq(area / whole, 1, 1e-6);
}

Test(world_passes, every_surface_gives_sound_layers_whatever_the_threads) {
    for (int which = 0; which < SURFACES; which++) {
        GullyWorld *world = make_world(any_terrain(which), NULL, NULL, NULL);
        check_weights(world);
        check_regions(world);
        check_slopes(world);
        cr_expect_gt(world->settlement_count, 2, "surface %d", which);

        /* A second run on the result starts again from the natural ground. */
        const uint64_t hash = gully_world_hash(world);
        cr_assert(gully_terrain_is_world(world->terrain));
        GullyWorld *again = gully_world_create(
            world->terrain, &world->settings, &world->tables, NULL,
            &(GullyRun){.threads = 3, .isa = which % 2 ? GULLY_ISA_SCALAR : GULLY_ISA_BEST}, NULL);
        cr_expect_eq(gully_world_hash(again), hash, "surface %d", which);
        world->terrain->heights[5] += 1;
        cr_expect_not(gully_terrain_is_world(world->terrain));
        gully_world_destroy(again);
        destroy_world(world);
    }
}

/* The mean step to neighbours, over the pairs that cross a seam or those that do not. */
static double mean_step(const GullyTerrain *terrain, const float *values, bool across) {
    const GullySurface *surface = terrain->surface;
    double sum = 0, count = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v += across ? 1 : 5) {
        uint32_t around[GULLY_MAX_NEIGHBOURS];
        const GullyChartPoint here = gully_chart_point(surface, v);
        for (int k = gully_surface_neighbours(surface, v, around); k-- > 0;) {
            const GullyChartPoint there = gully_chart_point(surface, around[k]);
            const bool seam = here.chart != there.chart || fabs(here.i - there.i) > 1 ||
                              fabs(here.j - there.j) > 1;
            if (seam == across) sum += fabsf(values[v] - values[around[k]]), count++;
        }
    }
    return sum / count;
}

static double periodic(double x, double y) {
    const double turn = 2 * GULLY_PI / 6400;
    return 500 + 200 * sin(turn * x + 1) * cos(2 * turn * y + 2) + 90 * sin(3 * turn * (x + y)) +
           30 * sin(turn * (7 * x - 5 * y));
}

static double shifted(double x, double y) { return periodic(x + 3200, y + 3200); }

Test(world_passes, a_wrapping_plane_is_the_same_wherever_its_edges_fall) {
    GullyWorldSettings settings = gully_world_defaults();
    settings.until = GULLY_PASS_BIOMES;
    strcpy(settings.regions.theme, "wild");
    GullyWorld *worlds[2];
    for (int k = 0; k < 2; k++) {
        GullyTerrain *terrain = shaped_plane(64, 64, 100, k ? shifted : periodic);
        terrain->surface->border = GULLY_BORDER_WRAP;
        terrain->sea_level = 350;
        worlds[k] = make_world(terrain, &settings, NULL, NULL);
    }
    const char *const layers[] = {"temperature", "rain",  "wetness",
                                  "sunlight",    "slope", "biome-temperate-forest"};
    for (size_t k = 0; k < GULLY_COUNT(layers); k++) {
        const float *a = layer_of(worlds[0]->terrain, layers[k]),
                    *b = layer_of(worlds[1]->terrain, layers[k]);
        float moved[64 * 64];
        for (int v = 0; v < 64 * 64; v++) moved[v] = b[v ^ (32 * 64 + 32)];
        cr_expect_gt(gully_agreement(worlds[0]->terrain->surface, a, moved).correlation, 0.998,
                     "%s", layers[k]);
    }
    destroy_world(worlds[0]);
    destroy_world(worlds[1]);
}

Test(world_passes, layers_step_no_more_across_a_planets_seams_than_elsewhere) {
    GullyWorld *world = make_world(coastal_terrain(GULLY_ICOSA, 5, 2), NULL, NULL, NULL);
    const GullyTerrain *terrain = world->terrain;
    const char *const layers[] = {"temperature", "rain",          "wetness",
                                  "sunlight",    "pigment-green", "density-oak"};
    for (size_t k = 0; k < GULLY_COUNT(layers); k++) {
        const float *values = layer_of(terrain, layers[k]);
        cr_expect_lt(mean_step(terrain, values, true), 1.4 * mean_step(terrain, values, false),
                     "%s", layers[k]);
    }
    destroy_world(world);
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}
static double peaky(double x, double y) {
    return 50 + 3000 * pow(hills_at(gully_vec3(x / 900, y / 900, 0), 8, 3), 4);
}

Test(world_exemplar, heights_take_its_distribution_and_keep_their_order) {
    GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1),
                 *before = gully_terrain_clone(terrain, NULL);
    GullyTerrain *exemplar = shaped_plane(65, 65, 30, peaky);
    cr_assert(gully_match_heights(terrain, exemplar, 1, NULL, NULL));
    const uint32_t count = terrain->surface->vertex_count;
    for (uint32_t v = 1; v < count; v++)
        if ((terrain->heights[v] - terrain->heights[v - 1]) *
                (before->heights[v] - before->heights[v - 1]) <
            0)
            cr_assert_fail("order");
    qsort(terrain->heights, count, sizeof(float), ascending);
    qsort(exemplar->heights, count, sizeof(float), ascending);
    for (uint32_t k = 40; k < count - 40; k += 40)
        cr_expect(terrain->heights[k] >= exemplar->heights[k - 3] - 0.1 &&
                  terrain->heights[k] <= exemplar->heights[k + 3] + 0.1);

    GullyTerrain *planet = coastal_terrain(GULLY_OCTA, 4, 1);
    const double sea = gully_terrain_sea_share(planet);
    cr_assert(gully_match_heights(planet, exemplar, 1, NULL, NULL));
    cr_expect_eq(gully_terrain_sea_share(planet), sea);
    exemplar->sea_level = 1e5;
    cr_expect_not(gully_match_heights(planet, exemplar, 1, NULL, NULL));
    GullyTerrain *const all[] = {terrain, before, exemplar, planet};
    for (int k = 0; k < 4; k++) gully_terrain_destroy(all[k]);
}

Test(world_regions, an_island_has_sea_all_round_and_cliffs_raise_its_coast) {
    double coast[2] = {0};
    for (int cliffs = 0; cliffs < 2; cliffs++) {
        GullyWorldSettings settings = gully_world_defaults();
        GullyWorldTables *tables = shipped_tables();
        strcpy(tables->themes[0].lands, "cliffs 1, wilds 0.001");
        settings.until = GULLY_PASS_REGIONS;
        settings.island.size = 0.9;
        settings.regions.landforms = cliffs;
        GullyWorld *world = make_world(hilly_terrain(GULLY_PLANE, 7, 4), &settings, tables, NULL);
        const GullyTerrain *terrain = world->terrain;
        const GullySea sea = gully_terrain_sea(terrain);
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
            if (gully_surface_on_rim(terrain->surface, v) && !gully_is_sea(&sea, v))
                cr_assert_fail("land on the rim");
            if (!gully_is_sea(&sea, v) && gully_is_sea(&sea, v - 1))
                coast[cliffs] += terrain->heights[v];
        }
        cr_expect(gully_terrain_sea_share(terrain) > 0.3 && gully_terrain_sea_share(terrain) < 0.8);
        destroy_world(world);
    }
    cr_expect_gt(coast[1], 2 * coast[0]);
}

Test(world_regions, settlements_are_level_dry_and_mostly_by_water) {
    GullyWorld *world = make_world(coastal_terrain(GULLY_PLANE, 7, 5), NULL, NULL, NULL);
    const GullyTerrain *terrain = world->terrain;
    double slope = 0, wetness = 0, land[3] = {0};
    cr_assert_gt(world->settlement_count, 10);
    for (const GullySettlement *town = world->settlements;
         town < world->settlements + world->settlement_count; town++) {
        cr_expect_gt(value_at(terrain, "natural", town->point), terrain->sea_level);
        cr_expect_float_eq(value_at(terrain, "region", town->point), town->region, 1e-3);
        cr_expect_gt(world->tables.lands[world->regions[town->region].land].settlement, 0);
        slope += value_at(terrain, "slope", town->point) / world->settlement_count;
        wetness += value_at(terrain, "wetness", town->point) / world->settlement_count;
    }
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        if (terrain->heights[v] > terrain->sea_level)
            land[0]++, land[1] += layer_of(terrain, "slope")[v],
                land[2] += layer_of(terrain, "wetness")[v];
    cr_expect_lt(slope, 0.6 * land[1] / land[0]);
    cr_expect_gt(wetness, land[2] / land[0] + 0.05);
    destroy_world(world);
}

static double escarpment(double x, double y) {
    return fmin(0.02 * (x - 300), 14) + 300 * gully_clamp((x - 1500) / 200, 0, 1) + 0 * y;
}

Test(world_splat, follows_shores_cliffs_sediment_and_roads) {
    GullyTerrain *terrain = shaped_plane(129, 33, 20, escarpment);
    float *deposition = gully_terrain_add_layer(terrain, "deposition", NULL), road[129 * 33] = {0};
    deposition[16 * 129 + 110] = 10, road[16 * 129 + 100] = 1;
    GullyWorldSettings settings = gully_world_defaults();
    strcpy(settings.regions.theme, "wild");
    settings.cover.strata = 60;
    GullyWorld *world = make_world(terrain, &settings, NULL, &(GullyWorldMaps){.road = road});
    float *const *splats = world->splats;
    const int row = 16 * 129;
    cr_expect_gt(splats[GULLY_GROUND_SAND][row + 16], 0.9);
    cr_expect_gt(splats[GULLY_GROUND_GRASS][row + 120], 0.6);
    cr_expect_gt(splats[GULLY_GROUND_SOIL][row + 110], splats[GULLY_GROUND_SOIL][row + 120] + 0.2);
    cr_expect_eq(splats[GULLY_GROUND_ROAD][row + 100], 1);
    for (int k = 77; k < 84; k++) {
        cr_expect_gt(splats[GULLY_GROUND_ROCK][row + k] + splats[GULLY_GROUND_STRATA][row + k],
                     0.99);
        cr_expect_eq(gully_world_canopy(world, row + k, NULL), 0);
    }
    /* The cliff rises half a bed at each vertex. */
    cr_expect_float_eq(
        splats[GULLY_GROUND_STRATA][row + 78] + splats[GULLY_GROUND_STRATA][row + 79], 1, 0.3);
    destroy_world(world);
}

static double steep_face(double x, double y) { return 10 + 1.3 * x + 0 * y; }

Test(world_splat, an_even_face_has_no_stripes) {
    GullyWorldSettings settings = gully_world_defaults();
    settings.cover.cliff = 0.8;
    GullyWorld *world = make_world(shaped_plane(129, 9, 4, steep_face), &settings, NULL, NULL);
    const float *strata = world->splats[GULLY_GROUND_STRATA] + 4 * 129;
    cr_expect_gt(strata[0], 0.1);
    for (int k = 0; k < 129; k++) cr_assert_float_eq(strata[k], strata[0], 0.01);
    destroy_world(world);
}

static double alp(double x, double y) { return 0.3 * x + 0 * y; }

Test(world_splat, snow_lies_as_high_as_in_the_alps_unless_its_temperature_is_given) {
    GullyWorldSettings settings = gully_world_defaults();
    for (int given = 0; given < 2; given++) {
        settings.cover.snow = given ? 5 : NAN;
        GullyWorld *world = make_world(shaped_plane(161, 9, 100, alp), &settings, NULL, NULL);
        int v = 4 * 161 + 1;
        while (v < 5 * 161 - 1 && world->splats[GULLY_GROUND_SNOW][v] < 0.5) v++;
        const double height = world->terrain->heights[v];
        if (given) cr_expect_float_eq(layer_of(world->terrain, "temperature")[v], 5, 0.3);
        if (!given) cr_expect(height > 2600 && height < 3700, "%g m", height);
        destroy_world(world);
    }
}

Test(world_passes, odd_terrains_give_worlds_or_clear_errors) {
    const struct {
        GullyShape shape;
        int level;
        double size, height;
    } cases[] = {{GULLY_PLANE, 0, 1, 5},
                 {GULLY_PLANE, 3, 100, -5},
                 {GULLY_OCTA, 0, 25, 1},
                 {GULLY_CUBE, 1, 6e6, -1},
                 {GULLY_ICOSA, 2, 1e9, 9}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        GullyTerrain *terrain = gully_terrain_create(
            gully_surface_create(cases[k].shape, cases[k].level, cases[k].size, NULL), NULL);
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
            terrain->heights[v] = cases[k].height;
        GullyWorldSettings settings = gully_world_defaults();
        settings.atlas.width = 400;
        GullyWorld *world = make_world(terrain, &settings, NULL, NULL);
        check_weights(world);
        GullyPicture *page = gully_world_atlas(world, &(GullyRun){.threads = 1}, NULL);
        cr_expect(page && page->width == 400);
        gully_picture_destroy(page);

        GullyError error;
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) terrain->heights[v] = NAN;
        cr_expect_null(gully_world_create(terrain, &settings, &world->tables, NULL, NULL, &error));
        cr_expect(strstr(error.message, "void"), "%s", error.message);
        destroy_world(world);
    }
}
