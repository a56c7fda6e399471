/* Regions, settlements, roads and rivers as GeoJSON. */
#include "io/geojson.h"
#include "io/world/folder.h"

typedef struct Graph {
    const GullyWorld *world;
    const GullySurface *surface;
    GullyGeoJson *file;
    GullyVec3 *points; /* room for any one feature */
} Graph;

/* A planet's edges are great circles, which GeoJSON has to follow in pieces. */
enum { PIECES_PER_EDGE = 8, MOST_RING_POINTS = 64 * PIECES_PER_EDGE };

static void add_regions(const Graph *graph) {
    const GullyWorld *world = graph->world;
    const int32_t pieces = graph->surface->radius > 0 ? PIECES_PER_EDGE : 1;
    for (uint32_t r = 0; r < world->region_count; r++) {
        const GullyRegion *region = &world->regions[r];
        const GullyCorner *corners = world->corners + region->first;
        char neighbours[GULLY_PATH_SIZE] = "";
        size_t count = 0, length = 0;
        for (uint32_t k = 0; k < region->count; k++) {
            const GullyVec3 edge =
                gully_sub(corners[(k + 1) % region->count].point, corners[k].point);
            for (int32_t piece = 0; piece < pieces; piece++)
                graph->points[count++] =
                    gully_add_scaled(corners[k].point, edge, (double)piece / pieces);
            if (corners[k].neighbour >= 0)
                length += (size_t)snprintf(neighbours + length, sizeof neighbours - length, "%s%d",
                                           length ? " " : "", corners[k].neighbour);
        }
        const GullyProperty properties[] = {
            {"region", NULL, r},
            {"land", region->land < 0 ? "sea" : world->tables.lands[region->land].name, 0},
            {"land_km2", NULL, region->land_area / 1e6},
            {"neighbours", neighbours, 0}};
        gully_geojson_add(graph->file, GULLY_GEOMETRY_AREA, graph->points, count, properties,
                          GULLY_COUNT(properties));
    }
}

static void add_settlements(const Graph *graph) {
    const GullyWorld *world = graph->world;
    for (uint32_t k = 0; k < world->settlement_count; k++) {
        const GullySettlement *town = &world->settlements[k];
        const GullyProperty properties[] = {
            {"name", town->name, 0},
            {"land", world->tables.lands[world->regions[town->region].land].name, 0},
            {"region", NULL, town->region},
            {"radius_m", NULL, town->radius},
            {"quality", NULL, town->quality}};
        gully_geojson_add(graph->file, GULLY_GEOMETRY_POINT, &town->point, 1, properties,
                          GULLY_COUNT(properties));
    }
}

/* On a wrapping plane, a line carries on past the edge that it crosses. */
static void add_route(const Graph *graph, const GullyRoute *route) {
    static const char *const ways[] = {"road", "canal", "river"};
    const GullyStation *stations = graph->world->stations + route->first;
    for (uint32_t k = 0; k < route->count; k++) {
        graph->points[k] = stations[k].point;
        if (k > 0 && gully_world_wraps(graph->surface))
            graph->points[k] = gully_add(
                graph->points[k - 1],
                gully_world_offset(graph->surface, graph->points[k - 1], stations[k].point));
    }
    const GullyProperty properties[] = {{"way", ways[route->way], 0},
                                        {"width_m", NULL, route->width},
                                        {"length_m", NULL, route->length},
                                        route->way == GULLY_WAY_RIVER
                                            ? (GullyProperty){"flow_m3_s", NULL, route->flow}
                                            : (GullyProperty){"grade", NULL, route->grade}};
    gully_geojson_add(graph->file, GULLY_GEOMETRY_LINE, graph->points, route->count, properties,
                      GULLY_COUNT(properties));
}

static void add_roads(const Graph *graph) {
    for (uint32_t r = 0; r < graph->world->route_count; r++)
        if (graph->world->routes[r].way != GULLY_WAY_RIVER)
            add_route(graph, &graph->world->routes[r]);
}

static void add_rivers(const Graph *graph) {
    for (uint32_t r = 0; r < graph->world->route_count; r++)
        if (graph->world->routes[r].way == GULLY_WAY_RIVER)
            add_route(graph, &graph->world->routes[r]);
}

bool gully_world_stage_graphs(GullyWorldFolder *folder, GullyError *error) {
    static const struct {
        const char *name;
        GullyPass pass;
        void (*add)(const Graph *graph);
    } files[] = {{"regions.geojson", GULLY_PASS_REGIONS, add_regions},
                 {"rivers.geojson", GULLY_PASS_WATER, add_rivers},
                 {"settlements.geojson", GULLY_PASS_SETTLEMENTS, add_settlements},
                 {"roads.geojson", GULLY_PASS_ROADS, add_roads}};
    const GullyWorld *world = folder->world;
    Graph graph = {
        world, world->terrain->surface, NULL,
        gully_allocate(world->station_count + MOST_RING_POINTS, sizeof(GullyVec3), error)};
    bool ok = graph.points != NULL;
    for (size_t k = 0; ok && k < GULLY_COUNT(files) && files[k].pass <= world->settings.until;
         k++) {
        graph.file = gully_geojson_stage(folder->files, gully_folder_path(folder, files[k].name),
                                         world->terrain, error);
        if (graph.file) files[k].add(&graph);
        ok = graph.file && gully_geojson_close(graph.file, error);
        gully_folder_list(folder, "graphs", files[k].name);
    }
    gully_free(graph.points);
    return ok;
}
