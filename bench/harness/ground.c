#include "bench/harness/ground.h"
#include <gully/check.h>
#include <gully/io.h>
#include <gully/tin.h>
#include <stdio.h>

static const GullyField ground_fields[] = {
    GULLY_CHOICE(BenchGround, shape, "shape", gully_shape_names, "surface"),
    GULLY_RANGE(BenchGround, level, "level", INT, -1, GULLY_MAX_LEVEL,
                "subdivisions; -1 keeps an input's detail"),
    GULLY_RANGE(BenchGround, columns, "columns", INT, 0, GULLY_MAX_SIDE,
                "a plane's columns, in place of a level"),
    GULLY_RANGE(BenchGround, rows, "rows", INT, 0, GULLY_MAX_SIDE,
                "a plane's rows, in place of a level"),
    GULLY_FIELD(BenchGround, input, "input", PATH, "a terrain file"),
    GULLY_FIELD(BenchGround, recipe, "recipe", PATH, "a recipe, if there is no input"),
    GULLY_FIELD(BenchGround, hills, "hills", BOOL,
                "dry fractal hills, in place of a recipe's noises"),
    GULLY_FIELD(BenchGround, terrain_seed, "terrain-seed", SEED, "seed of the noise"),
    GULLY_RANGE(BenchGround, sea, "sea", REAL, 0, 1, "the share of the area to flood"),
    GULLY_RANGE(BenchGround, voids, "voids", REAL, 0, 1, "the share of the vertices to make void"),
};
const GullySchema bench_ground_schema = {"ground", ground_fields, GULLY_COUNT(ground_fields)};
const GullySchema bench_size_schema = {"size", ground_fields, 2};

BenchGround bench_ground_defaults(void) {
    return (BenchGround){.shape = GULLY_OCTA, .level = 6, .terrain_seed = 1, .sea = (double)NAN};
}

bool bench_is_mesh(GullyShape shape) { return shape == GULLY_TIN || shape == GULLY_TIN_SPHERE; }

double bench_ground_vertices(const BenchGround *ground) {
    if (ground->columns) return (double)ground->columns * ground->rows;
    if (ground->level < 0) return 0;
    return (double)gully_shape_vertices(bench_is_mesh(ground->shape) ? GULLY_PLANE : ground->shape,
                                        ground->level);
}

void bench_shape_recipe(const BenchGround *ground, GullyTerrainSettings *terrain) {
    terrain->shape = ground->shape;
    terrain->level = gully_maxi(ground->level, 0);
    terrain->columns = ground->columns;
    terrain->rows = ground->rows;
    terrain->seed = ground->terrain_seed;
    if (bench_is_mesh(ground->shape)) terrain->points = (int32_t)bench_ground_vertices(ground);
}

bool bench_load_recipe(const BenchTrial *trial, const char *name, GullyRecipe *recipe,
                       GullyError *error) {
    char path[GULLY_PATH_SIZE];
    return bench_find_file(trial, "recipes", name, ".ini", path, error) &&
           gully_recipe_load(path, recipe, error);
}

GullyRecipe *bench_ground_recipe(const BenchGround *ground, const BenchTrial *trial,
                                 GullyError *error) {
    GullyRecipe *recipe = gully_allocate(1, sizeof *recipe, error);
    if (!recipe) return NULL;
    *recipe = gully_recipe_defaults();
    if (*ground->recipe && !bench_load_recipe(trial, ground->recipe, recipe, error)) {
        gully_free(recipe);
        return NULL;
    }
    bench_shape_recipe(ground, &recipe->terrain);
    return recipe;
}

bool bench_ground_check(BenchGround *ground, double bytes_per_vertex, BenchTrial *trial,
                        GullyError *error) {
    const bool read = *ground->input;
    if (ground->shape != GULLY_PLANE || read) {
        ground->columns = 0;
        ground->rows = 0;
    }
    if (ground->columns || ground->rows) {
        ground->columns = ground->columns ? ground->columns : ground->rows;
        ground->rows = ground->rows ? ground->rows : ground->columns;
        ground->level = -1;
    }
    if (read) ground->recipe[0] = '\0';
    if (read || *ground->recipe) ground->hills = false;
    if (!read && ground->level < 0 && !ground->columns)
        return GULLY_FAIL(error, GULLY_INVALID, "level -1 needs an input, or a plane's columns");

    char path[GULLY_PATH_SIZE], what[GULLY_NAME_SIZE];
    snprintf(what, sizeof what, "%s at level %d", gully_shape_names[ground->shape], ground->level);
    if (!gully_require_memory(bench_ground_vertices(ground) * bytes_per_vertex,
                              ground->columns ? "this plane" : what, error))
        return false;
    if (read) return bench_find_file(trial, ".", ground->input, "", path, error);
    GullyRecipe *recipe = bench_ground_recipe(ground, trial, error);
    const bool ok = recipe != NULL;
    gully_free(recipe);
    return ok;
}

