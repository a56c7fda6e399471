#include "tests/planet/planets.h"
#include <gully/pyramid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(pyramid, .init = enter_scratch_folder);

enum { HEADER = 40, TILE = 19064 };
static const Waves waves = {.radius = 10000, .wavelength = 900};

static void write_waves(const char *path, int32_t max_level, int32_t threads) {
    GullySource *source = waves_source(&waves, max_level);
    const GullyRun run = {.threads = threads};
    GullyError error;
    cr_assert(gully_pyramid_write(source, path, &run, &error), "%s", error.message);
    gully_source_destroy(source);
}

static void overwrite(const char *path, long offset, const void *bytes, size_t size) {
    FILE *file = fopen(path, "r+b");
    fseek(file, offset, SEEK_SET);
    fwrite(bytes, 1, size, file);
    fclose(file);
}

Test(pyramid, a_cube_comes_back_bit_for_bit) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 7, 3);
    terrain->sea_level = 321.5;
    cr_assert(gully_pyramid_write_terrain(terrain, terrain->heights, "a.pyramid", NULL, NULL));
    GullyTerrain *back = gully_pyramid_read_terrain("a.pyramid", NULL, NULL);
    cr_assert(back && back->surface->level == 7 && back->surface->radius == 10000 &&
              back->sea_level == 321.5);
    cr_assert_arr_eq(back->heights, terrain->heights,
                     terrain->surface->vertex_count * sizeof(float));

    GullyError error;
    const float lost = terrain->heights[1000];
    terrain->heights[1000] = NAN;
    cr_assert(gully_pyramid_write_terrain(terrain, terrain->heights, "a.pyramid", NULL, NULL));
    gully_terrain_destroy(back);
    back = gully_pyramid_read_terrain("a.pyramid", NULL, NULL);
    cr_assert_float_eq(back->heights[1000], lost, 20, "a void is filled from its neighbours");
    cr_assert_eq(back->heights[1001], terrain->heights[1001]);

    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) terrain->heights[v] = NAN;
    cr_assert_not(
        gully_pyramid_write_terrain(terrain, terrain->heights, "a.pyramid", NULL, &error));
    cr_assert(strstr(error.message, "all void") && gully_pyramid_verify("a.pyramid", NULL, NULL));
    gully_terrain_destroy(back);
    gully_terrain_destroy(terrain);
}

Test(pyramid, the_file_is_as_documented_on_any_number_of_threads) {
    write_waves("one.pyramid", 3, 1);
    write_waves("three.pyramid", 3, 3);
    size_t size, other_size;
    char *bytes = read_whole("one.pyramid", &size),
         *other = read_whole("three.pyramid", &other_size);
    cr_assert(size == HEADER + (6 + 24 + 96 + 384) * TILE && other_size == size);
    cr_assert(memcmp(bytes, other, size) == 0 &&
              memcmp(bytes, "GULLYPYR\1\0\0\0\3\0\0\0", 16) == 0);
    /* Chunk 2/2/1/3 is quadrant 3 of quadrant 2 of face 2. */
    float height;
    memcpy(&height, bytes + HEADER + (30 + 2 * 16 + 2 * 4 + 3) * TILE + 12 + 4 * (69 * 9 + 7), 4);
    cr_assert_eq(
        height, (float)waves_height(&waves, gully_chunk_direction((GullyChunk){2, 2, 1, 3}, 5, 7)));
    free(bytes);
    free(other);
    GullySource *source = gully_pyramid_open("one.pyramid", NULL);
    assert_seamless_and_bounded(source, 30);
    gully_source_destroy(source);
}

