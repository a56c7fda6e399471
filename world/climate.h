/* Where a map lies on an Earth-like planet. */
#ifndef WORLD_CLIMATE_H
#define WORLD_CLIMATE_H

#include <gully/world.h>

#define GULLY_EARTH_METRES 6371000.0

/* Metres of Earth's air that a metre of this terrain stands for. */
double gully_air_scale(const GullyTerrain *terrain, const GullyClimateSettings *climate);
/* Degrees. A flat map lies between the climate's latitudes. */
float gully_world_latitude(const GullySurface *surface, const GullyClimateSettings *climate,
                           GullyVec3 point);

#endif
