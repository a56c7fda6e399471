#ifndef KERNELS_DROPLETS_JOB_H
#define KERNELS_DROPLETS_JOB_H

#include <gully/kernel.h>

/* Checks the settings, measures the terrain, and fills what droplets need of the job. Returns the
 * kernel to run it, or NULL. */
const GullyKernel *gully_job_prepare(GullyJob *job, GullyTerrain *terrain,
                                     const GullyDropletSettings *settings,
                                     const GullyRegistry *registry, const GullyRun *run,
                                     GullyError *error);

/* The metres in a move of one cell. */
double gully_cell_length(const GullySurface *surface);
/* How many droplets per vertex may fall before their cuts must be brushed into the ground. */
double gully_job_round(const GullyJob *job);
/* The variance, in cells², over which the brush spreads a cut along any direction. */
double gully_job_spread(const GullyJob *job);

#endif
