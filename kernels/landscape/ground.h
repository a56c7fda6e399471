/* The state that rivers and slopes work on, on one surface. */
#ifndef KERNELS_LANDSCAPE_GROUND_H
#define KERNELS_LANDSCAPE_GROUND_H

#include "core/hydrology/router.h"
#include <gully/landscape.h>

/* Where erosion may act, and how hard. Each may be NULL. */
typedef enum GullyControl {
    GULLY_CONTROL_RAIN,     /* with a mean of 1 over the land */
    GULLY_CONTROL_SOFTNESS, /* scales cutting, from 0 to 1 */
    GULLY_CONTROL_FREEDOM,  /* scales every change, from 0 to 1 */
    GULLY_CONTROL_GUIDE,    /* 1 where a river should run */
    GULLY_CONTROLS,
} GullyControl;

/* One call of gully_erode, with its settings checked. */
typedef struct GullyErosion {
    GullyTerrain *terrain;
    GullyErosionSettings settings;
    GullyDropletSettings droplets;
    const GullyRegistry *registry;
    const GullyRun *run;
    GullyGraph *graph;
    float *controls[GULLY_CONTROLS];
    float *loose; /* metres of sediment on each vertex, if it is recorded */
    GullyLedger ledger;
} GullyErosion;

typedef struct GullyGround {
    const GullyGraph *graph;
    GullyRouter *router;
    float *heights; /* the sea is level */
    float *flow, *water, *spare;
    float *const *controls; /* by GullyControl; borrowed, like `loose` */
    float *loose;
    float *activity; /* from 0 to 1: scales what is done without a river; NULL for 1 */
    float shore;     /* the lowest height that is above the sea */
    GullyLedger *ledger;
} GullyGround;

/* Release it even if this fails. */
bool gully_ground_init(GullyGround *ground, const GullyGraph *graph, GullyError *error);
/* Takes the heights in `sea`, and finds what is land. */
void gully_ground_survey(GullyGround *ground, const GullySea *sea, GullyVoids voids);
void gully_ground_release(GullyGround *ground);

/* The side of a square with the area of a plane, or of one face of a cube-sphere. */
static inline double gully_face_width(const GullySurface *surface) {
    return sqrt(surface->area / (surface->radius > 0 ? 6 : 1));
}

static inline float gully_lesser(float a, float b) { return a < b ? a : b; }
static inline float gully_greater(float a, float b) { return a > b ? a : b; }
/* A control's value, where no control means 1. */
static inline float gully_control(const float *values, uint32_t vertex) {
    return values ? values[vertex] : 1;
}

/* Heights that a process has raised and lowered, in metres times cells. */
typedef struct GullyChange {
    double raised, lowered;
} GullyChange;

/* Copies `after` into `heights`: the land, or without `kinds` all but the voids. Keeps `loose`,
 * which may be NULL, in step. */
GullyChange gully_adopt(const GullyGraph *graph, const uint8_t *kinds, const float *after,
                        float *heights, float *loose);
/* Books what was lowered as eroded and what was raised as deposited; the rest was carried off. */
void gully_book_transport(GullyLedger *ledger, const GullyGraph *graph, GullyChange change);
/* Books what was lowered as eroded and carried off, and what was raised as uplift. */
void gully_book_reshaping(GullyLedger *ledger, const GullyGraph *graph, GullyChange change);

/* Adopts `after` as the ground's heights, and books it in one of those two ways. */
void gully_ground_transport(GullyGround *ground, const float *after);
void gully_ground_reshape(GullyGround *ground, const float *after);

/* ---- controls.c ---- */

/* Fills erosion->controls from the terrain's layers. */
bool gully_read_controls(GullyErosion *erosion, GullyError *error);

/* ---- stream.c ---- */

#define GULLY_SETTLING 0.3 /* at the default setting */

/* One step of rivers. Areas are in cells. */
typedef struct GullyStream {
    GullyWander wander;
    float power;      /* the step's K in K · area^exponent · slope */
    float exponent;   /* of the area */
    float patchiness; /* the share by which K varies from vertex to vertex */
    uint64_t rock;    /* the seed of that */
    float settling;   /* the share of its load that a river drops on a cell, times its area */
    float silting;    /* the share of a lake's depth that may silt up */

    /* The rest is for landscapes, and is off at 0. */
    float floor_width; /* cells that a river planes on each side, over the root of its area */
    /* Metres a cell: rivers cut no gentler slope than this, and build their beds up to it, even
     * without a load. They level off where they rise above `input`. */
    float grade;
    float flattening; /* the grade is divided by 1 + this times the root of the area */
    const float *input;
    bool free_rim; /* outlets on the rim wear down too, and are no fixed base level */
} GullyStream;

bool gully_stream_step(GullyGround *ground, const GullyStream *stream, GullyError *error);

/* ---- channels.c ---- */

/* gully_route, but along the guides, which are first cut so that they run downhill all the way. */
bool gully_ground_route(GullyGround *ground, GullyWander wander, GullyError *error);
/* Cuts the way out of every depression, to this share of the depth needed. */
bool gully_breach(GullyGround *ground, float share, GullyWander wander, GullyError *error);

typedef struct GullyFans {
    float slope;                   /* metres a cell */
    float least_flow, most_radius; /* in cells */
} GullyFans;

/* After a step: heaps a cone wherever a steep stream comes out on gentle ground. */
void gully_heap_fans(GullyGround *ground, const GullyFans *shape);

/* ---- talus.c ---- */

typedef struct GullySlump {
    float steepest;       /* metres a cell */
    const float *freedom; /* divides that; may be NULL */
    /* If not NULL, the limit is at least `allowance` times the steepest slope that these heights
     * have at the vertex. Volume is then only nearly kept. */
    const float *input;
    float allowance;
} GullySlump;

/* One pass of slumping from `heights` into `out`. */
void gully_slump(const GullyGraph *graph, const GullySlump *slump, const float *heights,
                 float *out);
/* Metres of height that a cell's width may hold at this angle. */
float gully_repose_drop(const GullySurface *surface, double degrees);

/* ---- maturity.c ---- */

bool gully_judge_maturity(const GullyErosion *erosion, double *maturity, GullyError *error);

/* ---- The processes ---- */

bool gully_run_rivers(GullyErosion *erosion, GullyError *error);
bool gully_run_talus(GullyErosion *erosion, GullyError *error);
bool gully_run_landscape(GullyErosion *erosion, GullyError *error);
/* Droplets with these settings, which feel the feathered protection. */
bool gully_run_droplets(GullyErosion *erosion, const GullyDropletSettings *settings,
                        const GullyRun *run, GullyError *error);

#endif
