#include "bench/checks.h"
#include "bench/ground.h"
#include "bench/suite.h"
#include "cli/cli.h"
#include <stdio.h>
#include <string.h>

typedef struct Checker {
    Cli *cli;
    BenchSubject subject;
    int32_t level;
    cJSON *table;
    int32_t done, planned, carried_out, failures;
} Checker;

/* Heavy rain costs 50 times as much, and the rotation test needs charts much wider than a droplet's
 * path, so each check has its own size. */
static const struct {
    const char *name;
    BenchCheck *run;
    int32_t levels_up;
} checks[] = {
    {"volume", bench_check_volume, 0},
    {"stability", bench_check_stability, -1},
    {"repeatability", bench_check_repeatability, 0},
    {"agreement", bench_check_agreement, 0},
    {"seams", bench_check_seams, 2},
};

static bool run_check(size_t index, const BenchSubject *subject, BenchFinding *finding,
                      GullyError *error) {
    const GullyKernel *kernel =
        gully_kernel_find(subject->registry, subject->settings.kernel, error);
    if (kernel && kernel->charts_only && bench_is_mesh(subject->shape))
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "it needs charts, and a Delaunay mesh has none");
    return kernel && checks[index].run(subject, finding, error);
}

static bool check_shape(Checker *checker, GullyError *error) {
    BenchSubject subject = checker->subject;
    subject.run.progress = NULL;
    const bool is_reference =
        strcmp(subject.settings.kernel, bench_is_mesh(subject.shape) ? "mesh" : "scalar") == 0;
    for (size_t k = 0; k < GULLY_COUNT(checks); k++) {
        BenchFinding finding;
        subject.level = checker->level + checks[k].levels_up + (subject.shape == GULLY_PLANE);
        if (!gully_run_report(cli_run(checker->cli), checks[k].name,
                              (double)checker->done++ / checker->planned, error))
            return false;
        if (is_reference && checks[k].run == bench_check_agreement) continue; /* with itself */
        const bool ran = run_check(k, &subject, &finding, error);
        if (!ran && error->status != GULLY_UNSUPPORTED) return false;
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(checker->table, row);
        record_set_text(row, "kernel", subject.settings.kernel);
        record_set_text(row, "rule", subject.settings.rule);
        record_set_text(row, "shape", gully_shape_names[subject.shape]);
        record_set_text(row, "check", checks[k].name);
        record_set_text(row, "result", !ran ? "skipped" : finding.passed ? "pass" : "FAIL");
        record_set_text(row, "detail", ran ? finding.detail : error->message);
        checker->failures += ran && !finding.passed;
        checker->carried_out += ran;
        if (!ran) break; /* the other checks of this shape would say the same */
    }
    return true;
}

static bool check_pair(Checker *checker, const char *kernel, const char *rule, const cJSON *shapes,
                       GullyError *error) {
    BenchSubject *subject = &checker->subject;
    snprintf(subject->settings.kernel, sizeof subject->settings.kernel, "%s", kernel);
    snprintf(subject->settings.rule, sizeof subject->settings.rule, "%s", rule);
    const GullyField *field = gully_schema_find(&bench_ground_schema, "shape");
    const int32_t before = checker->carried_out;
    BENCH_EACH(shape, shapes) {
        BenchGround ground = {0};
        if (!gully_field_parse(field, &ground, shape->valuestring, error)) return false;
        subject->shape = ground.shape;
        if (!check_shape(checker, error)) return false;
    }
    return checker->carried_out > before ||
           GULLY_FAIL(error, GULLY_UNSUPPORTED, "%s with %s ran on none of the shapes: %s", kernel,
                      rule, error->message);
}

static cJSON *listed(Cli *cli, const char *option, GullyError *error) {
    return bench_values(gully_schema_find(&gully_droplet_schema, option),
                        cli_given(cli, option) ? cli_value(cli, option) : "added",
                        cli_registry(cli), error);
}

static void add_pair(cJSON *pairs, const char *kernel, const char *rule) {
    cJSON *pair = cJSON_CreateObject();
    record_set_text(pair, "kernel", kernel);
    record_set_text(pair, "rule", rule);
    cJSON_AddItemToArray(pairs, pair);
}

