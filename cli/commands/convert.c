#include "cli/input.h"
#include "cli/recipe.h"
#include "io/export/job.h"
#include "io/path.h"

/* A plane's crop is described alike whether or not the rest of its file was read. */
static bool describe_crop(Cli *cli, const GullyTerrain *terrain, const char *crop,
                          GullyError *error) {
    GullyWindow window;
    GullyTerrain *part = NULL;
    if (*crop && terrain->surface->shape == GULLY_PLANE) {
        GullyTerrain heights = *terrain;
        heights.layer_count = 1;
        if (!gully_parse_crop(crop, &window, error) ||
            !(part = gully_export_cut(&heights, window, error)))
            return false;
    }
    cli_describe(cli, part ? part : terrain);
    gully_terrain_destroy(part);
    return true;
}

static bool convert(Cli *cli, GullyError *error) {
    GullyImport import = gully_import_defaults();
    GullyRecipe recipe = gully_recipe_defaults();
    CliOutput output;
    cli_option(cli, "recipe", "FILE", "take the [colours] of pictures and textures from a recipe");
    cli_recipe_options(cli);
    cli_input_options(cli, &import);
    cli_write_options(cli, &output);
    cli_run_options(cli);
    if (!cli_parse(cli, 1, 1, error) ||
        !cli_load_recipe(cli, cli_value(cli, "recipe"), &recipe, error) ||
        !cli_check_output(cli, &output, error))
        return false;
    output.extras.palette = recipe.colours;
    /* An 8-bit picture's steps would show in a mask as contour lines. */
    if (gully_is_mask(output.raster.layer) && import.terraces == GULLY_TERRACES_AUTO &&
        !gully_has_extension(cli_output(cli), ".gully"))
        import.terraces = GULLY_TERRACES_SMOOTH;
    GullyTerrain *terrain = cli_read_cropped(cli, cli_operand(cli, 0), &import, &output, error);
    const bool ok = terrain && cli_write(cli, terrain, &output, error) &&
                    describe_crop(cli, terrain, output.extras.crop, error);
    if (ok) cJSON_AddStringToObject(cli_result(cli), "output", cli_output(cli));
    gully_terrain_destroy(terrain);
    return ok;
}

const CliCommand cli_convert_command = {
    "convert", "IN -o OUT",
    "Change a terrain's format, size or shape\n"
    "Reads .gully, PNG, TIFF, EXR, PGM, .asc, .hgt, .raw, .r16, .r32 and .pyramid. Writes those,\n"
    "the meshes .glb, .obj and .ply, and rivers as .geojson.",
    convert};
