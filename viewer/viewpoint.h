/* Finds a place to stand with something to see. */
#ifndef VIEWER_VIEWPOINT_H
#define VIEWER_VIEWPOINT_H

#include "viewer/walker.h"

/* Moves and turns the walker to the best view on land within `slack` metres. Ground no higher than
 * `sea_level` is water; `sight` is how far off the scenery is expected to lie. */
void walker_find_viewpoint(Walker *walker, const Floor *floor, double slack, double sight,
                           double sea_level);

#endif
