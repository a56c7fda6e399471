/* From settings to a job that a kernel can run. */
#include "kernels/droplets/job.h"
#include "kernels/droplets/live.h"
#include "kernels/droplets/reach.h"
#include "kernels/registry.h"
#include "kernels/settings.h"
#include <assert.h>

double gully_cell_length(const GullySurface *surface) {
    return surface->shape == GULLY_PLANE ? fmin(surface->cell_x, surface->cell_y)
                                         : surface->spacing;
}

/* Droplets that pass one spot within a round do not see each other's cuts. More capacity, a longer
 * life and a smaller brush each deepen what they dig there together. */
double gully_job_round(const GullyJob *job) {
    const GullyDropletSettings *settings = &job->physics.settings;
    const double usual =
        1.0 / 12; /* 1/8 leaves faint ripples across steep slopes, and 1/4 plain ones */
    if (!job->rule->brushed) return usual;
    return usual * fmin(1, 4 / fmax(settings->capacity, 1)) * fmin(1, 30.0 / settings->lifetime) *
           fmin(1, settings->brush / 3);
}

/* Radius 3 gives the binomial weights 1 4 6 4 1. */
double gully_job_spread(const GullyJob *job) {
    const double brush = job->physics.settings.brush;
    return job->rule->brushed ? brush * brush / 9 : 0;
}

static double fitted_brush(const GullySurface *surface, double brush) {
    const double side = surface->mesh ? sqrt(surface->vertex_count / 6.0)
                                      : gully_mini(surface->columns, surface->rows);
    return gully_clamp(side / 4, 1, brush);
}

static bool suits_device(const GullyKernel *kernel, const GullyRule *rule, const GullyRun *run,
                         GullyError *error) {
    if (!gully_is_standard(rule->name))
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "kernel '%s' runs only the built-in rules; 'pool' runs '%s' on the CPU",
                          kernel->name, rule->name);
    return gully_device_find(run ? run->device : 0, error);
}

static const GullyKernel *choose(const GullySurface *surface, const GullyDropletSettings *settings,
                                 const GullyRegistry *registry, const GullyRun *run, GullyJob *job,
                                 GullyError *error) {
    assert(surface && settings);
    const GullyDropletSettings defaults = gully_droplet_defaults();
    if (!gully_settings_complete(&gully_droplet_schema, settings, &defaults, error) ||
        !gully_run_check(run, error))
        return NULL;
    const GullyRule *rule = gully_rule_find(registry, settings->rule, error);
    const GullyKernel *kernel =
        rule ? gully_process_kernel(registry, gully_process_at(registry, GULLY_PROCESS_DROPLETS),
                                    settings->kernel, surface->shape, error)
             : NULL;
    if (!kernel || (kernel->on_device && !suits_device(kernel, rule, run, error))) return NULL;
    GullyPhysics *physics = &job->physics;
    physics->settings = *settings;
    physics->own_offset =
        offsetof(GullyDropletSettings, own.words) + gully_rule_offset(registry, rule);
    gully_erosion_extend(registry, NULL, &physics->settings);
    if (!gully_settings_complete(rule->own_settings.schema, gully_rule_settings(physics),
                                 rule->own_settings.defaults, error))
        return NULL;
    if (rule == &gully_rule_beyer && !gully_apply_reach(physics, gully_cell_length(surface), error))
        return NULL;
    physics->settings.brush = rule->brushed ? fitted_brush(surface, physics->settings.brush) : 1;
    job->registry = registry;
    job->seed = settings->seed;
    job->keep_coast = settings->keep_coast;
    job->rule = rule;
    job->run = run ? *run : (GullyRun){0};
    job->run.threads = kernel->threaded ? gully_run_threads(run) : 1;
    job->run.isa = kernel->vectorised ? gully_run_isa(run) : GULLY_ISA_SCALAR;
    job->step = rule->step[rule->step[job->run.isa] ? job->run.isa : GULLY_ISA_SCALAR];
    return kernel;
}

bool gully_droplet_plan(const GullySurface *surface, const GullyDropletSettings *settings,
                        const GullyRegistry *registry, const GullyRun *run, GullyDropletPlan *plan,
                        GullyError *error) {
    GullyJob job = {0};
    const GullyKernel *kernel = choose(surface, settings, registry, run, &job, error);
    if (!kernel) return false;
    *plan = (GullyDropletPlan){job.rule->name,
                               kernel->name,
                               job.run.isa,
                               job.run.threads,
                               job.physics.settings.brush,
                               gully_live_of(kernel, surface)->name,
                               kernel->on_device ? gully_device_find(job.run.device, error) : NULL};
    return true;
}

const GullyKernel *gully_job_prepare(GullyJob *job, GullyTerrain *terrain,
                                     const GullyDropletSettings *settings,
                                     const GullyRegistry *registry, const GullyRun *run,
                                     GullyError *error) {
    const GullySurface *surface = terrain->surface;
    const GullyKernel *kernel = choose(surface, settings, registry, run, job, error);
    if (!kernel) return NULL;
    const GullyLandRange land = gully_terrain_land(terrain, &job->run);
    /* Far beyond any planet, and short of where the square of a slope would overflow. */
    const float limit = 1e12F;
    if (land.lowest < -limit || land.highest > limit) {
        gully_set_error(error, GULLY_BAD_DATA, "heights from %g to %g m are past the limit of %g m",
                        (double)land.lowest, (double)land.highest, (double)limit);
        return NULL;
    }
    const float relief =
        settings->relief > 0 ? (float)settings->relief : land.highest - land.lowest;
    job->terrain = terrain;
    job->lowest = land.lowest;
    job->highest = land.highest;
    job->voids = land.voids;
    job->physics.relief = fmaxf(relief, 1e-9F);
    job->physics.span = (float)sqrt(surface->vertex_count);
    job->physics.radius = surface->radius > 0 ? fmaxf((float)surface->radius + land.lowest, 0) : 0;
    job->droplets = settings->droplets > 0
                        ? (uint64_t)settings->droplets
                        : (uint64_t)llround(settings->rain * surface->vertex_count);
    return kernel;
}

bool gully_erode_droplets(GullyTerrain *terrain, const GullyDropletSettings *settings,
                          const GullyRegistry *registry, const GullyRun *run, GullyLedger *ledger,
                          GullyError *error) {
    GullyJob job = {0};
    GullyLedger unwanted = {0};
    const GullyKernel *kernel = gully_job_prepare(&job, terrain, settings, registry, run, error);
    return kernel && gully_kernel_run(kernel, &job, ledger ? ledger : &unwanted, error);
}
