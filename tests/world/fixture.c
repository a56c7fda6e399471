#include "tests/world/fixture.h"

GullyWorldTables *shipped_tables(void) {
    static GullyWorldTables tables;
    const GullyWorldSettings settings = gully_world_defaults();
    GullyError error;
    cr_assert(gully_world_tables_load(&settings, SOURCE_DIR "/data", &tables, &error), "%s",
              error.message);
    return &tables;
}

GullyTerrain *coastal_terrain(GullyShape shape, int level, uint64_t seed) {
    GullyTerrain *terrain = hilly_terrain(shape, level, seed);
    const GullySummary heights = gully_summarise(terrain->surface, terrain->heights);
    terrain->sea_level = round(heights.min + (heights.max - heights.min) / 3);
    return terrain;
}

GullyTerrain *shaped_plane(int columns, int rows, double cell,
                           double (*height)(double x, double y)) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(columns, rows, cell, cell, NULL), NULL);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        const GullyVec3 point = gully_surface_position(terrain->surface, v);
        terrain->heights[v] = height(point.x, point.y);
    }
    return terrain;
}

GullyWorld *make_world(GullyTerrain *terrain, const GullyWorldSettings *settings,
                       const GullyWorldTables *tables, const GullyWorldMaps *maps) {
    const GullyWorldSettings usual = gully_world_defaults();
    GullyError error;
    GullyWorld *world = gully_world_create(terrain, settings ? settings : &usual,
                                           tables ? tables : shipped_tables(), maps,
                                           &(GullyRun){.threads = 1}, &error);
    cr_assert(world, "%s", error.message);
    return world;
}

void destroy_world(GullyWorld *world) {
    GullyTerrain *terrain = world->terrain;
    gully_world_destroy(world);
    gully_terrain_destroy(terrain);
}

const float *layer_of(const GullyTerrain *terrain, const char *name) {
    const float *values = gully_terrain_layer(terrain, name);
    cr_assert(values, "there is no layer %s", name);
    return values;
}

double value_at(const GullyTerrain *terrain, const char *layer, GullyVec3 point) {
    return gully_surface_sample(terrain->surface, layer_of(terrain, layer), point);
}

double gap_to_routes(const GullyWorld *world, GullyVec3 point) {
    double least = INFINITY;
    for (const GullyRoute *route = world->routes; route < world->routes + world->route_count;
         route++)
        for (uint32_t k = 1; route->way != GULLY_WAY_RIVER && k < route->count; k++) {
            const GullyVec3 from = world->stations[route->first + k - 1].point;
            const GullyVec3 along = gully_sub(world->stations[route->first + k].point, from);
            const GullyVec3 offset = gully_sub(point, from);
            const double t = gully_clamp(gully_dot(offset, along) / gully_dot(along, along), 0, 1);
            least =
                fmin(least, gully_length(gully_add_scaled(offset, along, -t)) - route->width / 2);
        }
    return least;
}
