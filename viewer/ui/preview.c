#include "viewer/ui/preview.h"
#include "viewer/sim/task.h"
#include "viewer/ui/widgets.h"
#include <stdio.h>
#include <string.h>

enum { PREVIEW_SIDE = 320 };

struct Preview {
    /* What the last task was asked for */
    GullyRecipe recipe;
    char noise[GULLY_NAME_SIZE];
    GullyPreviewColours colours;
    int32_t width, height;
    uint8_t rgb[3 * PREVIEW_SIDE * PREVIEW_SIDE];

    Task *task;
    GullyError error;
    GLuint texture;
    double aspect; /* of the texture; 0 while it is empty */
};

Preview *preview_create(GullyError *error) { return gully_allocate(1, sizeof(Preview), error); }

void preview_destroy(Preview *preview) {
    if (!preview) return;
    task_cancel(preview->task);
    task_finish(preview->task, NULL);
    glDeleteTextures(1, &preview->texture);
    gully_free(preview);
}

static bool paint(void *user, const GullyRun *run, GullyError *error) {
    Preview *preview = user;
    return gully_recipe_preview(&preview->recipe, preview->noise, preview->colours, preview->width,
                                preview->height, preview->rgb, run, error);
}

bool preview_busy(Preview *preview) {
    if (!preview->task) return false;
    if (!task_done(preview->task)) return true;
    preview->error.status = GULLY_OK;
    if (task_finish(preview->task, &preview->error)) {
        if (!preview->texture)
            preview->texture = texture_create(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
        glBindTexture(GL_TEXTURE_2D, preview->texture);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, preview->width, preview->height, 0, GL_RGB,
                     GL_UNSIGNED_BYTE, preview->rgb);
        preview->aspect = (double)preview->width / preview->height;
    }
    preview->task = NULL;
    return true;
}

static void start(Preview *preview, const Viewer *viewer, const char *noise,
                  GullyPreviewColours colours) {
    memcpy(&preview->recipe, viewer->recipe, sizeof preview->recipe);
    snprintf(preview->noise, sizeof preview->noise, "%s", noise);
    preview->colours = colours;
    const GullyNoiseSpace space = gully_recipe_space(&preview->recipe);
    const double aspect = space.radius > 0 ? 2 : gully_clamp(space.width / space.height, 0.5, 8);
    preview->width = (int32_t)(PREVIEW_SIDE * fmin(aspect, 1));
    preview->height = (int32_t)(PREVIEW_SIDE / fmax(aspect, 1));
    const GullyRun run = {.threads = 1, .isa = viewer->run.isa};
    preview->task = task_start(paint, preview, &run, &preview->error);
}

void preview_show(Preview *preview, const Viewer *viewer, const char *noise,
                  GullyPreviewColours colours) {
    const bool edited = DIFFER(preview->recipe, *viewer->recipe);
    if (!preview->task &&
        (edited || colours != preview->colours || strcmp(noise, preview->noise) != 0))
        start(preview, viewer, noise, colours);
    if (preview->error.status != GULLY_OK)
        ui_dim_text("%s", preview->error.message);
    else if (preview->aspect > 0)
        ui_image(preview->texture, preview->aspect);
}
