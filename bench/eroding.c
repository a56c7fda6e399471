#include "bench/eroding.h"
#include "bench/checks.h"
#include "bench/ground.h"
#include "bench/plugins.h"
#include <stdio.h>
#include <string.h>

void bench_eroding_defaults(void *state) {
    *(BenchEroding *)state =
        (BenchEroding){.ground = bench_ground_defaults(), .droplets = gully_droplet_defaults()};
}

bool bench_eroding_check(void *state, BenchTrial *trial, GullyError *error) {
    const double chart_bytes = 12, mesh_bytes = 110; /* a vertex, with the copy of the heights */
    BenchEroding *eroding = state;
    GullyDropletSettings *droplets = &eroding->droplets;
    const bool on_mesh = bench_is_mesh(eroding->ground.shape);
    if (!*droplets->kernel)
        snprintf(droplets->kernel, sizeof droplets->kernel, on_mesh ? "mesh" : "simd-openmp");
    const GullyKernel *kernel = gully_kernel_find(bench_registry(trial), droplets->kernel, error);
    if (!kernel || !gully_rule_find(bench_registry(trial), droplets->rule, error)) return false;
    if (kernel->charts_only && on_mesh)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "%s needs charts, and a Delaunay mesh has none",
                          kernel->name);
    if (!kernel->threaded) bench_run(trial)->threads = 1;
    if (!kernel->vectorised) bench_run(trial)->isa = GULLY_ISA_SCALAR;
    if (kernel->exact) bench_same_hash_as(trial, "kernel", "scalar");
    return bench_ground_check(&eroding->ground, kernel->charts_only ? chart_bytes : mesh_bytes,
                              trial, error);
}

/* The tests vouch for the standard kernels. Any other must first match scalar on a small planet. */
static bool vet_kernel(const BenchEroding *eroding, BenchTrial *trial, GullyError *error) {
    if (bench_is_standard(eroding->droplets.kernel) || !bench_first_run(trial)) return true;
    BenchSubject subject = {eroding->droplets, bench_registry(trial), *bench_run(trial),
                            eroding->ground.shape, 6};
    subject.settings.rain = 1;
    subject.settings.droplets = 0;
    BenchFinding finding;
    return bench_check_agreement(&subject, &finding, error) &&
           (finding.passed || GULLY_FAIL(error, GULLY_BAD_DATA, "%s", finding.detail));
}

bool bench_eroding_prepare(void *state, BenchTrial *trial, GullyError *error) {
    BenchEroding *eroding = state;
    GullyDropletPlan plan;
    if (!vet_kernel(eroding, trial, error) ||
        !(eroding->terrain = bench_ground(&eroding->ground, trial, error)))
        return false;
    const GullySurface *surface = eroding->terrain->surface;
    if (!gully_droplet_plan(surface, &eroding->droplets, bench_registry(trial), bench_run(trial),
                            &plan, error) ||
        !(eroding->pristine = gully_allocate(surface->vertex_count, sizeof(float), error)))
        return false;
    memcpy(eroding->pristine, eroding->terrain->heights, surface->vertex_count * sizeof(float));
    bench_spare_memory(trial, (double)surface->vertex_count * sizeof(float));
    eroding->before = gully_summarise(surface, eroding->pristine);
    bench_number(trial, "brush_used", plan.brush);
    return true;
}

void bench_eroding_release(void *state) {
    BenchEroding *eroding = state;
    gully_terrain_destroy(eroding->terrain);
    gully_free(eroding->pristine);
}

void bench_eroding_restore(BenchEroding *eroding) {
    memcpy(eroding->terrain->heights, eroding->pristine,
           eroding->terrain->surface->vertex_count * sizeof(float));
}

bool bench_eroding_conclude(const BenchEroding *eroding, const GullyLedger *ledger,
                            BenchTrial *trial, GullyError *error) {
    const GullyTerrain *terrain = eroding->terrain;
    bench_hash(trial, gully_hash(terrain->heights, terrain->surface->vertex_count));
    bench_number(trial, "droplets_fallen", (double)ledger->droplets);
    bench_number(trial, "steps", (double)ledger->steps);
    bench_number(trial, "steps_per_droplet", (double)ledger->steps / (double)ledger->droplets);
    bench_number(trial, "eroded_m3", ledger->eroded);
    return bench_validate_erosion(&eroding->before, terrain, ledger, error);
}
