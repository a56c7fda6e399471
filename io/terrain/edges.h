/* Blends the edges of a map that are about to meet, where they do not match. */
#ifndef IO_TERRAIN_EDGES_H
#define IO_TERRAIN_EDGES_H

#include "io/terrain/import.h"

/* The date line and the poles. */
bool gully_join_globe(const GullyInput *input, GullyTerrain *plane, GullyError *error);
/* The opposite edges of a plane that is to wrap. */
void gully_join_tile(const GullyInput *input, GullyTerrain *plane);

#endif
