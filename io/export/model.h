/* Triangles ready to draw, and the files that hold them. All is in glTF's terms: metres, +Y up (see
 * gully_y_up), anticlockwise fronts, and v running down the texture. */
#ifndef IO_EXPORT_MODEL_H
#define IO_EXPORT_MODEL_H

#include "io/files.h"
#include <gully/picture.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF and PLY numbers are written as they lie in memory, which must be little-endian"
#endif

typedef struct GullyTexture {
    uint8_t *png;
    size_t size;
} GullyTexture;

/* What is NULL is left out, but positions and indices are needed. */
typedef struct GullyModel {
    const char *name;
    uint32_t vertex_count, triangle_count;
    float *positions, *normals; /* three a vertex */
    float *tangents;            /* four a vertex */
    float *uvs;                 /* two a vertex */
    uint8_t *colours;           /* sRGB, three a vertex */
    uint32_t *indices;
    GullyTexture colour_map, normal_map;
    bool wraps; /* u runs past 1, round a planet */

    /* With a count, glTF draws the model that many times (EXT_mesh_gpu_instancing). */
    uint32_t instance_count;
    float *translations, *scales; /* three an instance */
    float *rotations;             /* unit quaternions: x, y, z, w */

    double origin[3]; /* glTF only: added to every position, so that floats stay small */
} GullyModel;

/* Stores a vector in glTF's axes. */
static inline void gully_model_put(float out[3], GullyVec3 vector) {
    const GullyVec3 turned = gully_y_up(vector);
    out[0] = (float)turned.x;
    out[1] = (float)turned.y;
    out[2] = (float)turned.z;
}

/* One binary glTF scene with a node for each model; there may be none. */
bool gully_glb_stage(GullyFiles *files, const char *path, const GullyModel *models, size_t count,
                     GullyError *error);
/* Needs normals, uvs and textures, which go beside it with a material. */
bool gully_obj_stage(GullyFiles *files, const char *path, const GullyModel *model,
                     const GullyRun *run, GullyError *error);
/* Needs normals, uvs and colours. */
bool gully_ply_stage(GullyFiles *files, const char *path, const GullyModel *model,
                     GullyError *error);

#endif
