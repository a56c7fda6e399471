#include "core/base/share.h"

enum { MOST_RUNS = 64, CACHE_LINE = 64 };

void gully_share_out(int32_t threads, uint32_t count, GullyItemVisit *visit, void *job) {
    struct {
        _Alignas(CACHE_LINE) uint32_t next;
        uint32_t end;
    } runs[MOST_RUNS];
    const uint32_t run_count = threads < MOST_RUNS ? (uint32_t)threads : MOST_RUNS;
    for (uint32_t run = 0; run < run_count; run++) {
        runs[run].next = (uint32_t)((uint64_t)count * run / run_count);
        runs[run].end = (uint32_t)((uint64_t)count * (run + 1) / run_count);
    }
#pragma omp parallel for schedule(static, 1) num_threads(threads) if (count > 1)
    for (uint32_t thread = 0; thread < (uint32_t)threads; thread++)
        for (uint32_t turn = 0; turn < run_count; turn++) {
            const uint32_t run = (thread + turn) % run_count;
            for (uint32_t item;
                 (item = __atomic_fetch_add(&runs[run].next, 1, __ATOMIC_RELAXED)) < runs[run].end;)
                visit(item, job);
        }
}
