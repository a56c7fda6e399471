#include "bench/report.h"
#include "bench/gnuplot.h"
#include "bench/results.h"
#include "bench/tables.h"
#include "cli/cli.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_FOLDERS = 256 };

static bool load_graph(const cJSON *suite, const char *name, BenchGraph *graph, GullyError *error) {
    const cJSON *graphs = record_get(suite, "graphs"), *section = record_find(graphs, "name", name);
    char known[GULLY_PATH_SIZE] = "";
    BENCH_EACH(item, graphs) record_append(known, sizeof known, ", ", record_text(item, "name"));
    record_load(section, &bench_graph_schema, graph);
    return section ||
           GULLY_FAIL(error, GULLY_INVALID, "there is no graph '%s'; the run has %s", name, known);
}

/* Without --graph, it starts from the rate of the first row's kind, by level. */
static void start_graph(const cJSON *results, BenchGraph *graph) {
    const cJSON *first = record_first(record_get(results, "rows"));
    snprintf(graph->x, sizeof graph->x, "level");
    snprintf(graph->y, sizeof graph->y, "%s", record_text(first, "rate"));
    snprintf(graph->log, sizeof graph->log, "y");
}

/* A new axis brings its own title and scale, and the old heading and target no longer hold. */
static void follow_axes(const Cli *cli, BenchGraph *graph) {
    const bool new_y = cli_given(cli, "y") || cli_given(cli, "relative-to");
    if ((new_y || cli_given(cli, "x")) && !cli_given(cli, "title")) graph->title[0] = '\0';
    if (new_y && !cli_given(cli, "y-title")) graph->y_title[0] = '\0';
    if (new_y && !cli_given(cli, "target")) graph->target[0] = '\0';
    if (!cli_given(cli, "x")) return;
    if (!cli_given(cli, "x-title")) graph->x_title[0] = '\0';
    if (!cli_given(cli, "log"))
        snprintf(graph->log, sizeof graph->log, "%s%s",
                 strcmp(graph->x, "vertices") == 0 ? "x" : "", strchr(graph->log, 'y') ? "y" : "");
}

static bool redraw(Cli *cli, const cJSON *results, BenchGraph *graph, GullyError *error) {
    const cJSON *suite = record_get(results, "suite");
    const char *key = NULL, *path = cli_output(cli);
    if (!cli_given(cli, "graph"))
        start_graph(results, graph);
    else if (!load_graph(suite, cli_value(cli, "graph"), graph, error))
        return false;
    if (!cli_apply(cli, error)) return false;
    follow_axes(cli, graph);
    if (!cli_given(cli, "experiments") && cli_given(cli, "graph")) {
        /* The run may have left some of the graph's experiments out. */
        BenchGraph unlisted = *graph;
        unlisted.experiments[0] = '\0';
        if (!bench_graph_check(&unlisted, suite, &key, error)) return false;
    } else if (!bench_graph_check(graph, suite, &key, error)) {
        return false;
    }
    BenchChart *chart = bench_graph_chart(graph, results, error);
    GullyFiles files = {0};
    const bool ok = chart &&
                    (chart->count || GULLY_FAIL(error, GULLY_INVALID, "no row fits that graph")) &&
                    bench_chart_stage(&files, chart, path, error);
    if (ok) {
        cJSON_AddStringToObject(cli_result(cli), "graph", path);
        cJSON_AddNumberToObject(cli_result(cli), "points", (double)chart->count);
        cJSON_AddItemToObject(cli_result(cli), "series", cJSON_Duplicate(chart->series, true));
    }
    bench_chart_destroy(chart);
    return gully_files_finish(&files, ok, error);
}

static void note_missing_shards(Cli *cli, const cJSON *results) {
    const cJSON *journals = record_get(results, "journals");
    const char *name = strrchr(journals->child->valuestring, '/'), *of = strstr(name, "-of-");
    const long wanted = of ? strtol(of + strlen("-of-"), NULL, 10) : 0;
    if (cJSON_GetArraySize(journals) < wanted)
        cli_note(cli, "only %d of %ld shards are here", cJSON_GetArraySize(journals), wanted);
    if (record_is(results, "finished", "false"))
        cli_note(cli, "the run has not finished, so some rows are missing");
}

static bool write_all(Cli *cli, const cJSON *results, const char *folder, GullyError *error) {
    cJSON *result = cli_result(cli);
    char path[GULLY_PATH_SIZE];
    if (!record_path(path, folder, "report", ".html", error)) return false;
    cJSON_AddStringToObject(result, "report", path);
    cJSON_AddNumberToObject(result, "rows", cJSON_GetArraySize(record_get(results, "rows")));
    cJSON_AddNumberToObject(result, "machines",
                            cJSON_GetArraySize(record_get(results, "machines")));
    note_missing_shards(cli, results);
    return gnuplot_check(error) && bench_write_tables(results, folder, error) &&
           bench_write_report(&(BenchReport){results, folder, cli_given(cli, "pdf"), cli_run(cli)},
                              cJSON_AddArrayToObject(result, "graphs"), error);
}

static bool report(Cli *cli, GullyError *error) {
    BenchGraph graph = {0};
    cli_option(cli, "pdf", NULL, "write every graph as PDF too");
    cli_option(cli, "graph", "NAME", "the graph to redraw, with the changes below");
    cli_optional_output(cli, "draw one graph into this .png, .svg, .pdf or .gp file");
    cli_options(cli, "Redrawing one graph", &bench_graph_schema, &graph);
    cli_rename(cli, "about", NULL);
    if (!cli_parse(cli, 1, MAX_FOLDERS, error)) return false;
    bool redraws = cli_given(cli, "graph");
    for (size_t k = 0; k < bench_graph_schema.count; k++)
        redraws = redraws || cli_given(cli, bench_graph_schema.fields[k].name);
    if (redraws && !cli_output(cli))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "name the file for the redrawn graph, as -o graph.pdf");
    const char *folders[MAX_FOLDERS];
    size_t count = 0;
    for (; count < MAX_FOLDERS && cli_operand(cli, (int32_t)count); count++)
        folders[count] = cli_operand(cli, (int32_t)count);
    cJSON *results = bench_results_read(folders, count, error);
    const bool ok =
        results && (cli_output(cli) ? redraw(cli, results, &graph, error)
                                    : write_all(cli, results, cli_operand(cli, 0), error));
    cJSON_Delete(results);
    return ok;
}

const CliCommand cli_report_command = {
    "report", "DIR [MORE_DIRS] [OPTIONS]",
    "Merge a benchmark's results into graphs, report.html and report.md\n"
    "It measures nothing. To redraw one graph: gully report DIR --graph throughput --x vertices -o "
    "fig.pdf",
    report};
