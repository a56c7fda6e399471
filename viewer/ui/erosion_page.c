#include "viewer/ui/panel.h"
#include "viewer/ui/widgets.h"
#include <gully/kernel.h>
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

/* Live rain runs the same kernel, so a process that runs a rule offers those of droplets. */
static bool show_rule_and_kernel(GullyRecipe *recipe, const GullyProcessType *process) {
    const char *rules[MAX_CHOICES + 1] = {0}, *kernels[MAX_CHOICES + 2] = {"(the fastest)"};
    if (process->runs_rule) process = gully_process_at(recipe->registry, GULLY_PROCESS_DROPLETS);
    for (size_t k = 0; k < MAX_CHOICES; k++) {
        const GullyRule *rule = gully_rule_at(recipe->registry, k);
        const GullyKernel *kernel = gully_process_kernel_at(recipe->registry, process, k);
        rules[k] = rule ? rule->name : NULL;
        kernels[k + 1] = kernel ? kernel->name : NULL;
    }
    const bool changed = choose_name("rule", recipe->droplets.rule, rules, false);
    return choose_name("kernel", recipe->droplets.kernel, kernels, true) || changed;
}

/* The settings in the recipe's tables that the process takes or, without one, the rule. */
static bool show_settings(App *app, const GullyProcessType *process, const GullyRule *rule) {
    GullyRecipe *recipe = app->viewer.recipe, *defaults = &app->panel->defaults;
    gully_erosion_extend(recipe->registry, &defaults->erosion, &defaults->droplets);
    bool changed = false;
    GullyErosionTable table;
    for (size_t k = 0; (table = gully_erosion_table(recipe->registry, k)).schema; k++)
        for (size_t f = 0; table.in_droplets == !process && f < table.schema->count; f++) {
            const char *name = table.schema->fields[f].name;
            const bool shown_above = !strcmp(name, "process") || !strcmp(name, "strength") ||
                                     !strcmp(name, "rule") || !strcmp(name, "kernel");
            if (!shown_above && table.schema != &gully_hydrology_schema &&
                (process ? gully_process_takes(recipe->registry, process, name)
                         : gully_rule_takes(rule, name)))
                changed |= ui_fields(
                    table.schema, gully_erosion_values(table, &recipe->erosion, &recipe->droplets),
                    gully_erosion_values(table, &defaults->erosion, &defaults->droplets), name);
        }
    return changed;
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

static bool show_device(const GullyRecipe *recipe, GullyRun *run) {
    const GullyKernel *kernel = gully_kernel_find(recipe->registry, recipe->droplets.kernel, NULL);
    if (!kernel || !kernel->on_device) return false;
    const char *names[MAX_CHOICES + 2] = {"(the fastest)"};
    const GullyDevice *device;
    for (int32_t k = 1; k <= MAX_CHOICES && (device = gully_device_find(k, NULL)); k++)
        names[k] = device->name;
    int32_t index = gully_clampi(run->device, 0, MAX_CHOICES);
    if (!names[index]) index = 0;
    if (!ui_choice("device", &index, names)) return false;
    run->device = index;
    return true;
}

static void show_plan(const App *app) {
    if (!app->viewer.terrain) return;
    const GullyRecipe *recipe = app->viewer.recipe;
    GullyErosionPlan plan;
    GullyError error;
    if (!gully_erosion_plan(app->viewer.terrain->surface, &recipe->erosion, &recipe->droplets,
                            recipe->registry, &app->viewer.run, &plan, &error))
        ui_dim_text("%s", error.message);
    else if (plan.droplets.device)
        ui_dim_text("%s, on %s%s", plan.droplets.kernel, plan.droplets.device->name,
                    plan.droplets.device->exact ? "" : ", which does not round as the CPU does");
    else
        ui_dim_text("%s, %s, %d thread%s", plan.kernel, gully_isa_names[plan.isa], plan.threads,
                    plan.threads == 1 ? "" : "s");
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
    ui_fields(gully_erosion_table(recipe->registry, 0).schema, &recipe->erosion, &defaults->erosion,
              "process strength");
    const GullyProcessType *process = gully_process_at(recipe->registry, recipe->erosion.process);
    bool changed = show_rule_and_kernel(recipe, process);
    changed |= show_run(&app->viewer.run);
    changed |= show_device(recipe, &app->viewer.run);
    show_plan(app);
    if (ui_section("Process", true)) show_settings(app, process, NULL);
    const GullyRule *rule = gully_rule_find(recipe->registry, recipe->droplets.rule, NULL);
    if (rule && ui_section("Droplets", true)) changed |= show_settings(app, NULL, rule);
    if (changed) planet_renew_rain(planet);

    if (ui_section("Rivers and lakes", false) &&
        ui_fields(&gully_hydrology_schema, &recipe->erosion.hydrology, &defaults->erosion.hydrology,
                  NULL))
        planet_request(planet, JOB_REFRESH);
    if (ui_section("Ledger", false)) show_ledger(&planet->engine.ledger);
}
