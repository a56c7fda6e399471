/* Heights from a user's function. */
#include "planet/grid.h"

typedef struct CallbackSource {
    GullySource source;
    GullyCallbackPlanet planet;
    const GullyGridKernels *kernels;
} CallbackSource;

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *scratch, GullyError *error) {
    (void)parent;
    const CallbackSource *self = (const CallbackSource *)source;
    const GullyCallbackPlanet *planet = &self->planet;
    const GullyChunk chunk = data->chunk;
    double *x = scratch, *y = x + GULLY_CHUNK_SAMPLES, *z = y + GULLY_CHUNK_SAMPLES;
    self->kernels->points(chunk, GULLY_CHUNK_BITS, 1, x, y, z);

    const double spacing = gully_chunk_spacing(source->radius, chunk.level);
    GullyError cause = {GULLY_BAD_DATA, "the height function failed"};
    if (!planet->heights(planet->user, x, y, z, GULLY_CHUNK_SAMPLES, spacing, data->heights,
                         &cause))
        return GULLY_FAIL(error, cause.status, "chunk %d/%d/%d/%d: %s", chunk.face, chunk.level,
                          chunk.i, chunk.j, cause.message);
    GullyGridFacts facts;
    if (!gully_source_survey(source, self->kernels, data, &facts, error)) return false;
    /* No point is further than the mean spacing from a sample. */
    gully_source_bound(source, data, facts, planet->steepest * spacing);
    return true;
}

static void destroy(GullySource *source) { gully_free(source); }

GullySource *gully_source_callback(const GullyCallbackPlanet *planet, GullyError *error) {
    int32_t max_level;
    if (!gully_source_depth(planet->radius, planet->spacing, &max_level, error)) return NULL;
    if (!planet->heights || !(planet->steepest > 0 && planet->steepest <= 1e6)) {
        gully_set_error(error, GULLY_INVALID,
                        "a callback planet needs a height function, and its steepest slope (above "
                        "0 and at most 1e6)");
        return NULL;
    }
    CallbackSource *self = gully_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    self->source = (GullySource){.radius = planet->radius,
                                 .sea_level = planet->sea_level,
                                 .max_level = max_level,
                                 .scratch_size = 3 * sizeof(double) * GULLY_CHUNK_SAMPLES,
                                 .load = load,
                                 .destroy = destroy};
    self->planet = *planet;
    self->kernels = gully_grid_kernels(GULLY_ISA_BEST);
    return &self->source;
}
