#include "bench/harness/statistics.h"
#include "bench/report/compare.h"
#include "tests/support/support.h"
#include <stdio.h>
#include <string.h>

Test(statistics, student_matches_the_published_table) {
    static const double table[][3] = {{0.025, 1, 12.706},
                                      {0.025, 4, 2.776},
                                      {0.005, 10, 3.169},
                                      {0.0005, 5, 6.869},
                                      {0.05, 120, 1.658}};
    for (size_t k = 0; k < GULLY_COUNT(table); k++)
        cr_assert_float_eq(bench_student(table[k][0], table[k][1]), table[k][2], 0.002);
}

Test(statistics, the_interval_holds_the_true_median_nine_times_in_ten) {
    enum { TRIES = 2000 };
    for (size_t count = 5; count <= 41; count += 6) {
        int held = 0;
        for (uint64_t try = 0; try < TRIES; try++) {
            double values[41];
            for (size_t k = 0; k < count; k++)
                values[k] = -log(1 - gully_random_unit(try + TRIES * count, k));
            const BenchInterval interval = bench_median(values, count);
            held += interval.low <= log(2) && log(2) <= interval.high;
        }
        cr_assert(held >= 0.885 * TRIES && held <= 0.975 * TRIES, "%zu values: %d", count, held);
    }
}

/* ---- Comparisons of simulated runs ---- */

typedef struct Machine {
    uint64_t seed, draws;
    double speed; /* of the code */
    double pace;  /* of the core, which the samples record */
    double noise;
} Machine;

static double normal(Machine *machine) {
    const double radius = sqrt(-2 * log(1 - gully_random_unit(machine->seed, machine->draws++)));
    return radius * cos(2 * GULLY_PI * gully_random_unit(machine->seed, machine->draws++));
}

/* Each run and each row drifts by 1%, and one sample in ten meets a stall that nothing records. The
 * first `affected` rows run at the machine's speed. */
static BenchRows simulate(BenchArena *arena, Machine machine, int count, int affected) {
    static const BenchMachine host;
    BenchRows rows = {0};
    const double run_drift = 0.01 * normal(&machine);
    for (int k = 0; k < count; k++) {
        BenchRow *row = BENCH_ADD(arena, rows);
        *row = (BenchRow){.id = hash_name(arena, "r", (uint64_t)k),
                          .workload = "",
                          .session = "",
                          .hash = "",
                          .machine = &host};
        const double level = run_drift + 0.01 * normal(&machine);
        for (int n = 0; n < 5; n++) {
            BenchSample *sample = BENCH_ADD(arena, row->samples);
            const double stall = gully_random_unit(machine.seed, machine.draws++) < 0.1 ? 0.85 : 1;
            sample->calm_rate = 1e6 * (k < affected ? machine.speed : 1) * machine.pace * stall *
                                exp(level + machine.noise * normal(&machine));
            sample->pace = 1e6 * machine.pace;
        }
    }
    return rows;
}

static int alarms(Machine after, int rows, int affected, int tries, double *unclear) {
    int count = 0;
    for (int try = 0; try < tries; try++) {
        after.seed = gully_random(2, (uint64_t)try);
        BenchArena arena = {0};
        const Machine before = {gully_random(1, (uint64_t)try), 0, 1, 1, after.noise};
        BenchComparison comparison;
        cr_assert(bench_compare(&arena, simulate(&arena, before, rows, 0),
                                simulate(&arena, after, rows, affected), 0.05, &comparison, NULL));
        count += comparison.regression;
        if (unclear) *unclear += (double)comparison.verdicts[BENCH_UNCLEAR] / rows / tries;
        arena_release(&arena);
    }
    return count;
}

Test(compare, one_build_raises_a_false_alarm_in_at_most_one_try_in_twenty) {
    for (int rows = 1; rows <= 16; rows *= 4) {
        const int count =
            alarms((Machine){.speed = 1, .pace = 1, .noise = 0.02}, rows, 0, 100, NULL);
        cr_assert_leq(count, 5, "%d rows: %d alarms", rows, count);
    }
}

Test(compare, a_fifth_more_time_is_caught) {
    const Machine slow = {.speed = 1 / 1.2, .pace = 1, .noise = 0.02};
    const int everywhere = alarms(slow, 12, 12, 40, NULL), in_three = alarms(slow, 12, 3, 40, NULL);
    cr_assert(everywhere == 40 && in_three >= 38, "%d and %d of 40", everywhere, in_three);
}

Test(compare, a_slower_machine_or_heavy_noise_is_not_blamed_on_the_code) {
    double unclear = 0;
    cr_assert_leq(alarms((Machine){.speed = 1, .pace = 0.8, .noise = 0.02}, 8, 0, 20, NULL), 1);
    cr_assert_leq(alarms((Machine){.speed = 1, .pace = 1, .noise = 0.3}, 8, 0, 20, &unclear), 1);
    cr_assert_gt(unclear, 0.9);
}
