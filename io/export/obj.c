/* Wavefront OBJ, with its material and textures beside it. */
#include "io/export/job.h"
#include "io/export/model.h"
#include "io/path.h"
#include "io/text.h"

/* A vertex is eight numbers and three keywords, and a face is less. */
enum { LINE_BYTES = 9 * GULLY_WORD_BYTES };

static bool stage_material(GullyFiles *files, const GullyObjParts *parts, const GullyModel *model,
                           GullyError *error) {
    FILE *file = gully_files_add(files, parts->material.text, error);
    if (!file) return false;
    const char *normal = gully_path_name(parts->normal.text);
    fprintf(file, "newmtl %s\nKd 1 1 1\nKs 0 0 0\nillum 1\n", model->name);
    /* Blender takes a normal map from map_Bump alone, at no strength without -bm. Assimp takes
     * norm. */
    fprintf(file, "map_Kd %s\nmap_Bump -bm 1 %s\nnorm %s\n", gully_path_name(parts->colour.text),
            normal, normal);
    return gully_files_put(files, parts->colour.text, model->colour_map.png, model->colour_map.size,
                           error) &&
           gully_files_put(files, parts->normal.text, model->normal_map.png, model->normal_map.size,
                           error);
}

static char *put_rounded(char *to, double value, double scale, int32_t decimals) {
    *to++ = ' ';
    return gully_put_fixed(to, llrint(value * scale), decimals);
}

static char *put_vertex(const void *context, size_t vertex, char *to) {
    const GullyModel *model = context;
    *to++ = 'v';
    for (size_t k = 0; k < 3; k++)
        to = gully_put_float(stpcpy(to, " "), model->positions[3 * vertex + k]);
    to = put_rounded(stpcpy(to, "\nvt"), (double)model->uvs[2 * vertex], 1e7, 7);
    to = stpcpy(put_rounded(to, 1 - (double)model->uvs[2 * vertex + 1], 1e7, 7), "\nvn");
    for (size_t k = 0; k < 3; k++)
        to = put_rounded(to, (double)model->normals[3 * vertex + k], 1e4, 4);
    return stpcpy(to, "\n");
}

/* A corner's position, UV and normal have the same number. */
static char *put_face(const void *context, size_t triangle, char *to) {
    const GullyModel *model = context;
    *to++ = 'f';
    for (size_t k = 0; k < 3; k++) {
        char number[GULLY_WORD_BYTES] = "";
        const ptrdiff_t size =
            gully_put_fixed(number, (int64_t)model->indices[3 * triangle + k] + 1, 0) - number;
        for (const char *before = " //"; *before; before++, to += size) {
            *to++ = *before;
            memcpy(to, number, sizeof number);
        }
    }
    return stpcpy(to, "\n");
}

bool gully_obj_stage(GullyFiles *files, const char *path, const GullyModel *model,
                     const GullyRun *run, GullyError *error) {
    FILE *file = gully_files_add(files, path, error);
    if (!file) return false;
    const GullyObjParts parts = gully_obj_parts(path);
    fprintf(file, "# Gully " GULLY_VERSION ": metres, +Y up\nmtllib %s\no %s\nusemtl %s\n",
            gully_path_name(parts.material.text), model->name, model->name);
    const GullyLines vertices = {put_vertex, model, model->vertex_count, LINE_BYTES};
    const GullyLines faces = {put_face, model, model->triangle_count, LINE_BYTES};
    return gully_put_lines(file, &vertices, run, error) &&
           gully_put_lines(file, &faces, run, error) && stage_material(files, &parts, model, error);
}
