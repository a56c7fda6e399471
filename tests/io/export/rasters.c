#include "io/export/stage.h"
#include "tests/io/export/fixture.h"

TestSuite(export_rasters, .init = enter_scratch_folder);

/* Each engine test rebuilds metres from nothing but the file and the printed settings. */
Test(export_rasters, unity_gets_the_south_first) {
    GullyTerrain *terrain = slope_terrain();
    const char *notes = export_to(terrain, "land", "for=unity");
    const int side = number_after(notes, "Resolution ");
    const double width = number_after(notes, "Size: X "), tall = number_after(notes, ", Y "),
                 length = number_after(notes, ", Z ");
    const double base = number_after(notes, "Position Y ");
    size_t size;
    uint8_t *bytes = (uint8_t *)read_whole("land.raw", &size);
    cr_assert(side == 65 && size == 2 * 65 * 65);
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            const uint8_t *sample = bytes + 2 * (z * side + x);
            cr_assert_float_eq(base + (sample[0] + 256 * sample[1]) / 65536.0 * tall,
                               slope_height(x * width / 64, z * length / 64), 0.03);
        }
    float *normals = gdal_samples("land_normal.png", 3 * 65 * 65),
          *wet = gdal_samples("land_wet.png", 65 * 65);
    cr_assert_lt(normals[65 * 65 + 2000], 90, "ground that rises northwards faces south");
    cr_assert(wet[0] == 0 && wet[16] == 64 && wet[64] == 255);
    free(bytes), free(normals), free(wet);
    gully_terrain_destroy(terrain);
}

Test(export_rasters, unreal_gets_centimetres_and_directx_normals) {
    GullyTerrain *terrain = slope_terrain();
    /* 600 by 300 m is a whole number of Unreal's cells both ways. */
    const char *notes = export_to(terrain, "land.png", "for=unreal crop=0,0,61,21");
    const double x = number_after(notes, "Scale: X "), y = number_after(notes, ", Y "),
                 z = number_after(notes, ", Z ");
    const double base = number_after(notes, "Location Z ");
    float *samples = gdal_samples("land.png", 127 * 127),
          *normals = gdal_samples("land_normal.png", 3 * 127 * 127);
    for (int row = 0; row < 127; row++)
        for (int column = 0; column < 127; column++)
            cr_assert_float_eq(
                (base + (samples[row * 127 + column] - 32768) / 128 * z) / 100,
                slope_height(column * x / 100, SLOPE_HEIGHT - fmin(row * y / 100, 300)), 0.03);
    cr_assert_eq(x, y, "Unreal's dialog copies one to the other");
    cr_assert_gt(normals[127 * 127 + 2000], 165);
    export_to(terrain, "land.raw", "for=unreal width=253");
    const cJSON *sizes = shell_json("cat land.json");
    cr_assert(json_number(sizes, "width") == 253 && json_number(sizes, "height") == 253 &&
              json_number(sizes, "bbp") == 16);
    free(samples), free(normals);
    gully_terrain_destroy(terrain);
}

/* Unreal 5 makes a landscape of the tile's size times the number of tiles. */
Test(export_rasters, unreals_tiles_lie_side_by_side) {
    GullyTerrain *terrain = slope_terrain();
    const char *notes = export_to(terrain, "t.png", "for=unreal crop=0,0,61,21 width=254 tile=127");
    const double x = number_after(notes, "Scale: X "), z = number_after(notes, ", Z ");
    const double base = number_after(notes, "Location Z ");
    cr_assert(strstr(notes, "Resolution 254x254"), "%s", notes);
    float *east = gdal_samples("t_x1_y0.png", 127 * 127);
    for (int column = 0; column < 127; column++)
        cr_assert_float_eq((base + (east[column] - 32768) / 128 * z) / 100,
                           slope_height((127 + column) * x / 100, SLOPE_HEIGHT), 0.03);
    free(east);
    cr_assert(strstr(export_to(terrain, "u.raw", "for=unreal crop=0,0,61,21 width=505"),
                     "Resolution 505x253"));
    cr_assert_eq(json_number(shell_json("cat u.json"), "height"), 253);
    gully_terrain_destroy(terrain);
}

/* Terrain3D has 16 regions each side of the origin, and its importer takes positions within 8192.
 */
