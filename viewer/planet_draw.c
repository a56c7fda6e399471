#include "viewer/app.h"
#include "viewer/ui/bridge.h"
#include "viewer/ui/widgets.h"
#include <stdio.h>
#include <string.h>

static bool has_cover(const Dressed *dressed) { return dressed->state && dressed->dressing->cover; }

/* The GLSL that has the ground's shader call each dressing's cover. */
static void write_covers(const App *app, char *text, size_t size) {
    char calls[256] = "";
    text[0] = '\0';
    for (const Dressed *dressed = app->dressed; dressed->dressing; dressed++) {
        if (!has_cover(dressed)) continue;
        const char *name = dressed->dressing->name;
        snprintf(text + strlen(text), size - strlen(text),
                 "#include \"geometry.glsl\"\n#ifdef FRAGMENT\n#include \"%s\"\n"
                 "uniform bool u_%s_covers;\n#endif\n",
                 dressed->dressing->cover, name);
        snprintf(calls + strlen(calls), sizeof calls - strlen(calls),
                 "if (u_%s_covers) %s_cover(ground);", name, name);
    }
    if (calls[0])
        snprintf(text + strlen(text), size - strlen(text), "#define COVER(ground) %s\n", calls);
}

static void bind_covers(void *user, GLuint program) {
    App *app = user;
    for (const Dressed *dressed = app->dressed; dressed->dressing; dressed++) {
        if (!has_cover(dressed)) continue;
        const Dressing *dressing = dressed->dressing;
        char name[2 * GULLY_NAME_SIZE];
        snprintf(name, sizeof name, "u_%s_covers", dressing->name);
        program_int(program, name,
                    !dressing->bind || dressing->bind(dressed->state, &app->viewer, program));
    }
}

/* Draws the ground between two columns of the frame. */
static void draw_ground(Planet *planet, Viewer *viewer, const Paint *paint, GullyVec3 centre,
                        double reach, int32_t left, int32_t right) {
    Stage *stage = &viewer->stage;
    GullyError error;
    bool drawn = !viewer->look.shadows || painter_cast_shadows(planet->painter, planet->model,
                                                               stage, paint, centre, reach, &error);
    glScissor(left, 0, right - left, stage->camera.height);
    glEnable(GL_SCISSOR_TEST);
    drawn = drawn && painter_draw(planet->painter, planet->model, stage, paint, &error);
    if (!drawn) viewer_report(viewer, &error);
    glDisable(GL_SCISSOR_TEST);
}

static void mark_split(double column, double height) {
    ui_mark_line(column, 0, column, height);
    ui_mark_text(column - 2.8 * ui_em(), 1.5 * ui_em(), "Before", false);
    ui_mark_text(column + 2.4 * ui_em(), 1.5 * ui_em(), "After", false);
}

void planet_draw(Planet *planet, Viewer *viewer, GullyVec3 centre, double reach) {
    App *app = viewer->app;
    const Overlays *overlays = &planet->overlays;
    const Camera *camera = &viewer->stage.camera;
    char covers[768];
    write_covers(app, covers, sizeof covers);
    Paint paint = {.triangle = viewer->look.triangle,
                   .waters = overlays->rivers,
                   .wireframe = overlays->wireframe,
                   .borders = overlays->borders,
                   .tint = planet->tint,
                   .cover = covers,
                   .hook = bind_covers,
                   .user = app};

    int32_t left = (int32_t)app_panel_width(app);
    if (overlays->split && planet->model->before) {
        const int32_t middle = left + (int32_t)(overlays->split_at * (camera->width - left));
        Paint before = paint;
        before.before = true;
        draw_ground(planet, viewer, &before, centre, reach, left, middle);
        mark_split(middle, camera->height);
        left = middle;
    }
    draw_ground(planet, viewer, &paint, centre, reach, left, camera->width);

    const Floor floor = model_floor(planet->model);
    for (const Dressed *dressed = app->dressed; dressed->dressing; dressed++)
        if (dressed->state && dressed->dressing->draw)
            dressed->dressing->draw(dressed->state, viewer, &floor);
    stage_draw_sky(&viewer->stage);

    planet->drops_shown = (DropCount){0};
    if (!planet->engine.shower) return;
    glScissor(left, 0, camera->width - left, camera->height);
    glEnable(GL_SCISSOR_TEST);
    planet->drops_shown =
        drops_draw(planet->drops, planet->trails, planet->rain_clock, &viewer->stage);
    glDisable(GL_SCISSOR_TEST);
}
