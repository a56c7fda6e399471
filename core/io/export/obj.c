/* Wavefront OBJ, with its material and textures beside it. */
#include "core/io/export/job.h"
#include "core/io/export/model.h"

/* These names are written inside the files, where a space or a '#' would end them. */
static GullyPath plain_sibling(const char *path, const char *suffix, const char *extension) {
    GullyPath sibling = gully_sibling(path, suffix, extension);
    gully_make_word(sibling.text + (gully_file_name(path) - path));
    return sibling;
}

static bool stage_material(GullyFiles *files, const char *path, const GullyModel *model, GullyError *error) {
    const GullyPath colour = plain_sibling(path, GULLY_PICTURE_COLOUR, ".png");
    /* Not "normal": an engine's normal map of that name is relative to level ground. */
    const GullyPath normal = plain_sibling(path, "detail", ".png");
    FILE *file = gully_files_add(files, plain_sibling(path, NULL, ".mtl").text, error);
    if (!file) return false;
    fprintf(file, "newmtl %s\nKd 1 1 1\nKs 0 0 0\nillum 1\n", model->name);
    if (model->colour_map) fprintf(file, "map_Kd %s\n", gully_file_name(colour.text));
    if (model->normal_map) fprintf(file, "norm %s\n", gully_file_name(normal.text));
    return (!model->colour_map || gully_stage_picture(files, colour.text, model->colour_map, error)) &&
           (!model->normal_map || gully_stage_picture(files, normal.text, model->normal_map, error));
}

bool gully_obj_stage(GullyFiles *files, const char *path, const GullyModel *model, GullyError *error) {
    FILE *file = gully_files_add(files, path, error);
    if (!file) return false;
    fprintf(file, "# Gully " GULLY_VERSION ": metres, +Y up\nmtllib %s\no %s\n", gully_file_name(plain_sibling(path, NULL, ".mtl").text), model->name);
    for (size_t v = 0; v < model->vertex_count; v++) {
        const float *at = model->positions + 3 * v, *normal = model->normals + 3 * v, *uv = model->uvs + 2 * v;
        fprintf(file, "v %.9g %.9g %.9g\nvt %.7f %.7f\nvn %.4f %.4f %.4f\n", (double)at[0], (double)at[1], (double)at[2], (double)uv[0],
                1 - (double)uv[1], (double)normal[0], (double)normal[1], (double)normal[2]);
    }
    fprintf(file, "usemtl %s\n", model->name);
    for (size_t t = 0; t < model->triangle_count; t++) {
        const uint32_t a = model->indices[3 * t] + 1, b = model->indices[3 * t + 1] + 1, c = model->indices[3 * t + 2] + 1;
        fprintf(file, "f %u/%u/%u %u/%u/%u %u/%u/%u\n", a, a, a, b, b, b, c, c, c);
    }
    return stage_material(files, path, model, error);
}
