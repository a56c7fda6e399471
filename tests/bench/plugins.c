#include "bench/plugins.h"
#include "bench/checks.h"
#include "bench/records.h"
#include "tests/support/support.h"
#include <stdio.h>
#include <string.h>

#define PLUGINS BUILD_DIR "/plugins/"

Test(plugins, each_check_catches_its_fault_and_passes_an_honest_kernel) {
    static const struct {
        const char *kernel;
        BenchCheck *check;
        GullyShape shape;
        int32_t level;
    } cases[] = {{"half", bench_check_agreement, GULLY_CUBE, 5},
                 {"boastful", bench_check_agreement, GULLY_PLANE, 5},
                 {"patchy", bench_check_agreement, GULLY_PLANE, 5},
                 {"leaky", bench_check_volume, GULLY_OCTA, 5},
                 {"spiky", bench_check_stability, GULLY_PLANE, 5},
                 {"restless", bench_check_repeatability, GULLY_PLANE, 5},
                 {"seamy", bench_check_seams, GULLY_OCTA, 7}};
    BenchPlugins plugins = {0};
    GullyError error;
    cr_assert(bench_plugins_add(&plugins, PLUGINS "faulty.so", &error), "%s", error.message);
    for (size_t k = 0; k < GULLY_COUNT(cases); k++)
        for (int honest = 0; honest < 2; honest++) {
            BenchSubject subject = {gully_droplet_defaults(),
                                    plugins.registry,
                                    {.threads = 1},
                                    cases[k].shape,
                                    cases[k].level};
            BenchFinding finding;
            snprintf(subject.settings.kernel, GULLY_NAME_SIZE, "%s",
                     honest ? "honest" : cases[k].kernel);
            cr_assert(cases[k].check(&subject, &finding, &error), "%s", error.message);
            cr_assert_eq(finding.passed, honest, "%s: %s", subject.settings.kernel, finding.detail);
        }
    bench_plugins_release(&plugins);
}

Test(plugins, the_example_passes_and_half_the_work_fails) {
    const cJSON *result =
        shell_json("gully check --plugin " PLUGINS "example.so --shapes plane --level 5 --json");
    int passed = 0;
    BENCH_EACH(row, record_get(result, "checks")) passed += record_is(row, "result", "pass");
    cr_assert_eq(passed, 3 * 4, "two kernels and a rule, with no seams on a plane");
    const Outcome *outcome =
        shell("gully check --plugin " PLUGINS "faulty.so --kernel half --shapes plane --level 5");
    cr_assert(outcome->status == 1 && strstr(outcome->out, "agreement      FAIL"), "%s",
              outcome->out);
    outcome = shell("gully check --plugin " PLUGINS "example.so --kernel lockstep --shapes cube");
    cr_assert(outcome->status == 1 && strstr(outcome->err, "ran on none of the shapes"), "%s",
              outcome->err);
}

Test(plugins, an_added_kernel_joins_every_graph_of_kernels) {
    const Outcome *outcome = shell("gully bench --plugin " PLUGINS
                                   "example.so --list | grep small-packets | cut -d' ' -f1-3");
    const char *const wanted[] = {"droplets shape=octa", "droplets shape=plane",
                                  "droplets input=", "frames "};
    for (size_t k = 0; k < GULLY_COUNT(wanted); k++)
        cr_assert(strstr(outcome->out, wanted[k]), "%s", wanted[k]);
}

Test(plugins, an_unfit_file_is_refused_by_name) {
    static const char *const cases[][2] = {
        {PLUGINS "outdated.so",
         "outdated.so was built for Gully 0.0.1, and this is " GULLY_VERSION},
        {"absent.so", "absent.so"},
        {PLUGINS "example.so --plugin " PLUGINS "example.so", "example.so: "}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const Outcome *outcome = shell("gully check --plugin %s", cases[k][0]);
        cr_assert(outcome->status == 1 && strstr(outcome->err, cases[k][1]), "%s", outcome->err);
    }
}
