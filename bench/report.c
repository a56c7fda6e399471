#include "bench/report.h"
#include "bench/document.h"
#include "bench/row.h"
#include <string.h>
#include <unistd.h>

static const double unsteady_spread = 0.2;

static const char *const method[] = {
    "Every sample is a fresh process. It builds its ground outside the timer, runs once to warm up "
    "(a first run that is long enough counts instead), then repeats for the least time given below "
    "and keeps the median. Rows on the same ground take their samples in turn. A step is one live "
    "droplet moving once.",
    "A row gives the median of its samples. Error bars are the narrowest pair of samples that "
    "holds "
    "the true median with 90% confidence, whatever the distribution; with fewer than five samples "
    "they are the whole range. The bar of a ratio joins the worst ends of its two intervals. "
    "samples.csv has every sample.",
    "A result is checked before its time is kept. After erosion, heights must be finite and within "
    "the input's range, and the volume must be accounted for to 0.1%. A hash must be the same in "
    "every run, on every thread count and instruction set, and on every kernel that claims the "
    "bits "
    "of scalar. A row that fails has no time. A run that passes its time budget is stopped; its "
    "rate "
    "is for the part that was done, and it is marked, as is a row with more threads than cores.",
    "The kernel naive re-implements a strategy (a linear search for the nearest vertex, and every "
    "normal rebuilt after an edit). It is not a timing of any game engine.",
};

int32_t bench_count_rows(const cJSON *results, const char *column, const char *value) {
    int32_t count = 0;
    BENCH_EACH(row, record_get(results, "rows")) {
        count += record_is(record_get(row, "cells"), column, value);
    }
    return count;
}

/* ---- Graphs ---- */

static bool write_graph(const BenchReport *report, const cJSON *section, cJSON *drawn,
                        GullyError *error) {
    static const char *const endings[] = {".png", ".svg", ".gp", ".pdf"};
    const char *name = record_text(section, "name");
    BenchGraph graph = {0};
    record_load(section, &bench_graph_schema, &graph);
    BenchChart *chart = bench_graph_chart(&graph, report->results, error);
    if (!chart) return false;
    GullyFiles files = {0};
    bool ok = true;
    for (size_t k = 0; ok && chart->count && k < GULLY_COUNT(endings) - !report->pdf; k++) {
        char path[GULLY_PATH_SIZE];
        ok = record_path(path, report->folder, name, endings[k], error) &&
             bench_chart_stage(&files, chart, path, error);
    }
    if (chart->count) record_list(drawn, name);
    bench_chart_destroy(chart);
    return gully_files_finish(&files, ok, error);
}

/* ---- Tables ---- */

static cJSON *add_line(cJSON *table) {
    cJSON *line = cJSON_CreateArray();
    cJSON_AddItemToArray(table, line);
    return line;
}

static void add_text(cJSON *line, const char *text) {
    cJSON_AddItemToArray(line, cJSON_CreateString(text));
}

/* A line of titles, then a line for each object. */
static cJSON *tabulate(const cJSON *columns, const cJSON *objects) {
    cJSON *table = cJSON_CreateArray(), *titles = add_line(table);
    BENCH_EACH(column, columns) add_text(titles, column->valuestring);
    BENCH_EACH(object, objects) {
        cJSON *line = add_line(table);
        BENCH_EACH(column, columns) {
            char buffer[BENCH_NUMBER_SIZE];
            const cJSON *cell = record_get(object, column->valuestring);
            const double value = cJSON_GetNumberValue(cell);
            const bool long_number =
                cJSON_IsNumber(cell) && (value != floor(value) || value >= 1e4);
            add_text(line, long_number ? record_brief(value, buffer) : record_show(cell, buffer));
        }
    }
    return table;
}

/* Takes over both. */
static void write_table(const Document *document, cJSON *columns, cJSON *objects,
                        const char *summary) {
    cJSON *table = tabulate(columns, objects);
    if (record_first(objects)) document_table(document, table, summary);
    cJSON_Delete(table);
    cJSON_Delete(columns);
    cJSON_Delete(objects);
}

static bool varies(const cJSON *objects, const char *column) {
    char buffer[BENCH_NUMBER_SIZE];
    const char *first = record_show(record_get(record_first(objects), column), buffer);
    BENCH_EACH(object, objects) {
        if (!record_is(object, column, first)) return true;
    }
    return false;
}

