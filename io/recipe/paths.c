#include "io/recipe/paths.h"
#include "io/path.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool join(char path[GULLY_PATH_SIZE], const char *folder, const char *name,
                 GullyError *error) {
    char joined[GULLY_PATH_SIZE];
    if (!gully_path_join(joined, sizeof joined, folder, name))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "the path to %.200s is longer than %d bytes", name,
                          GULLY_PATH_SIZE - 1);
    strncpy(path, joined, GULLY_PATH_SIZE);
    return true;
}

bool gully_path_from_file(char path[GULLY_PATH_SIZE], const char *file, GullyError *error) {
    /* As Windows writes them. */
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    char folder[PATH_MAX];
    return *path == '/' || gully_path_name(file) == file ||
           join(path, gully_path_folder(file, folder, sizeof folder), path, error);
}

/* Relative if it lies in or under the recipe's folder, so that the two can move together. */
bool gully_path_to_file(char path[GULLY_PATH_SIZE], const char *file, GullyError *error) {
    char folder[PATH_MAX], real_folder[PATH_MAX], real[PATH_MAX];
    if (!realpath(path, real))
        return *path == '/' || !getcwd(real, sizeof real) || join(path, real, path, error);
    gully_path_folder(file, folder, sizeof folder);
    const size_t length = realpath(folder, real_folder) ? strlen(real_folder) : 0;
    const bool under = length && !strncmp(real, real_folder, length) && real[length] == '/';
    return join(path, "", under ? real + length + 1 : real, error);
}

static bool change_fields(const GullySchema *schema, void *settings, PathChange *change,
                          const char *file, GullyError *error) {
    for (size_t k = 0; k < schema->count; k++) {
        char *path = (char *)settings + schema->fields[k].offset;
        if (schema->fields[k].type == GULLY_FIELD_PATH && *path && !change(path, file, error))
            return false;
    }
    return true;
}

bool gully_recipe_change_paths(GullyRecipe *recipe, PathChange *change, const char *file,
                               GullyError *error) {
    GullyRecipeSection section;
    for (int32_t k = 0; (section = gully_recipe_section_in(recipe->registry, k)).schema; k++)
        if (!change_fields(section.schema, (char *)recipe + section.offset, change, file, error))
            return false;
    for (int32_t k = 0; k < recipe->noises.count; k++) {
        GullyNoiseSettings *noise = &recipe->noises.items[k];
        if (!change_fields(gully_noise_schema(noise->type), noise, change, file, error))
            return false;
    }
    return true;
}
