/* Erodes a regular surface: the base level as a whole, and then each finer one from the last. */
#ifndef KERNELS_LANDSCAPE_PYRAMID_H
#define KERNELS_LANDSCAPE_PYRAMID_H

#include "kernels/landscape/level.h"
#include "kernels/landscape/model.h"

enum { GULLY_MOST_LEVELS = 24 };

typedef struct GullyPyramid {
    GullyLevel levels[GULLY_MOST_LEVELS]; /* the finest first; its inputs are borrowed */
    int32_t count;
    const float *walls; /* the finest heights, with NaN where water cannot go; or NULL */
    int32_t tile;       /* see GullyLevelJob */
} GullyPyramid;

/* Adds coarser levels under the first. */
bool gully_pyramid_build(GullyPyramid *pyramid, int32_t halvings, const GullyRun *run,
                         GullyError *error);
/* Leaves the result in the first level's heights and, if wanted, its deposits. `maturity` may be
 * NaN, and is then measured. */
bool gully_pyramid_erode(GullyPyramid *pyramid, GullyLandscapeModel *model, double *maturity,
                         bool wants_deposits, const GullyRun *run, GullyLedger *ledger,
                         GullyError *error);
void gully_pyramid_release(GullyPyramid *pyramid);

#endif
