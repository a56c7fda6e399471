/* Grows Poisson-disk points over one tile: each point in turn tries a ring of places at just the
 * least distance, and takes all that are free (Bridson 2007, with the ring of Roberts 2019).
 *
 * Lengths are in that distance, from the tile's middle. A sphere's tile is projected
 * stereographically, where points p and q are too close if |p - q|² < stretch(p) * stretch(q). */
#ifndef CORE_TIN_FRONT_H
#define CORE_TIN_FRONT_H

#include <gully/dispatch.h>
#include <math.h>

enum { GULLY_RING = 16, GULLY_RING_TURNS = 64, GULLY_FRONT_MOST_REACH = 15 };

/* A cell's diagonal is just under 1, so it holds at most one point. */
#define GULLY_FRONT_CELLS_PER_UNIT 1.415F
#define GULLY_FRONT_EMPTY 1e9F

typedef struct GullyRing {
    float x[GULLY_RING], y[GULLY_RING];
} GullyRing;

/* A line or a circle: x * p.x + y * p.y + square * |p|² + constant is about the depth inside it. */
typedef struct GullyBound {
    float x, y, square, constant;
} GullyBound;

typedef struct GullyFront {
    const GullyRing *rings; /* GULLY_RING_TURNS of them */
    uint64_t seed;
    float bulge;                    /* stretch(p) = 1 + bulge * |p|² */
    float most_stretch;             /* anywhere in the grid */
    GullyBound bounds[4];           /* of the tile: points outside are made, but make no others */
    float left, right, bottom, top; /* no point is made outside these */

    float *cell_x, *cell_y; /* GULLY_FRONT_EMPTY or a point; `side` cells square */
    int32_t side, reach;    /* `reach` cells hold all that can block a point's ring */
    float half;             /* the grid runs from -half */

    float *x, *y; /* the queue of points */
    uint32_t count, capacity;
} GullyFront;

static inline float gully_front_depth(const GullyFront *front, float x, float y) {
    float depth = INFINITY;
    for (int32_t k = 0; k < 4; k++) {
        const GullyBound bound = front->bounds[k];
        const float inside =
            bound.x * x + bound.y * y + bound.square * (x * x + y * y) + bound.constant;
        depth = inside < depth ? inside : depth;
    }
    return depth;
}

static inline int32_t gully_front_cell(const GullyFront *front, float x, float y) {
    return (int32_t)((y + front->half) * GULLY_FRONT_CELLS_PER_UNIT) * front->side +
           (int32_t)((x + front->half) * GULLY_FRONT_CELLS_PER_UNIT);
}

static inline void gully_front_add(GullyFront *front, float x, float y) {
    const int32_t cell = gully_front_cell(front, x, y);
    front->cell_x[cell] = front->x[front->count] = x;
    front->cell_y[cell] = front->y[front->count++] = y;
}

/* Works through the queue, adding to it, until the tile is full. */
typedef void GullyFrontGrow(GullyFront *front);
GULLY_LANES_DECLARE(GullyFrontGrow, gully_front_grow);

#endif
