/* The camera, the sun and the planet's air and colours, as every shader sees them through
 * viewer/shaders/view.glsl and light.glsl. The planet is centred on the origin. */
#ifndef VIEWER_GFX_VIEW_H
#define VIEWER_GFX_VIEW_H

#include "viewer/gfx/camera.h"
#include "viewer/gfx/program.h"
#include <gully/masks.h>
#include <gully/picture.h>

/* The user's choices of appearance. */
typedef struct Appearance {
    double sun_azimuth, sun_elevation; /* degrees: clockwise from ahead, and above the ground */
    double atmosphere;                 /* multiplies the palette's air */
    double exaggeration;               /* of heights; 0 chooses from the terrain */
    double triangle;                   /* pixels along a triangle's side, at most */
    bool shadows;
} Appearance;

Appearance appearance_defaults(void);
extern const GullySchema appearance_schema;

typedef struct View {
    Camera camera;
    GullyVec3 sun; /* the unit vector towards it */
    double radius; /* 0 if flat */
    double extent; /* a flat terrain's longer side */
    GullyTinting tinting;
    GullySnowLine snow; /* unless the palette has its own */
    double cell;        /* metres between heights; shading invents only what is finer */
    double z_scale;     /* a height h is drawn at shore + (h - shore) * z_scale */
    double atmosphere;  /* as in Appearance */
    double outdoors;    /* over a flat terrain: 1 gives a sky and haze, 0 a plain backdrop */
    /* The viewer sets these each frame. */
    double overcast;         /* from 0 to 1, as rain sets in */
    GullyVec3 shadow_centre; /* see view_begin_shadows */
    double shadow_reach;     /* 0 without shadows */
    const GullyPalette *palette;
    double time; /* seconds */
    struct ViewGl *gl;
} View;

bool view_open(View *view, GullyError *error);
void view_close(View *view);

/* Sets the sun from the user's choice, for someone who stands on `up` and faces `ahead`. */
void view_place_sun(View *view, const Appearance *appearance, GullyVec3 up, GullyVec3 ahead);
/* Hands the view to the shaders. Call it again after a change within a frame. */
void view_apply(const View *view);
/* 0 from afar, where shaders invent no detail and may be built with AFAR; 1 near the ground. */
double view_closeness(const View *view);
/* Stars, sun and air, wherever nothing has been drawn; so draw it after the ground. */
void view_draw_sky(const View *view);
/* Lightens the sky with a program that is built on viewer/shaders/backdrop.glsl. */
void view_draw_over_sky(const View *view, GLuint program);
/* Only the glow of the planet's air, over what is already there. */
void view_draw_halo(const View *view);

/* What is drawn between these two casts shadows within `reach` metres of `centre`. Its vertex
 * shader must use project_for_shadow. Both apply the view. */
void view_begin_shadows(View *view, GullyVec3 centre, double reach);
void view_end_shadows(const View *view);
/* Whether any of a ball may cast one of those shadows. */
bool view_shadow_holds(const View *view, GullyVec3 centre, double radius);

/* The height at which a terrain's height is drawn. */
static inline double view_scaled_height(const View *view, double height) {
    return view->tinting.shore + (height - view->tinting.shore) * view->z_scale;
}

#endif
