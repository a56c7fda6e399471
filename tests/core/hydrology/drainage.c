#include "tests/support/support.h"
#include <gully/io.h>
#include <gully/quality.h>
#include <string.h>

static GullyTerrain *plane(int columns, int rows, double cell, float height) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(columns, rows, cell, cell, NULL), NULL);
    terrain->sea_level = -INFINITY;
    for (int v = 0; v < columns * rows; v++) terrain->heights[v] = height;
    return terrain;
}

/* Planchon and Darboux's (2001) fill, by plain repetition. */
static float *reference_fill(const GullyTerrain *terrain, GullyVoids voids) {
    const GullySurface *surface = terrain->surface;
    const uint32_t count = surface->vertex_count;
    const float *heights = terrain->heights;
    float *water = calloc(count, sizeof *water);
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS], lowest = 0, outlets = 0;
    for (uint32_t v = 0; v < count; v++) {
        bool outlet = heights[v] <= terrain->sea_level ||
                      (surface->border == GULLY_BORDER_OPEN && gully_surface_on_rim(surface, v));
        for (int k = gully_surface_neighbours(surface, v, neighbours); k-- > 0;)
            outlet |= voids == GULLY_VOIDS_DRAIN && isnan(heights[neighbours[k]]);
        water[v] = isnan(heights[v]) ? NAN
                   : outlet          ? fmaxf(heights[v], terrain->sea_level)
                                     : INFINITY;
        outlets += isfinite(water[v]);
        if (heights[v] < heights[lowest] || isnan(heights[lowest])) lowest = v;
    }
    if (outlets == 0) water[lowest] = heights[lowest];
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t v = 0; v < count; v++)
            for (int k = gully_surface_neighbours(surface, v, neighbours); k-- > 0;)
                if (water[neighbours[k]] < water[v] && heights[v] < water[v])
                    water[v] = fmaxf(heights[v], water[neighbours[k]]), changed = true;
    }
    return water;
}

static void check_drainage(const GullyTerrain *terrain, GullyVoids voids, int trial) {
    const GullySurface *surface = terrain->surface;
    const uint32_t count = surface->vertex_count;
    GullyDrainage *drainage =
        gully_drainage_create(terrain, &(GullyHydrologySettings){.voids = voids}, NULL, NULL);
    float *expected = reference_fill(terrain, voids);
    double *flow = calloc(count, sizeof *flow);
    bool *seen = calloc(count, sizeof *seen);
    uint32_t wrong_order = 0, strangers = 0, wrong_water = 0, wrong_flow = 0;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t v = drainage->order[n], receiver = drainage->receivers[v];
        wrong_order += seen[v] || (receiver != v && !seen[receiver]);
        seen[v] = true;
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        bool adjacent = receiver == v;
        for (int k = gully_surface_neighbours(surface, v, neighbours); k-- > 0;)
            adjacent |= neighbours[k] == receiver;
        strangers += !adjacent;
        wrong_water += isfinite(expected[v]) && drainage->water[v] != expected[v];
    }
    cr_assert_eq(wrong_order + strangers + wrong_water, 0, "trial %d: %u, %u, %u", trial,
                 wrong_order, strangers, wrong_water);
    for (uint32_t v = 0; v < count; v++) {
        if (!(terrain->heights[v] > terrain->sea_level)) continue;
        for (uint32_t at = v;; at = drainage->receivers[at]) {
            flow[at] += gully_surface_area(surface, v);
            if (drainage->receivers[at] == at) break;
        }
    }
    for (uint32_t v = 0; v < count; v++)
        wrong_flow += fabs(drainage->flow[v] - flow[v]) > 1e-5 * flow[v];
    cr_assert_eq(wrong_flow, 0, "trial %d", trial);
    free(expected), free(flow), free(seen);
    gully_drainage_destroy(drainage);
}

Test(drainage, matches_a_plain_fill_on_random_ground) {
    for (int trial = 0; trial < 400; trial++) {
        const uint64_t seed = gully_random(7, trial);
        const GullyShape shape = (GullyShape)(trial % 4);
        GullySurface *surface =
            shape == GULLY_PLANE
                ? gully_surface_plane(2 + seed % 37, 2 + (seed >> 8) % 23, 30, 20, NULL)
                : gully_surface_create(shape, trial / 4 % 4, 1000, NULL);
        if (shape == GULLY_PLANE) surface->border = (GullyBorder)(trial / 4 % 3);
        GullyTerrain *terrain = gully_terrain_create(surface, NULL);
        /* Few distinct heights make flats and ties. */
        const uint64_t levels = (uint64_t[]){2, 5, 30, 1000000}[seed >> 16 & 3];
        const bool holed = (seed >> 20 & 3) == 0;
        terrain->sea_level = seed >> 24 & 1 ? -0.9 : -INFINITY;
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            const uint64_t draw = gully_random(seed, v);
            terrain->heights[v] =
                holed && draw >> 60 == 0 ? NAN : 2.F * (draw % levels) / levels - 1;
        }
        check_drainage(terrain, (GullyVoids)(seed >> 28 & 1), trial);
        gully_terrain_destroy(terrain);
    }
}

Test(drainage, a_high_plateau_drains_wholly_through_its_notch) {
    GullyTerrain *terrain = plane(150, 120, 10, 8000);
    const uint32_t notch = 40;
    terrain->heights[notch] = 7999;
    GullyDrainage *drainage = gully_drainage_create(terrain, NULL, NULL, NULL);
    cr_assert_float_eq(drainage->flow[notch], terrain->surface->area, 1);
    gully_drainage_destroy(drainage);
    gully_terrain_destroy(terrain);
}

