/* The tables of biomes, species, lands and themes, as INI files with a section for each row. */
#include "io/ini.h"
#include <ctype.h>
#include <gully/world_io.h>
#include <string.h>

typedef struct Table {
    const GullySchema *schema;
    void *rows; /* each starts with its name */
    const void *usual;
    size_t size;
    int32_t *count, most;
} Table;

static bool read_row(const GullyIni *ini, const GullyIniSection *section, const Table *table,
                     GullyError *error) {
    if (*table->count == table->most)
        return gully_ini_fail(ini, section->line, error, "a table holds %d of [%s] at most",
                              table->most, section->kind);
    char *row = memcpy((char *)table->rows + table->size * (size_t)*table->count, table->usual,
                       table->size);
    for (size_t k = 0; section->name[k] && k + 1 < GULLY_NAME_SIZE; k++)
        row[k] =
            (char)(strchr(" _", section->name[k]) ? '-' : tolower((unsigned char)section->name[k]));
    GullyError fault;
    if (!gully_ini_fill(ini, section, table->schema, row, error)) return false;
    return gully_table_check_row(table->schema, table->rows, table->size, (*table->count)++,
                                 &fault) ||
           gully_ini_fail(ini, section->line, error, "%s", fault.message);
}

/* `tables` is one or two that share a file. */
static bool read_file(const char *given, const char *folder, const char *shipped,
                      const Table *tables, size_t count, GullyError *error) {
    char path[2 * GULLY_PATH_SIZE];
    snprintf(path, sizeof path, "%s/world/%s", folder, shipped);
    GullyIni *ini = gully_ini_read(*given ? given : path, error);
    bool ok = ini != NULL;
    const char *const kinds[] = {tables[0].schema->name, tables[count - 1].schema->name};
    for (size_t k = 0; ok && k < ini->count; k++) {
        const GullyIniSection *section = &ini->sections[k];
        const size_t which = strcmp(section->kind, kinds[0]) == 0 ? 0 : count - 1;
        ok = strcmp(section->kind, kinds[which]) == 0
                 ? read_row(ini, section, &tables[which], error)
                 : gully_ini_fail(ini, section->line, error,
                                  "each row of this table starts with a heading such as [%s NAME]",
                                  kinds[0]);
    }
    gully_ini_destroy(ini);
    return ok;
}

bool gully_world_tables_load(const GullyWorldSettings *settings, const char *data_folder,
                             GullyWorldTables *tables, GullyError *error) {
    memset(tables, 0, sizeof *tables);
    const GullyBiome biome = gully_biome_defaults();
    const GullySpecies species = gully_species_defaults();
    const GullyLandKind land = gully_land_defaults();
    const GullyTheme theme = {"", ""};
    const Table all[] = {{&gully_biome_schema, tables->biomes, &biome, sizeof biome,
                          &tables->biome_count, GULLY_MAX_BIOMES},
                         {&gully_species_schema, tables->species, &species, sizeof species,
                          &tables->species_count, GULLY_MAX_SPECIES},
                         {&gully_land_schema, tables->lands, &land, sizeof land,
                          &tables->land_count, GULLY_MAX_LANDS},
                         {&gully_theme_schema, tables->themes, &theme, sizeof theme,
                          &tables->theme_count, GULLY_MAX_THEMES}};
    return read_file(settings->biomes, data_folder, "biomes.ini", &all[0], 1, error) &&
           read_file(settings->species, data_folder, "species.ini", &all[1], 1, error) &&
           read_file(settings->themes, data_folder, "themes.ini", &all[2], 2, error) &&
           gully_world_tables_check(tables, settings->regions.theme, error);
}
