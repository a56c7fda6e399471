/* How the commands that measure choose a suite, and change it from the command line. */
#ifndef CLI_COMMANDS_BENCH_SUITE_H
#define CLI_COMMANDS_BENCH_SUITE_H

#include "bench/harness/sweep.h"
#include "cli/cli.h"

/* --plugin and --yardstick. */
void cli_place_options(Cli *cli);
bool cli_find_place(Cli *cli, BenchPlace *place, GullyError *error);

/* Those two, with --shapes, --levels, --set and the rest. */
void cli_suite_options(Cli *cli);
/* Whether any of them says what to sweep. */
bool cli_sweep_given(const Cli *cli);
/* Reads a suite by its path or shipped name, and applies the options. Fills the sweep's suite,
 * plan, notes and run; the caller sets its arena, place and shard first. */
bool cli_plan_sweep(Cli *cli, const char *name, BenchSweep *sweep, GullyError *error);

/* Adds an array of texts to the command's result. */
void cli_add_names(Cli *cli, const char *key, BenchNames names);

#endif
