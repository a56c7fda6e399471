/* Where georeferenced maps lie, how large their cells are, and which of their ground is sea. */
#include "tests/io/rasters.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RADIAN (GULLY_PI / 180)
#define E2 0.00669438

static double slope(int32_t column, int32_t row) { return 100 + column + 2 * row; }

Test(places, cells_are_lengths_on_the_ground) {
    /* Snyder, Map Projections: A Working Manual, gives these scales. */
    const double mercator = 0.5 / sqrt(1 - E2 * 0.75);
    const struct {
        const char *system;
        double north, x, y;
    } cases[] = {{"EPSG:3395", 8362698.5, mercator, mercator},
                 {"EPSG:3857", 8399737.9, mercator, mercator},
                 {"'+proj=eqc +R=1737400'", 1737400 * 60 * RADIAN, 0.5, 1},
                 {"'+proj=cea +R=3396190'", 3396190 * sin(60 * RADIAN), 0.5, 2},
                 {"'+proj=stere +lat_0=90 +k=0.9 +R=1737400'", 0, 1 / 0.9, 1 / 0.9},
                 {"'+proj=tmerc +k=0.9996 +datum=WGS84'", 4e6, 1, 1}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "-a_srs %s -a_ullr -400 %f 400 %f", cases[k].system,
                 cases[k].north + 400, cases[k].north - 400);
        write_gis("in.tif", 8, 8, slope, arguments);
        GullyTerrain *terrain = read_with("in.tif", "");
        const GullySurface *plane = terrain->surface;
        cr_expect(fabs(plane->cell_x / cases[k].x - 100) < 0.1 &&
                      fabs(plane->cell_y / cases[k].y - 100) < 0.1,
                  "%s: %f x %f", cases[k].system, plane->cell_x, plane->cell_y);
        write_with(terrain, "out.tif", "");
        must_run("for f in in out; do gdalinfo $f.tif | grep 'Upper Left\\|Lower Right' > $f.txt; "
                 "done; cmp in.txt out.txt");
        gully_terrain_destroy(terrain);
    }
}

Test(places, rows_in_degrees_have_their_true_areas) {
    write_gis("in.tif", 20, 40, slope, "-a_srs '+proj=longlat +R=1000000' -a_ullr 10 90 30 50");
    const double area = 1e12 * 20 * RADIAN * (1 - sin(50 * RADIAN));
    const double last = 1e12 * RADIAN * (sin(51 * RADIAN) - sin(50 * RADIAN));
    GullyTerrain *terrain = read_with("in.tif", "");
    for (const char *const *path = (const char *[]){"a.gully", "b.tif", "c.exr", NULL}; *path;
         path++) {
        write_with(terrain, *path, "");
        GullyTerrain *again = read_with(*path, "");
        cr_expect_float_eq(again->surface->area / area, 1, 1e-5, "%s", *path);
        cr_expect_float_eq(gully_surface_area(again->surface, 799) / last, 1, 1e-5, "%s", *path);
        gully_terrain_destroy(again);
    }
    gully_terrain_destroy(terrain);
    cr_expect_float_eq(json_number(shell_json("gully info in.tif --json"), "mean"), 148.5, 1e-9);
    terrain = read_with("in.tif", "cell-size=17400");
    cr_expect_eq(gully_surface_area(terrain->surface, 0), 17400.0 * 17400);
    gully_terrain_destroy(terrain);
    /* WGS 84 has 510,065,622 km². */
    write_gis("in.tif", 72, 37, slope, "-a_srs EPSG:4326 -a_ullr -180 92.5 180 -92.5");
    terrain = read_with("in.tif", "");
    cr_expect_float_eq(terrain->surface->area / 510065622e6, 1, 1e-4);
    gully_terrain_destroy(terrain);
}

Test(places, grads_from_paris_become_degrees_from_greenwich) {
    write_gis("in.tif", 10, 10, slope, "-a_srs EPSG:4807 -a_ullr -0.005 50.095 0.095 49.995");
    GullyTerrain *terrain = read_with("in.tif", "");
    double x = 0, y = 0;
    cr_assert(gully_terrain_to_degrees(terrain, &x, &y, 1));
    cr_expect(fabs(x - 2.337) < 0.002 && fabs(y - 45) < 0.002, "%f %f", x, y);
    cr_expect_float_eq(terrain->surface->cell_y, 1000, 1);
    gully_terrain_destroy(terrain);
}

static double tilt(GullyVec3 up) { return 5000 + 1000 * up.x + 2000 * up.y + 1500 * up.z; }
static double world(int32_t column, int32_t row) {
    return tilt(gully_direction(89 - 2 * row, 2 * column - 179));
}

