/* Positions and normals, for up to 16 vertices of a row at a time. */
#include "core/surface/refresh.h"
#include "core/base/bits.h"
#include "core/base/prefetch.h"
#include <gully/lanes.h>
#include <stdalign.h>
#include <string.h>

enum { SPAN = 16 };

typedef struct Vector {
    VFloat x, y, z;
} Vector;

GULLY_LANES_INLINE Vector difference(Vector a, Vector b) {
    return (Vector){vf_sub(a.x, b.x), vf_sub(a.y, b.y), vf_sub(a.z, b.z)};
}

GULLY_LANES_INLINE Vector scaled(Vector a, VFloat by) {
    return (Vector){vf_mul(a.x, by), vf_mul(a.y, by), vf_mul(a.z, by)};
}

GULLY_LANES_INLINE VFloat dot(Vector a, Vector b) {
    return vf_mul_add(a.z, b.z, vf_mul_add(a.y, b.y, vf_mul(a.x, b.x)));
}

GULLY_LANES_INLINE Vector add_cross(Vector sum, Vector a, Vector b) {
    return (Vector){vf_add(sum.x, vf_sub(vf_mul(a.y, b.z), vf_mul(a.z, b.y))),
                    vf_add(sum.y, vf_sub(vf_mul(a.z, b.x), vf_mul(a.x, b.z))),
                    vf_add(sum.z, vf_sub(vf_mul(a.x, b.y), vf_mul(a.y, b.x)))};
}

GULLY_LANES_INLINE Vector rotated(const float rotation[3][3], Vector a) {
    VFloat parts[3];
    for (int32_t k = 0; k < 3; k++)
        parts[k] = dot(
            (Vector){vf_set(rotation[k][0]), vf_set(rotation[k][1]), vf_set(rotation[k][2])}, a);
    return (Vector){parts[0], parts[1], parts[2]};
}

/* Vertices of one row, from (i, j). */
typedef struct Span {
    const GullyRefresher *refresher;
    int32_t chart, i, j;
    const float *heights; /* of the first, with its neighbours round it */
    ptrdiff_t stride;
} Span;

GULLY_LANES_INLINE Vector direction_at(const Span *span, int32_t i, int32_t j) {
    const GullyRefresher *refresher = span->refresher;
    const ptrdiff_t at =
        (ptrdiff_t)(span->j + j + 1) * (refresher->surface->columns + 2) + span->i + i + 1;
    return (Vector){vf_load(refresher->directions[0] + at), vf_load(refresher->directions[1] + at),
                    vf_load(refresher->directions[2] + at)};
}

/* The ground `i` and `j` from the vertices at `k`, in cells, so that no product overflows. On a
 * plane, x and y count from those vertices. */
GULLY_LANES_INLINE Vector ground_at(const Span *span, GullyShape shape, int32_t k, int32_t i,
                                    int32_t j) {
    const GullySurface *surface = span->refresher->surface;
    const float per_cell = span->refresher->per_cell;
    const VFloat height = vf_load(span->heights + j * span->stride + k + i);
    if (shape == GULLY_PLANE)
        return (Vector){vf_set((float)(i * gully_row_width(surface, (uint32_t)span->j)) * per_cell),
                        vf_set((float)(-j * surface->cell_y) * per_cell),
                        vf_mul(height, vf_set(per_cell))};
    return scaled(direction_at(span, k + i, j),
                  vf_mul(vf_add(height, vf_set((float)surface->radius)), vf_set(per_cell)));
}

/* Two triangles that share a spoke need one cross product. */
GULLY_LANES_INLINE Vector fan_normal(const Span *span, GullyShape shape, int32_t k) {
    const Vector centre = ground_at(span, shape, k, 0, 0), zero = {vf_set(0), vf_set(0), vf_set(0)};
#define SPOKE(i, j) difference(ground_at(span, shape, k, i, j), centre)
    const Vector south_east = ground_at(span, shape, k, 1, 1);
    Vector sum;
    if (shape == GULLY_OCTA) {
        const Vector west = ground_at(span, shape, k, -1, 0),
                     north = ground_at(span, shape, k, 0, -1);
        sum = add_cross(zero, difference(south_east, north), SPOKE(1, 0));
        sum = add_cross(sum, difference(west, south_east), SPOKE(0, 1));
        sum = add_cross(sum, difference(north, west), SPOKE(-1, -1));
    } else {
        const Vector south_west = ground_at(span, shape, k, -1, 1);
        const Vector north_west = ground_at(span, shape, k, -1, -1);
        const Vector north_east = ground_at(span, shape, k, 1, -1);
        sum = add_cross(zero, difference(south_east, north_east), SPOKE(1, 0));
        sum = add_cross(sum, difference(south_west, south_east), SPOKE(0, 1));
        sum = add_cross(sum, difference(north_west, south_west), SPOKE(-1, 0));
        sum = add_cross(sum, difference(north_east, north_west), SPOKE(0, -1));
    }
#undef SPOKE
    return scaled(sum, vf_div(vf_set(1), vf_sqrt(dot(sum, sum))));
}