Test(export_rasters, godot_gets_positions_and_regions_that_terrain3d_accepts) {
    static const int cases[][2] = {{512, 256}, {4096, 0},    {4352, 0},    {8192, 256},
                                   {8704, 0},  {16384, 512}, {18432, 2048}};
    GullyTerrain *strip = gully_terrain_create(gully_surface_plane(200, 2, 30, 30, NULL), NULL);
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const int width = cases[k][0], tile = cases[k][1];
        if (width > 9000) {
            GullyFiles files = {0};
            GullyOutput output = gully_output_defaults();
            GullyExport settings = gully_export_defaults();
            output.width = width;
            settings.engine = GULLY_FOR_GODOT;
            for (settings.tile = 256; settings.tile <= tile; settings.tile *= 2)
                cr_expect_eq(gully_export_plan(&files, strip, "a", &output, &settings, NULL),
                             settings.tile == tile, "%d in %d", width, settings.tile);
            gully_files_finish(&files, false, NULL);
            continue;
        }
        char options[64];
        snprintf(options, sizeof options, "for=godot width=%d tile=%d", width, tile);
        const char *notes = export_to(strip, "a", options),
                   *at = strstr(notes, "Import Position (");
        const int region = (int)number_after(notes, "Region Size ");
        int first = tile ? 0 : (int)number_after(at, "(");
        if (tile && strstr(at, " - ")) first = -(int)number_after(at, " - ");
        cr_expect(first % region == 0 && (tile ? tile : width) % region == 0 &&
                      first >= -16 * region && first + width <= 16 * region && first >= -8192 &&
                      (!tile || first + width - tile <= 8192),
                  "%s", notes);
        cr_expect(!(tile || first) == !strstr(notes, "spacing at 1 while importing"), "%s", notes);
    }
    gully_terrain_destroy(strip);
}

Test(export_rasters, godot_gets_whole_regions_of_square_cells_without_voids) {
    GullyTerrain *terrain = slope_terrain();
    terrain->heights[5 * SLOPE_COLUMNS + 5] = NAN;
    const double spacing =
        number_after(export_to(terrain, "land.exr", "for=godot"), "Vertex Spacing ");
    GullyTerrain *back = gully_terrain_read("land.exr", NULL, NULL, NULL, NULL);
    cr_assert(back->surface->columns == 256 && back->surface->rows == 256);
    for (int row = 0; row < 256; row++)
        for (int column = 0; column < 256; column++)
            cr_assert_float_eq(
                back->heights[row * 256 + column],
                slope_height(column * spacing, fmax(SLOPE_HEIGHT - row * spacing, 0)), 0.4);
    size_t size;
    char *bytes = read_whole("land.exr", &size);
    cr_assert(memmem(bytes, size, "R\0\2\0\0\0", 6) && memmem(bytes, size, "B\0\2\0\0\0", 6),
              "float channels R and B");
    free(bytes);
    gully_terrain_destroy(back), gully_terrain_destroy(terrain);
}

Test(export_rasters, godot_gets_real_heights_from_an_exr_of_0_to_1) {
    write_text("in.asc", "ncols 2 nrows 2 cellsize 1\n0 0.25 0.5 1\n");
    cr_assert_eq(
        shell("gully convert in.asc -o a.exr && sed 's/{\"gully\"/{\"other\"/' a.exr >b.exr && "
              "gully convert b.exr --for godot -o land")
            ->status,
        0);
    cr_assert_float_eq(json_number(shell_json("gully info land.exr --json"), "max"), 1000, 1);
}

Test(export_rasters, a_wrapping_map_still_joins_itself) {
    GullyTerrain *terrain = slope_terrain();
    terrain->surface->border = GULLY_BORDER_WRAP;
    cr_assert_float_eq(number_after(export_to(terrain, "land.r16", "for=unity"), "Size: X "), 610,
                       1e-3);
    uint16_t *samples = (uint16_t *)read_whole("land.r16", NULL);
    for (int k = 0; k < 65; k++)
        cr_assert(samples[k] == samples[64 * 65 + k] && samples[65 * k] == samples[65 * k + 64]);
    free(samples);
    gully_terrain_destroy(terrain);
}

Test(export_rasters, tiles_are_the_whole_map_cut_up) {
    GullyTerrain *terrain = slope_terrain();
    terrain->heights[40] = NAN;
    const char *const layers[] = {"height", "normal"};
    for (int bands = 1; bands <= 3; bands += 2) {
        char options[64];
        snprintf(options, sizeof options, "layer=%s", layers[bands / 2]);
        export_to(terrain, "whole.png", options);
        snprintf(options, sizeof options, "layer=%s tile=25", layers[bands / 2]);
        cr_assert(strstr(export_to(terrain, "t.png", options), "3 x 2 tiles"));
        float *whole = gdal_samples("whole.png", bands * 61 * 31);
        float *first = gdal_samples("t_x0_y1.png", bands * 25 * 7),
              *last = gdal_samples("t_x2_y0.png", bands * 13 * 25);
        for (int k = 0; k < 25 * 7; k++) cr_assert_eq(first[k], whole[(24 + k / 25) * 61 + k % 25]);
        for (int k = 0; k < 13 * 25; k++) cr_assert_eq(last[k], whole[k / 13 * 61 + 48 + k % 13]);
        free(whole), free(first), free(last);
    }
    cr_assert(strstr(export_to(terrain, "u.raw", "for=unity tile=33"), "2 x 1 tiles"));
    uint16_t *west = (uint16_t *)read_whole("u_x0_y0.raw", NULL),
             *east = (uint16_t *)read_whole("u_x1_y0.raw", NULL);
    for (int row = 0; row < 33; row++) cr_assert_eq(west[33 * row + 32], east[33 * row]);
    free(west), free(east);
    gully_terrain_destroy(terrain);
}

