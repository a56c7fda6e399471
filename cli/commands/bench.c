#include "bench/gnuplot.h"
#include "bench/pictures.h"
#include "bench/report.h"
#include "bench/row.h"
#include "cli/commands/bench/suite.h"

static void declare_options(Cli *cli) {
    cli_option(cli, "out", "DIR", "the folder for the results (default: results)");
    cli_suite_options(cli);
    cli_option(cli, "shard", "I/N", "run part I of N; auto asks Slurm or mpirun");
    cli_option(cli, "resume", NULL,
               "keep matching rows of a finished run too; an unfinished one resumes anyway");
    cli_option(cli, "fresh", NULL, "measure every row again");
    cli_option(cli, "no-graphs", NULL, "write only the journal and CSVs, which needs no gnuplot");
    cli_option(cli, "list", NULL, "list the configurations, and measure nothing");
}

static bool list_plan(Cli *cli, const cJSON *plan) {
    cJSON *names = cJSON_AddArrayToObject(cli_result(cli), "configurations");
    BENCH_EACH(configuration, plan) {
        char name[GULLY_PATH_SIZE];
        bench_row_name(record_text(configuration, "workload"), record_get(configuration, "asked"),
                       name, sizeof name);
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
        cli_print(cli, "%s\n", name);
    }
    return true;
}

static bool refuse_invalid_rows(Cli *cli, const cJSON *results, GullyError *error) {
    const int32_t invalid = bench_count_rows(results, "status", "invalid");
    if (invalid) cli_show_result(cli);
    BENCH_EACH(row, record_get(results, "rows")) {
        const cJSON *cells = record_get(row, "cells");
        char name[GULLY_PATH_SIZE];
        if (!record_is(cells, "status", "invalid")) continue;
        bench_row_name(record_text(cells, "workload"), record_get(row, "asked"), name, sizeof name);
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "%d row%s failed validation, and got no time; %s: %s", invalid,
                          invalid > 1 ? "s" : "", name, record_text(cells, "note"));
    }
    return true;
}

/* Pictures are drawn by the first shard, and graphs by `gully report` once all have finished. */
static bool conclude(Cli *cli, const BenchSweep *sweep, GullyError *error) {
    const char *folder = sweep->folders[0];
    const bool draws = !cli_given(cli, "no-graphs");
    cJSON *results = bench_results_read(&folder, 1, error), *result = cli_result(cli);
    if (!results) return false;
    cJSON_AddStringToObject(result, "folder", folder);
    cJSON_AddNumberToObject(result, "rows", cJSON_GetArraySize(record_get(results, "rows")));
    cJSON_AddNumberToObject(result, "over_budget", bench_count_rows(results, "status", "budget"));
    cJSON_AddNumberToObject(result, "oversubscribed",
                            bench_count_rows(results, "oversubscribed", "true"));
    cJSON_AddNumberToObject(result, "invalid", bench_count_rows(results, "status", "invalid"));
    bool ok = !draws || sweep->shard.index > 1 ||
              bench_write_pictures(sweep->suite, sweep->place, folder, sweep->run, error);
    if (ok && draws && sweep->shard.count == 1) {
        char path[GULLY_PATH_SIZE];
        ok = bench_write_report(&(BenchReport){results, folder, false, sweep->run},
                                cJSON_AddArrayToObject(result, "graphs"), error) &&
             record_path(path, folder, "report", ".html", error);
        if (ok) cJSON_AddStringToObject(result, "report", path);
    }
    const int32_t crowded = bench_count_rows(results, "crowded", "true");
    if (crowded) cli_note(cli, "other work held the cores; rows marked as crowded: %d", crowded);
    if (sweep->shard.count > 1)
        cli_note(cli, "when every shard has finished, run gully report %s", folder);
    ok = ok && refuse_invalid_rows(cli, results, error);
    cJSON_Delete(results);
    return ok;
}

static bool measure(Cli *cli, BenchSweep *sweep, GullyError *error) {
    const char *usual = cli_sweep_given(cli) ? "sweep" : "default";
    if (!cli_plan_sweep(cli, cli_operand(cli, 0) ? cli_operand(cli, 0) : usual, sweep, error))
        return false;
    if (cli_given(cli, "list")) return list_plan(cli, sweep->plan);
    const bool draws = !cli_given(cli, "no-graphs") &&
                       (sweep->shard.count == 1 ||
                        (sweep->shard.index == 1 && record_get(sweep->suite, "pictures")));
    if (draws && !gnuplot_check(error))
        return GULLY_FAIL(error, error->status, "%s, or give --no-graphs", error->message);
    return bench_sweep(sweep, error) && conclude(cli, sweep, error);
}

static bool bench(Cli *cli, GullyError *error) {
    BenchPlace place;
    declare_options(cli);
    if (!cli_parse(cli, 0, 1, error) || !cli_find_place(cli, &place, error)) return false;
    BenchSweep sweep = {.place = &place,
                        .build_count = 1,
                        .programs = {place.program},
                        .folders = {cli_given(cli, "out") ? cli_value(cli, "out") : "results"},
                        .shard = {1, 1},
                        .resume = cli_given(cli, "fresh")    ? BENCH_RESUME_NEVER
                                  : cli_given(cli, "resume") ? BENCH_RESUME_ALWAYS
                                                             : BENCH_RESUME_UNFINISHED};
    if (cli_given(cli, "shard") && !bench_shard_parse(cli_value(cli, "shard"), &sweep.shard, error))
        return false;
    const double start = gully_seconds();
    const bool ok = measure(cli, &sweep, error);
    cJSON_AddNumberToObject(cli_result(cli), "seconds", round(10 * (gully_seconds() - start)) / 10);
    cli_release_sweep(cli, &sweep);
    return ok;
}

const CliCommand cli_bench_command = {
    "bench", "[SUITE] [OPTIONS] --out DIR",
    "Measure a suite, and write CSVs, graphs and a report\n"
    "SUITE is a file, or the name of one that ships, such as quick. The default takes about two "
    "minutes.\nWith no SUITE, --shapes, --levels and the like choose one sweep of throughput and "
    "FPS.",
    bench};
