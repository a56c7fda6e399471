/* Where erosion may act, and how hard, from a terrain's control layers. */
#ifndef KERNELS_CONTROLS_H
#define KERNELS_CONTROLS_H

#include "core/surface/graph.h"
#include <gully/kernel.h>

typedef enum GullyControl {
    GULLY_CONTROL_RAIN,     /* with a mean of 1 over the land */
    GULLY_CONTROL_SOFTNESS, /* scales cutting, from 0 to 1 */
    GULLY_CONTROL_FREEDOM,  /* scales every change, from 0 to 1 */
    GULLY_CONTROL_GUIDE,    /* 1 where a river should run */
    GULLY_CONTROLS,
} GullyControl;

/* A control's value, where no control means 1. */
static inline float gully_control(const float *values, uint32_t vertex) {
    return values ? values[vertex] : 1;
}

/* The side of a square with the area of a plane, or of one face of a cube-sphere. */
static inline double gully_face_width(const GullySurface *surface) {
    return sqrt(surface->area / (surface->radius > 0 ? 6 : 1));
}

/* Checks and completes the settings of a built-in process. The job gets no terrain. */
bool gully_job_resolve(GullyJob *job, const GullySurface *surface,
                       const GullyErosionSettings *settings, const GullyRun *run,
                       GullyError *error);

/* Sets `freedom` to a new array, as GullyJob describes it, if the terrain has a protect layer. */
bool gully_find_freedom(const GullyTerrain *terrain, const GullyRun *run, float **freedom,
                        GullyError *error);

/* What the processes that sweep a surface start from. */
typedef struct GullyWorkspace {
    const GullyJob *job;
    GullyTerrain *terrain; /* the job's, or a view of it */
    GullyGraph *graph;
    float *controls[GULLY_CONTROLS]; /* each may be NULL */
    GullyLedger ledger;
} GullyWorkspace;

/* Release it even if this fails. */
bool gully_workspace_init(GullyWorkspace *workspace, const GullyJob *job, GullyError *error);
void gully_workspace_release(GullyWorkspace *workspace);

#endif
