/* Round trips, and files as people save them. */
#include "tests/io/rasters.h"
#include <gully/mesh.h>
#include <gully/resample.h>
#include <gully/tin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void expect_same_terrain(const GullyTerrain *a, const GullyTerrain *b) {
    const GullySurface *s = a->surface, *t = b->surface;
    cr_assert(s->shape == t->shape && s->vertex_count == t->vertex_count &&
              s->triangle_count == t->triangle_count);
    cr_expect(s->border == t->border && s->radius == t->radius && s->cell_x == t->cell_x &&
              s->area == t->area);
    cr_expect_eq(a->sea_level, b->sea_level);
    cr_assert_eq(a->layer_count, b->layer_count);
    for (int32_t k = 0; k < a->layer_count; k++) {
        cr_expect_str_eq(a->layers[k].name, b->layers[k].name);
        cr_expect_arr_eq(a->layers[k].values, b->layers[k].values, s->vertex_count * sizeof(float));
    }
    if (!s->mesh) return;
    cr_expect_arr_eq(s->mesh->z, t->mesh->z, s->vertex_count * sizeof(float));
    cr_expect_arr_eq(s->mesh->corners, t->mesh->corners, s->triangle_count * 3 * sizeof(uint32_t));
}

Test(formats, native_keeps_every_bit_of_every_surface) {
    GullySurface *surfaces[] = {gully_surface_plane(301, 257, 0.1 + 0.2, 1.0 / 3, NULL),
                                gully_surface_plane(1, 1, 5, 5, NULL),
                                gully_surface_create(GULLY_OCTA, 0, 25, NULL),
                                gully_surface_create(GULLY_ICOSA, 3, 6371000.1, NULL),
                                gully_surface_create(GULLY_CUBE, 4, 1e4, NULL),
                                gully_surface_tin(900, 700, 500, 1, NULL, NULL),
                                gully_surface_tin_sphere(1e3, 500, 1, NULL, NULL)};
    surfaces[0]->border = GULLY_BORDER_WRAP;
    surfaces[5]->border = GULLY_BORDER_WALLED;
    for (size_t k = 0; k < GULLY_COUNT(surfaces); k++) {
        GullyTerrain *terrain = gully_terrain_create(surfaces[k], NULL);
        terrain->sea_level = k % 2 ? -INFINITY : 0.1 + 0.7;
        float *odd = gully_terrain_add_layer(terrain, "a \"name\"\n\xc3\xa9", NULL);
        for (uint32_t v = 0; v < surfaces[k]->vertex_count; v++) {
            const uint32_t bits = (uint32_t)gully_random(k, v);
            memcpy(&odd[v], &bits, sizeof bits);
            terrain->heights[v] = v % 97 == 5 ? NAN : sinf(v * 0.01F) * 900;
        }
        write_with(terrain, "t.gully", "");
        GullyTerrain *again = read_with("t.gully", "");
        expect_same_terrain(terrain, again);
        gully_terrain_destroy(again);
        gully_terrain_destroy(terrain);
    }
}

Test(formats, native_version_1_stays_readable) {
    GullyTerrain *terrain = read_with(SOURCE_DIR "/tests/fuzz/seeds/gully/whole.gully", "");
    cr_expect(terrain->surface->shape == GULLY_OCTA && terrain->surface->level == 1 &&
              terrain->surface->radius == 6371000);
    cr_expect_eq(gully_hash(terrain->heights, 18), 0x0b1b59a55737ceebU);
    write_with(terrain, "map.png", "");
    cr_expect(noted("white (65535) is 8000 m"));
    gully_terrain_destroy(terrain);
}

Test(formats, files_do_not_depend_on_threads) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(700, 450, 1, 1, NULL), NULL);
    for (uint32_t v = 0; v < 700 * 450; v++)
        terrain->heights[v] = floorf(v / 700.0F) * 0.05F + v % 700 * 0.11F;
    write_with(terrain, "steps.pgm", "output-type=uint8");
    gully_terrain_destroy(terrain);
    GullyImport import = gully_import_defaults();
    import.terraces = GULLY_TERRACES_SMOOTH;
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        const GullyRun run = {.threads = threads};
        terrain = gully_terrain_read("steps.pgm", &import, &run, NULL, NULL);
        cr_assert(terrain && gully_terrain_write(terrain, threads == 1 ? "1.gully" : "3.gully",
                                                 NULL, &run, NULL, NULL));
        gully_terrain_destroy(terrain);
    }
    cr_expect_eq(shell("cmp 1.gully 3.gully")->status, 0);
}

