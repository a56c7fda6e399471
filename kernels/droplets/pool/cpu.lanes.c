/* The pool's source as the CPU builds it, and the loops over what is marked. */
#include "kernels/droplets/pool/cpu.h"
#include "core/base/bits.h"
#include "core/base/prefetch.h"
#include "kernels/droplets/tiles/pairs.h"
#include <string.h>

typedef uint64_t LaneSet;
typedef GullyPoolWorker PoolWorker;

static inline LaneSet lowest_lane(LaneSet set) { return (LaneSet)gully_lowest_bit(set); }
static inline int32_t count_lanes(LaneSet set) { return gully_count_bits(set); }

static inline void run_rule(const PoolWorker *worker, GullyPacket *packet, int32_t count) {
    const GullyJob *job = &worker->cpu->plan->job;
    job->step(packet, count, &job->physics);
}

static inline void expect_cut(const int32_t *sum) { gully_prefetch(sum); }

static inline void add_to(const PoolWorker *worker, int32_t *sum, int32_t part) {
    if (worker->shared)
        atomic_fetch_add_explicit((_Atomic int32_t *)sum, part, memory_order_relaxed);
    else
        *sum = (int32_t)((uint32_t)*sum + (uint32_t)part);
}

static GullyChunk *begin_chunk(PoolWorker *worker, uint32_t block) {
    if (worker->spare_chunk == worker->end_chunk) {
        worker->spare_chunk = 1 + atomic_fetch_add(&worker->cpu->chunks_taken, GULLY_CHUNKS_TAKEN);
        worker->end_chunk = worker->spare_chunk + GULLY_CHUNKS_TAKEN;
    }
    GullyChunk *chunk = worker->cpu->chunks + worker->spare_chunk;
    chunk->earlier = worker->last_chunks[block];
    chunk->count = 0;
    worker->last_chunks[block] = worker->spare_chunk++;
    worker->due_blocks[block] = 1;
    return chunk;
}

/* The vertices are in one block. A chunk is left when it has no room for a whole cell. */
GULLY_LANES_INLINE void list_shares(PoolWorker *worker, const uint32_t *vertices,
                                    const int32_t *volumes, int32_t count, int32_t crowd) {
    const uint32_t block = vertices[0] >> GULLY_BLOCK_SHIFT;
    GullyChunk *chunk = worker->cpu->chunks + worker->last_chunks[block];
    if (chunk->count > GULLY_SHARES_IN_CHUNK - 4) chunk = begin_chunk(worker, block);
    uint32_t listed = chunk->count;
    for (int32_t c = 0; c < count; c++) {
        chunk->shares[listed] = (GullyShare){(uint16_t)(vertices[c] % (1 << GULLY_BLOCK_SHIFT)),
                                             (uint16_t)crowd, volumes[c]};
        listed += volumes[c] != 0;
    }
    chunk->count = listed;
}

GULLY_LANES_INLINE void add_due(const GullyPool *pool, PoolWorker *worker,
                                const uint32_t vertices[4], const int32_t volumes[4],
                                int32_t crowd) {
    (void)pool;
    const uint32_t apart =
        (vertices[0] ^ vertices[1]) | (vertices[0] ^ vertices[2]) | (vertices[0] ^ vertices[3]);
    if (apart >> GULLY_BLOCK_SHIFT == 0)
        list_shares(worker, vertices, volumes, 4, crowd);
    else
        for (int32_t c = 0; c < 4; c++) list_shares(worker, vertices + c, volumes + c, 1, crowd);
}

static inline void add_cut(const GullyPool *pool, PoolWorker *worker, int32_t panel, int32_t column,
                           int32_t row, int32_t volume) {
    const int32_t reach = pool->is.reach;
    add_to(worker, gully_cut_at(pool, panel, column, row), volume);
    const int32_t first = (column - reach) >> GULLY_SPAN_SHIFT;
    const int32_t last = (column + 1 + reach) >> GULLY_SPAN_SHIFT;
    worker->cut_rows[(size_t)panel * (size_t)pool->is.panel_rows + (size_t)row] |=
        (uint16_t)((2 << last) - (1 << first));
    worker->cut_panels[panel] = 1;
}

#include "kernels/droplets/pool/step.h"

