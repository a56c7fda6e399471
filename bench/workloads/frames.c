/* The live schedule, as a game would run it: each frame is one tick of the rain, and then new
 * positions and normals wherever the ground has changed. Nothing is drawn. */
#include "bench/workloads/shared/eroding.h"

enum { MAX_FRAMES = 1 << 20 };

/* What a game would keep in its vertex buffer. */
typedef struct Vertex {
    float base[3]; /* at height 0 */
    float position[3], normal[3];
    int32_t refreshed; /* the frame in which the normal last was */
} Vertex;

typedef struct State {
    BenchEroding eroding;
    int32_t live, frames;
    Vertex *vertices;
    double *frame_seconds;
    int32_t frame_number;
} State;

static const GullyField fields[] = {
    GULLY_RANGE(State, live, "live", INT, 1, GULLY_MAX_LIVE_DROPS, "drops at a time"),
    GULLY_RANGE(State, frames, "frames", INT, 1, MAX_FRAMES,
                "frames after which to stop, if the drops have not run out"),
};
static const GullySchema schema = {"frames", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    State *state = user;
    bench_eroding_defaults(state);
    state->eroding.droplets.droplets = 200;
    state->live = 10;
    state->frames = 10000;
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    if (!bench_eroding_check(state, trial, error)) return false;
    return bench_ground_check(&state->eroding.ground, 12 + sizeof(Vertex), trial, error);
}

static void store(float out[3], GullyVec3 value) {
    out[0] = (float)value.x;
    out[1] = (float)value.y;
    out[2] = (float)value.z;
}

static GullyVec3 load(const float in[3]) {
    return gully_vec3((double)in[0], (double)in[1], (double)in[2]);
}

static void refresh_position(State *state, uint32_t index) {
    const GullyTerrain *terrain = state->eroding.terrain;
    Vertex *vertex = &state->vertices[index];
    const GullyVec3 base = load(vertex->base);
    store(vertex->position, gully_add_scaled(base, gully_surface_up(terrain->surface, base),
                                             (double)terrain->heights[index]));
}

/* The fan of triangles round the vertex, by area. Each is turned to face up, as at a corner the
 * neighbours come in no set order, and one that touches a void is passed over. */
static void refresh_normal(State *state, uint32_t index) {
    const GullySurface *surface = state->eroding.terrain->surface;
    Vertex *vertex = &state->vertices[index];
    if (vertex->refreshed == state->frame_number) return;
    vertex->refreshed = state->frame_number;
    uint32_t around[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_surface_neighbours(surface, index, around);
    const GullyVec3 centre = load(vertex->position);
    const GullyVec3 up = surface->radius > 0 ? centre : gully_vec3(0, 0, 1);
    GullyVec3 sum = {0},
              last = gully_sub(load(state->vertices[around[count - 1]].position), centre);
    for (int32_t k = 0; k < count; k++) {
        const GullyVec3 spoke = gully_sub(load(state->vertices[around[k]].position), centre);
        const GullyVec3 face = gully_cross(last, spoke);
        const double facing = gully_dot(face, up);
        if (!isnan(facing)) sum = gully_add_scaled(sum, face, copysign(1, facing));
        last = spoke;
    }
    store(vertex->normal, gully_unit(sum));
}

static void refresh(State *state, const GullyTick *tick) {
    state->frame_number++;
    for (uint32_t k = 0; k < tick->changed_count; k++) refresh_position(state, tick->changed[k]);
    for (uint32_t k = 0; k < tick->changed_count; k++) {
        uint32_t around[GULLY_MAX_NEIGHBOURS];
        const int32_t count =
            gully_surface_neighbours(state->eroding.terrain->surface, tick->changed[k], around);
        refresh_normal(state, tick->changed[k]);
        for (int32_t n = 0; n < count; n++) refresh_normal(state, around[n]);
    }
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    if (!bench_eroding_prepare(state, trial, error)) return false;
    const uint32_t count = state->eroding.terrain->surface->vertex_count;
    state->vertices = gully_allocate(count, sizeof(Vertex), error);
    state->frame_seconds = gully_allocate((size_t)state->frames, sizeof(double), error);
    for (uint32_t k = 0; state->vertices && k < count; k++)
        store(state->vertices[k].base, gully_surface_position(state->eroding.terrain->surface, k));
    return state->vertices && state->frame_seconds;
}

static void release(void *user) {
    State *state = user;
    bench_eroding_release(state);
    gully_free(state->vertices);
    gully_free(state->frame_seconds);
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    bench_eroding_restore(&state->eroding);
    for (uint32_t k = 0; k < state->eroding.terrain->surface->vertex_count; k++)
        refresh_position(state, k);
    GullyRain *rain =
        gully_rain_create(state->eroding.terrain, &state->eroding.droplets, state->live,
                          bench_registry(trial), bench_run(trial), error);
    if (!rain) return false;
    GullyTick tick = {0};
    size_t frames = 0;
    bench_start(trial);
    double last = gully_seconds();
    do {
        tick = gully_rain_tick(rain);
        refresh(state, &tick);
        const double now = gully_seconds();
        state->frame_seconds[frames++] = now - last;
        last = now;
    } while (!tick.finished && frames < (size_t)state->frames && !bench_over_budget(trial));
    bench_stop(trial, (double)frames);
    gully_rain_destroy(rain);
    bench_number(trial, "frames_run", (double)frames);
    bench_number(trial, "frame_median_ms", 1e3 * bench_quantile(state->frame_seconds, frames, 0.5));
    bench_number(trial, "frame_p99_ms", 1e3 * bench_quantile(state->frame_seconds, frames, 0.99));
    return bench_eroding_conclude(&state->eroding, &tick.ledger, trial, error);
}

const BenchWorkload bench_frames_workload = {
    .name = "frames",
    .summary = "live rain, frame by frame, with positions and normals refreshed",
    .table = "fps",
    .rate = {"fps", "frames per second"},
    .columns = {{"live", "live drops"},
                {"frames_run", "frames"},
                {"frame_median_ms", "median frame time (ms)"},
                {"frame_p99_ms", "99th-percentile frame time (ms)"}},
    .state_size = sizeof(State),
    .settings = {{&bench_ground_schema, offsetof(BenchEroding, ground)},
                 {&gully_droplet_schema, offsetof(BenchEroding, droplets)},
                 {&schema, 0}},
    BENCH_EVERY_STEP};
