/* What the world's tests share. */
#ifndef TESTS_WORLD_FIXTURE_H
#define TESTS_WORLD_FIXTURE_H

#include "tests/support/support.h"
#include <gully/world_io.h>
#include <stdio.h>

/* The tables that ship, fresh for the caller to change. */
GullyWorldTables *shipped_tables(void);
/* Hills with a third of their range under the sea. */
GullyTerrain *coastal_terrain(GullyShape shape, int level, uint64_t seed);
/* A plane whose heights are a function of metres east and north. */
GullyTerrain *shaped_plane(int columns, int rows, double cell,
                           double (*height)(double x, double y));

/* On one thread. NULL takes the defaults and the shipped tables. It must succeed. */
GullyWorld *make_world(GullyTerrain *terrain, const GullyWorldSettings *settings,
                       const GullyWorldTables *tables, const GullyWorldMaps *maps);
/* And its terrain. */
void destroy_world(GullyWorld *world);

const float *layer_of(const GullyTerrain *terrain, const char *name);
double value_at(const GullyTerrain *terrain, const char *layer, GullyVec3 point);
/* Metres to the nearest edge of any road or canal, by trying every stretch. */
double gap_to_routes(const GullyWorld *world, GullyVec3 point);

#endif
