#include "tests/kernels/trial.h"
#include <stdio.h>

GullyDropletSettings droplets_of(const char *rule, const char *kernel, double rain) {
    GullyDropletSettings settings = gully_droplet_defaults();
    snprintf(settings.rule, sizeof settings.rule, "%s", rule);
    snprintf(settings.kernel, sizeof settings.kernel, "%s", kernel);
    settings.rain = rain;
    return settings;
}

Trial judge_trial(const GullyTerrain *before, GullyTerrain *after, GullyLedger ledger) {
    const GullySurface *surface = before->surface;
    const Trial trial = {after, gully_terrain_add_layer(after, "change", NULL), ledger,
                         gully_hash(after->heights, surface->vertex_count)};
    double gained = 0;
    int broken = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        trial.change[v] = after->heights[v] - before->heights[v];
        broken += !isfinite(after->heights[v]) != !isfinite(before->heights[v]);
        if (!isnan(trial.change[v])) gained += trial.change[v] * gully_surface_area(surface, v);
    }
    cr_assert_eq(broken, 0, "voids came or went");
    cr_assert_leq(fabs(ledger.eroded - ledger.deposited - ledger.carried), 1e-3 * ledger.eroded,
                  "eroded %g, deposited %g, carried %g", ledger.eroded, ledger.deposited,
                  ledger.carried);
    cr_assert_leq(fabs(gained + ledger.carried), 1e-3 * ledger.eroded,
                  "%s level %d: carried %g, but the ground lost %g",
                  gully_shape_names[surface->shape], surface->level, ledger.carried, -gained);
    return trial;
}

Trial try_droplets(const GullyTerrain *terrain, GullyDropletSettings settings, GullyRun run) {
    GullyError error;
    GullyLedger ledger = {0};
    GullyTerrain *copy = gully_terrain_clone(terrain, NULL);
    cr_assert(gully_erode_droplets(copy, &settings, NULL, &run, &ledger, &error), "%s",
              error.message);
    return judge_trial(terrain, copy, ledger);
}

void assert_alike(const Trial *a, const Trial *b, const char *what) {
    const GullySurface *surface = a->terrain->surface;
    gully_smooth(surface, a->change, 2, NULL);
    gully_smooth(surface, b->change, 2, NULL);
    const GullyAgreement found = gully_agreement(surface, a->change, b->change);
    const char *shape = gully_shape_names[surface->shape];
    cr_log_info("%s on %s: correlation %.3f, size %.3f", what, shape, found.correlation,
                found.rms_a / found.rms_b);
    cr_expect_geq(found.correlation, 0.9, "%s on %s: correlation %g", what, shape,
                  found.correlation);
    cr_expect_leq(fabs(found.rms_a / found.rms_b - 1), 0.15, "%s on %s: size %g", what, shape,
                  found.rms_a / found.rms_b);
}
