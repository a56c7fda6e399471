/* Desktops at 200% scale. */
#include "tests/viewer/screen.h"
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static void open_large_screen(void) { open_screen_of("1320x1200"); }

TestSuite(scale, .init = open_large_screen);

#define PLANET "--window 660,600 --level 4 "

/* Everything lies at twice its place at 100%, where the panel is 330 pixels wide. */
static void check_layout_and_input(void) {
    AWAIT(state_number("width") == 1320 && state_number("height") == 1200);
    AWAIT(widget("Descent") &&
          json_vector(cJSON_GetObjectItem(state(), "widgets"), "Descent").z > 600);
    cr_assert_float_eq(json_vector(cJSON_GetObjectItem(state(), "widgets"), "Descent").z, 2 * 318,
                       4);
    const Box globe = {820, 430, 1160, 770};
    AWAIT(share_on_screen(globe, is_dark) == 0 && share_on_screen(globe, is_green) > 0.1);

    const Hash first = shown_hash();
    const GullyVec3 focus = json_vector(state(), "focus");
    click("seed", 0.9);
    AWAIT(!state_flag("busy") && !state_is("hash", first.text));
    cr_assert_float_eq(json_vector(state(), "focus").x, focus.x, 1e-3,
                       "the click reached the scene");
    act("mousemove 700 600 mousedown 1 mousemove 900 600 mouseup 1");
    cr_assert_lt(gully_cross(focus, json_vector(state(), "focus")).z, 0);

    click("Files", 0.5);
    type_into("recipe", "mine.ini");
    click("Save recipe", 0.5);
    AWAIT(state_is("note", "Saved mine.ini"));
}

Test(scale, on_x11_the_window_grows_with_the_panel) {
    scale_screen(2);
    launch(PLANET);
    check_layout_and_input();
}

/* Before 3.4, GLFW is built for either X11 or Wayland. */
#ifdef GLFW_PLATFORM_WAYLAND
Test(scale, on_wayland_the_panel_takes_clicks) {
    start_compositor(660, 600, 2);
    launch(PLANET);
    check_layout_and_input();
}
#endif

Test(scale, a_screenshot_is_the_same_at_any_scale) {
    const char *view = "gully-view --json --window 300,200 --level 4 --no-controls --split";
    shell_json("%s --screenshot plain.png", view);
    scale_screen(2);
    shell_json("%s --screenshot scaled.png", view);
    cr_assert_eq(shell("cmp plain.png scaled.png")->status, 0);
}
