/* OpenGL state that the world's ribbons and plants share. */
#ifndef VIEWER_WORLD_DRAWING_H
#define VIEWER_WORLD_DRAWING_H

#include "viewer/gfx/program.h"

/* Floats from the bound buffer. A `divisor` of 1 takes them once an instance. */
static inline void world_attribute(GLuint location, GLint floats, size_t stride, size_t offset,
                                   GLuint divisor) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
    const void *start = (const void *)offset;
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, (GLsizei)stride, start);
    glVertexAttribDivisor(location, divisor);
}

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
