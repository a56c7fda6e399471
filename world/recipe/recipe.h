/* What the parts of a recipe share. */
#ifndef WORLD_RECIPE_RECIPE_H
#define WORLD_RECIPE_RECIPE_H

#include "core/noise/steps.h"
#include <gully/recipe.h>

/* Fills a grid whose east and south fade into its west and north, so that it tiles. */
bool gully_fill_wrapping(const GullyNoise *noise, GullyNoiseGrid grid, float *values,
                         const GullyRun *run, GullyError *error);

#endif
