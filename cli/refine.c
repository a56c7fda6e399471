#include "cli/refine.h"
#include "cli/input.h"
#include "cli/recipe.h"
#include "io/path.h"
#include <gully/pyramid.h>
#include <gully/world.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

struct CliRefine {
    int32_t by;
    double megabytes;
    GullyRecipe recipe;
    GullyImport import;
    CliOutput output;
    GullyTerrain *input;
    GullyNoise *noise;
    GullyRefineJob *job;
    double started, read, prepared; /* on the steady clock */
    Cli *unfinished;                /* to be told of the pieces that are kept */
};

static const GullyField fields[] = {
    GULLY_RANGE(CliRefine, by, "by", INT, 0, 30, "how many times to double the detail"),
    GULLY_RANGE(CliRefine, megabytes, "memory", REAL, 1, 1e9,
                "MB to stay within; a larger result is streamed to the disk"),
    GULLY_FIELD(CliRefine, recipe.droplets.seed, "seed", SEED, "picks the new valleys"),
};
static const GullySchema schema = {"refine", fields, GULLY_COUNT(fields)};

static bool is_shared_with_erosion(const char *name) {
    return strcmp(name, "strength") == 0 || strcmp(name, "repose") == 0 ||
           strcmp(name, "sediment") == 0;
}

static void declare_options(Cli *cli, CliRefine *refine) {
    GullyRecipe *recipe = &refine->recipe;
    cli_options(cli, NULL, &schema, refine);
    cli_option(cli, "region", "W,S,E,N",
               "the degrees of a planet to make, as a flat map in metres");
    cli_option(cli, "recipe", "FILE", "the recipe that made the input, for its finer noise");
    cli_recipe_options(cli);
    gully_erosion_extend(NULL, &recipe->erosion, &recipe->droplets);
    GullyErosionTable table;
    for (size_t k = 0; (table = gully_erosion_table(NULL, k)).schema; k++) {
        const bool own = strcmp(table.schema->name, "landscape") == 0;
        if (k > 0 && !own) continue;
        cli_options(cli, "The landscape", table.schema,
                    gully_erosion_values(table, &recipe->erosion, &recipe->droplets));
        for (size_t f = 0; !own && f < table.schema->count; f++)
            if (!is_shared_with_erosion(table.schema->fields[f].name))
                cli_rename(cli, table.schema->fields[f].name, NULL);
    }
    cli_input_options(cli, &refine->import);
    cli_write_options(cli, &refine->output);
    cli_run_options(cli);
}

/* `generate` may have been given another shape or size than its recipe's, and the input knows. */
static bool find_noise(Cli *cli, CliRefine *refine, GullyError *error) {
    if (!cli_given(cli, "recipe")) return true;
    const GullySurface *surface = refine->input->surface;
    GullyTerrainSettings *terrain = &refine->recipe.terrain;
    terrain->shape = surface->shape;
    if (surface->radius > 0) terrain->radius = surface->radius;
    refine->noise = gully_recipe_heights(&refine->recipe, cli_run(cli), error);
    return refine->noise != NULL;
}

static bool fill_voids(Cli *cli, GullyTerrain *input, GullyError *error) {
    const uint32_t voids = gully_has_extension(cli_output(cli), GULLY_PYRAMID_EXTENSION)
                               ? gully_summarise(input->surface, input->heights).voids
                               : 0;
    if (voids)
        cli_note(cli, "%u voids were filled from the ground round them, as a pyramid has no holes",
                 voids);
    return !voids || gully_fill_voids(input->surface, input->heights, error);
}

static bool plan(Cli *cli, CliRefine *refine, bool owner, GullyError *error) {
    GullyRecipe *recipe = &refine->recipe;
    CliOutput *output = &refine->output;
    declare_options(cli, refine);
    if (!cli_parse(cli, 1, 1, error) ||
        !cli_load_recipe(cli, cli_value(cli, "recipe"), recipe, error))
        return false;
    if (!cli_given(cli, "by"))
        return GULLY_FAIL(error, GULLY_INVALID, "give --by N, the number of doublings");
    output->extras.palette = recipe->colours;
    if (owner && !cli_check_output(cli, output, error)) return false;

    refine->started = gully_seconds();
    refine->input = cli_read(cli, cli_operand(cli, 0), &refine->import, error);
    if (!refine->input || !fill_voids(cli, refine->input, error) || !find_noise(cli, refine, error))
        return false;
    const int32_t dropped = gully_terrain_drop_derived(refine->input);
    if (dropped && owner)
        cli_note(cli, "%d layers of its world are left out; gully world makes them again", dropped);
    refine->read = gully_seconds();

    GullyRefineRequest request = {.input = refine->input,
                                  .depth = refine->by,
                                  .settings = gully_refine_defaults(),
                                  .region = cli_value(cli, "region"),
                                  .memory =
                                      isnan(refine->megabytes) ? 0 : ldexp(refine->megabytes, 20),
                                  .path = cli_output(cli),
                                  .output = output->raster,
                                  .extras = output->extras};
    request.settings.erosion = recipe->erosion;
    request.settings.seed = recipe->droplets.seed;
    request.settings.noise = refine->noise;
    refine->job = gully_refine_job_create(&request, cli_run(cli), error);
    refine->prepared = gully_seconds();
    return refine->job != NULL;
}

