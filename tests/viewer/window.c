/* A real window under Xvfb, driven by xdotool. */
#include "tests/viewer/screen.h"
#include <stdio.h>
#include <string.h>

TestSuite(window, .init = open_screen);

#define WINDOW "--window 660,600 "

/* The panel is 330 pixels wide, so the planet is centred on (495, 300), clear of the cards. */
static const Box globe = {410, 215, 580, 385};
static const Box left_half = {410, 215, 490, 385}, right_half = {500, 215, 580, 385};

/* Compares the screen with an earlier picture of it. */
static double changed_since(const GullyPicture *earlier, Box box) {
    GullyPicture *now = grab_screen();
    const double share = share_changed(earlier, now, box, 3);
    gully_picture_destroy(now);
    return share;
}

Test(window, turns_zooms_resizes_and_quits) {
    launch(WINDOW "--level 5");
    AWAIT(share_on_screen(globe, is_green) > 0.1 && share_on_screen(globe, is_blue) > 0.02);
    GullyPicture *first = grab_screen();
    const GullyVec3 focus = json_vector(state(), "focus");

    /* A drag on the panel is not the scene's. */
    act("mousemove 5 300 mousedown 1 mousemove 200 320 mouseup 1");
    cr_assert_eq(gully_longitude(json_vector(state(), "focus")), gully_longitude(focus));
    /* Dragging the ground to the right brings the west into view. */
    act("mousemove 450 300 mousedown 1 mousemove 550 300 mouseup 1");
    cr_assert_lt(gully_cross(focus, json_vector(state(), "focus")).z, 0);
    AWAIT(changed_since(first, globe) > 0.5);
    gully_picture_destroy(first);

    const double distance = state_number("distance");
    act("click --repeat 9 --delay 0 5");
    AWAIT(state_number("distance") > 3.5 * distance);
    AWAIT(share_on_screen(globe, is_dark) > 0.5);

    act("search --name Gully windowsize 780 500");
    AWAIT(state_number("width") == 780 && state_number("height") == 500);
    AWAIT(share_on_screen((Box){545, 240, 565, 260}, is_dark) == 0);
    shell("xdotool key Escape");
    cr_assert_eq(await_exit(), 0);
}

Test(window, sliders_make_a_planet_that_the_command_line_repeats) {
    launch(WINDOW "--level 5");
    const Hash first = shown_hash();
    click("seed", 0.4);
    AWAIT(!state_flag("busy") && !state_is("hash", first.text));
    click("shape", 0.5);
    click("icosa", 0.5);
    AWAIT(state_is("shape", "icosa") && !state_flag("busy"));

    const Hash seeded = shown_hash();
    click("Noise", 0.5);
    click("image", 0.5);
    const GullyVec3 preview = json_vector(cJSON_GetObjectItem(state(), "widgets"), "image");
    const Box map = {preview.x, preview.y, preview.z, preview.y + 100};
    AWAIT(share_on_screen(map, is_blue) > 0.1 && share_on_screen(map, is_green) > 0.05);
    GullyPicture *before = grab_screen();
    click("persistence", 0.45);
    AWAIT(!state_flag("busy") && !state_is("hash", seeded.text));
    AWAIT(changed_since(before, map) > 0.2);
    gully_picture_destroy(before);

    click("Files", 0.5);
    type_into("recipe", "mine.ini"); /* these letters are also the keys for eroding and more */
    click("Save recipe", 0.5);
    AWAIT(state_is("note", "Saved mine.ini"));
    cr_assert_eq(state_number("steps"), 0);
    cr_assert_str_eq(json_text(shell_json("gully generate mine.ini -o same.gully --json"), "hash"),
                     shown_hash().text);
}

Test(window, rain_erodes_and_what_it_did_stays_until_a_reset) {
    launch(WINDOW "--level 5");
    const Hash dry = shown_hash();
    GullyPicture *before = grab_screen();
    act("key r");
    AWAIT(state_number("drops_falling") > 0 && state_number("drops_flowing") > 0);
    click("live drops", 0.99);
    AWAIT(state_flag("full_speed") && state_number("steps") > 1e5);
    act("key r");
    AWAIT(!state_flag("raining") && !state_flag("busy"));
    const Hash wet = shown_hash();
    cr_assert_str_neq(wet.text, dry.text);

    act("key b");
    AWAIT(changed_since(before, left_half) < 0.01 && changed_since(before, right_half) > 0.1);
    act("key b");

    /* Neither quitting nor saving loses work without a second asking. */
    act("key Escape");
    cr_assert(note_says("not saved"));
    write_text("planet.gully", "precious");
    click("Files", 0.5);
    click("Save terrain", 0.5);
    cr_assert(note_says("already there"));
    cr_assert_str_eq(shell("cat planet.gully")->out, "precious");
    click("Save terrain", 0.5);
    AWAIT(state_is("note", "Saved planet.gully"));
    cr_assert_str_eq(json_text(shell_json("gully info planet.gully --json"), "hash"), wet.text);

    act("key BackSpace");
    AWAIT(state_is("hash", dry.text) && changed_since(before, (Box){410, 250, 580, 385}) == 0);
    gully_picture_destroy(before);
    shell("xdotool key Escape");
    cr_assert_eq(await_exit(), 0);
}

