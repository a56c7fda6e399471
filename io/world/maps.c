/* Gathers what a world needs from files: tables, an exemplar, painted maps, and latitudes. */
#include "world/blend.h"
#include <gully/world_io.h>

/* A painted colour this far from every one in the table, in sRGB, leaves its place to the pass. */
static const double FARTHEST_COLOUR = 0.12;

typedef struct Inputs {
    GullyWorldSettings settings;
    GullyWorldTables tables;
    GullyWorldMaps maps;
    const GullyTerrain *terrain;
    const GullyRun *run;
    GullyTerrain *painted; /* holds the maps, on the terrain's surface */
    GullyTerrain *exemplar;
} Inputs;

static float *read_map(Inputs *inputs, const char *layer, const char *path, GullyMapKind kind,
                       GullyError *error) {
    if (!inputs->painted)
        inputs->painted =
            gully_terrain_create(gully_surface_clone(inputs->terrain->surface, error), error);
    if (!inputs->painted ||
        !gully_terrain_read_layer(inputs->painted, layer, path, kind, inputs->run, error))
        return NULL;
    return gully_terrain_layer(inputs->painted, layer);
}

static bool read_shares(Inputs *inputs, const char *layer, const char *path, const float **map,
                        GullyError *error) {
    if (*path) *map = read_map(inputs, layer, path, GULLY_MAP_SHARE, error);
    return !*path || *map;
}

/* Greys come as 0 to 1 and are stretched over `range`; a raster in real units is left as it is. */
static bool read_amounts(Inputs *inputs, const char *layer, const char *path, const double range[2],
                         double least, const float **map, GullyError *error) {
    if (!*path) return true;
    float *values = read_map(inputs, layer, path, GULLY_MAP_AMOUNT, error);
    if (!values) return false;
    const GullySurface *surface = inputs->painted->surface;
    const GullySummary summary = gully_summarise(surface, values);
    if (summary.min < least)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "%s: %s cannot be %g", path, layer, summary.min);
    for (uint32_t v = 0; summary.min >= 0 && summary.max <= 1 && v < surface->vertex_count; v++)
        values[v] = gully_mix((float)range[0], (float)range[1], values[v]);
    *map = values;
    return true;
}

typedef struct Key {
    int32_t count;
    const double *colours[GULLY_MAX_LANDS];
} Key;

static float nearest_row(const Key *key, uint32_t rgb) {
    double nearest = FARTHEST_COLOUR * FARTHEST_COLOUR;
    float row = NAN;
    for (int32_t k = 0; k < key->count; k++) {
        double squared = 0;
        for (int32_t c = 0; c < 3; c++) {
            const double off = (rgb >> (16 - 8 * c) & 0xff) / 255.0 - key->colours[k][c];
            squared += off * off;
        }
        if (squared < nearest) {
            nearest = squared;
            row = (float)k;
        }
    }
    return row;
}

static bool read_labels(Inputs *inputs, const char *what, const char *path, const Key *key,
                        const float **map, GullyError *error) {
    if (!*path) return true;
    float *values = read_map(inputs, what, path, GULLY_MAP_LABELS, error);
    if (!values) return false;
    const GullySurface *surface = inputs->painted->surface;
    const uint32_t grey = gully_summarise(surface, values).max <= 0xff ? 0x010101 : 1;
    bool any = false;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        values[v] = nearest_row(key, (uint32_t)gully_clampf(values[v], 0, 0xffffff) * grey);
        any |= !isnan(values[v]);
    }
    *map = values;
    return any ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "%s has none of the colours of the %s", path, what);
}

static bool read_painted(Inputs *inputs, GullyError *error) {
    const GullyPaintSettings *paint = &inputs->settings.paint;
    const GullyWorldTables *tables = &inputs->tables;
    GullyWorldMaps *maps = &inputs->maps;
    Key lands = {.count = tables->land_count}, biomes = {.count = tables->biome_count};
    Key grounds = {.count = GULLY_GROUND_COUNT};
    for (int32_t k = 0; k < lands.count; k++) lands.colours[k] = tables->lands[k].colour;
    for (int32_t k = 0; k < biomes.count; k++) biomes.colours[k] = tables->biomes[k].colour;
    for (int32_t k = 0; k < grounds.count; k++) grounds.colours[k] = gully_ground_colours[k];
    const double absolute_zero = -273.15, whole[2] = {0, 1};
    return read_amounts(inputs, GULLY_LAYER_TEMPERATURE, paint->temperature,
                        paint->temperature_range, absolute_zero, &maps->temperature, error) &&
           read_amounts(inputs, GULLY_LAYER_RAIN, paint->rain, paint->rain_range, 0, &maps->rain,
                        error) &&
           read_amounts(inputs, GULLY_LAYER_SUNLIGHT, paint->sunlight, whole, 0, &maps->sunlight,
                        error) &&
           read_shares(inputs, GULLY_LAYER_WETNESS, paint->wetness, &maps->wetness, error) &&
           read_shares(inputs, GULLY_LAYER_ROAD, paint->roads, &maps->road, error) &&
           read_shares(inputs, "trees", paint->trees, &maps->trees, error) &&
           read_shares(inputs, "detail", paint->detail, &maps->detail, error) &&
           read_labels(inputs, "lands", paint->regions, &lands, &maps->land, error) &&
           read_labels(inputs, "biomes", paint->biomes, &biomes, &maps->biome, error) &&
           read_labels(inputs, "grounds", paint->splat, &grounds, &maps->ground, error);
}

static bool read_exemplar(Inputs *inputs, GullyError *error) {
    const char *path = inputs->settings.exemplar.map;
    if (*path) inputs->exemplar = gully_terrain_read(path, NULL, inputs->run, NULL, error);
    inputs->maps.exemplar = inputs->exemplar;
    return !*path || inputs->exemplar;
}

void gully_climate_locate(const GullyTerrain *terrain, GullyClimateSettings *climate) {
    gully_terrain_latitudes(terrain, climate->latitudes);
}

GullyWorld *gully_world_build(GullyTerrain *terrain, const GullyWorldSettings *settings,
                              const char *data_folder, const GullyRun *run, GullyError *error) {
    Inputs *inputs = gully_allocate(1, sizeof *inputs, error);
    if (!inputs) return NULL;
    inputs->settings = *settings;
    inputs->terrain = terrain;
    inputs->run = run;
    gully_climate_locate(terrain, &inputs->settings.climate);
    GullyWorld *world = NULL;
    if (gully_world_tables_load(settings, data_folder, &inputs->tables, error) &&
        read_exemplar(inputs, error) && read_painted(inputs, error))
        world = gully_world_create(terrain, &inputs->settings, &inputs->tables, &inputs->maps, run,
                                   error);
    gully_terrain_destroy(inputs->painted);
    gully_terrain_destroy(inputs->exemplar);
    gully_free(inputs);
    return world;
}
