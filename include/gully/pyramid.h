/* Pyramids: every chunk of a planet down to some level, in one file that may be far larger than
 * memory. Part of libgully-io. docs/true-scale.md gives the format. */
#ifndef GULLY_PYRAMID_H
#define GULLY_PYRAMID_H

#include <gully/source.h>

GULLY_BEGIN_C

#define GULLY_PYRAMID_EXTENSION ".pyramid"

/* Writes all of a source's levels, holding only a few chunks a thread. The file appears whole or
 * not at all. */
bool gully_pyramid_write(const GullySource *source, const char *path, const GullyRun *run,
                         GullyError *error);
/* The same for a layer of a sphere. */
bool gully_pyramid_write_terrain(const GullyTerrain *terrain, const float *values, const char *path,
                                 const GullyRun *run, GullyError *error);

/* Reads the header only. A tile that is damaged or missing fails, by name, when it is loaded. */
GullySource *gully_pyramid_open(const char *path, GullyError *error);
/* Reads every tile, and fails on the first bad one. */
bool gully_pyramid_verify(const char *path, const GullyRun *run, GullyError *error);
/* A whole pyramid as a cube terrain, if that fits in memory. */
GullyTerrain *gully_pyramid_read_terrain(const char *path, const GullyRun *run, GullyError *error);

GULLY_END_C
#endif
