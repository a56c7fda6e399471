/* Erodes a surface that cannot be halved, such as a Delaunay mesh, by way of a regular one. */
#ifndef KERNELS_LANDSCAPE_PROXY_H
#define KERNELS_LANDSCAPE_PROXY_H

#include "kernels/landscape/pyramid.h"

/* As gully_pyramid_build and gully_pyramid_erode, for a pyramid of one level. */
bool gully_erode_by_proxy(GullyPyramid *pyramid, int32_t halvings, GullyLandscapeModel *model,
                          double *maturity, const GullyRun *run, GullyLedger *ledger,
                          GullyError *error);

#endif
