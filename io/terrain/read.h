/* What the readers of whole files and of their parts share. */
#ifndef IO_TERRAIN_READ_H
#define IO_TERRAIN_READ_H

#include "io/input.h"

bool gully_is_native(const GullyInput *input);
bool gully_is_pyramid(const GullyInput *input);
bool gully_import_check(const GullyImport *import, GullyError *error);

#endif
