/* Turns schemas into popt's tables, and the command line into settings. */
#include "cli/state.h"
#include <assert.h>
#include <locale.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_option(Cli *cli, CliOption option) {
    assert(cli->option_count < CLI_MAX_OPTIONS);
    if (cli->option_count < CLI_MAX_OPTIONS) cli->options[cli->option_count++] = option;
}

void cli_options(Cli *cli, const char *heading, const GullySchema *schema, void *settings) {
    static const char *const placeholders[] = {
        [GULLY_FIELD_INT] = "N",     [GULLY_FIELD_SEED] = "N",       [GULLY_FIELD_REAL] = "X",
        [GULLY_FIELD_PAIR] = "A,B",  [GULLY_FIELD_TRIPLE] = "A,B,C", [GULLY_FIELD_CHOICE] = "NAME",
        [GULLY_FIELD_NAME] = "NAME", [GULLY_FIELD_PATH] = "FILE",    [GULLY_FIELD_TEXT] = "TEXT"};
    cli->last_schema = cli->option_count;
    for (const GullyField *field = schema->fields; field < schema->fields + schema->count; field++)
        add_option(cli, (CliOption){field->name, heading, placeholders[field->type], field->help,
                                    field, settings, 0});
}

void cli_rename(Cli *cli, const char *field, const char *option) {
    for (int32_t k = cli->last_schema; k < cli->option_count; k++)
        if (cli->options[k].field && strcmp(cli->options[k].field->name, field) == 0)
            cli->options[k].name = option;
}

void cli_option(Cli *cli, const char *name, const char *placeholder, const char *help) {
    add_option(cli, (CliOption){.name = name, .placeholder = placeholder, .help = help});
}

void cli_optional_output(Cli *cli, const char *help) {
    add_option(cli,
               (CliOption){.name = "output", .placeholder = "OUT", .help = help, .letter = 'o'});
}

void cli_output_option(Cli *cli, const char *help) {
    cli_optional_output(cli, help);
    cli->needs_output = true;
}

void cli_run_options(Cli *cli) { cli_options(cli, "Running", &gully_run_schema, &cli->run); }

/* Plugins bring options of their own, so they are loaded before the rest is read. */
void cli_plugin_option(Cli *cli) {
    GullyError *error = &cli->plugin_error;
    static const char joined[] = "--plugin=";
    cli_option(cli, "plugin", "FILE", "a shared object that adds processes, rules or kernels");
    for (int k = 1, count = 0; k < cli->argc && strcmp(cli->argv[k], "--") != 0; k++) {
        const char *word = cli->argv[k];
        const char *path = strcmp(word, "--plugin") == 0                ? cli->argv[++k]
                           : strncmp(word, joined, strlen(joined)) == 0 ? word + strlen(joined)
                                                                        : NULL;
        if (!path) continue;
        if ((!cli->registry && !(cli->registry = gully_registry_create(error))) ||
            !gully_mark_read(path, error) || !gully_registry_load(cli->registry, path, error))
            return;
        assert(count < CLI_MAX_PLUGINS);
        cli->plugins[count++] = path;
    }
}

static void add_common_options(Cli *cli) {
    static const CliOption common[] = {
        {"json", "General", NULL, "print one JSON object, and nothing else", NULL, NULL, 0},
        {"quiet", "General", NULL, "show no progress", NULL, NULL, 'q'},
        {"help", "General", NULL, "show this text", NULL, NULL, 'h'},
        {"version", "General", NULL, "show the version", NULL, NULL, 0},
    };
    for (size_t k = 0; k < GULLY_COUNT(common); k++) add_option(cli, common[k]);
}

/* ---- popt's tables ---- */

/* Each option has up to two rows, and each heading a last, empty one. */
typedef struct Tables {
    struct poptOption headings[CLI_MAX_OPTIONS + 1], rows[3 * CLI_MAX_OPTIONS];
    char titles[CLI_MAX_OPTIONS][GULLY_NAME_SIZE * 2], negations[CLI_MAX_OPTIONS][GULLY_NAME_SIZE];
    char helps[CLI_MAX_OPTIONS][CLI_HELP_SIZE];
    size_t row_count;
} Tables;

static bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static bool is_switch(const CliOption *option) {
    return option->field && option->field->type == GULLY_FIELD_BOOL;
}

