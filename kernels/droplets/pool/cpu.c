#include "kernels/droplets/pool/cpu.h"
#include "core/base/prefetch.h"
#include "kernels/droplets/pool/heights.h"
#include <string.h>

enum { SLOTS_IN_TASK = 256, TASKS_PER_WORKER = 8 };

static void close_cpu(void *engine) {
    GullyCpuPool *cpu = engine;
    for (int32_t k = 0; cpu->workers && k < cpu->worker_count; k++) {
        gully_free(cpu->workers[k].brushed_spans);
        gully_free(cpu->workers[k].due_blocks);
        gully_free(cpu->workers[k].last_chunks);
        gully_free(cpu->workers[k].cut_rows);
        gully_free(cpu->workers[k].cut_panels);
        gully_free(cpu->workers[k].panel);
    }
    void *const owned[] = {cpu->pool.drop_ints, cpu->pool.drop_floats,
                           cpu->pool.cuts,      cpu->pool.due,
                           cpu->chunks,         cpu->queue,
                           cpu->empty,          cpu->drawn,
                           cpu->sorted,         cpu->workers,
                           cpu->changed_spans,  cpu->changed_blocks,
                           cpu->changed,        cpu};
    for (size_t k = 0; k < GULLY_COUNT(owned); k++) gully_free(owned[k]);
}

static bool make_workers(GullyCpuPool *cpu, GullyError *error) {
    const size_t blocks = (size_t)cpu->block_count, rows = (size_t)cpu->pool.is.panel_rows;
    const size_t panels = (size_t)cpu->plan->colour_starts[GULLY_PANEL_COLOURS];
    cpu->workers = gully_allocate((size_t)cpu->worker_count, sizeof *cpu->workers, error);
    cpu->queue = gully_allocate((size_t)cpu->worker_count + 1, sizeof *cpu->queue, error);
    if (!cpu->workers || !cpu->queue) return false;
    for (GullyPoolWorker *worker = cpu->workers; worker < cpu->workers + cpu->worker_count;
         worker++) {
        worker->cpu = cpu;
        worker->shared = cpu->worker_count > 1;
        if (!(worker->brushed_spans = gully_allocate(blocks, GULLY_SPANS_IN_BLOCK / 8, error)) ||
            !(worker->due_blocks = gully_allocate(blocks, 1, error)) ||
            !(worker->last_chunks = gully_allocate(blocks, sizeof(uint32_t), error)) ||
            !(worker->cut_rows = gully_allocate(panels * rows, sizeof(uint16_t), error)) ||
            !(worker->panel =
                  gully_allocate(gully_panel_start(&cpu->pool, 2), sizeof(int32_t), error)) ||
            !(worker->cut_panels = gully_allocate(panels, 1, error)))
            return false;
    }
    return true;
}

/* Each worker may leave a chunk part empty for each block, and some that it took unused. */
static bool make_chunks(GullyCpuPool *cpu, GullyError *error) {
    const size_t shares = 4 * (size_t)cpu->plan->group, workers = (size_t)cpu->worker_count;
    const size_t begun = workers * (size_t)cpu->block_count;
    const size_t count = shares / (GULLY_SHARES_IN_CHUNK - 3) + (begun < shares ? begun : shares) +
                         workers * GULLY_CHUNKS_TAKEN + 1;
    cpu->chunks = gully_allocate(count, sizeof *cpu->chunks, error);
    if (cpu->chunks) cpu->chunks->count = GULLY_SHARES_IN_CHUNK;
    return cpu->chunks;
}

static bool make_live_lists(GullyCpuPool *cpu, GullyError *error) {
    const size_t blocks = (size_t)cpu->block_count;
    const size_t group = (size_t)cpu->plan->group;
    return (cpu->empty = gully_allocate(group, sizeof *cpu->empty, error)) &&
           (cpu->drawn = gully_allocate(group, sizeof *cpu->drawn, error)) &&
           (cpu->sorted = gully_allocate(group, sizeof *cpu->sorted, error)) &&
           (cpu->changed_spans =
                gully_allocate(blocks * GULLY_SPANS_IN_BLOCK, sizeof(uint16_t), error)) &&
           (cpu->changed_blocks = gully_allocate(blocks, 1, error)) &&
           (cpu->changed = gully_allocate((size_t)cpu->pool.is.vertex_count + GULLY_SPAN,
                                          sizeof(uint32_t), error));
}

