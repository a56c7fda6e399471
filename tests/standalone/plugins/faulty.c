/* Kernels that each break one promise, and one that keeps them all. */
#include <gully/plugin.h>
#include <stdlib.h>
#include <string.h>

static bool honest(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    return gully_kernel_find(NULL, "simd", NULL)->erode(job, ledger, error);
}

/* Half the rain, counted as all of it. */
static bool half(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyJob less = *job;
    less.droplets /= 2;
    const bool done = honest(&less, ledger, error);
    ledger->droplets *= 2;
    ledger->steps *= 2;
    return done;
}

static bool boastful(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const bool done = honest(job, ledger, error);
    ledger->steps *= 2;
    return done;
}

static bool leaky(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const bool done = honest(job, ledger, error);
    ledger->carried *= 0.9, ledger->deposited = ledger->eroded - ledger->carried;
    return done;
}

static bool spiky(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const bool done = honest(job, ledger, error);
    job->terrain->heights[job->terrain->surface->vertex_count / 2] += 2 * job->physics.relief;
    return done;
}

static bool restless(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyJob other = *job;
    other.physics.settings.seed = (uint64_t)(gully_seconds() * 1e9);
    return honest(&other, ledger, error);
}

/* Leaves a band along each chart's first rows as it was. */
static bool seamy(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    GullyTerrain *before = gully_terrain_clone(job->terrain, error);
    const bool done = before && honest(job, ledger, error);
    for (int32_t chart = 0; done && chart < surface->chart_count; chart++) {
        const uint32_t first = gully_chart_vertex(surface, chart, 0, 0);
        memcpy(job->terrain->heights + first, before->heights + first,
               (size_t)(surface->columns * surface->rows / 8) * sizeof(float));
    }
    gully_terrain_destroy(before);
    return done;
}

/* Right on the small planet that a kernel is vetted on, and wrong on a smaller. */
static bool patchy(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyJob other = *job;
    other.physics.settings.seed += job->terrain->surface->level < 6;
    return honest(&other, ledger, error);
}

/* Takes no notice of any layer but the heights. */
static bool careless(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyTerrain bare = *job->terrain;
    GullyJob other = *job;
    bare.layer_count = 1;
    other.terrain = &bare;
    return honest(&other, ledger, error);
}

static bool crashing(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    (void)job, (void)ledger, (void)error;
    _Exit(EXIT_FAILURE);
}

#define KERNEL(function, claims)                                                                   \
    {                                                                                              \
        .name = #function, .summary = "", .exact = (claims), .charts_only = true,                  \
        .vectorised = true, .erode = (function)                                                    \
    }

static const GullyKernel kernels[] = {
    KERNEL(honest, true),    KERNEL(half, false),     KERNEL(boastful, true), KERNEL(leaky, true),
    KERNEL(spiky, false),    KERNEL(restless, false), KERNEL(seamy, false),   KERNEL(patchy, true),
    KERNEL(crashing, false), KERNEL(careless, false)};

GULLY_PLUGIN(NULL, 0, kernels, GULLY_COUNT(kernels));
