/* Reads no more of a file than a crop needs. */
#ifndef IO_TERRAIN_CROP_H
#define IO_TERRAIN_CROP_H

#include "io/input.h"

typedef enum GullyCropUse {
    GULLY_CROP_FOR_HEIGHTS,
    GULLY_CROP_FOR_SEA,    /* the heights, and where the sea is */
    GULLY_CROP_FOR_LAYERS, /* flow, masks or colours too, which depend on the ground outside */
} GullyCropUse;

typedef struct GullyCrop {
    GullyWindow window;
    GullyCropUse use;
    bool done; /* set if the terrain is the window; otherwise it is the whole, still to crop */
} GullyCrop;

/* Reads the window alone if that gives what a crop of the whole would. It also does so if the whole
 * is too large, and then notes what may differ. */
GullyTerrain *gully_read_for_crop(const char *path, const GullyImport *import, GullyCrop *crop,
                                  const GullyRun *run, GullyNotes *notes, GullyError *error);

#endif