/* What tells the rows apart, and then what was measured. */
static cJSON *result_columns(const cJSON *experiment, const cJSON *sample_row,
                             const cJSON *objects) {
    static const char *const extras[] = {"vertices", "threads", "isa", "machine", "commit"};
    cJSON *columns = cJSON_CreateArray();
    char text[GULLY_PATH_SIZE];
    BENCH_EACH(key, record_get(experiment, "keys")) {
        if (key->string && varies(objects, record_column(key->string, text)))
            record_list(columns, text);
    }
    for (size_t k = 0; k < GULLY_COUNT(extras); k++)
        if (varies(objects, extras[k])) record_list(columns, extras[k]);
    const char *rate = record_text(sample_row, "rate");
    snprintf(text, sizeof text, "%s %s_low %s_high seconds peak_mb status hash", rate, rate, rate);
    cJSON *measures = record_split(text, " ");
    BENCH_EACH(name, measures) record_list(columns, name->valuestring);
    cJSON_Delete(measures);
    return columns;
}

static void write_experiment(const Document *document, const cJSON *experiment, const cJSON *rows) {
    const char *name = record_text(experiment, "name");
    cJSON *objects = cJSON_CreateArray();
    const cJSON *last = NULL;
    BENCH_EACH(row, rows) {
        if (!record_lists(record_get(row, "experiments"), name)) continue;
        cJSON_AddItemReferenceToArray(objects, record_get(last = row, "cells"));
    }
    char summary[GULLY_PATH_SIZE], fixed[GULLY_PATH_SIZE];
    cJSON *constants = cJSON_CreateObject();
    BENCH_EACH(key, record_get(experiment, "keys")) {
        if (key->string && cJSON_GetArraySize(key) == 1)
            record_set(constants, key->string, cJSON_Duplicate(key->child, false));
    }
    bench_row_name(record_text(experiment, "workload"), constants, fixed, sizeof fixed);
    cJSON_Delete(constants);
    snprintf(summary, sizeof summary, "%s", name);
    if (!record_is(experiment, "label", name))
        record_append(summary, sizeof summary, ", ", record_text(experiment, "label"));
    record_append(summary, sizeof summary, ": ", fixed);
    write_table(document, result_columns(experiment, last, objects), objects, summary);
}

static void write_machines(const Document *document, const cJSON *results) {
    cJSON *table = cJSON_CreateArray();
    const cJSON *machines = record_get(results, "machines");
    BENCH_EACH(fact, record_first(machines)) {
        if (!fact->string || strcmp(fact->string, "program") == 0) continue;
        if (record_is(machines->child, fact->string, "") && !varies(machines, fact->string))
            continue;
        cJSON *line = add_line(table);
        char buffer[BENCH_NUMBER_SIZE];
        add_text(line, fact->string);
        BENCH_EACH(machine, machines)
            add_text(line, record_show(record_get(machine, fact->string), buffer));
    }
    document_table(document, table, NULL);
    cJSON_Delete(table);
}

static bool has_frames_of_added_kernel(const cJSON *results) {
    BENCH_EACH(row, record_get(results, "rows")) {
        const cJSON *cells = record_get(row, "cells");
        if (record_is(cells, "workload", "frames") &&
            !gully_is_standard(record_text(cells, "kernel")))
            return true;
    }
    return false;
}

static void write_method(const Document *document, const cJSON *results) {
    const size_t paragraphs = GULLY_COUNT(method) - !bench_count_rows(results, "kernel", "naive");
    for (size_t k = 0; k < paragraphs; k++) document_paragraph(document, method[k]);
    cJSON *objects = cJSON_CreateArray();
    BENCH_EACH(experiment, record_get(record_get(results, "suite"), "experiments")) {
        cJSON *object = cJSON_CreateObject();
        record_set_text(object, "experiment", record_text(experiment, "name"));
        record_merge(object, record_get(experiment, "protocol"));
        cJSON_AddItemToArray(objects, object);
    }
    write_table(document, record_split("experiment samples least warm_up budget", " "), objects,
                "Samples, and seconds allowed, by experiment");
}

/* ---- The page ---- */

