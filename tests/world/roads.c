/* Roads and canals. */
#include "tests/world/fixture.h"

static GullyWorldSettings only_waypoints(const char *roads, const char *canals) {
    GullyWorldSettings settings = gully_world_defaults();
    settings.until = GULLY_PASS_ROADS;
    settings.water.lakes = false;
    strcpy(settings.regions.theme, "wild");
    strcpy(settings.roads.waypoints, roads);
    strcpy(settings.canals.waypoints, canals);
    return settings;
}

static const GullyRoute *last_route(const GullyWorld *world, GullyWay way) {
    const GullyRoute *route = &world->routes[world->route_count - 1];
    cr_assert_eq(route->way, way);
    return route;
}

/* A ridge runs north, with a gap 500 m north of the straight line across it. */
static double ridge_with_pass(double x, double y) {
    return 10 + 150 * exp(-pow((x - 640) / 120, 2)) * (1 - exp(-pow((y - 800) / 120, 4)));
}

Test(world_roads, a_road_finds_the_pass_and_is_straight_where_it_can_be) {
    GullyWorldSettings settings = only_waypoints("100,300 1180,300", "");
    GullyWorld *world =
        make_world(shaped_plane(65, 65, 20, ridge_with_pass), &settings, NULL, NULL);
    const GullyRoute *road = last_route(world, GULLY_WAY_ROAD);
    cr_expect_lt(gap_to_routes(world, gully_vec3(640, 800, 0)), 90);
    cr_expect_lt(gap_to_routes(world, gully_vec3(100, 300, 0)), 0);
    cr_expect_lt(gap_to_routes(world, gully_vec3(1180, 300, 0)), 0);
    cr_expect_lt(road->length, 1.2 * 2 * hypot(540, 500));
    destroy_world(world);

    settings = only_waypoints("40,100 200,1100", "");
    world = make_world(shaped_plane(65, 65, 20, ridge_with_pass), &settings, NULL, NULL);
    cr_expect_lt(last_route(world, GULLY_WAY_ROAD)->length, 1.03 * hypot(160, 1000));
    destroy_world(world);
}

static double hillside(double x, double y) { return 10 + 0.25 * y + 4 * sin(x / 40) * sin(y / 55); }

static double bumpy_slope(double x, double y) { return 50 + 0.3 * y + 4 * sin(x / 16); }

Test(world_roads, a_painted_road_is_levelled_and_the_ground_beyond_its_banks_is_left) {
    enum { SIDE = 65, ROW = 32 };
    static float painted[SIDE * SIDE];
    for (int v = (ROW - 1) * SIDE; v < (ROW + 2) * SIDE; v++) painted[v] = 1;
    const GullyWorldSettings settings = only_waypoints("", "");
    GullyWorld *world = make_world(shaped_plane(SIDE, SIDE, 4, bumpy_slope), &settings, NULL,
                                   &(GullyWorldMaps){.road = painted});
    const float *heights = world->terrain->heights;
    const float *earthworks = layer_of(world->terrain, "earthworks");
    for (int v = ROW * SIDE + 1; v < (ROW + 1) * SIDE; v++) {
        cr_assert_leq(fabsf(heights[v] - heights[v - 1]), 4 * settings.roads.grade + 1e-4);
        cr_assert_lt(fabsf(heights[v + SIDE] - heights[v - SIDE]), 0.3);
        cr_assert_leq(fabsf(heights[v + 3 * SIDE] - heights[v + 2 * SIDE]),
                      4 * settings.roads.bank + 1e-4);
        cr_assert(fabsf(earthworks[v]) < 4 && earthworks[v + 10 * SIDE] == 0);
    }
    destroy_world(world);
}

