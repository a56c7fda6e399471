/* The order in which water passes the vertices, and walks along it. */
#ifndef CORE_HYDROLOGY_ORDER_H
#define CORE_HYDROLOGY_ORDER_H

#include "core/hydrology/paths.h"

bool gully_sort_downhill(GullyRouter *router, GullyError *error);

/* Visit each part of the order, on several threads. A visit goes forward through its part on the
 * way down, and backward on the way up; it may touch its vertices and their receivers. */
typedef void GullyPartVisit(const GullyRouter *router, int32_t part, void *job);
void gully_walk_down(const GullyRouter *router, GullyPartVisit *visit, void *job);
void gully_walk_up(const GullyRouter *router, GullyPartVisit *visit, void *job);

#endif
