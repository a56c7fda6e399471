#include "core/surface/mesh_parts.h"
#include "io/picture/ground.h"
#include <gully/picture.h>

typedef struct Job {
    GullyPixelGround ground;
    GullyNormals convention;
    const GullyBaseMesh *base;
    GullyPicture *picture;
} Job;

static GullyCompass compass_at(const GullyCamera *camera, GullyVec3 point) {
    return camera->radius > 0 ? gully_compass(point)
                              : (GullyCompass){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
}

static GullyVec3 to_world(GullyCompass frame, GullyVec3 v) {
    return gully_add_scaled(gully_add_scaled(gully_scale(frame.east, v.x), frame.north, v.y),
                            frame.up, v.z);
}

/* A run of directions, in terms of east, north and up, apart so that loops over them use SIMD. */
typedef struct Directions {
    float x[GULLY_GROUND_RUN], y[GULLY_GROUND_RUN], z[GULLY_GROUND_RUN];
} Directions;

static void put(Directions *to, int32_t k, GullyVec3 v) {
    to->x[k] = (float)v.x, to->y[k] = (float)v.y, to->z[k] = (float)v.z;
}

static GullyVec3 turn(GullyVec3 v, GullyVec3 by) {
    return gully_vec3(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x, v.z);
}

/* Along a planet's row, each pixel is the last one turned about the pole. */
static void find_base(const Job *job, int32_t row, int32_t column, int32_t count, Directions *ups) {
    const GullyCamera *camera = &job->ground.camera;
    const GullyVec3 step = gully_direction(0, camera->step_x);
    GullyVec3 point = gully_camera_point(camera, column, row);
    GullyCompass frame = compass_at(camera, point);
    uint32_t triangle = GULLY_NO_TRIANGLE;
    for (int32_t k = 0; k < count; k++) {
        const GullyWeights under = gully_weights_near(job->base->surface, point, &triangle);
        GullyVec3 up = {0, 0, 0};
        for (int32_t corner = 0; corner < 3; corner++)
            up = gully_add_scaled(up, job->base->normals[under.vertex[corner]],
                                  under.weight[corner]);
        if (camera->radius > 0) {
            up = gully_vec3(gully_dot(up, frame.east), gully_dot(up, frame.north),
                            gully_dot(up, frame.up));
            frame = (GullyCompass){turn(frame.east, step), turn(frame.north, step),
                                   turn(frame.up, step)};
            point = turn(point, step);
        } else {
            point.x = (column + k + 1) * camera->step_x;
        }
        put(ups, k, up);
    }
}

/* Into the frame that a renderer makes from the base's smooth normals and eastward tangents. */
static void over_base(const Directions *restrict ups, int32_t count, Directions *restrict normals) {
    for (int32_t k = 0; k < count; k++) {
        const float x = ups->x[k], y = ups->y[k], z = ups->z[k], level = y * y + z * z;
        const float per_level = 1 / sqrtf(level), per_whole = 1 / sqrtf(level + x * x);
        const float east = normals->x[k], along = normals->y[k] * y + normals->z[k] * z;
        normals->x[k] = (east * level - x * along) * per_level * per_whole;
        normals->y[k] = (normals->y[k] * z - normals->z[k] * y) * per_level;
        normals->z[k] = (east * x + along) * per_whole;
    }
}

static void find_normals(const Job *job, const float *heights, const GullySlope *slopes,
                         int32_t count, Directions *restrict normals) {
    const float radius = (float)job->ground.camera.radius, per_radius = radius > 0 ? 1 / radius : 0;
    for (int32_t k = 0; k < count; k++) {
        /* High ground on a small planet is wider than the sphere below it. */
        const float widening = heights[k] > -radius ? 1 + heights[k] * per_radius : 1;
        const float east = (float)slopes[k].east, north = (float)slopes[k].north;
        const float scale = 1 / sqrtf(east * east + north * north + widening * widening);
        normals->x[k] = -east * scale, normals->y[k] = -north * scale,
        normals->z[k] = widening * scale;
    }
}

static void paint_normals(const void *context, int32_t row, int32_t column, int32_t count,
                          const GullySlope *slopes) {
    const Job *job = context;
    const GullyCamera *camera = &job->ground.camera;
    Directions normals, ups;
    find_normals(job, gully_ground_at(&job->ground, column, row), slopes, count, &normals);
    if (job->base) {
        find_base(job, row, column, count, &ups);
        over_base(&ups, count, &normals);
    }
    for (int32_t k = 0; k < count; k++, column++) {
        GullyVec3 normal =
            gully_vec3((double)normals.x[k], (double)normals.y[k], (double)normals.z[k]);
        if (job->convention == GULLY_NORMALS_DIRECTX) normal.y = -normal.y;
        if (job->convention == GULLY_NORMALS_OBJECT)
            normal = gully_y_up(
                to_world(compass_at(camera, gully_camera_point(camera, column, row)), normal));
        gully_picture_set(job->picture, column, row,
                          gully_add_scaled(gully_vec3(0.5, 0.5, 0.5), normal, 0.5));
    }
}

static GullyPicture *paint(Job job, const GullyTerrain *terrain, const GullyView *view,
                           const GullyRun *run, GullyError *error) {
    if (gully_ground_create(&job.ground, terrain, view, run, error))
        job.picture = gully_picture_create(job.ground.camera.view.width,
                                           job.ground.camera.view.height, error);
    if (job.picture) gully_ground_paint(&job.ground, paint_normals, &job, run);
    gully_free(job.ground.heights);
    return job.picture;
}

GullyPicture *gully_picture_normals(const GullyTerrain *terrain, const GullyView *view,
                                    GullyNormals convention, const GullyRun *run,
                                    GullyError *error) {
    if (!view || view->projection != GULLY_PROJECTION_GLOBE)
        return paint((Job){.convention = convention}, terrain, view, run, error);
    gully_set_error(error, GULLY_INVALID, "a normal map needs a map or a cube map, not a globe");
    return NULL;
}

GullyPicture *gully_bake_normals(const GullyTerrain *terrain, const GullyView *view,
                                 const GullyBaseMesh *base, const GullyRun *run,
                                 GullyError *error) {
    return paint((Job){.convention = GULLY_NORMALS_OPENGL, .base = base}, terrain, view, run,
                 error);
}
