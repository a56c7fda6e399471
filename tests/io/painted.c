/* Pictures as worlds: their seas, terraces, edges and control maps. */
#include "tests/io/rasters.h"
#include <stdio.h>
#include <string.h>

enum { WIDTH = 120, HEIGHT = 58, PIXELS = WIDTH * HEIGHT, SHORE = 100 };

static uint8_t greys[PIXELS];

static void save(const char *path, const uint8_t *pixels, int32_t channels) {
    enter_scratch_folder();
    cr_assert(gully_png_write(path, pixels, WIDTH, HEIGHT, channels, NULL));
}

/* Its edges do not match. Greys up to SHORE are sea. */
static void paint_world(bool flat_ocean) {
    for (int k = 0; k < PIXELS; k++) {
        const int i = k % WIDTH, j = k / WIDTH;
        const double height = hills_at(gully_vec3(i * 0.04, j * 0.04, 0), 3, 4) + i * 0.002;
        greys[k] = gully_clamp(400 * height - 130, flat_ocean ? SHORE : 0, 255);
    }
    save("world.png", greys, 1);
}

static double sea_share_of_greys(void) {
    int sea = 0;
    for (int k = 0; k < PIXELS; k++) sea += greys[k] <= SHORE;
    cr_assert(sea > PIXELS / 10 && sea < PIXELS * 9 / 10);
    return (double)sea / PIXELS;
}

static void expect_sea_as_painted(const char *path, const char *options) {
    GullyTerrain *terrain = read_with(path, options);
    char note[64];
    snprintf(note, sizeof note, "sea covers %.1f%%", 100 * sea_share_of_greys());
    cr_expect(noted(note), "%s", options);
    write_with(terrain, "kept.gully", "");
    gully_terrain_destroy(terrain);
    terrain = read_with("kept.gully", "");
    const GullySea sea = gully_terrain_sea(terrain);
    int wrong = 0;
    for (int k = 0; k < PIXELS; k++) wrong += gully_is_sea(&sea, k) != (greys[k] <= SHORE);
    cr_expect_eq(wrong, 0, "%s: %d pixels", options, wrong);
    gully_terrain_destroy(terrain);
}

Test(painted, a_level_a_grey_a_colour_or_a_mask_gives_the_same_sea) {
    paint_world(false);
    static uint8_t mask[PIXELS], rgb[PIXELS][3], rgba[PIXELS][4];
    for (int k = 0; k < PIXELS; k++) {
        const bool sea = greys[k] <= SHORE;
        mask[k] = sea ? 255 : 0;
        memcpy(rgb[k], sea ? (uint8_t[]){140, 200, 255} : (uint8_t[]){greys[k], greys[k], greys[k]},
               3);
        memcpy(rgba[k], (uint8_t[]){greys[k], greys[k], greys[k], 255 - mask[k]}, 4);
    }
    save("mask.png", mask, 1), save("blue.png", *rgb, 3), save("clear.png", *rgba, 4);
    expect_sea_as_painted("world.png", "height-range=0,2550 sea-level=1000");
    expect_sea_as_painted("world.png", "sea-grey=100");
    expect_sea_as_painted("world.png", "sea-grey=100 height-range=-0.3,0.7 terraces=smooth");
    expect_sea_as_painted("world.png", "sea-mask=mask.png");
    expect_sea_as_painted("blue.png", "sea-colour=#8CC8FF");
    expect_sea_as_painted("blue.png", "sea-colour=140,200,255");
    expect_sea_as_painted("blue.png", "sea-colour=blue");
    expect_sea_as_painted("clear.png", "transparent=sea");
    expect_unreadable("blue.png", "", "--sea-colour");
    expect_unreadable("blue.png", "sea-colour=#00ff00", "--channel");
    expect_unreadable("world.png", "sea-grey=100 height-range=0,255 sea-level=7", "one of them");
}

Test(painted, a_picture_without_units_says_what_was_assumed) {
    paint_world(false);
    GullyTerrain *terrain = read_with("world.png", "");
    cr_expect(noted("white as 1000 m; --height-range") && noted("taken as 83 m") &&
              noted("wrap it with --shape cube"));
    cr_expect_float_eq(terrain->heights[77], greys[77] * 1000.0 / 255, 1e-3);
    gully_terrain_destroy(terrain);
    terrain = read_with("world.png", "height-range=5,260 cell-size=2 cell-size-y=3");
    cr_expect(!noted("--height-range") && !noted("--cell-size"));
    cr_expect(terrain->heights[77] == greys[77] + 5 && terrain->surface->cell_x == 2 &&
              terrain->surface->cell_y == 3);
    gully_terrain_destroy(terrain);
}

