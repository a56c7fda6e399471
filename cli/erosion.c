#include "cli/erosion.h"
#include "cli/state.h"
#include <stdio.h>
#include <string.h>

void cli_erosion_options(Cli *cli, GullyErosionSettings *erosion, GullyDropletSettings *droplets) {
    gully_erosion_extend(cli->registry, erosion, droplets);
    cli_options(cli, "Erosion", &gully_device_schema, &cli->run);
    cli->first_erosion_option = cli->option_count;
    GullyErosionTable table;
    for (size_t k = 0; (table = gully_erosion_table(cli->registry, k)).schema; k++) {
        cli_options(cli, table.in_droplets ? "Droplets" : "Erosion", table.schema,
                    gully_erosion_values(table, erosion, droplets));
    }
    cli->last_schema = cli->first_erosion_option;
    cli->erosion_option_count = cli->option_count - cli->first_erosion_option;
}

static bool refuse(const Cli *cli, const CliOption *option, const GullyProcessType *chosen,
                   GullyError *error) {
    char takers[GULLY_PATH_SIZE / 2] = "";
    const GullyProcessType *process;
    for (size_t k = 0; (process = gully_process_at(cli->registry, k)); k++) {
        const size_t used = strlen(takers);
        if (gully_process_takes(cli->registry, process, option->field->name))
            snprintf(takers + used, sizeof takers - used, "%s%s", used ? " or " : "",
                     process->name);
    }
    return GULLY_FAIL(error, GULLY_INVALID, "--%s needs --process %s; %s would ignore it",
                      option->name, takers, chosen->name);
}

bool cli_refuse_ignored(Cli *cli, const GullyErosionSettings *erosion,
                        const GullyDropletSettings *droplets, GullyError *error) {
    const GullyProcessType *process = gully_process_at(cli->registry, erosion->process);
    const GullyRule *rule =
        process->runs_rule ? gully_rule_find(cli->registry, droplets->rule, NULL) : NULL;
    const GullyKernel *kernel = gully_kernel_find(cli->registry, droplets->kernel, NULL);
    if (cli_given(cli, "device") && !(kernel && kernel->on_device))
        return GULLY_FAIL(error, GULLY_INVALID, "--device needs --kernel opencl");
    for (int32_t k = 0; k < cli->erosion_option_count; k++) {
        const CliOption *option = &cli->options[cli->first_erosion_option + k];
        if (!option->name || !cli_given(cli, option->name)) continue;
        if (!gully_process_takes(cli->registry, process, option->field->name))
            return refuse(cli, option, process, error);
        if (rule && strcmp(option->heading, "Droplets") == 0 &&
            !gully_rule_takes(rule, option->field->name))
            cli_note(cli, "the rule %s does not use --%s", rule->name, option->name);
    }
    return true;
}
