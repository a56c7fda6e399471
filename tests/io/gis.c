/* GIS files that GDAL's tools wrote: their formats, their units, and Gully's label within them. */
#include "io/raster/lengths.h"
#include "tests/io/rasters.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 40, ROWS = 24, COUNT = COLUMNS * ROWS, VOID_AT = 43 };
#define US_FOOT (1200.0 / 3937)

static double ramp(int32_t column, int32_t row) { return 10 + 2 * column + 6 * row; }
static double holed_ramp(int32_t column, int32_t row) {
    return row * COLUMNS + column == VOID_AT ? NAN : ramp(column, row);
}

/* The heights must be `low` plus `step` times the ramp. */
static void expect_ramp(const char *path, const char *options, double low, double step,
                        double tolerance) {
    GullyTerrain *terrain = read_with(path, options);
    cr_assert_eq(terrain->surface->vertex_count, COUNT, "%s", path);
    float truth[COUNT];
    for (int k = 0; k < COUNT; k++) truth[k] = low + step * ramp(k % COLUMNS, k / COLUMNS);
    const double worst = worst_difference(terrain->heights, truth, COUNT);
    cr_expect_leq(worst, tolerance, "%s %s: %g", path, options, worst);
    gully_terrain_destroy(terrain);
}

static void copy(const char *from, const char *reading, const char *to, const char *writing) {
    GullyTerrain *terrain = read_with(from, reading);
    write_with(terrain, to, writing);
    gully_terrain_destroy(terrain);
}

/* The first pixel as GDAL reads it, with the band's scale and offset. */
static double first_value(const char *path) {
    return strtod(must_run("gdal_translate -q -unscale -ot Float64 -srcwin 0 0 1 1 -of XYZ %s "
                           "/vsistdout/ | cut -d' ' -f3",
                           path),
                  NULL);
}

static bool gdal_says(const char *path, const char *text) {
    return strstr(must_run("gdalinfo %s", path), text);
}

Test(gis, every_listed_format_gives_heights_voids_and_place) {
    static const char *const cases[][2] = {
        {"a.nc", "-of netCDF"},
        {"b.nc", "-of netCDF -co FORMAT=NC4C -co COMPRESS=DEFLATE -co WRITE_BOTTOMUP=NO"},
        {"c.jp2", "-of JP2OpenJPEG -ot Int16 -co REVERSIBLE=YES -co QUALITY=100"},
        {"d.img", "-of HFA -co COMPRESSED=YES"},
        {"e.bil", "-of EHdr -ot Int16"},
        {"f.dat", "-of ENVI"},
        {"g.vrt", "-of VRT"},
    };
    float truth[COUNT];
    for (int k = 0; k < COUNT; k++) truth[k] = holed_ramp(k % COLUMNS, k / COLUMNS);
    write_gis("in.tif", COLUMNS, ROWS, holed_ramp, "-a_srs EPSG:32610");
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        must_run("gdal_translate -q %s in.tif %s", cases[k][1], cases[k][0]);
        GullyTerrain *terrain = read_with(cases[k][0], "");
        double x = 0, y = 0;
        cr_expect_eq(worst_difference(terrain->heights, truth, COUNT), 0, "%s", cases[k][0]);
        cr_expect(gully_terrain_epsg(terrain) == 32610 && terrain->surface->cell_x == 30, "%s",
                  cases[k][0]);
        cr_expect(gully_terrain_to_map(terrain, &x, &y, 1) && x == 500015 && y == 4000015, "%s",
                  cases[k][0]);
        gully_terrain_destroy(terrain);
    }
}

Test(gis, jpegs_and_dted_are_read) {
    write_gis("a.jpg", COLUMNS, ROWS, ramp, "-of JPEG -ot Byte -a_nodata none -co QUALITY=100");
    must_run("gdal_translate -q -b 1 -b 1 -b 1 -co QUALITY=100 a.jpg rgb.jpg && rm *.aux.xml && cp "
             "a.jpg misnamed.png");
    for (const char *const *path = (const char *[]){"a.jpg", "rgb.jpg", "misnamed.png", NULL};
         *path; path++)
        expect_ramp(*path, "height-range=0,255", 0, 1, 2);
    write_gis("a.dt0", 121, 121, ramp,
              "-of DTED -ot Int16 -a_srs EPSG:4326 -a_ullr 9.995833333333 41.004166666667 "
              "11.004166666667 39.995833333333");
    GullyTerrain *terrain = read_with("a.dt0", "");
    cr_expect(terrain->heights[121 * 3 + 5] == ramp(5, 3) && gully_terrain_epsg(terrain) == 4326);
    gully_terrain_destroy(terrain);
}

