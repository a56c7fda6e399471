/* From rows to the series of a chart. */
#include "bench/graph.h"
#include "bench/row.h"
#include "bench/statistics.h"
#include "bench/workload.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* ---- Choosing rows ---- */

/* One value to draw: a row, as a member of one experiment, and one of the y columns. */
typedef struct Entry {
    const cJSON *row, *cells, *experiment;
    const char *column;
    BenchPoint point;
} Entry;

typedef struct Drawing {
    const BenchGraph *graph;
    const cJSON *suite;
    char panels[GULLY_NAME_SIZE];
    cJSON *xs, *ys, *series, *baseline;
    Entry *entries;
    size_t count;
    BenchChart *chart;
} Drawing;

static const char *cell_of(const Entry *entry, const char *column, char buffer[BENCH_NUMBER_SIZE]) {
    const char *label = record_text(entry->experiment, "label");
    if (strcmp(column, "label") == 0 && *label) return label;
    if (strcmp(column, "label") == 0 || strcmp(column, "experiment") == 0)
        return record_text(entry->experiment, "name");
    return record_show(record_get(entry->cells, column), buffer);
}

static bool same_cell(const Entry *a, const Entry *b, const char *column) {
    char first[BENCH_NUMBER_SIZE], second[BENCH_NUMBER_SIZE];
    return strcmp(cell_of(a, column, first), cell_of(b, column, second)) == 0;
}

static bool meets(const Entry *entry, const cJSON *conditions) {
    char buffer[BENCH_NUMBER_SIZE];
    BENCH_EACH(allowed, conditions) {
        if (!record_lists(allowed, cell_of(entry, allowed->string, buffer))) return false;
    }
    return true;
}

/* With no room for entries yet, it only counts them. */
static void add_entries(Drawing *drawing, const cJSON *row, const cJSON *experiment,
                        const cJSON *where) {
    const int32_t columns = cJSON_GetArraySize(drawing->ys);
    for (int32_t k = 0; k < gully_maxi(columns, 1); k++) {
        Entry entry = {row, record_get(row, "cells"), experiment, record_text(row, "rate"), {0}};
        if (columns) entry.column = cJSON_GetArrayItem(drawing->ys, k)->valuestring;
        char key[2 * GULLY_NAME_SIZE];
        const double y = entry.point.y = record_number(entry.cells, entry.column);
        if (isnan(y) || record_is(entry.cells, "status", "invalid")) continue;
        if (!meets(&entry, where) &&
            !(drawing->baseline->child && meets(&entry, drawing->baseline)))
            continue;
        entry.point.panel = meets(&entry, where) ? 0 : -1; /* a baseline that is not drawn */
        snprintf(key, sizeof key, "%s_low", entry.column);
        entry.point.low = fmin(y, record_number(entry.cells, key));
        snprintf(key, sizeof key, "%s_high", entry.column);
        entry.point.high = fmax(y, record_number(entry.cells, key));
        entry.point.mark = record_is(entry.cells, "status", "budget")         ? BENCH_OVER_BUDGET
                           : record_is(entry.cells, "oversubscribed", "true") ? BENCH_OVERSUBSCRIBED
                                                                              : BENCH_UNMARKED;
        if (drawing->entries) drawing->entries[drawing->count] = entry;
        drawing->count++;
    }
}

static void gather(Drawing *drawing, const cJSON *rows) {
    cJSON *names = record_split(drawing->graph->experiments, ",");
    cJSON *where = bench_conditions_in(drawing->graph->where);
    const cJSON *experiments = record_get(drawing->suite, "experiments");
    if (!names->child)
        BENCH_EACH(item, experiments) record_list(names, record_text(item, "name"));
    drawing->count = 0;
    BENCH_EACH(name, names) {
        const cJSON *experiment = record_find(experiments, "name", name->valuestring);
        BENCH_EACH(row, rows) {
            if (record_lists(record_get(row, "experiments"), name->valuestring))
                add_entries(drawing, row, experiment, where);
        }
    }
    cJSON_Delete(names);
    cJSON_Delete(where);
}

/* ---- Ratios ---- */

/* Whether an entry and its baseline must agree in `key`. */
static bool must_match(const Drawing *drawing, const Entry *base, const char *key) {
    char column[GULLY_NAME_SIZE];
    record_column(key, column);
    if (strcmp(column, "threads") == 0 || strcmp(column, "isa") == 0) return false;
    if (record_get(drawing->baseline, "experiment") &&
        cJSON_GetArraySize(record_get(record_get(base->experiment, "keys"), key)) < 2)
        return false;
    return record_lists(drawing->xs, column) || strcmp(column, drawing->panels) == 0 ||
           record_lists(drawing->series, column) || gully_schema_find(&bench_ground_schema, key);
}

