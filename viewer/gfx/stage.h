/* The camera, the sun and the planet's air and colours, as every shader sees them through
 * viewer/shaders/stage.glsl and light.glsl. The planet is centred on the origin. */
#ifndef VIEWER_GFX_STAGE_H
#define VIEWER_GFX_STAGE_H

#include "viewer/gfx/camera.h"
#include "viewer/gfx/program.h"
#include <gully/picture.h>

/* The user's choices of appearance. */
typedef struct Look {
    double sun_azimuth, sun_elevation; /* degrees: clockwise from ahead, and above the ground */
    double atmosphere;                 /* multiplies the palette's air */
    double exaggeration;               /* of heights; 0 chooses from the terrain */
    double triangle;                   /* pixels along a triangle's side, at most */
    bool shadows;
} Look;

Look look_defaults(void);
extern const GullySchema look_schema;

typedef struct Stage {
    Camera camera;
    GullyVec3 sun; /* the unit vector towards it */
    double radius; /* 0 if flat */
    double extent; /* a flat terrain's longer side */
    GullyTinting tinting;
    double cell;       /* metres between heights; shading invents only what is finer */
    double lift;       /* a height h is drawn at shore + (h - shore) * lift */
    double atmosphere; /* as in Look */
    double outdoors;   /* over a flat terrain: 1 gives a sky and haze, 0 a plain backdrop */
    /* The viewer sets these each frame. */
    double overcast;         /* from 0 to 1, as rain sets in */
    GullyVec3 shadow_centre; /* see stage_begin_shadows */
    double shadow_reach;     /* 0 without shadows */
    const GullyPalette *palette;
    double time; /* seconds */
    struct StageGl *gl;
} Stage;

bool stage_open(Stage *stage, GullyError *error);
void stage_close(Stage *stage);

/* Sets the sun from the user's choice, for someone who stands on `up` and faces `ahead`. */
void stage_place_sun(Stage *stage, const Look *look, GullyVec3 up, GullyVec3 ahead);
/* Hands the stage to the shaders. Call it again after a change within a frame. */
void stage_apply(const Stage *stage);
/* 0 from afar, where shaders invent no detail and may be built with AFAR; 1 near the ground. */
double stage_closeness(const Stage *stage);
/* Stars, sun and air, wherever nothing has been drawn; so draw it after the ground. */
void stage_draw_sky(const Stage *stage);
/* Lightens the sky with a program that is built on viewer/shaders/backdrop.glsl. */
void stage_draw_over_sky(const Stage *stage, GLuint program);
/* Only the glow of the planet's air, over what is already there. */
void stage_draw_halo(const Stage *stage);

/* What is drawn between these two casts shadows within `reach` metres of `centre`. Its vertex
 * shader must use project_for_shadow. Both apply the stage. */
void stage_begin_shadows(Stage *stage, GullyVec3 centre, double reach);
void stage_end_shadows(const Stage *stage);
/* Whether any of a ball may cast one of those shadows. */
bool stage_shadow_holds(const Stage *stage, GullyVec3 centre, double radius);

/* The height at which a terrain's height is drawn. */
static inline double stage_lifted(const Stage *stage, double height) {
    return stage->tinting.shore + (height - stage->tinting.shore) * stage->lift;
}

#endif
