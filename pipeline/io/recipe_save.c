/* Writes a recipe as an INI file. */
#include "core/io/files.h"
#include "core/io/ini.h"
#include "pipeline/io/recipe_paths.h"
#include <string.h>

static bool differs(const GullySchema *schema, const void *settings, const void *usual) {
    for (size_t k = 0; k < schema->count; k++) {
        char text[GULLY_PATH_SIZE], other[GULLY_PATH_SIZE];
        gully_field_format(&schema->fields[k], settings, text, sizeof text);
        gully_field_format(&schema->fields[k], usual, other, sizeof other);
        if (strcmp(text, other) != 0) return true;
    }
    return false;
}

static bool write_noise(FILE *file, const GullyNoiseSettings *noise, GullyError *error) {
    const GullyNoiseSettings usual = gully_noise_defaults(noise->name, noise->type);
    fprintf(file, "\n[noise %s]\ntype = %s\n", noise->name, gully_noise_type_names[noise->type]);
    return gully_ini_write(file, gully_noise_schema(noise->type), noise, &usual, error);
}

/* The terrain in full, and of the rest what is not the default. */
static bool write_recipe(FILE *file, const GullyRecipe *recipe, GullyError *error) {
    const GullyRecipe usual = gully_recipe_defaults();
    fprintf(file, "[recipe]\nversion = %d\n\n[terrain]\n", GULLY_RECIPE_VERSION);
    bool ok = gully_ini_write(file, &gully_terrain_schema, &recipe->terrain, NULL, error);
    for (int32_t k = 0; ok && k < recipe->noises.count; k++)
        ok = write_noise(file, &recipe->noises.items[k], error);
    GullyRecipeSection section;
    for (int32_t k = 0; ok && (section = gully_recipe_section(k)).schema; k++) {
        const char *settings = (const char *)recipe + section.offset;
        const char *defaults = (const char *)&usual + section.offset;
        if (section.schema == &gully_terrain_schema || !differs(section.schema, settings, defaults))
            continue;
        fprintf(file, "\n[%s]\n", section.schema->name);
        ok = gully_ini_write(file, section.schema, settings, defaults, error);
    }
    return ok;
}

bool gully_recipe_save(const char *path, const GullyRecipe *recipe, GullyError *error) {
    GullyRecipe moved = *recipe;
    if (!gully_recipe_check(recipe, error) ||
        !gully_recipe_change_paths(&moved, gully_path_to_file, path, error))
        return false;
    GullyFiles files = {0};
    FILE *file = gully_files_add(&files, path, error);
    return gully_files_finish(&files, file && write_recipe(file, &moved, error), error);
}
