/* Crops and descriptions that read a file in parts, against whole reads. */
#include "io/export/job.h"
#include "io/pyramid/format.h"
#include "io/terrain/crop.h"
#include "io/terrain/figures.h"
#include "tests/support/support.h"
#include <string.h>

TestSuite(parts, .init = enter_scratch_folder);

static void run(const char *line) {
    const Outcome *outcome = shell("%s", line);
    cr_assert_eq(outcome->status, 0, "%s: %s", line, outcome->err);
}

/* 129 x 129 hills from 100 to 1,100 m, with a void, as Gully's own a.tif and a stranger's b.tif. */
static void write_hills(void) {
    GullyTerrain *hills = hilly_terrain(GULLY_PLANE, 7, 3);
    hills->heights[129 * 60 + 50] = NAN;
    hills->sea_level = 500;
    cr_assert(gully_terrain_write(hills, "a.tif", NULL, NULL, NULL, NULL));
    cr_assert(gully_terrain_write(hills, "a.r32", NULL, NULL, NULL, NULL));
    gully_terrain_destroy(hills);
    run("gdal_translate -q -mo TIFFTAG_IMAGEDESCRIPTION=survey -a_srs EPSG:4326 "
        "-a_ullr 10 61 11 60 -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16 a.tif b.tif");
}

static GullyTerrain *read_crop(const char *path, GullyCrop *crop, GullyNotes *notes) {
    GullyError error;
    GullyTerrain *terrain = gully_read_for_crop(path, NULL, crop, NULL, notes, &error);
    cr_assert(terrain, "%s", error.message);
    return terrain;
}

static void expect_same_crop(const char *path, const GullyTerrain *whole, GullyWindow window) {
    GullyCrop crop = {window, GULLY_CROP_FOR_HEIGHTS, false};
    GullyTerrain *part = read_crop(path, &crop, NULL), *cut = gully_export_cut(whole, window, NULL);
    cr_assert(crop.done, "%s was read whole", path);
    cr_assert(gully_terrain_write(part, "part.tif", NULL, NULL, NULL, NULL));
    cr_assert(gully_terrain_write(cut, "cut.tif", NULL, NULL, NULL, NULL));
    cr_expect_eq(shell("cmp part.tif cut.tif")->status, 0, "%s at %d,%d,%d,%d", path, window.column,
                 window.row, window.columns, window.rows);
    gully_terrain_destroy(part);
    gully_terrain_destroy(cut);
}

Test(parts, a_window_is_the_crop_of_the_whole) {
    write_hills();
    run("gdal_translate -q -ot Int16 -a_nodata -32768 -co COMPRESS=DEFLATE -co BLOCKYSIZE=7 b.tif "
        "short.tif && gdal_translate -q -of ENVI b.tif envi.bil && "
        "gdal_translate -q -a_ullr 10 60 11 61 b.tif south.tif && "
        "gdal_translate -q -a_ullr 11.25 61.5 12.25 60.5 b.tif east.tif && "
        "gdalbuildvrt -q -vrtnodata None mosaic.vrt b.tif east.tif && "
        "gdal_translate -q -mask 1 -a_nodata none short.tif masked.tif");
    const char *const paths[] = {"a.tif",     "b.tif",      "short.tif", "envi.bil",
                                 "south.tif", "mosaic.vrt", "masked.tif"};
    for (size_t k = 0; k < GULLY_COUNT(paths); k++) {
        GullyTerrain *whole = gully_terrain_read(paths[k], NULL, NULL, NULL, NULL);
        cr_assert(whole, "%s", paths[k]);
        const uint32_t columns = whole->surface->columns, rows = whole->surface->rows;
        expect_same_crop(paths[k], whole, (GullyWindow){0, 3, columns, rows - 3});
        expect_same_crop(paths[k], whole, (GullyWindow){32, 48, 32, 32});
        for (uint64_t seed = 0; seed < 6; seed++) {
            GullyWindow window = {gully_random(seed, 4 * k) % (columns - 1),
                                  gully_random(seed, 4 * k + 1) % (rows - 1), 0, 0};
            window.columns = 2 + gully_random(seed, 4 * k + 2) % (columns - 1 - window.column);
            window.rows = 2 + gully_random(seed, 4 * k + 3) % (rows - 1 - window.row);
            expect_same_crop(paths[k], whole, window);
        }
        gully_terrain_destroy(whole);
    }
}

