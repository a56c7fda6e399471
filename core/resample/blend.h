/* Interpolates inside one row-major grid, many points at a time. */
#ifndef CORE_RESAMPLE_BLEND_H
#define CORE_RESAMPLE_BLEND_H

#include <gully/dispatch.h>

typedef enum GullyBlend { GULLY_BLEND_NEAREST, GULLY_BLEND_LINEAR, GULLY_BLEND_CUBIC } GullyBlend;

enum { GULLY_SPAN = 32 };

/* Points of one chart, at (i + di[k], j + dj[k]): whole cells apart keep the floats precise. */
typedef struct GullyChartPoints {
    int32_t chart, i, j, count;
    float di[GULLY_SPAN], dj[GULLY_SPAN];
} GullyChartPoints;

typedef struct GullyBlendGrid {
    const float *values;
    int32_t columns, rows;
    GullyBlend blend;
    bool triangular; /* each cell is two equilateral triangles, split from (i, j) to (i + 1, j + 1)
                      */
} GullyBlendGrid;

/* Returns a bit for each point that it left undone: its 4x4 values hold a void, or are not all in
 * the grid, or a cubic would reach over the fold along a triangular grid's diagonal. Reads and
 * writes whole vectors, up to GULLY_SPAN points. */
typedef uint32_t GullyBlendSpan(const GullyBlendGrid *grid, const GullyChartPoints *span,
                                float *out);
GULLY_LANES_DECLARE(GullyBlendSpan, gully_blend_span);

#endif
