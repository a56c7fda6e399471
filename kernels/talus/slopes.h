/* Slopes as the graph measures them: in metres of height over a cell's width. */
#ifndef KERNELS_TALUS_SLOPES_H
#define KERNELS_TALUS_SLOPES_H

#include "core/surface/graph.h"

/* Metres of height that a cell's width may hold at this angle. */
float gully_repose_drop(const GullySurface *surface, double degrees);
float gully_steepest_link(const GullyGraph *graph, const float *heights);

#endif
