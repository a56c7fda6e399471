/* Draws a model's ground and water, with overlays. */
#ifndef VIEWER_GFX_RENDERER_H
#define VIEWER_GFX_RENDERER_H

#include "viewer/gfx/model.h"

enum { RAMP_STOPS = 7 };

typedef enum TintKind { TINT_NONE, TINT_CHANGE, TINT_LAYER } TintKind;
typedef enum TintScale { SCALE_LINEAR, SCALE_LOGARITHMIC, SCALE_LABELS } TintScale;

/* Colours by value, in place of the ground's own. */
typedef struct Tint {
    TintKind kind;
    TintScale scale;
    double low, high;
    const float (*ramp)[3]; /* RAMP_STOPS colours in sRGB */
} Tint;

/* Adds to a program's uniforms, just before it draws. */
typedef void DrawHook(void *user, GLuint program);

typedef struct DrawOptions {
    double triangle; /* as in Appearance */
    bool before;     /* draws the heights from before erosion */
    bool waters, wireframe, borders;
    Tint tint;
    const char *cover; /* GLSL that defines COVER(ground), or NULL */
    DrawHook *hook;
    void *user;
} DrawOptions;

typedef struct Renderer Renderer;

/* For a `software` renderer it builds leaner shaders, and more of them. */
Renderer *renderer_create(bool software, GullyError *error);
void renderer_destroy(Renderer *renderer);

/* Draws the ground into the view's shadow map, within `reach` of `centre`. */
bool renderer_cast_shadows(Renderer *renderer, Model *model, View *view, const DrawOptions *options,
                           GullyVec3 centre, double reach, GullyError *error);
bool renderer_draw(Renderer *renderer, Model *model, const View *view, const DrawOptions *options,
                   GullyError *error);
/* The triangles drawn since it was last asked. */
int64_t renderer_take_triangles(Renderer *renderer);

#endif
