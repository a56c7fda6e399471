/* Tells the void outside a map from the holes in it. */
#ifndef CORE_HYDROLOGY_VOIDS_H
#define CORE_HYDROLOGY_VOIDS_H

#include "core/hydrology/paths.h"

/* Makes the land beside the outside a rim, and lists the holes' shores. Uses `marks` and `order` as
 * scratch. */
bool gully_classify_voids(GullyRouter *router, GullyError *error);

#endif
