#include "bench/harness/suite.h"
#include "bench/harness/scene.h"
#include "io/ini.h"
#include "io/path.h"

enum { MAX_INCLUDE_DEPTH = 8 };

typedef struct Reader {
    BenchArena *arena;
    BenchSuite *suite;
    BenchPlace place;
    int32_t depth;
    /* Of the file that is being read. */
    const GullyIni *ini;
    BenchProtocol protocol;
    BenchNames experiments;
} Reader;

static bool read_file(Reader reader, const char *path, GullyError *error);

/* Puts the file and line before the error that is there. */
static bool blame(const Reader *reader, int32_t line, GullyError *error) {
    return gully_ini_fail(reader->ini, line, error, "%s", error->message);
}

/* ---- [suite] ---- */

static bool read_heading(Reader *reader, const GullyIniSection *section, GullyError *error) {
    static const char *const keys[] = {"title",   "about",  "include", "batch",
                                       "samples", "budget", "least",   "warm-up"};
    static const GullyField batch = GULLY_RANGE(BenchSuite, batch, "batch", REAL, 0, 1e6, "");
    BenchSuite unused = {0}, *suite = reader->depth ? &unused : reader->suite;
    for (size_t k = 0; k < section->count; k++) {
        const GullyIniEntry *entry = &section->entries[k];
        const GullyField *field = gully_schema_find(&bench_protocol_schema, entry->key);
        bool ok = true;
        if (field)
            ok = gully_field_parse(field, &reader->protocol, entry->value, error);
        else if (text_is(entry->key, "batch"))
            ok = gully_field_parse(&batch, suite, entry->value, error);
        else if (text_is(entry->key, "title"))
            suite->title = arena_copy(reader->arena, entry->value);
        else if (text_is(entry->key, "about"))
            suite->about = arena_copy(reader->arena, entry->value);
        else if (!text_is(entry->key, "include"))
            return gully_ini_unknown(reader->ini, entry->line, "key", entry->key, keys,
                                     GULLY_COUNT(keys), error);
        if (!ok) return blame(reader, entry->line, error);
    }
    return true;
}

static bool read_includes(Reader *reader, const GullyIniSection *section, GullyError *error) {
    const GullyIniEntry *entry = gully_ini_find(section, "include");
    if (!entry) return true;
    if (reader->depth >= MAX_INCLUDE_DEPTH)
        return gully_ini_fail(reader->ini, entry->line, error, "the suites include each other");
    const BenchNames names = names_split(reader->arena, entry->value, ",");
    Reader inner = *reader;
    inner.depth++;
    BENCH_EACH(name, names) {
        char path[GULLY_PATH_SIZE];
        if (!bench_locate(&reader->place, "suites", *name, ".ini", path))
            return gully_ini_fail(reader->ini, entry->line, error, "there is no suite %s", *name);
        if (!read_file(inner, path, error)) return false;
    }
    return true;
}

/* ---- [experiment] and [picture] ---- */

static bool check_name(const Reader *reader, const GullyIniSection *section, GullyError *error) {
    const BenchSuite *suite = reader->suite;
    const char *name = section->name;
    if (!text_is_plain(name))
        return gully_ini_fail(
            reader->ini, section->line, error,
            "write [%s NAME], with lower-case letters, digits and hyphens in the name",
            section->kind);
    /* A graph and a picture of one name would be one file. */
    const bool taken = text_is(section->kind, "experiment")
                           ? BENCH_FIND(suite->experiments, name) != NULL
                           : BENCH_FIND(suite->graphs, name) || BENCH_FIND(suite->pictures, name);
    return !taken ||
           gully_ini_fail(reader->ini, section->line, error, "the name %s is taken", name);
}

static bool read_key(const Reader *reader, BenchExperiment *experiment,
                     const BenchWorkload *workload, const GullyIniEntry *entry, GullyError *error) {
    BenchArena *arena = reader->arena;
    const GullyRegistry *registry = reader->place.registry;
    const bool picture = workload == &bench_picture_workload;
    const char **text = !picture && text_is(entry->key, "label")  ? &experiment->label
                        : picture && text_is(entry->key, "title") ? &experiment->title
                        : picture && text_is(entry->key, "about") ? &experiment->about
                                                                  : NULL;
    if (text) *text = arena_copy(arena, entry->value);
    if (text || (!picture && text_is(entry->key, "workload"))) return true;
    if (text_is(entry->key, "fixed")) {
        const BenchNames names = names_split(arena, entry->value, ",");
        BENCH_EACH(name, names) {
            const GullyField *fixed = bench_field_find(arena, workload, registry, *name, error);
            if (!fixed) return false;
            names_add(arena, &experiment->fixed, fixed->name);
        }
        return true;
    }
    const GullyField *field = bench_field_find(arena, workload, registry, entry->key, error);
    if (!field) {
        field = gully_schema_find(&bench_protocol_schema, entry->key);
        return field && gully_field_parse(field, &experiment->protocol, entry->value, error);
    }
    BenchKey *key = bench_key(arena, &experiment->keys, field->name);
    key->line = entry->line;
    return bench_values(arena, workload, field, entry->value, registry, &key->values, error);
}

