#include "tests/support/support.h"
#include <omp.h>
#include <stdlib.h>

/* OpenMP reads its environment as a program starts, so this needs a new one. */
static int threads_used(const char *environment, const char *options) {
    return json_number(
        shell_json("%s gully erode in.gully --process droplets --rain 0.01 %s -o out.gully --json",
                   environment, options),
        "threads");
}

Test(threads, the_default_follows_omp_num_threads, .init = enter_scratch_folder) {
    cr_assert_eq(shell("gully generate --shape plane --level 9 -o in.gully")->status, 0);
    cr_assert_eq(threads_used("OMP_NUM_THREADS=1", ""), 1);
    cr_assert_eq(threads_used("OMP_NUM_THREADS=3", ""), 3);
    cr_assert_eq(threads_used("OMP_NUM_THREADS=3,2", ""), 3);
    cr_assert_eq(threads_used("OMP_NUM_THREADS=3", "--threads 2"), 2);
}

Test(threads, without_the_variable_the_default_is_within_the_usable_cores) {
    unsetenv("OMP_NUM_THREADS");
    omp_set_num_threads(GULLY_MAX_THREADS);
    cr_assert_eq(gully_run_threads(NULL), gully_usable_cores());
    omp_set_num_threads(1);
    cr_assert_eq(gully_run_threads(NULL), 1);
}
