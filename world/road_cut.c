/* Earthworks: a level bed for each route, with banks that meet the ground on either side. */
#include "world/flood.h"
#include "world/roads.h"

/* The height that a vertex should have, for the nearest stretch of route so far. */
typedef struct Target {
    float closeness; /* 0 if none has come near */
    float height;
} Target;

typedef struct Cut {
    GullyBuild *build;
    Target *targets;
    float *cover;
    float cell, half_width, depth, bank;
    /* A cell much wider than the road cannot be made level. It only moves as the road does. */
    float coarseness;
    const GullyStation *from;
    GullyVec3 along;
    float ground[2]; /* under the stretch's ends */
} Cut;

static bool grade_vertex(void *user, uint32_t v) {
    const Cut *cut = user;
    const GullySurface *surface = cut->build->surface;
    const GullyVec3 offset =
        gully_world_offset(surface, cut->from->point, gully_surface_position(surface, v));
    const double t = gully_clamp(
        gully_dot(offset, cut->along) / fmax(gully_dot(cut->along, cut->along), 1e-30), 0, 1);
    const float distance = (float)gully_length(gully_add_scaled(offset, cut->along, -t));
    const float level = gully_mix((float)cut->from[0].height, (float)cut->from[1].height, (float)t);
    const float old = cut->build->sea.heights[v];

    /* The road is level to its edges only if the vertices just beyond them are. */
    const float bed = cut->half_width + 0.75F * cut->cell;
    const float sunk =
        cut->depth * gully_ease(bed + 0.5F * cut->cell, bed - 0.5F * cut->cell, distance);
    const float crossfall = old - gully_mix(cut->ground[0], cut->ground[1], (float)t);
    const float goal = level + cut->coarseness * crossfall - (1 - cut->coarseness) * sunk;
    const float leeway = cut->bank * gully_larger(distance - bed, 0);
    const Target target = {1 / (distance + cut->cell),
                           gully_clampf(old, goal - leeway, goal + leeway)};
    if (target.closeness > cut->targets[v].closeness) cut->targets[v] = target;

    /* It shows a cell wide, until the cells are so wide that this would mislead. */
    const float edge = gully_larger(cut->half_width, 0.5F * cut->cell);
    const float shown = gully_ease(edge + 0.5F * cut->cell, edge - 0.5F * cut->cell, distance) *
                        gully_smaller(6 * cut->half_width / cut->cell, 1);
    if (shown > cut->cover[v] && gully_build_is_land(cut->build, v) &&
        gully_build_freedom(cut->build, v) > 0)
        cut->cover[v] = shown;
    const float farthest = 40 * cut->half_width + 3 * cut->cell;
    return distance < bed + cut->cell ||
           (target.height != old && !isnan(old) && distance < farthest);
}

static void grade_route(Cut *cut, const GullyRoute *route, GullyFlood *flood) {
    const GullyBuild *build = cut->build;
    cut->half_width = (float)route->width / 2;
    cut->coarseness = gully_route_coarseness(build->surface, route->width);
    for (uint32_t k = 0; k + 1 < route->count; k++) {
        cut->from = &build->world->stations[route->first + k];
        cut->along = gully_world_offset(build->surface, cut->from[0].point, cut->from[1].point);
        for (int32_t end = 0; end < 2; end++)
            cut->ground[end] = gully_larger(
                gully_surface_sample(build->surface, build->sea.heights, cut->from[end].point),
                build->shore);
        gully_flood_from(flood, gully_surface_nearest(build->surface, cut->from->point),
                         grade_vertex, cut);
    }
}

bool gully_routes_cut(GullyBuild *build, GullyWay way, const GullyRouteSettings *settings,
                      float *cover, GullyError *error) {
    const GullyWorld *world = build->world;
    const uint32_t count = build->surface->vertex_count;
    GullyFlood flood;
    Cut cut = {.build = build,
               .targets = gully_allocate(count, sizeof *cut.targets, error),
               .cover = cover,
               .cell = (float)build->surface->spacing,
               .depth = (float)(settings->depth * world->scale),
               .bank = (float)settings->bank};
    const bool ok = gully_flood_open(&flood, build->surface, error) && cut.targets;
    for (uint32_t r = 0; ok && r < world->route_count; r++)
        if (world->routes[r].way == way) grade_route(&cut, &world->routes[r], &flood);
    for (uint32_t v = 0; ok && v < count; v++)
        if (cut.targets[v].closeness > 0 && gully_build_is_land(build, v))
            gully_build_reshape(build, v, cut.targets[v].height);
#pragma omp parallel for schedule(dynamic, GULLY_WORLD_BLOCK) num_threads(build->threads)
    for (uint32_t v = 0; v < (ok ? count : 0); v++)
        if (cut.targets[v].closeness > 0) gully_build_measure_slope(build, v);
    gully_flood_close(&flood);
    gully_free(cut.targets);
    return ok;
}
