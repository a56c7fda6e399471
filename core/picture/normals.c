#include "core/picture/ground.h"
#include <gully/picture.h>

typedef struct Job {
    GullyGround ground;
    GullyNormals convention;
    GullyPicture *picture;
} Job;

static GullyVec3 to_object(const GullyCamera *camera, int32_t column, int32_t row,
                           GullyVec3 normal) {
    if (camera->radius > 0) {
        const GullyCompass compass = gully_compass(gully_camera_point(camera, column, row));
        normal =
            gully_add(gully_scale(compass.east, normal.x),
                      gully_add_scaled(gully_scale(compass.north, normal.y), compass.up, normal.z));
    }
    return gully_y_up(normal);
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
        if (job->convention == GULLY_NORMALS_DIRECTX) normal.y = -normal.y;
        if (job->convention == GULLY_NORMALS_OBJECT)
            normal = to_object(camera, column, row, normal);
        gully_picture_set(job->picture, column, row,
                          gully_add_scaled(gully_vec3(0.5, 0.5, 0.5), normal, 0.5));
    }
}

GullyPicture *gully_picture_normals(const GullyTerrain *terrain, const GullyView *view,
                                    GullyNormals convention, const GullyRun *run,
                                    GullyError *error) {
    if (view && view->projection == GULLY_PROJECTION_GLOBE) {
        gully_set_error(error, GULLY_INVALID,
                        "a normal map needs a map or a cube map, not a globe");
        return NULL;
    }
    Job job = {.convention = convention};
    if (gully_ground_create(&job.ground, terrain, view, run, error))
        job.picture = gully_picture_create(job.ground.camera.view.width,
                                           job.ground.camera.view.height, error);
    if (job.picture) gully_ground_paint(&job.ground, paint_normals, &job, run);
    gully_free(job.ground.heights);
    return job.picture;
}
