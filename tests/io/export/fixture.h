/* A terrain that no flip or turn leaves alike, and ways to export it and read it back. */
#ifndef TESTS_IO_EXPORT_FIXTURE_H
#define TESTS_IO_EXPORT_FIXTURE_H

#include "tests/support/support.h"
#include <gully/export.h>
#include <stdio.h>

enum { SLOPE_COLUMNS = 61, SLOPE_ROWS = 31, SLOPE_WIDTH = 600, SLOPE_HEIGHT = 450 };

double slope_height(double x, double y);
/* With a "wet" layer that runs from 0 in the west to 1 in the east. */
GullyTerrain *slope_terrain(void);
/* On a sphere of radius 100. */
double planet_height(GullyVec3 direction);
GullyTerrain *lumpy_planet(GullySurface *sphere);

/* `options` is "key=value key=value", of either schema. Returns the notes, a line each, or the
 * error after "failed: ". The text lasts until the next call. */
const char *try_export(const GullyTerrain *terrain, const char *path, const char *options);
const char *export_to(const GullyTerrain *terrain, const char *path, const char *options);
/* The number that follows `label`. */
double number_after(const char *text, const char *label);
/* The stored samples as GDAL reads them, band after band, to free(). There must be `count`. */
float *gdal_samples(const char *path, size_t count);

#endif
