/* The limits on a change in height, over lanes, for every kernel. */
#ifndef KERNELS_DROPLETS_SHARED_LIMIT_H
#define KERNELS_DROPLETS_SHARED_LIMIT_H

#include <gully/lanes.h>

/* The height after a change. Ground from `kept_from` to sea level stays sea. */
GULLY_LANES_INLINE VFloat limited_height(VFloat old, VFloat change, VFloat floor, float kept_from,
                                         float sea_level, float summit) {
    const VMask stays_sea = vm_and(vf_le(old, vf_set(sea_level)), vf_ge(old, vf_set(kept_from)));
    const VFloat ceiling = vf_select(stays_sea, vf_set(sea_level), vf_max(vf_set(summit), old));
    return vf_min(ceiling, vf_max(vf_min(floor, old), vf_add(old, change)));
}

/* The floor of a vertex on an open edge, given the highest ground beside it that is on no edge, or
 * -INFINITY. It stays above `least`. */
GULLY_LANES_INLINE VFloat loosened_floor(VFloat floor, VFloat inner, float slack, float least) {
    const VFloat lower = vf_add(inner, vf_set(slack));
    return vf_select(vm_and(vf_gt(inner, vf_set(-INFINITY)), vf_lt(lower, floor)),
                     vf_max(lower, vf_set(least)), floor);
}

/* The height of a vertex that gives back a share of what it has gained. See gully_book_excess. */
GULLY_LANES_INLINE VFloat taken_back(VFloat before, VFloat now, float share) {
    return vf_select(vf_gt(now, before), vf_mul_add(vf_sub(now, before), vf_set(1 - share), before),
                     now);
}

/* NaN in the layer protects nothing. */
GULLY_LANES_INLINE VFloat unprotected(VFloat protect) {
    return vf_sub(vf_set(1), vf_clamp(protect, vf_set(0), vf_set(1)));
}

GULLY_LANES_INLINE VFloat highest_corner(const VFloat corners[4]) {
    return vf_max(vf_max(corners[0], corners[1]), vf_max(corners[2], corners[3]));
}

/* The height that an amount levels a cell towards. */
GULLY_LANES_INLINE VFloat goal_for(const VFloat corners[4], VFloat amount) {
    const VFloat low = vf_min(vf_min(corners[0], corners[1]), vf_min(corners[2], corners[3]));
    return vf_select(vf_lt(amount, vf_set(0)), low, highest_corner(corners));
}

/* The volume that would level a cell at `goal`, and each corner's part of it. */
GULLY_LANES_INLINE VFloat room_under(VFloat goal, const VFloat corners[4], int32_t corner_count,
                                     VFloat depths[4]) {
    for (int32_t k = 0; k < 4; k++)
        depths[k] = k < corner_count ? vf_sub(goal, corners[k]) : vf_set(0);
    return vf_add(vf_add(depths[0], depths[1]), vf_add(depths[2], depths[3]));
}

/* How much of `amount` fits in a cell that has this much room, of the same sign. It is half the
 * room at most, as another droplet may be in the same cell. A void has no room. */
GULLY_LANES_INLINE VFloat fitting_amount(VFloat amount, VFloat room) {
    const VFloat zero = vf_set(0), half = vf_mul(room, vf_set(0.5F));
    return vf_min(vf_max(amount, vf_min(half, zero)), vf_max(half, zero));
}

/* Every deposit is given to a cell's corners by their depth under the highest, and a cut with no
 * brush is taken by their height over the lowest. So neither leaves the cell's range, or makes a
 * new peak or pit. A triangle has 3 `corner_count`, and repeats one as the fourth. Returns what
 * fitted. */
GULLY_LANES_INLINE VFloat level_cell(const VFloat corners[4], int32_t corner_count, VFloat amount,
                                     VFloat changes[4]) {
    const VFloat room = room_under(goal_for(corners, amount), corners, corner_count, changes);
    const VMask fits = vf_gt(vf_abs(room), vf_set(0));
    /* On the same slope, a triangle takes as much as a cell with four corners. */
    const VFloat fitted = fitting_amount(amount, vf_mul(room, vf_set(4.0F / (float)corner_count)));
    const VFloat share = vf_div(fitted, room);
    for (int32_t k = 0; k < 4; k++) changes[k] = vf_keep(fits, vf_mul(changes[k], share));
    return fitted;
}

/* Whether a droplet ends of old age. One that must settle runs on until it has laid its load down,
 * for another lifetime at most: a whole load on one spot would be a mound. */
GULLY_LANES_INLINE VMask dried_up(VInt age, VFloat load, int32_t lifetime, bool settle) {
    const VMask old = vi_gt(age, vi_set(lifetime - 1));
    if (!settle) return old;
    return vm_or(vm_and(old, vf_le(load, vf_set(0))), vi_gt(age, vi_set(2 * lifetime - 1)));
}

/* With `settle`, these droplets offer the ground their whole load, whatever the rule has said. */
GULLY_LANES_INLINE VMask settling(VInt age, int32_t lifetime, VFloat heading_x, VFloat heading_y) {
    const VMask still = vm_and(vf_eq(heading_x, vf_set(0)), vf_eq(heading_y, vf_set(0)));
    return vm_or(still, vi_gt(age, vi_set(lifetime - 1)));
}

#endif
