/* The list of masks, and the steps round each. */
#include "core/masks/job.h"
#include <assert.h>
#include <gully/hydrology.h>
#include <string.h>

const char *const gully_mask_names[] = {GULLY_LAYER_SLOPE,
                                        GULLY_LAYER_CURVATURE,
                                        GULLY_LAYER_OCCLUSION,
                                        GULLY_LAYER_FLOW_MASK,
                                        GULLY_LAYER_SCREE,
                                        GULLY_LAYER_SNOW,
                                        NULL};

typedef struct Mask {
    GullyMaskMaker *make;
    int32_t scratch; /* layers */
    bool graph, land_only;
} Mask;

/* In the order of the names. */
static const Mask masks[GULLY_MASK_COUNT] = {
    {gully_mask_slope, 0, false, false},     {gully_mask_curvature, 3, true, false},
    {gully_mask_occlusion, 0, false, false}, {gully_mask_flow, 2, true, true},
    {gully_mask_scree, 4, true, true},       {gully_mask_snow, 4, true, true}};

static const GullyField fields[] = {
    GULLY_RANGE(GullyMaskSettings, scree_angle, "scree-angle", REAL, 15, 70,
                "degrees at which the scree mask's fallen rock comes to rest"),
    GULLY_RANGE(GullyMaskSettings, snow_height, "snow-height", REAL, -1e7, 1e7,
                "metres at which level ground is half snow; else by climate or latitude"),
};
const GullySchema gully_mask_schema = {"masks", fields, GULLY_COUNT(fields)};

GullyMaskSettings gully_mask_defaults(void) {
    return (GullyMaskSettings){.scree_angle = 35,
                               .snow_height = (double)NAN,
                               .snow_temperature = (double)NAN,
                               .latitudes = {(double)NAN, (double)NAN}};
}

static const Mask *find_mask(const char *name, GullyError *error) {
    for (size_t k = 0; k < GULLY_COUNT(masks); k++)
        if (strcmp(name, gully_mask_names[k]) == 0) return &masks[k];
    gully_set_error(
        error, GULLY_INVALID,
        "there is no mask '%s'; there are slope, curvature, occlusion, flow-mask, scree and snow",
        name);
    return NULL;
}

bool gully_is_mask(const char *name) { return find_mask(name, NULL) != NULL; }

/* Over distances longer than a hillside, heights wander like a random walk: their differences grow
 * as the root of the distance, and so slopes shrink by it. */
double gully_slope_gain(const GullySurface *surface) {
    const double hillside = 100;
    return sqrt(fmax(surface->spacing / hillside, 1));
}

double gully_mask_bytes(const GullySurface *surface, const char *name) {
    const Mask *mask = find_mask(name, NULL);
    assert(mask);
    /* A sphere's or a mesh's horizon map has more pixels than it has vertices. */
    const int32_t maps = mask->make != gully_mask_occlusion ? 0
                         : surface->shape == GULLY_PLANE    ? 2
                                                            : 4;
    return (double)surface->vertex_count * (mask->scratch + maps) * sizeof(float) +
           (mask->make == gully_mask_flow ? gully_drainage_bytes(surface) : 0);
}

static bool open_job(GullyMaskJob *job, const Mask *mask, GullyError *error) {
    for (int32_t k = 0; k < mask->scratch; k++)
        if (!(job->scratch[k] = gully_allocate(job->count, sizeof(float), error))) return false;
    if (mask->graph) job->graph = gully_graph_create(job->surface, job->run, error);
    return !mask->graph || job->graph;
}

static void finish(const GullyMaskJob *job, const Mask *mask, float *values) {
    const GullySea sea = gully_terrain_sea(job->terrain);
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) {
        const bool drowned = mask->land_only && gully_is_sea(&sea, v);
        const float value = drowned ? 0 : gully_minf(gully_maxf(values[v], 0), 1);
        values[v] = isnan(sea.heights[v]) ? NAN : value;
    }
}

bool gully_mask(const GullyTerrain *terrain, const char *name, const GullyMaskSettings *settings,
                float *values, const GullyRun *run, GullyError *error) {
    assert(terrain && name && values);
    enum { THREADED_VERTICES = 65536 };
    const GullySurface *surface = terrain->surface;
    const Mask *mask = find_mask(name, error);
    GullyMaskJob job = {.terrain = terrain,
                        .surface = surface,
                        .settings = settings ? *settings : gully_mask_defaults(),
                        .run = run,
                        .count = surface->vertex_count,
                        .gain = (float)gully_slope_gain(surface)};
    if (!mask || !gully_schema_check(&gully_mask_schema, &job.settings, error) ||
        !gully_run_check(run, error) || !gully_run_report(run, name, 0, error))
        return false;
    job.threads = job.count < THREADED_VERTICES ? 1 : gully_run_threads(run);

    bool ok = true;
    if (mask->make == gully_mask_snow && !gully_may_hold_snow(terrain, &job.settings, run))
        memset(values, 0, job.count * sizeof *values);
    else
        ok = gully_require_memory(gully_mask_bytes(surface, name), "this mask", error) &&
             open_job(&job, mask, error) && mask->make(&job, values, error);
    if (ok) finish(&job, mask, values);
    gully_graph_destroy(job.graph);
    for (int32_t k = 0; k < GULLY_MASK_SCRATCH; k++) gully_free(job.scratch[k]);
    return ok && gully_run_report(run, name, 1, error);
}

bool gully_masks_add_layers(GullyTerrain *terrain, const char *name,
                            const GullyMaskSettings *settings, const GullyRun *run,
                            GullyError *error) {
    if (name && !find_mask(name, error)) return false;
    const char *const only[] = {name, NULL};
    for (const char *const *next = name ? only : gully_mask_names; *next; next++) {
        float *values = gully_terrain_add_layer(terrain, *next, error);
        if (!values) return false;
        if (gully_mask(terrain, *next, settings, values, run, error)) continue;
        gully_terrain_remove_layer(terrain, *next);
        return false;
    }
    return true;
}

bool gully_masks_refresh(GullyTerrain *terrain, const GullyMaskSettings *settings,
                         const GullyRun *run, GullyError *error) {
    bool ok = true;
    for (const char *const *name = gully_mask_names; *name; name++) {
        float *values = gully_terrain_layer(terrain, *name);
        if (!values) continue;
        ok = ok && gully_mask(terrain, *name, settings, values, run, error);
        if (!ok) gully_terrain_remove_layer(terrain, *name);
    }
    return ok;
}
