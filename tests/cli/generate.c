#include "tests/support/support.h"
#include <gully/io.h>
#include <string.h>

TestSuite(generate, .init = enter_scratch_folder);

static uint64_t hash_from(const char *arguments) {
    const cJSON *result = shell_json("gully generate %s --threads 1 --json -o a.gully", arguments);
    return strtoull(json_text(result, "hash"), NULL, 16);
}

Test(generate, options_override_the_recipe_and_a_saved_one_gives_the_same_terrain) {
    const cJSON *result =
        shell_json("gully generate moon --shape octa --level 3 --relief 5 --json -o a.gully");
    cr_expect_eq(json_number(result, "triangles"), 512);
    cr_expect_eq(json_number(result, "radius"), 17000);
    cr_expect_eq(json_number(result, "relief"), 5);
    cr_expect_lt(json_number(result, "max"), 10);
    const uint64_t edited = hash_from("moon --level 3 --set crust.octaves=2 --save-recipe m.ini");
    cr_expect_eq(hash_from("m.ini"), edited);
    cr_expect_neq(hash_from("moon --level 3"), edited);
    cr_expect_neq(hash_from("m.ini --seed 2"), edited);
}

Test(generate, a_tile_is_part_of_the_map) {
    hash_from("--shape plane --level 5");
    GullyTerrain *map = gully_terrain_read("a.gully", NULL, NULL, NULL, NULL);
    hash_from("--shape plane --level 5 --size 10,8 --offset -3,20");
    GullyTerrain *tile = gully_terrain_read("a.gully", NULL, NULL, NULL, NULL);
    cr_assert(map && tile && tile->surface->vertex_count == 80);
    for (int j = 0; j < 8; j++)
        cr_expect_arr_eq(tile->heights + j * 10 + 3, map->heights + (20 + j) * 33,
                         7 * sizeof(float));
    gully_terrain_destroy(map);
    gully_terrain_destroy(tile);
}

Test(generate, previews_a_named_noise) {
    cr_assert_eq(shell("gully generate --noise belts --preview grey --width 40 -o p.png")->status,
                 0);
    GullyTerrain *picture = gully_map_read("p.png", GULLY_MAP_SHARE, NULL, NULL);
    cr_assert(picture && picture->surface->columns == 40 && picture->surface->rows == 20);
    const GullySummary summary = gully_summarise(picture->surface, picture->heights);
    cr_expect(summary.min == 0 && summary.max == 1);
    gully_terrain_destroy(picture);
}

Test(generate, previews_a_wrapping_map_as_it_is_made) {
    cr_assert_eq(shell("for how in '--preview grey -o p.png' '-o m.tif'; do gully generate alpine "
                       "--level 5 --border wrap $how; done")
                     ->status,
                 0);
    GullyTerrain *picture = gully_map_read("p.png", GULLY_MAP_SHARE, NULL, NULL),
                 *map = gully_map_read("m.tif", GULLY_MAP_AMOUNT, NULL, NULL);
    cr_expect_gt(gully_agreement(map->surface, map->heights, picture->heights).correlation, 0.999);
    gully_terrain_destroy(picture);
    gully_terrain_destroy(map);
}

Test(generate, a_mistake_gets_one_line_and_leaves_the_old_output) {
    static const struct {
        const char *command, *cause;
        int status;
    } cases[] = {
        {"gully generate bad.ini", "bad.ini:2: unknown key 'levle'", 1},
        {"gully generate --noise hils", "did you mean 'hills'", 2},
        {"gully generate --set hills.octave=3", "did you mean 'octaves'", 2},
        {"gully generate --set octaves", "NOISE.KEY=VALUE", 2},
        {"gully generate --preview grey", "--preview writes a .png", 2},
        {"gully generate --shape plane --size 1000000,1000000", "memory", 1},
        {"gully generate parcels --shape cube", "parcels need a plane", 2},
        {"gully generate --save-recipe none/r.ini", "none/r.ini", 1},
    };
    write_text("bad.ini", "[terrain]\nlevle = 3\n");
    write_text("old.gully", "old");
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const Outcome *outcome = shell("%s -o old.gully", cases[k].command);
        cr_expect_eq(outcome->status, cases[k].status, "%s", cases[k].command);
        cr_expect(strstr(outcome->err, cases[k].cause), "%s", outcome->err);
        cr_expect_eq(strchr(outcome->err, '\n'), strrchr(outcome->err, '\n'));
    }
    cr_expect_str_eq(shell("cat old.gully")->out, "old");
}
