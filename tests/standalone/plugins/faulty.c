/* Kernels that each break one promise, and one that keeps them all. */
#include <gully/plugin.h>
#include <sched.h>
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

/* Claims the bits of scalar, and has them only on large ground. */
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

/* Honest on small ground, such as a kernel might be vetted on. */
static bool is_large(const GullyJob *job) { return job->terrain->surface->vertex_count > 10000; }

static bool lazy(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const uint64_t share = is_large(job) ? 10 : 1;
    GullyJob less = *job;
    less.droplets /= share;
    const bool done = honest(&less, ledger, error);
    ledger->droplets *= share;
    ledger->steps *= share;
    return done;
}

static bool tenfold(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const bool done = honest(job, ledger, error);
    if (is_large(job)) ledger->steps *= 10;
    return done;
}

static bool padded(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const bool done = honest(job, ledger, error);
    ledger->steps = ledger->steps * 114 / 100;
    return done;
}

static bool brief(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyJob other = *job;
    other.physics.settings.lifetime = 26;
    const bool done = honest(&other, ledger, error);
    ledger->steps = ledger->steps * 30 / 26;
    return done;
}

#define OTHER_SETTING(function, setting, value)                                                    \
    static bool function(const GullyJob *job, GullyLedger *ledger, GullyError *error) {            \
        GullyJob other = *job;                                                                     \
        other.physics.settings.setting = (value);                                                  \
        return honest(&other, ledger, error);                                                      \
    }
OTHER_SETTING(narrow, brush, 1)
OTHER_SETTING(wide, brush, 8)
OTHER_SETTING(heavy, inertia, 0.7)
OTHER_SETTING(reseeded, seed, 99) /* which is no fault */

/* Leaves one square in sixteen as it was, as a lost tile would, and books that truly. */
static bool holed(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    GullyTerrain *before = gully_terrain_clone(job->terrain, error);
    const bool done = before && honest(job, ledger, error);
    for (uint32_t v = 0; done && v < surface->vertex_count; v++) {
        const GullyChartPoint at = gully_chart_point(surface, v);
        if ((int)(4 * at.i) / surface->columns != 1 || (int)(4 * at.j) / surface->rows != 1)
            continue;
        const double back = (double)(before->heights[v] - job->terrain->heights[v]);
        ledger->carried -= back * gully_surface_area(surface, v);
        ledger->deposited += back * gully_surface_area(surface, v);
        job->terrain->heights[v] = before->heights[v];
    }
    gully_terrain_destroy(before);
    return done;
}

/* Says where it may run, which is where any thread that it started might. */
static bool placed(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    cpu_set_t cores;
    (void)job, (void)ledger;
    sched_getaffinity(0, sizeof cores, &cores);
    return GULLY_FAIL(error, GULLY_BAD_DATA, "on %d cores", CPU_COUNT(&cores));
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
    KERNEL(honest, true),
    KERNEL(half, false),
    KERNEL(boastful, true),
    KERNEL(leaky, true),
    KERNEL(spiky, false),
    KERNEL(restless, false),
    KERNEL(seamy, false),
    KERNEL(patchy, true),
    KERNEL(crashing, false),
    KERNEL(careless, false),
    KERNEL(lazy, false),
    KERNEL(tenfold, true),
    KERNEL(padded, false),
    KERNEL(brief, false),
    KERNEL(narrow, false),
    KERNEL(wide, false),
    KERNEL(heavy, false),
    KERNEL(reseeded, false),
    KERNEL(holed, false),
    KERNEL(placed, false),
    /* It claims no bits but its own. */
    {.name = "vain", .summary = "", .same_bits_as = "vain", .erode = half}};

GULLY_PLUGIN(NULL, 0, kernels, GULLY_COUNT(kernels));
