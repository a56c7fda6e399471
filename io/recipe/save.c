/* Writes a recipe as an INI file. */
#include "io/files.h"
#include "io/ini.h"
#include "io/recipe/paths.h"
#include <string.h>

static bool is_blank(const GullyField *field, const void *settings) {
    char text[2];
    gully_field_format(field, settings, text, sizeof text);
    return !*text;
}

/* Every value is written, so that the file keeps its meaning if a default changes. */
static bool write_fields(FILE *file, const GullySchema *schema, const void *settings,
                         const void *usual, const char *unused, GullyError *error) {
    for (const GullyField *field = schema->fields; field < schema->fields + schema->count;
         field++) {
        if (!strcmp(field->name, unused) || (is_blank(field, settings) && is_blank(field, usual)))
            continue;
        if (!gully_ini_write(file, field, settings, error)) return false;
    }
    return true;
}

static bool write_noises(FILE *file, const GullyNoiseSet *set, GullyError *error) {
    for (const GullyNoiseSettings *noise = set->items; noise < set->items + set->count; noise++) {
        const GullyNoiseSettings usual = gully_noise_defaults(noise->name, noise->type);
        fprintf(file, "\n[noise %s]\n", noise->name);
        if (!write_fields(file, gully_noise_schema(noise->type), noise, &usual,
                          isnan(noise->scale) ? "" : "frequency", error))
            return false;
    }
    return true;
}

static bool write_recipe(FILE *file, const GullyRecipe *recipe, GullyError *error) {
    const GullyRecipe usual = gully_recipe_defaults();
    fprintf(file, "[recipe]\nversion = %d\n", GULLY_RECIPE_VERSION);
    GullyRecipeSection section;
    for (int32_t k = 0; (section = gully_recipe_section_in(recipe->registry, k)).schema; k++) {
        fprintf(file, "\n[%s]\n", section.schema->name);
        if (!write_fields(file, section.schema, (const char *)recipe + section.offset,
                          (const char *)&usual + section.offset, "", error) ||
            (section.schema == &gully_terrain_schema &&
             !write_noises(file, &recipe->noises, error)))
            return false;
    }
    return true;
}

bool gully_recipe_stage(GullyFiles *files, const char *path, const GullyRecipe *recipe,
                        GullyError *error) {
    GullyRecipe moved = *recipe;
    if (!gully_recipe_check(recipe, error) ||
        !gully_recipe_change_paths(&moved, gully_path_to_file, path, error))
        return false;
    FILE *file = gully_files_add(files, path, error);
    return file && write_recipe(file, &moved, error);
}

bool gully_recipe_save(const char *path, const GullyRecipe *recipe, GullyError *error) {
    GullyFiles files = {0};
    const bool ok = gully_files_claim(&files, path, GULLY_CLAIM_NAMED, error) &&
                    gully_recipe_stage(&files, path, recipe, error);
    return gully_files_finish(&files, ok, error);
}
