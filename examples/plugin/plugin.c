/* A plugin with a process, a rule and two kernels. docs/plugins.md walks through it.
 *
 *     cc -O2 -ffp-contract=off -shared -fPIC *.c -o example.so $(pkg-config --cflags gully)
 *     gully check --plugin example.so
 */
#include "example.h"
#include <gully/plugin.h>

/* The shortest kind of kernel: a built-in one, with the job changed. */
static bool small_packets_erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    GullyJob changed = *job;
    changed.physics.settings.packet = 16;
    const GullyKernel *simd = gully_kernel_find(NULL, "simd", error);
    return simd && simd->erode(&changed, ledger, error);
}

static const GullyKernel kernels[] = {
    {.name = "small-packets",
     .summary = "simd, with 16 droplets in lock-step",
     .charts_only = true,
     .vectorised = true,
     .erode = small_packets_erode},
    {.name = "lockstep",
     .summary = "packets over a whole plane, with no tiles",
     .charts_only = true,
     .vectorised = true,
     .erode = lockstep_erode},
};

static const SteepestSettings steepest_defaults = {.climb = 1};
static const GullyField steepest_fields[] = {
    GULLY_RANGE(SteepestSettings, climb, "climb", REAL, 0, 1,
                "steepest: share of a climb that a droplet fills")};
static const GullySchema steepest_schema = {"steepest", steepest_fields,
                                            GULLY_COUNT(steepest_fields)};

static const GullyRule rules[] = {
    {.name = "steepest",
     .summary = "straight downhill, with no momentum",
     .brushed = true,
     .step = {[GULLY_ISA_SCALAR] = steepest_step},
     .shared_settings = "capacity erosion",
     .own_settings = {&steepest_schema, &steepest_defaults, sizeof steepest_defaults}},
};

GULLY_PLUGIN_WITH_PROCESSES(&diffusion, 1, rules, GULLY_COUNT(rules), kernels,
                            GULLY_COUNT(kernels));
