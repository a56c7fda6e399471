#include "core/base/limits.h"
#include <gully/base.h>
#include <gully/maths.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif

/* The `position`th number in a control-group file; infinite for "max", -1 or no such file. */
static double group_limit(const char *path, int32_t position) {
    char line[64];
    FILE *file = fopen(path, "r");
    if (!file) return HUGE_VAL;
    char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    double value = 0;
    for (int32_t k = 0; cursor && k <= position; k++) value = strtod(cursor, &cursor);
    return value > 0 ? value : HUGE_VAL;
}

double gully_memory_limit(void) {
    double limit = fmin(group_limit("/sys/fs/cgroup/memory.max", 0),
                        group_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes", 0));
#ifdef __linux__
    limit = fmin(limit, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0) limit = fmin(limit, (double)space.rlim_cur);
#endif
    return limit;
}

int32_t gully_usable_cores(void) {
    const double share =
        group_limit("/sys/fs/cgroup/cpu.max", 0) / group_limit("/sys/fs/cgroup/cpu.max", 1);
    const double version_1_share = group_limit("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 0) /
                                   group_limit("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 0);
    /* fmin passes over the NaN that two missing limits give. */
    return (int32_t)ceil(fmin(omp_get_num_procs(), fmin(share, version_1_share)));
}
