/* Terrains on their caller's arrays. Each array touches a page that cannot be read. */
#include "tests/world/fixture.h"
#include <gully/collision.h>
#include <gully/export.h>
#include <gully/geojson.h>
#include <gully/landscape.h>
#include <gully/quality.h>
#include <gully/recipe.h>
#include <gully/resample.h>
#include <gully/tin.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef enum Placement { OWNED, AT_PAGE_END, AT_PAGE_START } Placement;

/* Never unmapped: each test is a process. An odd count at a page's end is aligned to only 4. */
static float *guarded_array(size_t count, Placement placement) {
    const size_t page = sysconf(_SC_PAGESIZE), bytes = count * sizeof(float);
    const size_t inner = (bytes + page - 1) / page * page;
    char *block = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(block != MAP_FAILED && mprotect(block + page, inner, PROT_READ | PROT_WRITE) == 0);
    return (float *)(block + page + (placement == AT_PAGE_END ? inner - bytes : 0));
}

/* A copy of `model`, every layer of which is placed as asked. */
static GullyTerrain *placed_copy(const GullyTerrain *model, Placement placement) {
    if (placement == OWNED) return gully_terrain_clone(model, NULL);
    const size_t count = model->surface->vertex_count;
    GullyTerrain *terrain = NULL;
    for (int k = 0; k < model->layer_count; k++) {
        float *values = guarded_array(count, placement);
        memcpy(values, model->layers[k].values, count * sizeof *values);
        if (k == 0) {
            terrain = gully_terrain_wrap(gully_surface_clone(model->surface, NULL), values, NULL);
            terrain->sea_level = model->sea_level;
        } else {
            cr_assert(gully_terrain_wrap_layer(terrain, model->layers[k].name, values, NULL));
        }
        cr_assert_eq(gully_terrain_layer(terrain, model->layers[k].name), values);
    }
    return terrain;
}

static uint64_t hash_of(const GullyTerrain *terrain) {
    cr_assert(terrain);
    uint64_t hash = 0;
    for (int k = 0; k < terrain->layer_count; k++)
        hash += gully_hash(terrain->layers[k].values, terrain->surface->vertex_count);
    return hash;
}

enum { PLANE_SIZES = 3, GROUNDS = PLANE_SIZES + 4 };

/* Planes whose rows end at different places in a vector, one of them wrapping, and other shapes. */
static GullyTerrain *make_ground(int index, const char *const *layers) {
    static const GullyShape shapes[] = {GULLY_OCTA, GULLY_ICOSA, GULLY_CUBE};
    static const int columns[PLANE_SIZES] = {35, 49, 21};
    GullySurface *surface =
        index < PLANE_SIZES   ? gully_surface_plane(columns[index], 37, 300, 300, NULL)
        : index < GROUNDS - 1 ? gully_surface_create(shapes[index - PLANE_SIZES], 4, 1e4, NULL)
                              : gully_surface_tin(1e4, 1e4, 701, 1, NULL, NULL);
    if (index == 2) surface->border = GULLY_BORDER_WRAP;
    GullyTerrain *terrain = gully_terrain_create(surface, NULL);
    terrain->sea_level = 350;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        const GullyVec3 point = gully_scale(gully_surface_position(surface, v), 2e-4);
        terrain->heights[v] = index == 1 && v % 97 == 5 ? NAN : 1000 * hills_at(point, 3, 4);
        for (int k = 0; layers[k]; k++)
            gully_terrain_add_layer(terrain, layers[k], NULL)[v] =
                strcmp(layers[k], GULLY_LAYER_SEA) == 0 ? terrain->heights[v] < 350
                                                        : 0.5 * hills_at(point, 4 + k, 1);
    }
    return terrain;
}

/* Returns a hash of whatever it makes besides the terrain's own layers. */
typedef uint64_t Job(GullyTerrain *terrain, const void *argument, const GullyRun *run);

static void compare_placements(Job *job, const void *argument, const char *const *layers) {
    for (int index = 0; index < GROUNDS; index++) {
        GullyTerrain *model = make_ground(index, layers);
        for (GullyIsa isa = GULLY_ISA_SCALAR; isa < GULLY_ISA_COUNT; isa++) {
            uint64_t hashes[3];
            for (Placement at = OWNED; gully_isa_supported(isa) && at <= AT_PAGE_START; at++) {
                GullyTerrain *terrain = placed_copy(model, at);
                hashes[at] = job(terrain, argument, &(GullyRun){.threads = 1, .isa = isa});
                hashes[at] += hash_of(terrain);
                cr_assert_eq(hashes[at], hashes[OWNED], "ground %d on %s", index,
                             gully_isa_names[isa]);
                gully_terrain_destroy(terrain);
            }
        }
        gully_terrain_destroy(model);
    }
}

