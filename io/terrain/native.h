/* The .gully format, which docs/formats.md lays out. */
#ifndef IO_TERRAIN_NATIVE_H
#define IO_TERRAIN_NATIVE_H

#include "io/files.h"
#include "io/input.h"

#define GULLY_NATIVE_EXTENSION ".gully"
#define GULLY_NATIVE_MAGIC "\x89GULLY\r\n"
enum { GULLY_NATIVE_MAGIC_BYTES = 8 };

GullyTerrain *gully_read_native(const GullyInput *input, GullyError *error);
bool gully_write_native(GullyFiles *files, const GullyTerrain *terrain, const char *path,
                        const GullyRun *run, GullyError *error);

#endif