Test(formats, every_raster_restores_metres_cells_voids_and_sea) {
    static const struct {
        const char *path, *options;
        double shades;
    } cases[] = {{"a.png", "", 65535},
                 {"b.png", "output-type=uint8", 255},
                 {"c.pgm", "", 65535},
                 {"d.tif", "", INFINITY},
                 {"e.tiff", "output-type=uint16", 65535},
                 {"f.exr", "", INFINITY},
                 {"g.r16", "output-rows=south-first", 65535},
                 {"h.r32", "output-bytes=big", INFINITY},
                 {"i.RAW", "output-type=uint8", 255},
                 {"j.tif", "output-rows=south-first", INFINITY},
                 {"k.png", "output-rows=south-first", 65535}};
    GullyTerrain *terrain = oblong_hills(53, 37);
    terrain->heights[60] = NAN;
    terrain->sea_level = 555.5;
    terrain->surface->border = GULLY_BORDER_WALLED;
    const GullySummary summary = gully_summarise(terrain->surface, terrain->heights);
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        write_with(terrain, cases[k].path, cases[k].options);
        cr_expect_eq(noted("black (0) is"), isfinite(cases[k].shades) != 0);
        GullyTerrain *again = read_with(cases[k].path, "");
        cr_expect_leq(worst_difference(again->heights, terrain->heights, 53 * 37),
                      (summary.max - summary.min) / (cases[k].shades - 2), "%s", cases[k].path);
        cr_expect(again->surface->cell_x == 30 && again->surface->cell_y == 20 &&
                      again->surface->border == GULLY_BORDER_WALLED,
                  "%s", cases[k].path);
        cr_expect_eq(gully_terrain_sea_share(again), gully_terrain_sea_share(terrain), "%s",
                     cases[k].path);
        gully_terrain_destroy(again);
    }
    gully_terrain_destroy(terrain);
}

Test(formats, ascii_keeps_floats_of_any_size) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(100, 100, 0.01, 0.01, NULL), NULL);
    for (uint32_t v = 0; v < 10000; v++)
        terrain->heights[v] =
            (gully_random_unit(1, v) - 0.5) * pow(10, 40 * gully_random_unit(2, v) - 25);
    terrain->heights[3] = NAN, terrain->heights[4] = -9999;
    write_with(terrain, "t.asc", "");
    GullyTerrain *again = read_with("t.asc", "");
    cr_expect_eq(worst_difference(again->heights, terrain->heights, 10000), 0);
    cr_expect_eq(again->surface->cell_x, 0.01);
    gully_terrain_destroy(again);
    gully_terrain_destroy(terrain);
}

Test(formats, quantised_formats_never_clip) {
    write_bytes("t.pgm", "P2 3 1 255 0 100 255", 20);
    GullyTerrain *terrain = read_with("t.pgm", "height-range=-10,245");
    write_with(terrain, "same.png", "");
    cr_expect(noted("black (0) is -10 m and white (65535) is 245 m"));
    terrain->heights[2] = 40000;
    write_with(terrain, "wider.png", "");
    cr_expect(noted("new scale"));
    GullyTerrain *again = read_with("wider.png", "");
    cr_expect_eq(again->heights[2], 40000);
    expect_unwritable(terrain, "t.png", "output-range=0,1000", "would clip");
    expect_unwritable(terrain, "t.tif", "output-type=int16", "would clip");
    expect_unwritable(terrain, "t.png", "output-type=float32", "cannot hold float32");
    expect_unwritable(terrain, "t.png", "layer=snow", "no layer 'snow'; this terrain has height");
    gully_terrain_destroy(again);
    gully_terrain_destroy(terrain);
}

Test(formats, ascii_reads_alike_however_it_was_saved) {
    static const char *const saved[] = {
        "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 2.5\nNODATA_value 0\n1.5 -2 "
        "0\n400 5.25 6\n",
        "\xef\xbb\xbfNCOLS\t3\r\n\r\nNRows  2\r\nCellSize\t2.5\r\nYLLCENTER 901.25\r\nXLLCENTER "
        "501.25\r\nnodata_value 0.0\r\n\r\n1.5\t-2\r\n0 4e2 +5.25\r\n6\r\n\r\n\x1a",
        "ncols 3\rnrows 2\rxllcorner 500\ryllcorner 900\rcellsize 2,5\r1,5 -2 -9999\r400 5,25 6",
        "ncols 3 nrows 2 xllcorner 500 yllcorner 900 dx 2.5 dy 2.5 NODATA_value nan\n.15E+1 -2. "
        "NaN 400.000000000000000000000 5.25 6",
    };
    for (size_t k = 0; k < GULLY_COUNT(saved); k++) {
        write_bytes("t.asc", saved[k], strlen(saved[k]));
        GullyTerrain *terrain = read_with("t.asc", "");
        cr_expect_eq(worst_difference(terrain->heights, (float[]){1.5, -2, NAN, 400, 5.25, 6}, 6),
                     0, "%zu", k);
        double x = 0, y = 2.5;
        cr_expect(gully_terrain_to_map(terrain, &x, &y, 1) && x == 501.25 && y == 903.75, "%zu", k);
        gully_terrain_destroy(terrain);
    }
}

