/* A spell of rain. It falls on a terrain that only its own thread touches, and the main thread
 * collects the tiles that changed, without ever waiting. */
#ifndef VIEWER_SIM_SHOWER_H
#define VIEWER_SIM_SHOWER_H

#include "viewer/sim/task.h"
#include <gully/droplets.h>

enum { TRAIL_TICKS = 32, TRAIL_DROPS = 2048 };

typedef struct DropMark {
    float x, y, z, height;
    int32_t age; /* as in GullyDrop */
} DropMark;

/* Where the first drops were over the last ticks. Tick t is at marks[t % TRAIL_TICKS]. */
typedef struct Trails {
    int32_t drops;
    int64_t ticks;
    DropMark marks[TRAIL_TICKS][TRAIL_DROPS];
} Trails;

typedef struct Forecast {
    GullyDropletSettings droplets;
    int32_t live_drops;
    bool full_speed; /* the batch kernel runs too, as fast as it can */
    bool lock_step;  /* but only once for each shower_ask */
    const GullyRegistry *registry;
} Forecast;

/* Work done since it was last collected. */
typedef struct Tally {
    GullyLedger ledger;
    double simulate, prepare; /* seconds in the kernel, and in handing tiles over */
} Tally;

/* The most live drops that a kernel is given. A tick cannot be cut short, and each of naive's drops
 * visits every vertex, so it gets as many as it can move in about a second. */
int32_t shower_most_drops(const char *kernel, const GullySurface *surface);

typedef struct Shower Shower;

Shower *shower_create(GullyTerrain *terrain, const Forecast *forecast, GullyError *error);
void shower_destroy(Shower *shower);
/* The task's work, with the shower as `user`. It lasts until shower_stop. */
TaskWork shower_run;

/* The rest are for the main thread. */
void shower_stop(Shower *shower);
/* Asks for some ticks and a hand-over. Ticks that the thread is too busy for are dropped. */
void shower_ask(Shower *shower, int32_t ticks);
/* Waits until what was asked for can be collected. */
void shower_wait(Shower *shower);
/* Brings `heights` up to date, as far as a frame has time for, and sets the flags of the tiles that
 * changed. Adds to `tally`. Returns whether there was nothing left over. */
bool shower_collect(Shower *shower, float *heights, uint8_t *changed_tiles, Trails *trails,
                    Tally *tally);

/* `sign` is 1 or -1. */
void ledger_add(GullyLedger *sum, const GullyLedger *part, double sign);
/* Adds `from` to `to`, and empties it. */
void tally_move(Tally *to, Tally *from);

#endif
