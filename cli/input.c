#include "cli/input.h"
#include "io/export/job.h"
#include "io/export/masks.h"
#include "io/export/stage.h"
#include "io/geojson.h"
#include "io/path.h"
#include "io/pyramid/write.h"
#include "io/terrain/crop.h"
#include "io/terrain/sea.h"
#include "io/terrain/write.h"
#include <string.h>

void cli_show_notes(Cli *cli, GullyNotes *notes) {
    for (int32_t k = 0; k < notes->count; k++) cli_note(cli, "%s", notes->lines[k]);
    notes->count = 0;
}

void cli_input_options(Cli *cli, GullyImport *import) {
    cli_options(cli, "Reading the input", &gully_import_schema, import);
}

static GullyImport import_settings(const Cli *cli, const GullyImport *import) {
    GullyImport settings = import ? *import : gully_import_defaults();
    /* An engine takes heights as metres, so 0 to 1 would be level ground. */
    settings.real_heights = cli_given(cli, "for");
    return settings;
}

GullyTerrain *cli_read(Cli *cli, const char *path, const GullyImport *import, GullyError *error) {
    GullyNotes notes = {0};
    const GullyImport settings = import_settings(cli, import);
    GullyTerrain *terrain = gully_terrain_read(path, &settings, cli_run(cli), &notes, error);
    if (terrain) cli_show_notes(cli, &notes);
    return terrain;
}

static GullyCropUse crop_use(const char *path, const CliOutput *output) {
    if (!gully_is_height_layer(output->raster.layer) || output->extras.engine ||
        gully_is_mesh_path(path))
        return GULLY_CROP_FOR_LAYERS;
    return gully_has_extension(path, ".gully") || output->extras.tile ? GULLY_CROP_FOR_SEA
                                                                      : GULLY_CROP_FOR_HEIGHTS;
}

GullyTerrain *cli_read_cropped(Cli *cli, const char *path, const GullyImport *import,
                               CliOutput *output, GullyError *error) {
    if (!*output->extras.crop) return cli_read(cli, path, import, error);
    GullyNotes notes = {0};
    const GullyImport settings = import_settings(cli, import);
    GullyCrop crop = {.use = crop_use(cli_output(cli), output)};
    if (!gully_parse_crop(output->extras.crop, &crop.window, error)) return NULL;
    GullyTerrain *terrain =
        gully_read_for_crop(path, &settings, &crop, cli_run(cli), &notes, error);
    if (terrain) cli_show_notes(cli, &notes);
    if (crop.done) *output->extras.crop = '\0';
    return terrain;
}

void cli_write_options(Cli *cli, CliOutput *output) {
    *output = (CliOutput){.raster = gully_output_defaults(),
                          .extras = gully_export_defaults(),
                          .hydrology = gully_hydrology_defaults()};
    cli_output_option(cli, "the file to write; its extension picks the format");
    cli_options(cli, "Writing the output", &gully_output_schema, &output->raster);
    cli_options(cli, "Engines, tiles, meshes and pictures", &gully_export_schema, &output->extras);
    cli_options(cli, "Masks", &gully_mask_schema, &output->extras.masks);
    cli_options(cli, "Drainage", &gully_hydrology_schema, &output->hydrology);
}

static bool is_rivers_path(const char *path) { return gully_has_extension(path, ".geojson"); }

static bool is_export(const char *path) {
    return !gully_has_extension(path, GULLY_PYRAMID_EXTENSION) && !is_rivers_path(path);
}

bool cli_check_output(Cli *cli, const CliOutput *output, GullyError *error) {
    static const char *const unused[] = {"crop", "for", "tile", "width", "height"};
    const char *path = cli_output(cli);
    for (size_t k = 0; !is_export(path) && k < GULLY_COUNT(unused); k++)
        if (cli_given(cli, unused[k]))
            return GULLY_FAIL(error, GULLY_INVALID,
                              "a %s file holds the whole terrain, and takes no --%s",
                              gully_extension(path), unused[k]);
    return (is_export(path) ? gully_export_declare(cli_files(cli), path, &output->raster,
                                                   &output->extras, error)
                            : gully_files_claim(cli_files(cli), path, GULLY_CLAIM_NAMED, error)) &&
           gully_files_check(cli_files(cli), error);
}

/* A plan needs only the name of a layer that is still to come. */
static void expect_layer(GullyTerrain *planned, const char *name) {
    if (gully_terrain_layer(planned, name) || planned->layer_count == GULLY_MAX_LAYERS) return;
    GullyLayer *layer = &planned->layers[planned->layer_count++];
    *layer = (GullyLayer){.values = planned->heights};
    snprintf(layer->name, sizeof layer->name, "%s", name);
}

static bool is_kept(const GullyTerrain *terrain, const CliOutput *output) {
    const char *name = output->raster.layer;
    return output->keeps_layers &&
           (!*name || gully_is_picture_layer(name) || gully_terrain_layer(terrain, name));
}

