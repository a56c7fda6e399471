/* The one entry to every process. */
#include "kernels/landscape/ground.h"
#include <string.h>

static bool check(const GullyErosion *erosion, GullyError *error) {
    const GullyErosionSettings *settings = &erosion->settings;
    if (!gully_schema_check(&gully_erosion_schema, settings, error) ||
        !gully_schema_check(&gully_hydrology_schema, &settings->hydrology, error))
        return false;
    for (size_t k = 0; k < gully_erosion_schema.count; k++) {
        const GullyField *field = &gully_erosion_schema.fields[k];
        if (field->type == GULLY_FIELD_REAL &&
            field->offset != offsetof(GullyErosionSettings, maturity) &&
            isnan(*(const double *)((const char *)settings + field->offset)))
            return GULLY_FAIL(error, GULLY_INVALID, "%s needs a value", field->name);
    }
    static const int32_t bytes_per_vertex[] = {[GULLY_PROCESS_LANDSCAPE] = 46,
                                               [GULLY_PROCESS_DROPLETS] = 4,
                                               [GULLY_PROCESS_RIVERS] = 38,
                                               [GULLY_PROCESS_TALUS] = 16};
    const GullySurface *surface = erosion->terrain->surface;
    GullyDropletPlan plan;
    return gully_droplet_plan(surface, &erosion->droplets, erosion->registry, erosion->run, &plan,
                              error) &&
           gully_require_memory((double)bytes_per_vertex[settings->process] * surface->vertex_count,
                                "this erosion", error);
}

static float *copy_heights(const GullyTerrain *terrain, GullyError *error) {
    const size_t count = terrain->surface->vertex_count;
    float *copy = gully_allocate(count, sizeof *copy, error);
    return copy ? memcpy(copy, terrain->heights, count * sizeof *copy) : NULL;
}

/* A picture that is written back at the input's scale has no room for anything beyond its range. */
static void keep_range(GullyErosion *erosion, GullySummary range) {
    const GullyTerrain *terrain = erosion->terrain;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        const float height = terrain->heights[v];
        if (!((double)height < range.min || (double)height > range.max)) continue;
        terrain->heights[v] = gully_clampf(height, (float)range.min, (float)range.max);
        const double volume =
            (double)(height - terrain->heights[v]) * gully_surface_area(terrain->surface, v);
        erosion->ledger.carried += volume;
        *(volume > 0 ? &erosion->ledger.eroded : &erosion->ledger.deposited) += fabs(volume);
    }
}

bool gully_run_droplets(GullyErosion *erosion, const GullyDropletSettings *settings,
                        const GullyRun *run, GullyError *error) {
    const uint32_t count = erosion->terrain->surface->vertex_count;
    float *before = NULL, *freedom = erosion->controls[GULLY_CONTROL_FREEDOM];
    if (erosion->loose && !(before = copy_heights(erosion->terrain, error))) return false;

    const GullySummary range =
        settings->keep_coast ? gully_summarise(erosion->terrain->surface, erosion->terrain->heights)
                             : (GullySummary){0};

    /* A view of the terrain, in which the feathered protection stands in for its own. */
    GullyTerrain view = *erosion->terrain;
    for (int32_t k = 0; freedom && k < view.layer_count; k++)
        if (strcmp(view.layers[k].name, GULLY_LAYER_PROTECT) == 0) view.layers[k].values = freedom;
    for (uint32_t v = 0; freedom && v < count; v++) freedom[v] = 1 - freedom[v];
    const bool ok =
        gully_erode_droplets(&view, settings, erosion->registry, run, &erosion->ledger, error);
    for (uint32_t v = 0; freedom && v < count; v++) freedom[v] = 1 - freedom[v];

    if (settings->keep_coast) keep_range(erosion, range);
    if (before) gully_adopt(erosion->graph, NULL, view.heights, before, erosion->loose);
    gully_free(before);
    return ok;
}

