/* Makes a whole level from the coarser one, a window at a time. */
#ifndef KERNELS_LANDSCAPE_TILES_H
#define KERNELS_LANDSCAPE_TILES_H

#include "kernels/landscape/level.h"
#include "kernels/landscape/model.h"

typedef struct GullyLevelJob {
    const GullyLevel *coarse;
    int32_t depth;  /* how many levels lie between it and the base; it picks the chances */
    float activity; /* scales the level's work, from 0 to 1 */
    bool meanders;  /* the inherited rivers may move */
    /* The last level's heights and deposits are the result. It needs no other states, and may lack
     * the second. */
    bool is_last;
    int32_t tile; /* cells a side, and even; 0 chooses. It does not change the result. */
} GullyLevelJob;

/* Fills the states that `fine` has. The last level adds its change to `ledger`. */
bool gully_solve_level(const GullyLandscapeModel *model, const GullyLevelJob *job, GullyLevel *fine,
                       const GullyRun *run, GullyLedger *ledger, GullyError *error);

/* Enters a vertex's rise, of which `deposit` is sediment and the rest bedrock. */
static inline void gully_book_vertex(GullyLedger *ledger, double area, float rise, float deposit) {
    ledger->deposited += area * (double)deposit;
    ledger->eroded += area * (double)gully_maxf(deposit - rise, 0);
    ledger->uplifted += area * (double)gully_maxf(rise - deposit, 0);
}

#endif