Test(gis, planetary_labels_and_cubes_give_heights_on_their_body) {
    write_gis("moon.tif", COLUMNS, ROWS, ramp,
              "-a_srs '+proj=eqc +R=1737400' -a_ullr 0 2400 4000 0");
    must_run("gdal_translate -q -of ISIS3 moon.tif a.cub && gdal_translate -q -of PDS4 moon.tif "
             "b.xml 2>/dev/null && "
             "gdal_translate -q -of ENVI -ot Int16 moon.tif c.img && rm c.hdr c.img.aux.xml");
    /* As LOLA's are: radii, in steps of half a metre. */
    write_text(
        "c.lbl",
        "PDS_VERSION_ID = PDS3\r\nRECORD_TYPE = FIXED_LENGTH\r\nRECORD_BYTES = 80\r\n"
        "FILE_RECORDS = 24\r\n^IMAGE = \"c.img\"\r\nTARGET_NAME = MOON\r\n"
        "OBJECT = IMAGE\r\nLINES = 24\r\nLINE_SAMPLES = 40\r\nSAMPLE_TYPE = LSB_INTEGER\r\n"
        "SAMPLE_BITS = 16\r\nUNIT = METER\r\nSCALING_FACTOR = 0.5\r\nOFFSET = 1737400.\r\n"
        "END_OBJECT = IMAGE\r\nOBJECT = IMAGE_MAP_PROJECTION\r\n"
        "MAP_PROJECTION_TYPE = \"SIMPLE CYLINDRICAL\"\r\nA_AXIS_RADIUS = 1737.4 <km>\r\n"
        "B_AXIS_RADIUS = 1737.4 <km>\r\nC_AXIS_RADIUS = 1737.4 <km>\r\n"
        "CENTER_LATITUDE = 0. <deg>\r\nCENTER_LONGITUDE = 180. <deg>\r\n"
        "MAP_SCALE = 0.1 <km/pix>\r\nLINE_PROJECTION_OFFSET = 11.5 <pix>\r\n"
        "SAMPLE_PROJECTION_OFFSET = 19.5 <pix>\r\nEND_OBJECT = IMAGE_MAP_PROJECTION\r\nEND\r\n");
    static const char *const paths[] = {"a.cub", "b.xml", "c.lbl"};
    for (size_t k = 0; k < GULLY_COUNT(paths); k++) {
        expect_ramp(paths[k], "", 0, k == 2 ? 0.5 : 1, 0);
        GullyTerrain *terrain = read_with(paths[k], "");
        cr_expect(terrain->surface->cell_x == 100 && terrain->sea_level == -INFINITY, "%s",
                  paths[k]);
        gully_terrain_destroy(terrain);
    }
}

Test(gis, a_netcdf_file_of_several_grids_gives_its_heights_or_asks) {
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-b 1 -b 1 -scale_2 0 1 0 2 -a_nodata none");
    must_run("gdal_translate -q -of netCDF in.tif two.nc");
    expect_unreadable("two.nc", "", "--variable with one of Band1, Band2");
    expect_ramp("two.nc", "variable=Band2", 0, 2, 0);
    must_run(
        "gdalmdimtranslate -q -array Band1 -array name=Band2,dstname=elevation two.nc named.nc");
    expect_ramp("named.nc", "", 0, 2, 0);
    cr_expect(noted("taken from elevation"));
}

Test(gis, a_mosaic_joins_its_tiles_and_leaves_gaps_void) {
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-ot Int16 -a_nodata none -a_srs EPSG:32610");
    must_run("mkdir tiles && gdal_translate -q -srcwin 0 0 20 24 in.tif tiles/west.tif && "
             "gdal_translate -q -srcwin 20 0 20 12 in.tif tiles/north.tif && "
             "gdal_translate -q -srcwin 20 12 20 12 in.tif tiles/south.tif");
    must_run("gdalbuildvrt -q gap.vrt tiles/west.tif tiles/north.tif && "
             "gdalbuildvrt -q tiles/east.vrt tiles/north.tif tiles/south.tif && "
             "gdalbuildvrt -q whole.vrt tiles/west.tif tiles/east.vrt && "
             "ln -s ../whole.vrt tiles/link.vrt");
    expect_ramp("whole.vrt", "", 0, 1, 0);
    expect_ramp("tiles/link.vrt", "", 0, 1, 0);
    GullyTerrain *terrain = read_with("gap.vrt", "");
    const GullySummary summary = gully_summarise(terrain->surface, terrain->heights);
    cr_expect(summary.voids == COUNT / 4 && summary.min == 10 &&
              isnan(terrain->heights[COUNT - 1]));
    gully_terrain_destroy(terrain);
    must_run("rm tiles/south.tif");
    expect_unreadable("whole.vrt", "", "south.tif");
}