Test(painted, hollows_can_stay_land) {
    /* An ocean across the date line, which is the larger only when its halves are joined. */
    for (int k = 0; k < PIXELS; k++) {
        const int i = k % WIDTH, j = k / WIDTH;
        greys[k] =
            j > 10 && j < 48 && (i < 15 || i >= WIDTH - 15 || (i >= 50 && i < 70)) ? 20 : 200;
    }
    save("world.png", greys, 1);
    for (const char *const *shape = (const char *[]){"plane", "cube level=5", NULL}; *shape;
         shape++) {
        char options[96];
        snprintf(options, sizeof options, "sea-grey=100 hollows=land shape=%s", *shape);
        GullyTerrain *terrain = read_with("world.png", options);
        const GullySea sea = gully_terrain_sea(terrain);
        const bool flat = terrain->surface->radius == 0;
        const uint32_t hollow =
            flat ? 29 * WIDTH + 60 : gully_surface_nearest(terrain->surface, gully_direction(0, 0));
        const uint32_t ocean =
            flat ? 29 * WIDTH + 3
                 : gully_surface_nearest(terrain->surface, gully_direction(0, 170));
        cr_expect(terrain->heights[hollow] < terrain->sea_level && !gully_is_sea(&sea, hollow) &&
                      gully_is_sea(&sea, ocean),
                  "%s", *shape);
        gully_terrain_destroy(terrain);
    }
}

static double slope_error(const float *heights, const float *truth) {
    double sum = 0;
    for (int k = WIDTH; k < PIXELS; k++)
        sum += pow(heights[k] - heights[k - WIDTH] - (truth[k] - truth[k - WIDTH]), 2);
    return sqrt(sum / PIXELS);
}

Test(painted, terraces_become_the_slopes_that_they_were) {
    static float truth[PIXELS];
    for (int k = 0; k < PIXELS; k++) {
        const int i = k % WIDTH, j = k / WIDTH;
        truth[k] = 30 + 4 * sin(i / 30.0) * cos(j / 25.0) + j * 0.07;
        greys[k] = lroundf(truth[k]);
    }
    save("hills.png", greys, 1);
    GullyTerrain *steps = read_with("hills.png", "height-range=0,255");
    /* Terraces are still found after a stop in .gully, or in sixteen bits. */
    for (const char *const *path = (const char *[]){"stop.gully", "deep.png", NULL}; *path;
         path++) {
        write_with(steps, *path, "");
        GullyTerrain *smooth = read_with(*path, "terraces=smooth");
        cr_expect_lt(slope_error(smooth->heights, truth), slope_error(steps->heights, truth) / 6,
                     "%s", *path);
        cr_expect_lt(worst_difference(smooth->heights, steps->heights, PIXELS), 0.5);
        gully_terrain_destroy(smooth);
    }
    gully_terrain_destroy(steps);
}

/* The steepest step between two neighbours, of which one is as `near` says. */
static double steepest(const GullyTerrain *terrain, bool (*near)(GullyVec3)) {
    double most = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        if (!near(gully_unit(gully_surface_position(terrain->surface, v)))) continue;
        uint32_t around[GULLY_MAX_NEIGHBOURS];
        for (int32_t k = gully_surface_neighbours(terrain->surface, v, around); k-- > 0;)
            most = fmax(most, fabsf(terrain->heights[v] - terrain->heights[around[k]]));
    }
    return most;
}

static bool on_date_line(GullyVec3 p) { return p.x < -0.5 && fabs(p.y) < 0.02; }
static bool at_pole(GullyVec3 p) { return fabs(p.z) > 0.9999; }

Test(painted, edges_that_do_not_match_are_blended) {
    for (int k = 0; k < PIXELS; k++) greys[k] = 10 + 2 * (k % WIDTH);
    save("ramp.png", greys, 1);
    GullyTerrain *planet = read_with("ramp.png", "height-range=0,255 shape=cube level=7");
    cr_expect(noted("date line") && noted("both poles"));
    cr_expect_lt(steepest(planet, on_date_line), 24);
    cr_expect_lt(steepest(planet, at_pole), 24);
    gully_terrain_destroy(planet);
    GullyTerrain *tile = read_with("ramp.png", "height-range=0,255 border=wrap");
    cr_expect(noted("to make it tile") && tile->surface->border == GULLY_BORDER_WRAP);
    cr_expect_lt(fabsf(tile->heights[0] - tile->heights[WIDTH - 1]), 2);
    cr_expect_eq(tile->heights[60], greys[60]);
    gully_terrain_destroy(tile);
}

/* As erosion that keeps the coast does: land is lowered, but stays land. */
static void wear_down(GullyTerrain *planet) {
    const GullySea sea = gully_terrain_sea(planet);
    for (uint32_t v = 0; v < planet->surface->vertex_count; v++)
        if (!gully_is_sea(&sea, v))
            planet->heights[v] = sea.level + (planet->heights[v] - sea.level) * 0.9F;
}