static bool is_first_of_its_name(const Cli *cli, int32_t index) {
    for (int32_t k = 0; k < index; k++)
        if (same_text(cli->options[k].name, cli->options[index].name)) return false;
    return cli->options[index].name;
}

static void describe(const CliOption *option, char help[CLI_HELP_SIZE]) {
    FILE *text = fmemopen(help, CLI_HELP_SIZE - 1, "w");
    if (!text) return;
    fputs(option->help, text);
    const GullyField *field = option->field;
    char value[GULLY_PATH_SIZE] = "";
    if (field) gully_field_format(field, option->settings, value, sizeof value);
    for (size_t k = 0; field && field->type == GULLY_FIELD_CHOICE && field->choices[k]; k++)
        fprintf(text, "%s%s", k ? ", " : ": ", field->choices[k]);
    if (!is_switch(option) && *value) fprintf(text, " (default: %s)", value);
    if (is_switch(option) && strcmp(value, "true") == 0)
        fprintf(text, " (on, unless --no-%s)", option->name);
    fclose(text);
}

/* popt hands back `val`: 2 * index + 1 for an option, and one more for its negation. */
static void add_rows(Tables *tables, const CliOption *option, int32_t index) {
    describe(option, tables->helps[index]);
    tables->rows[tables->row_count++] =
        (struct poptOption){option->name,
                            option->letter,
                            option->placeholder ? POPT_ARG_STRING : POPT_ARG_NONE,
                            NULL,
                            2 * index + 1,
                            tables->helps[index],
                            option->placeholder};
    if (!is_switch(option)) return;
    snprintf(tables->negations[index], sizeof tables->negations[index], "no-%s", option->name);
    tables->rows[tables->row_count++] =
        (struct poptOption){.longName = tables->negations[index],
                            .argInfo = POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN,
                            .val = 2 * index + 2};
}

static void fill_tables(const Cli *cli, Tables *tables) {
    bool listed[CLI_MAX_OPTIONS] = {false};
    size_t headings = 0;
    /* The command's own options come first, as if an option without a heading led the rest. */
    for (int32_t leader = -1; leader < cli->option_count; leader++) {
        const char *heading = leader < 0 ? NULL : cli->options[leader].heading;
        const size_t first = tables->row_count;
        for (int32_t k = 0; k < cli->option_count; k++) {
            if (listed[k] || !same_text(cli->options[k].heading, heading)) continue;
            listed[k] = true;
            if (is_first_of_its_name(cli, k)) add_rows(tables, &cli->options[k], k);
        }
        if (tables->row_count == first) continue;
        tables->row_count++;
        char *title = tables->titles[headings];
        snprintf(title, sizeof tables->titles[0], "%s:", heading ? heading : "Options");
        tables->headings[headings++] = (struct poptOption){
            .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = &tables->rows[first], .descrip = title};
    }
}

static void print_help(Cli *cli, poptContext context) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = cli->json ? open_memstream(&text, &size) : stdout;
    if (!file) return;
    cli->printed = true;
    fprintf(file, "%s\n\n", cli->command->summary);
    poptSetOtherOptionHelp(context, cli->command->usage);
    setlocale(LC_CTYPE, "C.UTF-8"); /* or popt drops the ² of km² */
    poptPrintHelp(context, file, 0);
    if (cli->json && fclose(file) == 0) cJSON_AddStringToObject(cli->result, "help", text);
    free(text);
}

/* ---- Reading ---- */

static bool refuse_option(const Cli *cli, const char *typed, int code, GullyError *error) {
    if (code != POPT_ERROR_BADOPT)
        return GULLY_FAIL(error, GULLY_INVALID, "%s: %s", typed, poptStrerror(code));
    const char *names[CLI_MAX_OPTIONS];
    size_t count = 0;
    for (int32_t k = 0; k < cli->option_count; k++)
        if (cli->options[k].name) names[count++] = cli->options[k].name;
    char word[GULLY_NAME_SIZE];
    const char *start = typed + strspn(typed, "-");
    snprintf(word, sizeof word, "%.*s", (int)strcspn(start, "="), start);
    const char *nearest = gully_nearest_name(word, names, count);
    if (nearest)
        return GULLY_FAIL(error, GULLY_INVALID, "unknown option %s; did you mean --%s?", typed,
                          nearest);
    return GULLY_FAIL(error, GULLY_INVALID, "unknown option %s; see %s --help", typed,
                      cli->program);
}