Test(places, any_projection_wraps_to_its_own_place_and_body) {
    static const struct {
        const char *warp;
        double inside[2], outside[2]; /* latitude and longitude */
    } cases[] = {
        {"'+proj=eqc +lon_0=180 +R=1737400' -te -5458203 -2729101 5458203 2729101",
         {20, 30},
         {NAN}},
        {"'+proj=eqc +over +R=1737400' -te 0 -2729101 10916406 2729101", {20, -100}, {NAN}},
        {"'+proj=sinu +R=1737400' -te -5458203 -2729101 5458203 2729101", {-40, 120}, {NAN}},
        {"'+proj=longlat +R=1737400' -te -180 -60 180 60", {40, 30}, {75, 0}},
        {"'+proj=longlat +R=1737400' -te 150 -20 230 40", {10, -150}, {10, 100}},
        {"'+proj=stere +lat_0=-90 +R=1737400' -te -1e6 -1e6 1e6 1e6", {-89, 10}, {0, 0}},
        {"'+proj=ortho +lat_0=30 +lon_0=60 +R=1737400' -te -1e6 -1e6 1e6 1e6",
         {30, 60},
         {-30, -120}},
    };
    write_gis("world.tif", 180, 90, world,
              "-a_srs '+proj=longlat +R=1737400' -a_ullr -180 90 180 -90");
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        must_run("gdalwarp -q -overwrite -et 0 -r bilinear -ts 240 120 -t_srs %s world.tif in.tif",
                 cases[k].warp);
        GullyTerrain *planet = read_with("in.tif", "shape=cube level=5");
        const GullySurface *sphere = planet->surface;
        cr_expect(sphere->radius == 1737400 && !noted("blended"), "%s", cases[k].warp);
        double sum = 0, covered = 0;
        for (uint32_t v = 0; v < sphere->vertex_count; v++) {
            const double miss =
                planet->heights[v] - tilt(gully_unit(gully_surface_position(sphere, v)));
            sum += isnan(miss) ? 0 : miss * miss;
            covered += !isnan(miss);
        }
        /* A degree out of place is about 30 m. */
        cr_expect_lt(sqrt(sum / covered), 20, "%s: %f", cases[k].warp, sqrt(sum / covered));
        const double *in = cases[k].inside, *out = cases[k].outside;
        cr_expect_not(
            isnan(planet->heights[gully_surface_nearest(sphere, gully_direction(in[0], in[1]))]),
            "%s", cases[k].warp);
        cr_expect(isnan(out[0]) ? covered > 0.98 * sphere->vertex_count
                                : isnan(planet->heights[gully_surface_nearest(
                                      sphere, gully_direction(out[0], out[1]))]),
                  "%s", cases[k].warp);
        gully_terrain_destroy(planet);
    }
    write_gis("tiny.tif", 8, 8, slope, "-a_srs EPSG:32610");
    expect_unreadable("tiny.tif", "shape=cube level=5", "less than one cell");
}

static double seven(int32_t column, int32_t row) { return column < 10 && row >= 0 ? 7 : 9; }

Test(places, a_control_map_lies_at_its_own_place_too) {
    write_gis("labels.tif", 20, 10, seven, "-a_srs EPSG:4326 -a_ullr 0 90 360 -90");
    write_gis("part.tif", 20, 10, seven, "-a_srs EPSG:4326 -a_ullr 0 40 80 0");
    GullyTerrain *planet = hilly_terrain(GULLY_CUBE, 4, 1);
    cr_assert(
        gully_terrain_read_layer(planet, "biome", "labels.tif", GULLY_MAP_LABELS, NULL, NULL));
    cr_assert(gully_terrain_read_layer(planet, "rain", "part.tif", GULLY_MAP_AMOUNT, NULL, NULL));
    const uint32_t east = gully_surface_nearest(planet->surface, gully_direction(20, 20));
    const uint32_t west = gully_surface_nearest(planet->surface, gully_direction(20, -90));
    const float *biome = gully_terrain_layer(planet, "biome"),
                *rain = gully_terrain_layer(planet, "rain");
    cr_expect(biome[east] == 7 && biome[west] == 9 && rain[east] == 7 && rain[west] == 0);
    gully_terrain_destroy(planet);
}

static double thin(int32_t column, int32_t row) {
    return 1000 + 500 * sin((column + 0.5) * 2 * GULLY_PI / 4000) + 0 * row;
}

Test(places, a_long_thin_map_wraps_true) {
    write_gis("in.tif", 4000, 3, thin, "");
    GullyTerrain *planet = read_with("in.tif", "shape=cube level=4");
    for (int longitude = -170; longitude < 180; longitude += 20) {
        const uint32_t v = gully_surface_nearest(planet->surface, gully_direction(0, longitude));
        cr_expect_float_eq(
            planet->heights[v],
            1000 - 500 * sin(gully_longitude(gully_surface_position(planet->surface, v)) * RADIAN),
            10);
    }
    gully_terrain_destroy(planet);
}

/* ---- The sea ---- */

enum { SIDE = 12 };
/* ~ is level sea and w a sea bed. 0 and v are land at and below 0, and ? is a void. */
static const char *sketch;

static double sketched(int32_t column, int32_t row) {
    const char mark = sketch[row * SIDE + column];
    return mark == '?' ? NAN : strchr("~0", mark) ? 0 : strchr("wv", mark) ? -5 - row : 50 + column;
}

