/* The files beside a raster that belong to it, and go when it is replaced. */
#ifndef IO_BELONGINGS_H
#define IO_BELONGINGS_H

#include "io/files.h"

/* Vouches for the sidecars of the raster that is now at `path`. */
GullyFileSearch gully_vouch_for_sidecars;
/* Claims a raster and its sidecars. `stem_sidecar` is the extension of the world file or .prj that
 * will be written with it, or NULL. */
bool gully_claim_raster(GullyFiles *files, const char *path, GullyClaim claim,
                        const char *stem_sidecar, GullyError *error);

#endif
