#include "bench/checks.h"
#include "bench/ground.h"
#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Shares of the eroded volume, or of the range of heights. */
static const double volume_tolerance = 0.001, range_slack = 0.01, spike_limit = 0.1;
static const double least_correlation = 0.9, size_tolerance = 0.15;
enum { HEAVY_RAIN = 50, SMOOTHING_PASSES = 2, HILLS_SEED = 7 };

/* ---- Judging one erosion ---- */

/* Each height is a float, so a tiny erosion is allowed the rounding of the heights it touched. */
static double volume_gap(const GullySummary *before, const GullySummary *after,
                         const GullySurface *surface, const GullyLedger *ledger) {
    const double books = ledger->eroded - ledger->deposited - ledger->carried;
    const double ground = after->integral - before->integral - ledger->uplifted + ledger->carried;
    const double rounding = (double)FLT_EPSILON * fmax(fabs(before->min), fabs(before->max)) *
                            pow(surface->spacing, 2) * sqrt(25.0 * (double)ledger->steps);
    const double gap = fmax(fabs(books), fabs(ground));
    if (!isfinite(books + ground)) return HUGE_VAL;
    return gap > 0 ? gap / fmax(ledger->eroded, rounding / volume_tolerance) : 0;
}

static double overshoot(const GullySummary *before, const GullySummary *after) {
    if (after->voids != before->voids) return HUGE_VAL;
    const double beyond = fmax(before->min - after->min, after->max - before->max);
    return beyond > 0 ? beyond / (before->max - before->min) : 0;
}

bool bench_validate_erosion(const GullySummary *before, const GullyTerrain *after,
                            const GullyLedger *ledger, GullyError *error) {
    const GullySummary now = gully_summarise(after->surface, after->heights);
    const double beyond = overshoot(before, &now);
    const double gap = volume_gap(before, &now, after->surface, ledger);
    if (!isfinite(beyond)) return GULLY_FAIL(error, GULLY_BAD_DATA, "some heights are not finite");
    if (beyond > range_slack)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "heights left the input's range by %.3g%%",
                          100 * beyond);
    return gap <= volume_tolerance ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "%.3g%% of the eroded volume is unaccounted for",
                      100 * gap);
}

/* The most that a vertex stands above, or lies below, all its neighbours. A rim may stand: it keeps
 * its height. */
static double tallest_spike(const GullyTerrain *terrain) {
    float tallest = 0;
    for (uint32_t vertex = 0; vertex < terrain->surface->vertex_count; vertex++) {
        uint32_t around[GULLY_MAX_NEIGHBOURS];
        const int32_t count = gully_surface_neighbours(terrain->surface, vertex, around);
        float low = INFINITY, high = -INFINITY;
        for (int32_t k = 0; k < count; k++) {
            low = fminf(low, terrain->heights[around[k]]);
            high = fmaxf(high, terrain->heights[around[k]]);
        }
        const float height = terrain->heights[vertex];
        if (count) tallest = fmaxf(tallest, low - height);
        if (count && !gully_surface_on_rim(terrain->surface, vertex))
            tallest = fmaxf(tallest, height - high);
    }
    return (double)tallest;
}

/* ---- Eroding the hills ---- */

typedef struct Erosion {
    GullyTerrain *terrain;
    float *change;
    GullySummary before, after;
    double spike_before;
    GullyLedger ledger;
    uint64_t hash;
} Erosion;

/* Start from zeros, and always destroy the terrain. */
static bool erode_hills(const BenchSubject *subject, bool turned, Erosion *erosion,
                        GullyError *error) {
    const BenchGround ground = {.shape = subject->shape, .level = subject->level};
    GullyTerrain *terrain = erosion->terrain =
        gully_terrain_create(bench_surface(&ground, &subject->run, error), error);
    if (!terrain || !bench_raise_hills(terrain, HILLS_SEED, turned, &subject->run, error) ||
        !(erosion->change = gully_terrain_add_layer(terrain, "change", error)))
        return false;
    const uint32_t count = terrain->surface->vertex_count;
    memcpy(erosion->change, terrain->heights, count * sizeof(float));
    erosion->before = gully_summarise(terrain->surface, terrain->heights);
    if (subject->settings.rain >= HEAVY_RAIN) erosion->spike_before = tallest_spike(terrain);
    if (!gully_erode_droplets(terrain, &subject->settings, subject->registry, &subject->run,
                              &erosion->ledger, error))
        return false;
    for (uint32_t k = 0; k < count; k++)
        erosion->change[k] = terrain->heights[k] - erosion->change[k];
    erosion->after = gully_summarise(terrain->surface, terrain->heights);
    erosion->hash = gully_hash(terrain->heights, count);
    return true;
}

