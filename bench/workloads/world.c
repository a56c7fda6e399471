/* The whole of `gully world`: the passes, the default instances, and every file. */
#include "bench/harness/scratch.h"
#include "bench/workload.h"
#include <gully/world_io.h>
#include <stdio.h>

enum { MOST_INSTANCES = 1000000, BYTES_PER_VERTEX = 320 };

typedef struct State {
    BenchGround ground;
    bool files;
    GullyTerrain *terrain;
} State;

static const GullyField fields[] = {
    GULLY_FIELD(State, files, "files", BOOL, "scatter, draw the atlas and write every file")};
static const GullySchema schema = {"world", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    state->ground = bench_ground_defaults();
    state->files = true;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    return bench_ground_check(&((State *)user)->ground, BYTES_PER_VERTEX, trial, error);
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    state->terrain = bench_ground(&state->ground, trial, error);
    return state->terrain != NULL;
}

static bool write_files(const GullyWorld *world, const char *folder, BenchTrial *trial,
                        GullyError *error) {
    GullyInstances instances = {0};
    GullyWorldOutput output = {.instances = &instances};
    GullyScatter *scatter = gully_scatter_create(world, bench_run(trial), error);
    const bool ok = scatter &&
                    gully_scatter_sample(scatter, MOST_INSTANCES, false, bench_run(trial),
                                         &output.area, &instances, error) &&
                    gully_world_write(world, folder, &output, bench_run(trial), error);
    bench_number(trial, "instances", (double)instances.count);
    gully_free(instances.items);
    gully_scatter_destroy(scatter);
    return ok;
}

static bool is_sound(const GullyWorld *world, GullyError *error) {
    double splats = 0;
    for (int32_t g = 0; g < GULLY_GROUND_COUNT; g++)
        splats += gully_summarise(world->terrain->surface, world->splats[g]).mean;
    for (const GullyRoute *route = world->routes; route < world->routes + world->route_count;
         route++)
        if (route->way == GULLY_WAY_ROAD && route->grade > 1.001 * world->settings.roads.grade)
            return GULLY_FAIL(error, GULLY_BAD_DATA, "a road has a grade of %g", route->grade);
    return fabs(splats - 1) < 1e-4 ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "the splat weights sum to %g", splats);
}

static bool time_world(const State *state, GullyTerrain *terrain, const char *folder,
                       BenchTrial *trial, GullyError *error) {
    const GullyWorldSettings settings = gully_world_defaults();
    bench_start(trial);
    GullyWorld *world =
        gully_world_build(terrain, &settings, bench_data_folder(trial), bench_run(trial), error);
    const double built = gully_seconds();
    bool ok = world && (!state->files || write_files(world, folder, trial, error));
    if (ok) {
        bench_stop(trial, terrain->surface->vertex_count);
        bench_number(trial, "files_s", gully_seconds() - built);
        for (int32_t pass = GULLY_PASS_CLIMATE; pass < GULLY_PASS_COUNT; pass++) {
            char column[GULLY_NAME_SIZE];
            snprintf(column, sizeof column, "%s_s", gully_pass_names[pass]);
            bench_number(trial, column, world->seconds[pass]);
        }
        bench_hash(trial, gully_world_hash(world));
        ok = is_sound(world, error);
    }
    gully_world_destroy(world);
    return ok;
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    const State *state = user;
    char folder[GULLY_PATH_SIZE];
    if (!bench_scratch_create(folder, error)) return false;
    GullyTerrain *terrain = gully_terrain_clone(state->terrain, error);
    const bool ok = terrain && time_world(state, terrain, folder, trial, error);
    gully_terrain_destroy(terrain);
    bench_scratch_remove(folder);
    return ok;
}

static void release(void *user) { gully_terrain_destroy(((State *)user)->terrain); }

const BenchWorkload bench_world_workload = {
    .name = "world",
    .summary = "climate, regions, roads, biomes and vegetation, with the atlas and every file",
    .rate = {"vertices_per_s", "vertices per second"},
    .columns = {{"climate_s", "climate (s)"},
                {"regions_s", "regions (s)"},
                {"water_s", "water (s)"},
                {"settlements_s", "settlements (s)"},
                {"roads_s", "roads (s)"},
                {"sunlight_s", "sunlight (s)"},
                {"biomes_s", "biomes (s)"},
                {"splat_s", "splat (s)"},
                {"vegetation_s", "vegetation (s)"},
                {"files_s", "instances, atlas and files (s)"}},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(State, ground)}, {&schema, 0}},
    BENCH_EVERY_STEP};
