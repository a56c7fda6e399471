/* Binary Stanford PLY. */
#include "io/export/model.h"
#include <string.h>

bool gully_ply_stage(GullyFiles *files, const char *path, const GullyModel *model,
                     GullyError *error) {
    FILE *file = gully_files_add(files, path, error);
    if (!file) return false;
    fprintf(file,
            "ply\nformat binary_little_endian 1.0\ncomment Gully " GULLY_VERSION ": metres, +Y up\n"
            "element vertex %u\nproperty float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty "
            "float t\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
            "element face %u\nproperty list uchar uint vertex_indices\nend_header\n",
            model->vertex_count, model->triangle_count);
    for (size_t v = 0; v < model->vertex_count; v++) {
        const float *at = model->positions + 3 * v, *normal = model->normals + 3 * v,
                    *uv = model->uvs + 2 * v;
        const float numbers[] = {at[0],     at[1],     at[2], normal[0],
                                 normal[1], normal[2], uv[0], 1 - uv[1]};
        fwrite(numbers, sizeof numbers, 1, file);
        fwrite(model->colours + 3 * v, 3, 1, file);
    }
    for (size_t t = 0; t < model->triangle_count; t++) {
        uint8_t face[1 + 3 * sizeof(uint32_t)] = {3};
        memcpy(face + 1, model->indices + 3 * t, sizeof face - 1);
        fwrite(face, sizeof face, 1, file);
    }
    return true;
}
