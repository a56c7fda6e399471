#include "viewer/world/ribbons.h"
#include "viewer/world/decals.h"
#include "world/geometry.h"

/* A position is the sum of two floats, since one cannot hold a planet's metres. */
typedef struct Vertex {
    float high[3], low[3]; /* on the centre line */
    float edge[3];         /* from there to this side's edge */
    float normal[3];
    float side, way; /* -1 or 1, and a GullyWay */
} Vertex;

typedef struct Strip {
    const GullyWorld *world;
    const Floor *floor;
    Vertex *vertices;
    size_t count;
} Strip;

static void split(GullyVec3 point, float high[3], float low[3]) {
    const double parts[] = {point.x, point.y, point.z};
    for (int32_t k = 0; k < 3; k++) {
        high[k] = (float)parts[k];
        low[k] = (float)(parts[k] - (double)high[k]);
    }
}

static void add_rung(Strip *strip, const GullyRoute *route, GullyVec3 point, GullyVec3 heading) {
    const Floor *floor = strip->floor;
    const FloorHit hit = floor->at(floor->user, point);
    const GullyVec3 left = gully_cross(hit.normal, level_with(heading, floor_up(floor, point)));
    for (int32_t side = 1; side >= -1; side -= 2) {
        Vertex *vertex = &strip->vertices[strip->count++];
        *vertex = (Vertex){.side = (float)side, .way = (float)route->way};
        split(floor_raise(floor, point, hit.height), vertex->high, vertex->low);
        vec3_store(vertex->edge, gully_scale(gully_unit(left), side * route->width / 2));
        vec3_store(vertex->normal, hit.normal);
    }
}

/* Repeating vertices makes triangles of no area, which join one strip to the next unseen. */
static void repeat_last(Strip *strip) {
    strip->vertices[strip->count] = strip->vertices[strip->count - 1];
    strip->count++;
}

static void begin_at(Strip *strip, const GullyRoute *route, GullyVec3 point, GullyVec3 heading) {
    if (strip->count > 0) repeat_last(strip);
    add_rung(strip, route, point, heading);
    strip->vertices[strip->count - 1] = strip->vertices[strip->count - 2];
}

static int32_t rungs_per_station(const GullyRoute *route) {
    return route->way == GULLY_WAY_RIVER ? 2 : 4;
}

static void add_route(Strip *strip, const GullyRoute *route) {
    const GullySurface *surface = strip->world->terrain->surface;
    const GullyStation *stations = strip->world->stations + route->first;
    const int32_t rungs = rungs_per_station(route);
    const float *water = gully_terrain_layer(strip->world->terrain, GULLY_LAYER_WATER);
    bool open = false;
    for (uint32_t k = 0; k + 1 < route->count; k++) {
        const GullyVec3 from = stations[k].point, step = gully_sub(stations[k + 1].point, from);
        /* On a wrapping plane, the route has left by one edge and come back by the other. */
        const bool wraps =
            gully_length(step) > 1.5 * gully_world_distance(surface, from, stations[k + 1].point);
        const bool in_lake = route->way == GULLY_WAY_RIVER &&
                             water[gully_surface_nearest(surface, from)] == 1 &&
                             route->width < surface->spacing;
        if (wraps || in_lake) {
            open = false;
            continue;
        }
        if (!open) begin_at(strip, route, from, step);
        for (int32_t rung = open ? 1 : 0; rung <= rungs; rung++) {
            const bool corner = rung == rungs && k + 2 < route->count;
            const GullyVec3 heading =
                corner ? gully_world_offset(surface, from, stations[k + 2].point) : step;
            add_rung(strip, route, gully_add_scaled(from, step, (double)rung / rungs), heading);
        }
        open = true;
    }
}

static bool drape(Ribbons *ribbons, const GullyWorld *world, const Floor *floor,
                  GullyError *error) {
    const size_t joining = 6;
    size_t most = 0;
    for (uint32_t r = 0; r < world->route_count; r++)
        most +=
            world->routes[r].count * (2 * (size_t)rungs_per_station(&world->routes[r]) + joining);
    Strip strip = {world, floor, gully_allocate(most, sizeof(Vertex), error), 0};
    if (!strip.vertices) return false;
    /* Roads come last among the routes, and so bridge the rest. */
    for (uint32_t r = 0; r < world->route_count; r++) add_route(&strip, &world->routes[r]);
    ribbons->count = (GLsizei)strip.count;
    glBindBuffer(GL_ARRAY_BUFFER, ribbons->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(strip.count * sizeof(Vertex)), strip.vertices,
                 GL_STATIC_DRAW);
    for (GLuint k = 0; k < 5; k++)
        vertex_attribute(k, k < 4 ? 3 : 2, sizeof(Vertex), 3 * sizeof(float) * k, 0);
    gully_free(strip.vertices);
    return true;
}

bool ribbons_draw(Ribbons *ribbons, const GullyWorld *world, const View *view, const Floor *floor,
                  GullyError *error) {
    if (!ribbons->program) {
        ribbons->program = program_create("world_ribbons.glsl", NULL, error);
        if (!ribbons->program) return false;
        glGenVertexArrays(1, &ribbons->array);
        glGenBuffers(1, &ribbons->buffer);
    }
    glBindVertexArray(ribbons->array);
    if (ribbons->z_scale != view->z_scale && !drape(ribbons, world, floor, error)) return false;
    ribbons->z_scale = view->z_scale;

    float high[3], low[3];
    split(view->camera.eye, high, low);
    glUseProgram(ribbons->program);
    glUniform3fv(glGetUniformLocation(ribbons->program, "u_eye_high"), 1, high);
    glUniform3fv(glGetUniformLocation(ribbons->program, "u_eye_low"), 1, low);
    const double *rgb = gully_ground_colours[GULLY_GROUND_ROAD];
    program_vec3(ribbons->program, "u_road", gully_vec3(rgb[0], rgb[1], rgb[2]));
    world_begin_decals();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, ribbons->count);
    world_end_decals();
    return true;
}

void ribbons_release(Ribbons *ribbons) {
    if (!ribbons->program) return;
    glDeleteProgram(ribbons->program);
    glDeleteVertexArrays(1, &ribbons->array);
    glDeleteBuffers(1, &ribbons->buffer);
}
