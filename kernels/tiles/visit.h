/* One thread's room for visiting a tile. */
#ifndef GULLY_KERNELS_VISIT_H
#define GULLY_KERNELS_VISIT_H

#include "kernels/tiles/tiling.h"
#include <gully/dispatch.h>

/* Where in the window each droplet stands: its cell's first corner, and how far across. */
typedef struct GullyFooting {
    int32_t cell[GULLY_PACKET_LANES];
    float u[GULLY_PACKET_LANES], v[GULLY_PACKET_LANES];
} GullyFooting;

enum { GULLY_LANE_WORDS = GULLY_PACKET_LANES / 64 };

typedef struct GullyVisit {
    GullyPacket packet;
    float x[GULLY_PACKET_LANES], y[GULLY_PACKET_LANES]; /* in the window */
    GullyFooting footings[2];                           /* `last` and the one being found */
    float ix[GULLY_PACKET_LANES], iy[GULLY_PACKET_LANES]; /* each droplet's GullyMetric */
    float jx[GULLY_PACKET_LANES], jy[GULLY_PACKET_LANES];
    /* Sums by lane, so that they come out the same at every SIMD width. */
    float eroded[GULLY_PACKET_LANES], deposited[GULLY_PACKET_LANES];
    /* What to add, and where: a pair for the cell's top corners and one for its bottom. */
    int32_t target[GULLY_PACKET_LANES];
    float top[2 * GULLY_PACKET_LANES], bottom[2 * GULLY_PACKET_LANES];

    uint64_t stopped[GULLY_LANE_WORDS]; /* a bit for each droplet that ended or left in a step */
    int32_t count;
    int32_t last;         /* which footing the droplets' last moves began from */
    int32_t metric_age;   /* steps since the metrics were looked up; 0 asks for them */
    const GullyTiling *tiling;
    GullyTile *tile;

    /* The window's planes, in one block. Heights are above the lowest land, to keep their digits.
     * Brushed cuts gather in `cuts`, and reach the ground when the visit ends. */
    float *heights, *cuts, *softness;
    float *ghost_heights; /* as they were read */
    float *column_sums;
} GullyVisit;

typedef void GullyVisitPhase(GullyVisit *visit);

GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_open);
/* Moves every droplet once, and fills `stopped`. */
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_step);
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_close);

GullyVisit *gully_visit_create(const GullyTiling *tiling, GullyError *error);
/* Runs the tile's arrivals, and lets `droplets` more fall from the stream `seed`. False if memory
 * runs out; the terrain and the ledger still agree. */
bool gully_visit(GullyVisit *visit, GullyTile *tile, uint64_t droplets, uint64_t seed);

#endif