static const char *const no_layers[] = {NULL};
static const char *const erosion_layers[] = {"sea",   "rain",    "hardness",   "protect",
                                             "guide", "erosion", "deposition", "flow",
                                             "lake",  "basin",   "order",      NULL};

#define MUST(call) cr_assert(call, "%s", error.message)

static uint64_t erode(GullyTerrain *terrain, const void *argument, const GullyRun *run) {
    static GullyRecipe recipe;
    GullyError error;
    recipe = gully_recipe_defaults();
    for (const char *const *setting = argument; *setting; setting++)
        MUST(gully_recipe_set(&recipe, *setting, &error));
    MUST(gully_erode(terrain, &recipe.erosion, &recipe.droplets, NULL, run, NULL, &error));
    return 0;
}

Test(wrapped, every_process_keeps_within_the_arrays) {
    static const char *const jobs[][5] = {
        {"erosion.strength=0.3"},
        {"erosion.process=rivers", "erosion.steps=2"},
        {"erosion.process=talus", "erosion.repose=10", "erosion.steps=1"},
        {"erosion.process=droplets", "droplets.rain=0.3"},
        {"erosion.process=droplets", "droplets.rain=0.1", "droplets.rule=dropoff"},
        {"erosion.process=droplets", "droplets.rain=0.1", "droplets.kernel=mesh"},
        {"erosion.process=droplets", "droplets.droplets=3", "droplets.kernel=naive"}};
    for (size_t k = 0; k < GULLY_COUNT(jobs); k++) {
        const char *const recorded[] = {"erosion.record=true",
                                        "droplets.keep-coast=true",
                                        jobs[k][0],
                                        jobs[k][1],
                                        jobs[k][2],
                                        NULL};
        compare_placements(erode, jobs[k], no_layers);
        compare_placements(erode, recorded, erosion_layers);
    }
}

/* These read the protect layer itself, where gully_erode reads a feathered copy. */
static uint64_t drop_rain(GullyTerrain *terrain, const void *argument, const GullyRun *run) {
    GullyError error;
    GullyDropletSettings settings = gully_droplet_defaults();
    settings.rain = 0.5;
    (void)argument;
    MUST(gully_erode_droplets(terrain, &settings, NULL, run, &(GullyLedger){0}, &error));
    GullyRain *rain = gully_rain_create(terrain, &settings, 100, NULL, run, &error);
    MUST(rain);
    for (int tick = 0; tick < 20; tick++) gully_rain_tick(rain);
    gully_rain_destroy(rain);
    return 0;
}

Test(wrapped, droplets_keep_within_the_arrays) {
    compare_placements(drop_rain, NULL, erosion_layers);
}

static uint64_t hash_and_destroy(GullyTerrain *terrain) {
    const uint64_t hash = hash_of(terrain);
    gully_terrain_destroy(terrain);
    return hash;
}

static uint64_t hash_file(const char *path) {
    size_t size;
    char *bytes = read_whole(path, &size);
    const uint64_t hash = gully_hash((const float *)bytes, size / sizeof(float));
    free(bytes);
    remove(path);
    return hash;
}