static void write_summary(const Document *document, const cJSON *results) {
    const cJSON *rows = record_get(results, "rows"), *machines = record_get(results, "machines");
    const cJSON *machine = record_first(machines);
    char text[GULLY_PATH_SIZE], name[GULLY_PATH_SIZE / 2];
    int32_t unsteady = 0;
    BENCH_EACH(row, rows)
        unsteady += record_number(record_get(row, "cells"), "spread") > unsteady_spread;
    if (cJSON_GetArraySize(machines) == 1)
        snprintf(name, sizeof name, "%s with %.0f usable cores, on %s", record_text(machine, "cpu"),
                 record_number(machine, "cores"), record_text(machine, "date"));
    else
        snprintf(name, sizeof name, "%d machines or builds, which the graphs keep apart",
                 cJSON_GetArraySize(machines));
    snprintf(text, sizeof text,
             "%d configurations, measured on %s. Stopped at the time budget: %d. More threads than "
             "cores: %d. Interval wider than %.0f%% of the median: %d.",
             cJSON_GetArraySize(rows), name, bench_count_rows(results, "status", "budget"),
             bench_count_rows(results, "oversubscribed", "true"), 100 * unsteady_spread, unsteady);
    document_paragraph(document, record_text(record_get(results, "suite"), "about"));
    document_paragraph(document, text);
    snprintf(text, sizeof text,
             "Other work held the cores while %d rows were measured, so their speeds are too low. "
             "The CSVs mark them as crowded.",
             bench_count_rows(results, "crowded", "true"));
    if (bench_count_rows(results, "crowded", "true")) document_warning(document, text);
    if (has_frames_of_added_kernel(results))
        document_warning(document, "An added kernel supplies the batch schedule alone. Its frames "
                                   "per second are those of the built-in live rain, on the threads "
                                   "and instruction set that it claims.");
    if (record_is(results, "finished", "false"))
        document_warning(document, "The run has not finished, so some rows are missing.");
    BENCH_EACH(row, rows) {
        const cJSON *cells = record_get(row, "cells");
        if (!record_is(cells, "status", "invalid")) continue;
        bench_row_name(record_text(cells, "workload"), record_get(row, "asked"), name, sizeof name);
        snprintf(text, sizeof text, "No time is given for %s: %s.", name,
                 record_text(cells, "note"));
        document_warning(document, text);
    }
}

static bool write_figures(const Document *document, const cJSON *sections, const cJSON *present,
                          bool graphs, GullyError *error) {
    BENCH_EACH(section, sections) {
        const char *name = record_text(section, "name"), *title = record_text(section, "title");
        char file[GULLY_PATH_SIZE];
        snprintf(file, sizeof file, "%s%s", name, graphs && document->html ? ".svg" : ".png");
        if (!record_lists(present, name)) continue;
        if (!graphs) document_heading(document, 3, *title ? title : name);
        if (!document_figure(document, file, *title ? title : name, record_text(section, "about"),
                             error))
            return false;
    }
    return true;
}

static bool write_page(const Document *document, const cJSON *results, const cJSON *graphs,
                       const cJSON *pictures, GullyError *error) {
    const cJSON *suite = record_get(results, "suite");
    cJSON *headings = record_split("Graphs Pictures Tables Method Machine", " ");
    if (!record_first(pictures)) cJSON_DeleteItemFromArray(headings, 1);
    if (!record_first(graphs)) cJSON_DeleteItemFromArray(headings, 0);
    document_begin(document, record_text(suite, "title"));
    write_summary(document, results);
    document_contents(document, headings);
    cJSON_Delete(headings);
    if (record_first(graphs)) document_heading(document, 2, "Graphs");
    if (!write_figures(document, record_get(suite, "graphs"), graphs, true, error)) return false;
    if (record_first(pictures)) document_heading(document, 2, "Pictures");
    if (!write_figures(document, record_get(suite, "pictures"), pictures, false, error))
        return false;
    document_heading(document, 2, "Tables");
    document_paragraph(document, "The CSV files beside this page have every setting and measure.");
    BENCH_EACH(experiment, record_get(suite, "experiments")) {
        write_experiment(document, experiment, record_get(results, "rows"));
    }
    document_heading(document, 2, "Method");
    write_method(document, results);
    document_heading(document, 2, "Machine");
    write_machines(document, results);
    document_end(document);
    return true;
}

bool bench_write_report(const BenchReport *report, cJSON *drawn, GullyError *error) {
    const cJSON *suite = record_get(report->results, "suite"),
                *graphs = record_get(suite, "graphs");
    double done = 0;
    BENCH_EACH(section, graphs) {
        if (!gully_run_report(report->run, "graphs", done++ / cJSON_GetArraySize(graphs), error) ||
            !write_graph(report, section, drawn, error))
            return false;
    }
    char path[GULLY_PATH_SIZE];
    cJSON *pictures = cJSON_CreateArray();
    BENCH_EACH(section, record_get(suite, "pictures")) {
        const char *name = record_text(section, "name");
        if (record_path(path, report->folder, name, ".png", NULL) && access(path, R_OK) == 0)
            record_list(pictures, name);
    }
    GullyFiles files = {0};
    bool ok = true;
    for (int32_t html = 0; ok && html < 2; html++) {
        ok = record_path(path, report->folder, "report", html ? ".html" : ".md", error);
        const Document document = {ok ? gully_files_add(&files, path, error) : NULL, html,
                                   report->folder};
        ok = document.file && write_page(&document, report->results, drawn, pictures, error);
    }
    cJSON_Delete(pictures);
    return gully_files_finish(&files, ok, error);
}
