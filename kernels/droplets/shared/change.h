/* Adding volumes to the ground, as far as the guard allows. */
#ifndef KERNELS_DROPLETS_SHARED_CHANGE_H
#define KERNELS_DROPLETS_SHARED_CHANGE_H

#include "kernels/droplets/shared/guard.h"
#include <gully/dispatch.h>

/* Some vertices side by side, each to gain `after` - `before`, in metres over a mean cell. All but
 * the heights and `protect` are read to the end of the last vector. The layers that a job lacks are
 * NULL. */
typedef struct GullyRow {
    float *heights;
    const float *after, *before; /* NULL `before` is the heights less the datum */
    const float *areas, *floors, *protect;
    float *replaced; /* NULL, or where to keep the old heights; it may be `after` */
} GullyRow;

/* What the ground did not give or take, by place in the row, so that the SIMD width makes no
 * difference. */
typedef struct GullyShortfall {
    float *of_cuts, *of_deposits;
} GullyShortfall;

typedef void GullyChangeRow(const GullyGuard *guard, const GullyRow *row, int32_t width,
                            GullyShortfall shortfall);
GULLY_LANES_DECLARE(GullyChangeRow, gully_change_row);

/* Corrects the books for volume that droplets counted, but the ground did not take or give: for
 * each kind, what happened less what was counted. */
static inline void gully_book_shortfall(GullyLedger *ledger, double of_cuts, double of_deposits) {
    ledger->eroded -= of_cuts;
    ledger->deposited += of_deposits;
    ledger->carried -= of_cuts + of_deposits;
}

/* Droplets are credited with a brushed cut before the ground is asked for it, and the ground may
 * refuse. The refused volume comes out of what was carried off. If that is not enough, the rest
 * never existed, and must be taken back from the `loads` in flight and from the `gains` of the
 * ground since the last such reckoning. This books that, and returns the share of each to take. */
static inline float gully_book_excess(GullyLedger *ledger, double loads, double gains) {
    const double share = fmin(-ledger->carried / (loads + gains), 1);
    ledger->deposited = fmax(ledger->deposited - share * gains, 0);
    ledger->carried = 0;
    return (float)share;
}

#endif
