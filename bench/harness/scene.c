#include "bench/harness/scene.h"

static const GullyField scene_fields[] = {
    GULLY_FIELD(BenchScene, before, "before", BOOL, "a row without erosion"),
    GULLY_RANGE(BenchScene, pixels, "pixels", INT, 32, 2048, "a panel's width"),
    GULLY_RANGE(BenchScene, zoom, "zoom", REAL, 1, 1000, "a globe's magnification"),
    GULLY_RANGE(BenchScene, centre, "centre", PAIR, -180, 180, "latitude, longitude"),
};
static const GullySchema scene_schema = {"picture", scene_fields, GULLY_COUNT(scene_fields)};

static void defaults(void *user) {
    *(BenchScene *)user =
        (BenchScene){bench_ground_defaults(), gully_droplet_defaults(), false, 190, 1, {20, 0}};
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    return bench_ground_check(&((BenchScene *)user)->ground, 16, trial, error);
}

const BenchWorkload bench_picture_workload = {
    .name = "picture",
    .state_size = sizeof(BenchScene),
    .settings = {{&bench_ground_schema, offsetof(BenchScene, ground)},
                 {&gully_droplet_schema, offsetof(BenchScene, droplets)},
                 {&scene_schema, 0}},
    .defaults = defaults,
    .check = check};
