#include "cli/input.h"
#include "cli/recipe.h"
#include "io/path.h"
#include <gully/geojson.h>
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
    cli_options(cli, "Erosion", &gully_erosion_schema, &request->recipe.erosion);
    cli_options(cli, "Erosion", &gully_hydrology_schema, &request->recipe.erosion.hydrology);
    cli_options(cli, "Droplets", &gully_droplet_schema, &request->recipe.droplets);
    cli_input_options(cli, &request->import);
    cli_write_options(cli, &request->output);
    cli_run_options(cli);
    cli_plugin_option(cli);
}

static bool parse_request(Cli *cli, Request *request, GullyError *error) {
    GullyRecipe *recipe = &request->recipe;
    *recipe = gully_recipe_defaults();
    request->import = gully_import_defaults();
    request->import.terraces = GULLY_TERRACES_SMOOTH;
    declare_options(cli, request);
    if (!cli_parse(cli, 1, 1, error) ||
        !cli_load_recipe(cli, cli_value(cli, "recipe"), recipe, error))
        return false;
    request->output.hydrology = recipe->erosion.hydrology;
    request->output.extras.palette = recipe->colours;
    const char *layer = request->output.raster.layer, *rivers = cli_value(cli, "rivers");
    if (strcmp(layer, GULLY_LAYER_EROSION) == 0 || strcmp(layer, GULLY_LAYER_DEPOSITION) == 0)
        recipe->erosion.record = true;
    if (cli_given(cli, "climate") && cli_given(cli, "rain-map"))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--climate and --rain-map both set the rain; give one");
    if (cli_given(cli, "uplift") && recipe->erosion.process != GULLY_PROCESS_RIVERS)
        return GULLY_FAIL(error, GULLY_INVALID, "--uplift needs --process rivers");
    if (rivers && !gully_has_extension(rivers, ".geojson"))
        return GULLY_FAIL(error, GULLY_INVALID, "--rivers needs a .geojson file, not %s", rivers);
    return cli_check_output(cli, &request->output, error) &&
           (!rivers || gully_check_writable(rivers, error));
}

static bool read_maps(Cli *cli, GullyClimateSettings climate, GullyTerrain *terrain,
                      GullyError *error) {
    for (const Map *map = maps; map < maps + GULLY_COUNT(maps); map++) {
        const char *path = cli_value(cli, map->option);
        if (path &&
            !gully_terrain_read_layer(terrain, map->layer, path, map->kind, cli_run(cli), error))
            return false;
    }
    if (!cli_given(cli, "climate")) return true;
    gully_climate_locate(terrain, &climate);
    return gully_add_climate(terrain, &climate, cli_run(cli), error);
}

static bool settle_maturity(Cli *cli, GullyErosionSettings *settings, const GullyTerrain *terrain,
                            GullyError *error) {
    if (settings->process != GULLY_PROCESS_LANDSCAPE || !isnan(settings->maturity)) return true;
    if (!gully_maturity(terrain, cli_run(cli), &settings->maturity, error)) return false;
    if (settings->maturity > 0.5)
        cli_note(cli,
                 "this terrain has valleys of its own, which are kept; --maturity 0 cuts new ones");
    return true;
}

/* Says so if talus had nothing to do, or left some of it undone. */
static bool check_talus(Cli *cli, const GullyRecipe *recipe, const GullyTerrain *terrain,
                        const GullyLedger *ledger, GullyError *error) {
    const double slack = 1.01;
    double steepest;
    if (recipe->erosion.process != GULLY_PROCESS_TALUS) return true;
    if (!gully_steepest_slope(terrain, cli_run(cli), &steepest, error)) return false;
    const bool held = recipe->droplets.keep_coast ||
                      gully_terrain_layer(terrain, GULLY_LAYER_HARDNESS) ||
                      gully_terrain_layer(terrain, GULLY_LAYER_PROTECT);
    if (steepest > slack * recipe->erosion.repose)
        cli_note(cli, "slopes of up to %.3g degrees remain; more --steps settle them%s", steepest,
                 held ? ", unless the ground is hard, protected or a kept coast" : "");
    else if (ledger->eroded == 0)
        cli_note(cli, "nothing slumped: the steepest slope is %.3g degrees, and --repose is %g",
                 steepest, recipe->erosion.repose);
    return true;
}

static void describe(Cli *cli, const GullyRecipe *recipe, const GullyDropletPlan *plan,
                     const GullyLedger *ledger, double seconds) {
    const GullyProcess process = recipe->erosion.process;
    const bool droplets = process == GULLY_PROCESS_DROPLETS;
    cJSON *result = cli_result(cli);
    cJSON_AddStringToObject(result, "process", gully_process_names[process]);
    cJSON_AddNumberToObject(result, "strength", recipe->erosion.strength);
    cli_add_seed(result, "seed", recipe->droplets.seed);
    if (process == GULLY_PROCESS_LANDSCAPE)
        cJSON_AddNumberToObject(result, "maturity", recipe->erosion.maturity);
    if (droplets || process == GULLY_PROCESS_LANDSCAPE) {
        cJSON_AddStringToObject(result, "rule", plan->rule);
        cJSON_AddStringToObject(result, "kernel", plan->kernel);
        cJSON_AddNumberToObject(result, "brush", plan->brush);
    }
    cJSON_AddStringToObject(result, "isa",
                            gully_isa_names[droplets ? plan->isa : gully_run_isa(cli_run(cli))]);
    cJSON_AddNumberToObject(result, "threads",
                            droplets ? plan->threads : gully_run_threads(cli_run(cli)));
    cJSON_AddNumberToObject(result, "droplets", (double)ledger->droplets);
    cJSON_AddNumberToObject(result, "steps", (double)ledger->steps);
    cJSON_AddNumberToObject(result, "seconds", seconds);
    if (droplets && seconds > 0)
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
    GullyDropletPlan plan;
    if (!gully_droplet_plan(terrain->surface, &recipe->droplets, registry, run, &plan, error) ||
        !read_maps(cli, recipe->world.climate, terrain, error))
        return false;
    if (gully_terrain_sea_share(terrain) == 1)
        cli_note(cli, "all of this terrain is under the sea; see --sea-level");

    GullyLedger ledger = {0};
    const double start = gully_seconds();
    if (!settle_maturity(cli, &recipe->erosion, terrain, error) ||
        !gully_erode(terrain, &recipe->erosion, &recipe->droplets, registry, run, &ledger, error))
        return false;
    const double seconds = gully_seconds() - start;
    if (!check_talus(cli, recipe, terrain, &ledger, error)) return false;

    const char *rivers = cli_value(cli, "rivers");
    if (!cli_write(cli, terrain, &request->output, error) ||
        (rivers && !gully_write_rivers(rivers, terrain, &recipe->erosion.hydrology, run, error)))
        return false;
    cli_describe(cli, terrain);
    describe(cli, recipe, &plan, &ledger, seconds);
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
