/* OpenGL state for marks that lie on the ground: ribbons, and plants' shadows. */
#ifndef VIEWER_WORLD_DECALS_H
#define VIEWER_WORLD_DECALS_H

#include "viewer/gfx/program.h"

/* Decals blend with the ground, and hide nothing. */
static inline void world_begin_decals(void) {
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

static inline void world_end_decals(void) {
    glEnable(GL_CULL_FACE);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

#endif
