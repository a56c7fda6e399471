/* Finds the vertices that a change in height leaves stale. */
#include "core/surface/refresh.h"
#include "core/base/bits.h"
#include <assert.h>
#include <string.h>

/* Vertices; waking a thread costs about as much as refreshing these. */
enum { WORTH_THREADS = 2048 };

/* East, north and up at a chart's first corner. */
static void corner_axes(const GullyAtlas *atlas, int32_t chart, GullyVec3 axes[3]) {
    axes[0] = atlas->corners[chart][0];
    axes[1] = gully_unit(gully_cross(axes[0], atlas->corners[chart][1]));
    axes[2] = gully_cross(axes[0], axes[1]);
}

static void find_rotations(GullyRefresher *refresher) {
    const GullyAtlas *atlas = refresher->surface->atlas;
    GullyVec3 from[3], to[3];
    corner_axes(atlas, 0, from);
    for (int32_t chart = 0; chart < atlas->chart_count; chart++) {
        corner_axes(atlas, chart, to);
        for (int32_t row = 0; row < 3; row++) {
            GullyVec3 sum = {0, 0, 0};
            for (int32_t k = 0; k < 3; k++)
                sum = gully_add_scaled(sum, from[k],
                                       row == 0   ? to[k].x
                                       : row == 1 ? to[k].y
                                                  : to[k].z);
            memcpy(refresher->rotations[chart][row],
                   (float[]){(float)sum.x, (float)sum.y, (float)sum.z}, 3 * sizeof(float));
        }
    }
}

static void find_row_directions(const GullyRefresher *refresher, int32_t j) {
    enum { RUN = 64 };
    const GullySurface *surface = refresher->surface;
    const int32_t side = surface->columns;
    const size_t row = (size_t)(j + 1) * (size_t)(side + 2) + 1;
    for (int32_t i = -1, count; i <= side; i += count) {
        GullyChartPoint point = {0, i, j};
        count = i < 0 || j < 0 ? 1 : gully_mini(RUN, side + 1 - i);
        if (i < 0 || j < 0) point = gully_atlas_fold(surface->atlas, point, NULL);
        double parts[3][RUN];
        gully_atlas_row(surface->atlas, point, count, 1, parts[0], parts[1], parts[2]);
        for (int32_t axis = 0; axis < 3; axis++)
            for (int32_t k = 0; k < count; k++)
                (refresher->directions[axis] + row)[i + k] = (float)parts[axis][k];
    }
}

static bool find_directions(GullyRefresher *refresher, GullyError *error) {
    const int32_t side = refresher->surface->columns;
    const size_t count = (size_t)(side + 2) * (size_t)(side + 2);
    for (int32_t axis = 0; axis < 3; axis++)
        if (!(refresher->directions[axis] = gully_allocate(count, sizeof(float), error)))
            return false;
#pragma omp parallel for num_threads(refresher->threads) if (side > 128)
    for (int32_t j = -1; j <= side; j++) find_row_directions(refresher, j);
    find_rotations(refresher);
    return true;
}

static bool make_marks(GullyMarks *marks, size_t blocks, size_t margin, GullyError *error) {
    marks->margin = margin;
    uint64_t *words =
        gully_allocate(blocks * GULLY_MARK_BLOCK_WORDS + 2 * margin, sizeof *words, error);
    marks->words = words ? words + margin : NULL;
    return words && (marks->blocks = gully_allocate(blocks, 1, error));
}

static void release_marks(GullyMarks marks) {
    if (marks.words) gully_free(marks.words - marks.margin);
    gully_free(marks.blocks);
}

GullyRefresher *gully_refresher_create(const GullySurface *surface, const GullyRun *run,
                                       GullyError *error) {
    assert(surface);
    GullyRefresher *refresher =
        gully_run_check(run, error) ? gully_allocate(1, sizeof *refresher, error) : NULL;
    if (!refresher) return NULL;
    const uint32_t blocks = (surface->vertex_count >> GULLY_MARK_BLOCK_SHIFT) + 1;
    *refresher = (GullyRefresher){.surface = surface,
                                  .threads = gully_run_threads(run),
                                  .isa = gully_run_isa(run),
                                  .per_cell = (float)(1 / surface->spacing),
                                  .block_count = blocks};
    if (make_marks(&refresher->changed, blocks, (size_t)surface->columns / 64 + 8, error) &&
        make_marks(&refresher->stale, blocks, 0, error) &&
        (refresher->queue =
             gully_allocate((size_t)refresher->threads + 1, sizeof(GullyCounter), error)) &&
        (!surface->atlas || find_directions(refresher, error)))
        return refresher;
    gully_refresher_destroy(refresher);
    return NULL;
}

void gully_refresher_destroy(GullyRefresher *refresher) {
    if (!refresher) return;
    for (int32_t axis = 0; axis < 3; axis++) gully_free(refresher->directions[axis]);
    release_marks(refresher->changed);
    release_marks(refresher->stale);
    gully_free(refresher->queue);
    gully_free(refresher);
}

static inline void mark(GullyMarks marks, uint32_t vertex) {
    marks.words[vertex / 64] |= (uint64_t)1 << vertex % 64;
    marks.blocks[vertex >> GULLY_MARK_BLOCK_SHIFT] = 1;
}

/* Neighbours in the list mostly share a word, so several parts of it go at once. */
static void mark_list(GullyMarks marks, const uint32_t *list, uint32_t count) {
    enum { PARTS = 4 };
    const uint32_t each = count / PARTS;
    for (uint32_t k = 0; k < each; k++)
        for (uint32_t part = 0; part < PARTS; part++) mark(marks, list[part * each + k]);
    for (uint32_t k = PARTS * each; k < count; k++) mark(marks, list[k]);
}

