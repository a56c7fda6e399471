/* Shader programs, made from the .glsl files under viewer/, which the build embeds.
 *
 * One file holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`, and has no #version
 * line. `#include "name.glsl"` brings in another file, once. Files are known by their last name. */
#ifndef VIEWER_GFX_PROGRAM_H
#define VIEWER_GFX_PROGRAM_H

#include <glad/gl.h>
#include <gully/base.h>
#include <gully/maths.h>

/* Texture units. Those of the stage stay bound; the others belong to whoever is drawing. */
enum {
    UNIT_INTERFACE,
    UNIT_PALETTE,
    UNIT_GRAIN,
    UNIT_SHADOW,
    FIRST_FREE_UNIT,
    FIRST_DRESSING_UNIT = 10,
    UNIT_COUNT = 16, /* that a fragment shader may use; vertex shaders have those from here on */
};

/* `prelude` is GLSL to put before the file, or NULL. Returns 0 on failure. */
GLuint program_create(const char *file, const char *prelude, GullyError *error);

/* These set a uniform by name, whether or not the program is in use. */
void program_int(GLuint program, const char *name, int32_t value);
void program_float(GLuint program, const char *name, double value);
void program_vec2(GLuint program, const char *name, double x, double y);
void program_vec3(GLuint program, const char *name, GullyVec3 value);
void program_texture(GLuint program, const char *name, int32_t unit, GLenum target, GLuint texture);

static inline void vec3_store(float out[3], GullyVec3 vector) {
    out[0] = (float)vector.x;
    out[1] = (float)vector.y;
    out[2] = (float)vector.z;
}

/* A new texture without mipmaps, left bound on UNIT_INTERFACE for the caller to fill. */
GLuint texture_create(GLenum target, GLint filter, GLint wrap);

#endif
