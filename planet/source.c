/* What all sources share, and the questions that one chunk's samples answer. */
#include "planet/grid.h"

enum { CELLS = GULLY_CHUNK_CELLS, SIDE = GULLY_CHUNK_SIDE };

/* A smooth curve strays from its chords by an eighth of its second difference; rough ground, by a
 * little more. */
static const float ERROR_PER_BEND = 1.0F / 6;

void gully_source_destroy(GullySource *source) {
    if (source) source->destroy(source);
}

bool gully_source_depth(double radius, double spacing, int32_t *level, GullyError *error) {
    if (!(radius > 0 && radius <= 1e12))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "a planet's radius must be above 0 and at most 1e12 m, not %g", radius);
    if (!(spacing > 0))
        return GULLY_FAIL(error, GULLY_INVALID, "the finest spacing must be above 0 m, not %g",
                          spacing);
    *level = gully_chunk_level_for(radius, spacing);
    return true;
}

bool gully_source_survey(const GullySource *source, const GullyGridKernels *kernels,
                         const GullyChunkData *data, GullyGridFacts *facts, GullyError *error) {
    *facts = kernels->survey(data->heights);
    if (facts->finite && (double)facts->range.low > -source->radius) return true;
    const GullyChunk chunk = data->chunk;
    return GULLY_FAIL(error, GULLY_BAD_DATA, "chunk %d/%d/%d/%d has a height that is %s",
                      chunk.face, chunk.level, chunk.i, chunk.j,
                      facts->finite ? "below the planet's centre" : "not a finite number");
}

void gully_source_bound(const GullySource *source, GullyChunkData *data, GullyGridFacts facts,
                        double margin) {
    data->low = facts.range.low;
    data->high = facts.range.high;
    data->error = facts.bend * ERROR_PER_BEND;
    if (data->chunk.level >= source->max_level) return;
    /* Each finer level rounds its heights again. */
    const double rounding = 2e-6 * fmax(fabs((double)data->low), fabs((double)data->high));
    data->low = (float)((double)data->low - margin - rounding);
    data->high = (float)((double)data->high + margin + rounding);
}

bool gully_chunk_measure(const GullySource *source, GullyChunkData *data, GullyError *error) {
    GullyGridFacts facts;
    if (!gully_source_survey(source, gully_grid_kernels(GULLY_ISA_BEST), data, &facts, error))
        return false;
    gully_source_bound(source, data, facts, 0);
    return true;
}

GullyRange gully_grid_range(const float *heights, int32_t a, int32_t b, int32_t cells) {
    float lows[CELLS + 1], highs[CELLS + 1];
    const float *row = heights + gully_chunk_sample(a, b);
    for (int32_t k = 0; k <= cells; k++) lows[k] = highs[k] = row[k];
    for (int32_t down = 1; down <= cells; down++)
        for (int32_t k = 0; k <= cells; k++) {
            const float height = row[down * SIDE + k];
            lows[k] = height < lows[k] ? height : lows[k];
            highs[k] = height > highs[k] ? height : highs[k];
        }
    GullyRange range = {INFINITY, -INFINITY};
    for (int32_t k = 0; k <= cells; k++)
        range = gully_range_union(range, (GullyRange){lows[k], highs[k]});
    return range;
}

float gully_chunk_height(const GullyChunkData *data, double a, double b) {
    return gully_chunk_interpolate(data->heights, a, b);
}

float gully_chunk_interpolate(const float *samples, double a, double b) {
    const int32_t column = gully_clampi((int32_t)a, 0, CELLS - 1);
    const int32_t row = gully_clampi((int32_t)b, 0, CELLS - 1);
    const float *cell = samples + gully_chunk_sample(column, row);
    const double across = a - column, down = b - row;
    const double far = fmin(across, down), side = fabs(across - down);
    return (float)((1 - far - side) * (double)cell[0] + far * (double)cell[SIDE + 1] +
                   side * (double)cell[across > down ? 1 : SIDE]);
}

static GullyVec3 sample_position(const GullyChunkData *data, double radius, int32_t a, int32_t b) {
    return gully_scale(gully_chunk_direction(data->chunk, a, b),
                       radius + (double)data->heights[gully_chunk_sample(a, b)]);
}

GullyVec3 gully_chunk_normal(const GullyChunkData *data, double radius, int32_t a, int32_t b) {
    const GullyVec3 right =
        gully_sub(sample_position(data, radius, a + 1, b), sample_position(data, radius, a - 1, b));
    const GullyVec3 down =
        gully_sub(sample_position(data, radius, a, b + 1), sample_position(data, radius, a, b - 1));
    return gully_unit(gully_cross(down, right));
}

GullyRange gully_chunk_range(const float *heights) {
    const GullyGridFacts facts = gully_grid_kernels(GULLY_ISA_BEST)->survey(heights);
    return facts.finite ? facts.range : (GullyRange){NAN, NAN};
}
