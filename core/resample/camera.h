/* A view with its constants worked out, for use on every pixel. */
#ifndef CORE_RESAMPLE_CAMERA_H
#define CORE_RESAMPLE_CAMERA_H

#include <gully/resample.h>

typedef struct GullyCamera {
    GullyView view;
    double radius;              /* 0 over a flat surface */
    bool periodic;              /* a flat map whose last pixel lies next to its first */
    double step_x, step_y;      /* a pixel's size: metres if flat, else degrees or radii */
    double top;                 /* the y of a flat map's first row */
    GullyVec3 right, up, front; /* globes and cube faces; `front` points to the middle pixel */
} GullyCamera;

bool gully_view_check(const GullySurface *surface, const GullyView *view, GullyError *error);
GullyCamera gully_camera(const GullySurface *surface, const GullyView *view, bool periodic);
GullyVec3 gully_camera_point(const GullyCamera *camera, double column, double row);

/* Where a direction lies on an equirectangular map, from 0 to 1 rightwards (x) and down (y). */
static inline GullyVec3 gully_map_share(GullyVec3 direction) {
    return gully_vec3(gully_longitude(direction) / 360 + 0.5, 0.5 - gully_latitude(direction) / 180,
                      1);
}

/* Unit vectors along a sphere at a point, which exist at the poles too. */
typedef struct GullyCompass {
    GullyVec3 east, north, up;
} GullyCompass;

GullyCompass gully_compass(GullyVec3 point);

#endif