static bool read_arguments(Cli *cli, poptContext context, GullyError *error) {
    int code = 0;
    size_t room = 1; /* letters may be run together, so there can be more options than words */
    for (int k = 1; k < cli->argc; k++) room += 1 + strlen(cli->argv[k]);
    if (!(cli->arguments = gully_allocate(room, sizeof *cli->arguments, error))) return false;
    while ((code = poptGetNextOpt(context)) >= 0) {
        const CliOption *option = code ? &cli->options[(code - 1) / 2] : NULL;
        char *text = !option || option->placeholder ? poptGetOptArg(context)
                                                    : strdup(code % 2 ? "true" : "false");
        if (!text) return GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory");
        cli->arguments[cli->argument_count++] = (CliArgument){option ? option->name : NULL, text};
    }
    return code == -1 || refuse_option(cli, poptBadOption(context, 0), code, error);
}

void cli_release_arguments(Cli *cli) {
    for (int32_t k = 0; k < cli->argument_count; k++) free(cli->arguments[k].text);
    gully_free(cli->arguments);
}

static bool read_command_line(Cli *cli, GullyError *error) {
    Tables *tables = gully_allocate(1, sizeof *tables, error);
    if (!tables) return false;
    fill_tables(cli, tables);
    char *own_name = cli->argv[0];
    cli->argv[0] = (char *)cli->program;
    poptContext context = poptGetContext(NULL, cli->argc, (const char **)cli->argv,
                                         tables->headings, POPT_CONTEXT_ARG_OPTS);
    const bool read = read_arguments(cli, context, error);
    cli->answered = read && (cli_given(cli, "help") || cli_given(cli, "version"));
    if (cli->answered && cli_given(cli, "help"))
        print_help(cli, context);
    else if (cli->answered)
        cli_print_version(cli);
    poptFreeContext(context);
    cli->argv[0] = own_name;
    gully_free(tables);
    return read && !cli->answered;
}

bool cli_apply(Cli *cli, GullyError *error) {
    for (const CliOption *option = cli->options; option < cli->options + cli->option_count;
         option++) {
        const char *text = option->field && option->name ? cli_value(cli, option->name) : NULL;
        if (!text) continue;
        char name[GULLY_NAME_SIZE + 2];
        snprintf(name, sizeof name, "--%s", option->name);
        GullyField field = *option->field;
        field.name = name;
        if (!gully_field_parse(&field, option->settings, text, error)) return false;
    }
    return true;
}

bool cli_parse(Cli *cli, int32_t least, int32_t most, GullyError *error) {
    add_common_options(cli);
    if (cli->plugin_error.status != GULLY_OK)
        return GULLY_FAIL(error, cli->plugin_error.status, "%s", cli->plugin_error.message);
    if (!read_command_line(cli, error) || !cli_apply(cli, error)) return false;
    cli->quiet = cli_given(cli, "quiet");
    if (cli_operand(cli, most))
        return GULLY_FAIL(error, GULLY_INVALID, "unexpected argument '%s'; usage: %s %s",
                          cli_operand(cli, most), cli->program, cli->command->usage);
    if (least > 0 && !cli_operand(cli, least - 1))
        return GULLY_FAIL(error, GULLY_INVALID, "an argument is missing; usage: %s %s",
                          cli->program, cli->command->usage);
    if (cli->needs_output && !(cli_output(cli) && *cli_output(cli)))
        return GULLY_FAIL(error, GULLY_INVALID, "name the file to write with -o OUT");
    return gully_run_check(&cli->run, error);
}

const char *cli_value_at(const Cli *cli, const char *option, int32_t index) {
    for (int32_t k = 0; k < cli->argument_count; k++)
        if (same_text(cli->arguments[k].name, option) && index-- == 0)
            return cli->arguments[k].text;
    return NULL;
}

const char *cli_value(const Cli *cli, const char *option) {
    for (int32_t k = cli->argument_count - 1; k >= 0; k--)
        if (same_text(cli->arguments[k].name, option)) return cli->arguments[k].text;
    return NULL;
}

bool cli_given(const Cli *cli, const char *option) { return cli_value(cli, option); }
const char *cli_operand(const Cli *cli, int32_t index) { return cli_value_at(cli, NULL, index); }
const char *cli_output(const Cli *cli) { return cli_value(cli, "output"); }