static void *open_cpu(const GullyPoolPlan *plan, GullyError *error) {
    GullyCpuPool *cpu = gully_allocate(1, sizeof *cpu, error);
    if (!cpu) return NULL;
    GullyPool *pool = &cpu->pool;
    *pool = plan->pool;
    cpu->plan = plan;
    cpu->worker_count = gully_clampi(plan->group / SLOTS_IN_TASK, 1, plan->job.run.threads);
    cpu->block_count = (int32_t)(pool->is.vertex_count >> GULLY_BLOCK_SHIFT) + 1;
    if ((pool->drop_ints = gully_allocate(1, plan->sizes.drop_ints, error)) &&
        (pool->drop_floats = gully_allocate(1, plan->sizes.drop_floats, error)) &&
        (pool->cuts = gully_allocate(1, plan->sizes.cuts, error)) &&
        (pool->due = gully_allocate(1, plan->sizes.due, error)) && make_chunks(cpu, error) &&
        make_workers(cpu, error) && (pool->quotas || make_live_lists(cpu, error)))
        return cpu;
    close_cpu(cpu);
    return NULL;
}

static GullyPoolStages stages_of(const GullyCpuPool *cpu) {
    static GullyGetPoolStages *const builds[] = GULLY_LANES_TABLE(gully_pool_stages);
    return builds[cpu->plan->job.run.isa]();
}

static GullyTally total_of(const GullyCpuPool *cpu) {
    GullyTally total = {0};
    for (int32_t w = 0; w < cpu->worker_count; w++)
        for (int32_t k = 0; k < GULLY_TALLY_ENTRIES; k++)
            total.of[k] += cpu->workers[w].tally.of[k];
    return total;
}

static void end_steps(GullyCpuPool *cpu) {
    cpu->chunks_taken = 0;
    for (int32_t k = 0; k < cpu->worker_count; k++)
        cpu->workers[k].spare_chunk = cpu->workers[k].end_chunk;
    const GullyTally total = total_of(cpu);
    cpu->share = affordable_share(&cpu->pool, total.of[GULLY_TALLY_OFFERED] - cpu->offered,
                                  total.of[GULLY_TALLY_LOWERED] - total.of[GULLY_TALLY_RAISED]);
    cpu->offered = total.of[GULLY_TALLY_OFFERED];
}

/* Empty slots take the new drops in the order of their rows. So neighbouring slots come to hold
 * drops that are near each other, and find their ground in the cache. */
static void sort_draws(const GullyCpuPool *cpu, int32_t count) {
    enum { MOST_BANDS = 1024 };
    const GullyPoolConstants *is = &cpu->pool.is;
    const int32_t bands = gully_mini(count, MOST_BANDS);
    const int64_t scale = ((int64_t)bands << 32) / (is->chart_count * is->rows);
    int32_t starts[MOST_BANDS + 1];
    memset(starts, 0, (size_t)(bands + 1) * sizeof *starts);
#define BAND(draw) (((draw).place.chart * is->rows + ((draw).place.y >> is->point)) * scale >> 32)
    for (int32_t k = 0; k < count; k++) starts[BAND(cpu->drawn[k]) + 1]++;
    for (int32_t band = 1; band < bands; band++) starts[band] += starts[band - 1];
    for (int32_t k = 0; k < count; k++) cpu->sorted[starts[BAND(cpu->drawn[k])]++] = cpu->drawn[k];
#undef BAND
}

/* The first places that a later drop will try are fetched ahead. */
static void draw_drops(const GullyCpuPool *cpu, const GullyPoolPass *pass, int32_t first,
                       int32_t end) {
    enum { AHEAD = 4, TRIES_AHEAD = 3 };
    for (int32_t k = first; k < end; k++) {
        for (int32_t attempt = 0; k + AHEAD < end && attempt < TRIES_AHEAD; attempt++) {
            uint32_t stream = attempt_stream(pass, k + AHEAD, attempt);
            gully_prefetch(cpu->pool.heights +
                           nearest_vertex(&cpu->pool, place_anywhere(&cpu->pool, &stream)));
        }
        cpu->drawn[k] = draw_anywhere(&cpu->pool, pass, k);
    }
}

static void draw_live_drops(GullyCpuPool *cpu, const GullyPoolPass *pass, int32_t parts,
                            GullyStage *stage) {
    for (gully_begin_stage(stage, 1); gully_next_task(stage);)
        cpu->draw_count =
            gully_mini(stages_of(cpu).list_empty(cpu, pass),
                       draws_allowed(&cpu->pool, total_of(cpu).of[GULLY_TALLY_STARTED]));
    for (gully_begin_stage(stage, parts); gully_next_task(stage);) {
        const int32_t each = cpu->draw_count / parts + 1, first = stage->task * each;
        draw_drops(cpu, pass, first, gully_mini(first + each, cpu->draw_count));
    }
    for (gully_begin_stage(stage, 1); gully_next_task(stage);) sort_draws(cpu, cpu->draw_count);
}

