#include "pipeline/io/world/taps.h"

static GullyTap tap_at(const GullySurface *surface, GullyVec3 point) {
    const GullyWeights found = gully_surface_weights(surface, point);
    const int32_t heavier = found.weight[1] > found.weight[0];
    const int32_t heaviest = found.weight[2] > found.weight[heavier] ? 2 : heavier;
    GullyTap tap;
    for (int32_t k = 0; k < 3; k++) {
        tap.vertex[k] = found.vertex[(heaviest + k) % 3];
        tap.weight[k] = (float)found.weight[(heaviest + k) % 3];
    }
    return tap;
}

GullyTap *gully_taps_create(const GullySurface *surface, const GullyView *view, const GullyRun *run,
                            GullyError *error) {
    const size_t width = (size_t)view->width;
    GullyTap *taps = gully_allocate(width * (size_t)view->height, sizeof *taps, error);
    GullyVec3 *middle = gully_allocate(width, sizeof *middle, error);
    /* Every row is the middle one, moved north or south. */
    const double middle_row = (view->height - 1) / 2.0;
    for (size_t column = 0; middle && column < width; column++)
        middle[column] = gully_view_point(surface, view, (double)column, middle_row);
#pragma omp parallel for schedule(dynamic, 8) num_threads(gully_run_threads(run))
    for (int32_t row = 0; row < (taps && middle ? view->height : 0); row++) {
        const GullyVec3 first = gully_view_point(surface, view, 0, row);
        const double ring = surface->radius > 0 ? hypot(first.x, first.y) / surface->radius : 0;
        for (size_t column = 0; column < width; column++) {
            const GullyVec3 point =
                surface->radius > 0
                    ? gully_vec3(middle[column].x * ring, middle[column].y * ring, first.z)
                    : gully_vec3(middle[column].x, first.y, 0);
            taps[(size_t)row * width + column] = tap_at(surface, point);
        }
    }
    const bool ok = middle != NULL;
    gully_free(middle);
    if (!ok) gully_free(taps);
    return ok ? taps : NULL;
}