static bool run_process(GullyErosion *erosion, GullyError *error) {
    const GullyErosionSettings *settings = &erosion->settings;
    if (settings->strength == 0) return true;
    /* Plain droplets need no graph, and so keep their small footprint. */
    if (settings->process != GULLY_PROCESS_DROPLETS || settings->record ||
        gully_terrain_layer(erosion->terrain, GULLY_LAYER_PROTECT)) {
        erosion->graph = gully_graph_create(erosion->terrain->surface, erosion->run, error);
        if (!erosion->graph || !gully_read_controls(erosion, error)) return false;
    }
    switch (settings->process) {
    case GULLY_PROCESS_RIVERS: return gully_run_rivers(erosion, error);
    case GULLY_PROCESS_TALUS: return gully_run_talus(erosion, error);
    case GULLY_PROCESS_LANDSCAPE: return gully_run_landscape(erosion, error);
    default: break;
    }
    GullyDropletSettings droplets = erosion->droplets;
    droplets.rain *= settings->strength;
    droplets.droplets = (int32_t)fmin(ceil(droplets.droplets * settings->strength), INT32_MAX);
    return gully_run_droplets(erosion, &droplets, erosion->run, error);
}

/* While the process runs, the erosion layer holds the heights that it started from. */
static float *start_record(GullyErosion *erosion, GullyError *error) {
    GullyTerrain *terrain = erosion->terrain;
    const size_t bytes = terrain->surface->vertex_count * sizeof(float);
    erosion->loose = gully_terrain_add_layer(terrain, GULLY_LAYER_DEPOSITION, error);
    float *cut =
        erosion->loose ? gully_terrain_add_layer(terrain, GULLY_LAYER_EROSION, error) : NULL;
    if (!cut) return NULL;
    memset(erosion->loose, 0, bytes);
    return memcpy(cut, terrain->heights, bytes);
}

static void finish_record(const GullyErosion *erosion, float *cut) {
    const GullyErosionSettings *settings = &erosion->settings;
    const float *heights = erosion->terrain->heights;
    const float *freedom = erosion->controls[GULLY_CONTROL_FREEDOM];
    const float uplift = settings->process == GULLY_PROCESS_RIVERS
                             ? (float)(settings->uplift * settings->strength)
                             : 0;
    const GullySea sea = gully_terrain_sea(erosion->terrain);
    for (uint32_t v = 0; v < erosion->terrain->surface->vertex_count; v++) {
        const float rise = gully_is_sea(&sea, v) ? 0 : uplift * gully_control(freedom, v);
        cut[v] = gully_clampf(cut[v] - heights[v] + rise + erosion->loose[v], 0, INFINITY);
        if (isnan(heights[v])) erosion->loose[v] = NAN;
    }
}

static bool refresh_layers(const GullyErosion *erosion, GullyError *error) {
    GullyDrainage *drainage = NULL;
    bool ok = true;
    for (const char *const *name = gully_hydrology_layer_names; ok && *name; name++) {
        float *values = gully_terrain_layer(erosion->terrain, *name);
        if (values && !drainage)
            drainage = gully_drainage_create(erosion->terrain, &erosion->settings.hydrology,
                                             erosion->run, error);
        ok = !values ||
             (drainage && gully_drainage_layer(drainage, erosion->terrain, *name, values, error));
    }
    gully_drainage_destroy(drainage);
    return ok;
}

bool gully_erode(GullyTerrain *terrain, const GullyErosionSettings *settings,
                 const GullyDropletSettings *droplets, const GullyRegistry *registry,
                 const GullyRun *run, GullyLedger *ledger, GullyError *error) {
    GullyErosion erosion = {.terrain = terrain,
                            .settings = settings ? *settings : gully_erosion_defaults(),
                            .droplets = droplets ? *droplets : gully_droplet_defaults(),
                            .registry = registry,
                            .run = run,
                            .ledger = ledger ? *ledger : (GullyLedger){0}};
    float *cut = NULL;
    if (!check(&erosion, error) ||
        (erosion.settings.record && !(cut = start_record(&erosion, error))))
        return false;
    const bool ok = run_process(&erosion, error);
    if (cut) finish_record(&erosion, cut);
    if (ledger) *ledger = erosion.ledger;
    gully_graph_destroy(erosion.graph);
    for (GullyControl control = 0; control < GULLY_CONTROLS; control++)
        gully_free(erosion.controls[control]);
    return ok && refresh_layers(&erosion, error);
}
