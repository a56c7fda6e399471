/* One octave of noise at points that are already located in the lattice.
 *
 * A cell's key is linear in its coordinates, so a neighbour's key is one addition away. Gradients
 * are spread evenly through a cube, straight from the bits of a hash, which needs no table. */
#ifndef CORE_NOISE_LATTICE_H
#define CORE_NOISE_LATTICE_H

#include <gully/lanes.h>
#include <gully/noise.h>

/* 2^32 over the powers of the root of x^4 = x + 1, made odd: nearby cells' keys lie far apart. */
#define KEY_X 0xd1b54a33U
#define KEY_Y 0xabc98389U
#define KEY_Z 0x8cb92ba7U

/* A gradient's parts are whole numbers up to this. */
#define GRADIENT_UNIT 0x1p31F

/* A cell, and a place in it from 0 to 1. */
typedef struct Spot {
    VInt key;
    VFloat x, y, z;
} Spot;

GULLY_LANES_INLINE VInt key_plus(VInt key, uint32_t step) {
    return vi_add(key, vi_set((int32_t)step));
}

GULLY_LANES_INLINE VInt key_if(VMask mask, uint32_t step) {
    return vf_bits(vf_keep(mask, vf_from_bits(vi_set((int32_t)step))));
}

GULLY_LANES_INLINE VInt scramble(VInt key) { return vi_mul(key, vi_shr(key, 13)); }

GULLY_LANES_INLINE VFloat gradient(VInt hash, int axis) {
    return vf_from_int(axis ? vi_shl(hash, 8 * axis) : hash);
}

GULLY_LANES_INLINE VFloat plus(VFloat a, float b) { return vf_add(a, vf_set(b)); }
GULLY_LANES_INLINE VFloat times(VFloat a, float b) { return vf_mul(a, vf_set(b)); }
GULLY_LANES_INLINE VFloat square(VFloat a) { return vf_mul(a, a); }

/* ---- Simplex noise (Perlin 2001; Gustavson 2005), on sheared coordinates ---- */

/* A corner's share fades as (1/2 - distance²)³, which reaches 0 before the next simplex. */
GULLY_LANES_INLINE VFloat corner_share(VFloat closeness, VInt key, VFloat x, VFloat y, VFloat z,
                                       int dimensions) {
    const VInt hash = scramble(key);
    VFloat rise = vf_mul_add(gradient(hash, 0), x, vf_mul(gradient(hash, 1), y));
    if (dimensions == 3) rise = vf_mul_add(gradient(hash, 2), z, rise);
    const VFloat fade = vf_max(closeness, vf_set(0));
    return vf_mul(square(fade), vf_mul(fade, rise));
}

GULLY_LANES_INLINE VFloat simplex_2d(Spot spot) {
    const float unshear = 0.211324865F; /* (3 - sqrt 3) / 6 */
    const VFloat shear = times(vf_add(spot.x, spot.y), unshear);
    const VFloat x0 = vf_sub(spot.x, shear), y0 = vf_sub(spot.y, shear);
    const VMask east = vf_gt(spot.x, spot.y);
    const VFloat stay = vf_set(unshear), move = vf_set(unshear - 1);
    const VFloat x[] = {x0, vf_add(x0, vf_select(east, move, stay)), plus(x0, 2 * unshear - 1)};
    const VFloat y[] = {y0, vf_add(y0, vf_select(east, stay, move)), plus(y0, 2 * unshear - 1)};
    const VInt keys[] = {spot.key,
                         vi_select(east, key_plus(spot.key, KEY_X), key_plus(spot.key, KEY_Y)),
                         key_plus(spot.key, KEY_X + KEY_Y)};
    VFloat shares[3];
    for (int k = 0; k < 3; k++) {
        const VFloat closeness = vf_sub(vf_sub(vf_set(0.5F), square(x[k])), square(y[k]));
        shares[k] = corner_share(closeness, keys[k], x[k], y[k], y[k], 2);
    }
    return vf_add(vf_add(shares[0], shares[1]), shares[2]);
}

/* The second corner lies along the largest coordinate, and the third along all but the smallest. On
 * a tie the corner in doubt has no share, so ties need no breaking. Each corner's closeness, here
 * halved, follows from the first's. */