static void step_slots(const GullyCpuPool *cpu, GullyPoolWorker *worker, const GullyPoolPass *pass,
                       int32_t first, int32_t end) {
    /* A copy, which the compiler knows that no store can change. */
    const GullyPool pool = cpu->pool;
    for (int32_t slot = first; pool.quotas && slot < end; slot += GULLY_PACKET_LANES)
        fill_patches(&pool, pass, slot, gully_mini(end - slot, GULLY_PACKET_LANES), &worker->tally);
    for (int32_t slot = first; slot < end; slot += GULLY_PACKET_LANES)
        step_drops(&pool, slot, gully_mini(end - slot, GULLY_PACKET_LANES), worker);
}

static int32_t list_empty(const GullyCpuPool *cpu, const GullyPoolPass *pass) {
    int32_t count = 0;
    for (int32_t slot = pass->first_slot; slot < pass->end_slot; slot += GULLY_PACKET_LANES)
        EACH_LANE(
            k, find_empty(&cpu->pool, slot, gully_mini(pass->end_slot - slot, GULLY_PACKET_LANES)))
            cpu->empty[count++] = slot + (int32_t)k;
    return count;
}

GULLY_LANES_INLINE VInt take(int32_t *sums) {
    const VInt taken = vi_load(sums);
    vi_store(sums, vi_set(0));
    return taken;
}

/* ---- The brush ---- */

enum { MOST_PANEL_ROWS = 2 * GULLY_PANEL_SIDE };

/* Collects and clears every worker's marks. */
static bool take_cut_rows(const GullyCpuPool *cpu, int32_t panel, uint16_t *rows) {
    const size_t count = (size_t)cpu->pool.is.panel_rows;
    bool any = false;
    for (GullyPoolWorker *worker = cpu->workers; worker < cpu->workers + cpu->worker_count;
         worker++) {
        if (!worker->cut_panels[panel]) continue;
        if (!any) memset(rows, 0, count * sizeof *rows);
        uint16_t *own = worker->cut_rows + (size_t)panel * count;
        for (size_t row = 0; row < count; row++) rows[row] |= own[row];
        memset(own, 0, count * sizeof *own);
        worker->cut_panels[panel] = 0;
        any = true;
    }
    return any;
}

static inline void mark_due(PoolWorker *worker, uint32_t vertex) {
    const uint32_t span = vertex >> GULLY_SPAN_SHIFT;
    worker->brushed_spans[span / 64] |= (uint64_t)1 << span % 64;
    worker->due_blocks[vertex >> GULLY_BLOCK_SHIFT] = 1;
}

/* Only near a chart's edge can another panel of this colour reach the same vertices. */
GULLY_LANES_INLINE void add_brushed(const GullyPool *pool, PoolWorker *worker, int32_t chart,
                                    int32_t i, int32_t j, VInt volumes) {
    const uint32_t some = vm_bits(vm_not(vi_eq(volumes, vi_set(0))));
    if (!some) return;
    const int32_t margin = worker->shared ? 2 * pool->is.reach + 3 : 0;
    if (i >= margin && j >= margin && i + LANES <= pool->is.columns - margin &&
        j < pool->is.rows - margin) {
        const uint32_t vertex = vertex_at(pool, chart, i, j);
        vi_store(pool->due + vertex, vi_add(vi_load(pool->due + vertex), volumes));
        mark_due(worker, vertex + (uint32_t)gully_lowest_bit(some));
        mark_due(worker, vertex + (uint32_t)gully_highest_bit(some));
        return;
    }
    int32_t each[LANES];
    vi_store(each, volumes);
    EACH_LANE(k, some) {
        const uint32_t vertex = vertex_at(pool, chart, i + (int32_t)k, j);
        add_to(worker, pool->due + vertex, each[k]);
        mark_due(worker, vertex);
    }
}

/* The sums that brushing one row of a panel will add to. */
GULLY_LANES_INLINE void expect_row(const GullyPool *pool, const GullyPanel *panel, int32_t row,
                                   uint16_t spans) {
    const int32_t reach = pool->is.reach, j = panel->top + row - reach;
    if (j < 0 || j >= pool->is.rows) return;
    EACH_LANE(span, spans) {
        const int32_t column = (int32_t)span * GULLY_SPAN;
        const int32_t i = gully_clampi(panel->left + column - reach, 0, pool->is.columns - 1);
        const int32_t *due = pool->due + vertex_at(pool, panel->chart, i, j);
        gully_prefetch(due);
        gully_prefetch(due + GULLY_SPAN - 1);
    }
}

