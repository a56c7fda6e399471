/* An equirectangular map onto a sphere, or back. */
#include "bench/workload.h"
#include <gully/resample.h>

typedef enum Direction { ONTO_SPHERE, ONTO_MAP } Direction;

typedef struct State {
    GullyShape shape;
    int32_t level;
    Direction direction;
    GullyView view; /* as many pixels round the equator as a cube of this level has vertices */
    GullyTerrain *planet;
    float *map;
} State;

static const char *const direction_names[] = {"onto-sphere", "onto-map", NULL};
static const GullyField fields[] = {
    GULLY_CHOICE(State, shape, "shape", gully_shape_names, "octa, icosa or cube"),
    GULLY_RANGE(State, level, "level", INT, 5, GULLY_MAX_LEVEL,
                "of the sphere; the map is 4 * 2^level wide"),
    GULLY_CHOICE(State, direction, "direction", direction_names, "which way"),
};
static const GullySchema schema = {"wrap", fields, GULLY_COUNT(fields)};

static void defaults(void *user) { *(State *)user = (State){.shape = GULLY_CUBE, .level = 11}; }

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    (void)trial;
    const GullyShape shape = ((const State *)user)->shape;
    return (shape >= GULLY_OCTA && shape <= GULLY_CUBE) ||
           GULLY_FAIL(error, GULLY_INVALID, "wrap takes octa, icosa or cube");
}

static double ground(GullyVec3 direction) {
    return direction.x + 2 * direction.y + 3 * direction.z;
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    state->planet =
        gully_terrain_create(gully_surface_create(state->shape, state->level, 1, error), error);
    if (!state->planet) return false;
    const GullySurface *sphere = state->planet->surface;
    state->view = gully_view(sphere, GULLY_PROJECTION_MAP, 4 << state->level);
    const size_t width = (size_t)state->view.width;
    state->map = gully_allocate(width * width / 2, sizeof *state->map, error);
    if (!state->map) return false;
    /* The last row holds the equator's values until its own turn comes. */
    float *equator = state->map + (width / 2 - 1) * width;
    for (size_t i = 0; i < width; i++)
        equator[i] = (float)ground(
            gully_view_point(sphere, &state->view, (double)i, 0.25 * (double)width - 0.5));
    for (size_t j = 0; j < width / 2; j++) {
        const GullyVec3 meridian =
            gully_view_point(sphere, &state->view, 0.5 * (double)width - 0.5, (double)j);
        for (size_t i = 0; i < width; i++)
            state->map[j * width + i] =
                (float)(meridian.x * (double)equator[i] + ground(gully_vec3(0, 0, meridian.z)));
    }
    bench_number(trial, "vertices", sphere->vertex_count);
    return state->direction == ONTO_SPHERE ||
           gully_wrap(state->map, state->view.width, state->view.height, GULLY_FILTER_SMOOTH,
                      sphere, state->planet->heights, bench_run(trial), error);
}

static bool validate(const State *state, const float *values, size_t count, GullyError *error) {
    enum { PROBES = 4096 };
    const GullySurface *sphere = state->planet->surface;
    const size_t width = (size_t)state->view.width;
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        const size_t k = gully_random(0, probe) % count, row = k / width;
        const GullyVec3 point =
            state->direction == ONTO_SPHERE
                ? gully_surface_position(sphere, (uint32_t)k)
                : gully_view_point(sphere, &state->view, (double)(k % width), (double)row);
        if (!(fabs((double)values[k] - ground(point)) < sphere->spacing))
            return GULLY_FAIL(error, GULLY_BAD_DATA, "value %zu is %g, not %g", k,
                              (double)values[k], ground(point));
    }
    return true;
}

/* Into fresh memory, as a conversion would. */
static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    const GullySurface *sphere = state->planet->surface;
    const GullyView *view = &state->view;
    const size_t count = state->direction == ONTO_SPHERE
                             ? sphere->vertex_count
                             : (size_t)view->width * (size_t)view->height;
    bench_start(trial);
    float *values = gully_allocate(count, sizeof *values, error);
    bool ok =
        values && (state->direction == ONTO_SPHERE
                       ? gully_wrap(state->map, view->width, view->height, GULLY_FILTER_SMOOTH,
                                    sphere, values, bench_run(trial), error)
                       : gully_project(sphere, state->planet->heights, GULLY_FILTER_SMOOTH, view,
                                       values, bench_run(trial), error));
    if (ok) {
        bench_stop(trial, (double)count);
        bench_hash(trial, gully_hash(values, count));
        ok = validate(state, values, count, error);
    }
    gully_free(values);
    return ok;
}

static void release(void *user) {
    const State *state = user;
    gully_terrain_destroy(state->planet);
    gully_free(state->map);
}

const BenchWorkload bench_wrap_workload = {.name = "wrap",
                                           .summary =
                                               "an equirectangular map onto a sphere, or back",
                                           .rate = {"values_per_s", "values written per second"},
                                           .state_size = sizeof(State),
                                           .settings = {{&schema, 0}},
                                           BENCH_EVERY_STEP};
