/* Another program's speed, taken in turn with Gully's. It prints million droplet steps a second.
 * Only --yardstick can name it: a suite file never runs a program. */
#include "bench/harness/process.h"
#include "bench/harness/trial.h"
#include <stdlib.h>

static bool check(void *state, BenchTrial *trial, GullyError *error) {
    (void)state;
    *bench_run(trial) = (GullyRun){.threads = 1, .isa = GULLY_ISA_SCALAR};
    return trial->place->yardstick ||
           GULLY_FAIL(error, GULLY_UNSUPPORTED, "the yardstick, which needs --yardstick PROGRAM");
}

static bool run(void *state, BenchTrial *trial, GullyError *error) {
    (void)state;
    const char *program = trial->place->yardstick;
    BenchOutcome outcome;
    if (!bench_call(&(BenchCall){.arguments = (const char *[]){program, NULL}}, &outcome, error))
        return false;
    const double millions = strtod(outcome.output, NULL);
    gully_free(outcome.output);
    /* It gives only a rate, so the row holds one second's worth. */
    bench_record(trial, 1, 1e6 * millions);
    return (outcome.status == 0 && millions > 0) ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "%s printed no speed. %s", program, outcome.complaint);
}

const BenchWorkload bench_yardstick_workload = {
    .name = "yardstick",
    .summary = "a program given with --yardstick, which prints million steps a second",
    .rate = {"steps_per_s", "droplet steps per second"},
    .state_size = 1,
    .check = check,
    .run = run};
