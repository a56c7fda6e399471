/* What the parts of a recipe share. */
#ifndef WORLD_RECIPE_RECIPE_H
#define WORLD_RECIPE_RECIPE_H

#include "core/noise/steps.h"
#include <gully/recipe.h>

/* The schema is NULL if there is no such section. */
GullyRecipeSection gully_recipe_find_section(const char *name);
/* What a schema cannot check. On failure `key` is the one at fault. */
bool gully_recipe_check_terrain(const GullyRecipe *recipe, const char **key, GullyError *error);

/* Fills a grid whose east and south fade into its west and north, so that it tiles. */
bool gully_fill_wrapping(const GullyNoise *noise, GullyNoiseGrid grid, float *values,
                         const GullyRun *run, GullyError *error);

#endif
