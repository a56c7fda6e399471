#include "cli/recipe.h"

void cli_recipe_options(Cli *cli) {
    cli_option(cli, "set", "NAME.KEY=VALUE", "change any key of a recipe's section or noise");
}

bool cli_load_recipe(Cli *cli, const char *name, GullyRecipe *recipe, GullyError *error) {
    char path[GULLY_PATH_SIZE];
    if (name && !(cli_find_data(cli, "recipes", name, ".ini", path, error) &&
                  gully_recipe_load_in(recipe->registry, path, recipe, error)))
        return false;
    recipe->noises.read_image = gully_recipe_read_image;
    const char *assignment = NULL;
    for (int32_t k = 0; (assignment = cli_value_at(cli, "set", k)); k++)
        if (!gully_recipe_set(recipe, assignment, error)) return false;
    return cli_apply(cli, error) && gully_recipe_check(recipe, error);
}
