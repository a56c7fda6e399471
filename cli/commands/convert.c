#include "cli/input.h"

static bool convert(Cli *cli, GullyError *error) {
    GullyImport import = gully_import_defaults();
    CliOutput output;
    cli_input_options(cli, &import);
    cli_write_options(cli, &output);
    cli_run_options(cli);
    if (!cli_parse(cli, 1, 1, error) || !cli_check_output(cli, &output, error)) return false;
    GullyTerrain *terrain = cli_read(cli, cli_operand(cli, 0), &import, error);
    const bool ok = terrain && cli_write(cli, terrain, &output, error);
    if (ok) {
        cli_describe(cli, terrain);
        cJSON_AddStringToObject(cli_result(cli), "output", cli_output(cli));
    }
    gully_terrain_destroy(terrain);
    return ok;
}

const CliCommand cli_convert_command = {
    "convert", "IN -o OUT",
    "Change a terrain's format, size or shape\n"
    "Reads .gully, PNG, TIFF, EXR, PGM, .asc, .hgt, .raw, .r16, .r32 and .pyramid. Writes those,\n"
    "the meshes .glb, .obj and .ply, and rivers as .geojson.",
    convert};