/* How well `base` serves as the baseline of `entry`; negative if it cannot. It must be on the same
 * machine and ground, and then shares as many settings as possible. */
static int32_t kinship(const Drawing *drawing, const Entry *entry, const Entry *base) {
    if (strcmp(entry->column, base->column) != 0 || !same_cell(entry, base, "build")) return -1;
    int32_t score = entry->experiment == base->experiment;
    const cJSON *rows[] = {entry->row, base->row};
    for (size_t k = 0; k < GULLY_COUNT(rows); k++)
        BENCH_EACH(asked, record_get(rows[k], "asked")) {
            char column[GULLY_NAME_SIZE];
            const char *key = asked->string ? asked->string : "";
            record_column(key, column);
            if (record_get(drawing->baseline, column) || !record_get(base->cells, column)) continue;
            if (same_cell(entry, base, column))
                score += rows[k] == entry->row ? 2 : 0;
            else if (must_match(drawing, base, key))
                return -1;
        }
    return score;
}

static bool divide_by_baselines(Drawing *drawing, GullyError *error) {
    Entry *bases = gully_allocate(drawing->count + 1, sizeof *bases, error);
    size_t base_count = 0, kept = 0, ratios = 0;
    if (!bases) return false;
    for (size_t k = 0; k < drawing->count; k++)
        if (meets(&drawing->entries[k], drawing->baseline))
            bases[base_count++] = drawing->entries[k];
    for (size_t k = 0; k < drawing->count; k++) {
        Entry entry = drawing->entries[k];
        const Entry *best = NULL;
        int32_t most = -1;
        for (const Entry *base = bases; base < bases + base_count; base++) {
            const int32_t score =
                kinship(drawing, &entry, base) + (base->row == entry.row ? 1000 : 0);
            if (score > most) most = score, best = base;
        }
        if (!best || entry.point.panel < 0 || best->point.y == 0) continue;
        const bool itself = best->row == entry.row;
        entry.point.y /= best->point.y;
        entry.point.low = itself ? 1 : entry.point.low / best->point.high;
        entry.point.high = itself ? 1 : entry.point.high / best->point.low;
        drawing->entries[kept++] = entry;
        ratios += !itself;
    }
    drawing->count = ratios ? kept : 0;
    gully_free(bases);
    return true;
}

/* ---- Series ---- */

static const char *title_of(const Drawing *drawing, const char *column) {
    const cJSON *titles = record_get(drawing->suite, "titles");
    return record_get(titles, column) ? record_text(titles, column) : column;
}

/* A number alone would not say what it counts. */
static void add_cell_name(const Entry *entry, const char *column, char name[GULLY_PATH_SIZE]) {
    char buffer[BENCH_NUMBER_SIZE], part[GULLY_PATH_SIZE / 2];
    const char *value = cell_of(entry, column, buffer);
    const bool numeric =
        !isnan(record_number(entry->cells, column)) && strcmp(column, "label") != 0;
    if (!*value) return;
    if (strcmp(column, "level") == 0 && strcmp(value, "-1") == 0)
        snprintf(part, sizeof part, "full detail");
    else if (strcmp(column, "threads") == 0)
        snprintf(part, sizeof part, "%s thread%s", value, strcmp(value, "1") == 0 ? "" : "s");
    else if (numeric || strcmp(value, "true") == 0 || strcmp(value, "false") == 0)
        snprintf(part, sizeof part, "%s %s", column, value);
    else
        snprintf(part, sizeof part, "%s", value);
    record_append(name, GULLY_PATH_SIZE, ", ", part);
}

static const char *first_x(const Drawing *drawing) {
    return drawing->xs->child ? drawing->xs->child->valuestring : "";
}

static void name_series(const Drawing *drawing, const Entry *entry, char name[GULLY_PATH_SIZE]) {
    name[0] = '\0';
    BENCH_EACH(column, drawing->series) add_cell_name(entry, column->valuestring, name);
    if (cJSON_GetArraySize(drawing->ys) > 1)
        record_append(name, GULLY_PATH_SIZE, ", ", title_of(drawing, entry->column));
}

