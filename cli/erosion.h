/* The options of every process, rule and kernel. */
#ifndef CLI_EROSION_H
#define CLI_EROSION_H

#include "cli/cli.h"

/* Declares an option for each setting, those of the plugins too: call cli_plugin_option first.
 * cli_rename then reaches all of them. */
void cli_erosion_options(Cli *cli, GullyErosionSettings *erosion, GullyDropletSettings *droplets);
/* After parsing: fails on an option that the chosen process would ignore, and notes one that only
 * its rule would. */
bool cli_refuse_ignored(Cli *cli, const GullyErosionSettings *erosion,
                        const GullyDropletSettings *droplets, GullyError *error);

#endif
