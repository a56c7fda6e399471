/* Charts are drawn as patches of one small grid, coarser with distance, that morph into one another
 * (Strugar 2009, continuous distance-dependent level of detail). */
#ifndef VIEWER_GFX_PATCHES_H
#define VIEWER_GFX_PATCHES_H

#include "viewer/gfx/model.h"

typedef struct Patches Patches;

Patches *patches_create(GullyError *error);
void patches_destroy(Patches *patches);

/* Draws the charts that the camera sees, or that cast shadows, with a program that has
 * viewer/shaders/charts.glsl. `triangle` is as in Appearance. Returns the number of triangles. */
int64_t patches_draw(Patches *patches, GLuint program, Model *model, const View *view,
                     double triangle, bool for_shadows);

#endif
