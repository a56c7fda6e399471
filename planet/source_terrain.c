/* Heights from a sphere in memory. A cube's vertices are the finest chunks' samples, exactly. */
#include "planet/grid.h"
#include <assert.h>
#include <gully/resample.h>
#include <string.h>

enum { CELLS = GULLY_CHUNK_CELLS, APRON = GULLY_CHUNK_APRON };

typedef struct TerrainSource {
    GullySource source;
    const GullySurface *surface;
    const float *values;
    float *filled; /* its own copy of a layer with voids */
    GullyRange range;
    const GullyGridKernels *kernels;
} TerrainSource;

static void read_row(const TerrainSource *self, GullyChunk chunk, int32_t b, float *row) {
    const GullySurface *surface = self->surface;
    const int32_t finer = surface->level - GULLY_CHUNK_BITS - chunk.level;
    const int32_t step = surface->shape == GULLY_CUBE && finer >= 0 ? 1 << finer : 0;
    const int32_t side = surface->columns, j = (chunk.j * CELLS + b) * step;
    const bool on_grid = step > 0 && j >= 0 && j <= side;
    for (int32_t a = -APRON; a <= CELLS + APRON; a++) {
        const int32_t i = (chunk.i * CELLS + a) * step;
        if (!on_grid || i < 0 || i > side)
            row[a] =
                gully_surface_sample(surface, self->values, gully_chunk_direction(chunk, a, b));
        else if (i < side && j < side)
            row[a] = self->values[((size_t)chunk.face * (size_t)side + (size_t)j) * (size_t)side +
                                  (size_t)i];
        else
            row[a] = self->values[gully_chart_vertex(surface, chunk.face, i, j)];
    }
}

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *scratch, GullyError *error) {
    (void)parent, (void)scratch;
    const TerrainSource *self = (const TerrainSource *)source;
    for (int32_t b = -APRON; b <= CELLS + APRON; b++)
        read_row(self, data->chunk, b, data->heights + gully_chunk_sample(0, b));
    GullyGridFacts facts;
    if (!gully_source_survey(source, self->kernels, data, &facts, error)) return false;
    /* Anything may lie between a coarse chunk's samples. */
    if (data->chunk.level < source->max_level) facts.range = self->range;
    gully_source_bound(source, data, facts, 0);
    return true;
}

static void destroy(GullySource *source) {
    gully_free(((TerrainSource *)source)->filled);
    gully_free(source);
}

static bool fill_voids(TerrainSource *self, GullyError *error) {
    const size_t count = self->surface->vertex_count;
    self->filled = gully_allocate(count, sizeof *self->filled, error);
    if (!self->filled) return false;
    self->values = memcpy(self->filled, self->values, count * sizeof *self->filled);
    return gully_fill_voids(self->surface, self->filled, error);
}

bool gully_source_check_terrain(const GullyTerrain *terrain, const float *values,
                                GullySummary *summary, GullyError *error) {
    if (terrain->surface->radius == 0)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "chunks need a planet, and this terrain is flat: wrap it round a sphere "
                          "with --shape cube --level L");
    *summary = gully_summarise(terrain->surface, values);
    return summary->voids < terrain->surface->vertex_count ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "the planet is all void");
}

GullySource *gully_source_terrain(const GullyTerrain *terrain, const float *values,
                                  GullyError *error) {
    assert(terrain && values);
    const GullySurface *surface = terrain->surface;
    GullySummary summary;
    if (!gully_source_check_terrain(terrain, values, &summary, error)) return NULL;
    TerrainSource *self = gully_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    /* A cube's spacing and its chunks' differ by its two extra vertices. */
    const double spacing = surface->spacing * 1.001;
    self->source = (GullySource){.radius = surface->radius,
                                 .sea_level = terrain->sea_level,
                                 .max_level = gully_chunk_level_for(surface->radius, spacing),
                                 .load = load,
                                 .destroy = destroy};
    self->surface = surface;
    self->values = values;
    self->range = (GullyRange){(float)summary.min, (float)summary.max};
    self->kernels = gully_grid_kernels(GULLY_ISA_BEST);
    if (summary.voids == 0 || fill_voids(self, error)) return &self->source;
    destroy(&self->source);
    return NULL;
}
