/* Finds tableland: ground that is mostly level, and has its relief in cliffs, craters and other
 * distinct shapes. */
#ifndef KERNELS_LANDSCAPE_TABLELAND_H
#define KERNELS_LANDSCAPE_TABLELAND_H

#include "kernels/landscape/level.h"

/* Leaves a share from 0 to 1 in the base level's region state, for gully_solve_base to pack. It
 * reads a level that is `doublings` finer. */
bool gully_find_tableland(const GullyLevel *fine, int32_t doublings, GullyLevel *base,
                          float sea_level, const GullyRun *run, GullyError *error);

#endif
