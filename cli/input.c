#include "cli/input.h"
#include "io/path.h"
#include "io/terrain/sea.h"
#include "io/terrain/write.h"
#include <gully/geojson.h>
#include <gully/pyramid.h>
#include <string.h>

void cli_show_notes(Cli *cli, GullyNotes *notes) {
    for (int32_t k = 0; k < notes->count; k++) cli_note(cli, "%s", notes->lines[k]);
    notes->count = 0;
}

void cli_input_options(Cli *cli, GullyImport *import) {
    cli_options(cli, "Reading the input", &gully_import_schema, import);
}

GullyTerrain *cli_read(Cli *cli, const char *path, const GullyImport *import, GullyError *error) {
    GullyNotes notes = {0};
    GullyImport settings = import ? *import : gully_import_defaults();
    /* An engine takes heights as metres, so 0 to 1 would be level ground. */
    settings.real_heights = cli_given(cli, "for");
    GullyTerrain *terrain = gully_terrain_read(path, &settings, cli_run(cli), &notes, error);
    if (terrain) cli_show_notes(cli, &notes);
    return terrain;
}

void cli_write_options(Cli *cli, CliOutput *output) {
    *output = (CliOutput){.raster = gully_output_defaults(),
                          .extras = gully_export_defaults(),
                          .hydrology = gully_hydrology_defaults()};
    cli_output_option(cli, "the file to write; its extension picks the format");
    cli_options(cli, "Writing the output", &gully_output_schema, &output->raster);
    cli_options(cli, "Engines, tiles, meshes and pictures", &gully_export_schema, &output->extras);
    cli_options(cli, "Drainage", &gully_hydrology_schema, &output->hydrology);
}

static bool is_rivers_path(const char *path) { return gully_has_extension(path, ".geojson"); }

bool cli_check_output(Cli *cli, const CliOutput *output, GullyError *error) {
    const char *path = cli_output(cli);
    GullyExport extras = output->extras;
    extras.source = cli_operand(cli, 0);
    if (!gully_has_extension(path, GULLY_PYRAMID_EXTENSION) && !is_rivers_path(path))
        return gully_export_check(path, &output->raster, &extras, error);
    static const char *const unused[] = {"crop", "for", "tile", "width", "height"};
    for (size_t k = 0; k < GULLY_COUNT(unused); k++)
        if (cli_given(cli, unused[k]))
            return GULLY_FAIL(error, GULLY_INVALID,
                              "a %s file holds the whole terrain, and takes no --%s",
                              gully_extension(path), unused[k]);
    return gully_check_writable(path, error);
}

static bool add_derived_layer(Cli *cli, GullyTerrain *terrain, const CliOutput *output,
                              GullyError *error) {
    const char *name = output->raster.layer;
    if (!*name || gully_is_picture_layer(name) || gully_terrain_layer(terrain, name)) return true;
    if (strcmp(name, GULLY_LAYER_SEA) == 0)
        return gully_terrain_mark_sea(terrain, cli_run(cli), error) != NULL;
    for (const char *const *derived = gully_hydrology_layer_names; *derived; derived++)
        if (strcmp(name, *derived) == 0)
            return gully_hydrology_add_layers(terrain, name, &output->hydrology, cli_run(cli),
                                              error);
    GullyError absent;
    gully_terrain_require_layer(terrain, name, &absent);
    return GULLY_FAIL(error, GULLY_INVALID,
                      "%s, and can give relief, colour, normal, sea, flow, lake, basin and order",
                      absent.message);
}

static bool write_pyramid(Cli *cli, const GullyTerrain *terrain, const char *layer,
                          GullyError *error) {
    const float *values =
        gully_terrain_require_layer(terrain, *layer ? layer : GULLY_LAYER_HEIGHT, error);
    if (!values ||
        !gully_pyramid_write_terrain(terrain, values, cli_output(cli), cli_run(cli), error))
        return false;
    const uint32_t voids = gully_summarise(terrain->surface, values).voids;
    if (voids)
        cli_note(cli, "%u voids were filled from the ground round them, as a pyramid has no holes",
                 voids);
    return true;
}

bool cli_write(Cli *cli, GullyTerrain *terrain, const CliOutput *output, GullyError *error) {
    const char *path = cli_output(cli);
    if (is_rivers_path(path))
        return gully_write_rivers(path, terrain, &output->hydrology, cli_run(cli), error);
    if (!add_derived_layer(cli, terrain, output, error)) return false;
    if (gully_has_extension(path, GULLY_PYRAMID_EXTENSION))
        return write_pyramid(cli, terrain, output->raster.layer, error);
    GullyNotes notes = {0};
    const bool ok =
        gully_export(terrain, path, &output->raster, &output->extras, cli_run(cli), &notes, error);
    if (ok) cli_show_notes(cli, &notes);
    return ok;
}

void cli_describe(Cli *cli, const GullyTerrain *terrain) {
    const GullySurface *surface = terrain->surface;
    /* A raster's mean counts every pixel alike, as GIS programs' does. */
    GullySurface pixels = *surface;
    pixels.row_widths = NULL;
    const GullySummary summary = gully_summarise(&pixels, terrain->heights);
    cJSON *result = cli_result(cli);
    cJSON_AddStringToObject(result, "shape", gully_shape_names[surface->shape]);
    if (surface->level >= 0) cJSON_AddNumberToObject(result, "level", surface->level);
    cJSON_AddNumberToObject(result, "vertices", surface->vertex_count);
    cJSON_AddNumberToObject(result, "triangles", (double)surface->triangle_count);
    cJSON_AddNumberToObject(result, "min", summary.min);
    cJSON_AddNumberToObject(result, "max", summary.max);
    cJSON_AddNumberToObject(result, "mean", summary.mean);
    if (summary.voids) cJSON_AddNumberToObject(result, "void_vertices", summary.voids);
    cli_add_hash(result, "hash", gully_hash(terrain->heights, surface->vertex_count));
}
