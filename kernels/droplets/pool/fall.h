/* Where new drops fall. */
#ifndef KERNELS_DROPLETS_POOL_FALL_H
#define KERNELS_DROPLETS_POOL_FALL_H

#include "kernels/droplets/pool/grid.h"
#include <stdbool.h>

#define CHANCE_STEP 0x9e3779b9U

/* The next of a stream of random numbers: a counter through Wellons' "lowbias32" hash. */
static inline uint32_t next_chance(uint32_t *stream) {
    uint32_t x = *stream += CHANCE_STEP;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

static inline int32_t chance_below(uint32_t *stream, int32_t end) {
    return (int32_t)((uint64_t)next_chance(stream) * (uint32_t)end >> 32);
}

static inline float chance_fraction(uint32_t *stream) {
    return (float)(int32_t)(next_chance(stream) >> 8) * 0x1p-24F;
}

/* Cells of a chart. */
typedef struct PoolPatch {
    int32_t chart, left, top, width, height;
} PoolPatch;

/* Each slot of a batch rains on its own patch. So neighbouring slots read neighbouring ground, and
 * the drops are no denser on a small island than on a continent. */
static inline PoolPatch patch_of(const GullyPool *pool, int32_t slot) {
    const int32_t side = pool->is.patch, row = slot / pool->is.patches_across;
    PoolPatch patch;
    patch.chart = row / pool->is.patches_down;
    patch.left = (slot - row * pool->is.patches_across) * side;
    patch.top = (row - patch.chart * pool->is.patches_down) * side;
    const int32_t width = pool->is.cell_columns - patch.left;
    const int32_t height = pool->is.cell_rows - patch.top;
    patch.width = width < side ? width : side;
    patch.height = height < side ? height : side;
    return patch;
}

static inline PoolPlace place_in(const GullyPool *pool, PoolPatch patch, uint32_t *stream) {
    const int32_t point = pool->is.point;
    PoolPlace place;
    place.chart = patch.chart;
    place.x = (patch.left << point) + chance_below(stream, patch.width << point);
    place.y = (patch.top << point) + chance_below(stream, patch.height << point);
    return place;
}

static inline bool rain_falls_on(const GullyPool *pool, uint32_t vertex, uint32_t *stream) {
    return !pool->rain || chance_fraction(stream) * pool->is.wettest < pool->rain[vertex];
}

static inline bool is_land(const GullyPool *pool, uint32_t vertex) {
    return pool->heights[vertex] > pool->is.shore &&
           !(pool->softness && pool->softness[vertex] < 0);
}

/* A drop that is about to start. */
typedef struct PoolDraw {
    PoolPlace place;
    int32_t chance; /* negative if it has found no land */
} PoolDraw;

static inline uint32_t stream_of(const GullyPoolPass *pass, int32_t number) {
    uint32_t stream = pass->keys[0] + (uint32_t)number;
    return next_chance(&stream) ^ pass->keys[1];
}

static inline void start_drop(const GullyPool *pool, int32_t slot, PoolDraw draw,
                              GullyTally *tally) {
    if (draw.chance < 0) return;
    const PoolPlace place = draw.place;
    tally->of[GULLY_TALLY_STARTED]++;
    gully_drop_ints(pool, GULLY_DROP_TAG)[slot] =
        1 << GULLY_TAG_AGE | place.chart << GULLY_TAG_LAST | place.chart;
    gully_drop_ints(pool, GULLY_DROP_X)[slot] = place.x;
    gully_drop_ints(pool, GULLY_DROP_Y)[slot] = place.y;
    gully_drop_ints(pool, GULLY_DROP_LAST_X)[slot] = place.x;
    gully_drop_ints(pool, GULLY_DROP_LAST_Y)[slot] = place.y;
    gully_drop_ints(pool, GULLY_DROP_CHANCE)[slot] = draw.chance;
    for (int32_t field = 0; field < GULLY_DROP_FLOATS; field++)
        gully_drop_floats(pool, field)[slot] =
            field == GULLY_DROP_SPEED || field == GULLY_DROP_WATER;
}

enum { STAGGERED_TICKS = 32 };

/* Takes droplets from an empty slot's quota until one falls on land. At first the slots wait for
 * their turn, so that neighbours differ in age, and do not all reach a hollow together. */
static inline void rain_on_patch(const GullyPool *pool, const GullyPoolPass *pass, int32_t slot,
                                 GullyTally *tally) {
    if (slot % STAGGERED_TICKS > pass->stagger) return;
    const PoolPatch patch = patch_of(pool, slot);
    uint32_t stream = stream_of(pass, slot);
    int32_t quota = pool->quotas[slot];
    PoolDraw draw = {{0, 0, 0}, -1};
    for (int32_t tries = pool->is.tries; draw.chance < 0 && tries > 0 && quota > 0;
         tries--, quota--) {
        draw.place = place_in(pool, patch, &stream);
        const uint32_t vertex = nearest_vertex(pool, draw.place);
        const bool falls = rain_falls_on(pool, vertex, &stream);
        tally->of[GULLY_TALLY_DRAWN]++;
        tally->of[GULLY_TALLY_FALLEN] += falls;
        if (falls && is_land(pool, vertex)) draw.chance = (int32_t)(next_chance(&stream) >> 1);
    }
    pool->quotas[slot] = quota;
    start_drop(pool, slot, draw, tally);
}

/* Live rain draws a drop for each empty slot of a pass, up to this many. */
static inline int32_t draws_allowed(const GullyPool *pool, int64_t started) {
    return pool->is.most_started ? (int32_t)(pool->is.most_started - started) : INT32_MAX;
}

/* An attempt takes fewer than eight numbers. */
static inline uint32_t attempt_stream(const GullyPoolPass *pass, int32_t number, int32_t attempt) {
    return stream_of(pass, number) + 8 * (uint32_t)attempt * CHANCE_STEP;
}

static inline PoolPlace place_anywhere(const GullyPool *pool, uint32_t *stream) {
    const PoolPatch chart = {chance_below(stream, pool->is.chart_count), 0, 0,
                             pool->is.cell_columns, pool->is.cell_rows};
    return place_in(pool, chart, stream);
}

/* One of those drops. It makes no difference which slot takes which. A place on a small cell is
 * more often refused, which spreads the rain by area. */
static inline PoolDraw draw_anywhere(const GullyPool *pool, const GullyPoolPass *pass,
                                     int32_t number) {
    PoolDraw draw = {{0, 0, 0}, -1};
    for (int32_t attempt = 0; draw.chance < 0 && attempt < pool->is.tries; attempt++) {
        uint32_t stream = attempt_stream(pass, number, attempt);
        draw.place = place_anywhere(pool, &stream);
        const uint32_t vertex = nearest_vertex(pool, draw.place);
        const bool fair =
            pool->is.edge != GULLY_POOL_SEAMS ||
            chance_fraction(&stream) * metric_determinant(metric_at(pool, draw.place)) <
                pool->is.least_determinant;
        if (fair && rain_falls_on(pool, vertex, &stream) && is_land(pool, vertex))
            draw.chance = (int32_t)(next_chance(&stream) >> 1);
    }
    return draw;
}

#endif