Test(parts, the_whole_is_read_when_the_rest_of_the_file_has_a_say) {
    write_hills();
    run("gdal_translate -q -scale 0 1000 -600 400 b.tif coast.tif && "
        "gdal_translate -q -ot UInt16 b.tif shades.tif && "
        "gdalwarp -q -dstnodata -9999 -te 9.9 60 11 61 b.tif wide.tif && "
        "gdal_translate -q -a_nodata none wide.tif marked.tif");
    const struct {
        const char *path;
        GullyCropUse use;
        bool alone;
    } cases[] = {{"coast.tif", GULLY_CROP_FOR_HEIGHTS, true},
                 {"coast.tif", GULLY_CROP_FOR_SEA, false},
                 {"b.tif", GULLY_CROP_FOR_SEA, true},
                 {"a.tif", GULLY_CROP_FOR_SEA, true},
                 {"a.tif", GULLY_CROP_FOR_LAYERS, false},
                 {"shades.tif", GULLY_CROP_FOR_HEIGHTS, false},
                 {"marked.tif", GULLY_CROP_FOR_HEIGHTS, false},
                 {"a.r32", GULLY_CROP_FOR_HEIGHTS, false}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        GullyCrop crop = {{1, 1, 100, 100}, cases[k].use, false};
        GullyTerrain *terrain = read_crop(cases[k].path, &crop, NULL);
        cr_expect_eq(crop.done, cases[k].alone, "case %zu", k);
        cr_expect_eq(terrain->surface->rows == 100, cases[k].alone, "case %zu", k);
        gully_terrain_destroy(terrain);
    }
}

static void expect_same_figures(const char *path, const GullyImport *import, double tolerance) {
    GullyDescription whole, blocks;
    GullyError error;
    cr_assert(gully_describe_file(path, import, 0, &whole, NULL, NULL, &error), "%s",
              error.message);
    cr_assert(gully_describe_file(path, import, 3000, &blocks, NULL, NULL, &error), "%s",
              error.message);
    cr_assert_lt(blocks.terrain->surface->vertex_count, whole.terrain->surface->vertex_count / 4);
    const GullyFigures *a = &whole.figures, *b = &blocks.figures;
    cr_expect(a->hash == b->hash && a->min == b->min && a->max == b->max);
    cr_expect(a->vertices == b->vertices && a->voids == b->voids);
    cr_expect(a->outline.level == b->outline.level && a->outline.height == b->outline.height &&
              a->outline.triangle_count == b->outline.triangle_count);
    const double pairs[][2] = {{a->mean, b->mean},
                               {a->outline.area, b->outline.area},
                               {whole.by_area.mean, blocks.by_area.mean},
                               {whole.by_area.integral, blocks.by_area.integral},
                               {whole.sea_share, blocks.sea_share},
                               {whole.terrain->sea_level, blocks.terrain->sea_level}};
    for (size_t k = 0; k < GULLY_COUNT(pairs); k++)
        cr_expect_float_eq(pairs[k][1] / pairs[k][0], 1, tolerance, "%s: %zu: %.12g and %.12g",
                           path, k, pairs[k][0], pairs[k][1]);
    gully_terrain_destroy(whole.terrain);
    gully_terrain_destroy(blocks.terrain);
}

static void write_pyramid(void) {
    GullyTerrain *planet = hilly_terrain(GULLY_CUBE, 8, 5);
    planet->sea_level = 500;
    cr_assert(gully_terrain_write(planet, "planet.gully", NULL, NULL, NULL, NULL));
    gully_terrain_destroy(planet);
    run("gully convert planet.gully -o planet.pyramid");
}

Test(parts, blocks_give_the_figures_of_the_whole) {
    write_hills();
    write_pyramid();
    run("gully convert b.tif --sea-level 400 -o degrees.tif");
    GullyImport import = gully_import_defaults();
    for (int k = 0; k < 2; k++) {
        expect_same_figures("a.tif", &import, 1e-13);
        expect_same_figures("degrees.tif", &import, 1e-7);
        expect_same_figures("planet.pyramid", &import, 1e-4);
        import.height_scale = 2;
        import.sea_level = 900;
    }
}

