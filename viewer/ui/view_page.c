#include "viewer/ui/panel.h"
#include "viewer/ui/widgets.h"
#include <stdio.h>
#include <string.h>

/* The terrain's layers, and those that can be derived from it. */
static void choose_layer(Overlays *overlays, const GullyTerrain *terrain) {
    const char *names[2 * GULLY_MAX_LAYERS] = {"(none)"};
    int32_t count = 1, index = 0;
    for (int32_t k = 0; k < terrain->layer_count; k++) names[count++] = terrain->layers[k].name;
    for (const char *const *name = gully_hydrology_layer_names; *name; name++)
        if (!gully_terrain_layer(terrain, *name)) names[count++] = *name;
    for (int32_t k = 1; k < count; k++)
        if (strcmp(names[k], overlays->layer) == 0) index = k;
    if (!ui_choice("layer", &index, names)) return;
    snprintf(overlays->layer, sizeof overlays->layer, "%s", index ? names[index] : "");
    overlays->change = false;
}

void page_view(App *app) {
    Planet *planet = &app->planet;
    const Overlays usual_overlays = overlays_defaults();
    planet->rivers_chosen |=
        ui_fields(&overlay_schema, &planet->overlays, &usual_overlays, "rivers");
    ui_fields(&overlay_schema, &planet->overlays, &usual_overlays,
              planet->overlays.split ? "-rivers layer" : "-rivers layer split-at");
    if (app->viewer.terrain) choose_layer(&planet->overlays, app->viewer.terrain);
    for (Dressed *dressed = app->dressed; dressed->dressing; dressed++) {
        bool on = dressed->state != NULL;
        if (ui_checkbox(dressed->dressing->name, &on)) app_dress(app, dressed, on);
        ui_tip(dressed->dressing->title);
    }

    const Look usual_look = look_defaults();
    if (ui_section("Light and detail", true))
        ui_fields(&look_schema, &app->viewer.look, &usual_look, NULL);
    for (const Dressed *dressed = app->dressed; dressed->dressing; dressed++)
        if (dressed->state && dressed->dressing->panel &&
            ui_section(dressed->dressing->title, true))
            dressed->dressing->panel(dressed->state, &app->viewer);
    ui_dim_text("%s", app->window.renderer);
}
