/* Draws a model's ground and water, with overlays. */
#ifndef VIEWER_GFX_PAINTER_H
#define VIEWER_GFX_PAINTER_H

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
typedef void PaintHook(void *user, GLuint program);

typedef struct Paint {
    double triangle; /* as in Look */
    bool before;     /* draws the heights from before erosion */
    bool waters, wireframe, borders;
    Tint tint;
    const char *cover; /* GLSL that defines COVER(ground), or NULL */
    PaintHook *hook;
    void *user;
} Paint;

typedef struct Painter Painter;

/* For a `software` renderer it builds leaner shaders, and more of them. */
Painter *painter_create(bool software, GullyError *error);
void painter_destroy(Painter *painter);

/* Draws the ground into the stage's shadow map, within `reach` of `centre`. */
bool painter_cast_shadows(Painter *painter, Model *model, Stage *stage, const Paint *paint,
                          GullyVec3 centre, double reach, GullyError *error);
bool painter_draw(Painter *painter, Model *model, const Stage *stage, const Paint *paint,
                  GullyError *error);
/* The triangles drawn since it was last asked. */
int64_t painter_take_triangles(Painter *painter);

#endif
