/* Reads a recipe from an INI file. */
#include "io/ini.h"
#include "io/recipe/paths.h"
#include <gully/io.h>
#include <string.h>

enum { MAX_SECTIONS = 64 };

typedef struct Loader {
    const GullyIni *ini;
    GullyRecipe recipe;
    const GullyIniSection *noises[GULLY_MAX_NOISES]; /* where each came from */
    int32_t noise_count;
} Loader;

GullyTerrain *gully_recipe_read_image(const char *path, GullyError *error) {
    return gully_map_read(path, GULLY_MAP_AMOUNT, NULL, error);
}

static int32_t line_of(const GullyIniSection *section, const char *key) {
    const GullyIniEntry *entry = section ? gully_ini_find(section, key) : NULL;
    return entry ? entry->line : section ? section->line : 1;
}

static bool read_version(const GullyIni *ini, const GullyIniSection *section, GullyError *error) {
    static const GullyField field = {"version", GULLY_FIELD_INT, 0, 1, INT32_MAX, "", NULL};
    int32_t version = GULLY_RECIPE_VERSION;
    return gully_ini_fill(ini, section, &(GullySchema){"recipe", &field, 1}, &version, error) &&
           (version <= GULLY_RECIPE_VERSION ||
            gully_ini_fail(ini, line_of(section, "version"), error,
                           "version %d needs a later Gully; this one reads up to %d", version,
                           GULLY_RECIPE_VERSION));
}

/* A key that only other types have is not a misspelling, and gets a message of its own. */
static bool keys_fit_type(const GullyIni *ini, const GullyIniSection *section, GullyNoiseType type,
                          GullyError *error) {
    for (const GullyIniEntry *entry = section->entries; entry < section->entries + section->count;
         entry++) {
        if (gully_schema_find(gully_noise_schema(type), entry->key)) continue;
        for (GullyNoiseType other = 0; other < GULLY_NOISE_TYPE_COUNT; other++)
            if (gully_schema_find(gully_noise_schema(other), entry->key))
                return gully_ini_fail(
                    ini, entry->line, error, "'%s' does not go with type = %s; it goes with %s",
                    entry->key, gully_noise_type_names[type], gully_noise_type_names[other]);
        break;
    }
    return true;
}

static bool read_noise(Loader *loader, const GullyIniSection *section, GullyError *error) {
    const GullyIni *ini = loader->ini;
    GullyNoiseSet *set = &loader->recipe.noises;
    if (!*section->name)
        return gully_ini_fail(ini, section->line, error, "a noise needs a name: [noise hills]");
    if (!loader->noise_count) memset(set, 0, sizeof *set);
    GullyError cause;
    GullyNoiseSettings *noise = gully_noise_add(set, section->name, GULLY_NOISE_SIMPLEX, &cause);
    if (!noise) return gully_ini_fail(ini, section->line, error, "%s", cause.message);
    loader->noises[loader->noise_count++] = section;
    const GullyIniEntry *type = gully_ini_find(section, "type");
    if ((type && !gully_ini_set(ini, type, gully_noise_schema(noise->type), noise, error)) ||
        !keys_fit_type(ini, section, noise->type, error) ||
        !gully_ini_fill(ini, section, gully_noise_schema(noise->type), noise, error))
        return false;
    return isnan(noise->scale) || !gully_ini_find(section, "frequency") ||
           gully_ini_fail(ini, line_of(section, "scale"), error,
                          "give either frequency or scale, not both");
}

static bool refuse_section(const GullyIni *ini, const GullyIniSection *section, GullyError *error) {
    if (!*section->kind)
        return gully_ini_fail(ini, section->line, error,
                              "a key needs a heading above it, such as [terrain]");
    const char *names[MAX_SECTIONS] = {"recipe", "noise"};
    size_t count = 2;
    for (int32_t k = 0; gully_recipe_section(k).schema; k++)
        names[count++] = gully_recipe_section(k).schema->name;
    return gully_ini_unknown(ini, section->line, "section", section->kind, names, count, error);
}

static const GullyIniSection *first_section(const GullyIni *ini, const char *kind) {
    for (size_t k = 0; k < ini->count; k++)
        if (!strcmp(ini->sections[k].kind, kind)) return &ini->sections[k];
    return NULL;
}

static bool read_section(Loader *loader, const GullyIniSection *section, GullyError *error) {
    const GullyIni *ini = loader->ini;
    if (!strcmp(section->kind, "noise")) return read_noise(loader, section, error);
    const GullyRecipeSection known = gully_recipe_find_section(&loader->recipe, section->kind);
    if (!known.schema && strcmp(section->kind, "recipe") != 0)
        return refuse_section(ini, section, error);
    if (*section->name)
        return gully_ini_fail(ini, section->line, error, "[%s] takes no name", section->kind);
    const GullyIniSection *first = first_section(ini, section->kind);
    if (first != section)
        return gully_ini_fail(ini, section->line, error, "[%s] already began on line %d",
                              section->kind, first->line);
    return !known.schema || gully_ini_fill(ini, section, known.schema,
                                           (char *)&loader->recipe + known.offset, error);
}

static bool check(const Loader *loader, GullyError *error) {
    const GullyIni *ini = loader->ini;
    GullyNoiseFault fault;
    GullyError cause;
    if (!gully_noise_check(&loader->recipe.noises, &fault, &cause))
        return gully_ini_fail(ini, line_of(loader->noises[fault.noise], fault.key), error, "%s",
                              cause.message);
    return gully_recipe_check_terrain(&loader->recipe, &fault.key, &cause) ||
           gully_ini_fail(ini, line_of(first_section(ini, "terrain"), fault.key), error, "%s",
                          cause.message);
}

static bool read_recipe(const GullyIni *ini, const GullyRegistry *registry, GullyRecipe *recipe,
                        GullyError *error) {
    if (!ini->count) return GULLY_FAIL(error, GULLY_BAD_DATA, "%s holds no settings", ini->path);
    const GullyIniSection *version = first_section(ini, "recipe");
    if (version && !read_version(ini, version, error)) return false;
    Loader loader = {.ini = ini, .recipe = gully_recipe_defaults()};
    loader.recipe.registry = registry;
    gully_erosion_extend(registry, &loader.recipe.erosion, &loader.recipe.droplets);
    for (size_t k = 0; k < ini->count; k++)
        if (!read_section(&loader, &ini->sections[k], error)) return false;
    if (!check(&loader, error) ||
        !gully_recipe_change_paths(&loader.recipe, gully_path_from_file, ini->path, error))
        return false;
    loader.recipe.noises.read_image = gully_recipe_read_image;
    *recipe = loader.recipe;
    return true;
}

static bool take_recipe(GullyIni *ini, const GullyRegistry *registry, GullyRecipe *recipe,
                        GullyError *error) {
    const bool ok = ini && read_recipe(ini, registry, recipe, error);
    gully_ini_destroy(ini);
    return ok;
}

bool gully_recipe_parse(const char *text, size_t size, const char *path, GullyRecipe *recipe,
                        GullyError *error) {
    return take_recipe(gully_ini_parse(text, size, path, error), NULL, recipe, error);
}

bool gully_recipe_load_in(const GullyRegistry *registry, const char *path, GullyRecipe *recipe,
                          GullyError *error) {
    return take_recipe(gully_ini_read(path, error), registry, recipe, error);
}

bool gully_recipe_load(const char *path, GullyRecipe *recipe, GullyError *error) {
    return gully_recipe_load_in(NULL, path, recipe, error);
}
