#include "viewer/ui/panel.h"
#include "viewer/ui/widgets.h"
#include <stdio.h>
#include <string.h>

enum { MAX_CHOICES = 64 };

/* `name` is one of `names`; the first stands for an empty one if `first_is_empty`. */
static bool choose_name(const char *label, char name[GULLY_NAME_SIZE], const char *const *names,
                        bool first_is_empty) {
    int32_t index = 0;
    for (int32_t k = 0; names[k]; k++)
        if (strcmp(names[k], name) == 0) index = k;
    if (!ui_choice(label, &index, names)) return false;
    snprintf(name, GULLY_NAME_SIZE, "%s", index == 0 && first_is_empty ? "" : names[index]);
    return true;
}

static bool show_rule_and_kernel(GullyDropletSettings *droplets, const GullyRegistry *registry) {
    const char *rules[MAX_CHOICES + 1] = {0}, *kernels[MAX_CHOICES + 2] = {"(the fastest)"};
    for (size_t k = 0; k < MAX_CHOICES; k++) {
        const GullyRule *rule = gully_rule_at(registry, k);
        const GullyKernel *kernel = gully_kernel_at(registry, k);
        rules[k] = rule ? rule->name : NULL;
        kernels[k + 1] = kernel ? kernel->name : NULL;
    }
    const bool changed = choose_name("rule", droplets->rule, rules, false);
    return choose_name("kernel", droplets->kernel, kernels, true) || changed;
}

static bool show_run(GullyRun *run) {
    int32_t threads = gully_run_threads(run);
    const int32_t most = gully_maxi(gully_usable_cores(), threads);
    const bool changed = ui_slider_int("threads", &threads, 1, most, false, "%d");
    if (changed) run->threads = threads;

    const char *names[GULLY_ISA_COUNT + 1] = {0};
    GullyIsa isas[GULLY_ISA_COUNT];
    int32_t count = 0, index = 0;
    for (GullyIsa isa = GULLY_ISA_BEST; isa < GULLY_ISA_COUNT; isa++) {
        if (!gully_isa_supported(isa)) continue;
        if (isa == run->isa) index = count;
        names[count] = gully_isa_names[isa];
        isas[count++] = isa;
    }
    if (!ui_choice("isa", &index, names)) return changed;
    run->isa = isas[index];
    return true;
}

static void show_plan(const App *app) {
    if (!app->viewer.terrain) return;
    GullyDropletPlan plan;
    GullyError error;
    if (gully_droplet_plan(app->viewer.terrain->surface, &app->viewer.recipe->droplets,
                           app->planet.engine.config.registry, &app->viewer.run, &plan, &error))
        ui_dim_text("%s, %s, %d thread%s", plan.kernel, gully_isa_names[plan.isa], plan.threads,
                    plan.threads == 1 ? "" : "s");
    else
        ui_dim_text("%s", error.message);
}

static void show_ledger(const GullyLedger *ledger) {
    ui_value("droplets", "%llu", (unsigned long long)ledger->droplets);
    ui_value("eroded", "%.4g m³", ledger->eroded);
    ui_value("deposited", "%.4g m³", ledger->deposited);
    ui_value("carried off", "%.4g m³", ledger->carried);
}

void page_erosion(App *app) {
    Planet *planet = &app->planet;
    GullyRecipe *recipe = app->viewer.recipe;
    const GullyRecipe *defaults = &app->panel->defaults;
    ui_fields(&gully_erosion_schema, &recipe->erosion, &defaults->erosion, "process strength");
    bool changed = show_rule_and_kernel(&recipe->droplets, planet->engine.config.registry);
    changed |= show_run(&app->viewer.run);
    show_plan(app);
    if (ui_section("Droplets", true))
        changed |= ui_fields(&gully_droplet_schema, &recipe->droplets, &defaults->droplets,
                             "-rule kernel");
    if (changed) planet_renew_rain(planet);

    if (ui_section("Rivers and talus", false)) {
        ui_fields(&gully_erosion_schema, &recipe->erosion, &defaults->erosion, "-process strength");
        if (ui_fields(&gully_hydrology_schema, &recipe->erosion.hydrology,
                      &defaults->erosion.hydrology, NULL))
            planet_request(planet, JOB_REFRESH);
    }
    if (ui_section("Ledger", false)) show_ledger(&planet->engine.ledger);
}
