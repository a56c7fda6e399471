/* What floats over the scene: the frame-time graph, the legend, notes, progress and the keys. */
#include "viewer/tint.h"
#include "viewer/ui/bridge.h"
#include "viewer/ui/panel.h"
#include "viewer/ui/widgets.h"
#include <stdio.h>

#define CARD_EMS 17.0
#define MARGIN_EMS 0.7

#define PLANET_KEYS "|R: rain|E: erode|B: before and after|C: change|Backspace: reset"
#define COMMON_KEYS "|1-4: scenes|H: hide controls|Esc: quit"

static void show_speed(App *app) {
    const FrameStats *frame_stats = &app->frame_stats;
    const FrameCost *recent = &frame_stats->recent;
    const int32_t count =
        (int32_t)(frame_stats->frames < GRAPH_FRAMES ? frame_stats->frames : GRAPH_FRAMES);
    double sum = 0;
    for (int32_t k = 0; k < count; k++) sum += (double)frame_stats->milliseconds[k];
    const double mean = count ? sum / count : 0;
    if (count)
        ui_text("%.1f ms a frame, %.0f FPS", mean, 1000 / mean);
    else
        ui_text("The first frame");
    ui_graph("", frame_stats->milliseconds, GRAPH_FRAMES,
             (int32_t)(frame_stats->frames % GRAPH_FRAMES), 3 * mean);
    if (!app->planet.engine.rain || recent->simulate <= 0) return;
    const double steps = (double)recent->steps;
    ui_value("steps/s", "%.3g million", steps / recent->whole / 1e6);
    ui_value("in the kernel", "%.3g million", steps / recent->simulate / 1e6);
}

static void show_progress(const Engine *engine) {
    static const char *const doings[JOB_NONE + 1] = {[JOB_SAVE] = "Saving",
                                                     [JOB_BUILD] = "Making the terrain",
                                                     [JOB_ERODE] = "Eroding",
                                                     [JOB_REFRESH] = "Finding the water"};
    if (doings[engine->job]) ui_progress(engine_progress(engine), doings[engine->job]);
}

static void show_note(const App *app, double left, double right) {
    ui_begin_card("note", (left + right) / 2, 0.3 * app->window.height, 0.5, 0.5,
                  fmin(30 * ui_em(), right - left));
    ui_text("%s%s", app->note_is_error ? "Error: " : "", app->note);
    ui_end_window();
}

void panel_show_cards(App *app) {
    const Planet *planet = &app->planet;
    const double margin = MARGIN_EMS * ui_em(), left = app_panel_width(app) + margin;
    const double right = app->window.width - margin, bottom = app->window.height - margin;
    const bool shared = !app->scene->own_terrain, tinted = shared && planet->tint.kind != TINT_NONE;
    if (app->options.controls || tinted) {
        ui_begin_card("speed", right, margin, 1, 0, fmin(CARD_EMS * ui_em(), right - left));
        if (app->options.controls) {
            show_speed(app);
            show_progress(&planet->engine);
        }
        if (tinted) tint_legend(&planet->tint, &planet->overlays);
        ui_end_window();
    }
    if (app->note[0] && app->options.frames == 0) show_note(app, left, right);
    if (!app->options.controls) return;
    char keys[512];
    snprintf(keys, sizeof keys, "%s%s%s", app->scene->controls, shared ? PLANET_KEYS : "",
             COMMON_KEYS);
    ui_begin_card("keys", (left + right) / 2, bottom, 0.5, 1, 0);
    if (shared && planet->model && planet->engine.ledger.eroded == 0 && !planet_raining(planet) &&
        !planet_busy(planet))
        ui_keys("Press E: to carve valleys and rivers,|or R: to let it rain.",
                right - left - 2 * ui_em());
    ui_keys(keys, right - left - 2 * ui_em());
    ui_end_window();
}
