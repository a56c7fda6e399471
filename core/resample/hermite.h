/* A cubic over a triangle, from the values and slopes at its corners, that meets its neighbours
 * without a crease. Each edge asks for its own middle control point, and those are blended (Goodman
 * and Said 1991). */
#ifndef CORE_RESAMPLE_HERMITE_H
#define CORE_RESAMPLE_HERMITE_H

#include <gully/lanes.h>

/* Edge k runs from corner k to the next. */
typedef struct GullyHermite {
    VFloat value[3];
    VFloat leaving[3], arriving[3]; /* the rise over the whole edge, at the slope of each end */
    VFloat foot[3];                 /* the share along it at which the third corner stands */
} GullyHermite;

GULLY_LANES_INLINE VFloat gully_hermite(const GullyHermite *patch, const VFloat weight[3]) {
    VFloat early[3], late[3]; /* Bézier points, a third and two thirds along each edge */
    for (int32_t k = 0; k < 3; k++) {
        early[k] = vf_mul_add(patch->leaving[k], vf_set(1.0F / 3), patch->value[k]);
        late[k] = vf_mul_add(patch->arriving[k], vf_set(-1.0F / 3), patch->value[(k + 1) % 3]);
    }
    VFloat corners = vf_set(0), edges = vf_set(0), middles = vf_set(0), nearness = vf_set(1e-30F);
    for (int32_t a = 0; a < 3; a++) {
        const int32_t b = (a + 1) % 3, c = (a + 2) % 3;
        const VFloat near = vf_mul(weight[a], weight[b]);
        const VFloat from_a = vf_sub(vf_add(early[a], early[a]), vf_add(patch->value[a], late[a]));
        const VFloat from_b = vf_sub(vf_add(late[a], late[a]), vf_add(patch->value[b], early[a]));
        const VFloat twice_middle =
            vf_add(vf_add(late[c], early[b]), vf_lerp(from_a, from_b, patch->foot[a]));
        corners =
            vf_mul_add(vf_mul(weight[a], weight[a]), vf_mul(weight[a], patch->value[a]), corners);
        edges =
            vf_mul_add(near, vf_mul_add(weight[a], early[a], vf_mul(weight[b], late[a])), edges);
        middles = vf_mul_add(near, twice_middle, middles);
        nearness = vf_add(nearness, near);
    }
    const VFloat inside = vf_div(vf_mul(vf_mul(weight[0], weight[1]), weight[2]), nearness);
    return vf_mul_add(vf_mul_add(inside, middles, edges), vf_set(3), corners);
}

#endif
