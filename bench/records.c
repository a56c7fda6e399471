#include "bench/records.h"
#include "io/input.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

const char *record_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(record_get(object, key));
    return text ? text : "";
}

double record_number(const cJSON *object, const char *key) {
    const cJSON *item = record_get(object, key);
    if (!cJSON_IsString(item)) return cJSON_GetNumberValue(item);
    char *end = NULL;
    const double value = strtod(item->valuestring, &end);
    return end == item->valuestring || *end ? (double)NAN : value;
}

const char *record_show(const cJSON *item, char buffer[BENCH_NUMBER_SIZE]) {
    if (cJSON_IsString(item)) return item->valuestring;
    if (cJSON_IsBool(item)) return cJSON_IsTrue(item) ? "true" : "false";
    if (!cJSON_IsNumber(item)) return "";
    snprintf(buffer, BENCH_NUMBER_SIZE, "%.15g", item->valuedouble);
    return buffer;
}

bool record_is(const cJSON *object, const char *key, const char *text) {
    char buffer[BENCH_NUMBER_SIZE];
    return strcmp(record_show(record_get(object, key), buffer), text) == 0;
}

cJSON *record_set(cJSON *object, const char *key, cJSON *value) {
    const bool set = record_get(object, key)
                         ? cJSON_ReplaceItemInObjectCaseSensitive(object, key, value)
                         : cJSON_AddItemToObject(object, key, value);
    if (!set) cJSON_Delete(value);
    return set ? value : NULL;
}

void record_set_text(cJSON *object, const char *key, const char *text) {
    record_set(object, key, cJSON_CreateString(text));
}

void record_set_number(cJSON *object, const char *key, double value) {
    char text[BENCH_NUMBER_SIZE];
    snprintf(text, sizeof text, "%.7g", value);
    if (value != floor(value)) value = strtod(text, NULL);
    record_set(object, key, isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void record_set_hash(cJSON *object, const char *key, const char *prefix, uint64_t hash) {
    char text[GULLY_NAME_SIZE];
    snprintf(text, sizeof text, "%s%016" PRIx64, prefix, hash);
    record_set_text(object, key, text);
}

void record_merge(cJSON *object, const cJSON *from) {
    BENCH_EACH(item, from) {
        if (item->string) record_set(object, item->string, cJSON_Duplicate(item, true));
    }
}

cJSON *record_object(cJSON *object, const char *key) {
    cJSON *member = record_get(object, key);
    return member ? member : cJSON_AddObjectToObject(object, key);
}

cJSON *record_array(cJSON *object, const char *key) {
    cJSON *member = record_get(object, key);
    return member ? member : cJSON_AddArrayToObject(object, key);
}

void record_save(cJSON *object, const GullySchema *schema, const void *settings) {
    for (const GullyField *field = schema->fields; field < schema->fields + schema->count;
         field++) {
        char column[GULLY_NAME_SIZE], text[GULLY_PATH_SIZE];
        gully_field_format(field, settings, text, sizeof text);
        record_set_text(object, record_column(field->name, column), text);
        const double number = record_number(object, column);
        if ((field->type == GULLY_FIELD_INT || field->type == GULLY_FIELD_REAL) && isfinite(number))
            record_set(object, column, cJSON_CreateNumber(number));
        if (field->type == GULLY_FIELD_BOOL)
            record_set(object, column, cJSON_CreateBool(*text == 't'));
    }
}

void record_load(const cJSON *object, const GullySchema *schema, void *settings) {
    BENCH_EACH(item, object) {
        char buffer[BENCH_NUMBER_SIZE];
        const GullyField *field = item->string ? gully_schema_find(schema, item->string) : NULL;
        if (field) gully_field_parse(field, settings, record_show(item, buffer), NULL);
    }
}

cJSON *record_find(const cJSON *array, const char *key, const char *text) {
    BENCH_EACH(item, array) {
        if (record_is(item, key, text)) return item;
    }
    return NULL;
}

bool record_lists(const cJSON *array, const char *text) {
    BENCH_EACH(item, array) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0) return true;
    }
    return false;
}

