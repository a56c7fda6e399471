/* One thread's room for visiting a tile. */
#ifndef KERNELS_DROPLETS_TILES_VISIT_H
#define KERNELS_DROPLETS_TILES_VISIT_H

#include "core/base/bits.h"
#include "kernels/droplets/tiles/tiling.h"
#include <gully/dispatch.h>

/* The cell under each droplet: where its first corner is in the window, and its corners' heights.
 */
typedef struct GullyCells {
    int32_t first[GULLY_PACKET_LANES];
    float corners[4][GULLY_PACKET_LANES];
} GullyCells;

typedef struct GullySpan {
    int32_t first, end;
} GullySpan;

typedef struct GullyVisit {
    GullyPacket packet;
    float x[GULLY_PACKET_LANES], y[GULLY_PACKET_LANES];   /* in the window */
    GullyCells cells[2];                                  /* `last`, and the ones being read */
    float ix[GULLY_PACKET_LANES], iy[GULLY_PACKET_LANES]; /* each droplet's GullyMetric */
    float jx[GULLY_PACKET_LANES], jy[GULLY_PACKET_LANES];
    /* Sums by lane, so that they come out the same at every SIMD width. */
    float eroded[GULLY_PACKET_LANES], deposited[GULLY_PACKET_LANES];
    int32_t
        target[GULLY_PACKET_LANES]; /* where each droplet reads its metric, or adds its amount */
    float changes[4][GULLY_PACKET_LANES], ceilings[GULLY_PACKET_LANES];
    float spilt[4]; /* deposits that another droplet left no room for, by corner */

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

    /* Where droplets are few, only the ground near them is brushed and added back. Each row has a
     * bit for every few columns: of the places where they have stood in this shower, and of those
     * that may have changed in this visit. */
    bool sparse;
    uint64_t *marks, *changed;
    GullySpan *spans; /* of the window's floats: all that this shower's brush must pass over */
    int32_t span_count;
} GullyVisit;

static inline void gully_visit_mark(GullyVisit *visit, float x, float y) {
    visit->marks[(int32_t)y] |= (uint64_t)1 << ((int32_t)x >> visit->tiling->mark_shift);
}

/* Turns the shower's marks into spans, and adds them to `changed`. */
void gully_visit_find_spans(GullyVisit *visit);
/* The part of a line in the window that may have changed. Its length may be 0. */
GullyGhosts gully_visit_changed(const GullyVisit *visit, GullyGhosts line);
/* Row j of the part of the window that the chart owns. */
GullyGhosts gully_own_row(const GullySurface *surface, const GullyTile *tile, int32_t j);

typedef void GullyVisitPhase(GullyVisit *visit);

GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_open);
/* Moves every droplet once, and fills `stopped`. */
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_step);
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_brush);
/* Leaves the heights that it replaced in the changed part of the window. */
GULLY_LANES_DECLARE(GullyVisitPhase, gully_window_close);
/* Does nothing unless the tile's droplets have laid down more than the ground gave them. */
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