CliRefine *cli_refine_plan(Cli *cli, bool owner, GullyError *error) {
#ifdef __GLIBC__
    /* Left to itself, the allocator keeps what each thread has freed, beyond --memory. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
    CliRefine *refine = gully_allocate(1, sizeof *refine, error);
    if (!refine) return NULL;
    refine->megabytes = (double)NAN;
    refine->recipe = gully_recipe_defaults();
    refine->import = gully_import_defaults();
    refine->import.terraces = GULLY_TERRACES_SMOOTH;
    if (plan(cli, refine, owner, error)) return refine;
    cli_refine_destroy(refine);
    return NULL;
}

GullyRefineJob *cli_refine_job(CliRefine *refine) { return refine->job; }

bool cli_refine_open(Cli *cli, CliRefine *refine, GullyError *error) {
    GullyNotes notes = {0};
    if (!gully_refine_job_open(refine->job, cli_files(cli), cli_run(cli), &notes, error))
        return false;
    cli_show_notes(cli, &notes);
    const GullyTerrain *terrain = gully_refine_job_terrain(refine->job);
    if (terrain) {
        refine->output.extras.crop[0] = '\0';
        refine->output.extras.slope_is_mask = refine->output.keeps_layers = true;
        return cli_plan_output(cli, terrain, &refine->output, error);
    }
    refine->unfinished = cli;
    const int64_t resumed = gully_refine_job_progress(refine->job).resumed;
    if (resumed)
        cli_note(cli, "carrying on from %.0f of %.0f pieces", (double)resumed,
                 (double)gully_refine_job_pieces(refine->job));
    return true;
}

bool cli_refine_finish(Cli *cli, CliRefine *refine, GullyError *error) {
    GullyRefineJob *job = refine->job;
    GullyTerrain *terrain = gully_refine_job_terrain(job);
    const double refined = gully_seconds(), seconds = refined - refine->prepared;
    GullyFigures figures = {0};
    GullyNotes notes = {0};
    if (!gully_refine_job_finish(job, cli_files(cli), cli_run(cli), &figures, &notes, error) ||
        (terrain && !cli_write(cli, terrain, &refine->output, error)))
        return false;
    refine->unfinished = NULL;
    cli_show_notes(cli, &notes);
    if (terrain) figures = gully_terrain_figures(terrain);
    cli_add_figures(cli, &figures);

    cJSON *result = cli_result(cli);
    const GullyRefineProgress progress = gully_refine_job_progress(job);
    if (figures.outline.shape == GULLY_PLANE) {
        cJSON_AddNumberToObject(result, "columns", figures.outline.columns);
        cJSON_AddNumberToObject(result, "rows", figures.outline.rows);
    }
    cJSON_AddNumberToObject(result, "by", refine->by);
    cli_add_seed(result, "seed", refine->recipe.droplets.seed);
    cJSON_AddBoolToObject(result, "streamed", !terrain);
    cJSON_AddNumberToObject(result, "threads", gully_refine_job_threads(job));
    cJSON_AddNumberToObject(result, "samples", (double)gully_refine_job_samples(job));
    cJSON_AddNumberToObject(result, "pieces", (double)gully_refine_job_pieces(job));
    cJSON_AddNumberToObject(result, "pieces_resumed", (double)progress.resumed);
    cJSON_AddNumberToObject(result, "read_seconds", refine->read - refine->started);
    cJSON_AddNumberToObject(result, "prepare_seconds", refine->prepared - refine->read);
    cJSON_AddNumberToObject(result, "seconds", seconds);
    cJSON_AddNumberToObject(result, "finish_seconds", gully_seconds() - refined);
    if (seconds > 0)
        cJSON_AddNumberToObject(result, "samples_per_s", (double)progress.samples / seconds);
    cJSON_AddStringToObject(result, "output", cli_output(cli));
    return true;
}

void cli_refine_destroy(CliRefine *refine) {
    if (!refine) return;
    const GullyRefineProgress progress =
        refine->unfinished ? gully_refine_job_progress(refine->job) : (GullyRefineProgress){0};
    if (progress.resumed + progress.delivered > 0)
        cli_note(refine->unfinished,
                 "%.0f of %.0f pieces are kept in %s; the same command carries on from there",
                 (double)(progress.resumed + progress.delivered),
                 (double)gully_refine_job_pieces(refine->job),
                 gully_refine_job_folder(refine->job));
    gully_refine_job_destroy(refine->job);
    gully_noise_destroy(refine->noise);
    gully_terrain_destroy(refine->input);
    gully_free(refine);
}