/* Unless both are named, each kernel runs the default rule, and each rule the default kernel. */
static cJSON *pair_up(Cli *cli, const cJSON *kernels, const cJSON *rules) {
    const bool by_kernel = cli_given(cli, "kernel"), by_rule = cli_given(cli, "rule");
    const char *usual_kernel = "simd-openmp", *usual_rule = "beyer";
    cJSON *pairs = cJSON_CreateArray();
    BENCH_EACH(kernel, kernels) {
        if (!by_rule) add_pair(pairs, kernel->valuestring, usual_rule);
        BENCH_EACH(rule, by_kernel && by_rule ? rules : NULL) {
            add_pair(pairs, kernel->valuestring, rule->valuestring);
        }
    }
    BENCH_EACH(rule, by_kernel ? NULL : rules) add_pair(pairs, usual_kernel, rule->valuestring);
    if (!record_first(pairs)) add_pair(pairs, usual_kernel, usual_rule);
    return pairs;
}

static bool check_all(Checker *checker, const cJSON *pairs, const cJSON *shapes,
                      GullyError *error) {
    checker->planned =
        cJSON_GetArraySize(pairs) * cJSON_GetArraySize(shapes) * (int32_t)GULLY_COUNT(checks);
    checker->table = cJSON_AddArrayToObject(cli_result(checker->cli), "checks");
    BENCH_EACH(pair, pairs) {
        if (!check_pair(checker, record_text(pair, "kernel"), record_text(pair, "rule"), shapes,
                        error))
            return false;
    }
    cJSON_AddBoolToObject(cli_result(checker->cli), "passed", !checker->failures);
    cli_show_result(checker->cli);
    return !checker->failures || GULLY_FAIL(error, GULLY_BAD_DATA, "%d of %d checks failed",
                                            checker->failures, checker->carried_out);
}

static bool check(Cli *cli, GullyError *error) {
    static const GullyField level =
        GULLY_RANGE(Checker, level, "level", INT, 4, 10,
                    "the planets' size; seams use two levels more, stability one less");
    static const GullySchema schema = {"check", &level, 1};
    Checker checker = {.cli = cli, .subject.settings = gully_droplet_defaults(), .level = 6};
    cli_plugin_option(cli);
    cli_option(cli, "kernel", "A,B", "the kernels (default: those added, or else simd-openmp)");
    cli_option(cli, "rule", "A,B", "the rules (default: those added, or else beyer)");
    cli_option(cli, "shapes", "A,B", "the surfaces (default: plane,octa,icosa,cube)");
    cli_options(cli, NULL, &schema, &checker);
    cli_options(cli, "Droplets", &gully_droplet_schema, &checker.subject.settings);
    cli_rename(cli, "kernel", NULL);
    cli_rename(cli, "rule", NULL);
    cli_run_options(cli);
    if (!cli_parse(cli, 0, 0, error)) return false;
    checker.subject.registry = cli_registry(cli);
    checker.subject.run = *cli_run(cli);
    const char *surfaces =
        cli_given(cli, "shapes") ? cli_value(cli, "shapes") : "plane,octa,icosa,cube";
    cJSON *shapes =
        bench_values(gully_schema_find(&bench_ground_schema, "shape"), surfaces, NULL, error);
    cJSON *kernels = shapes ? listed(cli, "kernel", error) : NULL;
    cJSON *rules = kernels ? listed(cli, "rule", error) : NULL;
    cJSON *pairs = pair_up(cli, kernels, rules);
    const bool ok = rules && check_all(&checker, pairs, shapes, error);
    cJSON_Delete(pairs);
    cJSON_Delete(shapes);
    cJSON_Delete(kernels);
    cJSON_Delete(rules);
    return ok;
}

const CliCommand cli_check_command = {
    "check", "[--plugin FILE] [--kernel K] [--rule R] [OPTIONS]",
    "Check a kernel or rule: volume, stability, seams, repeatability, agreement", check};