/* Up to SPAN vertices of one row, and what has been found for them. */
typedef struct Run {
    alignas(64) float positions[3][SPAN], normals[3][SPAN];
    uint32_t first, row, count;
    uint32_t irregular; /* a bit for each that must be found on its own */
} Run;

GULLY_LANES_INLINE void keep(float parts[3][SPAN], int32_t k, Vector value) {
    vf_store(parts[0] + k, value.x);
    vf_store(parts[1] + k, value.y);
    vf_store(parts[2] + k, value.z);
}

GULLY_LANES_INLINE void find_span(const Span *span, GullyShape shape, Run *run) {
    const GullySurface *surface = span->refresher->surface;
    const float(*rotation)[3] = span->refresher->rotations[span->chart];
    for (int32_t k = 0; k < (int32_t)run->count; k += LANES) {
        const VFloat height = vf_load(span->heights + k);
        Vector normal = fan_normal(span, shape, k), position;
        if (shape == GULLY_PLANE) {
            position =
                (Vector){vf_mul(vf_from_int(vi_add(vi_iota(), vi_set(span->i + k))),
                                vf_set((float)surface->cell_x)),
                         vf_set((float)((surface->rows - 1 - span->j) * surface->cell_y)), height};
        } else {
            position = scaled(rotated(rotation, direction_at(span, k, 0)),
                              vf_add(height, vf_set((float)surface->radius)));
            normal = rotated(rotation, normal);
        }
        /* A void in the ring makes it NaN. */
        run->irregular |= vm_bits(vm_not(vf_eq(normal.z, normal.z))) << k;
        keep(run->positions, k, position);
        keep(run->normals, k, normal);
    }
}

static void put_one(float *array, size_t stride, uint32_t vertex, GullyVec3 value) {
    const float parts[] = {(float)value.x, (float)value.y, (float)value.z};
    if (array) memcpy(array + vertex * (stride / sizeof(float)), parts, sizeof parts);
}

static void write_irregular(const GullySurface *surface, const float *heights, uint32_t vertex,
                            GullyVertexBuffer buffer) {
    const GullyVec3 base = gully_surface_position(surface, vertex),
                    up = gully_surface_up(surface, base);
    put_one(buffer.positions, buffer.stride, vertex,
            gully_add_scaled(base, up, (double)heights[vertex]));
    if (buffer.normals)
        put_one(buffer.normals, buffer.stride, vertex,
                isnan(heights[vertex]) ? up : gully_surface_normal(surface, heights, vertex));
}

static void find_run(const GullyRefresher *refresher, const float *heights, Run *run) {
    const GullySurface *surface = refresher->surface;
    const int32_t columns = surface->columns, rows = surface->rows, count = (int32_t)run->count;
    const int32_t chart = surface->atlas ? (int32_t)(run->row >> surface->level) : 0;
    run->irregular = UINT32_MAX;
    if (chart >= surface->chart_count) return;
    Span span = {refresher,
                 chart,
                 (int32_t)(run->first - run->row * (uint32_t)columns),
                 (int32_t)run->row - chart * rows,
                 heights + run->first,
                 columns};
    const uint32_t left = span.i == 0, right = (uint32_t)(span.i + count == columns) << (count - 1);
    const uint32_t edge = span.j == 0 || span.j == rows - 1 ? UINT32_MAX : left | right;
    run->irregular = surface->atlas                         ? left & (span.j == 0)
                     : surface->border == GULLY_BORDER_WRAP ? 0
                                                            : edge;
    float window[3][SPAN + 2];
    if (edge || run->first + (uint32_t)columns + SPAN >= surface->vertex_count) {
        memset(window, 0, sizeof window);
        gully_chart_read(surface, heights, chart, span.i - 1, span.j - 1, count + 2, 3, window[0],
                         SPAN + 2);
        span.heights = &window[1][1];
        span.stride = SPAN + 2;
    }
    /* The icosahedron's grid is the octahedron's. */
    if (surface->shape == GULLY_PLANE)
        find_span(&span, GULLY_PLANE, run);
    else if (surface->shape == GULLY_CUBE)
        find_span(&span, GULLY_CUBE, run);
    else
        find_span(&span, GULLY_OCTA, run);
}

