/* gully_world_write in two steps, as part of a set of files. */
#ifndef IO_WORLD_STAGE_H
#define IO_WORLD_STAGE_H

#include "io/files.h"
#include <gully/world_io.h>

/* What decides a world's files. The more that is known, the more can be checked. */
typedef struct GullyWorldPlan {
    const GullyWorldSettings *settings;
    const GullyWorldTables *tables; /* may be NULL */
    const GullyTerrain *terrain;    /* may be NULL */
    int32_t width;                  /* as in GullyWorldOutput */
    bool instances, recipe;
} GullyWorldPlan;

/* Claims the names, checks them and the fonts, and fails if writing would not fit in memory. */
bool gully_world_plan(GullyFiles *files, const char *folder, const GullyWorldPlan *plan,
                      GullyError *error);
/* Follows gully_world_plan. */
bool gully_world_stage(GullyFiles *files, const GullyWorld *world, const char *folder,
                       const GullyWorldOutput *output, const GullyRun *run, GullyError *error);

#endif
