#include "world/geometry.h"

bool gully_world_check_surface(const GullySurface *surface, GullyError *error) {
    return surface->radius > 0 || (surface->width > 0 && surface->height > 0) ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "a world needs at least two rows and two columns");
}

GullySurface *gully_world_coarse(const GullySurface *surface, double vertices, GullyError *error) {
    if (surface->radius > 0) {
        int32_t level = 2;
        while ((double)gully_shape_vertices(GULLY_CUBE, level + 1) <= vertices) level++;
        return gully_surface_create(GULLY_CUBE, level, surface->radius, error);
    }
    const GullyVec3 span = gully_world_span(surface);
    const double cell = fmax(sqrt(span.x * span.y / vertices), (span.x + span.y) / vertices);
    const int32_t across = gully_maxi((int32_t)(span.x / cell), 3);
    const int32_t down = gully_maxi((int32_t)(span.y / cell), 3);
    const int32_t rim = gully_world_wraps(surface) ? 0 : 1;
    GullySurface *coarse =
        gully_surface_plane(across + rim, down + rim, span.x / across, span.y / down, error);
    if (coarse) coarse->border = surface->border;
    return coarse;
}
