/* Files that can be read a part at a time: GIS rasters and pyramids. */
#ifndef IO_TERRAIN_PARTS_H
#define IO_TERRAIN_PARTS_H

#include "io/raster/raster.h"
#include <gully/source.h>

/* A file that is open. With neither `pyramid` nor `is_raster`, it can only be read whole. */
typedef struct GullyPartedFile {
    GullyInput input;
    GullyImport import; /* the input's */
    GullySource *pyramid;
    bool is_raster;
    GullyRaster header; /* the raster, without samples */
    uint64_t samples;
} GullyPartedFile;

/* NULL `import` is the defaults. Close it even if this fails. */
bool gully_parted_open(GullyPartedFile *file, const char *path, const GullyImport *import,
                       const GullyRun *run, GullyNotes *notes, GullyError *error);
void gully_parted_close(GullyPartedFile *file);

/* Sets `terrain` to the whole file, or leaves it NULL if that is too large. False on other errors.
 */
bool gully_parted_read_whole(const GullyPartedFile *file, GullyTerrain **terrain,
                             GullyError *error);
/* A window of the raster, counted from the north-west. It sets part->window. */
GullyTerrain *gully_parted_read(const GullyPartedFile *file, GullyWindow window, GullyPart *part,
                                GullyError *error);
/* Whether the raster's header gives its units, so that its samples have no say in them. */
bool gully_parted_has_units(const GullyPartedFile *file);

static inline double gully_parted_radius(const GullyPartedFile *file) {
    const double given = file->input.import->planet_radius;
    return isnan(given) ? file->pyramid->radius : given;
}
/* Applies the options to a plane that holds some of the pyramid's heights. */
bool gully_parted_give_units(const GullyPartedFile *file, GullyTerrain *plane, GullyError *error);

#endif