GULLY_LANES_INLINE void put(float *array, size_t stride, const float parts[3][SPAN], uint32_t first,
                            uint32_t count) {
    if (!array) return;
    array += first * (stride / sizeof(float));
    for (uint32_t k = 0; k < count; k++, array += stride / sizeof(float))
        for (int32_t axis = 0; axis < 3; axis++) array[axis] = parts[axis][k];
}

GULLY_LANES_INLINE void put_both(const Run *run, uint32_t count, GullyVertexBuffer buffer) {
    put(buffer.positions, buffer.stride, run->positions, run->first, count);
    put(buffer.normals, buffer.stride, run->normals, run->first, count);
}

static void write_run(const GullySurface *surface, const float *heights, const Run *run,
                      GullyVertexBuffer buffer) {
    if (run->irregular != UINT32_MAX) {
        if (run->count == SPAN)
            put_both(run, SPAN, buffer);
        else if (run->count == SPAN / 2)
            put_both(run, SPAN / 2, buffer);
        else
            put_both(run, run->count, buffer);
    }
    for (uint32_t rest = run->irregular & ((1U << run->count) - 1); rest; rest &= rest - 1)
        write_irregular(surface, heights, run->first + (uint32_t)gully_lowest_bit(rest), buffer);
}

GULLY_LANES_INLINE void expect_output(const float *array, size_t stride, const Run *run) {
    enum { PARTS = 6 }; /* a cache line each, for a span of positions and normals */
    if (!array) return;
    for (size_t part = 0; part <= PARTS; part++)
        gully_prefetch((const char *)array + run->first * stride +
                       part * (run->count * stride / PARTS));
}

/* The reads are scattered, and too far apart in the code for the CPU to overlap them itself. */
GULLY_LANES_INLINE void expect_run(const GullyRefresher *refresher, const float *heights,
                                   const Run *run, GullyVertexBuffer buffer) {
    const GullySurface *surface = refresher->surface;
    const uint32_t columns = (uint32_t)surface->columns;
    if (run->first + columns + SPAN >= surface->vertex_count) return;
    gully_prefetch(heights + run->first + columns);
    gully_prefetch(heights + run->first + columns + SPAN);
    for (uint32_t axis = 0; surface->atlas && axis < 3; axis++)
        for (uint32_t j = 0; j < 3; j++) {
            const float *row = refresher->directions[axis] +
                               (size_t)((run->row & (columns - 1)) + j) * (columns + 2) +
                               (run->first & (columns - 1));
            gully_prefetch(row);
            gully_prefetch(row + SPAN + 1);
        }
    const bool interleaved =
        (uintptr_t)buffer.normals - (uintptr_t)buffer.positions + buffer.stride < 2 * buffer.stride;
    expect_output(buffer.positions, buffer.stride, run);
    if (!interleaved) expect_output(buffer.normals, buffer.stride, run);
}

/* Takes the marks of the next run from a word, and from the word after if it is in the block. With
 * SIMD its length is rounded up, as writing a few more vertices costs less than choosing among
 * them. */
