/* Files that GDAL and OpenEXR's tools write or read, and real ones whose figures GDAL gave. */
#include "tests/io/rasters.h"
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COLUMNS = 37, ROWS = 21, COUNT = COLUMNS * ROWS, VOID_AT = 40 };

static float truth[COUNT];

/* Whole numbers that fit a byte, in UTM zone 10, written without Gully's help. */
static void write_survey(void) {
    enter_scratch_folder();
    FILE *file = fopen("survey.asc", "w");
    fprintf(
        file,
        "ncols %d\nnrows %d\nxllcorner 500000\nyllcorner 4000000\ndx 30\ndy 20\nNODATA_value 0\n",
        COLUMNS, ROWS);
    for (int k = 0; k < COUNT; k++) {
        const int value = 1 + 2 * (k % COLUMNS) + 7 * (k / COLUMNS) + k % 5;
        truth[k] = k == VOID_AT ? NAN : value;
        fprintf(file, "%d%c", k == VOID_AT ? 0 : value, (k + 1) % COLUMNS ? ' ' : '\n');
    }
    fclose(file);
}

static void translate(const char *arguments) {
    const Outcome *outcome = shell("gdal_translate -q %s", arguments);
    cr_assert_eq(outcome->status, 0, "gdal_translate %s: %s", arguments, outcome->err);
}

Test(oracles, reads_what_gdal_writes) {
    static const struct {
        const char *path, *gdal, *options;
    } cases[] = {
        {"a.tif",
         "-ot Int16 -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 -co ENDIANNESS=BIG -co "
         "COMPRESS=LZW -co PREDICTOR=2 -mo AREA_OR_POINT=Point",
         ""},
        {"b.tif", "-ot Float64 -co BIGTIFF=YES -co COMPRESS=DEFLATE -co BLOCKYSIZE=5", ""},
        {"c.tif", "-ot UInt16 -co NBITS=11", ""},
        {"d.tif", "-ot Byte -b 1 -b 1 -b 1 -co INTERLEAVE=BAND -co PHOTOMETRIC=RGB",
         "height-range=0,255"},
        {"e.png", "-ot UInt16", "height-range=0,65535"},
        {"f.pgm", "-ot Byte -of PNM", "height-range=0,255"},
        {"g.asc", "", ""},
    };
    write_survey();
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        char arguments[512];
        snprintf(arguments, sizeof arguments, "-a_srs EPSG:32610 %s survey.asc %s", cases[k].gdal,
                 cases[k].path);
        translate(arguments);
        GullyTerrain *terrain = read_with(cases[k].path, cases[k].options);
        cr_expect_eq(worst_difference(terrain->heights, truth, COUNT), 0, "%s", cases[k].path);
        cr_expect(terrain->surface->cell_x == 30 && terrain->surface->cell_y == 20, "%s",
                  cases[k].path);
        cr_expect_eq(gully_terrain_epsg(terrain), 32610, "%s", cases[k].path);
        double x = 0, y = 0;
        cr_expect(gully_terrain_to_map(terrain, &x, &y, 1) && x == 500015 && y == 4000010, "%s",
                  cases[k].path);
        gully_terrain_destroy(terrain);
    }
}

Test(oracles, finds_the_voids_however_gdal_marks_them) {
    static const char *const ways[] = {
        "-b 1 -b mask -co ALPHA=YES -a_nodata none",
        "-mask mask -a_nodata none --config GDAL_TIFF_INTERNAL_MASK YES",
        "-mask mask -a_nodata none --config GDAL_TIFF_INTERNAL_MASK NO"};
    write_survey();
    for (size_t k = 0; k < GULLY_COUNT(ways); k++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "-ot Int16 %s survey.asc a.tif", ways[k]);
        translate(arguments);
        GullyTerrain *terrain = read_with("a.tif", "");
        cr_expect_eq(worst_difference(terrain->heights, truth, COUNT), 0, "%s", ways[k]);
        write_with(terrain, "a.tif", "");
        cr_expect_neq(access("a.tif.msk", F_OK), 0);
        gully_terrain_destroy(terrain);
    }
}