static double noise(int32_t column, int32_t row) { return 1 + gully_random(row, column) % 250; }

Test(gis, a_file_that_is_cut_short_is_refused) {
    static const char *const cases[][2] = {
        {"a.nc", "-of netCDF"}, {"b.jp2", "-ot Int16 -co QUALITY=100"},
        {"c.img", "-of HFA"},   {"d.bil", ""},
        {"e.dat", "-of ENVI"},  {"f.jpg", "-ot Byte"},
        {"g.cub", "-of ISIS3"}, {"h.tif", "-co TILED=YES"}};
    write_gis("in.tif", 200, 200, noise, "-a_nodata none");
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const char *path = cases[k][0];
        must_run("gdal_translate -q %s in.tif %s && truncate -s $(($(stat -c %%s %s) * 2 / 3)) %s",
                 cases[k][1], path, path, path);
        expect_unreadable(path, "", "truncated");
    }
}

static double broad(int32_t column, int32_t row) { return column + 1000 * (row % 17); }

Test(gis, threads_read_the_same_heights) {
    write_gis("small.tif", 64, 64, broad, "");
    must_run("gdal_translate -q -outsize 1024 1100 -co TILED=YES -co COMPRESS=ZSTD small.tif "
             "in.tif && gdal_translate -q -of ENVI in.tif in.bin");
    GullyTerrain *terrain =
        gully_terrain_read("in.tif", NULL, &(GullyRun){.threads = 3}, NULL, NULL);
    char *truth = read_whole("in.bin", NULL);
    cr_assert(terrain);
    cr_expect_arr_eq(terrain->heights, truth, 1024 * 1100 * sizeof(float));
    for (const char *const *options =
             (const char *[]){"", "sea-level=5000", "sea-level=5000 hollows=land", NULL};
         *options; options++) {
        GullyTerrain *again = read_with("in.tif", *options);
        char note[64];
        snprintf(note, sizeof note, "sea covers %.1f%%", 100 * gully_terrain_sea_share(again));
        cr_expect(noted(note), "%s", *options);
        gully_terrain_destroy(again);
    }
    free(truth);
    gully_terrain_destroy(terrain);
}

/* A grey TIFF of 2 x 2 bytes, 1 to 4, with one more tag. */
static void write_small_tiff(uint16_t colour_model, uint16_t tag, uint16_t value) {
    const uint16_t tags[][2] = {{256, 2}, {257, 2},     {258, 8}, {262, colour_model},
                                {273, 8}, {tag, value}, {279, 4}};
    uint8_t bytes[14 + 12 * GULLY_COUNT(tags) + 4] = {
        'I', 'I', 42, 0, 12, 0, 0, 0, 1, 2, 3, 4, GULLY_COUNT(tags)};
    for (size_t k = 0; k < GULLY_COUNT(tags); k++)
        memcpy(bytes + 14 + 12 * k,
               (uint8_t[]){tags[k][0], tags[k][0] >> 8, 3, 0, 1, 0, 0, 0, tags[k][1]}, 9);
    write_bytes("t.tif", bytes, sizeof bytes);
}

Test(gis, a_tiff_may_be_bottom_up_or_have_white_as_zero) {
    write_small_tiff(1, 274, 4);
    GullyTerrain *flipped = read_with("t.tif", "height-range=0,255");
    cr_expect_arr_eq(flipped->heights, ((float[]){3, 4, 1, 2}), 4 * sizeof(float));
    write_small_tiff(0, 274, 1);
    GullyTerrain *inverted = read_with("t.tif", "height-range=0,255");
    cr_expect_arr_eq(inverted->heights, ((float[]){254, 253, 252, 251}), 4 * sizeof(float));
    write_small_tiff(1, 274, 6);
    expect_unreadable("t.tif", "", "rotated");
    gully_terrain_destroy(flipped);
    gully_terrain_destroy(inverted);
}

