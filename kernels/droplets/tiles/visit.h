/* One thread's room for visiting a tile. */
#ifndef KERNELS_DROPLETS_TILES_VISIT_H
#define KERNELS_DROPLETS_TILES_VISIT_H

#include "kernels/droplets/tiles/tiling.h"
#include <gully/dispatch.h>

typedef struct GullyVisit {
    GullyPacket packet;
    float x[GULLY_PACKET_LANES], y[GULLY_PACKET_LANES];   /* in the window */
    int32_t cells[2][GULLY_PACKET_LANES];                 /* their first corners: `last`, and now */
    float ix[GULLY_PACKET_LANES], iy[GULLY_PACKET_LANES]; /* each droplet's GullyMetric */
    float jx[GULLY_PACKET_LANES], jy[GULLY_PACKET_LANES];
    /* Sums by lane, so that they come out the same at every SIMD width. */
    float eroded[GULLY_PACKET_LANES], deposited[GULLY_PACKET_LANES];
    /* Where each droplet reads its metric; then the cell that it changes, and how. */
    int32_t target[GULLY_PACKET_LANES];
    float goal[GULLY_PACKET_LANES], share[GULLY_PACKET_LANES];
    float written[4]; /* what the window has really gained, by the cells' corners */

    uint64_t stopped; /* a bit for each droplet that ended or left in the last step */
    int32_t count;
    int32_t last;       /* which cells the droplets' last moves began from */
    int32_t metric_age; /* steps since the metrics were looked up; 0 asks for them */
    const GullyTiling *tiling;
    GullyTile *tile;
    GullyRect walk; /* the tile's, less this packet's dither */

    /* The window's planes, in one block. Heights are above the lowest land, to keep their digits.
     * Brushed cuts gather in `cuts`, and reach the ground after each shower. */
    float *heights, *cuts, *softness;
    float *ghost_heights;      /* as they were read */
    float *column_sums, *line; /* room for a few rows */
} GullyVisit;

typedef void GullyVisitPhase(GullyVisit *visit);

GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_open);
/* Moves every droplet once, and fills `stopped`. */
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_step);
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_brush);
/* Leaves in the window the heights that it replaced, or NaN. */
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_close);
/* After a visit whose droplets laid down more than the ground gave them. */
void gully_visit_take_back(GullyVisit *visit);

/* Droplets that are still to fall, from the stream `seed`. */
typedef struct GullyShower {
    uint64_t to_fall, seed, draws;
} GullyShower;

/* Fills the packet with new droplets on land, while the shower lasts. */
typedef void GullyRainfall(GullyVisit *visit, GullyShower *shower);
GULLY_LANES_DECLARE(GullyRainfall, gully_window_rain);

GullyVisit *gully_visit_create(const GullyTiling *tiling, GullyError *error);
/* Runs the tile's arrivals, and lets `droplets` more fall from the stream `seed`. False if memory
 * runs out; the terrain and the ledger still agree. */
bool gully_visit(GullyVisit *visit, GullyTile *tile, uint64_t droplets, uint64_t seed);

#endif
