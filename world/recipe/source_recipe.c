/* Heights from a recipe's noise.
 *
 * A chunk computes only the octaves that are short beside its cells. The sums over longer ones, its
 * carry, are kept on a grid of half the resolution: it subdivides a quarter of its parent's, and
 * adds the one octave that has become long enough. So a chunk costs the same at any depth. */
#include "planet/grid.h"
#include <gully/recipe.h>
#include <string.h>

enum {
    SAMPLES = GULLY_CHUNK_SAMPLES,
    CARRY_CELLS = GULLY_CHUNK_CELLS / 2,
    CARRY_SIDE = CARRY_CELLS + 1 + 2 * GULLY_CHUNK_APRON,
    CARRY_SAMPLES = CARRY_SIDE * CARRY_SIDE,
    PADDED = (SAMPLES + 15) / 16 * 16,
};

/* The shortest wavelengths, in cells, that are carried; that are computed on the carry's grid, but
 * too roughly to pass on; and that are shown at all. */
static const double CARRIED = 16, HALVED = 8, SHOWN = 2;

typedef struct RecipeSource {
    GullySource source;
    GullyNoise *noise;
    GullyNoiseFacts facts;
    bool exact; /* nothing is carried */
    const GullyGridKernels *kernels;
    double omitted[GULLY_CHUNK_MAX_LEVEL + 1]; /* by level: what finer octaves can add */
} RecipeSource;

typedef struct Scratch {
    double x[PADDED], y[PADDED], z[PADDED];
    float *planes[]; /* one for each carry, followed by room for each at both resolutions */
} Scratch;

static float *carry_plane(const GullyChunkData *data, int32_t plane) {
    return data->heights + SAMPLES + plane * CARRY_SAMPLES;
}

/* Leaves the scratch's planes holding the sums down to HALVED, at every sample. */
static void sum_long_octaves(const RecipeSource *self, const GullyChunkData *parent,
                             const GullyChunkData *data, double spacing, Scratch *scratch) {
    const int32_t carries = self->facts.carries;
    const int32_t quarter = gully_grid_quarter(data->chunk, CARRY_CELLS);
    for (int32_t k = 0; k < carries; k++) {
        scratch->planes[k] = carry_plane(data, k);
        if (parent)
            self->kernels->subdivide(carry_plane(parent, k) + quarter, CARRY_SIDE, CARRY_CELLS / 2,
                                     scratch->planes[k]);
    }
    self->kernels->points(data->chunk, GULLY_CHUNK_BITS - 1, self->source.radius, scratch->x,
                          scratch->y, scratch->z);
    const GullyNoisePoints points = {CARRY_SAMPLES, scratch->x, scratch->y, scratch->z};
    gully_noise_advance(self->noise, &points, parent ? 2 * CARRIED * spacing : (double)INFINITY,
                        CARRIED * spacing, scratch->planes);

    float *full = (float *)(scratch->planes + carries), *half = full + carries * PADDED;
    memcpy(half, carry_plane(data, 0), self->source.carry * sizeof(float));
    for (int32_t k = 0; k < carries; k++) scratch->planes[k] = half + k * CARRY_SAMPLES;
    gully_noise_advance(self->noise, &points, CARRIED * spacing, HALVED * spacing, scratch->planes);
    for (int32_t k = 0; k < carries; k++) {
        self->kernels->subdivide(scratch->planes[k], CARRY_SIDE, CARRY_CELLS, full + k * PADDED);
        scratch->planes[k] = full + k * PADDED;
    }
}

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *memory, GullyError *error) {
    const RecipeSource *self = (const RecipeSource *)source;
    Scratch *scratch = memory;
    const double spacing = gully_chunk_spacing(source->radius, data->chunk.level);
    const bool shows_all = self->exact && data->chunk.level == source->max_level;
    if (!self->exact) sum_long_octaves(self, parent, data, spacing, scratch);
    self->kernels->points(data->chunk, GULLY_CHUNK_BITS, source->radius, scratch->x, scratch->y,
                          scratch->z);
    const GullyNoisePoints points = {SAMPLES, scratch->x, scratch->y, scratch->z};
    gully_noise_resume(self->noise, &points, HALVED * spacing, shows_all ? 0 : SHOWN * spacing,
                       self->exact ? NULL : (const float *const *)scratch->planes, data->heights);

    GullyGridFacts survey;
    if (!gully_source_survey(source, self->kernels, data, &survey, error)) return false;
    gully_source_bound(source, data, survey,
                       (double)survey.bend + self->omitted[data->chunk.level]);
    return true;
}

static void destroy(GullySource *source) {
    gully_noise_destroy(((RecipeSource *)source)->noise);
    gully_free(source);
}

static GullySource *create(const GullyRecipe *recipe, double spacing, bool exact,
                           const GullyRun *run, GullyError *error) {
    if (!gully_recipe_check(recipe, error)) return NULL;
    const double radius = gully_recipe_space(recipe).radius;
    if (radius == 0) {
        gully_set_error(
            error, GULLY_INVALID,
            "chunks need a planet, and this recipe's shape is flat: give it shape = cube");
        return NULL;
    }
    int32_t max_level;
    if (!gully_source_depth(radius, spacing, &max_level, error)) return NULL;
    RecipeSource *self = gully_allocate(1, sizeof *self, error);
    if (self) self->noise = gully_recipe_heights(recipe, run, error);
    if (!self || !self->noise) {
        gully_free(self);
        return NULL;
    }
    self->facts = gully_noise_facts(self->noise);
    self->kernels = gully_grid_kernels(gully_run_isa(run));
    for (int32_t level = 0; level <= max_level; level++)
        self->omitted[level] =
            gully_noise_omitted(self->noise, SHOWN * gully_chunk_spacing(radius, level));
    self->exact = exact;
    const size_t carries = exact ? 0 : (size_t)self->facts.carries;
    self->source = (GullySource){
        .radius = radius,
        .sea_level = recipe->terrain.sea ? recipe->terrain.sea_level : -(double)INFINITY,
        .max_level = max_level,
        .carry = carries * CARRY_SAMPLES,
        .scratch_size = sizeof(Scratch) +
                        carries * (sizeof(float *) + (PADDED + CARRY_SAMPLES) * sizeof(float)),
        .load = load,
        .destroy = destroy};
    return &self->source;
}

GullySource *gully_source_recipe(const GullyRecipe *recipe, double spacing, const GullyRun *run,
                                 GullyError *error) {
    return create(recipe, spacing, false, run, error);
}

GullySource *gully_source_recipe_exact(const GullyRecipe *recipe, double spacing,
                                       const GullyRun *run, GullyError *error) {
    return create(recipe, spacing, true, run, error);
}