GULLY_PRINTF(3, 4)
static void conclude(BenchFinding *finding, bool passed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->detail, sizeof finding->detail, format, arguments);
    va_end(arguments);
    finding->passed = passed;
}

bool bench_check_volume(const BenchSubject *subject, BenchFinding *finding, GullyError *error) {
    Erosion erosion = {0};
    const bool ok = erode_hills(subject, false, &erosion, error);
    if (ok) {
        const double gap =
            volume_gap(&erosion.before, &erosion.after, erosion.terrain->surface, &erosion.ledger);
        *finding = (BenchFinding){.value = gap};
        if (!(erosion.ledger.eroded > 0) && gap == 0)
            conclude(finding, false, "nothing eroded");
        else
            conclude(finding, gap <= volume_tolerance,
                     "%.4f%% of the eroded volume is unaccounted for (limit %g%%)", 100 * gap,
                     100 * volume_tolerance);
    }
    gully_terrain_destroy(erosion.terrain);
    return ok;
}

bool bench_check_stability(const BenchSubject *subject, BenchFinding *finding, GullyError *error) {
    BenchSubject storm = *subject;
    storm.settings.rain = HEAVY_RAIN;
    storm.settings.droplets = 0;
    Erosion erosion = {0};
    const bool ok = erode_hills(&storm, false, &erosion, error);
    if (ok) {
        const double range = erosion.before.max - erosion.before.min;
        const double beyond = overshoot(&erosion.before, &erosion.after);
        const double spike = tallest_spike(erosion.terrain) / range;
        const double limit = fmax(spike_limit, erosion.spike_before / range);
        *finding = (BenchFinding){.value = beyond, .reference = spike};
        conclude(finding, beyond <= range_slack && spike <= limit,
                 "heights leave their range by %.1f%% (limit %g%%); tallest spike %.1f%% (%.0f%%)",
                 100 * beyond, 100 * range_slack, 100 * spike, 100 * limit);
    }
    gully_terrain_destroy(erosion.terrain);
    return ok;
}

static void judge_seams(const Erosion *first, Erosion *other_rain, const Erosion *turned,
                        BenchFinding *finding) {
    const GullySurface *surface = first->terrain->surface;
    const double ceiling = gully_agreement(surface, first->change, other_rain->change).correlation;
    float *seen_turned = other_rain->change; /* which has served its purpose */
    for (uint32_t k = 0; k < surface->vertex_count; k++)
        seen_turned[k] = gully_surface_sample(surface, first->change,
                                              bench_turn(gully_surface_position(surface, k)));
    const double found = gully_agreement(surface, seen_turned, turned->change).correlation;
    const double least = fmax(least_correlation, 1 - 2 * (1 - ceiling));
    *finding = (BenchFinding){.value = found, .reference = ceiling};
    conclude(finding, found >= least,
             "a turned planet correlates %.4f (least %.4f); other rain alone gives %.4f", found,
             least, ceiling);
}

bool bench_check_seams(const BenchSubject *subject, BenchFinding *finding, GullyError *error) {
    if (subject->shape == GULLY_PLANE || subject->shape == GULLY_TIN)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "a flat surface has no seams");
    BenchSubject other = *subject;
    other.settings.seed++;
    Erosion first = {0}, other_rain = {0}, turned = {0};
    const bool ok = erode_hills(subject, false, &first, error) &&
                    erode_hills(&other, false, &other_rain, error) &&
                    erode_hills(&other, true, &turned, error);
    if (ok) judge_seams(&first, &other_rain, &turned, finding);
    gully_terrain_destroy(first.terrain);
    gully_terrain_destroy(other_rain.terrain);
    gully_terrain_destroy(turned.terrain);
    return ok;
}

static bool hash_on(BenchSubject subject, int32_t threads, GullyIsa isa, uint64_t *hash,
                    GullyError *error) {
    subject.run.threads = threads;
    subject.run.isa = isa;
    Erosion erosion = {0};
    const bool ok = erode_hills(&subject, false, &erosion, error);
    *hash = erosion.hash;
    gully_terrain_destroy(erosion.terrain);
    return ok;
}