Test(formats, ascii_names_what_is_wrong) {
    static const char *const cases[][2] = {
        {"1 2\n3 x4", "line 5: 'x4' is not a number"},
        {"1 2 3        ", "has 3 of its 2 x 2"},
        {"1 2 3 4 5", "'5' is past"},
        {"1,234 2 3 4", "may part thousands"},
        {"ncols 2\n1 2 3 4", "given twice"},
        {"colour 2\n1 2 3 4", "'colour' is not a key"},
    };
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        char text[128];
        write_bytes("t.asc", text,
                    snprintf(text, sizeof text, "ncols 2\nnrows 2\ncellsize 1\n%s", cases[k][0]));
        expect_unreadable("t.asc", "", cases[k][1]);
    }
}

Test(formats, degrees_become_metres_and_undeclared_voids_are_found) {
    const char *text = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 59.999\ncellsize "
                       "0.001\nNODATA_value 0\n5 -32767 -32768 -9999 32767 -99999\n";
    write_bytes("t.asc", text, strlen(text));
    GullyTerrain *terrain = read_with("t.asc", "");
    cr_expect_float_eq(terrain->surface->cell_x, 55.80, 0.01);
    cr_expect_float_eq(terrain->surface->cell_y, 111.41, 0.01);
    cr_expect_eq(gully_summarise(terrain->surface, terrain->heights).voids, 5);
    gully_terrain_destroy(terrain);
    text = "ncols 2\nnrows 1\ncellsize 9\nNODATA_value 0\n-9999 -9950\n";
    write_bytes("trench.asc", text, strlen(text));
    terrain = read_with("trench.asc", "");
    cr_expect_eq(terrain->heights[0], -9999);
    gully_terrain_destroy(terrain);
}

static void write_bare(int32_t columns, int32_t rows, const char *options) {
    GullyTerrain *terrain = oblong_hills(columns, rows);
    write_with(terrain, "t.raw", options);
    cr_assert_eq(unlink("t.raw.json"), 0);
    gully_terrain_destroy(terrain);
}

static uint64_t raw_hash(const char *options) {
    GullyTerrain *terrain = read_with("t.raw", options);
    const uint64_t hash = gully_hash(terrain->heights, terrain->surface->vertex_count);
    gully_terrain_destroy(terrain);
    return hash;
}

Test(formats, a_raw_file_in_doubt_names_the_option) {
    write_bare(64, 64, "");
    const uint64_t hash = raw_hash("");
    cr_expect(noted("64 x 64 uint16, little-endian"));
    write_bare(64, 64, "output-bytes=big");
    cr_expect_eq(raw_hash(""), hash);
    cr_expect(noted("read as big-endian"));
    write_bare(64, 64, "output-rows=south-first");
    cr_expect_eq(raw_hash("row-order=south-first"), hash);
    static const int32_t oblongs[][2] = {{60, 50}, {128, 32}, {32, 128}};
    for (size_t k = 0; k < GULLY_COUNT(oblongs); k++) {
        write_bare(oblongs[k][0], oblongs[k][1], "");
        expect_unreadable("t.raw", "", "--raw-size");
    }
    expect_unreadable("t.raw", "raw-size=32,100", "has 8192 bytes");
    const uint64_t tall = raw_hash("raw-size=32,128");
    write_text("t.json", "{\"width\": 32, \"height\": 128, \"bbp\": 16}");
    cr_expect_eq(raw_hash(""), tall);
    uint64_t noise[256];
    for (size_t k = 0; k < GULLY_COUNT(noise); k++) noise[k] = gully_random(3, k);
    write_bytes("noise.r16", noise, sizeof noise);
    expect_unreadable("noise.r16", "", "--byte-order");
}

Test(formats, a_crop_or_a_resize_keeps_its_place) {
    const char *text = "ncols 5\nnrows 3\nxllcorner 1000\nyllcorner 2000\ncellsize 10\n1 2 3 4 5 6 "
                       "7 8 9 10 11 12 13 14 15\n";
    write_bytes("t.asc", text, strlen(text));
    GullyTerrain *terrain = read_with("t.asc", "");
    GullyTerrain *part = gully_terrain_crop(terrain, 2, 0, 3, 2, NULL);
    gully_terrain_move_origin(part, 20, 10);
    write_with(part, "part.asc", "width=5");
    char *written = read_whole("part.asc", NULL);
    cr_expect(strstr(written,
                     "nrows        3\nxllcorner    1022.5\nyllcorner    2012.5\ncellsize     5\n"),
              "%s", written);
    free(written);
    gully_terrain_destroy(part);
    gully_terrain_destroy(terrain);
}

Test(formats, stale_georeferencing_goes_with_the_old_file) {
    const char *text = "ncols 2\nnrows 2\nxllcorner 1000\nyllcorner 2000\ncellsize 10\n1 2 3 4\n";
    write_bytes("t.asc", text, strlen(text));
    GullyTerrain *placed = read_with("t.asc", ""), *plain = oblong_hills(4, 4);
    write_with(placed, "t.png", "");
    cr_assert(access("t.pgw", F_OK) == 0 && access("t.png.aux.xml", F_OK) == 0);
    write_with(plain, "t.png", "");
    cr_expect(access("t.pgw", F_OK) != 0 && access("t.png.aux.xml", F_OK) != 0);
    gully_terrain_destroy(placed);
    gully_terrain_destroy(plain);
}
