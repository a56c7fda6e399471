/* Points and directions on a sphere, a plane or a wrapping plane. */
#ifndef WORLD_GEOMETRY_H
#define WORLD_GEOMETRY_H

#include "core/masks/earth.h"

static inline bool gully_world_wraps(const GullySurface *surface) {
    return surface->shape == GULLY_PLANE && surface->border == GULLY_BORDER_WRAP;
}

/* A flat surface's size along x and y; its period if it wraps. */
static inline GullyVec3 gully_world_span(const GullySurface *surface) {
    if (!gully_world_wraps(surface)) return gully_vec3(surface->width, surface->height, 0);
    return gully_vec3(surface->columns * surface->cell_x, surface->rows * surface->cell_y, 0);
}

/* From one point to another; the short way round on a wrapping plane. */
static inline GullyVec3 gully_world_offset(const GullySurface *surface, GullyVec3 from,
                                           GullyVec3 to) {
    GullyVec3 offset = gully_sub(to, from);
    if (gully_world_wraps(surface)) {
        const GullyVec3 span = gully_world_span(surface);
        offset.x -= span.x * floor(offset.x / span.x + 0.5);
        offset.y -= span.y * floor(offset.y / span.y + 0.5);
    }
    return offset;
}

static inline double gully_world_distance(const GullySurface *surface, GullyVec3 a, GullyVec3 b) {
    return gully_length(gully_world_offset(surface, a, b));
}

/* A point put back on a sphere, or within a wrapping plane's period. */
static inline GullyVec3 gully_world_onto(const GullySurface *surface, GullyVec3 point) {
    if (surface->radius > 0) return gully_scale(point, surface->radius / gully_length(point));
    if (gully_world_wraps(surface)) {
        const GullyVec3 span = gully_world_span(surface);
        point.x -= span.x * floor(point.x / span.x);
        point.y -= span.y * floor(point.y / span.y);
    }
    return point;
}

/* A point of a line, moved towards its neighbours to round the corner. */
static inline GullyVec3 gully_world_round_corner(const GullySurface *surface, GullyVec3 before,
                                                 GullyVec3 here, GullyVec3 after) {
    const GullyVec3 pull = gully_add(gully_world_offset(surface, here, before),
                                     gully_world_offset(surface, here, after));
    return gully_world_onto(surface, gully_add_scaled(here, pull, 0.25));
}

typedef struct GullyBearings {
    GullyVec3 east, north, up;
} GullyBearings;

static inline GullyBearings gully_world_bearings(const GullySurface *surface, GullyVec3 point) {
    if (surface->radius <= 0) return (GullyBearings){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const GullyVec3 up = gully_unit(point), aside = gully_vec3(-up.y, up.x, 0);
    const GullyVec3 east = gully_length(aside) > 1e-12 ? gully_unit(aside) : gully_vec3(0, 1, 0);
    return (GullyBearings){east, gully_cross(up, east), up};
}

bool gully_world_check_surface(const GullySurface *surface, GullyError *error);
/* The surface with about `vertices` vertices that covers the same ground: a plane or a cube. */
GullySurface *gully_world_coarse(const GullySurface *surface, double vertices, GullyError *error);

#endif
