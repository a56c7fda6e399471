#include "core/tin/front.h"
#include <gully/lanes.h>
#include <gully/maths.h>

enum {
    VECTORS = GULLY_RING / LANES,
    PER_WORD = 64 / LANES,
    WINDOW = 2 * GULLY_FRONT_MOST_REACH + 1,
};

/* The places round one point, and the stretch at each. */
typedef struct Ring {
    VFloat x[VECTORS], y[VECTORS], stretch[VECTORS];
} Ring;

/* Where the vectors that cover the cells round a point start, from its own cell. */
typedef struct Window {
    int32_t count, starts[WINDOW * WINDOW];
} Window;

GULLY_LANES_INLINE VFloat length_squared(VFloat x, VFloat y) {
    return vf_mul_add(x, x, vf_mul(y, y));
}

/* Returns the places that are within the limits, a bit each. */
GULLY_LANES_INLINE uint32_t make_ring(const GullyFront *front, const GullyRing *turn, float x,
                                      float y, Ring *ring) {
    /* The circle |c - p|² = stretch(c) * stretch(p), a hair wider than rounding can undo. */
    const float square = x * x + y * y, least = (1 + front->bulge * square) * 1.0002F;
    const float shift = 1 / (1 - least * front->bulge);
    const VFloat radius = vf_set(sqrtf(shift * least * (1 + square * shift * front->bulge)));
    uint32_t allowed = 0;
    for (int32_t k = 0; k < VECTORS; k++) {
        const VFloat cx = ring->x[k] =
            vf_mul_add(vf_load(turn->x + k * LANES), radius, vf_set(x * shift));
        const VFloat cy = ring->y[k] =
            vf_mul_add(vf_load(turn->y + k * LANES), radius, vf_set(y * shift));
        ring->stretch[k] = vf_mul_add(length_squared(cx, cy), vf_set(front->bulge), vf_set(1));
        const VMask across =
            vm_and(vf_gt(cx, vf_set(front->left)), vf_lt(cx, vf_set(front->right)));
        const VMask along = vm_and(vf_gt(cy, vf_set(front->bottom)), vf_lt(cy, vf_set(front->top)));
        allowed |= vm_bits(vm_and(across, along)) << k * LANES;
    }
    return allowed;
}

GULLY_LANES_INLINE uint32_t blocked_by(const Ring *ring, float bulge, float x, float y) {
    const VFloat stretch = vf_set(1 + bulge * (x * x + y * y));
    uint32_t blocked = 0;
    for (int32_t k = 0; k < VECTORS; k++) {
        const VFloat apart =
            length_squared(vf_sub(ring->x[k], vf_set(x)), vf_sub(ring->y[k], vf_set(y)));
        blocked |= vm_bits(vf_lt(apart, vf_mul(ring->stretch[k], stretch))) << k * LANES;
    }
    return blocked;
}

GULLY_LANES_INLINE uint32_t blocked_by_neighbours(const GullyFront *front, const Window *window,
                                                  const Ring *ring, float x, float y) {
    const int32_t cell = gully_front_cell(front, x, y);
    const float *cell_x = front->cell_x + cell, *cell_y = front->cell_y + cell;
    const VFloat range = vf_set(4.002F * front->most_stretch * front->most_stretch);
    uint32_t blocked = 0;
    for (int32_t first = 0; first < window->count; first += PER_WORD) {
        const int32_t *starts = window->starts + first;
        uint64_t near = 0;
        for (int32_t k = 0; k < gully_mini(PER_WORD, window->count - first); k++) {
            const VFloat apart = length_squared(vf_sub(vf_load(cell_x + starts[k]), vf_set(x)),
                                                vf_sub(vf_load(cell_y + starts[k]), vf_set(y)));
            near |= (uint64_t)vm_bits(vf_lt(apart, range)) << k * LANES;
        }
        for (; near; near &= near - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(near);
            const int32_t other = starts[bit / LANES] + (int32_t)(bit % LANES);
            blocked |= blocked_by(ring, front->bulge, cell_x[other], cell_y[other]);
        }
    }
    return blocked;
}

void GULLY_LANES_NAME(gully_front_grow)(GullyFront *shared) {
    GullyFront front = *shared;
    Window window;
    window.count = 0;
    for (int32_t row = -front.reach; row <= front.reach; row++)
        for (int32_t column = -front.reach; column <= front.reach; column += LANES)
            window.starts[window.count++] = row * front.side + column;

    for (uint32_t next = 0; next < front.count && front.count + GULLY_RING <= front.capacity;
         next++) {
        const float x = front.x[next], y = front.y[next];
        if (gully_front_depth(&front, x, y) < 0) continue;
        Ring ring;
        uint32_t open = make_ring(
            &front, &front.rings[gully_random(front.seed, next) % GULLY_RING_TURNS], x, y, &ring);
        open &= ~blocked_by_neighbours(&front, &window, &ring, x, y);
        GullyRing places;
        for (int32_t k = 0; k < VECTORS; k++) {
            vf_store(places.x + k * LANES, ring.x[k]);
            vf_store(places.y + k * LANES, ring.y[k]);
        }
        while (open) {
            const int32_t k = __builtin_ctz(open);
            gully_front_add(&front, places.x[k], places.y[k]);
            open &= ~blocked_by(&ring, front.bulge, places.x[k], places.y[k]);
        }
    }
    shared->count = front.count;
}
