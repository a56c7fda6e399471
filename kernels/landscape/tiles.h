/* Makes a whole level from the coarser one, a window at a time. */
#ifndef KERNELS_LANDSCAPE_TILES_H
#define KERNELS_LANDSCAPE_TILES_H

#include "kernels/landscape/window.h"

typedef struct GullyLevelJob {
    const GullyLevel *coarse;
    GullyLevelWork work;
    GullyWindow *
        *windows; /* one for each thread: made when first needed, and kept for the next level */
    int32_t tile; /* cells a side, and even; 0 chooses. It does not change the result. */
} GullyLevelJob;

/* Fills the states that `fine` has. The last level adds its change to `ledger`. */
bool gully_solve_level(const GullyLandscapeModel *model, const GullyLevelJob *job, GullyLevel *fine,
                       const GullyRun *run, GullyLedger *ledger, GullyError *error);

/* The states of the sea this near a coast reach the land on the next level, so they are solved. */
enum { GULLY_COASTAL_CELLS = 2 * GULLY_COARSE_MARGIN };

/* Turns zeros into the states of open sea, which needs no solving. With no model, they are a last
 * level's. */
void gully_fill_sea_states(float *const states[GULLY_STATES], const float *heights, size_t first,
                           size_t count, const GullyLandscapeModel *model, float spacing);

/* Enters a vertex's rise, of which `deposit` is sediment and the rest bedrock. */
static inline void gully_book_vertex(GullyLedger *ledger, double area, float rise, float deposit) {
    ledger->deposited += area * (double)deposit;
    ledger->eroded += area * (double)gully_maxf(deposit - rise, 0);
    ledger->uplifted += area * (double)gully_maxf(rise - deposit, 0);
}

#endif