static int wrong_cells(const char *path, const char *options, const char *wet) {
    GullyTerrain *terrain = read_with(path, options);
    const GullySea sea = gully_terrain_sea(terrain);
    int wrong = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        wrong += gully_is_sea(&sea, v) != (strchr(wet, sketch[v]) != NULL);
    gully_terrain_destroy(terrain);
    return wrong;
}

Test(places, the_sea_is_a_body_of_water) {
    static const char *const sketches[] = {
        "~~~......0.."
        "~~~~........"
        "~~~.~..vvv.."
        "~~~....v?v.."
        "~~~.0..vvv.."
        "~~~........."
        "~~~.....vvvv"
        "~~~.....vvvv",
        "????????????"
        "?wwww......?"
        "?wwww..vvv.?"
        "?wwww..vvv.?"
        "?www...vvv.."
        "............"
        ".0.......www"
        ".........www",
    };
    for (size_t k = 0; k < GULLY_COUNT(sketches); k++) {
        sketch = sketches[k];
        write_gis("in.tif", SIDE, 8, sketched, k ? "" : "-a_srs EPSG:32631");
        cr_expect_eq(wrong_cells("in.tif", "", "~w"), 0, "%zu", k);
        cr_expect(noted("--hollows sea"));
        GullyTerrain *terrain = read_with("in.tif", "");
        for (const char *const *path = (const char *[]){"a.gully", "b.tif", "c.asc", NULL}; *path;
             path++) {
            write_with(terrain, *path, "");
            cr_expect_eq(wrong_cells(*path, "", "~w"), 0, "%zu, %s", k, *path);
            cr_expect_eq(wrong_cells(*path, "hollows=sea", "~w0v"), 0, "%zu, %s", k, *path);
        }
        gully_terrain_destroy(terrain);
        cr_expect_eq(wrong_cells("in.tif", "sea-level=0", "~w0v"), 0);
    }
    must_run("gdal_translate -q -a_srs EPSG:4326 -a_ullr -180 90 180 -90 in.tif world.tif && "
             "gdal_translate -q -a_ullr 0 8 12 0 in.tif made.asc && "
             "gdal_translate -q -a_srs '+proj=longlat +R=3396190' -a_ullr 0 1 1 0 in.tif mars.tif");
    cr_expect_eq(wrong_cells("world.tif", "", "~w0v"), 0);
    cr_expect_eq(wrong_cells("made.asc", "", "~w0v"), 0);
    cr_expect_eq(wrong_cells("mars.tif", "", "-"), 0);
    cr_expect_eq(wrong_cells("mars.tif", "sea-level=0", "~w0v"), 0);
}

enum { WIDE = 41, TALL = 33 };
static uint64_t seed;

static double speckle(int32_t column, int32_t row) {
    const double chance = gully_random_unit(seed, row / 2 * WIDE + column / 2),
                 own = gully_random_unit(seed + 9, row * WIDE + column);
    return own < 0.02 ? NAN : (chance < 0.4) != (own > 0.95) ? -3 : 8;
}

/* Lists the low or void cells that join this one. */
static void flood(const float *heights, int column, int row, bool *seen, int *list, int *count) {
    const int at = row * WIDE + column;
    if (column < 0 || row < 0 || column >= WIDE || row >= TALL || seen[at] || heights[at] > 0)
        return;
    seen[at] = true;
    list[(*count)++] = at;
    for (int k = 0; k < 9; k++)
        flood(heights, column + k % 3 - 1, row + k / 3 - 1, seen, list, count);
}

Test(places, bodies_of_water_agree_with_a_plain_flood) {
    for (seed = 1; seed <= 4; seed++) {
        write_gis("in.asc", WIDE, TALL, speckle, "");
        GullyTerrain *terrain = read_with("in.asc", "");
        const GullySea sea = gully_terrain_sea(terrain);
        bool seen[WIDE * TALL] = {false};
        int seas = 0;
        for (int start = 0; start < WIDE * TALL; start++) {
            int list[WIDE * TALL], count = 0;
            flood(terrain->heights, start % WIDE, start / WIDE, seen, list, &count);
            bool rim = false, wide = false;
            for (int k = 0; k < count; k++) {
                uint32_t near[GULLY_MAX_NEIGHBOURS];
                bool open = terrain->heights[list[k]] <= 0;
                for (int n = gully_surface_neighbours(terrain->surface, list[k], near); n-- > 0;)
                    open &= terrain->heights[near[n]] <= 0;
                rim |= gully_surface_on_rim(terrain->surface, list[k]);
                wide |= open;
            }
            seas += rim && wide;
            for (int k = 0; k < count; k++)
                cr_assert_eq(gully_is_sea(&sea, list[k]),
                             rim && wide && !isnan(terrain->heights[list[k]]));
        }
        cr_expect_gt(seas, 0);
        gully_terrain_destroy(terrain);
    }
}
