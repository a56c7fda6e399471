/* Fills grids and meshes from a source, averaging over the ground that each value stands for. */
#ifndef CORE_RESAMPLE_WARP_H
#define CORE_RESAMPLE_WARP_H

#include "core/resample/camera.h"
#include "core/resample/source.h"

/* A camera's pixels and `margin` more on every side. */
bool gully_warp_view(const GullySampler *source, const GullyCamera *camera, int32_t margin,
                     float *out, const GullyRun *run, GullyError *error);
/* The vertices of a sphere or a mesh. */
bool gully_warp_surface(const GullySampler *source, const GullySurface *to, float *out,
                        const GullyRun *run, GullyError *error);

/* gully_project, with a margin. */
bool gully_project_camera(const GullySurface *surface, const float *values, GullyFilter filter,
                          const GullyCamera *camera, int32_t margin, float *pixels,
                          const GullyRun *run, GullyError *error);

#endif