Test(window, stays_alive_through_an_erosion_that_would_take_hours) {
    launch(WINDOW
           "--level 5 --process droplets --kernel naive --rain 1000 --threads 1 --no-rivers");
    const GullyVec3 focus = json_vector(state(), "focus");
    act("key e");
    act("mousemove 450 300 mousedown 1 mousemove 550 300 mouseup 1");
    cr_assert(state_flag("busy"));
    cr_assert_neq(json_vector(state(), "focus").x, focus.x);
    click("Erode", 0.5);
    AWAIT(!state_flag("busy"));
}

Test(window, walks_looks_and_jumps_in_the_rain) {
    launch("--window 320,240 --no-controls --level 5 --scene walk --look-at 89.99,0 --drops 5000");
    const GullyVec3 start = json_vector(state(), "feet");
    act("mousemove 160 120 keydown w");
    AWAIT(state_number("travelled") > state_number("stature"));
    act("keyup w");
    const GullyVec3 end = json_vector(state(), "feet");
    cr_assert_lt(start.x * end.x, 0, "the pole was not crossed");

    act("keydown space");
    AWAIT(state_number("clearance") > 0.1 * state_number("stature"));
    act("keyup space");
    AWAIT(state_flag("grounded") && state_number("steps") > 0);
    cr_assert_float_eq(state_number("clearance"), 0, 1e-6);

    act("click 1");
    AWAIT(state_flag("captured"));
    const GullyVec3 heading = json_vector(state(), "heading");
    const double pitch = state_number("pitch");
    act("mousemove_relative -- 60 -50");
    AWAIT(state_number("pitch") > pitch);
    cr_assert_lt(gully_dot(gully_cross(heading, json_vector(state(), "heading")), end), 0,
                 "the head did not turn right");
    act("key Escape");
    AWAIT(!state_flag("captured"));
}

Test(window, a_bad_file_or_a_moved_sea_keeps_the_erosion) {
    launch(WINDOW "--level 5 --erode --no-rivers");
    const Hash eroded = shown_hash();
    cr_assert_gt(state_number("eroded_m3"), 0);
    click("Files", 0.5);
    type_into("file", "absent.tif");
    click("Open", 0.5);
    click("Open", 0.5);
    AWAIT(note_says("absent.tif"));
    click("Land", 0.5);
    click("sea-level", 0.95);
    AWAIT(state_number("sea_level") > 0 &&
          share_on_screen((Box){410, 250, 580, 385}, is_blue) > 0.8);
    cr_assert_str_eq(shown_hash().text, eroded.text);
}

static GullyVec3 mean_colour(const GullyPicture *picture, const cJSON *planet) {
    const int reach = json_number(planet, "pixels") * 0.6, side = 2 * reach + 1;
    GullyVec3 sum = {0};
    for (int k = 0; k < side * side; k++) {
        const int column = json_number(planet, "column") - reach + k % side;
        const int row = (int)json_number(planet, "row") - reach + k / side;
        const uint8_t *rgb = &picture->rgb[3 * (row * picture->width + column)];
        sum = gully_add(sum, gully_vec3(rgb[0], rgb[1], rgb[2]));
    }
    return gully_scale(sum, 1.0 / side / side);
}

Test(window, a_click_visits_one_of_the_systems_planets) {
    launch("--window 480,360 --no-controls --scene system");
    AWAIT(cJSON_GetArraySize(cJSON_GetObjectItem(state(), "planets")) >= 5);
    act("mousemove 2 2");
    GullyPicture *screen = grab_screen();
    GullyVec3 colours[16];
    int distinct = 0;
    const cJSON *planet, *chosen = NULL;
    cJSON_ArrayForEach(planet, cJSON_GetObjectItem(state(), "planets")) {
        colours[distinct] = mean_colour(screen, planet);
        bool fresh = gully_length(colours[distinct]) > 60;
        for (int k = 0; k < distinct; k++)
            fresh &= gully_length(gully_sub(colours[k], colours[distinct])) > 30;
        distinct += fresh;
        if (strcmp(json_text(planet, "name"), "particle-prince") == 0) chosen = planet;
    }
    gully_picture_destroy(screen);
    cr_assert_geq(distinct, 5);

    act("mousemove %.0f %.0f click 1", json_number(chosen, "column"), json_number(chosen, "row"));
    AWAIT(state_is("scene", "orbit") && state_number("vertices") > 0);
    cr_assert_str_eq(
        json_text(shell_json("gully generate particle-prince -o p.gully --json"), "hash"),
        shown_hash().text);
}
