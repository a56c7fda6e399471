/* The .gully format, which docs/formats.md lays out. */
#ifndef GULLY_IO_TERRAIN_NATIVE_H
#define GULLY_IO_TERRAIN_NATIVE_H

#include "core/io/files.h"
#include "core/io/input.h"

#define GULLY_NATIVE_EXTENSION ".gully"
#define GULLY_NATIVE_MAGIC "\x89GULLY\r\n"
enum { GULLY_NATIVE_MAGIC_BYTES = 8 };

GullyTerrain *gully_read_native(const GullyInput *input, GullyError *error);
bool gully_write_native(GullyFiles *files, const GullyTerrain *terrain, const char *path,
                        const GullyRun *run, GullyError *error);

#endif
