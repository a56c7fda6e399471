/* A block of noise that repeats, from which shaders make bumps, mottling and waves. */
#ifndef VIEWER_GFX_NOISE_H
#define VIEWER_GFX_NOISE_H

#include "viewer/gfx/program.h"

/* A 3D texture: the noise's gradient in RGB and its value in A, each about 0.5. 0 on failure. */
GLuint noise_create(GullyError *error);

#endif