Test(drainage, finds_the_amazon) {
    GullyImport import = gully_import_defaults();
    import.shape = GULLY_CUBE, import.level = 8, import.planet_radius = 6371e3;
    GullyTerrain *earth =
        gully_terrain_read(SOURCE_DIR "/data/earth_etopo20.tif", &import, NULL, NULL, NULL);
    GullyDrainage *drainage = gully_drainage_create(earth, NULL, NULL, NULL);
    const uint32_t manaus = gully_surface_nearest(earth->surface, gully_direction(-3.1, -60));
    const uint32_t mouth = gully_drainage_outlet(drainage, manaus);
    const GullyVec3 place = gully_unit(gully_surface_position(earth->surface, mouth));
    cr_assert(drainage->flow[mouth] > 5.4e12 && drainage->flow[mouth] < 6.1e12, "%g",
              drainage->flow[mouth]);
    cr_assert_gt(gully_dot(place, gully_direction(-1.7, -52.3)), cos(2 * GULLY_PI / 180));
    gully_drainage_destroy(drainage);
    gully_terrain_destroy(earth);
}

Test(drainage, voids_drain_or_block) {
    GullyTerrain *terrain = plane(9, 20, 1, 0);
    terrain->surface->border = GULLY_BORDER_WALLED;
    for (int j = 0; j < 20; j++)
        for (int i = 0; i < 9; i++) terrain->heights[9 * j + i] = 100 - j + 2 * abs(i - 4);
    terrain->heights[9 * 10 + 4] = NAN;
    for (GullyVoids voids = GULLY_VOIDS_DRAIN; voids <= GULLY_VOIDS_BLOCK; voids++) {
        GullyDrainage *drainage =
            gully_drainage_create(terrain, &(GullyHydrologySettings){.voids = voids}, NULL, NULL);
        cr_assert_eq(gully_drainage_outlet(drainage, 4),
                     9 * (voids == GULLY_VOIDS_DRAIN ? 9 : 19) + 4);
        cr_assert(isnan(drainage->flow[9 * 10 + 4]));
        gully_drainage_destroy(drainage);
    }
    gully_terrain_destroy(terrain);
}

Test(drainage, layers_and_lines_agree) {
    GullyTerrain *terrain = hilly_terrain(GULLY_ICOSA, 5, 3);
    terrain->sea_level = 520;
    cr_assert(gully_hydrology_add_layers(terrain, NULL, NULL, NULL, NULL));
    const float *basin = gully_terrain_layer(terrain, "basin");
    const float *order = gully_terrain_layer(terrain, "order");
    const float *lake = gully_terrain_layer(terrain, "lake");
    GullyDrainage *drainage = gully_drainage_create(terrain, NULL, NULL, NULL);
    double areas[4] = {0}, deepest = 0;
    uint32_t river_vertices = 0, traced = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        if (basin[v] < 4) areas[(int)basin[v]] += gully_surface_area(terrain->surface, v);
        deepest = fmax(deepest, lake[v]);
        river_vertices += order[v] > 0;
    }
    cr_assert_float_eq(areas[0] / terrain->surface->area, gully_terrain_sea_share(terrain), 1e-6);
    cr_assert(areas[1] > areas[2] && areas[2] > areas[3] && areas[3] > 0 && deepest > 1);

    /* Strahler's rule: a reach above the first order starts where two of the order below end. */
    GullyRivers *rivers = gully_rivers_trace(drainage, terrain, NULL);
    int highest = 0;
    for (const GullyRiver *river = rivers->rivers; river < rivers->rivers + rivers->count;
         river++) {
        int feeders = 0;
        for (const GullyRiver *other = rivers->rivers; other < rivers->rivers + rivers->count;
             other++)
            feeders +=
                other->order == river->order - 1 &&
                rivers->vertices[other->first + other->count - 1] == rivers->vertices[river->first];
        cr_assert(river->order == 1 || feeders >= 2);
        cr_assert_eq(order[rivers->vertices[river->first]], river->order);
        highest = gully_maxi(highest, river->order);
        traced += river->count - 1;
    }
    cr_assert_eq(traced, river_vertices);
    cr_assert_geq(highest, 3);
    gully_rivers_destroy(rivers);
    gully_drainage_destroy(drainage);
    gully_terrain_destroy(terrain);
}

Test(quality, finds_pits_spikes_streaks_and_seams) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 6, 1);
    terrain->sea_level = 500;
    GullyQuality clean, spoilt;
    cr_assert(gully_quality(terrain, NULL, NULL, &clean, NULL));
    cr_assert(clean.spikes == 0 && clean.direction_bias < 0.1 && fabs(clean.skewness) < 0.3);
    cr_assert(fabs(clean.seam_contrast - 1) < 0.15 && fabs(clean.seam_slope - 1) < 0.15);

    for (uint32_t v = 0; v < terrain->surface->vertex_count; v += 64) terrain->heights[v] -= 60;
    cr_assert(gully_quality(terrain, NULL, NULL, &spoilt, NULL));
    cr_assert(spoilt.seam_contrast > 2 && spoilt.seam_drainage > 2 && spoilt.skewness > 0.3);

    for (uint32_t v = 0; v < terrain->surface->vertex_count; v += 4) terrain->heights[v] += 90;
    cr_assert(gully_quality(terrain, NULL, NULL, &spoilt, NULL));
    cr_assert_gt(spoilt.direction_bias, 0.5);

    for (uint32_t v = 0; v < terrain->surface->vertex_count; v += 1001) terrain->heights[v] += 2000;
    cr_assert(gully_quality(terrain, NULL, NULL, &spoilt, NULL));
    cr_assert(spoilt.spikes > 5e-4 && spoilt.skewness < -1);
    gully_terrain_destroy(terrain);
}
