/* Building a surface, with its positions and triangles written out. */
#include "bench/harness/ground.h"
#include <gully/mesh.h>

typedef struct State {
    BenchGround ground;
    bool mesh;
} State;

static const GullyField fields[] = {
    GULLY_FIELD(State, mesh, "mesh", BOOL, "write positions and triangles"),
};
static const GullySchema schema = {"builder", fields, GULLY_COUNT(fields)};

static void defaults(void *user) { *(State *)user = (State){bench_ground_defaults(), true}; }

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    const double bytes = bench_is_mesh(state->ground.shape) ? 150 : state->mesh ? 40 : 1;
    return bench_ground_check(&state->ground, bytes, trial, error);
}

static double area_spread(const GullySurface *surface) {
    double least = HUGE_VAL, most = 0;
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        const double area = gully_surface_area(surface, vertex);
        least = fmin(least, area);
        most = fmax(most, area);
    }
    return most / least;
}

/* Triangles face outward, and together are no larger than the surface that they stand for. */
static bool is_sound(const GullySurface *surface, const GullyMesh *mesh) {
    double area = 0;
    for (const uint32_t *corners = mesh->corners;
         corners < mesh->corners + (size_t)3 * mesh->triangle_count; corners += 3) {
        if (corners[0] >= mesh->vertex_count || corners[1] >= mesh->vertex_count ||
            corners[2] >= mesh->vertex_count)
            return false;
        const GullyVec3 first = gully_mesh_position(mesh, corners[0]);
        const GullyVec3 normal =
            gully_cross(gully_sub(gully_mesh_position(mesh, corners[1]), first),
                        gully_sub(gully_mesh_position(mesh, corners[2]), first));
        if (!(gully_dot(normal, gully_surface_up(surface, first)) > 0)) return false;
        area += gully_length(normal) / 2;
    }
    const bool closed = mesh->triangle_count == 2 * (uint64_t)mesh->vertex_count - 4;
    return area <= 1.001 * surface->area && (closed || surface->radius == 0);
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    bench_start(trial);
    GullySurface *surface = bench_surface(&state->ground, bench_run(trial), error);
    if (!surface) return false;
    GullyMesh *mesh =
        state->mesh ? gully_mesh_from_surface(surface, bench_run(trial), error) : NULL;
    bench_stop(trial, surface->vertex_count);
    bool ok = mesh || !state->mesh;
    bench_number(trial, "vertices", surface->vertex_count);
    bench_number(trial, "triangles", (double)surface->triangle_count);
    if (mesh)
        bench_hash(trial, gully_random(gully_hash(mesh->x, mesh->vertex_count),
                                       gully_hash(mesh->y, mesh->vertex_count)));
    if (bench_first_run(trial)) bench_number(trial, "area_spread", area_spread(surface));
    if (bench_first_run(trial) && mesh && !is_sound(surface, mesh))
        ok =
            GULLY_FAIL(error, GULLY_BAD_DATA, "the triangles do not cover the surface, facing out");
    gully_mesh_destroy(mesh);
    gully_surface_destroy(surface);
    return ok;
}

const BenchWorkload bench_builder_workload = {
    .name = "builder",
    .summary = "building a surface and its mesh",
    .rate = {"vertices_per_s", "vertices per second"},
    .columns = {{"triangles", "triangles"}, {"area_spread", "largest cell area ÷ smallest"}},
    .state_size = sizeof(State),
    .settings = {{&bench_size_schema, offsetof(State, ground)}, {&schema, 0}},
    .defaults = defaults,
    .check = check,
    .run = run};
