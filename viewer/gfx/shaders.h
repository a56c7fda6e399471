/* The .glsl files, as viewer/embed.cmake builds them in. */
#ifndef VIEWER_GFX_SHADERS_H
#define VIEWER_GFX_SHADERS_H

typedef struct ShaderFile {
    const char *name, *text;
} ShaderFile;

extern const ShaderFile shader_files[]; /* ends with a NULL name */

#endif
