/* Cuts a rectangle or a sphere into bands of tiles, in four colours, so that tiles of one colour
 * can be filled with points at once. Lengths are in the least distance between points. */
#ifndef CORE_TIN_TILING_H
#define CORE_TIN_TILING_H

#include "core/tin/front.h"
#include <gully/maths.h>

typedef struct GullyPoissonTile {
    GullyVec3 middle, east, north;
    GullyBound bounds[4];
    int32_t colour;
    uint32_t nearby_first, nearby_end; /* the tiles of its band and the two beside it */
    /* Its points: those near its border first, and the others back from the end of its room. */
    uint32_t border_count, inner_count;
} GullyPoissonTile;

typedef struct GullyPoissonTiling {
    double width, height, radius; /* a rectangle, or else a sphere */
    double spread;                /* from a tile's middle to its furthest corner */
    double half;                  /* from there to the edge of all that matters to it, projected */
    uint32_t capacity;            /* more than the points that a tile can see */
    uint32_t count;
    GullyPoissonTile *tiles; /* release with gully_free */
} GullyPoissonTiling;

/* Fills in the rest from the first three members. */
bool gully_tiling_cut(GullyPoissonTiling *tiling, GullyError *error);

/* The same bits on every platform: x is the cosine and y the sine. */
GullyVec3 gully_unit_turn(double turns);

#endif
