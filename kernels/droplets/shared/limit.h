/* The limits on a change in height, over lanes, for every kernel. */
#ifndef KERNELS_DROPLETS_SHARED_LIMIT_H
#define KERNELS_DROPLETS_SHARED_LIMIT_H

#include <gully/lanes.h>

/* NaN in the layer protects nothing. */
GULLY_LANES_INLINE VFloat unprotected(VFloat protect) {
    return vf_sub(vf_set(1), vf_clamp(protect, vf_set(0), vf_set(1)));
}

/* For a rule with no brush. A cut is taken from a cell's corners by their height over the lowest,
 * and a deposit is given by their depth under the highest, so neither leaves the cell's range.
 * A triangle has 3 `corner_count`, and repeats one as the fourth. Returns what fitted. */
GULLY_LANES_INLINE VFloat level_cell(const VFloat corners[4], int32_t corner_count, VFloat amount,
                                     VFloat changes[4]) {
    const VFloat zero = vf_set(0);
    const VFloat low = vf_min(vf_min(corners[0], corners[1]), vf_min(corners[2], corners[3]));
    const VFloat high = vf_max(vf_max(corners[0], corners[1]), vf_max(corners[2], corners[3]));
    const VFloat goal = vf_select(vf_lt(amount, zero), low, high);
    VFloat room = zero;
    for (int32_t k = 0; k < 4; k++) {
        changes[k] = k < corner_count ? vf_sub(goal, corners[k]) : zero;
        room = vf_add(room, changes[k]);
    }
    /* Halfway at most, as another droplet may be in the same cell. A void or a level cell has no
     * room. */
    const VMask fits = vf_gt(vf_abs(room), zero);
    const VFloat share = vf_min(vf_div(amount, room), vf_set(0.5F));
    for (int32_t k = 0; k < 4; k++) changes[k] = vf_keep(fits, vf_mul(changes[k], share));
    return vf_keep(fits, vf_mul(room, share));
}

#endif
