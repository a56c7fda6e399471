/* Each map_ function either writes a value to JSON or reads it, so the format is stated once. */
#include "bench/harness/format.h"
#include "io/json.h"

typedef struct Json {
    cJSON *item; /* when reading, NULL if it is absent */
    BenchArena *arena;
    bool writing;
} Json;

static cJSON *get(Json json, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(json.item, key);
}

/* The member `key`. When writing, it is added, as what `create` makes. */
static Json member(Json json, const char *key, cJSON *(*create)(void)) {
    if (json.writing && !get(json, key)) cJSON_AddItemToObject(json.item, key, create());
    return (Json){get(json, key), json.arena, json.writing};
}

/* Maps each item of a list with `map_item`, as an object in the array `key`. */
#define MAP_LIST(json, key, list, map_item)                                                        \
    if ((json).writing)                                                                            \
        BENCH_EACH(each, list) {                                                                   \
            cJSON *object = cJSON_CreateObject();                                                  \
            cJSON_AddItemToArray(member(json, key, cJSON_CreateArray).item, object);               \
            map_item((Json){object, (json).arena, true}, each);                                    \
        }                                                                                          \
    else                                                                                           \
        for (cJSON *each = first_in(get(json, key)); each; each = each->next)                      \
        map_item((Json){each, (json).arena, false}, BENCH_ADD((json).arena, list))

static cJSON *first_in(const cJSON *item) { return item ? item->child : NULL; }

/* Empty texts and lists are left out. */
static void map_text(Json json, const char *key, const char **text) {
    const char *saved = cJSON_GetStringValue(get(json, key));
    if (!json.writing)
        *text = saved ? arena_format(json.arena, "%s", saved) : "";
    else if (**text)
        cJSON_AddStringToObject(json.item, key, *text);
}

static void map_number(Json json, const char *key, double *number) {
    if (json.writing)
        cJSON_AddNumberToObject(json.item, key, *number);
    else
        *number = cJSON_GetNumberValue(get(json, key));
}

static void map_names(Json json, const char *key, BenchNames *names) {
    if (json.writing && names->count)
        cJSON_AddItemToObject(json.item, key,
                              cJSON_CreateStringArray(names->items, (int)names->count));
    for (cJSON *name = json.writing ? NULL : first_in(get(json, key)); name; name = name->next)
        if (cJSON_IsString(name)) names_add(json.arena, names, name->valuestring);
}

/* A NULL key stands for the object's own members. */
static void map_cells(Json json, const char *key, BenchCells *cells) {
    cJSON *object = key ? member(json, key, cJSON_CreateObject).item : json.item;
    if (json.writing)
        cells_to_json(*cells, object);
    else
        *cells = cells_from_json(json.arena, object);
}

static void map_fields(Json json, const char *key, const GullySchema *schema, void *settings) {
    BenchCells cells = {0};
    if (json.writing) cells_save(json.arena, &cells, schema, settings);
    map_cells(json, key, &cells);
    if (!json.writing) cells_load(cells, schema, settings);
}

/* ---- A journal ---- */

static void map_experiment(Json json, BenchExperiment *experiment) {
    map_text(json, "name", &experiment->name);
    map_text(json, "workload", &experiment->workload);
    map_fields(json, "protocol", &bench_protocol_schema, &experiment->protocol);
    const Json keys = member(json, "keys", cJSON_CreateObject);
    for (const cJSON *key = first_in(keys.item); key && key->string; key = key->next)
        bench_key(json.arena, &experiment->keys, key->string);
    BENCH_EACH(key, experiment->keys) {
        map_names(keys, key->name, &key->values);
        member(keys, key->name, cJSON_CreateArray); /* kept even with no value */
    }
    map_text(json, "label", &experiment->label);
    map_text(json, "title", &experiment->title);
    map_text(json, "about", &experiment->about);
    map_names(json, "fixed", &experiment->fixed);
}

static void map_graph(Json json, BenchGraph *graph) {
    map_text(json, "name", &graph->name);
    map_fields(json, NULL, &bench_graph_schema, graph);
}

static void map_suite(Json json, BenchSuite *suite) {
    const char *batch = arena_format(json.arena, "%.15g", suite->batch); /* only for the record */
    map_text(json, "title", &suite->title);
    map_text(json, "batch", &batch);
    map_text(json, "about", &suite->about);
    MAP_LIST(json, "experiments", suite->experiments, map_experiment);
    map_cells(json, "titles", &suite->titles);
    MAP_LIST(json, "graphs", suite->graphs, map_graph);
    MAP_LIST(json, "pictures", suite->pictures, map_experiment);
}