Test(world_roads, a_climb_winds_to_keep_the_grade_and_the_ground_is_cut_to_it) {
    const GullyWorldSettings settings = only_waypoints("256,40 256,400", "");
    GullyWorld *world = make_world(shaped_plane(129, 129, 4, hillside), &settings, NULL, NULL);
    const GullyTerrain *terrain = world->terrain;
    const GullyRoute *road = last_route(world, GULLY_WAY_ROAD);
    cr_expect_gt(road->length, 0.9 * 0.25 * 360 / settings.roads.grade);
    double off_ground = 0, off_natural = 0, deepest = 0;
    for (const GullyStation *at = world->stations + road->first + 1;
         at < world->stations + road->first + road->count; at++) {
        cr_assert_leq(fabs(at->height - at[-1].height),
                      (settings.roads.grade + 1e-9) *
                          gully_length(gully_sub(at->point, at[-1].point)));
        cr_assert_gt(value_at(terrain, "road", at->point), 0.5);
        deepest = fmax(deepest, fabs(value_at(terrain, "natural", at->point) - at->height));
        const GullyVec3 verge = gully_add_scaled(
            at->point,
            gully_unit(gully_cross(gully_sub(at->point, at[-1].point), gully_vec3(0, 0, 1))), 2);
        off_ground += fabs(value_at(terrain, "height", verge) - at->height) / road->count;
        off_natural += fabs(value_at(terrain, "natural", verge) - at->height) / road->count;
    }
    cr_expect_lt(off_ground, 0.1, "%g m, and was %g m", off_ground, off_natural);
    cr_expect_gt(off_natural, 0.35);
    cr_expect_lt(deepest, 5);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        if (layer_of(terrain, "earthworks")[v] != 0 &&
            gap_to_routes(world, gully_surface_position(terrain->surface, v)) > 25)
            cr_assert_fail("vertex %u moved, far from the road", v);
    destroy_world(world);
}

static double lowland(double x, double y) { return 20 + 3 * sin(x / 70) + 0.001 * y; }

Test(world_roads, a_canal_is_nearly_level_holds_water_and_goes_round_owned_ground) {
    GullyTerrain *terrain = shaped_plane(129, 65, 5, lowland);
    float *owned = gully_terrain_add_layer(terrain, "owned", NULL);
    for (int v = 0; v < 129 * 65; v++) owned[v] = abs(v % 129 - 64) < 10 && abs(v / 129 - 32) < 15;
    const GullyWorldSettings settings = only_waypoints("", "50,160 600,160");
    GullyWorld *world = make_world(terrain, &settings, NULL, NULL);
    const GullyRoute *canal = last_route(world, GULLY_WAY_CANAL);
    cr_expect_leq(canal->grade, settings.canals.grade + 1e-9);
    for (const GullyStation *at = world->stations + canal->first;
         at < world->stations + canal->first + canal->count; at++) {
        cr_assert_lt(value_at(terrain, "owned", at->point), 0.5);
        if (value_at(terrain, "owned", at->point) > 0) continue;
        cr_assert_float_eq(at->height - value_at(terrain, "height", at->point),
                           settings.canals.depth, 0.3);
        cr_assert_gt(value_at(terrain, "water", at->point), 0.7);
    }
    for (int v = 0; v < 129 * 65; v++)
        if (owned[v] && layer_of(terrain, "earthworks")[v] != 0)
            cr_assert_fail("owned ground moved");
    destroy_world(world);
}

Test(world_roads, a_network_reaches_its_settlements_and_agrees_at_junctions) {
    GullyWorld *world = make_world(hilly_terrain(GULLY_PLANE, 7, 6), NULL, NULL, NULL);
    cr_assert_gt(world->settlement_count, 10);
    for (uint32_t k = 0; k < world->settlement_count; k++)
        cr_expect_lt(gap_to_routes(world, world->settlements[k].point), 0);
    /* Spread from one road over the ends that roads share. */
    bool *reached = calloc(world->route_count, sizeof *reached);
    reached[world->route_count - 1] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t pair = 0; pair < 4 * world->route_count * world->route_count; pair++) {
            const uint32_t a = pair / 4 / world->route_count, b = pair / 4 % world->route_count;
            if (!reached[a] || reached[b] || world->routes[b].way != GULLY_WAY_ROAD) continue;
            const GullyStation *from =
                &world
                     ->stations[world->routes[a].first + (pair & 1) * (world->routes[a].count - 1)];
            const GullyStation *to =
                &world->stations[world->routes[b].first +
                                 (pair >> 1 & 1) * (world->routes[b].count - 1)];
            if (gully_length(gully_sub(from->point, to->point)) > 0) continue;
            cr_assert_float_eq(from->height, to->height, 1e-9);
            reached[b] = grew = true;
        }
    }
    for (uint32_t r = 0; r < world->route_count; r++)
        if (world->routes[r].way == GULLY_WAY_ROAD)
            cr_assert(reached[r] && world->routes[r].grade <= 0.1 + 1e-9);
    free(reached);
    destroy_world(world);
}

/* A valley 3 km long, with spurs on sides that are steeper than a bank. */
static double steep_valley(double x, double y) {
    const double across = fabs(y - 600 - 150 * sin(x / 300));
    return 20 + 0.02 * x + (0.75 + 0.25 * sin(x / 45)) * fmax(across - 150, 0) +
           2 * sin(x / 31) * sin(y / 23);
}

