/* The steps of laying out roads or canals: search, choose, survey and cut. */
#ifndef WORLD_ROADS_H
#define WORLD_ROADS_H

#include "world/build.h"

/* The ground that routes are planned on: the terrain's own surface, or a coarser one. */
typedef struct GullyCostMap {
    const GullySurface *surface;
    GullySurface *own_surface;
    float *heights, *slopes;
    float *penalties; /* metres of level road that entering a vertex costs; infinite where barred */
    GullyVec3 *points;
    float mean_slope;
} GullyCostMap;

/* The cheapest way between two sites whose territories touch, where it passes between them. */
typedef struct GullyLink {
    uint32_t sites[2], vertices[2];
    double cost;
    bool built;
} GullyLink;

typedef struct GullyNetwork {
    const GullyCostMap *map;
    const GullyRouteSettings *settings;
    GullyWay way;
    float width;     /* metres */
    float deep;      /* metres of cutting or embankment that cost dearly */
    float deepest;   /* and the most that there may be, but on the way to a waypoint */
    uint32_t *sites; /* vertices of the map, each once; the user's waypoints first */
    uint32_t site_count, waypoint_count;
    uint32_t *parents; /* by vertex: the next towards its site, which is its own parent */
    GullyLink *links;
    uint32_t link_count;
} GullyNetwork;

/* Fills in the parents and the links. */
bool gully_network_search(GullyNetwork *network, GullyError *error);
/* Marks the links to build. */
bool gully_network_choose(GullyNetwork *network, GullyBuild *build, GullyError *error);
/* Surveys one link alone, for the deepest cutting or highest embankment that its grade needs. */
bool gully_link_depth(const GullyNetwork *network, const GullyLink *link, GullyBuild *build,
                      double *depth, GullyError *error);
/* Adds the built links to the world, as smooth routes that keep to the grade. */
bool gully_network_survey(const GullyNetwork *network, GullyBuild *build, GullyError *error);
/* Cuts the world's routes of one kind into the ground, and raises `cover` where they lie. */
bool gully_routes_cut(GullyBuild *build, GullyWay way, const GullyRouteSettings *settings,
                      float *cover, GullyError *error);
/* The same for the road layer, as a user has painted it. */
bool gully_painted_roads_cut(GullyBuild *build, GullyError *error);

/* From 0 to 1, as cells grow too much wider than a route to be made level for it. */
static inline float gully_route_coarseness(const GullySurface *surface, double width) {
    return gully_ease(2, 6, (float)surface->spacing / (float)width);
}

#endif