bool cli_plan_output(Cli *cli, const GullyTerrain *terrain, const CliOutput *output,
                     GullyError *error) {
    const char *path = cli_output(cli), *name = output->raster.layer;
    GullyTerrain planned = *terrain;
    if (output->records) {
        expect_layer(&planned, GULLY_LAYER_EROSION);
        expect_layer(&planned, GULLY_LAYER_DEPOSITION);
    }
    if (gully_is_hydrology_layer(name) || strcmp(name, GULLY_LAYER_SEA) == 0)
        expect_layer(&planned, name);
    GullyError absent;
    if (*name && !is_rivers_path(path) && !gully_is_picture_layer(name) && !gully_is_mask(name) &&
        !gully_terrain_require_layer(&planned, name, &absent))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "%s, and can give relief, colour, normal, sea, flow, lake, basin, order, "
                          "slope, curvature, occlusion, flow-mask, scree and snow",
                          absent.message);
    const bool drains =
        is_rivers_path(path) || (gully_is_hydrology_layer(name) && !is_kept(terrain, output));
    return (!drains ||
            gully_require_memory(gully_drainage_bytes(terrain->surface), "routing", error)) &&
           (!is_export(path) || gully_export_plan(cli_files(cli), &planned, path, &output->raster,
                                                  &output->extras, error));
}

/* The layer that is asked for is always derived afresh, as a stored one may have had other
 * settings, or come from a larger map. */
static bool derive_layers(Cli *cli, GullyTerrain *terrain, const CliOutput *output,
                          GullyError *error) {
    const char *name = output->raster.layer;
    bool refresh = false;
    for (size_t k = 0; k < gully_hydrology_schema.count; k++)
        refresh |= cli_given(cli, gully_hydrology_schema.fields[k].name);
    if (strcmp(name, GULLY_LAYER_SEA) == 0 && !gully_terrain_layer(terrain, name) &&
        !gully_terrain_mark_sea(terrain, cli_run(cli), error))
        return false;
    if (cli_given(cli, "snow-height")) gully_terrain_remove_layer(terrain, GULLY_LAYER_SNOW);
    if (cli_given(cli, "scree-angle")) gully_terrain_remove_layer(terrain, GULLY_LAYER_SCREE);
    if (gully_is_mask(name)) gully_terrain_remove_layer(terrain, name);
    if (gully_is_mask(name) && !is_export(cli_output(cli))) {
        float *mask = gully_terrain_add_layer(terrain, name, error);
        if (!mask || !gully_export_mask(terrain, name, &output->extras, mask, cli_run(cli), error))
            return false;
    }
    if (gully_is_hydrology_layer(name)) {
        refresh = true;
        if (!gully_terrain_add_layer(terrain, name, error)) return false;
    }
    return !refresh || gully_hydrology_refresh(terrain, &output->hydrology, cli_run(cli), error);
}

static bool stage_pyramid(Cli *cli, const GullyTerrain *terrain, const char *layer,
                          GullyError *error) {
    const float *values =
        gully_terrain_require_layer(terrain, *layer ? layer : GULLY_LAYER_HEIGHT, error);
    GullySource *source = values ? gully_source_terrain(terrain, values, error) : NULL;
    const bool ok =
        source && gully_pyramid_stage(cli_files(cli), source, cli_output(cli), cli_run(cli), error);
    gully_source_destroy(source);
    const uint32_t voids = ok ? gully_summarise(terrain->surface, values).voids : 0;
    if (voids)
        cli_note(cli, "%u voids were filled from the ground round them, as a pyramid has no holes",
                 voids);
    return ok;
}

bool cli_write(Cli *cli, GullyTerrain *terrain, const CliOutput *output, GullyError *error) {
    const char *path = cli_output(cli);
    if (!cli_plan_output(cli, terrain, output, error)) return false;
    if (is_rivers_path(path))
        return gully_rivers_stage(cli_files(cli), path, terrain, &output->hydrology, cli_run(cli),
                                  error);
    if (!is_kept(terrain, output) && !derive_layers(cli, terrain, output, error)) return false;
    if (!is_export(path)) return stage_pyramid(cli, terrain, output->raster.layer, error);
    GullyNotes notes = {0};
    const bool ok = gully_export_stage(cli_files(cli), terrain, path, &output->raster,
                                       &output->extras, cli_run(cli), &notes, error);
    if (ok) cli_show_notes(cli, &notes);
    return ok;
}

void cli_add_figures(Cli *cli, const GullyFigures *figures) {
    const GullySurface *surface = &figures->outline;
    cJSON *result = cli_result(cli);
    cJSON_AddStringToObject(result, "shape", gully_shape_names[surface->shape]);
    if (surface->level >= 0) cJSON_AddNumberToObject(result, "level", surface->level);
    cJSON_AddNumberToObject(result, "vertices", (double)figures->vertices);
    cJSON_AddNumberToObject(result, "triangles", (double)surface->triangle_count);
    cJSON_AddNumberToObject(result, "min", figures->min);
    cJSON_AddNumberToObject(result, "max", figures->max);
    cJSON_AddNumberToObject(result, "mean", figures->mean);
    if (figures->voids) cJSON_AddNumberToObject(result, "void_vertices", (double)figures->voids);
    cli_add_hash(result, "hash", figures->hash);
}

void cli_describe(Cli *cli, const GullyTerrain *terrain) {
    const GullyFigures figures = gully_terrain_figures(terrain);
    cli_add_figures(cli, &figures);
}
