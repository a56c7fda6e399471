#include "bench/suite.h"
#include "bench/graph.h"
#include "bench/pictures.h"
#include "io/ini.h"
#include <libgen.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 8 };

typedef struct Reader {
    const GullyIni *ini;
    BenchPlace place;
    cJSON *suite;
    cJSON *protocol; /* this file's */
    cJSON *own;      /* the names of this file's experiments */
    int32_t depth;
} Reader;

static bool read_file(const char *path, const BenchPlace *place, cJSON *suite, int32_t depth,
                      GullyError *error);

/* Puts the file and line before the error that is there. */
static bool blame(const Reader *reader, int32_t line, GullyError *error) {
    return gully_ini_fail(reader->ini, line, error, "%s", error->message);
}

static bool is_key(const GullyIniEntry *entry, const char *key) {
    return strcmp(entry->key, key) == 0;
}

static bool set_protocol(cJSON *protocol, const GullyField *field, const char *text,
                         GullyError *error) {
    BenchProtocol parsed = bench_protocol_defaults();
    record_load(protocol, &bench_protocol_schema, &parsed);
    if (!gully_field_parse(field, &parsed, text, error)) return false;
    record_save(protocol, &bench_protocol_schema, &parsed);
    return true;
}

/* ---- [suite] ---- */

static bool include(const Reader *reader, const GullyIniEntry *entry, GullyError *error) {
    cJSON *names = record_split(entry->value, ",");
    bool ok = reader->depth < MAX_INCLUDE_DEPTH ||
              gully_ini_fail(reader->ini, entry->line, error, "the suites include each other");
    BENCH_EACH(name, names) {
        char path[GULLY_PATH_SIZE];
        ok = ok &&
             (bench_locate(&reader->place, "suites", name->valuestring, ".ini", path) ||
              gully_ini_fail(reader->ini, entry->line, error, "there is no suite %s",
                             name->valuestring)) &&
             read_file(path, &reader->place, reader->suite, reader->depth + 1, error);
    }
    cJSON_Delete(names);
    return ok;
}

static bool read_heading(Reader *reader, const GullyIniSection *section, GullyError *error) {
    static const char *const keys[] = {"title",   "about",  "include", "batch",
                                       "samples", "budget", "least",   "warm-up"};
    static const GullyField batch = {"batch", GULLY_FIELD_REAL, 0, 0, 1e6, "", NULL};
    for (size_t k = 0; k < section->count; k++) {
        const GullyIniEntry *entry = &section->entries[k];
        const GullyField *field = gully_schema_find(&bench_protocol_schema, entry->key);
        double seconds = 0;
        if (field) {
            if (!set_protocol(reader->protocol, field, entry->value, error))
                return blame(reader, entry->line, error);
        } else if (is_key(entry, "title") || is_key(entry, "about") || is_key(entry, "batch")) {
            if (is_key(entry, "batch") && !gully_field_parse(&batch, &seconds, entry->value, error))
                return blame(reader, entry->line, error);
            if (!reader->depth) record_set_text(reader->suite, entry->key, entry->value);
        } else if (!is_key(entry, "include")) {
            return gully_ini_unknown(reader->ini, entry->line, "key", entry->key, keys,
                                     GULLY_COUNT(keys), error);
        }
    }
    return true;
}

static bool read_includes(Reader *reader, const GullyIniSection *section, GullyError *error) {
    const GullyIniEntry *entry = gully_ini_find(section, "include");
    return !entry || include(reader, entry, error);
}

/* ---- [experiment] and [picture] ---- */

static cJSON *add_named(const Reader *reader, const GullyIniSection *section, const char *list,
                        GullyError *error) {
    cJSON *siblings = record_array(reader->suite, list), *item = NULL;
    /* A graph and a picture of one name would be one file. */
    const char *rivals = *list == 'g' ? "pictures" : *list == 'p' ? "graphs" : list;
    if (!record_is_plain_name(section->name))
        gully_ini_fail(reader->ini, section->line, error,
                       "write [%s NAME], with lower-case letters, digits and hyphens in the name",
                       section->kind);
    else if (record_find(siblings, "name", section->name) ||
             record_find(record_get(reader->suite, rivals), "name", section->name))
        gully_ini_fail(reader->ini, section->line, error, "the name %s is taken", section->name);
    else
        cJSON_AddItemToArray(siblings, item = cJSON_CreateObject());
    if (item) record_set_text(item, "name", section->name);
    return item;
}