GULLY_LANES_INLINE VFloat simplex_3d(Spot spot) {
    const VFloat sum = vf_add(vf_add(spot.x, spot.y), spot.z);
    const VFloat shear = times(sum, 1.0F / 6), quarter = times(sum, 0.25F);
    const VFloat x = vf_sub(spot.x, shear), y = vf_sub(spot.y, shear), z = vf_sub(spot.z, shear);
    const VFloat distance = vf_add(vf_add(square(x), square(y)), square(z));
    const VFloat first = vf_sub(vf_set(0.25F), times(distance, 0.5F));
    const VFloat ends = plus(first, -0.375F), last = vf_add(ends, quarter);
    VFloat total = vf_add(corner_share(first, spot.key, x, y, z, 3),
                          corner_share(last, key_plus(spot.key, KEY_X + KEY_Y + KEY_Z),
                                       plus(x, -0.5F), plus(y, -0.5F), plus(z, -0.5F), 3));
    for (int corner = 1; corner <= 2; corner++) {
        const bool second = corner == 1;
        const VFloat pick = second ? vf_max(vf_max(spot.x, spot.y), spot.z)
                                   : vf_min(vf_min(spot.x, spot.y), spot.z);
        const VMask on_x = vf_eq(spot.x, pick), on_y = vf_eq(spot.y, pick);
        const VFloat picked = vf_set(second ? -5.0F / 6 : 1.0F / 3);
        const VFloat other = vf_set(second ? 1.0F / 6 : -2.0F / 3);
        const VInt turn = vi_add(key_if(on_x, KEY_X - KEY_Z), key_if(on_y, KEY_Y - KEY_Z));
        const VInt key = second ? vi_add(key_plus(spot.key, KEY_Z), turn)
                                : vi_sub(key_plus(spot.key, KEY_X + KEY_Y), turn);
        const VFloat closeness = second ? vf_add(ends, vf_sub(pick, quarter))
                                        : vf_add(last, vf_sub(plus(quarter, -0.125F), pick));
        total = vf_add(total,
                       corner_share(closeness, key, vf_add(x, vf_select(on_x, picked, other)),
                                    vf_add(y, vf_select(on_y, picked, other)),
                                    vf_add(z, vf_select(vf_eq(spot.z, pick), picked, other)), 3));
    }
    return total;
}

/* ---- Perlin noise (Perlin 2002), blended along x last so that a grid's row shares the rest ----
 */

GULLY_LANES_INLINE VFloat fade(VFloat t) {
    return vf_mul(vf_mul(square(t), t), plus(vf_mul(plus(times(t, 6), -15), t), 10));
}

/* The straight line along x that one face of a cell gives at the spot's y and z. */
typedef struct Ramp {
    VFloat slope, base;
} Ramp;

/* The gradients at a face's corners. */
typedef struct Face {
    VFloat gradients[4][3];
} Face;

GULLY_LANES_INLINE void find_face(VInt key, Face *face, int dimensions) {
    for (int corner = 0; corner < (dimensions == 2 ? 2 : 4); corner++) {
        const VInt hash =
            scramble(key_plus(key, (corner & 1 ? KEY_Y : 0) + (corner & 2 ? KEY_Z : 0)));
        for (int axis = 0; axis < 3; axis++) face->gradients[corner][axis] = gradient(hash, axis);
    }
}

GULLY_LANES_INLINE Ramp face_ramp(const Face *face, VFloat y, VFloat z, int dimensions) {
    const VFloat up = fade(y), out = fade(z);
    Ramp ramp = {vf_set(0), vf_set(0)};
    for (int corner = 0; corner < (dimensions == 2 ? 2 : 4); corner++) {
        const bool upper = corner & 1, outer = corner & 2;
        const VFloat *parts = face->gradients[corner];
        VFloat weight = upper ? up : vf_sub(vf_set(1), up);
        if (dimensions == 3) weight = vf_mul(weight, outer ? out : vf_sub(vf_set(1), out));
        const VFloat slope = vf_mul(parts[0], weight);
        VFloat base = vf_mul(parts[1], vf_mul(weight, upper ? plus(y, -1) : y));
        if (dimensions == 3)
            base = vf_mul_add(parts[2], vf_mul(weight, outer ? plus(z, -1) : z), base);
        ramp.slope = corner ? vf_add(ramp.slope, slope) : slope;
        ramp.base = corner ? vf_add(ramp.base, base) : base;
    }
    return ramp;
}