Test(oracles, sixteen_bits_on_a_map_are_metres_unless_stretched) {
    write_survey();
    translate("-ot UInt16 -co WORLDFILE=YES survey.asc metres.png");
    remove("metres.png.aux.xml");
    cr_assert_eq(rename("metres.wld", "metres.PGW"), 0);
    translate("-a_srs EPSG:32610+5703 -ot UInt16 -scale 0 250 0 65535 survey.asc shades.tif");
    GullyTerrain *metres = read_with("metres.png", ""), *shades = read_with("shades.tif", "");
    cr_expect_eq(worst_difference(metres->heights, truth, COUNT), 0);
    cr_expect_lt(gully_summarise(shades->surface, shades->heights).max, shades->surface->width / 5);
    gully_terrain_destroy(metres);
    gully_terrain_destroy(shades);
}

Test(oracles, decodes_heights_from_colours) {
    enter_scratch_folder();
    const uint8_t pixels[] = {137, 219, 68, 1, 134, 160};
    cr_assert(gully_png_write("tile.png", pixels, 2, 1, 3, NULL));
    GullyTerrain *terrarium = read_with("tile.png", "channel=terrarium"),
                 *mapbox = read_with("tile.png", "channel=terrain-rgb");
    cr_expect_eq(terrarium->heights[0], 2523.265625F);
    cr_expect_eq(mapbox->heights[1], 0);
    gully_terrain_destroy(terrarium);
    gully_terrain_destroy(mapbox);
}

/* GDAL's reading of a file, in real units, and the ENVI header that says where it lies. */
static float *read_by_gdal(const char *path, char **header) {
    char arguments[256];
    snprintf(arguments, sizeof arguments, "-unscale -ot Float32 -of ENVI %s seen.bin", path);
    translate(arguments);
    *header = read_whole("seen.hdr", NULL);
    float *values = (float *)read_whole("seen.bin", NULL);
    const char *nodata = strstr(*header, "data ignore value = ");
    for (int k = 0; nodata && k < COUNT; k++)
        if (values[k] == strtof(strchr(nodata, '=') + 1, NULL)) values[k] = NAN;
    return values;
}

Test(oracles, gdal_reads_values_and_place_back) {
    static const struct {
        const char *path, *options;
        double tolerance;
    } cases[] = {{"a.tif", "", 0},
                 {"b.tif", "output-type=uint16", 0.002},
                 {"c.png", "", 0.002},
                 {"d.pgm", "", 0.002},
                 {"e.asc", "", 0}};
    write_survey();
    translate("-a_srs EPSG:32610 survey.asc survey.tif");
    GullyTerrain *terrain = read_with("survey.tif", "");
    /* By way of .gully, which must keep the place too. */
    write_with(terrain, "survey.gully", "");
    gully_terrain_destroy(terrain);
    terrain = read_with("survey.gully", "");
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        write_with(terrain, cases[k].path, cases[k].options);
        char *header;
        float *seen = read_by_gdal(cases[k].path, &header);
        cr_expect_leq(worst_difference(seen, truth, COUNT), cases[k].tolerance, "%s",
                      cases[k].path);
        cr_expect(strstr(header, "{UTM, 1, 1, 500000, 4000420, 30, 20, 10, North"), "%s: %s",
                  cases[k].path, header);
        free(seen);
        free(header);
    }
    /* The zone's central meridian is 123 W. */
    double x = -15, y = 0;
    cr_assert(gully_terrain_to_degrees(terrain, &x, &y, 1));
    cr_expect(fabs(x + 123) < 1e-9 && fabs(y - 36.1448) < 1e-4, "%f %f", x, y);
    gully_terrain_destroy(terrain);
}

Test(oracles, feet_and_scales_become_metres) {
    write_survey();
    translate("-a_srs EPSG:2227+6360 -a_scale 0.5 -a_offset 10 -ot Int16 survey.asc feet.tif");
    GullyTerrain *terrain = read_with("feet.tif", "");
    const double foot = 1200.0 / 3937;
    cr_expect_float_eq(terrain->surface->cell_x, 30 * foot, 1e-9);
    cr_expect_float_eq(terrain->heights[100], (truth[100] * 0.5 + 10) * foot, 1e-4);
    gully_terrain_destroy(terrain);
}

