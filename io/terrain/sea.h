/* Where the sea is, on a map that has been read. */
#ifndef IO_TERRAIN_SEA_H
#define IO_TERRAIN_SEA_H

#include <gully/terrain.h>

/* The sea layer; a new one is filled from the sea's level. */
float *gully_terrain_mark_sea(GullyTerrain *terrain, const GullyRun *run, GullyError *error);

#endif
