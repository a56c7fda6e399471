/* What an earlier run left in a world's folder, as its index lists it. */
#include "io/input.h"
#include "io/world/folder.h"
#include <string.h>
#include <sys/stat.h>

enum { MOST_INDEX_BYTES = 1 << 20 };

/* The index may have been edited, so only names that a world could have written count. */
static bool names_a_file(const cJSON *item) {
    static const char *const keys[] = {"file", "atlas", "recipe", "csv", "gltf"};
    if (!cJSON_IsString(item) || !item->string) return false;
    const char *name = item->valuestring;
    const size_t prefix = strlen(GULLY_LAYERS_FOLDER "/");
    if (strncmp(name, GULLY_LAYERS_FOLDER "/", prefix) == 0) name += prefix;
    if (strchr(name, '/') || strlen(name) >= 2 * (size_t)GULLY_NAME_SIZE) return false;
    for (size_t k = 0; k < GULLY_COUNT(keys); k++)
        if (strcmp(item->string, keys[k]) == 0) return true;
    return false;
}

static void collect_files(const cJSON *node, cJSON *set) {
    if (names_a_file(node)) cJSON_AddNullToObject(set, node->valuestring);
    for (const cJSON *child = node->child; child; child = child->next) collect_files(child, set);
}

/* Adds the files as keys of `set`. */
static bool list_earlier(GullyWorldFolder *folder, cJSON *set, GullyError *error) {
    const char *path = gully_folder_path(folder, GULLY_INDEX_FILE);
    struct stat status;
    if (stat(path, &status) != 0) return true;
    char *text = gully_file_read(path, MOST_INDEX_BYTES, NULL, error);
    if (!text) return false;
    cJSON *index = cJSON_Parse(text);
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItem(index, "format"));
    const bool ours = format && strcmp(format, GULLY_INDEX_FORMAT) == 0;
    if (ours) collect_files(index, set);
    cJSON_Delete(index);
    gully_free(text);
    return ours ||
           GULLY_FAIL(error, GULLY_BAD_DATA,
                      "%s is not a world's index, and would be lost: choose another folder", path);
}

static bool check_input(GullyWorldFolder *folder, const cJSON *earlier, const char *input,
                        GullyError *error) {
    struct stat given, written;
    if (stat(input, &given) != 0) return true;
    for (const cJSON *file = earlier->child; file; file = file->next)
        if (stat(gully_folder_path(folder, file->string), &written) == 0 &&
            written.st_dev == given.st_dev && written.st_ino == given.st_ino)
            return GULLY_FAIL(error, GULLY_INVALID,
                              "%s is an input, and this run would replace it: give it another "
                              "name, or choose another folder",
                              input);
    return true;
}

bool gully_folder_check_earlier(GullyWorldFolder *folder, const GullyWorldSettings *settings,
                                GullyError *error) {
    cJSON *earlier = cJSON_CreateObject();
    bool ok = list_earlier(folder, earlier, error);
    for (int32_t k = 0; k < GULLY_WORLD_SECTIONS; k++) {
        const GullyWorldSection *section = &gully_world_sections[k];
        for (size_t f = 0; ok && f < section->schema.count; f++) {
            const GullyField *field = &section->schema.fields[f];
            if (field->type == GULLY_FIELD_PATH)
                ok = check_input(folder, earlier,
                                 (const char *)settings + section->offset + field->offset, error);
        }
    }
    cJSON_Delete(earlier);
    return ok;
}

bool gully_folder_drop_earlier(GullyWorldFolder *folder, GullyError *error) {
    cJSON *earlier = cJSON_CreateObject(), *kept = cJSON_CreateObject();
    collect_files(folder->index, kept);
    bool ok = list_earlier(folder, earlier, error);
    for (const cJSON *file = earlier->child; ok && file; file = file->next)
        if (!cJSON_GetObjectItem(kept, file->string))
            ok = gully_files_remove(&folder->files, gully_folder_path(folder, file->string), error);
    cJSON_Delete(earlier);
    cJSON_Delete(kept);
    return ok;
}
