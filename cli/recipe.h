/* How every command reads its recipe. */
#ifndef CLI_RECIPE_H
#define CLI_RECIPE_H

#include "cli/cli.h"
#include <gully/recipe.h>

/* Adds --set. */
void cli_recipe_options(Cli *cli);
/* After cli_parse: loads a file or a shipped recipe (NULL keeps `recipe`), and then applies --set
 * and the other options over it. */
bool cli_load_recipe(Cli *cli, const char *name, GullyRecipe *recipe, GullyError *error);

#endif
