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
    for (DecorationSlot *slot = app->decorations; slot->decoration; slot++) {
        bool on = slot->state != NULL;
        if (ui_checkbox(slot->decoration->name, &on)) app_set_decoration(app, slot, on);
        ui_tip(slot->decoration->title);
    }

    const Appearance usual_appearance = appearance_defaults();
    if (ui_section("Light and detail", true))
        ui_fields(&appearance_schema, &app->viewer.appearance, &usual_appearance, NULL);
    for (const DecorationSlot *slot = app->decorations; slot->decoration; slot++)
        if (slot->state && slot->decoration->panel && ui_section(slot->decoration->title, true))
            slot->decoration->panel(slot->state, &app->viewer);
    ui_dim_text("%s", app->window.renderer);
}
