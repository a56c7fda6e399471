/* The files that a recipe names. */
#ifndef IO_RECIPE_PATHS_H
#define IO_RECIPE_PATHS_H

#include "io/files.h"
#include <gully/recipe.h>

enum { GULLY_RECIPE_VERSION = 1 };

/* Changes a path, which is not empty, for the recipe file `file`. */
typedef bool PathChange(char path[GULLY_PATH_SIZE], const char *file, GullyError *error);

/* From the file's folder to the working folder, and back. */
PathChange gully_path_from_file, gully_path_to_file;

bool gully_recipe_change_paths(GullyRecipe *recipe, PathChange *change, const char *file,
                               GullyError *error);

/* gully_recipe_save, as part of a set. */
bool gully_recipe_stage(GullyFiles *files, const char *path, const GullyRecipe *recipe,
                        GullyError *error);

#endif
