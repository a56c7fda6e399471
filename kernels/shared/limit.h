/* The limits on a change in height, over lanes, for every kernel. */
#ifndef GULLY_KERNELS_LIMIT_H
#define GULLY_KERNELS_LIMIT_H

#include <gully/lanes.h>
#include <gully/terrain.h>

/* The height after a change; see GullyGuard. A void stays a void. */
GULLY_LANES_INLINE VFloat limited_height(VFloat old, VFloat change, VFloat floor, VFloat coast) {
    const VFloat ceiling = vf_select(vf_le(old, coast), coast, vf_set(INFINITY));
    return vf_min(ceiling, vf_max(vf_min(floor, old), vf_add(old, change)));
}

/* NaN in the layer protects nothing. */
GULLY_LANES_INLINE VFloat unprotected(VFloat protect) {
    return vf_sub(vf_set(1), vf_clamp(protect, vf_set(0), vf_set(1)));
}

/* For a rule with no brush: trims each corner's change to the range of all four. */
GULLY_LANES_INLINE void keep_within_cell(const VFloat corners[4], VFloat changes[4]) {
    const VFloat low = vf_min(vf_min(corners[0], corners[1]), vf_min(corners[2], corners[3]));
    const VFloat high = vf_max(vf_max(corners[0], corners[1]), vf_max(corners[2], corners[3]));
    for (int32_t k = 0; k < 4; k++) {
        /* In this order, a void leaves the change as it is. */
        changes[k] = vf_min(vf_sub(high, corners[k]), vf_max(vf_sub(low, corners[k]), changes[k]));
    }
}

/* Corrects the books for volume that droplets counted but the ground did not take or give: for
 * each kind, what happened less what was counted. */
static inline void book_shortfall(GullyLedger *ledger, double of_cuts, double of_deposits) {
    ledger->eroded -= of_cuts;
    ledger->deposited += of_deposits;
    ledger->carried -= of_cuts + of_deposits;
}

#endif