static const GullyKernel *kernel_of(const BenchSubject *subject, GullyError *error) {
    const char *usual = bench_is_mesh(subject->shape) ? "mesh" : "simd-openmp";
    return gully_kernel_find(subject->registry,
                             *subject->settings.kernel ? subject->settings.kernel : usual, error);
}

bool bench_check_repeatability(const BenchSubject *subject, BenchFinding *finding,
                               GullyError *error) {
    const GullyKernel *kernel = kernel_of(subject, error);
    uint64_t first = 0, again = 0;
    if (!kernel || !hash_on(*subject, 1, GULLY_ISA_BEST, &first, error)) return false;
    *finding = (BenchFinding){0};
    /* The first turn repeats that run. The rest go through the instruction sets, on 2 to 4 threads.
     */
    for (GullyIsa isa = GULLY_ISA_BEST; isa < GULLY_ISA_COUNT; isa++) {
        const int32_t threads = kernel->threaded && isa ? 2 + (int32_t)isa % 3 : 1;
        if (!gully_isa_supported(isa) || (isa && !kernel->vectorised && !kernel->threaded))
            continue;
        if (!hash_on(*subject, threads, isa, &again, error)) return false;
        finding->value++;
        if (again == first) continue;
        if (isa)
            conclude(finding, false, "other bits with %s on %d threads", gully_isa_names[isa],
                     threads);
        else
            conclude(finding, false, "the same run twice gives other bits");
        return true;
    }
    conclude(finding, true, "the same bits in %.0f runs", finding->value + 1);
    return true;
}

static bool judge_likeness(Erosion *own, Erosion *reference, const char *name,
                           BenchFinding *finding, GullyError *error) {
    const GullySurface *surface = own->terrain->surface;
    if (!gully_smooth(surface, own->change, SMOOTHING_PASSES, error) ||
        !gully_smooth(surface, reference->change, SMOOTHING_PASSES, error))
        return false;
    const GullyAgreement agreement = gully_agreement(surface, own->change, reference->change);
    const double size = agreement.rms_a / agreement.rms_b;
    *finding = (BenchFinding){.value = agreement.correlation, .reference = size};
    conclude(finding,
             agreement.correlation >= least_correlation && fabs(size - 1) <= size_tolerance,
             "its changes correlate %.3f with %s's (least %g), at %.0f%% of their size (%.0f%% to "
             "%.0f%%)",
             agreement.correlation, name, least_correlation, 100 * size, 100 * (1 - size_tolerance),
             100 * (1 + size_tolerance));
    return true;
}

/* Steps are what a benchmark counts, so a kernel must not gain by its count of them either. */
static void judge_counts(const GullyLedger *own, const GullyLedger *reference, double tolerance,
                         const char *name, BenchFinding *finding) {
    const double steps = (double)own->steps / (double)reference->steps;
    const double droplets = (double)own->droplets / (double)reference->droplets;
    if (finding->passed && (fabs(steps - 1) > tolerance || fabs(droplets - 1) > tolerance))
        conclude(finding, false, "it counts %.0f%% of %s's droplets and %.0f%% of its steps",
                 100 * droplets, name, 100 * steps);
}

bool bench_check_agreement(const BenchSubject *subject, BenchFinding *finding, GullyError *error) {
    const GullyKernel *kernel = kernel_of(subject, error);
    const char *name = bench_is_mesh(subject->shape) ? "mesh" : "scalar";
    BenchSubject plain = *subject;
    snprintf(plain.settings.kernel, sizeof plain.settings.kernel, "%s", name);
    Erosion own = {0}, reference = {0};
    bool ok = kernel && erode_hills(subject, false, &own, error) &&
              erode_hills(&plain, false, &reference, error);
    if (ok && kernel->exact) {
        *finding = (BenchFinding){.value = own.hash == reference.hash, .reference = 1};
        conclude(finding, own.hash == reference.hash,
                 "hash %016" PRIx64 ", and %s's is %016" PRIx64, own.hash, name, reference.hash);
    } else if (ok) {
        ok = judge_likeness(&own, &reference, name, finding, error);
    }
    if (ok)
        judge_counts(&own.ledger, &reference.ledger, kernel->exact ? 0 : size_tolerance, name,
                     finding);
    gully_terrain_destroy(own.terrain);
    gully_terrain_destroy(reference.terrain);
    return ok;
}
