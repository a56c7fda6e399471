#include "core/picture/normals.h"
#include "core/picture/ground.h"

typedef struct Job {
    GullyGround ground;
    GullyNormals convention;
 const GullyBase *base;
 GullyPicture *picture;
} Job;

static GullyCompass compass_at(const GullyCamera *camera, GullyVec3 point) {
    return camera->radius > 0 ? gully_compass(point) : (GullyCompass){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
}

static GullyVec3 to_world(GullyCompass frame, GullyVec3 v) {
    return gully_add_scaled(gully_add_scaled(gully_scale(frame.east, v.x), frame.north, v.y), frame.up, v.z);
}

/* Into the frame that a renderer makes from the base's smooth normals and eastward tangents. */
static GullyVec3 over_base(const Job *job, GullyVec3 point, GullyVec3 normal) {
    const GullyCompass compass = compass_at(&job->ground.camera, point);
    const GullyWeights under = gully_surface_weights(job->base->surface, point);
    GullyVec3 up = {0, 0, 0};
    for (int32_t k = 0; k < 3; k++) up = gully_add_scaled(up, job->base->normals[under.vertex[k]], under.weight[k]);
    up = gully_unit(up);
    const GullyVec3 north = gully_unit(gully_cross(up, compass.east)), world = to_world(compass, normal);
    return gully_vec3(gully_dot(world, gully_cross(north, up)), gully_dot(world, north), gully_dot(world, up));
}

static void paint_normals(const void *context, int32_t row, int32_t column, int32_t count,
                          const GullySlope *slopes) {
    const Job *job = context;
    const GullyCamera *camera = &job->ground.camera;
    for (int32_t k = 0; k < count; k++, column++) {
        /* High ground on a small planet is wider than the sphere below it. */
        const double height = (double)*gully_ground_at(&job->ground, column, row);
        const double widening =
            camera->radius > 0 && height > -camera->radius ? 1 + height / camera->radius : 1;
        GullyVec3 normal = gully_unit(gully_vec3(-slopes[k].east, -slopes[k].north, widening));
        if (job->base) normal = over_base(job, gully_camera_point(camera, column, row), normal);
if (job->convention == GULLY_NORMALS_DIRECTX) normal.y = -normal.y;
if (job->convention == GULLY_NORMALS_OBJECT) normal = gully_y_up(to_world(compass_at(camera, gully_camera_point(camera, column, row)), normal));
        gully_picture_set(job->picture, column, row,
                          gully_add_scaled(gully_vec3(0.5, 0.5, 0.5), normal, 0.5));
    }
}

static GullyPicture *paint(Job job, const GullyTerrain *terrain, const GullyView *view, const GullyRun *run, GullyError *error) {
    if (gully_ground_create(&job.ground, terrain, view, run, error))
        job.picture = gully_picture_create(job.ground.camera.view.width, job.ground.camera.view.height, error);
    if (job.picture) gully_ground_paint(&job.ground, paint_normals, &job, run);
    gully_free(job.ground.heights);
    return job.picture;
}

GullyPicture *gully_picture_normals(const GullyTerrain *terrain, const GullyView *view,
                                    GullyNormals convention, const GullyRun *run,
                                    GullyError *error) {
    if (!view || view->projection != GULLY_PROJECTION_GLOBE) return paint((Job){.convention = convention}, terrain, view, run, error);
    gully_set_error(error, GULLY_INVALID, "a normal map needs a map or a cube map, not a globe");
    return NULL;
}

GullyPicture *gully_bake_normals(const GullyTerrain *terrain, const GullyView *view, const GullyBase *base,
                                 const GullyRun *run, GullyError *error) {
    return paint((Job){.convention = GULLY_NORMALS_OPENGL, .base = base}, terrain, view, run, error);
}
