/* gully_export in its three steps, as part of a set of files. */
#ifndef IO_EXPORT_STAGE_H
#define IO_EXPORT_STAGE_H

#include "io/files.h"
#include <gully/export.h>

/* gully_export_check, which also claims the names that every terrain would be written under. */
bool gully_export_declare(GullyFiles *files, const char *path, const GullyOutput *output,
                          const GullyExport *settings, GullyError *error);
/* Claims every name, checks them, and fails if writing would not fit in memory. It needs the
 * terrain's surface and layers, but not their final values, so it can come before the work. */
bool gully_export_plan(GullyFiles *files, const GullyTerrain *terrain, const char *path,
                       const GullyOutput *output, const GullyExport *settings, GullyError *error);
/* Follows gully_export_plan. */
bool gully_export_stage(GullyFiles *files, const GullyTerrain *terrain, const char *path,
                        const GullyOutput *output, const GullyExport *settings, const GullyRun *run,
                        GullyNotes *notes, GullyError *error);

#endif
