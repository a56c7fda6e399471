/* Binary glTF 2.0: a JSON chunk that describes one block of bytes. */
#include "io/export/model.h"
#include "io/json.h"
#include <stdlib.h>
#include <string.h>

enum {
    FLOAT = 5126,
    UNSIGNED_INT = 5125,
    VERTEX_DATA = 34962,
    INDEX_DATA = 34963,
    LINEAR = 9729,
    MIPMAPPED = 9987,
    CLAMP = 33071,
    MIRROR = 33648,
    REPEAT = 10497,
    MOST_PIECES_PER_MODEL = 11,
};
static const char instancing[] = "EXT_mesh_gpu_instancing";

/* A stretch of the binary chunk. */
typedef struct Piece {
    const void *data;
    size_t size;

    void *owned;
} Piece;

typedef struct Scene {
    cJSON *root;
    Piece *pieces;
    size_t piece_count, size;
    GullyError *error;
} Scene;

static size_t padded(size_t size) { return (size + 3) / 4 * 4; }

/* glTF forbids empty lists, so each is made by its first entry. */
static cJSON *append(cJSON *parent, const char *list_name, cJSON *entry, int32_t *index) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, list_name);
    if (!list) list = cJSON_AddArrayToObject(parent, list_name);
    if (index) *index = cJSON_GetArraySize(list);
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static int32_t add_view(Scene *scene, Piece piece, int32_t target) {
    int32_t index;
    cJSON *view = append(scene->root, "bufferViews", cJSON_CreateObject(), &index);
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", (double)scene->size);
    cJSON_AddNumberToObject(view, "byteLength", (double)piece.size);
    if (target) cJSON_AddNumberToObject(view, "target", target);
    scene->pieces[scene->piece_count++] = piece;
    scene->size += padded(piece.size);
    return index;
}

/* Describes `count` values of `parts` numbers each, and names them in `owner`. */
static cJSON *add_accessor(Scene *scene, cJSON *owner, const char *name, const void *data,
                           size_t count, size_t parts, int32_t target) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    if (!data) return NULL;
    int32_t index;
    cJSON *accessor = append(scene->root, "accessors", cJSON_CreateObject(), &index);
    cJSON_AddNumberToObject(accessor, "bufferView",
                            add_view(scene, (Piece){data, count * parts * 4, NULL}, target));
    cJSON_AddNumberToObject(accessor, "componentType", target == INDEX_DATA ? UNSIGNED_INT : FLOAT);
    cJSON_AddNumberToObject(accessor, "count", (double)count);
    cJSON_AddStringToObject(accessor, "type", types[parts]);
    cJSON_AddNumberToObject(owner, name, index);
    return accessor;
}

static void add_bounds(cJSON *accessor, const GullyModel *model) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t v = 0; v < model->vertex_count; v++)
        for (size_t k = 0; k < 3; k++) {
            const float value = model->positions[3 * v + k];
            if (value < low[k]) low[k] = value;
            if (value > high[k]) high[k] = value;
        }
    cJSON_AddItemToObject(accessor, "min", cJSON_CreateFloatArray(low, 3));
    cJSON_AddItemToObject(accessor, "max", cJSON_CreateFloatArray(high, 3));
}

/* glTF's vertex colours are linear. */
static bool add_colours(Scene *scene, cJSON *attributes, const GullyModel *model) {
    if (!model->colours || model->colour_map.png) return true;
    const size_t count = 3 * (size_t)model->vertex_count;
    float *linear = gully_allocate(count, sizeof *linear, scene->error);
    if (!linear) return false;
    for (size_t k = 0; k < count; k++) {
        const double c = model->colours[k] / 255.0;
        linear[k] = (float)(c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4));
    }
    add_accessor(scene, attributes, "COLOR_0", linear, model->vertex_count, 3, VERTEX_DATA);
    scene->pieces[scene->piece_count - 1].owned = linear;
    return true;
}

static void add_texture(Scene *scene, cJSON *owner, const char *name, GullyTexture map,
                        bool wraps) {
    if (!map.png) return;
    int32_t index;
    cJSON *image = append(scene->root, "images", cJSON_CreateObject(), &index);
    cJSON_AddNumberToObject(image, "bufferView",
                            add_view(scene, (Piece){map.png, map.size, NULL}, 0));
    cJSON_AddStringToObject(image, "mimeType", "image/png");
    cJSON *sampler = append(scene->root, "samplers", cJSON_CreateObject(), NULL);
    cJSON_AddNumberToObject(sampler, "magFilter", LINEAR);
    cJSON_AddNumberToObject(sampler, "minFilter", MIPMAPPED);
    cJSON_AddNumberToObject(sampler, "wrapS", wraps ? REPEAT : CLAMP);
    /* Mirroring does at the poles what clamping would, and VTK clamps both ways if told to in one.
     */
    cJSON_AddNumberToObject(sampler, "wrapT", wraps ? MIRROR : CLAMP);
    cJSON *texture = append(scene->root, "textures", cJSON_CreateObject(), NULL);
    cJSON_AddNumberToObject(texture, "source", index);
    cJSON_AddNumberToObject(texture, "sampler", index);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(owner, name), "index", index);
}

static void add_material(Scene *scene, cJSON *primitive, const GullyModel *model) {
    int32_t index;
    cJSON *material = append(scene->root, "materials", cJSON_CreateObject(), &index);
    cJSON_AddNumberToObject(primitive, "material", index);
    cJSON_AddStringToObject(material, "name", model->name);
    cJSON *surface = cJSON_AddObjectToObject(material, "pbrMetallicRoughness");
    cJSON_AddNumberToObject(surface, "metallicFactor", 0);
    cJSON_AddNumberToObject(surface, "roughnessFactor", 0.9);
    add_texture(scene, surface, "baseColorTexture", model->colour_map, model->wraps);
    add_texture(scene, material, "normalTexture", model->normal_map, model->wraps);
}

