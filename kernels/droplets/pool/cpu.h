/* A pool on the CPU's threads. Each marks what it has added to, so that a pass costs no more than
 * its drops do, however large the surface. */
#ifndef KERNELS_DROPLETS_POOL_CPU_H
#define KERNELS_DROPLETS_POOL_CPU_H

#include "core/base/queue.h"
#include "kernels/droplets/pool/engine.h"
#include "kernels/droplets/pool/fall.h"
#include <gully/dispatch.h>

/* Vertices are marked by the span, and their marks are looked at by the block. */
enum { GULLY_SPAN_SHIFT = 4, GULLY_SPAN = 1 << GULLY_SPAN_SHIFT, GULLY_BLOCK_SHIFT = 12 };
enum { GULLY_SPANS_IN_BLOCK = 1 << (GULLY_BLOCK_SHIFT - GULLY_SPAN_SHIFT) };

/* An atomic add costs a CPU as much as the rest of a step. So what a drop gives a vertex is only
 * listed, by block, and the thread that changes that block sums its lists. */
typedef struct GullyShare {
    uint16_t vertex; /* in its block */
    uint16_t crowd;
    int32_t volume;
} GullyShare;

enum { GULLY_SHARES_IN_CHUNK = 31 };

typedef struct GullyChunk {
    uint32_t earlier, count; /* chunk 0 stands for none, and is always full */
    GullyShare shares[GULLY_SHARES_IN_CHUNK];
} GullyChunk;

typedef struct GullyPoolWorker {
    alignas(64) GullyTally tally;
    struct GullyCpuPool *cpu;
    bool shared;           /* other threads add to the sums too */
    uint8_t *due_blocks;   /* it has listed shares, or brushed */
    uint32_t *last_chunks; /* by block */
    uint32_t spare_chunk, end_chunk;
    uint64_t *brushed_spans; /* a bit for each in `due` */
    uint16_t *cut_rows;      /* by panel and row: a bit for each span that the brush will reach */
    uint8_t *cut_panels;
    int32_t *panel; /* zeros, laid out as `cuts` is for a single panel */
    alignas(64) int32_t due[1 << GULLY_BLOCK_SHIFT],
        crowds[1 << GULLY_BLOCK_SHIFT]; /* of one block */
} GullyPoolWorker;

/* A worker takes this many at a time. */
enum { GULLY_CHUNKS_TAKEN = 32 };

typedef struct GullyCpuPool {
    GullyPool pool;
    const GullyPoolPlan *plan;
    GullyPoolWorker *workers;
    int32_t worker_count, block_count;
    GullyCounter *queue;
    GullyChunk *chunks;
    /* Live rain's empty slots in a pass, and the drops for them: as drawn, and in order of place.
     */
    int32_t *empty;
    PoolDraw *drawn, *sorted;
    /* What has changed since it was last listed; NULL in a batch. */
    uint16_t *changed_spans; /* a bit for each vertex */
    uint8_t *changed_blocks;
    uint32_t *changed;

    /* What one stage of a pass leaves for the next. */
    alignas(64) atomic_uint chunks_taken;
    int32_t draw_count;
    int64_t offered; /* in all */
    float share;     /* of that pass's offers that the ground can afford */
} GullyCpuPool;

/* Each does a share of one stage of a pass: slots, a panel, or blocks. */
typedef struct GullyPoolStages {
    /* Fills `empty`, and returns its length. */
    int32_t (*list_empty)(const GullyCpuPool *cpu, const GullyPoolPass *pass);
    void (*step)(const GullyCpuPool *cpu, GullyPoolWorker *worker, const GullyPoolPass *pass,
                 int32_t first, int32_t end);
    void (*brush)(const GullyCpuPool *cpu, GullyPoolWorker *worker, const GullyPanel *panel);
    void (*change)(const GullyCpuPool *cpu, GullyPoolWorker *worker, float share, int32_t first,
                   int32_t end);
    /* Moves the marks of what has changed to the list, and returns its length. */
    uint32_t (*list_changes)(const GullyCpuPool *cpu);
} GullyPoolStages;

typedef GullyPoolStages GullyGetPoolStages(void);
GULLY_LANES_DECLARE(GullyGetPoolStages, gully_pool_stages);

#endif
