#include "io/path.h"
#include "viewer/ui/panel.h"
#include "viewer/ui/widgets.h"
#include "viewer/unsaved.h"
#include <string.h>
#include <unistd.h>

static bool may_write(App *app, const char *path) {
    return access(path, F_OK) != 0 ||
           confirm(app, "%s is already there. Click again to replace it.", path);
}

static void save_recipe(App *app, const char *path) {
    GullyError error;
    if (gully_recipe_save(path, app->viewer.recipe, &error)) {
        planet_note_recipe_saved(&app->planet);
        viewer_note(&app->viewer, "Saved %s", path);
    } else {
        viewer_report(&app->viewer, &error);
    }
}

static void open_file(App *app, const char *path) {
    const bool is_recipe = gully_has_extension(path, ".ini");
    if (!may_discard(app, is_recipe ? WORK_ALL : WORK_TERRAIN, "Click again to open the file."))
        return;
    GullyError error;
    if (!is_recipe)
        planet_visit(&app->planet, &app->viewer, NULL, path);
    else if (gully_recipe_load_in(app->viewer.recipe->registry, path, app->viewer.recipe, &error))
        planet_visit(&app->planet, &app->viewer, app->viewer.recipe, NULL);
    else
        viewer_report(&app->viewer, &error);
}

void page_files(App *app) {
    Panel *panel = app->panel;
    ui_text_box("terrain", panel->terrain_path, sizeof panel->terrain_path);
    ui_tip("The extension picks the format: .gully keeps everything; .tif, .png, .exr and .r16 "
           "hold the heights; .glb, .obj and .ply are meshes.");
    ui_begin_disabled(planet_saving(&app->planet));
    if (ui_button("Save terrain", 1, false) && may_write(app, panel->terrain_path)) {
        memcpy(app->planet.engine.config.save_path, panel->terrain_path, GULLY_PATH_SIZE);
        planet_request(&app->planet, JOB_SAVE);
    }
    ui_end_disabled();
    ui_separator();
    ui_text_box("recipe", panel->recipe_path, sizeof panel->recipe_path);
    if (ui_button("Save recipe", 1, false) && may_write(app, panel->recipe_path))
        save_recipe(app, panel->recipe_path);
    ui_dim_text("'gully generate' makes the same terrain from the recipe, and 'gully erode "
                "--recipe' does what Erode does. Rain is kept only by saving the terrain.");
    ui_separator();
    ui_text_box("file", panel->open_path, sizeof panel->open_path);
    ui_tip("A terrain in any format that Gully reads, or a recipe.");
    if (ui_button("Open", 1, false) && panel->open_path[0]) open_file(app, panel->open_path);
}
