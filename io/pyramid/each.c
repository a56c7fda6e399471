#include "io/pyramid/format.h"
#include <omp.h>

bool gully_pyramid_each(int32_t level, PyramidTask *task, void *user, const char *stage,
                        const GullyRun *run, GullyError *error) {
    const int32_t threads = gully_run_threads(run);
    const int64_t count = tiles_at(level), batch = 48 * (int64_t)threads;
    int64_t failed = count;
    for (int64_t first = 0; first < count && failed == count; first += batch) {
        if (!gully_run_report(run, stage, (double)first / (double)count, error)) return false;
        const int64_t end = first + batch < count ? first + batch : count;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int64_t number = first; number < end; number++) {
            GullyError cause;
            if (task(user, numbered_tile(level, number), omp_get_thread_num(), &cause)) continue;
#pragma omp critical(gully_pyramid_failure)
            if (number < failed) {
                failed = number;
                if (error) *error = cause;
            }
        }
    }
    return failed == count;
}
