/* Beyer's (2015) loop in its usual form, which the other kernels are timed against. */
#ifndef KERNELS_DROPLETS_TEXTBOOK_LOOP_H
#define KERNELS_DROPLETS_TEXTBOOK_LOOP_H

#include <gully/dispatch.h>
#include <gully/droplets.h>

enum { GULLY_TEXTBOOK_REACH = 2, GULLY_TEXTBOOK_SPAN = 2 * GULLY_TEXTBOOK_REACH + 1 };

/* Heights and volumes are in units of the relief, over one cell. */
typedef struct GullyTextbook {
    const GullyDropletSettings *settings;
    float *heights; /* the first vertex; a margin of the brush's reach lies all round */
    float *cuts;    /* laid out alike, for those that wait for the brush; NULL to brush at once */
    int32_t columns, rows;
    ptrdiff_t stride;
    float brush[GULLY_TEXTBOOK_SPAN][GULLY_TEXTBOOK_SPAN];
    double deposited;
    uint64_t droplets, steps;
} GullyTextbook;

/* Lets droplets fall, one at a time, until `until` have. Then it brushes any cuts that wait. */
typedef void GullyTextbookRain(GullyTextbook *map, uint64_t until);
GULLY_LANES_DECLARE(GullyTextbookRain, gully_textbook_rain);

#endif
