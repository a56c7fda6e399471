#include "viewer/journal.h"
#include "cli/input.h"
#include "io/files.h"
#include "viewer/ui/bridge.h"
#include <stdlib.h>
#include <string.h>

#define MEMORY_SECONDS 0.7 /* of the figures on screen */

/* sum = sum * keep + cost */
static void accumulate(FrameCost *sum, double keep, const FrameCost *cost) {
    sum->whole = sum->whole * keep + cost->whole;
    sum->simulate = sum->simulate * keep + cost->simulate;
    sum->prepare = sum->prepare * keep + cost->prepare;
    sum->upload = sum->upload * keep + cost->upload;
    sum->draw = sum->draw * keep + cost->draw;
    sum->steps = (uint64_t)((double)sum->steps * keep) + cost->steps;
    sum->tiles = (int64_t)((double)sum->tiles * keep) + cost->tiles;
    sum->triangles = (int64_t)((double)sum->triangles * keep) + cost->triangles;
}

void meter_end_frame(Meter *meter) {
    const FrameCost *cost = &meter->last;
    meter->milliseconds[meter->frames++ % GRAPH_FRAMES] = (float)(1000 * cost->whole);
    accumulate(meter->frames == 1 ? &meter->first : &meter->later, 1, cost);
    if (meter->frames > 1) meter->slowest = fmax(meter->slowest, cost->whole);
    accumulate(&meter->recent, exp(-cost->whole / MEMORY_SECONDS), cost);
}

static bool add_row(Journal *journal, const App *app, GullyError *error) {
    if (!journal->rows) {
        journal->rows = open_memstream(&journal->text, &journal->size);
        if (!journal->rows) return GULLY_FAIL(error, GULLY_NO_MEMORY, "no memory for the CSV");
        fputs("frame,scene,frame_ms,simulate_ms,prepare_ms,upload_ms,draw_ms,steps,tiles,triangles,"
              "renderer\n",
              journal->rows);
    }
    const FrameCost *cost = &app->meter.last;
    fprintf(journal->rows, "%lld,%s,%.4f,%.4f,%.4f,%.4f,%.4f,%llu,%lld,%lld,\"",
            (long long)app->meter.frames, app->scene->name, 1000 * cost->whole,
            1000 * cost->simulate, 1000 * cost->prepare, 1000 * cost->upload, 1000 * cost->draw,
            (unsigned long long)cost->steps, (long long)cost->tiles, (long long)cost->triangles);
    for (const char *c = app->window.renderer; *c; c++) fputc(*c == '"' ? '\'' : *c, journal->rows);
    fputs("\"\n", journal->rows);
    return true;
}

static void describe_planet(const Planet *planet, cJSON *state) {
    const Brief *brief = &planet->engine.brief;
    cJSON_AddBoolToObject(state, "busy", planet_busy(planet));
    cJSON_AddBoolToObject(state, "raining", planet_raining(planet));
    cJSON_AddBoolToObject(state, "full_speed", brief->full_speed);
    cJSON_AddNumberToObject(state, "drops", brief->live_drops);
    cJSON_AddNumberToObject(state, "drops_falling", planet->drops_shown.falling);
    cJSON_AddNumberToObject(state, "drops_flowing", planet->drops_shown.flowing);
    cJSON_AddNumberToObject(state, "steps", (double)planet->engine.ledger.steps);
    cJSON_AddNumberToObject(state, "eroded_m3", planet->engine.ledger.eroded);
    cJSON_AddStringToObject(state, "rule", brief->recipe.droplets.rule);
    cli_add_settings(state, &overlay_schema, &planet->overlays);
    if (!planet->model) return;
    const GullyTerrain *terrain = planet->model->terrain;
    cJSON_AddStringToObject(state, "shape", gully_shape_names[terrain->surface->shape]);
    cJSON_AddNumberToObject(state, "level", terrain->surface->level);
    cJSON_AddNumberToObject(state, "vertices", terrain->surface->vertex_count);
    cJSON_AddNumberToObject(state, "sea_level", terrain->sea_level);
    cli_add_hash(state, "hash", gully_hash(terrain->heights, terrain->surface->vertex_count));
}

static void describe_parts(const App *app, cJSON *object) {
    cJSON_AddStringToObject(object, "scene", app->scene->name);
    if (app->scene->describe && (app->scene->own_terrain || app->planet.model))
        app->scene->describe(app->scene_state, object);
    for (const Dressed *dressed = app->dressed; dressed->dressing; dressed++)
        if (dressed->state && dressed->dressing->describe)
            dressed->dressing->describe(dressed->state, object);
}

static bool write_state(const App *app, GullyError *error) {
    cJSON *state = cJSON_CreateObject();
    cJSON_AddNumberToObject(state, "frame", (double)app->meter.frames);
    cJSON_AddNumberToObject(state, "marks", app->marks);
    cJSON_AddNumberToObject(state, "width", app->window.width);
    cJSON_AddNumberToObject(state, "height", app->window.height);
    cJSON_AddBoolToObject(state, "captured", app->window.captured);
    cJSON_AddStringToObject(state, "note", app->note);
    describe_parts(app, state);
    describe_planet(&app->planet, state);
    cJSON *widgets = cJSON_AddObjectToObject(state, "widgets");
    size_t count = 0;
    const WidgetPlace *places = ui_places(&count);
    for (size_t k = 0; k < count; k++)
        cJSON_AddItemToObject(widgets, places[k].label, cJSON_CreateDoubleArray(places[k].box, 4));

    char *text = cJSON_PrintUnformatted(state);
    const bool written = text ? gully_file_write(app->options.state, text, strlen(text), error)
                              : GULLY_FAIL(error, GULLY_NO_MEMORY, "no memory for the state");
    cJSON_free(text);
    cJSON_Delete(state);
    return written;
}

bool journal_add(Journal *journal, App *app, GullyError *error) {
    return (!app->options.csv[0] || add_row(journal, app, error)) &&
           (!app->options.state[0] || write_state(app, error));
}

static void summarise(App *app) {
    const Meter *meter = &app->meter;
    FrameCost total = meter->first;
    accumulate(&total, 1, &meter->later);
    cJSON *result = cli_result(app->cli);
    describe_parts(app, result);
    if (app->viewer.terrain) cli_describe(app->cli, app->viewer.terrain);
    cJSON_AddStringToObject(result, "renderer", app->window.renderer);
    cJSON_AddNumberToObject(result, "frames", (double)app->meter.frames);
    cJSON_AddNumberToObject(result, "droplets", (double)app->planet.engine.ledger.droplets);
    cJSON_AddNumberToObject(result, "steps", (double)total.steps);
    cJSON_AddNumberToObject(result, "simulate_s", total.simulate);
    cJSON_AddNumberToObject(result, "prepare_s", total.prepare);
    cJSON_AddNumberToObject(result, "upload_s", total.upload);
    if (meter->frames < 2) return;
    cJSON_AddNumberToObject(result, "fps", (double)(meter->frames - 1) / meter->later.whole);
    cJSON_AddNumberToObject(result, "slowest_frame_ms", 1000 * meter->slowest);
}

bool journal_write(Journal *journal, App *app, GullyError *error) {
    if (app->options.frames > 0) summarise(app);
    if (!journal->rows) return true;
    if (fflush(journal->rows) != 0 || ferror(journal->rows))
        return GULLY_FAIL(error, GULLY_NO_MEMORY, "no memory for the CSV");
    return gully_file_write(app->options.csv, journal->text, journal->size, error);
}

void journal_close(Journal *journal) {
    if (journal->rows) fclose(journal->rows);
    free(journal->text);
}
