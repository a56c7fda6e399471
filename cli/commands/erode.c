#include "cli/erosion.h"
#include "cli/input.h"
#include "cli/recipe.h"
#include "io/geojson.h"
#include "io/path.h"
#include <gully/world_io.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct Map {
    const char *option, *layer;
    GullyMapKind kind;
    const char *help;
} Map;

static const Map maps[] = {
    {"rain-map", GULLY_LAYER_RAIN, GULLY_MAP_AMOUNT, "a picture of the rain: white is wettest"},
    {"hardness-map", GULLY_LAYER_HARDNESS, GULLY_MAP_SHARE,
     "a picture in which white is too hard to erode"},
    {"protect-map", GULLY_LAYER_PROTECT, GULLY_MAP_SHARE,
     "a picture in which white keeps its height"},
    {"guide-map", GULLY_LAYER_GUIDE, GULLY_MAP_SHARE,
     "a picture with white lines where rivers should run"},
};

typedef struct Request {
    GullyRecipe recipe;
    GullyImport import;
    CliOutput output;
} Request;

static void declare_options(Cli *cli, Request *request) {
    cli_option(cli, "recipe", "FILE", "take the settings from a recipe; options override it");
    cli_recipe_options(cli);
    for (size_t k = 0; k < GULLY_COUNT(maps); k++)
        cli_option(cli, maps[k].option, "FILE", maps[k].help);
    cli_option(cli, "climate", NULL, "let the recipe's climate say where it rains");
    cli_option(cli, "rivers", "FILE", "also write the result's rivers, as GeoJSON");
    cli_erosion_options(cli, &request->recipe.erosion, &request->recipe.droplets);
    cli_rename(cli, "tile", "droplet-tile");
    cli_input_options(cli, &request->import);
    cli_write_options(cli, &request->output);
    cli_run_options(cli);
}

static bool refuse_ignored_maps(const Cli *cli, const GullyRecipe *recipe, GullyError *error) {
    const GullyProcessType *process = gully_process_at(recipe->registry, recipe->erosion.process);
    const char *ignored =
        cli_given(cli, "climate") && !gully_process_obeys(process, GULLY_LAYER_RAIN) ? "climate"
                                                                                     : NULL;
    for (const Map *map = maps; map < maps + GULLY_COUNT(maps); map++)
        if (cli_given(cli, map->option) && !gully_process_obeys(process, map->layer))
            ignored = map->option;
    return !ignored || GULLY_FAIL(error, GULLY_INVALID, "the process %s would ignore --%s",
                                  process->name, ignored);
}

static bool parse_request(Cli *cli, Request *request, GullyError *error) {
    GullyRecipe *recipe = &request->recipe;
    *recipe = gully_recipe_defaults();
    request->import = gully_import_defaults();
    request->import.terraces = GULLY_TERRACES_SMOOTH;
    cli_plugin_option(cli);
    recipe->registry = cli_registry(cli);
    declare_options(cli, request);
    if (!cli_parse(cli, 1, 1, error) ||
        !cli_load_recipe(cli, cli_value(cli, "recipe"), recipe, error) ||
        !cli_refuse_ignored(cli, &recipe->erosion, &recipe->droplets, error) ||
        !refuse_ignored_maps(cli, recipe, error))
        return false;
    request->output.hydrology = recipe->erosion.hydrology;
    request->output.extras.palette = recipe->colours;
    const char *layer = request->output.raster.layer, *rivers = cli_value(cli, "rivers");
    if (strcmp(layer, GULLY_LAYER_EROSION) == 0 || strcmp(layer, GULLY_LAYER_DEPOSITION) == 0)
        recipe->erosion.record = true;
    request->output.records = recipe->erosion.record;
    if (cli_given(cli, "climate") && cli_given(cli, "rain-map"))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--climate and --rain-map both set the rain; give one");
    if (rivers && !gully_has_extension(rivers, ".geojson"))
        return GULLY_FAIL(error, GULLY_INVALID, "--rivers needs a .geojson file, not %s", rivers);
    return (!rivers || gully_files_claim(cli_files(cli), rivers, GULLY_CLAIM_CHOSEN, error)) &&
           cli_check_output(cli, &request->output, error);
}

static bool add_climate(Cli *cli, GullyClimateSettings climate, GullyTerrain *terrain,
                        GullyError *error) {
    gully_climate_locate(terrain, &climate);
    return gully_add_climate(terrain, &climate, cli_run(cli), error);
}

static bool read_maps(Cli *cli, GullyClimateSettings climate, GullyTerrain *terrain,
                      GullyError *error) {
    for (const Map *map = maps; map < maps + GULLY_COUNT(maps); map++) {
        const char *path = cli_value(cli, map->option);
        if (path &&
            !gully_terrain_read_layer(terrain, map->layer, path, map->kind, cli_run(cli), error))
            return false;
    }
    return !cli_given(cli, "climate") || add_climate(cli, climate, terrain, error);
}

