/* The files beside a raster that tell GIS programs where it lies. */
#ifndef IO_RASTER_SIDECARS_H
#define IO_RASTER_SIDECARS_H

#include "io/raster/raster.h"
#include <limits.h>

enum { GULLY_SIDECAR_NAME_SIZE = PATH_MAX + 16 };

/* Whether the file is there, with its suffix as given or in capitals. */
bool gully_find_beside(const char *path, const char *suffix, bool replace, char *name);
/* Reads a world file, a .prj, and GDAL's .aux.xml and .msk, where they are. */
bool gully_read_sidecars(const GullyInput *input, GullyRaster *raster, GullyError *error);
/* The extension of the world file or .prj that goes with such a raster, or NULL. */
const char *gully_sidecar_for(const GullyPlace *place, const char *path);
bool gully_write_aux(const GullyRasterOutput *output, GullyError *error);
/* A world file and an .aux.xml, for a picture that cannot hold georeferencing itself. */
bool gully_write_sidecars(const GullyRasterOutput *output, GullyError *error);
/* A .prj, and an .aux.xml too if the heights are not in the unit that it implies. */
bool gully_write_prj(const GullyRasterOutput *output, GullyError *error);
/* The text of its path plus `suffix`, or with `suffix` in place of its extension. It is NULL if
 * there is no such file, and is released with gully_free. */
bool gully_read_beside(const GullyInput *input, const char *suffix, bool replace, char **text,
                       GullyError *error);

#endif
