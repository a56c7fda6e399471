#include "bench/graph.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const style_names[] = {"lines", "points", "bars", NULL};
static const GullyField graph_fields[] = {
    GULLY_FIELD(BenchGraph, title, "title", TEXT, "the graph's title"),
    GULLY_FIELD(BenchGraph, about, "about", TEXT, "its caption in the report"),
    GULLY_FIELD(BenchGraph, experiments, "experiments", TEXT, "the experiments to draw, as a,b"),
    GULLY_FIELD(BenchGraph, x, "x", NAME,
                "the column along the bottom, such as level; for bars, one or more"),
    GULLY_FIELD(BenchGraph, y, "y", TEXT, "the column or columns to draw"),
    GULLY_FIELD(BenchGraph, series, "series", TEXT, "the columns that tell the lines apart"),
    GULLY_FIELD(BenchGraph, panels, "panels", NAME, "a panel for each value of this column"),
    GULLY_FIELD(BenchGraph, where, "where", TEXT,
                "the rows to keep, as kernel=scalar,simd,shape=cube"),
    GULLY_FIELD(BenchGraph, relative_to, "relative-to", TEXT,
                "divide by the matching row with these values"),
    GULLY_CHOICE(BenchGraph, style, "style", style_names, "the look"),
    GULLY_FIELD(BenchGraph, log, "log", NAME, "the logarithmic axes: x, y, both as x,y, or none"),
    GULLY_FIELD(BenchGraph, target, "target", TEXT, "a line to draw, as VALUE,NAME"),
    GULLY_FIELD(BenchGraph, ideal, "ideal", BOOL, "draw the line y = x"),
    GULLY_FIELD(BenchGraph, x_title, "x-title", TEXT, "in place of the column's own"),
    GULLY_FIELD(BenchGraph, y_title, "y-title", TEXT, "in place of the column's own"),
};
const GullySchema bench_graph_schema = {"graph", graph_fields, GULLY_COUNT(graph_fields)};

cJSON *bench_columns_in(const char *text) {
    cJSON *names = record_split(text, ","), *columns = cJSON_CreateArray();
    char column[GULLY_NAME_SIZE];
    BENCH_EACH(name, names) record_list(columns, record_column(name->valuestring, column));
    cJSON_Delete(names);
    return columns;
}

cJSON *bench_conditions_in(const char *text) {
    cJSON *parts = record_split(text, ",|"), *conditions = cJSON_CreateObject();
    char column[GULLY_NAME_SIZE] = "";
    BENCH_EACH(part, parts) {
        char *value = part->valuestring, *sign = strchr(value, '=');
        if (sign) {
            value[strcspn(value, " =")] = '\0';
            record_column(value, column);
            value = sign + 1 + strspn(sign + 1, " ");
        }
        record_list(record_array(conditions, column), value);
    }
    cJSON_Delete(parts);
    return conditions;
}

static bool is_known(const char *name, const char *what, const cJSON *known, GullyError *error) {
    enum { MOST = 1024 };
    const char *names[MOST];
    size_t count = 0;
    BENCH_EACH(item, known) {
        const char *own = item->string ? item->string : record_text(item, "name");
        if (strcmp(own, name) == 0) return true;
        if (count < MOST) names[count++] = own;
    }
    if (!*name) return GULLY_FAIL(error, GULLY_INVALID, "write a condition as COLUMN=VALUE");
    const char *nearest = gully_nearest_name(name, names, count);
    return GULLY_FAIL(error, GULLY_INVALID, "there is no %s '%s'%s%s%s", what, name,
                      nearest ? "; did you mean " : "", nearest ? nearest : "", nearest ? "?" : "");
}

/* Takes over `names`: an array of them, or an object with them as its keys. */
static bool are_known(cJSON *names, const char *what, const cJSON *known, GullyError *error) {
    bool ok = true;
    BENCH_EACH(name, names) {
        ok = ok && is_known(name->string ? name->string : name->valuestring, what, known, error);
    }
    cJSON_Delete(names);
    return ok;
}

bool bench_graph_check(const BenchGraph *graph, const cJSON *suite, const char **key,
                       GullyError *error) {
    const struct {
        const char *key, *text;
        cJSON *(*read)(const char *);
    } lists[] = {{"x", graph->x, bench_columns_in},
                 {"y", graph->y, bench_columns_in},
                 {"series", graph->series, bench_columns_in},
                 {"panels", graph->panels, bench_columns_in},
                 {"where", graph->where, bench_conditions_in},
                 {"relative-to", graph->relative_to, bench_conditions_in}};
    for (size_t k = 0; k < GULLY_COUNT(lists); k++) {
        *key = lists[k].key;
        if (!are_known(lists[k].read(lists[k].text), "column", record_get(suite, "titles"), error))
            return false;
    }
    *key = "x";
    if (!*graph->x) return GULLY_FAIL(error, GULLY_INVALID, "a graph needs a column as its x");
    *key = "log";
    if (graph->log[strspn(graph->log, "xy, ")] && strcmp(graph->log, "none") != 0)
        return GULLY_FAIL(error, GULLY_INVALID, "log must be x, y, both as x,y, or none");
    char *end = NULL;
    *key = "target";
    if (*graph->target &&
        (!isfinite(strtod(graph->target, &end)) || end == graph->target || !strchr(", ", *end)))
        return GULLY_FAIL(error, GULLY_INVALID, "target must be a number, then a comma and a name");
    *key = "experiments";
    return are_known(record_split(graph->experiments, ","), "experiment",
                     record_get(suite, "experiments"), error);
}
