/* What a view makes of a chunk: whether it is in sight, and how wrong it looks. */
#include "planet/cache.h"
#include "planet/grid.h"

/* The angle from a point at `radius` to its horizon on the occluder, at the planet's centre. */
static void horizon_angle(const GullyLod *lod, double radius, double *cosine, double *sine) {
    *cosine = radius > lod->occluder ? lod->occluder / radius : 1;
    *sine = sqrt(1 - *cosine * *cosine);
}

Sector gully_lod_sector(const GullyLod *lod, const GullyChunkData *data,
                        const GullyChunkData *parent) {
    const GullySource *source = lod->source;
    GullyRange range = {data->low, data->high};
    /* While it morphs, a chunk lies on its parent's triangles. */
    if (parent) {
        const int32_t quadrant = gully_chunk_quadrant(data->chunk), half = GULLY_CHUNK_CELLS / 2;
        range = gully_range_union(range, gully_grid_range(parent->heights, half * (quadrant & 1),
                                                          half * (quadrant >> 1), half));
    }
    Sector sector;
    gully_chunk_cone(data->chunk, &sector.axis, &sector.cosine, &sector.sine);
    sector.inner = (source->radius + (double)range.low) *
                   gully_chunk_flatness(gully_maxi(data->chunk.level - 1, 0));
    sector.outer = source->radius + fmax((double)range.high, source->sea_level);
    const double bottom = sector.inner * sector.cosine;
    sector.ball_centre = (bottom + sector.outer) / 2;
    sector.ball_radius = hypot(sector.outer - sector.ball_centre, sector.outer * sector.sine);
    horizon_angle(lod, sector.outer, &sector.horizon_cosine, &sector.horizon_sine);
    return sector;
}

Frustum gully_lod_frustum(const GullyLod *lod, const GullyLodView *view) {
    Frustum frustum = {.position = view->position, .focal_length = view->focal_length};
    horizon_angle(lod, gully_length(view->position), &frustum.horizon_cosine,
                  &frustum.horizon_sine);
    if (gully_dot(view->forward, view->forward) == 0) return frustum;
    const GullyVec3 right = gully_cross(view->forward, view->up);
    for (int k = 0; k < 4; k++) {
        const double reach = (k < 2 ? view->width : view->height) / (2 * view->focal_length);
        frustum.sides[k] = gully_unit(gully_add_scaled(gully_scale(view->forward, reach),
                                                       k < 2 ? right : view->up, k & 1 ? 1 : -1));
    }
    return frustum;
}

static bool in_frustum(const Frustum *frustum, const Sector *sector) {
    const GullyVec3 centre =
        gully_sub(gully_scale(sector->axis, sector->ball_centre), frustum->position);
    for (int k = 0; k < 4; k++)
        if (gully_dot(frustum->sides[k], centre) < -sector->ball_radius) return false;
    return true;
}

void gully_lod_assess(const GullyLod *lod, Node *node) {
    const Sector *sector = &node->sector;
    double urgency = 0;
    node->views = 0;
    for (int32_t k = 0; k < lod->frustum_count; k++) {
        const Frustum *frustum = &lod->frusta[k];
        /* The eye in the plane through the axis, measured from the cone's nearest line. */
        const double height = gully_dot(frustum->position, sector->axis);
        const double offset = gully_length(gully_cross(frustum->position, sector->axis));
        double across = offset * sector->cosine - height * sector->sine;
        double along = height * sector->cosine + offset * sector->sine;
        if (across <= 0) {
            across = 0;
            if (height > 0) along = gully_length(frustum->position);
        }
        /* Out of sight when the angle between them is more than their two horizon angles. */
        const double limit_cosine = frustum->horizon_cosine * sector->horizon_cosine -
                                    frustum->horizon_sine * sector->horizon_sine;
        const double limit_sine = frustum->horizon_sine * sector->horizon_cosine +
                                  frustum->horizon_cosine * sector->horizon_sine;
        if (across * limit_cosine > along * limit_sine) continue;

        const bool seen = in_frustum(frustum, sector);
        node->views |= (uint32_t)seen << k;
        const double above = along - gully_clamp(along, sector->inner, sector->outer);
        const double split_error = (double)node->split_error;
        const double distance = sqrt(above * above + across * across + split_error * split_error);
        const double pixels = split_error * frustum->focal_length / distance;
        const double weighted = seen ? pixels : pixels * lod->settings.hidden_detail;
        if (weighted > urgency) urgency = weighted;
    }
    node->priority = node->cannot_split ? 0 : (float)urgency;
}
