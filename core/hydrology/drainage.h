#ifndef CORE_HYDROLOGY_DRAINAGE_H
#define CORE_HYDROLOGY_DRAINAGE_H

#include <gully/hydrology.h>

/* Strahler's (1957) order of each vertex, or 0 off the rivers. Release with gully_free. */
uint8_t *gully_river_orders(const GullyDrainage *drainage, const GullyTerrain *terrain,
                            GullyError *error);

#endif