/* ---- Units ---- */

/* Gives in.tif's band these lines of a VRT, as out.tif. */
static void annotate(const char *xml) {
    must_run("gdal_translate -q -of VRT in.tif in.vrt && sed -i 's|<VRTRasterBand[^>]*>|&%s|' "
             "in.vrt && gdal_translate -q in.vrt out.tif",
             xml);
}

Test(gis, units_are_known_however_they_are_spelt) {
    static const struct {
        const char *name;
        double metres;
    } cases[] = {{"Foot_US", US_FOOT},
                 {"ftUS", US_FOOT},
                 {"US survey feet", US_FOOT},
                 {"FEET", 0.3048},
                 {"mm", 0.001},
                 {"Decimeters", 0.1},
                 {"KILOMETER", 1000},
                 {"m above sea level", 1},
                 {"fathoms", 1.8288},
                 {"ms", 0},
                 {"m/s", 0},
                 {"m2", 0},
                 {"degC", 0},
                 {"", 0}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++)
        cr_expect_eq(gully_length_unit(cases[k].name), cases[k].metres, "%s", cases[k].name);
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-a_srs EPSG:32610");
    annotate("<UnitType>dm</UnitType>");
    expect_ramp("out.tif", "", 0, 0.1, 1e-5);
    expect_ramp("out.tif", "height-unit=ft", 0, 0.3048, 1e-5);
    annotate("<UnitType>cubits</UnitType>");
    expect_ramp("out.tif", "", 0, 1, 0);
    cr_expect(noted("'cubits'"));
    expect_unreadable("in.tif", "height-unit=cubits", "unit of length");
}

Test(gis, a_map_in_feet_has_heights_in_feet_unless_told_otherwise) {
    write_gis("in.tif", COLUMNS, ROWS, ramp,
              "-a_srs EPSG:2232 -a_ullr 3100000 1700720 3101200 1700000");
    expect_ramp("in.tif", "", 0, US_FOOT, 1e-5);
    expect_ramp("in.tif", "height-scale=0.3048", 0, 0.3048, 1e-5);
    expect_ramp("in.tif", "height-unit=m", 0, 1, 0);
    must_run("gdal_translate -q -a_srs EPSG:2232+5703 in.tif metres.tif");
    expect_ramp("metres.tif", "", 0, 1, 0);
    /* Metres on such a map must be marked, or they would come back as feet. */
    for (const char *const *path = (const char *[]){"m.tif", "m.asc", NULL}; *path; path++) {
        copy("metres.tif", "", *path, "");
        cr_expect(gdal_says(*path, "Unit Type: metre"), "%s", *path);
        expect_ramp(*path, "", 0, 1, 0);
    }
    write_gis("a.asc", COLUMNS, ROWS, ramp, "");
    write_text("a.prj", "Projection UTM\nZone 10\nDatum WGS84\nSpheroid WGS84\nUnits "
                        "METERS\nZunits FEET\nParameters\n");
    GullyTerrain *terrain = read_with("a.asc", "");
    cr_expect(gully_terrain_epsg(terrain) == 32610 && terrain->heights[0] == 3.048F);
    gully_terrain_destroy(terrain);
}

