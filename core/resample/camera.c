#include "core/resample/camera.h"

enum { CUBE_FACES = 6 };

/* OpenGL 4.6, table 8.19: the major axis, and the directions in which s and t grow. */
static const GullyVec3 cube_axes[CUBE_FACES][3] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

static GullyVec3 from_y_up(GullyVec3 v) { return gully_vec3(v.x, -v.z, v.y); }

GullyCompass gully_compass(GullyVec3 point) {
    const GullyVec3 up = gully_unit(point);
    const GullyVec3 east =
        up.x == 0 && up.y == 0 ? gully_vec3(0, 1, 0) : gully_unit(gully_vec3(-up.y, up.x, 0));
    return (GullyCompass){east, gully_cross(up, east), up};
}

static int32_t pixel_count(double pixels) {
    return (int32_t)gully_clamp(round(pixels), 1, GULLY_MAX_SIDE);
}

static GullyView flat_view(const GullySurface *surface, int32_t width) {
    /* A mesh's points lie anywhere, so it takes a finer grid to hold them. */
    const bool plane = surface->shape == GULLY_PLANE;
    const double across = plane ? surface->columns - 1 : 2 * surface->width / surface->spacing;
    const double down = plane ? surface->rows - 1 : 2 * surface->height / surface->spacing;
    const double ends = surface->border == GULLY_BORDER_WRAP ? 0 : 1;
    if (width <= 0) width = pixel_count(across + 1);
    const double scale = across + 1 > ends ? (width - ends) / (across + 1 - ends) : 1;
    return (GullyView){.width = width, .height = pixel_count((down + 1 - ends) * scale + ends)};
}

GullyView gully_view(const GullySurface *surface, GullyProjection projection, int32_t width) {
    if (surface->radius == 0) return flat_view(surface, width);
    /* The power of two nearest to the vertices round the equator. */
    const double girth = 2 * GULLY_PI * surface->radius / surface->spacing;
    const double natural = fmax(16, exp2(round(log2(girth))) * (surface->mesh ? 2 : 1));
    const double share[] = {[GULLY_PROJECTION_MAP] = 1,
                            [GULLY_PROJECTION_GLOBE] = 0.5,
                            [GULLY_PROJECTION_CUBE_FACE] = 0.25};
    if (width <= 0) width = pixel_count(natural * share[projection]);
    const int32_t height = projection == GULLY_PROJECTION_MAP ? (width + 1) / 2 : width;
    return (GullyView){.projection = projection, .width = width, .height = height, .zoom = 1};
}

bool gully_view_check(const GullySurface *surface, const GullyView *view, GullyError *error) {
    if (gully_mini(view->width, view->height) < 1 ||
        gully_maxi(view->width, view->height) > GULLY_MAX_SIDE)
        return GULLY_FAIL(error, GULLY_INVALID, "a raster's sides must be 1 to %d, not %dx%d",
                          GULLY_MAX_SIDE, view->width, view->height);
    if (view->projection != GULLY_PROJECTION_MAP && surface->radius == 0)
        return GULLY_FAIL(error, GULLY_INVALID, "a globe or a cube map needs a sphere, not a %s",
                          gully_shape_names[surface->shape]);
    if (view->face < 0 || view->face >= CUBE_FACES)
        return GULLY_FAIL(error, GULLY_INVALID, "a cube's faces are 0 to 5, not %d", view->face);
    return true;
}

GullyCamera gully_camera(const GullySurface *surface, const GullyView *view, bool periodic) {
    GullyCamera camera = {.view = *view, .radius = surface->radius, .periodic = periodic};
    if (surface->radius == 0) {
        camera.top = surface->height;
        camera.step_x =
            periodic ? surface->cell_x * surface->columns / view->width
                     : fmax(surface->width, surface->cell_x) / gully_maxi(view->width - 1, 1);
        camera.step_y =
            periodic ? surface->cell_y * surface->rows / view->height
                     : fmax(surface->height, surface->cell_y) / gully_maxi(view->height - 1, 1);
    } else if (view->projection == GULLY_PROJECTION_MAP) {
        camera.step_x = 360.0 / view->width;
        camera.step_y = 180.0 / view->height;
    } else if (view->projection == GULLY_PROJECTION_GLOBE) {
        camera.front = gully_direction(view->latitude, view->longitude);
        camera.right = gully_direction(0, view->longitude + 90);
        camera.up = gully_cross(camera.front, camera.right);
        camera.step_x = camera.step_y =
            2 / (gully_mini(view->width, view->height) * (view->zoom > 0 ? view->zoom : 1));
    } else {
        camera.front = from_y_up(cube_axes[view->face][0]);
        camera.right = from_y_up(cube_axes[view->face][1]);
        camera.up = gully_scale(from_y_up(cube_axes[view->face][2]), -1);
        camera.step_x = 2.0 / view->width;
        camera.step_y = 2.0 / view->height;
    }
    return camera;
}

GullyVec3 gully_camera_point(const GullyCamera *camera, double column, double row) {
    if (camera->radius == 0)
        return gully_vec3(column * camera->step_x, camera->top - row * camera->step_y, 0);
    const double x = (column - 0.5 * (camera->view.width - 1)) * camera->step_x;
    const double y = (0.5 * (camera->view.height - 1) - row) * camera->step_y;
    if (camera->view.projection == GULLY_PROJECTION_MAP)
        return gully_scale(gully_direction(y, x), camera->radius);
    const GullyVec3 across = gully_add_scaled(gully_scale(camera->right, x), camera->up, y);
    if (camera->view.projection == GULLY_PROJECTION_CUBE_FACE)
        return gully_scale(gully_unit(gully_add(across, camera->front)), camera->radius);
    return gully_scale(gully_add_scaled(across, camera->front, sqrt(1 - x * x - y * y)),
                       camera->radius);
}

GullyVec3 gully_view_point(const GullySurface *surface, const GullyView *view, double column,
                           double row) {
    const GullyCamera camera = gully_camera(surface, view, surface->border == GULLY_BORDER_WRAP);
    return gully_camera_point(&camera, column, row);
}

GullyVec3 gully_view_pixel(const GullySurface *surface, const GullyView *view, GullyVec3 point) {
    const GullyCamera camera = gully_camera(surface, view, surface->border == GULLY_BORDER_WRAP);
    if (surface->radius == 0)
        return gully_vec3(point.x / camera.step_x, (camera.top - point.y) / camera.step_y, 1);
    if (view->projection == GULLY_PROJECTION_MAP) {
        const GullyVec3 share = gully_map_share(point);
        return gully_vec3(share.x * view->width - 0.5, share.y * view->height - 0.5, 1);
    }
    const double ahead = gully_dot(point, camera.front);
    const double scale =
        1 / (view->projection == GULLY_PROJECTION_GLOBE ? gully_length(point) : fabs(ahead));
    return gully_vec3(
        0.5 * (view->width - 1) + gully_dot(point, camera.right) * scale / camera.step_x,
        0.5 * (view->height - 1) - gully_dot(point, camera.up) * scale / camera.step_y,
        ahead * scale);
}