Test(oracles, a_planet_is_a_north_first_map_from_the_date_line) {
    GullyTerrain *planet =
        gully_terrain_create(gully_surface_create(GULLY_ICOSA, 5, 3396190, NULL), NULL);
    for (uint32_t v = 0; v < planet->surface->vertex_count; v++) {
        const GullyVec3 up = gully_unit(gully_surface_position(planet->surface, v));
        planet->heights[v] = 1000 * up.z + 300 * up.y + 100 * up.x;
    }
    write_with(planet, "mars.tif", "width=72");
    const Outcome *outcome = shell("gdallocationinfo -valonly -geoloc mars.tif 62.5 32.5");
    const GullyVec3 up = gully_direction(32.5, 62.5);
    cr_expect_float_eq(strtod(outcome->out, NULL), 1000 * up.z + 300 * up.y + 100 * up.x, 3, "%s",
                       outcome->err);
    /* Its label is dropped, so the radius must come from the GeoTIFF keys. */
    translate("-mo TIFFTAG_IMAGEDESCRIPTION=none mars.tif plain.tif");
    GullyTerrain *again = read_with("plain.tif", "shape=icosa level=5");
    cr_expect_eq(again->surface->radius, 3396190);
    cr_expect_lt(worst_difference(again->heights, planet->heights, planet->surface->vertex_count),
                 10);
    cr_expect_not(noted("blended"));
    gully_terrain_destroy(again);
    gully_terrain_destroy(planet);
}

Test(oracles, srtm_tiles_agree) {
    static uint8_t bytes[1201 * 1201 * 2];
    for (size_t k = 0; k < sizeof bytes / 2; k++) {
        const int value = k == 7 ? -32768 : (int)(k / 1201) * 2 - (int)(k % 1201);
        bytes[2 * k] = (uint8_t)(value >> 8), bytes[2 * k + 1] = (uint8_t)value;
    }
    write_bytes("s60w071.hgt", bytes, sizeof bytes);
    GullyTerrain *terrain = read_with("s60w071.hgt", "");
    cr_expect(isnan(terrain->heights[7]) && terrain->heights[1201 * 3 + 10] == -4);
    /* Three arc seconds at 59.5 degrees, on WGS 84. */
    cr_expect_float_eq(terrain->surface->cell_x, 47.20, 0.01);
    cr_expect_float_eq(terrain->surface->cell_y, 92.84, 0.01);
    write_with(terrain, "tile.hgt", "");
    cr_expect(noted("name it S60W071.hgt"));
    write_with(terrain, "tile.tif", "");
    const Outcome *outcome =
        shell("cmp tile.hgt s60w071.hgt && gdallocationinfo -valonly -wgs84 tile.tif -70.75 -59.5");
    cr_expect_str_eq(outcome->out, "900\n", "%s", outcome->err);
    write_bytes("N00E000.hgt", bytes, 2 * 1000 * 1000);
    expect_unreadable("N00E000.hgt", "", "truncated");
    gully_terrain_destroy(terrain);
}

Test(oracles, openexr_tools_repack_an_exr) {
    GullyTerrain *terrain = oblong_hills(COLUMNS, ROWS);
    write_with(terrain, "grey.exr", "");
    write_with(terrain, "rgb.exr", "rgb=true");
    const Outcome *outcome =
        shell("exrmaketiled -z piz -t 16 8 rgb.exr a.exr && exrmaketiled -z zip grey.exr b.exr && "
              "exrmultiview -z zip left rgb.exr right rgb.exr c.exr && exrmaketiled -z b44 "
              "grey.exr d.exr");
    cr_assert_eq(outcome->status, 0, "%s", outcome->err);
    for (const char *const *path = (const char *[]){"a.exr", "b.exr", "c.exr", NULL}; *path;
         path++) {
        GullyTerrain *again = read_with(*path, "");
        cr_expect_eq(worst_difference(again->heights, terrain->heights, COUNT), 0, "%s", *path);
        gully_terrain_destroy(again);
    }
    expect_unreadable("d.exr", "", "B44");
    gully_terrain_destroy(terrain);
}