Test(export_rasters, a_crop_keeps_its_place_on_the_map) {
    write_text("in.asc", "ncols 4\nnrows 3\nxllcorner 1000\nyllcorner 5000\ncellsize 10\n1 2 3 "
                         "4\n5 6 7 8\n9 10 11 12\n");
    cr_assert_eq(shell("gully convert in.asc --crop 1,0,3,2 -o out.tif")->status, 0);
    cr_assert_str_eq(
        shell("gdal_translate -q -of XYZ out.tif /vsistdout/")->out,
        "1015 5025 2\n1025 5025 3\n1035 5025 4\n1015 5015 6\n1025 5015 7\n1035 5015 8\n");
    cr_assert_eq(shell("gully convert in.asc --layer relief --tile 3 -o r.png")->status, 0);
    cr_assert(
        strstr(shell("gdalinfo r_x1_y0.png")->out, "Origin = (1020.000000000000000,5030.0000"));
}

Test(export_rasters, cube_faces_share_one_scale) {
    GullyTerrain *planet = lumpy_planet(gully_surface_create(GULLY_OCTA, 5, 100, NULL));
    const char *notes = export_to(planet, "c.png", "projection=cube width=33");
    const double low = number_after(notes, "black (0) is "),
                 high = number_after(notes, "(65535) is ");
    cr_assert_eq(shell("gdalbuildvrt -q -separate all.vrt c_px.png c_nx.png c_py.png c_ny.png "
                       "c_pz.png c_nz.png")
                     ->status,
                 0);
    float *faces = gdal_samples("all.vrt", 6 * 33 * 33);
    const GullyVec3 middles[] = {{1, 0, 0},  {-1, 0, 0}, {0, 0, 1},
                                 {0, 0, -1}, {0, -1, 0}, {0, 1, 0}};
    for (int face = 0; face < 6; face++)
        cr_assert_float_eq(low + faces[(face * 33 + 16) * 33 + 16] / 65535 * (high - low),
                           planet_height(middles[face]), 0.05);
    free(faces);
    gully_terrain_destroy(planet);
}

Test(export_rasters, a_piece_of_a_planet_has_true_cells) {
    GullyTerrain *planet = lumpy_planet(gully_surface_create(GULLY_CUBE, 4, 100, NULL));
    export_to(planet, "piece.gully", "crop=32,3,8,5");
    GullyTerrain *piece = gully_terrain_read("piece.gully", NULL, NULL, NULL, NULL);
    const double degrees = 360.0 / 64, latitude = 90 - 5.5 * degrees;
    cr_assert_float_eq(piece->surface->cell_x / piece->surface->cell_y,
                       cos(latitude * GULLY_PI / 180), 1e-6);
    cr_assert_float_eq(piece->heights[2 * 8], planet_height(gully_direction(latitude, degrees / 2)),
                       0.05);
    gully_terrain_destroy(piece), gully_terrain_destroy(planet);
}

Test(export_rasters, what_cannot_be_done_is_refused_and_leaves_nothing) {
    const char *const cases[][3] = {{"a.tif", "for=unity", ".raw"},
                                    {"a.raw", "for=unity width=100", "2^n + 1"},
                                    {"a.png", "for=unreal tile=512", "505"},
                                    {"a.tif", "layer=relief", ".png"},
                                    {"a.png", "crop=1,2,3", "COLUMN,ROW"},
                                    {"a.png", "crop=50,0,20,5", "61x31"},
                                    {"a.png", "projection=cube", "planet"},
                                    {"a.png", "tile=20 layer=wind", "wet"},
                                    {"a.glb", "width=100", "--triangles"},
                                    {"a.fbx", "", ".glb"},
                                    {"a.png", "tile=20 output-range=-30,210", "clip"}};
    GullyTerrain *terrain = slope_terrain();
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const char *text = try_export(terrain, cases[k][0], cases[k][1]);
        cr_assert(strstr(text, "failed") && strstr(text, cases[k][2]), "%s: %s", cases[k][1], text);
    }
    cr_assert_str_eq(shell("ls | grep -c '^a[._]'")->out, "0\n");
    gully_terrain_destroy(terrain);
}