static void brush_panel(const GullyCpuPool *cpu, GullyPoolWorker *worker, const GullyPanel *given) {
    uint16_t marked[MOST_PANEL_ROWS], reached[MOST_PANEL_ROWS];
    if (!take_cut_rows(cpu, given->index, marked)) return;
    const GullyPool pool = cpu->pool;
    const GullyPanel panel = *given;
    const int32_t reach = pool.is.reach, rows = pool.is.panel_rows, stride = pool.is.panel_stride;
    const int32_t sources = rows - 2 * reach - 2;
    memset(reached, 0, (size_t)rows * sizeof *reached);
    for (int32_t shift = 0; shift < 2 * reach + 2; shift++)
        for (int32_t k = 0; k < sources; k++) reached[k + shift] |= marked[k + reach];

    /* The brush reads mostly zeros, so it works on a copy that stays in the cache. */
    int32_t *waiting = pool.cuts + gully_panel_start(&pool, panel.index);
    int32_t *cuts = worker->panel + gully_panel_start(&pool, 0);
    for (int32_t row = reach; row < reach + sources; row++)
        EACH_LANE(span, marked[row]) gully_prefetch(waiting + row * stride + span * GULLY_SPAN);
    for (int32_t row = reach; row < reach + sources; row++)
        EACH_LANE(span, marked[row])
            for (int32_t k = 0, at = row * stride + (int32_t)span * GULLY_SPAN; k < GULLY_SPAN;
                 k += LANES)
                vi_store(cuts + at + k, take(waiting + at + k));
    enum { AHEAD = 8 };
    for (int32_t row = 0; row < rows; row++) {
        if (row + AHEAD < rows && reached[row + AHEAD])
            expect_row(&pool, &panel, row + AHEAD, reached[row + AHEAD]);
        EACH_LANE(span, reached[row])
            for (int32_t k = 0; k < GULLY_SPAN; k += LANES) {
                const int32_t column = (int32_t)span * GULLY_SPAN + k;
                add_brushed(&pool, worker, panel.chart, panel.left + column - reach,
                            panel.top + row - reach,
                            brushed_cuts(&pool, &panel, cuts + row * stride + column));
            }
    }
    for (int32_t row = reach; row < reach + sources; row++)
        EACH_LANE(span, marked[row])
            memset(cuts + row * stride + span * GULLY_SPAN, 0, GULLY_SPAN * sizeof *cuts);
}

/* ---- The heights ---- */

enum { WORDS = GULLY_SPANS_IN_BLOCK / 64 };

/* Sums one worker's shares for a block in another's `due` and `crowds`, and flags their spans. */
GULLY_LANES_INLINE void sum_shares(const GullyChunk *chunks, uint32_t last, PoolWorker *into,
                                   int32_t *flags) {
    for (const GullyChunk *chunk = chunks + last; chunk != chunks;
         chunk = chunks + chunk->earlier) {
        for (size_t k = 0; k < sizeof *chunk; k += 64)
            gully_prefetch((const char *)(chunks + chunk->earlier) + k);
        for (uint32_t k = 0, count = chunk->count; k < count; k++) {
            const GullyShare share = chunk->shares[k];
            into->due[share.vertex] =
                (int32_t)((uint32_t)into->due[share.vertex] + (uint32_t)share.volume);
            into->crowds[share.vertex] += share.crowd;
            flags[share.vertex >> GULLY_SPAN_SHIFT] = -1;
        }
    }
}

/* Finds the spans of a block that have anything due, and those of them that have been brushed. */
GULLY_LANES_INLINE void collect_block(const GullyCpuPool *cpu, PoolWorker *into, size_t block,
                                      uint64_t spans[WORDS], uint64_t brushed[WORDS]) {
    int32_t flags[GULLY_SPANS_IN_BLOCK] = {0};
    for (GullyPoolWorker *worker = cpu->workers; worker < cpu->workers + cpu->worker_count;
         worker++) {
        if (!worker->due_blocks[block]) continue;
        sum_shares(cpu->chunks, worker->last_chunks[block], into, flags);
        worker->due_blocks[block] = 0;
        worker->last_chunks[block] = 0;
        for (size_t word = 0; word < WORDS; word++) {
            brushed[word] |= worker->brushed_spans[block * WORDS + word];
            worker->brushed_spans[block * WORDS + word] = 0;
        }
    }
    for (int32_t word = 0; word < WORDS; word++) {
        spans[word] = brushed[word];
        for (int32_t k = 0; k < 64; k += LANES)
            spans[word] |= lanes_of(vm_from_int(vi_load(flags + 64 * word + k)), k);
    }
}

