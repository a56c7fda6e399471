/* Tells ground that rivers have already graded from ground that they have not. */
#ifndef KERNELS_LANDSCAPE_MATURITY_H
#define KERNELS_LANDSCAPE_MATURITY_H

#include "kernels/landscape/level.h"

/* Whether the broad valleys drain.
 */
bool gully_is_graded(const GullySurface *surface, const GullySea *sea, bool *graded,
                     GullyError *error);
/* Whether a level shows valleys only a few of its cells apart. */
bool gully_has_fine_valleys(const GullyLevel *level, float sea_level);

#endif