static bool read_fixed(cJSON *sweep, const BenchWorkload *workload, const char *text,
                       GullyError *error) {
    cJSON *keys = record_split(text, ",");
    bool ok = true;
    BENCH_EACH(key, keys) {
        const GullyField *field = ok ? bench_field_find(workload, key->valuestring, error) : NULL;
        if ((ok = field)) record_list(record_array(sweep, "fixed"), field->name);
    }
    cJSON_Delete(keys);
    return ok;
}

static bool read_key(const Reader *reader, cJSON *sweep, const BenchWorkload *workload,
                     const GullyIniEntry *entry, GullyError *error) {
    const bool picture = workload == &bench_picture_workload;
    if (picture ? is_key(entry, "title") || is_key(entry, "about") : is_key(entry, "label")) {
        record_set_text(sweep, entry->key, entry->value);
        return true;
    }
    if (!picture && is_key(entry, "workload")) return true;
    if (is_key(entry, "fixed")) return read_fixed(sweep, workload, entry->value, error);
    const GullyField *field = bench_field_find(workload, entry->key, error);
    if (!field) {
        field = gully_schema_find(&bench_protocol_schema, entry->key);
        return field && set_protocol(record_get(sweep, "protocol"), field, entry->value, error);
    }
    cJSON *values = bench_values(field, entry->value, reader->place.registry, error);
    record_set_number(record_object(sweep, "lines"), field->name, entry->line);
    return values && record_set(record_get(sweep, "keys"), field->name, values);
}

static bool read_sweep(Reader *reader, const GullyIniSection *section, GullyError *error) {
    const bool picture = strcmp(section->kind, "picture") == 0;
    const GullyIniEntry *named = gully_ini_find(section, "workload");
    const BenchWorkload *workload =
        picture ? &bench_picture_workload
                : bench_workload_find(named ? named->value : "droplets", error);
    if (!workload) return blame(reader, named ? named->line : section->line, error);
    cJSON *sweep = add_named(reader, section, picture ? "pictures" : "experiments", error);
    if (!sweep) return false;
    record_set_text(sweep, "workload", workload->name);
    record_set_text(sweep, "file", reader->ini->path);
    record_set_text(sweep, "folder", reader->place.suite_folder);
    record_set_number(sweep, "line", section->line);
    record_set(sweep, "protocol", cJSON_Duplicate(reader->protocol, true));
    record_object(sweep, "keys");
    for (size_t k = 0; k < section->count; k++)
        if (!read_key(reader, sweep, workload, &section->entries[k], error))
            return blame(reader, section->entries[k].line, error);
    if (picture) return true;
    record_list(reader->own, section->name);
    bench_add_titles(workload, record_object(reader->suite, "titles"));
    return true;
}

/* ---- [graph] ---- */

static bool read_graph(Reader *reader, const GullyIniSection *section, GullyError *error) {
    BenchGraph graph = {0};
    cJSON *item = add_named(reader, section, "graphs", error);
    if (!item || !gully_ini_fill(reader->ini, section, &bench_graph_schema, &graph, error))
        return false;
    if (!*graph.experiments)
        BENCH_EACH(name, reader->own) {
            record_append(graph.experiments, sizeof graph.experiments, ",", name->valuestring);
        }
    const char *key = NULL;
    if (!bench_graph_check(&graph, reader->suite, &key, error)) {
        const GullyIniEntry *entry = gully_ini_find(section, key);
        return blame(reader, entry ? entry->line : section->line, error);
    }
    record_save(item, &bench_graph_schema, &graph);
    return true;
}

/* ---- The file ---- */

static bool check_section(const Reader *reader, const GullyIniSection *section, GullyError *error) {
    static const char *const kinds[] = {"suite", "experiment", "graph", "picture"};
    for (size_t k = 0; k < section->count; k++) {
        const GullyIniEntry *entry = &section->entries[k];
        if (!*section->kind)
            return gully_ini_fail(reader->ini, entry->line, error,
                                  "%s comes before any [suite] or [experiment NAME]", entry->key);
        if (gully_ini_find(section, entry->key) != entry)
            return gully_ini_fail(reader->ini, entry->line, error,
                                  "%s is given twice; list its values on one line", entry->key);
    }
    for (size_t k = 0; k < GULLY_COUNT(kinds); k++)
        if (strcmp(section->kind, kinds[k]) == 0) return true;
    return !*section->kind || gully_ini_unknown(reader->ini, section->line, "section",
                                                section->kind, kinds, GULLY_COUNT(kinds), error);
}