Test(oracles, real_files_give_their_listed_values) {
    static const struct {
        const char *name, *options;
        int32_t columns, rows;
        double min, max, mean;
        uint32_t voids;
    } files[] = {
        {"earth_etopo20.tif", "", 1080, 540, -9026.625, 6228.812, -1895.984, 0},
        {"N42E001.hgt", "", 1201, 1201, 349, 3100, 1372.519, 7652},
        {"srtm_colorado.asc", "", 240, 144, 1943, 3286, 2547.078, 0},
        {"west_bijou_gully.asc", "", 43, 89, 1680.779, 1725.433, 1708.478, 2739},
        {"craterlake-elev-16bit-30m.tif", "", 429, 279, 1289, 1880, 1529.639, 39489},
        {"sba_elev32_wgs84_512x512.tif", "", 512, 512, 2.530, 20.731, 9.488, 0},
        {"aizuwakamatsu_regular.png", "height-range=0,65535", 512, 512, 0, 65311, 18338.649, 0},
        {"heightmap_16bit.png", "height-range=0,65535", 253, 253, 0, 65535, 16690.728, 0},
        {"heightmap_32bit.exr", "", 253, 253, 0, 1, 0.110751, 0},
        {"heightmap_16bit.exr", "", 253, 253, 0, 1, 0.110751, 0},
        {"Heights.raw", "height-range=0,65535", 1024, 1024, 1468, 63103, 34343.490, 0},
        {"azgaar_world.png", "height-range=0,255", 600, 293, 0, 255, 40.202, 0},
    };
    for (size_t k = 0; k < GULLY_COUNT(files); k++) {
        GullyTerrain *terrain = read_with(sample_path(files[k].name), files[k].options);
        /* GDAL's mean counts every pixel alike. */
        cr_assert(gully_surface_set_row_widths(terrain->surface, NULL, NULL));
        const GullySummary summary = gully_summarise(terrain->surface, terrain->heights);
        cr_expect(terrain->surface->columns == files[k].columns &&
                      terrain->surface->rows == files[k].rows &&
                      fabs(summary.min - files[k].min) < 1e-3 &&
                      fabs(summary.max - files[k].max) < 1e-3 &&
                      fabs(summary.mean - files[k].mean) < 1e-3 && summary.voids == files[k].voids,
                  "%s: %f %f %f", files[k].name, summary.min, summary.max, summary.mean);
        gully_terrain_destroy(terrain);
    }
}

Test(oracles, one_malformed_key_does_not_lose_the_coordinate_system) {
    GullyTerrain *terrain = read_with(sample_path("sba_elev32_wgs84_512x512.tif"), "");
    cr_expect(gully_terrain_epsg(terrain) == 4326 && terrain->surveyed);
    gully_terrain_destroy(terrain);
}

/* Random bytes under each filter, packed by libpng. */
Test(oracles, png_filters_agree_with_libpng) {
    enter_scratch_folder();
    static uint8_t bytes[ROWS][COLUMNS * 6];
    for (size_t k = 0; k < sizeof bytes; k++)
        ((uint8_t *)bytes)[k] = gully_random(1, k) % (k < sizeof bytes / 2 ? 256 : 4);
    for (int kind = 0; kind < 3; kind++)
        for (int filter = PNG_FILTER_NONE; filter <= PNG_FILTER_PAETH; filter *= 2) {
            FILE *file = fopen("t.png", "wb");
            png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
            png_infop info = png_create_info_struct(png);
            png_init_io(png, file);
            png_set_IHDR(png, info, COLUMNS, ROWS, kind ? 16 : 8,
                         kind == 2 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, 0, 0, 0);
            png_set_filter(png, 0, filter);
            png_write_info(png, info);
            for (int row = 0; row < ROWS; row++) png_write_row(png, bytes[row]);
            png_write_end(png, NULL);
            png_destroy_write_struct(&png, &info);
            fclose(file);
            for (int k = 0; k < COUNT; k++) {
                const uint8_t *pixel = &bytes[k / COLUMNS][k % COLUMNS * (int[]){1, 2, 6}[kind]];
                truth[k] = kind ? pixel[0] << 8 | pixel[1] : pixel[0] * 257;
            }
            GullyTerrain *terrain = read_with("t.png", "height-range=0,65535 channel=red");
            cr_expect_eq(worst_difference(terrain->heights, truth, COUNT), 0, "kind %d, filter %d",
                         kind, filter);
            gully_terrain_destroy(terrain);
        }
}

/* PngSuite holds each picture both ways. GDAL 3.6 swaps the bytes of interlaced 16-bit ones. */
Test(oracles, interlaced_pngs_match_their_plain_twins) {
    for (const char *const *kind =
             (const char *[]){"0g01", "0g02", "0g04", "0g08", "0g16", "4a08", "4a16", NULL};
         *kind; kind++) {
        GullyTerrain *twins[2];
        for (int k = 0; k < 2; k++) {
            char name[64];
            snprintf(name, sizeof name, "pngsuite/bas%c%s.png", "in"[k], *kind);
            twins[k] = read_with(sample_path(name), "");
        }
        cr_expect_eq(worst_difference(twins[0]->heights, twins[1]->heights, 32 * 32), 0, "%s",
                     *kind);
        cr_expect_geq(gully_summarise(twins[0]->surface, twins[0]->heights).max, 900, "%s", *kind);
        for (int k = 0; k < 2; k++) gully_terrain_destroy(twins[k]);
    }
}
