/* What sources, the cache and collision share about a chunk's square of samples. */
#ifndef PLANET_GRID_H
#define PLANET_GRID_H

#include "core/surface/cube_map.h"
#include <gully/dispatch.h>
#include <gully/source.h>

/* ---- Geometry ---- */

/* Where line `index` of the 2^bits across a face lies on the cube of side 2. */
static inline double gully_face_line(double index, int32_t bits) {
    const double cell =
        (double)((int64_t)1 << (32 - bits)) * 0x1p-31; /* 2 / 2^bits, without dividing */
    return gully_cube_warp(index * cell - 1);
}
/* The narrowest cone round the chunk's middle that holds it. */
void gully_chunk_cone(GullyChunk chunk, GullyVec3 *axis, double *cosine, double *sine);
/* No triangle of this level dips below this share of the radius of its lowest corner. */
double gully_chunk_flatness(int32_t level);

/* ---- Samples ---- */

typedef struct GullyGridFacts {
    GullyRange range; /* without the apron */
    float bend;       /* the largest second difference along a row, column or diagonal */
    bool finite;      /* apron included */
} GullyGridFacts;

/* The side of a grid of `cells` cells with an apron. */
static inline int32_t gully_grid_side(int32_t cells) { return cells + 1 + 2 * GULLY_CHUNK_APRON; }

/* The samples of a chunk divided into 2^bits cells a side, with an apron. */
typedef void GullyGridPoints(GullyChunk chunk, int32_t bits, double radius, double *x, double *y,
                             double *z);
/* Doubles the resolution of a square of `cells` cells, which with its apron begins at `coarse`, by
 * four-point subdivision (Deslauriers and Dubuc 1989). `fine` gets an apron too. */
typedef void GullyGridDouble(const float *coarse, int32_t stride, int32_t cells, float *fine);
typedef GullyGridFacts GullyGridSurvey(const float *heights);

typedef struct GullyGridKernels {
    GullyGridPoints *points;
    GullyGridDouble *subdivide;
    GullyGridSurvey *survey;
} GullyGridKernels;

typedef const GullyGridKernels *GullyGridKernelsOfIsa(void);
GULLY_LANES_DECLARE(GullyGridKernelsOfIsa, gully_grid_kernels);
const GullyGridKernels *gully_grid_kernels(GullyIsa isa);

/* Where a child's quarter, with its apron, begins in its parent's grid of `cells` cells. */
static inline int32_t gully_grid_quarter(GullyChunk child, int32_t cells) {
    return ((child.j & 1) * gully_grid_side(cells) + (child.i & 1)) * (cells / 2);
}

/* ---- Sources ---- */

/* Floats from one slot's samples to the next. */
static inline size_t gully_source_stride(const GullySource *source) {
    return (GULLY_CHUNK_SAMPLES + source->carry + 15) / 16 * 16;
}

/* Surveys new heights, and fails if they make no planet. */
bool gully_source_survey(const GullySource *source, const GullyGridKernels *kernels,
                         const GullyChunkData *data, GullyGridFacts *facts, GullyError *error);
/* Sets the chunk's bounds, given that finer levels stay within `margin` of its samples' range. */
void gully_source_bound(const GullySource *source, GullyChunkData *data, GullyGridFacts facts,
                        double margin);
/* Fails unless the layer is a planet's, and has some ground. */
bool gully_source_check_terrain(const GullyTerrain *terrain, const float *values,
                                GullySummary *summary, GullyError *error);
/* The finest level for a spacing that a caller gave. */
bool gully_source_depth(double radius, double spacing, int32_t *level, GullyError *error);

#endif