/* Flags the blocks that hold the vertices beside a block's own in memory, or a row before or after.
 * Which of those are stale is found as they are written, on threads. */
static void flag_rows(const GullyRefresher *refresher, uint32_t block) {
    for (int64_t j = -1; j <= 1; j++) {
        const int64_t start =
            ((int64_t)block << GULLY_MARK_BLOCK_SHIFT) + j * refresher->surface->columns;
        const int64_t last = (start + (1 << GULLY_MARK_BLOCK_SHIFT)) >> GULLY_MARK_BLOCK_SHIFT;
        for (int64_t k = start > 0 ? (start - 1) >> GULLY_MARK_BLOCK_SHIFT : 0;
             k <= last && k < refresher->block_count; k++)
            refresher->stale.blocks[k] = 1;
    }
}

/* Of the 64 vertices from `first`, those with a neighbour that is not beside them in memory. */
static uint64_t edge_bits(const GullySurface *surface, uint32_t first) {
    if (surface->mesh) return UINT64_MAX;
    if (!surface->atlas && surface->border != GULLY_BORDER_WRAP) return 0;
    const uint32_t columns = (uint32_t)surface->columns, rows = (uint32_t)surface->rows;
    uint64_t bits = 0;
    for (uint32_t k = 0, i = first % columns, row = first / columns; k < 64;
         k += columns - i, i = 0, row++) {
        const uint64_t after = columns - i < 64 - k ? UINT64_MAX << (k + columns - i) : 0;
        if ((row + 1) % rows <= 1) bits |= UINT64_MAX << k & ~after;
        if (i == 0) bits |= (uint64_t)1 << k;
        if (columns - i <= 64 - k) bits |= (uint64_t)1 << (k + columns - i - 1);
    }
    return bits;
}

static void mark_over_edges(const GullyRefresher *refresher, uint32_t first, uint64_t changed) {
    const GullySurface *surface = refresher->surface;
    for (uint64_t rest = changed & edge_bits(surface, first); rest; rest &= rest - 1) {
        const uint32_t vertex = first + (uint32_t)gully_lowest_bit(rest);
        uint32_t ring[GULLY_MAX_NEIGHBOURS];
        mark(refresher->stale, vertex);
        for (int32_t k = gully_surface_neighbours(surface, vertex, ring); k-- > 0;)
            mark(refresher->stale, ring[k]);
    }
}

static void take_blocks(const GullyRefresher *refresher, const float *heights,
                        GullyVertexBuffer buffer, int32_t thread, int32_t threads) {
    static GullyRefreshBlocks *const builds[] = GULLY_LANES_TABLE(gully_refresh_blocks);
    const int32_t blocks = (int32_t)refresher->block_count,
                  each = threads == 1 ? blocks : blocks / (16 * threads) + 1;
    GullyStage stage = {.queue = refresher->queue, .thread = thread, .threads = threads};
    for (gully_begin_stage(&stage, (blocks + each - 1) / each); gully_next_task(&stage);)
        builds[refresher->isa](refresher, heights, (uint32_t)(stage.task * each),
                               (uint32_t)gully_mini((stage.task + 1) * each, blocks), buffer);
    gully_leave_queue(&stage);
}

static void write_stale(const GullyRefresher *refresher, const float *heights, uint32_t changed,
                        GullyVertexBuffer buffer) {
    assert(heights && buffer.stride % sizeof(float) == 0);
    if (buffer.stride == 0) buffer.stride = 3 * sizeof(float);
    const int32_t threads = gully_mini(refresher->threads, (int32_t)(changed / WORTH_THREADS) + 1);
    for (int32_t k = 0; k <= threads; k++) refresher->queue[k].count = 0;
    if (threads == 1) {
        take_blocks(refresher, heights, buffer, 0, 1);
        return;
    }
#pragma omp parallel num_threads(threads)
    take_blocks(refresher, heights, buffer, omp_get_thread_num(), threads);
}

void gully_refresh(GullyRefresher *refresher, const float *heights, const uint32_t *changed,
                   uint32_t count, GullyVertexBuffer buffer) {
    assert(refresher && (changed || count == 0));
    uint32_t past = 0;
    for (uint32_t k = 0; k < count; k++) past |= changed[k] >= refresher->surface->vertex_count;
    assert(!past);
    mark_list(refresher->changed, changed, count);
    const GullyMarks marks = refresher->changed;
    for (uint32_t block = 0; gully_find_block(marks, &block, refresher->block_count); block++) {
        if (!refresher->surface->mesh) flag_rows(refresher, block);
        for (uint32_t k = 0, word = block * GULLY_MARK_BLOCK_WORDS; k < GULLY_MARK_BLOCK_WORDS;
             k++, word++)
            if (marks.words[word]) mark_over_edges(refresher, word * 64, marks.words[word]);
    }
    write_stale(refresher, heights, count, buffer);
    for (uint32_t block = 0; gully_take_block(marks, &block, refresher->block_count);)
        memset(marks.words + (size_t)block * GULLY_MARK_BLOCK_WORDS, 0,
               GULLY_MARK_BLOCK_WORDS * sizeof *marks.words);
}

void gully_refresh_all(GullyRefresher *refresher, const float *heights, GullyVertexBuffer buffer) {
    assert(refresher);
    const size_t blocks = refresher->block_count;
    memset(refresher->stale.words, 0xff, blocks * GULLY_MARK_BLOCK_WORDS * sizeof(uint64_t));
    memset(refresher->stale.blocks, 1, blocks);
    write_stale(refresher, heights, refresher->surface->vertex_count, buffer);
}
