/* The batch schedule's plan. A chart is cut into tiles. A visit copies a tile and its margin into a
 * window, across seams if need be, runs a round of droplets there, and adds the changes back. */
#ifndef KERNELS_DROPLETS_TILES_TILING_H
#define KERNELS_DROPLETS_TILES_TILING_H

#include "kernels/droplets/shared/droplet.h"
#include "kernels/droplets/shared/guard.h"
#include <stdatomic.h>

typedef struct GullyRect {
    int32_t left, top, right, bottom; /* right and bottom lie just outside */
} GullyRect;

static inline GullyRect gully_grown(GullyRect rect, int32_t by) {
    return (GullyRect){rect.left - by, rect.top - by, rect.right + by, rect.bottom + by};
}

static inline GullyRect gully_overlap(GullyRect a, GullyRect b) {
    return (GullyRect){gully_maxi(a.left, b.left), gully_maxi(a.top, b.top),
                       gully_mini(a.right, b.right), gully_mini(a.bottom, b.bottom)};
}

static inline int64_t gully_cells_in(GullyRect rect) {
    return (int64_t)(rect.right - rect.left) * (rect.bottom - rect.top);
}

/* One blur along a line of the grid, with weights outer, inner, centre, inner, outer. */
typedef struct GullyBrushPass {
    int32_t step_i, step_j;
    float outer, inner, centre;
} GullyBrushPass;

enum { GULLY_MAX_BRUSH_PASSES = 16 };

typedef struct GullyBrush {
    int32_t pass_count;
    int32_t reach; /* cells, along i or j */
    GullyBrushPass passes[GULLY_MAX_BRUSH_PASSES];
} GullyBrush;

/* A brush that is round on the ground, on average over these cells of a chart. */
GullyBrush gully_brush_for(const GullyMetrics *metrics, GullyRect cells, double spread);

/* A droplet that has left a window, waiting for the tile that it has reached. */
typedef struct GullyArrival {
    GullyDroplet droplet;
    GullyVec2 place; /* from the corner of that tile */
    GullyVec2 move;  /* its last, in the chart */
} GullyArrival;

/* A quarter of a tile. Visits whose windows share a block take their turns in a fixed order, so the
 * result does not depend on the threads. */
typedef struct GullyBlock {
    alignas(64) atomic_uint_fast64_t turns_taken;
    int32_t visitors; /* tiles whose windows touch it */
    GullyArrival *inbox;
    size_t inbox_count, inbox_size;
} GullyBlock;

typedef struct GullyClaim {
    int32_t block, turn; /* the turn within each round */
    size_t first_post;   /* where in its inbox the latest visit began to add */
} GullyClaim;

/* Part of a window's row that lies outside the chart: a straight line of another chart's vertices.
 */
typedef struct GullyGhosts {
    int32_t offset, length;
    uint32_t vertex; /* the first */
    int32_t step;    /* from one vertex to the next */
} GullyGhosts;

typedef struct GullyTile {
    int32_t chart, colour;
    GullyRect core;   /* the cells where its rain falls */
    GullyRect walk;   /* the cells that its droplets may cross */
    GullyRect window; /* the vertices that they may change */
    GullyRect own;    /* the part of the window that the chart owns */
    int32_t stride;   /* floats from one row of the window to the next */
    int32_t blocks[4];
    GullyBrush brush;
    GullyGhosts *ghosts;
    GullyClaim *claims;
    int32_t ghost_count, claim_count;

    bool has_corner;  /* its walk reaches past a corner of a sphere's chart */
    float land_share; /* roughly, but 0 only if there is none */
    float largest_area;
    double share_before, share; /* of the rain: that of the tiles before it, and its own */
    /* In metres over a mean cell; on its own cache line, as another thread has the next tile. */
    alignas(64) GullyLedger ledger;
} GullyTile;

typedef struct GullyTiling {
    const GullyJob *job;
    GullyGuard guard;
    GullyMetrics metrics;
    bool auto_vectorised; /* see kernels/droplets/auto.h */
    int32_t packet;
    int32_t margin;  /* the most cells that a droplet walks beyond its tile */
    int32_t dither;  /* how much of that margin each packet gives up, at most */
    int32_t showers; /* in a visit, at most; the cuts are brushed into the window after each */
    uint64_t rounds;

    int32_t tile_count, block_count;
    GullyTile *tiles; /* in the order of their visits */
    GullyBlock *blocks;
    int32_t blocks_across, blocks_down;  /* in each chart */
    int32_t *block_columns, *block_rows; /* by i and by j */
    int32_t *tile_lefts, *tile_tops;     /* by a tile's column and row */

    /* The most that any visit needs, in floats. */
    size_t window_size, brush_shift, ghost_size;
    int32_t stride, window_rows;
    int32_t mark_shift; /* a column, shifted down by this, is below 64 */
} GullyTiling;

/* Release it whether or not this succeeds. */
bool gully_tiling_init(GullyTiling *tiling, const GullyJob *job, GullyError *error);
void gully_tiling_release(GullyTiling *tiling);

/* Leaves a droplet for the tile that holds `place`. False if memory runs out. */
bool gully_tiling_post(const GullyTiling *tiling, GullyChartPoint place, GullyArrival arrival);

/* Where a pass's centre lies from its first weight, in a window's floats, is twice this. */
static inline int32_t gully_pass_offset(const GullyBrushPass *pass, int32_t stride) {
    return pass->step_j * stride + pass->step_i;
}

#endif