/* Sections may come in any order, so each kind has a pass of its own. */
static bool read_sections(Reader *reader, GullyError *error) {
    static const struct {
        const char *kind;
        bool (*read)(Reader *, const GullyIniSection *, GullyError *);
    } passes[] = {{"suite", read_heading},
                  {"experiment", read_sweep},
                  {"graph", read_graph},
                  {"picture", read_sweep},
                  {"suite", read_includes}};
    const GullyIni *ini = reader->ini;
    for (size_t k = 0; k < ini->count; k++)
        if (!check_section(reader, &ini->sections[k], error)) return false;
    for (size_t pass = 0; pass < GULLY_COUNT(passes); pass++)
        for (size_t k = 0; k < ini->count; k++)
            if (strcmp(ini->sections[k].kind, passes[pass].kind) == 0 &&
                !passes[pass].read(reader, &ini->sections[k], error))
                return false;
    return true;
}

static bool read_file(const char *path, const BenchPlace *place, cJSON *suite, int32_t depth,
                      GullyError *error) {
    GullyIni *ini = gully_ini_read(path, error);
    if (!ini) return false;
    char folder[GULLY_PATH_SIZE];
    snprintf(folder, sizeof folder, "%s", path);
    Reader reader = {ini, *place, suite, cJSON_CreateObject(), cJSON_CreateArray(), depth};
    reader.place.suite_folder = dirname(folder);
    const BenchProtocol usual = bench_protocol_defaults();
    record_save(reader.protocol, &bench_protocol_schema, &usual);
    const bool ok = read_sections(&reader, error);
    cJSON_Delete(reader.protocol);
    cJSON_Delete(reader.own);
    gully_ini_destroy(ini);
    return ok;
}

cJSON *bench_suite_read(const char *path, const BenchPlace *place, GullyError *error) {
    cJSON *suite = cJSON_CreateObject();
    GullyError cause = {0};
    record_set_text(suite, "title", "Benchmark");
    record_set_text(suite, "batch", "2");
    if (read_file(path, place, suite, 0, &cause) &&
        (record_get(suite, "experiments") || record_get(suite, "pictures") ||
         GULLY_FAIL(&cause, GULLY_BAD_DATA, "%s has no [experiment NAME]", path)))
        return suite;
    gully_set_error(error, cause.status, "%s", cause.message);
    cJSON_Delete(suite);
    return NULL;
}

/* ---- Overrides ---- */

static bool override_key(cJSON *experiment, const GullyField *field, const char *text,
                         const BenchPlace *place, GullyError *error) {
    cJSON *values = bench_values(field, text, place->registry, error);
    if (!values) return false;
    cJSON *keys = record_get(experiment, "keys"), *own = record_get(keys, field->name);
    if (own && record_lists(record_get(experiment, "fixed"), field->name)) {
        cJSON *both = cJSON_CreateArray();
        BENCH_EACH(value, own) {
            if (record_lists(values, value->valuestring)) record_list(both, value->valuestring);
        }
        cJSON_Delete(values);
        values = both;
    }
    record_set(keys, field->name, values);
    cJSON_DeleteItemFromObjectCaseSensitive(record_get(experiment, "lines"), field->name);
    return true;
}

bool bench_suite_override(cJSON *suite, const char *key, const char *values,
                          const BenchPlace *place, GullyError *error) {
    const GullyField *protocol = gully_schema_find(&bench_protocol_schema, key);
    GullyError unknown = {GULLY_INVALID, "the suite has no experiment"};
    bool used = false;
    BENCH_EACH(experiment, record_get(suite, "experiments")) {
        const BenchWorkload *workload =
            bench_workload_find(record_text(experiment, "workload"), NULL);
        const bool first = experiment == record_get(suite, "experiments")->child;
        const GullyField *field = bench_field_find(workload, key, first ? &unknown : NULL);
        if (protocol ? !set_protocol(record_get(experiment, "protocol"), protocol, values, error)
                     : field && !override_key(experiment, field, values, place, error))
            return false;
        used = used || protocol || field;
    }
    return used || GULLY_FAIL(error, GULLY_INVALID, "%s", unknown.message);
}
