/* The coarsest level, which is solved as a whole. It lays out the main rivers. */
#ifndef KERNELS_LANDSCAPE_BASE_H
#define KERNELS_LANDSCAPE_BASE_H

#include "kernels/landscape/level.h"
#include "kernels/landscape/model.h"

typedef struct GullyBaseJob {
    /* How long the rivers cut, as a share of the model's time. At 0 the ground stays as it is, and
     * only its rivers are found. */
    float time;
    float
        river_cells; /* that a stream must drain for finer levels to be rebuilt on it; 0 for none */
    const float *start; /* heights to start from; NULL for the input's */
    const float *walls; /* NaN where water cannot go; or NULL */
    bool breaches;      /* with no time, it still opens the hollows that a river would drain */
    float *water;       /* NULL, or gets the heights with every lake full */
} GullyBaseJob;

/* Fills the level's states from its inputs and its tableland. Any surface will do. With no time,
 * the level may lack all but the slope, flow, receiver and region. */
bool gully_solve_base(const GullyLandscapeModel *model, const GullyBaseJob *job, GullyLevel *level,
                      const GullyRun *run, GullyError *error);

#endif
