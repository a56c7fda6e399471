#include "core/tin/hilbert.h"
#include <gully/maths.h>

/* A key has two digits, and so each coordinate has the bits of one. */
enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, BATCH = 256, CROWD = 64 };

/* Entry k of `keys` belongs to point order[k]. */
typedef struct Sorter {
    const float *x, *y;
    uint32_t *order, *keys, *spare_order, *spare_keys;
} Sorter;

typedef struct Square {
    double x, y, scale;
} Square;

static Square bounding_square(const Sorter *sorter, size_t first, size_t end) {
    float left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY;
    for (size_t k = first; k < end; k++) {
        const float x = sorter->x[sorter->order[k]], y = sorter->y[sorter->order[k]];
        left = x < left ? x : left, right = x > right ? x : right;
        bottom = y < bottom ? y : bottom, top = y > top ? y : top;
    }
    const double side = fmax((double)right - (double)left, (double)top - (double)bottom);
    return (Square){(double)left, (double)bottom, side > 0 ? (DIGITS - 0.5) / side : 0};
}

static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

/* Level by level and without branches, so that the compiler does many points at once. */
static void find_keys(const Sorter *sorter, Square square, size_t first, size_t count) {
    uint16_t x[BATCH] = {0}, y[BATCH] = {0}, high[BATCH] = {0}, low[BATCH] = {0};
    for (size_t k = 0; k < count; k++) {
        const uint32_t point = sorter->order[first + k];
        x[k] = (uint16_t)(((double)sorter->x[point] - square.x) * square.scale);
        y[k] = (uint16_t)(((double)sorter->y[point] - square.y) * square.scale);
    }
    for (uint16_t bit = DIGITS / 2; bit; bit /= 2)
        for (size_t k = 0; k < BATCH; k++) {
            const uint16_t east = x[k] & bit ? UINT16_MAX : 0, north = y[k] & bit ? UINT16_MAX : 0;
            high[k] |= east & bit;
            low[k] |= (east ^ north) & bit;
            const uint16_t change = (uint16_t)((x[k] ^ y[k] ^ east) & ~north);
            x[k] ^= change, y[k] ^= change;
        }
    for (size_t k = 0; k < count; k++)
        sorter->keys[first + k] = spread_bits(high[k]) << 1 | spread_bits(low[k]);
}

static void sort_digit(const uint32_t *keys, const uint32_t *order, size_t count, int32_t shift,
                       uint32_t *sorted_keys, uint32_t *sorted_order) {
    uint32_t places[DIGITS] = {0};
    for (size_t k = 0; k < count; k++) places[keys[k] >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        const uint32_t size = places[digit];
        places[digit] = total;
        total += size;
    }
    for (size_t k = 0; k < count; k++) {
        const uint32_t place = places[keys[k] >> shift & (DIGITS - 1)]++;
        sorted_keys[place] = keys[k];
        sorted_order[place] = order[k];
    }
}

static void sort_range(const Sorter *sorter, size_t first, size_t end, int32_t threads) {
    const Square square = bounding_square(sorter, first, end);
    if (square.scale == 0) return;
#pragma omp parallel for num_threads(threads) if (end - first > 65536)
    for (size_t k = first; k < end; k += BATCH)
        find_keys(sorter, square, k, end - k < BATCH ? end - k : BATCH);
    uint32_t *keys = sorter->keys + first, *order = sorter->order + first;
    sort_digit(keys, order, end - first, 0, sorter->spare_keys, sorter->spare_order);
    sort_digit(sorter->spare_keys, sorter->spare_order, end - first, DIGIT_BITS, keys, order);
    /* A cluster that fell in one cell gets a curve of its own. */
    for (size_t k = first; k + CROWD < end; k++) {
        if (sorter->keys[k] != sorter->keys[k + CROWD]) continue;
        size_t last = k + CROWD;
        while (last + 1 < end && sorter->keys[last + 1] == sorter->keys[k]) last++;
        sort_range(sorter, k, last + 1, threads);
        k = last;
    }
}

bool gully_hilbert_order(const float *x, const float *y, uint32_t count, uint32_t *order,
                         int32_t threads, GullyError *error) {
    uint32_t *room = gully_allocate(count, 3 * sizeof *room, error);
    if (!room) return false;
    for (uint32_t k = 0; k < count; k++) order[k] = k;
    const Sorter sorter = {x, y, order, room, room + count, room + 2 * (size_t)count};
    if (count > 0) sort_range(&sorter, 0, count, threads);
    gully_free(room);
    return true;
}