Test(gis, feet_depths_and_radii_go_back_out_as_they_came) {
    static const struct {
        const char *gdal, *mark;
        double low, step, first;
    } inputs[] = {
        {"-a_srs EPSG:2232+6360 -a_ullr 3100000 1700720 3101200 1700000",
         "Unit Type: US survey foot", 0, US_FOOT, 10},
        {"-a_srs EPSG:32610+5715", "positive=down", 0, -1, 10},
        {"-a_srs '+proj=longlat +R=1737400' -a_ullr 0 12 20 0 -ot Int16 -a_scale 0.5 -a_offset "
         "1737400",
         "Unit Type: metre", 0, 0.5, 1737405},
        {"-a_srs '+proj=longlat +R=1737400' -a_ullr 0 12 20 0 -a_scale 0.001 -a_offset 1737.4",
         "Unit Type: kilometre", 0, 1, 1737.41},
    };
    static const char *const outputs[][2] = {
        {"a.tif", ""}, {"b.tif", "output-type=uint16"}, {"c.png", ""}, {"d.asc", ""}};
    for (size_t k = 0; k < GULLY_COUNT(inputs); k++) {
        write_gis("in.tif", COLUMNS, ROWS, ramp, inputs[k].gdal);
        copy("in.tif", "", "stop.gully", "");
        for (size_t j = 0; j < GULLY_COUNT(outputs); j++) {
            const char *path = outputs[j][0];
            copy("stop.gully", "", path, outputs[j][1]);
            expect_ramp(path, "", inputs[k].low, inputs[k].step, 0.01);
            const double first = first_value(path);
            cr_expect_float_eq(first, inputs[k].first, 0.01, "%zu, %s: %f", k, path, first);
            /* A .prj in feet says it all. */
            cr_expect(gdal_says(path, inputs[k].mark) || (k == 0 && j == 3), "%zu, %s", k, path);
        }
        /* Formats that cannot name a unit hold metres. */
        copy("stop.gully", "", "e.r32", "");
        float *raw = (float *)read_whole("e.r32", NULL);
        cr_expect_float_eq(raw[0], 10 * inputs[k].step, 1e-3);
        free(raw);
        expect_ramp("e.r32", "", inputs[k].low, inputs[k].step, 1e-3);
        copy("e.r32", "", "f.tif", "metres=true");
        cr_expect_float_eq(first_value("f.tif"), 10 * inputs[k].step, 1e-3);
        expect_ramp("f.tif", "", inputs[k].low, inputs[k].step, 1e-3);
    }
}

Test(gis, other_layers_take_no_unit_from_the_heights) {
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-a_srs EPSG:2232+6360");
    GullyTerrain *terrain = read_with("in.tif", "");
    float *rain = gully_terrain_add_layer(terrain, "rain", NULL);
    for (int k = 0; k < COUNT; k++) rain[k] = ramp(k % COLUMNS, k / COLUMNS);
    write_with(terrain, "rain.tif", "layer=rain");
    cr_expect(first_value("rain.tif") == 10 && !gdal_says("rain.tif", "Unit Type"));
    expect_ramp("rain.tif", "", 0, 1, 0);
    write_with(terrain, "whole.tif", "output-type=int16");
    cr_expect(first_value("whole.tif") == 10 && gdal_says("whole.tif", "NAVD88") &&
              !noted("rounded"));
    gully_terrain_destroy(terrain);
}

Test(gis, a_survey_in_sixteen_bits_may_pass_twelve_thousand) {
    write_gis("in.tif", COLUMNS, ROWS, ramp,
              "-a_srs EPSG:32613 -ot UInt16 -a_nodata none -scale 0 1 12000 12001");
    expect_ramp("in.tif", "", 12000, 1, 0);
    cr_expect(noted("--height-unit ft"));
}

Test(gis, whole_numbers_never_cross_the_coast) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(4, 1, 1, 1, NULL), NULL);
    static const struct {
        float level, heights[4], whole[4];
    } cases[] = {{0, {0.2F, -0.2F, 0, 7.4F}, {1, 0, 0, 7}},
                 {2.7F, {2.6F, 2.8F, -3, 9}, {2, 3, -3, 9}},
                 {-INFINITY, {0.2F, -0.6F, 0, 1}, {0, -1, 0, 1}}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        terrain->sea_level = cases[k].level;
        memcpy(terrain->heights, cases[k].heights, sizeof cases[k].heights);
        write_with(terrain, "t.r16", "output-type=int16");
        GullyTerrain *again = read_with("t.r16", "");
        cr_expect_eq(worst_difference(again->heights, cases[k].whole, 4), 0, "%zu", k);
        gully_terrain_destroy(again);
    }
    gully_terrain_destroy(terrain);
}

/* ---- The label ---- */

