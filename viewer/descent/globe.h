/* The planet that the descent scene shows: its source, and how its heights are coloured. */
#ifndef VIEWER_DESCENT_GLOBE_H
#define VIEWER_DESCENT_GLOBE_H

#include "viewer/descent/biomes.h"
#include "viewer/descent/options.h"
#include <gully/io.h>

typedef struct Globe {
    /* What it is made from. These are copies, as the viewer's own may change meanwhile. */
    char path[GULLY_PATH_SIZE]; /* empty if no file is to be read */
    bool is_pyramid, has_recipe;
    GullyImport import;
    GullyRecipe recipe;
    const char *data_folder;
    GullyTerrain *terrain; /* what the source reads, if it is in memory */

    GullyNotes notes; /* about the file */
    GullySource *source;
    GullyDescent flight;
    GullyTinting tinting;
    GullySnowLine snow;
    Biomes biomes;
    double tree_line;       /* metres */
    double lowest, highest; /* bounds on the heights as drawn */
} Globe;

/* Chooses a pyramid, the terrain on screen, another file, the recipe given, or one that ships. */
bool globe_open(Globe *globe, Viewer *viewer, GullyError *error);
/* Makes it. This takes seconds, and may run on any thread. */
bool globe_build(Globe *globe, const DescentOptions *options, const GullyRun *run,
                 GullyError *error);
/* Also after a failure of either. */
void globe_close(Globe *globe);

#endif
