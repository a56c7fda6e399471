/* Keeps a stored terrain's derived layers true while the options of a read change it. */
#ifndef IO_DERIVED_H
#define IO_DERIVED_H

#include "io/input.h"

/* What derived layers depend on. All zeros if the terrain has only its heights. */
typedef struct GullyDerivedBasis {
    uint64_t ground; /* a hash of the heights, the sea, the lengths and the surface */
    GullyBorder border;
} GullyDerivedBasis;

GullyDerivedBasis gully_derived_basis(const GullyTerrain *terrain);
/* Drops a world's layers if the ground is no longer that of `before`. Call it before resampling,
 * which carries them over. */
void gully_drop_outdated(const GullyInput *input, GullyTerrain *terrain, GullyDerivedBasis before);
/* Makes the drainage's layers again if anything has changed. */
bool gully_refresh_outdated(const GullyInput *input, GullyTerrain *terrain,
                            GullyDerivedBasis before, GullyError *error);

#endif