static void map_sample(Json json, BenchSample *sample) {
    map_number(json, "seconds", &sample->seconds);
    map_number(json, "rate", &sample->rate);
    map_number(json, "calm_rate", &sample->calm_rate);
    map_number(json, "queued", &sample->queued);
    map_number(json, "pace", &sample->pace);
}

static void map_row(Json json, BenchRow *row) {
    map_text(json, "id", &row->id);
    map_cells(json, "asked", &row->asked);
    map_fields(json, "protocol", &bench_protocol_schema, &row->protocol);
    map_names(json, "experiments", &row->experiments);
    map_text(json, "build", &row->build);
    map_text(json, "table", &row->table);
    map_text(json, "rate", &row->rate_name);
    BenchCells cells = json.writing ? bench_row_cells(json.arena, row) : (BenchCells){0};
    map_cells(json, "cells", &cells);
    if (!json.writing) bench_row_load(json.arena, row, cells);
    member(json, "samples", cJSON_CreateArray);
    MAP_LIST(json, "samples", row->samples, map_sample);
    map_names(json, "measured", &row->withheld);
    map_number(json, "seniority", &row->seniority);
    map_text(json, "family", &row->family);
    map_text(json, "session", &row->session);
}

static void map_line(Json json, BenchLine *line) {
    if (line->suite) map_suite(member(json, "suite", cJSON_CreateObject), line->suite);
    if (line->suite || !json.writing) map_number(json, "gully_results", &line->version);
    if (line->shard) map_fields(json, "shard", &bench_shard_schema, line->shard);
    if (line->machine) map_fields(json, "machine", &bench_machine_schema, line->machine);
    if (line->row) map_row(member(json, "row", cJSON_CreateObject), line->row);
    if (line->finished) member(json, "finished", cJSON_CreateTrue);
}

const char *bench_line_write(BenchArena *arena, BenchLine line) {
    const Json json = {cJSON_CreateObject(), arena, true};
    line.version = BENCH_RESULTS_VERSION;
    map_line(json, &line);
    char *text = arena_keep(arena, gully_json_print(json.item, false));
    cJSON_Delete(json.item);
    return text;
}

bool bench_line_read(BenchArena *arena, const char *text, size_t size, BenchLine *line) {
    const Json json = {cJSON_ParseWithLength(text, size), arena, false};
    *line = (BenchLine){.finished = get(json, "finished")};
    if (get(json, "suite")) line->suite = arena_new(arena, 1, sizeof(BenchSuite));
    if (get(json, "shard")) line->shard = arena_new(arena, 1, sizeof(BenchShard));
    if (get(json, "machine")) line->machine = arena_new(arena, 1, sizeof(BenchMachine));
    if (get(json, "row")) line->row = arena_new(arena, 1, sizeof(BenchRow));
    map_line(json, line);
    bool sound = cJSON_IsObject(json.item);
    cJSON_Delete(json.item);
    /* Names in a journal become names of files. */
    if (line->row) sound = sound && text_is_plain(line->row->table) && *line->row->workload;
    if (!line->suite) return sound;
    BENCH_EACH(graph, line->suite->graphs) sound = sound && text_is_plain(graph->name);
    BENCH_EACH(picture, line->suite->pictures) sound = sound && text_is_plain(picture->name);
    return sound;
}

/* ---- A sample ---- */

static void map_reply(Json json, BenchReply *reply) {
    map_cells(json, "settings", &reply->settings);
    map_cells(json, "measured", &reply->measured);
    map_text(json, "hash", &reply->hash);
    if (reply->status != GULLY_OK) return;
    const Json over =
        member(json, "over_budget", reply->over_budget ? cJSON_CreateTrue : cJSON_CreateFalse);
    reply->over_budget = cJSON_IsTrue(over.item);
    map_cells(json, "twin", &reply->twin);
}

void bench_reply_write(BenchArena *arena, BenchReply reply, cJSON *object) {
    if (reply.settings.count) map_reply((Json){object, arena, true}, &reply);
}

bool bench_reply_read(BenchArena *arena, const char *text, BenchReply *reply) {
    const Json json = {cJSON_Parse(text), arena, false};
    const char *status = "";
    *reply = (BenchReply){0};
    map_text(json, "status", &status);
    map_text(json, "error", &reply->error);
    reply->status = !get(json, "error")              ? GULLY_OK
                    : text_is(status, "cancelled")   ? GULLY_CANCELLED
                    : text_is(status, "unsupported") ? GULLY_UNSUPPORTED
                                                     : GULLY_BAD_DATA;
    map_reply(json, reply);
    const bool sound = cJSON_IsObject(json.item);
    cJSON_Delete(json.item);
    return sound;
}
