/* Earthworks: a level bed for each route, with banks that meet the ground on either side. */
#include "world/flood.h"
#include "world/roads.h"

/* The rises that the stretches near a vertex ask of it. They are averaged, mostly from the nearest,
 * so that there is no step between the legs of a bend. */
typedef struct Target {
    float weight, weighted_rise;
} Target;

typedef struct Cut {
    GullyBuild *build;
    Target *targets;
    float *cover;
    float cell, half_width, depth, bank;
    float
        share; /* of the earthworks that are made: a cell much wider than a route stays as it is */
    const GullyStation *from;
    GullyVec3 along;
    float reach; /* of the stretch's banks, beyond its bed */
} Cut;

/* What brings ground that is `above` a route to within `leeway` of it. The brow is rounded. */
static float bank_rise(float above, float leeway, float brow) {
    const float excess = fabsf(above) - leeway, round = gully_minf(brow, leeway);
    if (!(excess > -round)) return 0;
    const float moved =
        excess >= round ? excess : (excess + round) * (excess + round) / (4 * round);
    return above > 0 ? -moved : moved;
}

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
    const float beyond = gully_maxf(distance - bed, 0);
    /* On a hillside as steep as the bank, the two would never meet, so the bank fades out. */
    const float rise = bank_rise(old - level + sunk, cut->bank * beyond, cut->half_width / 2) *
                       gully_ease(cut->reach, cut->reach / 3, beyond);
    const float near = cut->cell / (distance + cut->cell / 2), cube = near * near * near;
    cut->targets[v].weight += cube * cube;
    cut->targets[v].weighted_rise += cube * cube * cut->share * rise;

    /* It shows a cell wide, until the cells are so wide that this would mislead. */
    const float edge = gully_maxf(cut->half_width, 0.5F * cut->cell);
    const float shown = gully_ease(edge + 0.5F * cut->cell, edge - 0.5F * cut->cell, distance) *
                        gully_minf(6 * cut->half_width / cut->cell, 1);
    if (shown > cut->cover[v] && gully_build_is_land(cut->build, v) &&
        gully_build_freedom(cut->build, v) > 0)
        cut->cover[v] = shown;
    return beyond < (cut->share > 0 ? cut->reach : cut->cell);
}

static void grade_route(Cut *cut, const GullyRoute *route, GullyFlood *flood) {
    const GullyBuild *build = cut->build;
    cut->half_width = (float)route->width / 2;
    cut->share = 1 - gully_route_coarseness(build->surface, route->width);
    for (uint32_t k = 0; k + 1 < route->count; k++) {
        cut->from = &build->world->stations[route->first + k];
        cut->along = gully_world_offset(build->surface, cut->from[0].point, cut->from[1].point);
        const float ground =
            gully_surface_sample(build->surface, build->sea.heights, cut->from->point);
        const float depth = gully_maxf(fabsf(ground - (float)cut->from->height), 0) + cut->depth;
        cut->reach = 4 * cut->half_width + cut->cell + 2 * depth / cut->bank;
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
        if (cut.targets[v].weighted_rise != 0 && gully_build_is_land(build, v))
            gully_build_reshape(build, v,
                                build->sea.heights[v] +
                                    cut.targets[v].weighted_rise / cut.targets[v].weight);
    gully_flood_close(&flood);
    gully_free(cut.targets);
    return ok;
}