/* A kernel, say, keeps its colour from graph to graph, if there are colours enough for the run. */
static void share_colours(const Drawing *drawing, const cJSON *rows) {
    cJSON *palette = drawing->chart->palette;
    if (cJSON_GetArraySize(drawing->ys) > 1 || record_lists(drawing->series, "label") ||
        record_lists(drawing->series, "experiment"))
        return;
    BENCH_EACH(row, rows) {
        char name[GULLY_PATH_SIZE];
        name_series(drawing, &(Entry){.cells = record_get(row, "cells")}, name);
        if (*name && record_list(palette, name) >= BENCH_COLOURS) {
            while (palette->child) cJSON_DeleteItemFromArray(palette, 0);
            return;
        }
    }
}

static void place_entry(Drawing *drawing, Entry *entry, bool categorical) {
    BenchChart *chart = drawing->chart;
    char name[GULLY_PATH_SIZE] = "";
    add_cell_name(entry, drawing->panels, name);
    entry->point.panel = record_list(chart->panels, name);
    name_series(drawing, entry, name);
    entry->point.series = record_list(chart->series, name);
    name[0] = '\0';
    BENCH_EACH(column, drawing->xs) add_cell_name(entry, column->valuestring, name);
    entry->point.x = categorical ? record_list(chart->categories, name)
                                 : record_number(entry->cells, first_x(drawing));
}

static int by_place(const void *first, const void *second) {
    const BenchPoint *a = &((const Entry *)first)->point, *b = &((const Entry *)second)->point;
    if (a->panel != b->panel) return a->panel - b->panel;
    return a->series != b->series ? a->series - b->series : (a->x > b->x) - (a->x < b->x);
}

/* A column, other than a seed, that tells two rows apart; empty if there is none. */
static const char *difference(const Entry *a, const Entry *b, char column[GULLY_NAME_SIZE]) {
    const cJSON *rows[] = {a->row, b->row};
    for (size_t k = 0; k < GULLY_COUNT(rows); k++)
        BENCH_EACH(asked, record_get(rows[k], "asked")) {
            record_column(asked->string ? asked->string : "", column);
            if (!strstr(column, "seed") && !same_cell(a, b, column)) return column;
        }
    return a->row != b->row && a->experiment != b->experiment ? "label" : "";
}

static const char *column_to_split(const Drawing *drawing, char column[GULLY_NAME_SIZE]) {
    static const char *const apart[] = {"machine", "commit", "build"};
    for (const Entry *entry = drawing->entries + 1; entry < drawing->entries + drawing->count;
         entry++) {
        const char *found =
            by_place(entry - 1, entry) == 0 ? difference(entry - 1, entry, column) : "";
        for (size_t k = GULLY_COUNT(apart); k-- > 0;)
            if (entry[-1].point.series == entry->point.series &&
                !same_cell(entry - 1, entry, apart[k]))
                found = apart[k];
        if (*found && !record_lists(drawing->series, found)) return found;
    }
    return NULL;
}

/* `sorted` gets the entries in order of place; names keep the order of the suite. */
static void place_entries(Drawing *drawing, Entry *sorted) {
    BenchChart *chart = drawing->chart;
    Entry *entries = drawing->entries;
    bool categorical = drawing->graph->style == BENCH_BARS || cJSON_GetArraySize(drawing->xs) > 1;
    for (size_t k = 0; k < drawing->count; k++)
        categorical = categorical || isnan(record_number(entries[k].cells, first_x(drawing)));
    bool one_x = drawing->graph->style == BENCH_LINES; /* which makes no line */
    for (size_t k = 1; k < drawing->count; k++)
        one_x = one_x && same_cell(entries, &entries[k], first_x(drawing));
    categorical = categorical || one_x;
    if (categorical && chart->style == BENCH_LINES) chart->style = BENCH_BARS;
    char column[GULLY_NAME_SIZE];
    for (const char *split = ""; split; split = column_to_split(drawing, column)) {
        if (*split) record_list(drawing->series, split);
        while (chart->series->child) cJSON_DeleteItemFromArray(chart->series, 0);
        for (size_t k = 0; k < drawing->count; k++) place_entry(drawing, &entries[k], categorical);
        drawing->entries = memcpy(sorted, entries, drawing->count * sizeof *entries);
        qsort(sorted, drawing->count, sizeof *sorted, by_place);
    }
    drawing->entries = entries;
}

