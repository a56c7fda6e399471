/* Shader programs, made from the .glsl files under viewer/, which the build embeds.
 *
 * One file holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`, and has no #version
 * line. `#include "name.glsl"` brings in another file, once. Files are named without their folder.
 * VARYING stands for `out` in the vertex stage and `in` in the fragment stage. */
#ifndef VIEWER_GFX_PROGRAM_H
#define VIEWER_GFX_PROGRAM_H

#include <glad/gl.h>
#include <gully/base.h>
#include <gully/maths.h>

/* Texture units. Those of the view stay bound; the others belong to whoever is drawing. */
enum {
    UNIT_INTERFACE,
    UNIT_PALETTE,
    UNIT_NOISE,
    UNIT_SHADOW,
    FIRST_FREE_UNIT,
    FIRST_DECORATION_UNIT = 10,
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

/* A new buffer that holds `bytes` of `data`, left bound to `target`. */
GLuint buffer_create(GLenum target, size_t bytes, const void *data);
/* A new vertex array, left bound. */
GLuint vertex_array_create(void);
/* Takes an attribute's floats from the bound buffer: once an instance, if `divisor` is 1. */
void vertex_attribute(GLuint location, GLint floats, size_t stride, size_t offset, GLuint divisor);

static inline const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): OpenGL's convention
}

void texture_bind(int32_t unit, GLenum target, GLuint texture);
/* A new texture without mipmaps, left bound on UNIT_INTERFACE for the caller to fill. */
GLuint texture_create(GLenum target, GLint filter, GLint wrap);

#endif