GULLY_LANES_INLINE void take_run(const GullyRefresher *refresher, uint32_t word, Run *run) {
    const GullySurface *surface = refresher->surface;
    uint64_t *marks = refresher->stale.words + word;
    const uint32_t skipped = (uint32_t)gully_lowest_bit(*marks), first = word * 64 + skipped;
    const bool last = word % GULLY_MARK_BLOCK_WORDS == GULLY_MARK_BLOCK_WORDS - 1;
    const uint64_t bits = *marks >> skipped | (last ? 0 : marks[1] << 1 << (63 - skipped));
    const uint32_t columns = (uint32_t)surface->columns;
    const uint32_t row = surface->atlas ? first >> surface->level : first / columns;
    const uint32_t limits[] = {(row + 1) * columns - first, surface->vertex_count - first,
                               last ? 64 - skipped : SPAN};
    uint32_t count = LANES == 1 ? (uint32_t)gully_lowest_bit(~(uint64_t)(uint16_t)bits)
                     : (uint16_t)bits >> SPAN / 2 ? SPAN
                                                  : SPAN / 2;
    for (size_t k = 0; k < GULLY_COUNT(limits); k++) count = limits[k] < count ? limits[k] : count;
    const uint64_t taken = ((uint64_t)1 << count) - 1;
    marks[0] &= ~(taken << skipped);
    if (!last) marks[1] &= ~(taken >> 1 >> (63 - skipped));
    run->first = first;
    run->row = row;
    run->count = count;
}

/* Takes the next flagged block, and marks its vertices that lie beside a changed one in memory, or
 * a row before or after. */
static bool take_stale_block(const GullyRefresher *refresher, uint32_t *block, uint32_t end) {
    enum { WORDS = GULLY_MARK_BLOCK_WORDS };
    if (!gully_take_block(refresher->stale, block, end)) return false;
    const int64_t first = (int64_t)*block * WORDS;
    uint64_t column[WORDS + 2] = {0}; /* from the word before the block */
    for (int64_t j = -1; j <= 1; j++) {
        const int64_t offset = j * refresher->surface->columns, shift = offset & 63;
        const uint64_t *changed = refresher->changed.words + first - 1 + (offset - shift) / 64;
        for (int32_t k = 0; k < WORDS + 2; k++)
            column[k] |= changed[k] >> shift | changed[k + 1] << 1 << (63 - shift);
    }
    uint64_t *stale = refresher->stale.words + first;
    for (int32_t k = 0; k < WORDS; k++)
        stale[k] |= column[k + 1] | column[k + 1] << 1 | column[k + 1] >> 1 | column[k] >> 63 |
                    column[k + 2] << 63;
    return true;
}

static void refresh_mesh(const GullyRefresher *refresher, const float *heights, uint32_t first,
                         uint32_t end, GullyVertexBuffer buffer) {
    for (uint32_t block = first; gully_take_block(refresher->stale, &block, end);)
        for (uint32_t k = 0, word = block * GULLY_MARK_BLOCK_WORDS; k < GULLY_MARK_BLOCK_WORDS;
             k++, word++)
            for (uint64_t *marks = refresher->stale.words + word; *marks; *marks &= *marks - 1) {
                const uint32_t vertex = word * 64 + (uint32_t)gully_lowest_bit(*marks);
                if (vertex < refresher->surface->vertex_count)
                    write_irregular(refresher->surface, heights, vertex, buffer);
            }
}

/* Each run is fetched, found and written some runs apart, so that none waits for the last. */
void GULLY_LANES_NAME(gully_refresh_blocks)(const GullyRefresher *refresher, const float *heights,
                                            uint32_t first, uint32_t end,
                                            GullyVertexBuffer buffer) {
    enum { FIND_AFTER = 5, WRITE_AFTER = 7, RUNS = 8 };
    const GullySurface *surface = refresher->surface;
    if (surface->mesh) {
        refresh_mesh(refresher, heights, first, end, buffer);
        return;
    }
    const uint64_t *words = refresher->stale.words;
    Run runs[RUNS];
    uint32_t taken = 0, found = 0, written = 0;
    for (uint32_t block = first; take_stale_block(refresher, &block, end);)
        for (uint32_t k = 0, word = block * GULLY_MARK_BLOCK_WORDS; k < GULLY_MARK_BLOCK_WORDS;
             k++, word++)
            while (words[word] &&
                   word * 64 + (uint32_t)gully_lowest_bit(words[word]) < surface->vertex_count) {
                take_run(refresher, word, &runs[taken % RUNS]);
                expect_run(refresher, heights, &runs[taken++ % RUNS], buffer);
                if (taken > FIND_AFTER) find_run(refresher, heights, &runs[found++ % RUNS]);
                if (taken > WRITE_AFTER)
                    write_run(surface, heights, &runs[written++ % RUNS], buffer);
            }
    while (found < taken) find_run(refresher, heights, &runs[found++ % RUNS]);
    while (written < taken) write_run(surface, heights, &runs[written++ % RUNS], buffer);
}