GULLY_LANES_INLINE Ramp perlin_ramp(VInt key, VFloat y, VFloat z, int dimensions) {
    Face face;
    find_face(key, &face, dimensions);
    return face_ramp(&face, y, z, dimensions);
}

GULLY_LANES_INLINE VFloat perlin_blend(Ramp west, Ramp east, VFloat x) {
    return vf_lerp(vf_mul_add(west.slope, x, west.base),
                   vf_mul_add(east.slope, plus(x, -1), east.base), fade(x));
}

GULLY_LANES_INLINE VFloat perlin(Spot spot, int dimensions) {
    return perlin_blend(perlin_ramp(spot.key, spot.y, spot.z, dimensions),
                        perlin_ramp(key_plus(spot.key, KEY_X), spot.y, spot.z, dimensions), spot.x);
}

/* ---- Cellular noise (Worley 1996), from -1 to 1 ---- */

/* A bowl inside a rim, whose skirt ends less than a cell away. Small ones are commonest. */
GULLY_LANES_INLINE VFloat crater(VInt hash, VFloat distance_squared) {
    const VFloat chance = times(vf_from_int(vi_shr(scramble(hash), 8)), 0x1p-24F);
    const VFloat radius = plus(times(vf_mul(square(chance), chance), 0.75F), 0.2F);
    const VFloat spread = vf_min(vf_div(distance_squared, square(radius)), vf_set(1));
    const VFloat bowl = plus(times(square(spread), 20), -0.75F);
    const VFloat skirt = times(square(square(square(vf_sub(vf_set(1), spread)))), 2);
    return vf_mul(vf_min(bowl, skirt), radius);
}

typedef struct Nearest {
    VFloat first, second; /* squared distances */
    VFloat craters;
    VInt hash; /* the first's */
} Nearest;

GULLY_LANES_INLINE void meet_point(Nearest *nearest, VInt hash, VFloat distance,
                                   GullyCellFeature feature) {
    if (feature == GULLY_CELL_CRATERS)
        nearest->craters = vf_add(nearest->craters, crater(hash, distance));
    nearest->hash = vi_select(vf_lt(distance, nearest->first), hash, nearest->hash);
    nearest->second = vf_min(nearest->second, vf_max(nearest->first, distance));
    nearest->first = vf_min(nearest->first, distance);
}

/* Only the cells next door are searched. Every other point is at least 1 away, so distances stop
 * there, and the result has no jumps. */
GULLY_LANES_INLINE VFloat cellular(Spot spot, float jitter, GullyCellFeature feature,
                                   int dimensions) {
    const float stray = jitter / 2 / GRADIENT_UNIT;
    const int layers = dimensions - 2;
    Nearest nearest = {vf_set(4), vf_set(4), vf_set(0), spot.key};
    for (int k = -layers; k <= layers; k++)
        for (int j = -1; j <= 1; j++) {
            const VInt row = key_plus(spot.key, (uint32_t)j * KEY_Y + (uint32_t)k * KEY_Z);
            const VFloat y = vf_sub(vf_set((float)j + 0.5F), spot.y);
            const VFloat z = vf_sub(vf_set((float)k + 0.5F), spot.z);
            for (int i = -1; i <= 1; i++) {
                const VInt hash = scramble(key_plus(row, (uint32_t)i * KEY_X));
                const VFloat x = vf_sub(vf_set((float)i + 0.5F), spot.x);
                VFloat distance = vf_add(square(vf_add(times(gradient(hash, 0), stray), x)),
                                         square(vf_add(times(gradient(hash, 1), stray), y)));
                if (layers)
                    distance = vf_add(distance, square(vf_add(times(gradient(hash, 2), stray), z)));
                meet_point(&nearest, hash, distance, feature);
            }
        }
    const VFloat one = vf_set(1), first = vf_sqrt(vf_min(nearest.first, one));
    switch (feature) {
    case GULLY_CELL_DISTANCE: return plus(times(first, 2), -1);
    case GULLY_CELL_EDGE:
        return plus(times(vf_sub(vf_sqrt(vf_min(nearest.second, one)), first), 2), -1);
    case GULLY_CELL_VALUE: return times(vf_from_int(scramble(nearest.hash)), 1 / GRADIENT_UNIT);
    default: return vf_clamp(nearest.craters, vf_set(-1), one);
    }
}

#endif