static bool read_experiment(Reader *reader, const GullyIniSection *section, GullyError *error) {
    BenchArena *arena = reader->arena;
    const bool picture = text_is(section->kind, "picture");
    const GullyIniEntry *named = gully_ini_find(section, "workload");
    const BenchWorkload *workload =
        picture ? &bench_picture_workload
                : bench_workload_find(named ? named->value : "droplets", error);
    if (!workload) return blame(reader, named ? named->line : section->line, error);
    if (!check_name(reader, section, error)) return false;
    BenchExperiments *list = picture ? &reader->suite->pictures : &reader->suite->experiments;
    BenchExperiment *experiment = BENCH_ADD(arena, *list);
    *experiment = (BenchExperiment){arena_copy(arena, section->name),
                                    workload->name,
                                    "",
                                    "",
                                    "",
                                    reader->protocol,
                                    .file = arena_copy(arena, reader->ini->path),
                                    .folder = arena_copy(arena, reader->place.suite_folder),
                                    .line = section->line};
    for (size_t k = 0; k < section->count; k++)
        if (!read_key(reader, experiment, workload, &section->entries[k], error))
            return blame(reader, section->entries[k].line, error);
    if (picture) return true;
    names_add(arena, &reader->experiments, section->name);
    bench_add_titles(arena, workload, reader->place.registry, &reader->suite->titles);
    return true;
}

/* ---- [graph] ---- */

bool bench_suite_check_graph(BenchArena *arena, const BenchSuite *suite, const BenchGraph *graph,
                             const char **key, GullyError *error) {
    if (!bench_graph_check(arena, graph, BENCH_NAMES(arena, suite->titles), key, error))
        return false;
    *key = "experiments";
    const BenchNames names = names_split(arena, graph->experiments, ",");
    BENCH_EACH(name, names)
        if (!BENCH_FIND(suite->experiments, *name))
            return names_unknown(BENCH_NAMES(arena, suite->experiments), "there is no experiment",
                                 *name, error);
    return true;
}

static bool read_graph(Reader *reader, const GullyIniSection *section, GullyError *error) {
    if (!check_name(reader, section, error)) return false;
    BenchGraph *graph = BENCH_ADD(reader->arena, reader->suite->graphs);
    graph->name = arena_copy(reader->arena, section->name);
    if (!gully_ini_fill(reader->ini, section, &bench_graph_schema, graph, error)) return false;
    if (!*graph->experiments)
        snprintf(graph->experiments, sizeof graph->experiments, "%s",
                 names_join(reader->arena, reader->experiments, ","));
    const char *key = NULL;
    if (bench_suite_check_graph(reader->arena, reader->suite, graph, &key, error)) return true;
    const GullyIniEntry *entry = gully_ini_find(section, key);
    return blame(reader, entry ? entry->line : section->line, error);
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
                  {"experiment", read_experiment},
                  {"graph", read_graph},
                  {"picture", read_experiment},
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

static bool read_file(Reader reader, const char *path, GullyError *error) {
    GullyIni *ini = gully_ini_read(path, error);
    char folder[GULLY_PATH_SIZE];
    reader.place.suite_folder = gully_path_folder(path, folder, sizeof folder);
    reader.ini = ini;
    reader.protocol = bench_protocol_defaults();
    reader.experiments = (BenchNames){0};
    const bool ok = ini && read_sections(&reader, error);
    gully_ini_destroy(ini);
    return ok;
}

bool bench_suite_read(BenchArena *arena, const char *path, const BenchPlace *place,
                      BenchSuite *suite, GullyError *error) {
    *suite = (BenchSuite){.title = "Benchmark", .about = "", .batch = 2};
    return read_file((Reader){.arena = arena, .suite = suite, .place = *place}, path, error) &&
           (suite->experiments.count || suite->pictures.count ||
            GULLY_FAIL(error, GULLY_BAD_DATA, "%s has no [experiment NAME]", path));
}

/* ---- Overrides ---- */

static bool override_key(BenchArena *arena, BenchExperiment *experiment, const GullyField *field,
                         const char *text, const BenchPlace *place, GullyError *error) {
    BenchNames values, both = {0};
    const BenchWorkload *workload = bench_workload_find(experiment->workload, NULL);
    if (!bench_values(arena, workload, field, text, place->registry, &values, error)) return false;
    const bool fixed =
        BENCH_FIND(experiment->keys, field->name) && BENCH_FIND(experiment->fixed, field->name);
    BenchKey *key = bench_key(arena, &experiment->keys, field->name);
    BENCH_EACH(value, key->values)
        if (BENCH_FIND(values, *value)) names_add(arena, &both, *value);
    *key = (BenchKey){field->name, fixed ? both : values, 0};
    return true;
}

bool bench_suite_override(BenchArena *arena, BenchSuite *suite, const char *key, const char *values,
                          const BenchPlace *place, GullyError *error) {
    const GullyField *protocol = gully_schema_find(&bench_protocol_schema, key);
    GullyError unknown = {GULLY_INVALID, "the suite has no experiment"};
    bool used = false;
    BENCH_EACH(experiment, suite->experiments) {
        const BenchWorkload *workload = bench_workload_find(experiment->workload, NULL);
        const bool first = experiment == suite->experiments.items;
        const GullyField *field =
            bench_field_find(arena, workload, place->registry, key, first ? &unknown : NULL);
        if (protocol ? !gully_field_parse(protocol, &experiment->protocol, values, error)
                     : field && !override_key(arena, experiment, field, values, place, error))
            return false;
        used = used || protocol || field;
    }
    return used || GULLY_FAIL(error, GULLY_INVALID, "%s", unknown.message);
}
