/* The planet that the descent scene shows: its source, and how its heights are coloured. */
#ifndef VIEWER_DESCENT_GLOBE_H
#define VIEWER_DESCENT_GLOBE_H

#include "viewer/viewer.h"
#include <gully/descent.h>

typedef struct Globe {
    GullyTerrain *terrain; /* what the source reads, if it is in memory */
    GullySource *source;
    GullyDescent path;
    GullyTinting tinting;
    GullySnowLine snow;
    double lowest, highest; /* bounds on the heights as drawn */
} Globe;

/* From a pyramid, the terrain on screen, another file, the recipe given, or one that ships. On
 * failure, close it. */
bool globe_open(Globe *globe, Viewer *viewer, const GullyDescentSettings *settings,
                GullyError *error);
void globe_close(Globe *globe);

#endif
