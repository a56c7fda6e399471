/* What a pool of drops keeps. This header, grid.h, fall.h, step.h and heights.h are built both as
 * C, over any number of lanes, and as one lane of OpenCL C.
 *
 * In a *pass*, a group of drops each move one step. They only read the heights, and add what they
 * cut and deposit to sums of whole numbers, so their order makes no difference. Then some of the
 * cuts are brushed, and the sums are added to the heights. */
#ifndef KERNELS_DROPLETS_POOL_STATE_H
#define KERNELS_DROPLETS_POOL_STATE_H

#include <stddef.h>
#include <stdint.h>

#ifndef GULLY_GLOBAL
#define GULLY_GLOBAL /* a device's main memory */
#endif

/* Cuts wait in *panels*: squares of a chart, each with its own brush and a margin of zeros for it.
 * Panels take turns to be brushed, by colour, and no two of one colour touch within a chart. */
enum { GULLY_PANEL_SHIFT = 7, GULLY_PANEL_SIDE = 1 << GULLY_PANEL_SHIFT, GULLY_PANEL_COLOURS = 4 };

typedef struct GullyPanel {
    int32_t index; /* by chart, row and column */
    int32_t chart, left, top;
    int32_t first_tap, end_tap;
} GullyPanel;

/* The weight of two cells' cuts in a vertex: the one that lies `offset` places after the vertex's
 * own cell in a panel, and the one opposite. */
typedef struct GullyTap {
    int32_t offset;
    float weight;
} GullyTap;

/* GullySeam, with its shift in fixed point. */
typedef struct GullyPoolSeam {
    int32_t chart, ii, ij, ji, jj;
    uint32_t shift_x, shift_y;
} GullyPoolSeam;

/* A vertex that is held up on an open edge, and its neighbours that are not. */
typedef struct GullyHeld {
    uint32_t vertex, inner_count, inner[8];
} GullyHeld;

typedef enum GullyPoolEdge {
    GULLY_POOL_OPEN,
    GULLY_POOL_WALLED,
    GULLY_POOL_WRAPS,
    GULLY_POOL_SEAMS,
} GullyPoolEdge;

/* Every member has 32 bits, so that a device lays it out as the host does. */
typedef struct GullyPoolConstants {
    uint32_t vertex_count;
    int32_t edge; /* a GullyPoolEdge */
    int32_t chart_count, columns, rows, cell_columns, cell_rows;
    int32_t point;                        /* the fraction bits of a drop's place */
    int32_t metric_side, metric_shift;    /* entries along the table, and log2 of their cells */
    float least_determinant;              /* of the metrics: that of the largest cell */
    int32_t even_cells;                   /* the areas only correct the books */
    int32_t reach;                        /* of the brush */
    int32_t panels_across, panels_down;   /* in each chart */
    int32_t panel_stride, panel_rows;     /* margins included */
    int32_t patch;                        /* a batch's slot has a square of this side; 0 if live */
    int32_t patches_across, patches_down; /* in each chart */
    int32_t tries;                        /* of a new drop to find land, in one pass */
    int32_t most_started;                 /* drops of a counted live rain; 0 for no end */
    uint32_t slot_stride;                 /* from one field of the drops to the next */
    int32_t brushed, settle, lifetime;

    float unit, per_unit; /* of the sums, in metres over a mean cell */
    int32_t rounding;     /* the most units that rounding can add to a deposit */
    float widest_cell;    /* the most volume that the ground gains from a unit */
    float per_area;
    float least_held;                          /* the floor of a held vertex stays above `base` */
    float lowest, base, shore, slack, wettest; /* as in GullyGuard */
    float kept_from, sea_level, summit;        /* as in GullyCeiling */
} GullyPoolConstants;

/* A drop's place is in fixed point. Its tag is 0 for an empty slot. */
enum { GULLY_DROP_X, GULLY_DROP_Y, GULLY_DROP_TAG, GULLY_DROP_LAST_X, GULLY_DROP_LAST_Y };
enum { GULLY_DROP_CHANCE = GULLY_DROP_LAST_Y + 1, GULLY_DROP_INTS };
enum { GULLY_DROP_LOAD, GULLY_DROP_SPEED, GULLY_DROP_WATER };
enum { GULLY_DROP_HEADING_X = GULLY_DROP_WATER + 1, GULLY_DROP_HEADING_Y, GULLY_DROP_FLOATS };
/* From its low bits up, a tag holds the drop's chart, its last chart, and its age plus 1. */
enum { GULLY_TAG_CHART = 15, GULLY_TAG_LAST = 4, GULLY_TAG_AGE = 8 };

