#include "bench/machine.h"
#include "cli/commands/bench/suite.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

static bool describe(Cli *cli) {
    cJSON_AddItemToObject(cli_result(cli), "machine", bench_machine());
    cJSON *list = cJSON_AddArrayToObject(cli_result(cli), "workloads");
    for (const BenchWorkload *const *workload = bench_workloads; *workload; workload++) {
        cJSON *item = cJSON_CreateObject();
        record_set_text(item, "name", (*workload)->name);
        record_set_text(item, "rate", (*workload)->rate.name);
        record_set_text(item, "summary", (*workload)->summary);
        cJSON_AddItemToArray(list, item);
    }
    return true;
}

static bool list_keys(Cli *cli, const BenchTrial *trial) {
    cJSON *list = cJSON_AddArrayToObject(cli_result(cli), "keys"),
          *values = bench_trial_settings(trial);
    const GullyField *field = NULL;
    for (size_t k = 0; (field = bench_field_at(trial->workload, k)); k++) {
        char column[GULLY_NAME_SIZE], buffer[BENCH_NUMBER_SIZE];
        cJSON *item = cJSON_CreateObject();
        record_set_text(item, "key", field->name);
        record_set_text(
            item, "default",
            record_show(record_get(values, record_column(field->name, column)), buffer));
        record_set_text(item, "help", field->help);
        cJSON_AddItemToArray(list, item);
    }
    cJSON_Delete(values);
    return true;
}

static bool read_settings(const Cli *cli, cJSON *asked, GullyError *error) {
    const char *text = NULL;
    for (int32_t k = 1; (text = cli_operand(cli, k)); k++) {
        char key[GULLY_NAME_SIZE];
        const char *sign = strchr(text, '=');
        if (!sign) return GULLY_FAIL(error, GULLY_INVALID, "write KEY=VALUE, not '%s'", text);
        snprintf(key, sizeof key, "%.*s", (int)(sign - text), text);
        record_set_text(asked, key, sign + 1);
    }
    return true;
}

static bool sample(Cli *cli, GullyError *error) {
    BenchProtocol protocol = bench_protocol_defaults();
    BenchPlace place;
    cli_options(cli, NULL, &bench_protocol_schema, &protocol);
    cli_rename(cli, "samples", NULL);
    cli_option(cli, "keys", NULL, "list the workload's keys, and measure nothing");
    cli_option(cli, "again", NULL, "skip the slow checks, which an earlier sample has made");
    cli_option(cli, "folder", "DIR", "another place to look for inputs and recipes");
    cli_place_options(cli);
    if (!cli_parse(cli, 0, INT16_MAX, error) || !cli_find_place(cli, &place, error)) return false;
    if (!cli_operand(cli, 0)) return describe(cli);
    const BenchWorkload *workload = bench_workload_find(cli_operand(cli, 0), error);
    if (!workload) return false;
    place.suite_folder = cli_value(cli, "folder");
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a killed benchmark leaves no sample running */
    cJSON *asked = cJSON_CreateObject();
    BenchTrial trial = {0};
    const bool ok =
        read_settings(cli, asked, error) &&
        bench_trial_open(&trial, workload, asked, &place, error) &&
        (cli_given(cli, "keys")
             ? list_keys(cli, &trial)
             : bench_sample(&trial, &protocol, !cli_given(cli, "again"), cli_result(cli), error));
    bench_trial_close(&trial);
    cJSON_Delete(asked);
    return ok;
}

const CliCommand cli_sample_command = {
    "sample", "[WORKLOAD [KEY=VALUE ...]]",
    "Time one configuration, as bench does for each sample\n"
    "It suits a profiler: perf record gully sample droplets shape=cube level=9 --least 5\n"
    "With no workload, it lists them and describes the machine.",
    sample};