static uint64_t measure_and_convert(GullyTerrain *terrain, const void *argument,
                                    const GullyRun *run) {
    const GullySurface *surface = terrain->surface;
    GullyError error;
    GullyQuality quality;
    double maturity, steepest;
    (void)argument;
    MUST(gully_quality(terrain, NULL, run, &quality, &error));
    MUST(gully_maturity(terrain, run, &maturity, &error));
    MUST(gully_steepest_slope(terrain, run, &steepest, &error));
    MUST(gully_hydrology_add_layers(terrain, NULL, NULL, run, &error));
    MUST(gully_masks_add_layers(terrain, NULL, NULL, run, &error));
    const float figures[] = {quality.depressions,
                             quality.skewness,
                             maturity,
                             steepest,
                             gully_summarise(surface, terrain->heights).mean,
                             gully_terrain_relief(terrain),
                             gully_terrain_sea_share(terrain)};
    uint64_t hash = gully_hash(figures, GULLY_COUNT(figures));
    for (int level = 3; level <= 5; level += 2)
        for (GullyShape shape = GULLY_PLANE; shape <= GULLY_OCTA; shape++)
            hash += hash_and_destroy(gully_terrain_resample(
                terrain, gully_surface_create(shape, level, 1e4, NULL), run, NULL));
    if (surface->shape == GULLY_PLANE)
        hash += hash_and_destroy(gully_terrain_extend(terrain, 64, 64, NULL));

    GullySelection selection;
    MUST(gully_simplify(terrain, 200, 0, &selection, run, &error));
    gully_selection_release(&selection);
    if (surface->radius > 0) {
        GullySource *source = gully_source_terrain(terrain, terrain->heights, &error);
        GullyChunkReader *reader = gully_chunk_reader_create(source, 0, &error);
        for (int face = 0; face < GULLY_FACES; face++)
            hash += gully_hash(gully_chunk_read(reader, gully_chunk_root(face), NULL)->heights,
                               GULLY_CHUNK_SAMPLES);
        gully_chunk_reader_destroy(reader);
        gully_source_destroy(source);
    }

    static const char *const files[][2] = {{"a.gully"},        {"a.png"}, {"a.tif"},
                                           {"a.exr"},          {"a.glb"}, {"b.png", "relief"},
                                           {"c.png", "normal"}};
    const GullyExport settings = gully_export_defaults();
    for (size_t k = 0; k < GULLY_COUNT(files); k++) {
        GullyOutput output = gully_output_defaults();
        if (files[k][1]) strcpy(output.layer, files[k][1]);
        MUST(gully_export(terrain, files[k][0], &output, &settings, run, NULL, &error));
        hash += hash_file(files[k][0]);
    }
    MUST(gully_fill_voids(surface, terrain->heights, &error));
    MUST(gully_smooth(surface, terrain->heights, 1, &error));
    return hash;
}

Test(wrapped, measures_and_files_keep_within_the_arrays, .init = enter_scratch_folder) {
    compare_placements(measure_and_convert, NULL, (const char *const[]){"sea", "flow", NULL});
}

static uint64_t build_world(GullyTerrain *terrain, const void *tables, const GullyRun *run) {
    const GullyWorldSettings settings = gully_world_defaults();
    GullyError error;
    GullyWorld *world = gully_world_create(terrain, &settings, tables, NULL, run, &error);
    MUST(world);
    gully_world_destroy(world);
    return 0;
}

Test(wrapped, a_world_keeps_within_the_arrays) {
    compare_placements(build_world, shipped_tables(),
                       (const char *const[]){"sea", "protect", "rain", "temperature", "flow",
                                             "wetness", "slope", "water", "sunlight", "road",
                                             NULL});
}

Test(wrapped, the_callers_arrays_are_used_in_place_and_never_freed) {
    float heights[] = {1, 2, 3, 4, 5, 6}, rain[6] = {0}, other[6] = {0};
    GullyTerrain *terrain =
        gully_terrain_wrap(gully_surface_plane(3, 2, 1, 1, NULL), heights, NULL);
    cr_assert_eq(terrain->heights, heights);
    cr_assert(gully_terrain_add_layer(terrain, "own", NULL));
    cr_assert(gully_terrain_wrap_layer(terrain, "rain", rain, NULL));
    cr_assert(gully_terrain_add_layer(terrain, "replaced", NULL));
    cr_assert(gully_terrain_wrap_layer(terrain, "replaced", other, NULL));
    gully_terrain_remove_layer(terrain, "own");
    cr_assert_eq(gully_terrain_add_layer(terrain, "rain", NULL), rain);
    gully_terrain_remove_layer(terrain, "replaced");
    cr_assert_not(gully_terrain_wrap_layer(terrain, "", other, NULL));

    GullyTerrain *clone = gully_terrain_clone(terrain, NULL);
    cr_assert(clone->heights != heights && clone->heights[5] == 6 && !clone->borrowed[0]);
    cr_assert(gully_terrain_wrap_layer(clone, GULLY_LAYER_HEIGHT, other, NULL));
    cr_assert_eq(clone->heights, other);
    gully_terrain_destroy(clone);
    gully_terrain_destroy(terrain);
    cr_assert_eq(heights[5], 6);
}
