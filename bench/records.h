/* Suites, samples and rows are cJSON objects, as they are on disk. These make them easy to read.
 * Every one takes a NULL object. */
#ifndef BENCH_RECORDS_H
#define BENCH_RECORDS_H

#include <cjson/cJSON.h>
#include <gully/settings.h>

#define BENCH_EACH(item, parent)                                                                   \
    for (cJSON * (item) = record_first(parent); (item); (item) = (item)->next)

enum { BENCH_NUMBER_SIZE = 32 };

static inline cJSON *record_first(const cJSON *parent) { return parent ? parent->child : NULL; }
static inline cJSON *record_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}
/* Empty if it is absent, or not text. */
const char *record_text(const cJSON *object, const char *key);
/* Reads text too. NaN if it is absent, or not a number. */
double record_number(const cJSON *object, const char *key);
/* Any value as text, which may be in `buffer`. */
const char *record_show(const cJSON *item, char buffer[BENCH_NUMBER_SIZE]);
bool record_is(const cJSON *object, const char *key, const char *text);

/* These replace what is there. record_set takes over `value`, and returns it. */
cJSON *record_set(cJSON *object, const char *key, cJSON *value);
void record_set_text(cJSON *object, const char *key, const char *text);
/* Keeps seven figures of a fraction; NaN is null. */
void record_set_number(cJSON *object, const char *key, double value);
void record_set_hash(cJSON *object, const char *key, const char *prefix, uint64_t hash);
/* Copies in every member of `from`. */
void record_merge(cJSON *object, const cJSON *from);
/* The member `key`, which is added, empty, if it is absent. */
cJSON *record_object(cJSON *object, const char *key);
cJSON *record_array(cJSON *object, const char *key);

/* Settings as members, named as columns are. Loading passes over those that are absent or unfit. */
void record_save(cJSON *object, const GullySchema *schema, const void *settings);
void record_load(const cJSON *object, const GullySchema *schema, void *settings);

/* The first element whose `key` is `text`. */
cJSON *record_find(const cJSON *array, const char *key, const char *text);
bool record_lists(const cJSON *array, const char *text);
/* Adds `text` unless it is listed, and gives its index. */
int32_t record_list(cJSON *array, const char *text);
/* A new array of the parts of `text`, trimmed, without empty ones. */
cJSON *record_split(const char *text, const char *separators);
/* Adds to the end of `text`, after `separator` unless that is empty. */
void record_append(char *text, size_t size, const char *separator, const char *more);

/* Finds objects by their "id" and "build" in logarithmic time. Start from zeros. */
typedef struct RecordIndex {
    void *root;
} RecordIndex;

/* The indexed object that matches `like`, or NULL. */
cJSON *record_index_find(const RecordIndex *index, const cJSON *like);
/* The same, but if there is none, `object` is indexed. It is not copied. */
cJSON *record_index_add(RecordIndex *index, cJSON *object);
/* The element of `list`, which `index` covers, that has this id. It is added if it is new. */
cJSON *record_entry(cJSON *list, RecordIndex *index, uint64_t id);
void record_index_release(RecordIndex *index);

uint64_t record_hash_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t record_hash(const cJSON *item);
/* `hash` is the seed, and then the result. */
bool record_hash_file(const char *path, uint64_t *hash, GullyError *error);

/* A setting's name as a column's: lower case, with '_' for '-'. */
const char *record_column(const char *key, char column[GULLY_NAME_SIZE]);
/* Three figures, as 0.0125, 31.4, 250k or 1.2M. */
const char *record_brief(double value, char text[BENCH_NUMBER_SIZE]);
/* Whether a name is fit for a file: lower-case letters, digits, '-' and '_'. */
bool record_is_plain_name(const char *name);
/* FOLDER/NAME + ENDING; fails if that is too long. */
bool record_path(char path[GULLY_PATH_SIZE], const char *folder, const char *name,
                 const char *ending, GullyError *error);

#endif