Test(parts, a_raster_past_the_limit_is_cropped) {
    write_hills();
    /* 10^10 samples, of which only the last 129 x 129 are not void. */
    run("gdal_translate -q -a_srs EPSG:32633 -a_ullr 599871 129 600000 0 b.tif corner.tif && "
        "gdalbuildvrt -q -te 500000 0 600000 100000 huge.vrt corner.tif");
    const cJSON *result =
        shell_json("gully convert huge.vrt --crop 99871,99871,129,129 -o "
                   "part.gully --json >/dev/null && gully info part.gully --json");
    char *part = cJSON_PrintUnformatted(result);
    char *corner = cJSON_PrintUnformatted(shell_json("gully info corner.tif --json"));
    const char *const keys[] = {"\"hash\"", "\"south_west\"", "\"north_east\""};
    for (size_t k = 0; k < GULLY_COUNT(keys); k++) {
        const char *a = strstr(part, keys[k]), *b = strstr(corner, keys[k]);
        cr_expect(strncmp(a, b, strcspn(b, k ? "]" : ",")) == 0, "%s\n%s", a, b);
    }
    free(part);
    free(corner);
    const Outcome *flow = shell("gully convert huge.vrt --crop 99871,99871,129,129 --layer flow "
                                "-o flow.tif");
    cr_expect(flow->status == 0 && strstr(flow->err, "from the crop alone"), "%s", flow->err);
    const Outcome *outside = shell("gully convert huge.vrt --crop 99999,0,2,2 -o none.tif");
    cr_expect(outside->status == 2 && strstr(outside->err, "100000x100000"), "%s", outside->err);
}

static bool tilted(void *user, const double *x, const double *y, const double *z, size_t count,
                   double spacing, float *heights, GullyError *error) {
    (void)user, (void)spacing, (void)error;
    for (size_t k = 0; k < count; k++)
        heights[k] = (float)(3000 * x[k] - 5000 * y[k] + 7000 * z[k]);
    return true;
}

/* A cube of level 15 with only the tiles near `centre`; the rest of the file is a hole. */
static void write_sparse_pyramid(const char *path, GullyVec3 centre) {
    enum { LEVEL = 9, MOST = 64 };
    const GullyCallbackPlanet planet = {tilted, NULL, 6371000, 0, 100, 1};
    GullySource *source = gully_source_callback(&planet, NULL);
    GullyChunkReader *reader = gully_chunk_reader_create(source, 32, NULL);
    FILE *file = fopen(path, "wb");
    PyramidHeader header = {PYRAMID_MAGIC, PYRAMID_VERSION, LEVEL, planet.radius, 0, 0};
    header.checksum = header_checksum(&header);
    cr_assert(fwrite(&header, sizeof header, 1, file));
    for (int32_t level = 0; level <= LEVEL; level++) {
        GullyChunk chunks[MOST];
        const size_t count = gully_chunks_in_cone(centre, 0.005, level, chunks, MOST);
        cr_assert_leq(count, MOST);
        for (size_t k = 0; k < count; k++) {
            const GullyChunkData *data = gully_chunk_read(reader, chunks[k], NULL);
            PyramidTile tile = {.low = data->low, .high = data->high, .error = data->error};
            memcpy(tile.heights, data->heights, sizeof tile.heights);
            tile.checksum = tile_checksum(&tile, chunks[k]);
            cr_assert(fseeko(file, tile_offset(chunks[k]), SEEK_SET) == 0 &&
                      fwrite(&tile, sizeof tile, 1, file));
        }
    }
    fclose(file);
    gully_chunk_reader_destroy(reader);
    gully_source_destroy(source);
}

Test(parts, a_pyramid_past_the_limit_is_cropped_from_the_tiles_under_it) {
    /* The map is 131,072 pixels wide, so 45 E, 22.5 N lies at 81920, 24576, on a seam. */
    write_sparse_pyramid("huge.pyramid", gully_direction(22.5, 45));
    run("gully convert huge.pyramid --crop 81900,24556,40,40 -o part.tif");
    GullyTerrain *part = gully_terrain_read("part.tif", NULL, NULL, NULL, NULL);
    cr_assert(part && part->surface->columns == 40);
    cr_expect_float_eq(part->surface->cell_x / part->surface->cell_y, cos(GULLY_PI / 8), 1e-9);
    for (uint32_t v = 0; v < part->surface->vertex_count; v++) {
        GullyVec3 at = gully_surface_position(part->surface, v);
        cr_assert(gully_terrain_to_map(part, &at.x, &at.y, 1));
        if (v == 0) cr_expect_float_eq(at.x, 45 - 19.5 * 360 / 131072, 1e-9);
        const GullyVec3 up = gully_direction(at.y, at.x);
        cr_assert_float_eq(part->heights[v], gully_dot(up, gully_vec3(3000, -5000, 7000)), 0.005);
    }
    gully_terrain_destroy(part);
}
