/* Poisson-disk points, their Delaunay triangles, or both. */
#include "bench/workload.h"
#include <gully/tin.h>

typedef enum Stage { POISSON, DELAUNAY, BOTH } Stage;
typedef enum Domain { RECTANGLE, SPHERE } Domain;

typedef struct State {
    Stage stage;
    Domain domain;
    int32_t points;
    uint64_t seed;
} State;

static const char *const stage_names[] = {"poisson", "delaunay", "both", NULL};
static const char *const domain_names[] = {"tin", "tin-sphere", NULL};
static const GullyField fields[] = {
    GULLY_CHOICE(State, stage, "stage", stage_names, "what is timed"),
    GULLY_CHOICE(State, domain, "shape", domain_names, "a square or a sphere"),
    GULLY_RANGE(State, points, "points", INT, GULLY_MIN_POINTS, GULLY_MAX_POINTS,
                "the count to aim for"),
    GULLY_FIELD(State, seed, "seed", SEED, "of the points"),
};
static const GullySchema schema = {"irregular", fields, GULLY_COUNT(fields)};

static const double size = 1000;

static void defaults(void *user) { *(State *)user = (State){BOTH, RECTANGLE, 1000000, 1}; }

static double area_of(const State *state) {
    return size * size * (state->domain == SPHERE ? 4 * GULLY_PI : 1);
}

/* The triangles must cover the domain once, and the shortest edge joins the closest two points. */
static bool validate(const State *state, GullyMesh *mesh, double distance, BenchTrial *trial,
                     GullyError *error) {
    const double radius = state->domain == SPHERE ? size : 0;
    if ((mesh->triangle_count == 0 && !gully_delaunay(mesh, radius, bench_run(trial), error)) ||
        !gully_mesh_connect(mesh, radius, error))
        return false;
    double area = 0, shortest = HUGE_VAL;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) area += (double)mesh->areas[v];
    for (uint32_t e = 0; e < 3 * mesh->triangle_count; e++)
        shortest = fmin(
            shortest,
            gully_length(gully_sub(gully_mesh_position(mesh, mesh->corners[e]),
                                   gully_mesh_position(mesh, mesh->corners[gully_edge_next(e)]))));
    bench_number(trial, "density", mesh->vertex_count * shortest * shortest / area);
    if (shortest < distance)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "two points are %g apart, not %g", shortest,
                          distance);
    return fabs(area / area_of(state) - 1) < 1e-5 ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "the triangles cover %g of the domain",
                      area / area_of(state));
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    const uint32_t count = (uint32_t)state->points;
    double distance;
    if (state->stage != DELAUNAY) bench_start(trial);
    GullyMesh *mesh =
        state->domain == SPHERE
            ? gully_poisson_sphere(size, count, state->seed, &distance, bench_run(trial), error)
            : gully_poisson_rectangle(size, size, count, state->seed, &distance, bench_run(trial),
                                      error);
    if (!mesh) return false;
    if (state->stage == DELAUNAY) bench_start(trial);
    bool ok = state->stage == POISSON ||
              gully_delaunay(mesh, state->domain == SPHERE ? size : 0, bench_run(trial), error);
    if (ok) {
        bench_stop(trial, mesh->vertex_count);
        bench_number(trial, "vertices", mesh->vertex_count);
        bench_hash(trial,
                   gully_hash(mesh->x, mesh->vertex_count) ^
                       gully_hash((const float *)mesh->corners, 3 * (size_t)mesh->triangle_count));
        ok = !bench_first_run(trial) || validate(state, mesh, distance, trial, error);
    }
    gully_mesh_destroy(mesh);
    return ok;
}

const BenchWorkload bench_irregular_workload = {
    .name = "irregular",
    .summary = "Poisson-disk points and Delaunay triangles",
    .rate = {"points_per_s", "points per second"},
    .columns = {{"density", "points per squared least distance"}},
    .state_size = sizeof(State),
    .settings = {{&schema, 0}},
    .defaults = defaults,
    .run = run};
