/* What plants and props share: the faces that they are laid out on, and where each may stand. */
#include "core/surface/cube_map.h"
#include "world/scatter.h"
#include "world/vegetation.h"
#include <string.h>

GullyVec3 gully_face_point(const GullyScatter *scatter, int32_t face, double u, double v) {
    if (scatter->surface->radius <= 0) return gully_vec3(u, scatter->span[1] - v, 0);
    const double per_side = 2 / scatter->side;
    return gully_world_onto(scatter->surface,
                            gully_cube_point(face, u * per_side - 1, v * per_side - 1));
}

GullyFaceBox gully_chunk_box(const GullyScatter *scatter, GullyChunk chunk) {
    const double width = ldexp(scatter->side, -chunk.level);
    return (GullyFaceBox){chunk.face,
                          {chunk.i * width, chunk.j * width},
                          {gully_clamp(scatter->span[0], chunk.i * width, (chunk.i + 1) * width),
                           gully_clamp(scatter->span[1], chunk.j * width, (chunk.j + 1) * width)}};
}

bool gully_box_holds(const GullyScatter *scatter, const GullyFaceBox *box, GullyVec3 point) {
    double u = point.x, v = scatter->span[1] - point.y;
    if (scatter->surface->radius > 0) {
        if (gully_cube_locate(point, &u, &v) != box->face) return false;
        u = (u + 1) * scatter->side / 2;
        v = (v + 1) * scatter->side / 2;
    }
    return u >= box->low[0] && u < box->high[0] && v >= box->low[1] && v < box->high[1];
}

GullyBall gully_box_bounds(const GullyScatter *scatter, const GullyFaceBox *box) {
    GullyBall ball = {gully_face_point(scatter, box->face, (box->low[0] + box->high[0]) / 2,
                                       (box->low[1] + box->high[1]) / 2),
                      0};
    for (int32_t k = 0; k < 4; k++) {
        const GullyVec3 corner =
            gully_face_point(scatter, box->face, k & 1 ? box->high[0] : box->low[0],
                             k & 2 ? box->high[1] : box->low[1]);
        ball.radius = fmax(ball.radius, 1.001 * gully_length(gully_sub(corner, ball.centre)));
    }
    return ball;
}

GullyBall gully_scatter_bounds(const GullyScatter *scatter, GullyChunk chunk) {
    const GullyFaceBox box = gully_chunk_box(scatter, chunk);
    return gully_box_bounds(scatter, &box);
}

int32_t gully_scatter_level(const GullyScatter *scatter, double width) {
    int32_t level = 0;
    while (level < GULLY_CHUNK_MAX_LEVEL && ldexp(scatter->side, -level - 1) >= width) level++;
    return level;
}

double gully_instance_clearance(const GullyInstance *instance) {
    return 0.2 * (double)instance->scale;
}

float gully_instance_scale(const GullyWorld *world, int32_t species, double draw) {
    const double *size = world->tables.species[species].size;
    return (float)((size[0] + (size[1] - size[0]) * draw) * world->scale);
}

/* A parcel's edge may lie anywhere between an owned vertex and the next. */
static bool touches_owned(const GullyScatter *scatter, const GullyInstance *instance) {
    const GullyBearings compass = gully_world_bearings(scatter->surface, instance->point);
    const double reach = gully_instance_clearance(instance);
    for (int32_t k = 0; k < 4; k++) {
        const GullyVec3 point = gully_add_scaled(
            gully_add_scaled(instance->point, compass.east, k & 1 ? reach : -reach), compass.north,
            k & 2 ? reach : -reach);
        if (gully_surface_sample(scatter->surface, scatter->owned, point) > 0) return true;
    }
    return false;
}

bool gully_scatter_stand(const GullyScatter *scatter, const GullyWeights *weights,
                         GullyInstance *instance) {
    const GullySpecies *species = &scatter->world->tables.species[instance->species];
    instance->height = gully_interpolate(weights, scatter->sea.heights);
    const bool dry = scatter->sea.mask ? gully_interpolate(weights, scatter->sea.mask) < 0.5F
                                       : instance->height > scatter->sea.level;
    return dry && gully_interpolate(weights, scatter->water) < 0.5F &&
           (species->kind == GULLY_KIND_PROP || gully_interpolate(weights, scatter->road) < 0.5F) &&
           gully_interpolate(weights, scatter->slope) <
               (float)species->slope[1] + GULLY_SLOPE_MARGIN &&
           !(scatter->owned && touches_owned(scatter, instance));
}

/* The caller's GullyInstances holds no capacity and is released with gully_free, so it cannot be a
 * core/base/array.h array. Its capacity follows from its count. */
static size_t capacity_for(size_t count) {
    size_t capacity = 64;
    while (capacity < count) capacity *= 2;
    return capacity;
}

bool gully_instances_reserve(GullyInstances *instances, size_t more, GullyError *error) {
    const size_t count = instances->count;
    if (instances->items && count + more <= capacity_for(count)) return true;
    GullyInstance *larger = gully_allocate(capacity_for(count + more), sizeof *larger, error);
    if (!larger) return false;
    if (instances->items) memcpy(larger, instances->items, count * sizeof *larger);
    gully_free(instances->items);
    instances->items = larger;
    return true;
}