/* Flies to chunk 5/2/3/3, the file's last tile. */
static void assert_parent_is_drawn(const char *path, const char *fault) {
    GullySource *source = gully_pyramid_open(path, NULL);
    GullyLod *lod = gully_lod_create(source, NULL, NULL);
    const GullyVec3 spot = gully_chunk_direction((GullyChunk){5, 2, 3, 3}, 20, 20);
    const GullyLodView view = view_from(gully_scale(spot, 10600));
    const GullyLodFrame *frame = gully_lod_settle(lod, &view, 1);
    cr_assert_eq(frame->error_count, 1);
    const char *message = frame->errors[0].message;
    cr_assert(strstr(message, path) && strstr(message, "tile 5/2/3/3") && strstr(message, fault),
              "%s", message);
    cr_assert_eq(gully_lod_chunk_at(lod, spot)->chunk.level, 1);
    cr_assert_eq(gully_lod_chunk_at(lod, gully_chunk_direction((GullyChunk){5, 2, 1, 3}, 60, 20))
                     ->chunk.level,
                 2);
    cr_assert_eq(gully_lod_settle(lod, &view, 1)->error_count, 0);

    GullyError error;
    GullyHit hit;
    GullyCollider *collider = gully_collider_create(source, 0, NULL);
    cr_assert(!gully_collide_ground(collider, spot, &hit, &error) &&
              strstr(error.message, "5/2/3/3"));
    cr_assert(!gully_pyramid_verify(path, NULL, &error) && strstr(error.message, "5/2/3/3"));
    cr_assert(!gully_pyramid_read_terrain(path, NULL, &error) && strstr(error.message, "5/2/3/3"));
    gully_collider_destroy(collider);
    gully_lod_destroy(lod);
    gully_source_destroy(source);
}

Test(pyramid, a_damaged_or_missing_tile_is_named_and_its_parent_is_drawn) {
    write_waves("p.pyramid", 2, 1);
    const long last = HEADER + 125 * TILE;
    char *bytes = read_whole("p.pyramid", NULL);
    const char flipped = bytes[last + 5000] ^ 1;
    overwrite("p.pyramid", last + 5000, &flipped, 1);
    assert_parent_is_drawn("p.pyramid", "damaged");
    overwrite("p.pyramid", last, bytes + last - TILE, TILE);
    assert_parent_is_drawn("p.pyramid", "damaged");
    memset(bytes, 0, TILE);
    overwrite("p.pyramid", last, bytes, TILE);
    assert_parent_is_drawn("p.pyramid", "missing");
    cr_assert_eq(truncate("p.pyramid", last + 100), 0);
    assert_parent_is_drawn("p.pyramid", "missing");
    free(bytes);
}

Test(pyramid, every_damaged_or_short_header_is_refused) {
    write_waves("p.pyramid", 0, 1);
    char *bytes = read_whole("p.pyramid", NULL);
    GullyError error;
    for (int k = 0; k < HEADER; k++) {
        const char flipped = bytes[k] ^ 2;
        overwrite("p.pyramid", k, &flipped, 1);
        cr_assert_null(gully_pyramid_open("p.pyramid", &error));
        cr_assert(strstr(error.message, k < 8 ? "not a pyramid" : k < 12 ? "version" : "damaged"));
        overwrite("p.pyramid", k, bytes + k, 1);
    }
    for (int size = HEADER - 1; size >= 0; size--)
        cr_assert(truncate("p.pyramid", size) == 0 && !gully_pyramid_open("p.pyramid", NULL));
    cr_assert(!gully_pyramid_open("absent.pyramid", &error) &&
              strstr(error.message, "absent.pyramid"));
    free(bytes);
}

static bool stop_halfway(void *user, const char *stage, double done) {
    (void)user, (void)done;
    return strstr(stage, "coarse") == NULL;
}

Test(pyramid, a_cancelled_write_leaves_the_old_file_and_nothing_else) {
    write_text("p.pyramid", "old");
    GullySource *source = waves_source(&waves, 1);
    const GullyRun run = {.progress = stop_halfway};
    GullyError error;
    cr_assert(!gully_pyramid_write(source, "p.pyramid", &run, &error) &&
              error.status == GULLY_CANCELLED);
    cr_assert_str_eq(shell("ls -A | grep pyramid; cat p.pyramid")->out, "p.pyramid\nold");
    gully_source_destroy(source);
}