GullySurface *bench_surface(const BenchGround *ground, const GullyRun *run, GullyError *error) {
    const double size = 10000;
    const uint32_t points = (uint32_t)bench_ground_vertices(ground);
    if (ground->shape == GULLY_TIN)
        return gully_surface_tin(size, size, points, ground->terrain_seed, run, error);
    if (ground->shape == GULLY_TIN_SPHERE)
        return gully_surface_tin_sphere(size, points, ground->terrain_seed, run, error);
    if (ground->columns) return gully_surface_plane(ground->columns, ground->rows, 10, 10, error);
    return gully_surface_create(ground->shape, ground->level, size, error);
}

/* ---- The ground of a row ---- */

static GullyTerrain *generate(const BenchGround *ground, BenchTrial *trial, GullyError *error) {
    const GullyRun *run = bench_run(trial);
    GullyRecipe *recipe = bench_ground_recipe(ground, trial, error);
    GullyTerrain *terrain = NULL;
    if (recipe) {
        const double start = gully_seconds();
        terrain = gully_terrain_create(gully_recipe_surface(recipe, run, error), error);
        const double built = gully_seconds();
        if (terrain &&
            !(ground->hills ? gully_raise_hills(terrain, ground->terrain_seed, false, run, error)
                            : gully_recipe_fill(recipe, terrain, run, error))) {
            gully_terrain_destroy(terrain);
            terrain = NULL;
        }
        bench_number(trial, "noise_s", gully_seconds() - built);
        bench_number(trial, "build_s", built - start);
    }
    gully_free(recipe);
    return terrain;
}

static GullyTerrain *read_input(const BenchGround *ground, BenchTrial *trial, GullyError *error) {
    char path[GULLY_PATH_SIZE];
    if (!bench_find_file(trial, ".", ground->input, "", path, error)) return NULL;
    GullyImport import = gully_import_defaults();
    import.shape = (int32_t)ground->shape;
    import.level = ground->level;
    if (bench_is_mesh(ground->shape)) import.points = (int32_t)bench_ground_vertices(ground);
    const double start = gully_seconds();
    GullyTerrain *terrain = gully_terrain_read(path, &import, bench_run(trial), NULL, error);
    bench_number(trial, "read_s", gully_seconds() - start);
    return terrain;
}

/* The level comes from a sample of the heights; the row says what share really is land. */
static void flood(GullyTerrain *terrain, double share) {
    enum { PROBES = 4096 };
    double heights[PROBES];
    size_t count = 0;
    for (uint64_t k = 0; k < PROBES; k++) {
        const float height = terrain->heights[gully_random(0, k) % terrain->surface->vertex_count];
        if (!isnan(height)) heights[count++] = (double)height;
    }
    gully_terrain_remove_layer(terrain, GULLY_LAYER_SEA);
    terrain->sea_level = share > 0 && count ? bench_quantile(heights, count, share) : -HUGE_VAL;
}

/* Cubes of space, 16 cells a side, are void or not at random. */
static void punch_voids(GullyTerrain *terrain, double share) {
    const double per_metre = 1 / (16 * terrain->surface->spacing);
    for (uint32_t vertex = 0; vertex < terrain->surface->vertex_count; vertex++) {
        const GullyVec3 p =
            gully_scale(gully_surface_position(terrain->surface, vertex), per_metre);
        const uint64_t column = gully_random((uint64_t)llround(p.x), (uint64_t)llround(p.y));
        if (gully_random_unit(column, (uint64_t)llround(p.z)) < share)
            terrain->heights[vertex] = NAN;
    }
}

GullyTerrain *bench_ground(const BenchGround *ground, BenchTrial *trial, GullyError *error) {
    GullyTerrain *terrain = (*ground->input ? read_input : generate)(ground, trial, error);
    if (!terrain) return NULL;
    if (ground->voids > 0) punch_voids(terrain, ground->voids);
    if (!isnan(ground->sea)) flood(terrain, ground->sea);
    bench_number(trial, "vertices", terrain->surface->vertex_count);
    bench_number(trial, "spacing_m", terrain->surface->spacing);
    bench_number(trial, "land_share", 1 - gully_terrain_sea_share(terrain));
    return terrain;
}
