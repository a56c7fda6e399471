/* Wraps an equirectangular map round a planet, and gives its coast back on the way out. */
#ifndef IO_TERRAIN_GLOBE_H
#define IO_TERRAIN_GLOBE_H

#include "io/terrain/import.h"

/* Makes a georeferenced world map cell-centred from -180 degrees. It may replace the terrain. */
bool gully_align_globe(GullyTerrain **plane, GullyError *error);
/* Wraps a plane, which it changes, round `sphere`, which it takes over. With `join`, edges that do
 * not match are blended. */
GullyTerrain *gully_wrap_map(const GullyInput *input, GullyTerrain *plane, GullySurface *sphere,
                             bool join, GullyError *error);
/* Gives each pixel of a wrapped terrain's map, at the source's size, the class that it had there,
 * if the coast has not moved since. */
void gully_restore_coast(const GullyTerrain *terrain, const char *layer, float *pixels,
                         const GullyRun *run);

#endif
