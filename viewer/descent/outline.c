#include "viewer/descent/outline.h"

static bool looks_at_ball(const Camera *camera, int32_t column, int32_t row, double radius) {
    const GullyVec3 ray = camera_ray(camera, column + 0.5, camera->height - row - 0.5);
    return gully_dot(ray, camera->eye) < 0 && gully_length(gully_cross(ray, camera->eye)) < radius;
}

bool outline_check(const Viewer *viewer, double solid_radius, OutlineCount *count,
                   GullyError *error) {
    const Camera *camera = &viewer->view.camera;
    int64_t holes = 0;
    const int32_t width = camera->width, height = camera->height;
    float *depths = gully_allocate((size_t)width * (size_t)height, sizeof *depths, error);
    if (!depths) return false;
    viewer_read_depth(viewer, depths);
    for (int32_t row = 0; row < height; row++)
        for (int32_t column = 0; column < width; column++) {
            const float *depth = depths + row * width + column;
            count->ground += *depth < 1;
            if (*depth < 1) continue;
            const bool inner = row > 0 && column > 0 && row < height - 1 && column < width - 1;
            const bool enclosed =
                inner && depth[-1] < 1 && depth[1] < 1 && depth[-width] < 1 && depth[width] < 1;
            holes += enclosed || looks_at_ball(camera, column, row, solid_radius);
        }
    gully_free(depths);
    count->holes += holes;
    return holes == 0 || GULLY_FAIL(error, GULLY_BAD_DATA,
                                    "%lld pixels inside the planet's outline show the background",
                                    (long long)holes);
}
