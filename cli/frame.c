/* Runs one command from start to exit status. */
#include "cli/state.h"
#include "io/json.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char *const status_names[] = {
    [GULLY_OK] = "failed",           [GULLY_INVALID] = "invalid",
    [GULLY_BAD_DATA] = "bad-data",   [GULLY_SYSTEM] = "system",
    [GULLY_NO_MEMORY] = "no-memory", [GULLY_UNSUPPORTED] = "unsupported",
    [GULLY_CANCELLED] = "cancelled",
};

const GullyRegistry *cli_registry(const Cli *cli) { return cli->registry; }

GullyFiles *cli_files(Cli *cli) { return &cli->files; }

/* Known before the options are read, so that a mistake in them is reported as JSON too. */
static bool asks_for_json(int argc, char **argv) {
    for (int k = 1; k < argc && strcmp(argv[k], "--") != 0; k++)
        if (strcmp(argv[k], "--json") == 0) return true;
    return false;
}

static void print_json(const cJSON *result) {
    char *text = gully_json_print(result, false);
    puts(text ? text : "{}");
    free(text);
}

static int finish(Cli *cli, bool succeeded, const GullyError *error) {
    cli_erase_bar(cli);
    if (!succeeded) {
        fflush(stdout);
        fprintf(stderr, "%s: %s\n", cli->program, error->message);
        cJSON_AddStringToObject(cli->result, "error", error->message);
        cJSON_AddStringToObject(cli->result, "status", status_names[error->status]);
    }
    if (cli->json)
        print_json(cli->result);
    else if (succeeded && !cli->printed)
        cli_show_result(cli);
    if (!succeeded) return error->status == GULLY_INVALID ? EXIT_USAGE : EXIT_FAILURE;
    if (fflush(stdout) == 0) return EXIT_SUCCESS;
    fprintf(stderr, "%s: cannot write the result: %s\n", cli->program, strerror(errno));
    return EXIT_FAILURE;
}

int cli_main(const CliCommand *command, const char *program, int argc, char **argv) {
    Cli cli = {.command = command,
               .program = program,
               .argc = argc,
               .argv = argv,
               .json = asks_for_json(argc, argv),
               .result = cJSON_CreateObject()};
    GullyError error = {GULLY_OK, "failed"};
    gully_files_watch_reads(&cli.files);
    const bool ran = command->run(&cli, &error);
    const bool succeeded = gully_files_finish(&cli.files, ran, &error) || cli.answered;
    const int status = finish(&cli, succeeded, &error);
    cJSON_Delete(cli.result);
    gully_registry_destroy(cli.registry);
    cli_release_arguments(&cli);
    return status;
}
