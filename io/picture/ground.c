#include "io/picture/ground.h"
#include "core/resample/warp.h"

static void void_the_margin(const GullyPixelGround *ground) {
    const int32_t width = ground->camera.view.width, height = ground->camera.view.height;
    float *first = ground->heights, *last = first + (height + 1) * ground->stride;
    for (int32_t k = 0; k < width + 2; k++) first[k] = last[k] = NAN;
    for (float *row = first; row < last; row += ground->stride) row[0] = row[width + 1] = NAN;
}

bool gully_ground_create(GullyPixelGround *ground, const GullyTerrain *terrain,
                         const GullyView *view, const GullyRun *run, GullyError *error) {
    const GullySurface *surface = terrain->surface;
    const GullyView chosen = view ? *view : gully_view(surface, GULLY_PROJECTION_MAP, 0);
    *ground = (GullyPixelGround){.heights = NULL};
    if (!gully_view_check(surface, &chosen, error)) return false;
    ground->camera = gully_camera(surface, &chosen, surface->border == GULLY_BORDER_WRAP);
    ground->stride = chosen.width + 2;
    ground->heights =
        gully_allocate((size_t)(ground->stride * (chosen.height + 2)), sizeof(float), error);
    if (!ground->heights || !gully_project_camera(surface, terrain->heights, GULLY_FILTER_SMOOTH,
                                                  &ground->camera, 1, ground->heights, run, error))
        return false;
    if (surface->radius == 0 && !ground->camera.periodic) void_the_margin(ground);
    return true;
}

/* The rise per step, one-sided beside a void. */
static inline double rise(float before, float at, float after) {
    const float both = after - before;
    if (!isnan(both)) return 0.5 * (double)both;
    const float one = isnan(after) ? at - before : after - at;
    return isnan(one) ? 0 : (double)one;
}

static void map_slopes(const GullyPixelGround *ground, int32_t row, int32_t column, int32_t count,
                       GullySlope *slopes) {
    const GullyCamera *camera = &ground->camera;
    const int32_t width = camera->view.width;
    double run_x = camera->step_x, run_y = camera->step_y;
    int32_t reach = 1;
    if (camera->radius > 0) {
        /* Near a pole, pixels crowd together along the row: look as far each way as down. */
        const double circle = gully_compass(gully_camera_point(camera, 0, row)).north.z;
        const double radian = GULLY_PI / 180;
        reach = (int32_t)gully_clamp(1 / circle, 1, fmax(1, 0.25 * width));
        run_x = camera->radius * circle * sin(fmin(reach * camera->step_x, 90) * radian);
        run_y *= camera->radius * radian;
    }
    const float *line = gully_ground_at(ground, 0, row);
    const double per_x = 1 / run_x, per_y = 1 / run_y;
    for (int32_t k = 0, i = column; k < count; k++, i++) {
        const int32_t west = i - reach < -1 ? i - reach + width : i - reach;
        const int32_t east = i + reach > width ? i + reach - width : i + reach;
        slopes[k].east = rise(line[west], line[i], line[east]) * per_x;
        slopes[k].north = rise(line[i + ground->stride], line[i], line[i - ground->stride]) * per_y;
    }
}

/* The globe's right and up, turned from its middle to `up` by the shortest way. */
static GullyCompass screen_compass(const GullyCamera *camera, GullyVec3 up) {
    const GullyVec3 between = gully_add(up, camera->front);
    const GullyVec3 east = gully_add_scaled(
        camera->right, between, -gully_dot(up, camera->right) / (1 + gully_dot(up, camera->front)));
    return (GullyCompass){east, gully_cross(up, east), up};
}

/* For any projection: solves for the slope that gives the rises along the pixel's two sides. */
static GullySlope pixel_slope(const GullyPixelGround *ground, int32_t column, int32_t row) {
    const GullyCamera *camera = &ground->camera;
    const float *at = gully_ground_at(ground, column, row);
    if (isnan(*at)) return (GullySlope){0, 0};
    const double nudge = 1.0 / 64;
    const GullyVec3 point = gully_camera_point(camera, column, row);
    const GullyVec3 across = gully_sub(gully_camera_point(camera, column + nudge, row), point);
    const GullyVec3 down = gully_sub(gully_camera_point(camera, column, row + nudge), point);
    const GullyCompass compass = camera->view.projection == GULLY_PROJECTION_GLOBE
                                     ? screen_compass(camera, gully_unit(point))
                                     : gully_compass(point);
    const double a = gully_dot(across, compass.east), b = gully_dot(across, compass.north);
    const double c = gully_dot(down, compass.east), d = gully_dot(down, compass.north);
    const double rise_across = rise(at[-1], *at, at[1]);
    const double rise_down = rise(at[-ground->stride], *at, at[ground->stride]);
    const double scale = nudge / (a * d - b * c);
    if (!isfinite(scale)) return (GullySlope){0, 0};
    return (GullySlope){(d * rise_across - b * rise_down) * scale,
                        (a * rise_down - c * rise_across) * scale};
}

void gully_ground_paint(const GullyPixelGround *ground, GullyPainter *paint, const void *job,
                        const GullyRun *run) {
    /* Tiles keep a painter's look-ups in the cache. */
    enum { TILE_ROWS = 32 };
    const GullyView *view = &ground->camera.view;
#pragma omp parallel for schedule(dynamic) collapse(2)                                             \
    num_threads(gully_run_threads(run)) if (view->height > 64)
    for (int32_t top = 0; top < view->height; top += TILE_ROWS)
        for (int32_t column = 0; column < view->width; column += GULLY_GROUND_RUN)
            for (int32_t row = top; row < gully_mini(top + TILE_ROWS, view->height); row++) {
                const int32_t count = gully_mini(GULLY_GROUND_RUN, view->width - column);
                GullySlope slopes[GULLY_GROUND_RUN];
                if (view->projection == GULLY_PROJECTION_MAP)
                    map_slopes(ground, row, column, count, slopes);
                else
                    for (int32_t k = 0; k < count; k++)
                        slopes[k] = pixel_slope(ground, column + k, row);
                paint(job, row, column, count, slopes);
            }
}