/* Each array's type and name. Those that a job does not need are NULL. */
#define GULLY_POOL_ARRAYS(ARRAY)                                                                   \
    ARRAY(float, heights)                                                                          \
    ARRAY(float, floors)                                                                           \
    ARRAY(const float, softness)                                                                   \
    ARRAY(const float, protect)                                                                    \
    ARRAY(const float, rain)                                                                       \
    ARRAY(const float, areas)   /* m², by a chart's vertex, or by a plane's row */                \
    ARRAY(const float, metrics) /* a GullyMetric each */                                           \
    ARRAY(const GullyPoolSeam, seams)                                                              \
    ARRAY(const uint32_t, frames)   /* the vertices that lie round each chart */                   \
    ARRAY(const GullyPanel, panels) /* by colour */                                                \
    ARRAY(const GullyTap, taps)                                                                    \
    ARRAY(const GullyHeld, held)                                                                   \
    ARRAY(int32_t, quotas) /* droplets still to fall in each slot of a batch */                    \
    ARRAY(int32_t, drop_ints)                                                                      \
    ARRAY(float, drop_floats)                                                                      \
    ARRAY(int32_t, cuts)   /* by panel and cell */                                                 \
    ARRAY(int32_t, due)    /* by vertex: the volume that it is to gain in this pass */             \
    ARRAY(int32_t, crowds) /* by vertex: how much of its room drops have claimed */

typedef struct GullyPool {
    GullyPoolConstants is;
#define ARRAY(Type, name) GULLY_GLOBAL Type *name;
    GULLY_POOL_ARRAYS(ARRAY)
#undef ARRAY
} GullyPool;

/* A crowd of this size has claimed all of a vertex's room. */
enum { GULLY_FULL_CROWD = 64 };

typedef struct GullyPoolPass {
    uint32_t keys[2];
    int32_t first_slot, end_slot;
    int32_t stagger; /* see rain_on_patch */
    int32_t first_held, end_held;
    int32_t first_panel, end_panel;
} GullyPoolPass;

/* The pool's books. Volumes are in its unit. */
typedef enum GullyTallyEntry {
    GULLY_TALLY_DRAWN,   /* droplets taken from the quotas */
    GULLY_TALLY_FALLEN,  /* in a batch, on land or sea */
    GULLY_TALLY_STARTED, /* on land */
    GULLY_TALLY_ENDED,
    GULLY_TALLY_STEPS,
    GULLY_TALLY_OFFERED, /* by drops to the ground */
    GULLY_TALLY_LOWERED,
    GULLY_TALLY_RAISED,
    GULLY_TALLY_ENTRIES,
} GullyTallyEntry;

typedef struct GullyTally {
    int64_t of[GULLY_TALLY_ENTRIES];
} GullyTally;

/* Where a panel begins in `cuts`. A panel's worth of zeros lies before the first. */
static inline size_t gully_panel_start(const GullyPool *pool, int32_t index) {
    return (size_t)(index + 1) * (size_t)pool->is.panel_stride * (size_t)pool->is.panel_rows;
}

/* The column and row count the panel's margin. */
static inline GULLY_GLOBAL int32_t *gully_cut_at(const GullyPool *pool, int32_t panel,
                                                 int32_t column, int32_t row) {
    return pool->cuts + gully_panel_start(pool, panel) + (row * pool->is.panel_stride + column);
}

static inline GULLY_GLOBAL int32_t *gully_drop_ints(const GullyPool *pool, int32_t field) {
    return pool->drop_ints + (size_t)field * pool->is.slot_stride;
}

static inline GULLY_GLOBAL float *gully_drop_floats(const GullyPool *pool, int32_t field) {
    return pool->drop_floats + (size_t)field * pool->is.slot_stride;
}

#endif
