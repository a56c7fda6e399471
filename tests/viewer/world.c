/* The world decoration, in scripted runs. */
#include "tests/viewer/screen.h"
#include <gully/io.h>

TestSuite(world_view, .init = open_screen);

#define VIEW                                                                                       \
    "gully-view --json --window 200,200 --no-controls --no-shadows --triangle 10 --show world "

static const cJSON *look(const char *arguments, GullyPicture **picture) {
    const cJSON *result = shell_json(VIEW "--screenshot view.png %s", arguments);
    *picture = read_picture("view.png");
    const cJSON *world = cJSON_GetObjectItem(result, "world");
    cr_assert(cJSON_IsTrue(cJSON_GetObjectItem(world, "ready")));
    return world;
}

static bool is_sandy(const uint8_t rgb[3]) {
    return rgb[0] > rgb[1] && rgb[1] > rgb[2] + 15 && rgb[0] > 130;
}

Test(world_view, earth_shows_the_sahara_as_sand_and_the_congo_as_forest) {
    GullyPicture *picture;
    const cJSON *world = look(
        SOURCE_DIR
        "/data/earth_etopo20.tif --shape cube --level 6 --look-at 11,18 --distance 0.9 --tilt 0",
        &picture);
    cr_expect_gt(json_number(world, "settlements"), 10);
    cr_expect_gt(share_that(picture, (Box){80, 35, 120, 60}, is_sandy), 0.7);
    cr_expect_gt(share_that(picture, (Box){90, 140, 130, 160}, is_green), 0.7);
    gully_picture_destroy(picture);
}

Test(world_view, a_walker_sees_grass_and_trees_that_simplify_with_distance) {
    GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 6, 1);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) terrain->heights[v] /= 20;
    cr_assert(gully_terrain_write(terrain, "plain.gully", NULL, NULL, NULL, NULL));
    gully_terrain_destroy(terrain);

    GullyPicture *wooded, *bare;
    const cJSON *world = look("plain.gully --scene walk --set regions.theme=wild --set "
                              "water.lakes=no --set cover.trees=0.3",
                              &wooded);
    cr_expect(json_number(world, "tree") > 1000 && json_number(world, "detail") > 1000);
    const cJSON *levels = cJSON_GetObjectItem(world, "by_model_level");
    cr_expect(levels->child->valuedouble > 0 &&
              cJSON_GetArrayItem(levels, 2)->valuedouble > levels->child->valuedouble);
    world = look("plain.gully --scene walk --set regions.theme=wild --set water.lakes=no --set "
                 "cover.trees=0 --set cover.detail=0",
                 &bare);
    cr_expect_eq(json_number(world, "triangles"), 0);
    cr_expect_gt(share_changed(wooded, bare, (Box){0, 0, 200, 200}, 12), 0.05);
    gully_picture_destroy(wooded);
    gully_picture_destroy(bare);
}

static bool world_ready(void) {
    return cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetObjectItem(state(), "world"), "ready"));
}

static double changed_since(const GullyPicture *earlier) {
    GullyPicture *now = grab_screen();
    const double share = share_changed(earlier, now, (Box){400, 255, 490, 345}, 10);
    gully_picture_destroy(now);
    return share;
}

Test(world_view, a_checkbox_adds_the_world_and_the_panel_shows_its_biomes) {
    launch("--window 560,600 --level 4 --no-shadows --triangle 10 --atmosphere 0");
    GullyPicture *bare = grab_screen();
    click("View", 0.5);
    click("world", 0.1);
    AWAIT(world_ready() && changed_since(bare) > 0.1);
    GullyPicture *natural = grab_screen();
    click("ground", 0.5);
    click("biomes", 0.5);
    AWAIT(changed_since(natural) > 0.1);
    click("world", 0.1);
    AWAIT(!world_ready() && changed_since(bare) < 0.02);
    shell("xdotool key Escape");
    cr_assert_eq(await_exit(), 0);
    gully_picture_destroy(bare);
    gully_picture_destroy(natural);
}