static void describe(Cli *cli, const GullyRecipe *recipe, const GullyErosionPlan *plan,
                     const GullyLedger *ledger, double seconds, GullyDeviceTimes times) {
    cJSON *result = cli_result(cli);
    cJSON_AddStringToObject(result, "process", plan->process);
    cJSON_AddNumberToObject(result, "strength", recipe->erosion.strength);
    cli_add_seed(result, "seed", recipe->droplets.seed);
    if (plan->droplets.rule) {
        cJSON_AddStringToObject(result, "rule", plan->droplets.rule);
        cJSON_AddNumberToObject(result, "brush", plan->droplets.brush);
    }
    cJSON_AddStringToObject(result, "kernel", plan->kernel);
    cJSON_AddStringToObject(result, "isa", gully_isa_names[plan->isa]);
    cJSON_AddNumberToObject(result, "threads", plan->threads);
    cJSON_AddNumberToObject(result, "droplets", (double)ledger->droplets);
    cJSON_AddNumberToObject(result, "steps", (double)ledger->steps);
    cJSON_AddNumberToObject(result, "seconds", seconds);
    if (plan->droplets.device) {
        cJSON_AddStringToObject(result, "device", plan->droplets.device->name);
        cJSON_AddNumberToObject(result, "compile_s", times.compile);
        cJSON_AddNumberToObject(result, "transfer_s", times.transfer);
        seconds -= times.compile + times.transfer;
    }
    if (ledger->steps > 0 && seconds > 0)
        cJSON_AddNumberToObject(result, "steps_per_s", (double)ledger->steps / seconds);
    cJSON_AddNumberToObject(result, "eroded_m3", ledger->eroded);
    cJSON_AddNumberToObject(result, "deposited_m3", ledger->deposited);
    cJSON_AddNumberToObject(result, "carried_m3", ledger->carried);
    cJSON_AddNumberToObject(result, "uplifted_m3", ledger->uplifted);
    cJSON_AddStringToObject(result, "output", cli_output(cli));
}

static bool erode_terrain(Cli *cli, Request *request, GullyTerrain *terrain, GullyError *error) {
    GullyRecipe *recipe = &request->recipe;
    const GullyRegistry *registry = cli_registry(cli);
    const GullyRun *run = cli_run(cli);
    GullyErosionPlan plan;
    if (!gully_erosion_plan(terrain->surface, &recipe->erosion, &recipe->droplets, registry, run,
                            &plan, error))
        return false;
    const int32_t dropped = recipe->erosion.strength > 0 ? gully_terrain_drop_derived(terrain) : 0;
    if (dropped)
        cli_note(cli,
                 "%d layers of its world would not fit the new heights, and are left out; gully "
                 "world makes them again",
                 dropped);
    if (!read_maps(cli, recipe->world.climate, terrain, error) ||
        !cli_plan_output(cli, terrain, &request->output, error))
        return false;
    if (gully_terrain_sea_share(terrain) == 1)
        cli_note(cli, "all of this terrain is under the sea; see --sea-level");

    GullyDeviceTimes times = {0};
    GullyRun timed = *run;
    timed.device_times = &times;
    const double start = gully_seconds();
    GullyErosion *erosion =
        gully_erosion_open(terrain, &recipe->erosion, &recipe->droplets, registry, &timed, error);
    const bool eroded = erosion && gully_erosion_step(erosion, 1, error);
    const double seconds = gully_seconds() - start;
    const GullyLedger ledger = eroded ? gully_erosion_ledger(erosion) : (GullyLedger){0};
    char remark[GULLY_PATH_SIZE];
    if (eroded && gully_erosion_remark(erosion, remark, sizeof remark)) cli_note(cli, "%s", remark);
    gully_erosion_close(erosion);
    if (!eroded) return false;
    if (plan.droplets.device && !plan.droplets.device->exact)
        cli_note(cli,
                 "%s does not round correctly, so the result may differ from the pool kernel's",
                 plan.droplets.device->name);
    if (recipe->erosion.strength > 0) gully_terrain_drop_derived(terrain);
    if (cli_given(cli, "climate") &&
        strcmp(request->output.raster.layer, GULLY_LAYER_TEMPERATURE) == 0 &&
        !add_climate(cli, recipe->world.climate, terrain, error))
        return false;

    const char *rivers = cli_value(cli, "rivers");
    if (!cli_write(cli, terrain, &request->output, error) ||
        (rivers && !gully_rivers_stage(cli_files(cli), rivers, terrain, &recipe->erosion.hydrology,
                                       run, error)))
        return false;
    cli_describe(cli, terrain);
    describe(cli, recipe, &plan, &ledger, seconds, times);
    return true;
}

static bool erode(Cli *cli, GullyError *error) {
#ifdef __GLIBC__
    /* Left to itself, the allocator keeps the coarse levels' arrays after they are freed. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
    Request *request = gully_allocate(1, sizeof *request, error);
    GullyTerrain *terrain = request && parse_request(cli, request, error)
                                ? cli_read(cli, cli_operand(cli, 0), &request->import, error)
                                : NULL;
    const bool ok = terrain && erode_terrain(cli, request, terrain, error);
    gully_terrain_destroy(terrain);
    gully_free(request);
    return ok;
}

const CliCommand cli_erode_command = {"erode", "IN -o OUT",
                                      "Erode a terrain\n"
                                      "With no other option it cuts branching valleys that drain "
                                      "to the sea; --strength says how far.\n"
                                      "--process droplets, rivers or talus runs one process alone.",
                                      erode};