static void start_live_drops(const GullyCpuPool *cpu, int32_t count, int32_t first, int32_t end,
                             GullyTally *tally) {
    int32_t k = 0;
    for (int32_t past = count; k < past;) {
        const int32_t middle = (k + past) / 2;
        if (cpu->empty[middle] < first)
            k = middle + 1;
        else
            past = middle;
    }
    for (; k < count && cpu->empty[k] < end; k++)
        start_drop(&cpu->pool, cpu->empty[k], cpu->sorted[k], tally);
}

static void take_pass(GullyCpuPool *cpu, const GullyPoolPass *pass, GullyPoolWorker *worker,
                      GullyStage *stage) {
    const GullyPoolStages stages = stages_of(cpu);
    const int32_t slots = pass->end_slot - pass->first_slot;
    const int32_t most = worker->shared ? TASKS_PER_WORKER * cpu->worker_count : 1;
    if (!cpu->pool.quotas)
        draw_live_drops(cpu, pass, gully_mini(most, slots / (16 * SLOTS_IN_TASK) + 1), stage);

    const int32_t each = (slots / (most * SLOTS_IN_TASK) + 1) * SLOTS_IN_TASK;
    for (gully_begin_stage(stage, (slots + each - 1) / each); gully_next_task(stage);) {
        const int32_t first = pass->first_slot + stage->task * each,
                      end = gully_mini(first + each, pass->end_slot);
        for (int32_t k = pass->first_held; stage->task == 0 && k < pass->end_held; k++)
            loosen(&cpu->pool, k);
        start_live_drops(cpu, cpu->draw_count, first, end, &worker->tally);
        stages.step(cpu, worker, pass, first, end);
    }

    const int32_t panels = pass->end_panel - pass->first_panel;
    const int32_t brushes = gully_clampi(panels, 1, 2 * most);
    for (gully_begin_stage(stage, brushes); gully_next_task(stage);) {
        if (stage->task == 0) end_steps(cpu);
        for (int32_t k = stage->task * panels / brushes; k < (stage->task + 1) * panels / brushes;
             k++)
            stages.brush(cpu, worker, cpu->pool.panels + pass->first_panel + k);
    }

    const int32_t blocks = (cpu->block_count + most - 1) / most;
    for (gully_begin_stage(stage, (cpu->block_count + blocks - 1) / blocks);
         gully_next_task(stage);)
        stages.change(cpu, worker, cpu->share, stage->task * blocks,
                      gully_mini((stage->task + 1) * blocks, cpu->block_count));
}

static void take_run(GullyCpuPool *cpu, const GullyPoolRun *run, int32_t thread) {
    GullyStage stage = {.queue = cpu->queue, .thread = thread, .threads = cpu->worker_count};
    for (int32_t k = 0; k < run->count; k++) {
        const GullyPoolPass pass = gully_pool_pass(cpu->plan, run, k);
        take_pass(cpu, &pass, cpu->workers + thread, &stage);
    }
    gully_leave_queue(&stage);
}

static bool run_cpu(void *engine, const GullyPoolRun *run, GullyTally *tally, GullyError *error) {
    (void)error;
    GullyCpuPool *cpu = engine;
    for (int32_t k = 0; k <= cpu->worker_count; k++) cpu->queue[k].count = 0;
    if (cpu->worker_count == 1) {
        take_run(cpu, run, 0);
    } else {
#pragma omp parallel num_threads(cpu->worker_count)
        take_run(cpu, run, omp_get_thread_num());
    }
    *tally = total_of(cpu);
    return true;
}

static bool show_cpu(void *engine, GullyTick *tick, GullyError *error) {
    (void)error;
    const GullyCpuPool *cpu = engine;
    if (!tick) return true;
    tick->changed = cpu->changed;
    tick->changed_count = stages_of(cpu).list_changes(cpu);
    return true;
}

static const GullyPool *drops_of(void *engine, GullyError *error) {
    (void)error;
    return &((const GullyCpuPool *)engine)->pool;
}

const GullyPoolEngine gully_cpu_engine = {
    .open = open_cpu, .close = close_cpu, .run = run_cpu, .show = show_cpu, .drops = drops_of};