Test(painted, a_wrapped_map_comes_back_with_its_coast_and_grey_scale) {
    for (int flat_ocean = 0; flat_ocean < 2; flat_ocean++) {
        paint_world(flat_ocean);
        GullyTerrain *planet = read_with("world.png", "sea-grey=100 shape=icosa level=4");
        wear_down(planet);
        write_with(planet, "planet.gully", "");
        gully_terrain_destroy(planet);
        planet = read_with("planet.gully", "");
        write_with(planet, "back.png", "");
        GullyTerrain *back = read_with("back.png", "height-range=0,255");
        cr_assert(back->surface->columns == WIDTH && back->surface->rows == HEIGHT);
        int wrong = 0;
        double error = 0;
        for (int k = 0; k < PIXELS; k++) {
            wrong += (back->heights[k] > SHORE) != (greys[k] > SHORE) ||
                     (lroundf(back->heights[k]) > SHORE) != (greys[k] > SHORE);
            error += (back->heights[k] -
                      (greys[k] > SHORE ? SHORE + 0.9 * (greys[k] - SHORE) : greys[k])) /
                     PIXELS;
        }
        cr_expect_eq(wrong, 0);
        cr_expect_lt(fabs(error), 1.5, "%f", error);
        gully_terrain_destroy(back);

        /* A coast that has moved is shown as it now is. */
        for (uint32_t v = 0; v < planet->surface->vertex_count; v++) planet->heights[v] = 50;
        write_with(planet, "dry.png", "");
        back = read_with("dry.png", "");
        cr_expect_eq(gully_terrain_sea_share(back), 0);
        gully_terrain_destroy(back);
        gully_terrain_destroy(planet);
    }
}

Test(painted, a_world_map_may_start_at_greenwich_or_lie_on_the_poles) {
    enter_scratch_folder();
    FILE *file = fopen("nodes.asc", "w");
    fputs("ncols 73\nnrows 37\nxllcenter 0\nyllcenter -90\ncellsize 5\n", file);
    for (int k = 0; k < 73 * 37; k++) {
        const int row = k / 73;
        const GullyVec3 up = gully_direction(90 - row * 5, k % 73 * 5);
        fprintf(file, "%f ", 1000 * up.y + 500 * up.x + 700 * up.z);
    }
    fclose(file);
    GullyTerrain *planet = read_with("nodes.asc", "shape=cube level=4");
    for (uint32_t v = 0; v < planet->surface->vertex_count; v += 7) {
        const GullyVec3 up = gully_unit(gully_surface_position(planet->surface, v));
        cr_assert_float_eq(planet->heights[v], 1000 * up.y + 500 * up.x + 700 * up.z, 10);
    }
    gully_terrain_destroy(planet);
}

Test(painted, control_maps_stretch_over_any_surface) {
    static uint8_t colours[PIXELS][3];
    for (int k = 0; k < PIXELS; k++) {
        greys[k] = k / WIDTH < HEIGHT / 2 ? 255 : k % WIDTH < WIDTH / 2 ? 51 : 0;
        memcpy(colours[k], (uint8_t[]){greys[k], 0, 7}, 3);
    }
    save("rain.png", greys, 1), save("biomes.png", *colours, 3);
    GullyTerrain *planet = hilly_terrain(GULLY_OCTA, 4, 1), *plane = oblong_hills(9, 7);
    const uint32_t north = gully_surface_nearest(planet->surface, gully_direction(40, 90));
    const uint32_t south_west = gully_surface_nearest(planet->surface, gully_direction(-40, -90));
    cr_assert(gully_terrain_read_layer(planet, "rain", "rain.png", GULLY_MAP_AMOUNT, NULL, NULL));
    cr_assert(
        gully_terrain_read_layer(planet, "biome", "biomes.png", GULLY_MAP_LABELS, NULL, NULL));
    cr_assert(gully_terrain_read_layer(plane, "protect", "rain.png", GULLY_MAP_SHARE, NULL, NULL));
    cr_expect(gully_terrain_layer(planet, "rain")[north] == 1 &&
              gully_terrain_layer(planet, "rain")[south_west] == 0.2F);
    cr_expect_eq(gully_terrain_layer(planet, "biome")[south_west], 0x330007);
    const float *protect = gully_terrain_layer(plane, "protect");
    cr_expect(protect[0] == 1 && protect[6 * 9] == 0.2F && protect[6 * 9 + 8] == 0);

    GullyError error;
    cr_expect(
        !gully_terrain_read_layer(plane, "rain", "biomes.png", GULLY_MAP_AMOUNT, NULL, &error) &&
        strstr(error.message, "coloured"));
    write_with(plane, "metres.tif", "");
    cr_expect(
        !gully_terrain_read_layer(plane, "hardness", "metres.tif", GULLY_MAP_SHARE, NULL, &error) &&
        strstr(error.message, "0 to 1"));
    gully_terrain_destroy(plane);
    gully_terrain_destroy(planet);
}
