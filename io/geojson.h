#ifndef IO_GEOJSON_H
#define IO_GEOJSON_H

#include "io/files.h"
#include <gully/geojson.h>

/* gully_geojson_open, as part of a set of files. Close it before the next call with those files. */
GullyGeoJson *gully_geojson_stage(GullyFiles *files, const char *path, const GullyTerrain *terrain,
                                  GullyError *error);
/* The same for gully_write_rivers. */
bool gully_rivers_stage(GullyFiles *files, const char *path, const GullyTerrain *terrain,
                        const GullyHydrologySettings *settings, const GullyRun *run,
                        GullyError *error);

#endif