int32_t record_list(cJSON *array, const char *text) {
    int32_t index = 0;
    BENCH_EACH(item, array) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0) return index;
        index++;
    }
    if (array) cJSON_AddItemToArray(array, cJSON_CreateString(text));
    return index;
}

cJSON *record_split(const char *text, const char *separators) {
    cJSON *parts = cJSON_CreateArray();
    while (*(text += strspn(text, " \t"))) {
        const size_t whole = strcspn(text, separators);
        size_t length = whole;
        while (length && strchr(" \t", text[length - 1])) length--;
        char *part = length ? strndup(text, length) : NULL;
        if (part) cJSON_AddItemToArray(parts, cJSON_CreateString(part));
        free(part);
        text += whole + (text[whole] != '\0');
    }
    return parts;
}

void record_append(char *text, size_t size, const char *separator, const char *more) {
    const size_t used = strlen(text);
    if (*more) snprintf(text + used, size - used, "%s%s", used ? separator : "", more);
}

static int by_identity(const void *a, const void *b) {
    const int order = strcmp(record_text(a, "id"), record_text(b, "id"));
    return order ? order : strcmp(record_text(a, "build"), record_text(b, "build"));
}

cJSON *record_index_find(const RecordIndex *index, const cJSON *like) {
    cJSON **node = (cJSON **)tfind(like, &index->root, by_identity);
    return node ? *node : NULL;
}

cJSON *record_index_add(RecordIndex *index, cJSON *object) {
    cJSON **node = (cJSON **)tsearch(object, &index->root, by_identity);
    return node && *node != object ? *node : NULL;
}

cJSON *record_entry(cJSON *list, RecordIndex *index, uint64_t id) {
    cJSON *entry = cJSON_CreateObject();
    record_set_hash(entry, "id", "", id);
    cJSON *known = record_index_add(index, entry);
    if (known)
        cJSON_Delete(entry);
    else
        cJSON_AddItemToArray(list, entry);
    return known ? known : entry;
}

static void leave(void *object) { (void)object; }

void record_index_release(RecordIndex *index) {
    tdestroy(index->root, leave);
    index->root = NULL;
}

uint64_t record_hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH64(bytes, size, seed);
}

bool record_hash_file(const char *path, uint64_t *hash, GullyError *error) {
    size_t size = 0;
    char *bytes = gully_file_read(path, INT32_MAX, &size, error);
    if (bytes) *hash = record_hash_bytes(bytes, size, *hash);
    gully_free(bytes);
    return bytes != NULL;
}

uint64_t record_hash(const cJSON *item) {
    char *text = cJSON_PrintUnformatted(item);
    const uint64_t hash = text ? record_hash_bytes(text, strlen(text), 0) : 0;
    cJSON_free(text);
    return hash;
}

const char *record_column(const char *key, char column[GULLY_NAME_SIZE]) {
    snprintf(column, GULLY_NAME_SIZE, "%s", key);
    for (char *c = column; *c; c++) *c = *c == '-' ? '_' : (char)tolower((unsigned char)*c);
    return column;
}

const char *record_brief(double value, char text[BENCH_NUMBER_SIZE]) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    size_t power = 0;
    for (; fabs(value) >= 999.5 && power + 1 < GULLY_COUNT(prefixes); power++) value /= 1000;
    const double size = fabs(value);
    if (size > 1e-9 && size < 1e-4) { /* where %g would write an exponent */
        int length = snprintf(text, BENCH_NUMBER_SIZE, "%.*f", 2 - (int)floor(log10(size)), value);
        while (text[length - 1] == '0') text[--length] = '\0';
    } else if (isfinite(value))
        snprintf(text, BENCH_NUMBER_SIZE, "%.3g%s", value, prefixes[power]);
    else
        text[0] = '\0';
    return text;
}

bool record_is_plain_name(const char *name) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return length && length < GULLY_NAME_SIZE && !name[length];
}

bool record_path(char path[GULLY_PATH_SIZE], const char *folder, const char *name,
                 const char *ending, GullyError *error) {
    return snprintf(path, GULLY_PATH_SIZE, "%s/%s%s", folder, name, ending) < GULLY_PATH_SIZE ||
           GULLY_FAIL(error, GULLY_INVALID, "the path '%.60s...' is too long", path);
}