Test(world_roads, a_finished_map_is_all_but_left_alone_and_the_world_says_what_moved) {
    GullyWorldSettings settings = gully_world_defaults();
    settings.until = GULLY_PASS_ROADS;
    GullyWorld *world = make_world(shaped_plane(501, 201, 6, steep_valley), &settings, NULL, NULL);
    const GullySurface *surface = world->terrain->surface;
    const float *heights = world->terrain->heights;
    double roads = 0, moved = 0, cut = 0, fill = 0, deepest = 0;
    for (uint32_t r = 0; r < world->route_count; r++) {
        cr_expect_neq(world->routes[r].way, GULLY_WAY_CANAL);
        if (world->routes[r].way == GULLY_WAY_ROAD) roads += world->routes[r].length;
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        const GullyVec3 point = gully_surface_position(surface, v);
        const double rise = heights[v] - (float)steep_valley(point.x, point.y);
        moved += fabs(rise) > 1;
        *(rise < 0 ? &cut : &fill) += 36 * fabs(rise);
        deepest = fmax(deepest, -rise);
        if (rise != 0 && v % 7 == 0) cr_assert_lt(gap_to_routes(world, point), 50);
    }
    cr_expect_gt(roads, 2000);
    cr_expect_lt(moved, 0.02 * surface->vertex_count, "%g", moved / surface->vertex_count);
    cr_expect(deepest > 0 && deepest < 15, "%g m", deepest);
    cr_expect_float_eq(world->earthworks.share * surface->vertex_count, moved, 1e-6);
    cr_expect_float_eq(world->earthworks.cut, cut, 1e-3);
    cr_expect_float_eq(world->earthworks.fill, fill, 1e-3);
    cr_expect_float_eq(world->earthworks.deepest_cut, deepest, 1e-6);
    destroy_world(world);
}

static double steeper_than_a_bank(double x, double y) { return 10 + y + 0 * x; }

Test(world_roads, banks_end_without_a_step_on_a_hillside_that_they_never_meet) {
    enum { SIDE = 129 };
    static float painted[SIDE * SIDE];
    for (int v = 63 * SIDE; v < 66 * SIDE; v++) painted[v] = 1;
    for (int paint = 0; paint < 2; paint++) {
        const GullyWorldSettings settings = only_waypoints(paint ? "" : "20,128 236,128", "");
        GullyWorld *world = make_world(shaped_plane(SIDE, SIDE, 2, steeper_than_a_bank), &settings,
                                       NULL, &(GullyWorldMaps){.road = paint ? painted : NULL});
        const float *rises = layer_of(world->terrain, "earthworks") + 64;
        cr_expect_gt(world->earthworks.deepest_cut, 2);
        for (int j = 1; j < SIDE; j++) {
            if (abs(j - 64) > 20) cr_assert_eq(rises[j * SIDE], 0);
            cr_assert_lt(fabsf(rises[j * SIDE] - rises[(j - 1) * SIDE]), 2.1, "%d: %d", paint, j);
        }
        destroy_world(world);
    }
}

Test(world_roads, cells_far_wider_than_a_road_do_not_move) {
    GullyWorld *world = make_world(hilly_terrain(GULLY_PLANE, 7, 6), NULL, NULL, NULL);
    cr_expect_eq(last_route(world, GULLY_WAY_ROAD)->width, 6);
    cr_expect_eq(world->earthworks.cut + world->earthworks.fill, 0);
    destroy_world(world);
}

static double strait(double x, double y) { return fabs(x - 320) - 100 + 0 * y; }

Test(world_roads, bad_waypoints_are_named) {
    const char *const cases[][2] = {{"20,20 600,20", "no way over land"},
                                    {"20,20 320,20", "320,20 lies in water"},
                                    {"20,20 900,20", "off the map"},
                                    {"20, 20", "no waypoint"},
                                    {"20,20", "no way over land"}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        GullyTerrain *terrain = shaped_plane(33, 33, 20, strait);
        const GullyWorldSettings settings = only_waypoints(cases[k][0], "");
        GullyError error;
        cr_expect_null(gully_world_create(terrain, &settings, shipped_tables(), NULL,
                                          &(GullyRun){.threads = 1}, &error));
        cr_expect(strstr(error.message, cases[k][1]), "%s", error.message);
        gully_terrain_destroy(terrain);
    }
}