/* Rows that still share a place, such as seeds, are drawn as their median and their whole range. */
static void pool(const Entry *sorted, size_t count, BenchChart *chart) {
    for (size_t first = 0, next = 0; first < count; first = next) {
        BenchPoint point = sorted[first].point;
        double values[BENCH_MAX_SAMPLES];
        for (; next < count && by_place(&sorted[first], &sorted[next]) == 0; next++) {
            values[(next - first) % BENCH_MAX_SAMPLES] = sorted[next].point.y;
            point.low = fmin(point.low, sorted[next].point.low);
            point.high = fmax(point.high, sorted[next].point.high);
            if (sorted[next].point.mark) point.mark = sorted[next].point.mark;
        }
        point.y = bench_quantile(
            values, (size_t)gully_mini((int32_t)(next - first), BENCH_MAX_SAMPLES), 0.5);
        if (!(chart->log_y && point.y <= 0) && !(chart->log_x && point.x <= 0))
            chart->points[chart->count++] = point;
    }
}

static void write_titles(const Drawing *drawing, BenchChart *chart) {
    const BenchGraph *graph = drawing->graph;
    const char *y = drawing->count ? title_of(drawing, drawing->entries->column) : "";
    snprintf(chart->x_title, sizeof chart->x_title, "%s",
             *graph->x_title || chart->categories->child ? graph->x_title
                                                         : title_of(drawing, first_x(drawing)));
    snprintf(chart->y_title, sizeof chart->y_title, "%s", *graph->y_title ? graph->y_title : y);
    if (!*graph->y_title)
        record_append(chart->y_title, sizeof chart->y_title, ", relative to ", graph->relative_to);
    snprintf(chart->title, sizeof chart->title, "%s",
             *graph->title ? graph->title : chart->y_title);
    if (!*graph->title) {
        record_append(chart->title, sizeof chart->title, ", by ",
                      title_of(drawing, first_x(drawing)));
        chart->title[0] = (char)toupper((unsigned char)chart->title[0]);
    }
    char *name = NULL;
    if (!*graph->target) return;
    chart->target = strtod(graph->target, &name);
    name += strspn(name, ", ");
    snprintf(chart->target_name, sizeof chart->target_name, "%s", *name ? name : "target");
}

/* A graph travels without its report, so it carries the warning itself. */
static void write_caution(const Drawing *drawing, BenchChart *chart) {
    size_t crowded = 0;
    for (size_t k = 0; k < drawing->count; k++) {
        const Entry *entry = &drawing->entries[k];
        crowded +=
            record_is(entry->cells, "crowded", "true") && bench_is_timed(entry->row, entry->column);
    }
    if (crowded)
        snprintf(chart->caution, sizeof chart->caution,
                 "Other work held the cores for %zu of these %zu values.", crowded, drawing->count);
}

static bool draw(Drawing *drawing, const cJSON *rows, GullyError *error) {
    const BenchGraph *graph = drawing->graph;
    gather(drawing, rows);
    const size_t room = drawing->count;
    drawing->entries = gully_allocate(2 * room + 1, sizeof(Entry), error);
    BenchChart *chart = drawing->chart = drawing->entries ? bench_chart_create(room, error) : NULL;
    if (!chart) return false;
    gather(drawing, rows);
    chart->ratios = drawing->baseline->child;
    if (chart->ratios && !divide_by_baselines(drawing, error)) return false;
    chart->style = graph->style;
    chart->ideal = graph->ideal;
    place_entries(drawing, drawing->entries + room);
    share_colours(drawing, rows);
    write_titles(drawing, chart);
    write_caution(drawing, chart);
    chart->log_x = strchr(graph->log, 'x') && !chart->categories->child;
    chart->log_y = strchr(graph->log, 'y');
    pool(drawing->entries + room, drawing->count, chart);
    return true;
}

BenchChart *bench_graph_chart(const BenchGraph *graph, const cJSON *results, GullyError *error) {
    Drawing drawing = {.graph = graph,
                       .suite = record_get(results, "suite"),
                       .xs = bench_columns_in(graph->x),
                       .ys = bench_columns_in(graph->y),
                       .series = bench_columns_in(graph->series),
                       .baseline = bench_conditions_in(graph->relative_to)};
    record_column(graph->panels, drawing.panels);
    const bool ok = draw(&drawing, record_get(results, "rows"), error);
    if (!ok) bench_chart_destroy(drawing.chart);
    gully_free(drawing.entries);
    cJSON_Delete(drawing.xs);
    cJSON_Delete(drawing.ys);
    cJSON_Delete(drawing.series);
    cJSON_Delete(drawing.baseline);
    return ok ? drawing.chart : NULL;
}
