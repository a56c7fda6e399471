/* How every command reads its terrain and writes its result.
 *
 *     GullyImport import = gully_import_defaults();
 *     CliOutput output;
 *     cli_input_options(cli, &import);
 *     cli_write_options(cli, &output);
 *     cli_run_options(cli);
 *     if (!cli_parse(cli, 1, 1, error) || !cli_check_output(cli, &output, error)) return false;
 *     GullyTerrain *terrain = cli_read(cli, cli_operand(cli, 0), &import, error);
 *     ... cli_plan_output(cli, terrain, &output, error), and then any long work ...
 *     cli_write(cli, terrain, &output, error) */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/cli.h"
#include "io/terrain/figures.h"
#include <gully/export.h>
#include <gully/hydrology.h>

/* --shape, --level, --sea-level, --height-range and the rest. A command that erodes sets
 * import->terraces to GULLY_TERRACES_SMOOTH first. */
void cli_input_options(Cli *cli, GullyImport *import);
/* Reads any format, wraps or resamples it as asked, and prints what was assumed. */
GullyTerrain *cli_read(Cli *cli, const char *path, const GullyImport *import, GullyError *error);

typedef struct CliOutput {
    GullyOutput raster;
    GullyExport extras;               /* a command with a recipe sets its palette */
    GullyHydrologySettings hydrology; /* for derived layers and rivers */
    bool records;                     /* the work will add the layers erosion and deposition */
    bool keeps_layers; /* one that the terrain has is written as it is, and not derived afresh */
} CliOutput;

/* Fills `output` with the defaults, and adds -o, --layer, --width, --for and the rest. */
void cli_write_options(Cli *cli, CliOutput *output);
/* Checks -o's extension and folder, and what is there already. Call it before reading. */
bool cli_check_output(Cli *cli, const CliOutput *output, GullyError *error);
/* cli_read, for a command that writes what it reads. If only the window of --crop need be read, it
 * gives that, and takes the crop out of `output`. */
GullyTerrain *cli_read_cropped(Cli *cli, const char *path, const GullyImport *import,
                               CliOutput *output, GullyError *error);
/* Checks every name and the memory that writing this terrain's surface and layers will take. */
bool cli_plan_output(Cli *cli, const GullyTerrain *terrain, const CliOutput *output,
                     GullyError *error);
/* Adds -o, in any format, to the command's files, and prints its scale. A layer such as flow is
 * derived if it is asked for. */
bool cli_write(Cli *cli, GullyTerrain *terrain, const CliOutput *output, GullyError *error);

/* Adds shape, level, vertices, triangles, min, max, mean and hash to the result. */
void cli_describe(Cli *cli, const GullyTerrain *terrain);
void cli_add_figures(Cli *cli, const GullyFigures *figures);
/* Prints the notes, and empties them. */
void cli_show_notes(Cli *cli, GullyNotes *notes);

#endif