GULLY_LANES_INLINE void change_block(const GullyCpuPool *cpu, const GullyPool *pool,
                                     PoolWorker *worker, float share, uint32_t block,
                                     GullyTally *tally) {
    uint64_t spans[WORDS], brushed[WORDS] = {0};
    collect_block(cpu, worker, block, spans, brushed);
    Gains gains = no_gains();
    const uint32_t first = block << GULLY_BLOCK_SHIFT;
    const uint32_t last_of_chart = (uint32_t)(pool->is.columns * pool->is.rows - 1);
    for (uint32_t word = 0; word < WORDS; word++)
        EACH_LANE(bit, spans[word]) {
            const uint32_t vertex = first + (word * 64 + (uint32_t)bit) * GULLY_SPAN;
            gully_prefetch(pool->heights + vertex);
            gully_prefetch(brushed[word] >> bit & 1 ? pool->due + vertex : worker->due);
            if (pool->seams) gully_prefetch(pool->areas + (vertex & last_of_chart));
            if (pool->floors) gully_prefetch(pool->floors + vertex);
        }
    for (uint32_t word = 0; word < WORDS; word++)
        EACH_LANE(bit, spans[word]) {
            const uint32_t at = (word * 64 + (uint32_t)bit) * GULLY_SPAN;
            /* Without cuts, this takes the zeros that the shares have just left. */
            int32_t *cuts = brushed[word] >> bit & 1 ? pool->due + first + at : worker->due + at;
            uint32_t changed = 0;
            for (uint32_t k = 0; k < GULLY_SPAN; k += LANES) {
                const VInt shares = take(worker->due + at + k),
                           due = vi_add(shares, take(cuts + k));
                changed |= change_heights(pool, first + at + k, due, take(worker->crowds + at + k),
                                          share, &gains)
                           << k;
            }
            if (cpu->changed)
                cpu->changed_spans[(first + at) >> GULLY_SPAN_SHIFT] |= (uint16_t)changed;
        }
    book_gains(&gains, tally);
    if (cpu->changed) cpu->changed_blocks[block] = 1;
}

static void change_blocks(const GullyCpuPool *cpu, GullyPoolWorker *worker, float share,
                          int32_t first, int32_t end) {
    const GullyPool pool = cpu->pool;
    GullyTally tally = worker->tally;
    for (int32_t w = 0; w < cpu->worker_count; w++) {
        const uint8_t *marks = cpu->workers[w].due_blocks;
        for (const uint8_t *at = marks + first; (at = memchr(at, 1, (size_t)(marks + end - at)));)
            change_block(cpu, &pool, worker, share, (uint32_t)(at - marks), &tally);
    }
    worker->tally = tally;
}

GULLY_LANES_INLINE uint32_t *list_four_spans(uint16_t *spans, uint32_t first, uint32_t *list) {
    uint64_t any;
    memcpy(&any, spans, sizeof any);
    if (!any) return list;
    for (uint32_t k = 0; k < 4; k++, first += GULLY_SPAN) {
#if LANES == 16 && defined(__AVX512F__)
        const VInt vertices = vi_add(vi_iota(), vi_set((int32_t)first));
        vi_store((int32_t *)list, _mm512_maskz_compress_epi32(spans[k], vertices));
        list += count_lanes(spans[k]);
#else
        EACH_LANE(bit, spans[k]) *list++ = first + (uint32_t)bit;
#endif
    }
    memset(spans, 0, sizeof any);
    return list;
}

static uint32_t list_changes(const GullyCpuPool *cpu) {
    uint8_t *marks = cpu->changed_blocks;
    uint32_t *list = cpu->changed;
    for (uint8_t *at = marks; (at = memchr(at, 1, (size_t)(marks + cpu->block_count - at)));
         *at = 0) {
        const uint32_t first = (uint32_t)(at - marks) * GULLY_SPANS_IN_BLOCK;
        for (uint32_t span = first; span < first + GULLY_SPANS_IN_BLOCK; span += 4)
            list = list_four_spans(cpu->changed_spans + span, span * GULLY_SPAN, list);
    }
    return (uint32_t)(list - cpu->changed);
}

GullyPoolStages GULLY_LANES_NAME(gully_pool_stages)(void) {
    return (GullyPoolStages){list_empty, step_slots, brush_panel, change_blocks, list_changes};
}
