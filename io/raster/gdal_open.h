/* Opens a file with GDAL, once it and all that it refers to are known to be local files of the
 * listed formats. */
#ifndef IO_RASTER_GDAL_OPEN_H
#define IO_RASTER_GDAL_OPEN_H

#include "io/input.h"
#include "io/raster/gdal.h"
#include <limits.h>

typedef struct GullyGdalFile {
    char name[PATH_MAX + 2 * GULLY_NAME_SIZE]; /* with `driver`, it opens the dataset again */
    const char *driver;
    GDALDatasetH dataset; /* the caller closes it */
} GullyGdalFile;

bool gully_gdal_open(const GullyInput *input, GullyGdalScope *scope, GullyGdalFile *file,
                     GullyError *error);
/* Fails with the scope's problem. */
bool gully_gdal_damaged(const GullyGdalScope *scope, const char *driver, GullyError *error);

#endif
