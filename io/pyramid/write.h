#ifndef IO_PYRAMID_WRITE_H
#define IO_PYRAMID_WRITE_H

#include "io/files.h"
#include <gully/pyramid.h>

/* gully_pyramid_write, as part of a set. */
bool gully_pyramid_stage(GullyFiles *files, const GullySource *source, const char *path,
                         const GullyRun *run, GullyError *error);

#endif