Test(gis, a_files_own_georeferencing_wins_over_the_label) {
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-a_srs EPSG:32632");
    copy("in.tif", "", "own.tif", "");
    copy("in.tif", "", "own.png", "");
    must_run("gdal_translate -q -a_srs EPSG:32633 own.tif zone.tif && gdal_translate -q -a_srs "
             "EPSG:3395 own.tif mercator.tif && "
             "gdal_translate -q -a_srs EPSG:32633 own.png other.png && cp other.png.aux.xml "
             "own.png.aux.xml");
    for (const char *const *path = (const char *[]){"zone.tif", "own.png", NULL}; *path; path++) {
        GullyTerrain *terrain = read_with(*path, "");
        cr_expect_eq(gully_terrain_epsg(terrain), 32633, "%s", *path);
        gully_terrain_destroy(terrain);
    }
    GullyTerrain *terrain = read_with("mercator.tif", "");
    cr_expect_float_eq(terrain->surface->cell_x, 24.9, 0.1);
    gully_terrain_destroy(terrain);

    terrain = hilly_terrain(GULLY_CUBE, 3, 1);
    write_with(terrain, "planet.tif", "");
    gully_terrain_destroy(terrain);
    must_run("gdal_translate -q -a_srs '+proj=longlat +R=3396190' planet.tif mars.tif");
    terrain = read_with("mars.tif", "shape=cube level=3");
    cr_expect_eq(terrain->surface->radius, 3396190);
    gully_terrain_destroy(terrain);
}

Test(gis, a_system_that_geotiff_keys_cannot_hold_is_kept) {
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-a_srs EPSG:8857");
    copy("in.tif", "", "out.tif", "");
    cr_expect(gdal_says("out.tif", "Equal Earth"));
    expect_ramp("out.tif", "", 0, 1, 0);
    write_gis("in.tif", COLUMNS, ROWS, ramp, "-a_srs EPSG:32610");
    copy("in.tif", "", "out.tif", "");
    must_run("test ! -e out.tif.aux.xml");
}

Test(gis, a_picture_of_another_size_than_its_label_says_so) {
    enter_scratch_folder();
    write_text("t.pgm", "P2\n# "
                        "{\"gully\":1,\"width\":8,\"height\":8,\"low\":0,\"high\":9,\"cell_x\":5,"
                        "\"cell_y\":5}\n2 2 255 1 2 3 4\n");
    GullyTerrain *terrain = read_with("t.pgm", "");
    cr_expect(terrain->surface->cell_x == 20 && noted("if it was cropped, give --cell-size 5"));
    gully_terrain_destroy(terrain);
}

Test(gis, files_of_the_first_release_open_whole) {
    static const struct {
        const char *name;
        double tolerance;
    } files[] = {{"survey.gully", 0},  {"survey.tif", 0},    {"survey-16.tif", 0.01},
                 {"survey.png", 0.01}, {"survey.pgm", 0.01}, {"survey.exr", 0},
                 {"survey.r16", 0.01}, {"albers.gully", 0},  {"feet.tif", 0}};
    for (size_t k = 0; k < GULLY_COUNT(files); k++) {
        char path[4096];
        snprintf(path, sizeof path, SOURCE_DIR "/tests/released/rasters/%s", files[k].name);
        GullyTerrain *terrain = read_with(path, "");
        float truth[8 * 6];
        for (int v = 0; v < 8 * 6; v++) truth[v] = v == 9 ? NAN : ramp(v % 8, v / 8);
        cr_expect_leq(worst_difference(terrain->heights, truth, 8 * 6), files[k].tolerance, "%s",
                      path);
        cr_expect(terrain->sea_level == 20 && terrain->surface->border == GULLY_BORDER_WALLED, "%s",
                  path);
        double x = 0, y = 0;
        cr_expect(gully_terrain_to_map(terrain, &x, &y, 1) && x == 500015 && y == 4000015, "%s",
                  path);
        /* What only the GeoTIFF keys in the label say: a vertical system, and a datum. */
        write_with(terrain, "again.tif", "");
        const char *system = k < 7    ? "NAVD88"
                             : k == 7 ? "North American Datum 1983"
                                      : "Unit Type: metre";
        cr_expect(gdal_says("again.tif", system), "%s", path);
        gully_terrain_destroy(terrain);
    }
    GullyTerrain *planet = read_with(SOURCE_DIR "/tests/released/rasters/planet.gully", "");
    cr_expect(planet->surface->shape == GULLY_CUBE && planet->surface->radius == 1737400);
    cr_expect_eq(gully_hash(planet->heights, planet->surface->vertex_count), 0x468059a2a00c33bcU);
    GullyTerrain *pyramid = read_with(SOURCE_DIR "/tests/released/rasters/planet.pyramid", "");
    cr_expect_eq(gully_hash(pyramid->heights, pyramid->surface->vertex_count), 0x03927bef965e433cU);
    gully_terrain_destroy(planet);
    gully_terrain_destroy(pyramid);
}