static void add_instances(Scene *scene, cJSON *node, const GullyModel *model) {
    const size_t count = model->instance_count;
    if (count == 0) return;
    /* An importer that passed over the extension would put each model once, at the origin. */
    if (!cJSON_HasObjectItem(scene->root, "extensionsUsed")) {
        append(scene->root, "extensionsUsed", cJSON_CreateString(instancing), NULL);
        append(scene->root, "extensionsRequired", cJSON_CreateString(instancing), NULL);
    }
    cJSON *extension =
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(node, "extensions"), instancing);
    cJSON *attributes = cJSON_AddObjectToObject(extension, "attributes");
    add_accessor(scene, attributes, "TRANSLATION", model->translations, count, 3, 0);
    add_accessor(scene, attributes, "ROTATION", model->rotations, count, 4, 0);
    add_accessor(scene, attributes, "SCALE", model->scales, count, 3, 0);
}

static bool add_model(Scene *scene, cJSON *stage, const GullyModel *model) {
    int32_t index;
    cJSON *node = append(scene->root, "nodes", cJSON_CreateObject(), &index);
    append(stage, "nodes", cJSON_CreateNumber(index), NULL);
    cJSON_AddStringToObject(node, "name", model->name);
    cJSON_AddNumberToObject(node, "mesh", index);
    cJSON_AddItemToObject(node, "translation", cJSON_CreateDoubleArray(model->origin, 3));
    add_instances(scene, node, model);

    cJSON *mesh = append(scene->root, "meshes", cJSON_CreateObject(), NULL);
    cJSON_AddStringToObject(mesh, "name", model->name);
    cJSON *primitive = append(mesh, "primitives", cJSON_CreateObject(), NULL);
    cJSON *attributes = cJSON_AddObjectToObject(primitive, "attributes");
    const size_t count = model->vertex_count;
    add_bounds(add_accessor(scene, attributes, "POSITION", model->positions, count, 3, VERTEX_DATA),
               model);
    add_accessor(scene, attributes, "NORMAL", model->normals, count, 3, VERTEX_DATA);
    add_accessor(scene, attributes, "TANGENT", model->tangents, count, 4, VERTEX_DATA);
    add_accessor(scene, attributes, "TEXCOORD_0", model->uvs, count, 2, VERTEX_DATA);
    add_accessor(scene, primitive, "indices", model->indices, 3 * (size_t)model->triangle_count, 1,
                 INDEX_DATA);
    add_material(scene, primitive, model);
    return add_colours(scene, attributes, model);
}

static bool describe(Scene *scene, const GullyModel *models, size_t count) {
    cJSON *asset = cJSON_AddObjectToObject(scene->root, "asset");
    cJSON_AddStringToObject(asset, "version", "2.0");
    cJSON_AddStringToObject(asset, "generator", "Gully " GULLY_VERSION);
    cJSON_AddNumberToObject(scene->root, "scene", 0);
    cJSON *stage = append(scene->root, "scenes", cJSON_CreateObject(), NULL);
    for (size_t k = 0; k < count; k++)
        if (!add_model(scene, stage, &models[k])) return false;
    if (scene->size > 0)
        cJSON_AddNumberToObject(append(scene->root, "buffers", cJSON_CreateObject(), NULL),
                                "byteLength", (double)scene->size);
    return true;
}

static void put_chunk_header(FILE *file, size_t size, const char type[4]) {
    fwrite(&(uint32_t){(uint32_t)size}, 4, 1, file);
    fwrite(type, 1, 4, file);
}

static bool write_chunks(const Scene *scene, const char *json, GullyFiles *files,
                         const char *path) {
    enum { FILE_HEADER = 12, CHUNK_HEADER = 8, VERSION = 2 };
    const size_t length = strlen(json);
    const size_t total = FILE_HEADER + CHUNK_HEADER + padded(length) +
                         (scene->size ? CHUNK_HEADER + scene->size : 0);
    if (total > UINT32_MAX)
        return GULLY_FAIL(scene->error, GULLY_INVALID,
                          "%s would take %.1f GB, and a .glb file holds 4; ask for less", path,
                          (double)total / 1e9);
    FILE *file = gully_files_add(files, path, scene->error);
    if (!file) return false;
    fwrite("glTF", 1, 4, file);
    fwrite((uint32_t[]){VERSION, (uint32_t)total}, 4, 2, file);
    put_chunk_header(file, padded(length), "JSON");
    fprintf(file, "%-*s", (int)padded(length), json);
    if (scene->size) put_chunk_header(file, scene->size, "BIN");
    for (size_t k = 0; k < scene->piece_count; k++) {
        const Piece *piece = &scene->pieces[k];
        fwrite(piece->data, 1, piece->size, file);
        fwrite((const char[4]){0}, 1, padded(piece->size) - piece->size, file);
    }
    return true;
}

bool gully_glb_stage(GullyFiles *files, const char *path, const GullyModel *models, size_t count,
                     GullyError *error) {
    Scene scene = {.root = cJSON_CreateObject(),
                   .error = error,
                   .pieces = gully_allocate(count, MOST_PIECES_PER_MODEL * sizeof(Piece), error)};
    bool ok = scene.pieces && describe(&scene, models, count);
    char *json = ok ? gully_json_print(scene.root, false) : NULL;
    if (ok && !json)
        ok = GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while writing %s", path);
    ok = ok && write_chunks(&scene, json, files, path);
    for (size_t k = 0; k < scene.piece_count; k++) gully_free(scene.pieces[k].owned);
    gully_free(scene.pieces);
    free(json);
    cJSON_Delete(scene.root);
    return ok;
}
