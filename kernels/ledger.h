/* Turns changes in height into entries of a ledger. */
#ifndef KERNELS_LEDGER_H
#define KERNELS_LEDGER_H

#include "core/surface/graph.h"
#include <gully/terrain.h>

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

#endif
