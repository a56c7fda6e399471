/* The lists in a suite: "0-8", "octa, cube", "all". */
#include "bench/suite.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUES = 1000 };

static bool add_value(cJSON *values, const GullyField *field, const char *text, GullyError *error) {
    union {
        char text[GULLY_PATH_SIZE];
        double reals[3];
    } room = {.reals = {(double)NAN}};
    GullyField alone = *field;
    alone.offset = 0;
    char written[GULLY_PATH_SIZE];
    if (!gully_field_parse(&alone, &room, text, error)) return false;
    gully_field_format(&alone, &room, written, sizeof written);
    record_list(values, written);
    return cJSON_GetArraySize(values) <= MAX_VALUES ||
           GULLY_FAIL(error, GULLY_INVALID, "%s has more than %d values", field->name, MAX_VALUES);
}

static bool add_whole(cJSON *values, const GullyField *field, uint64_t value, GullyError *error) {
    char text[BENCH_NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, value);
    return add_value(values, field, text, error);
}

static bool add_range(cJSON *values, const GullyField *field, const char *text, GullyError *error) {
    char *middle = NULL, *end = NULL;
    const uint64_t first = strtoull(text, &middle, 10);
    middle += strspn(middle, " ");
    if (middle == text || *middle != '-') return add_value(values, field, text, error);
    const uint64_t last = strtoull(middle + 1, &end, 10);
    if (*end || end == middle + 1 || last < first || strchr(middle + 1, '-'))
        return GULLY_FAIL(error, GULLY_INVALID, "%s has the range '%s', which must be LOW-HIGH",
                          field->name, text);
    if (!add_whole(values, field, first, error)) return false;
    for (uint64_t value = first; value < last; value++)
        if (!add_whole(values, field, value + 1, error)) return false;
    return true;
}

static const char *entry_name(const GullyRegistry *registry, bool kernels, size_t index) {
    const GullyKernel *kernel = gully_kernel_at(registry, index);
    const GullyRule *rule = gully_rule_at(registry, index);
    return kernels ? kernel ? kernel->name : NULL : rule ? rule->name : NULL;
}

static bool add_entries(cJSON *values, bool kernels, const char *word,
                        const GullyRegistry *registry, GullyError *error) {
    const bool all = strcmp(word, "all") == 0;
    if (!all && strcmp(word, "added") != 0) {
        record_list(values, word);
        return kernels ? gully_kernel_find(registry, word, error) != NULL
                       : gully_rule_find(registry, word, error) != NULL;
    }
    const char *name = NULL;
    for (size_t k = 0; (name = entry_name(registry, kernels, k)); k++)
        if (all || !gully_is_standard(name)) record_list(values, name);
    return true;
}

static bool add_word(cJSON *values, const GullyField *field, const char *word,
                     const GullyRegistry *registry, GullyError *error) {
    const bool all = strcmp(word, "all") == 0, kernels = strcmp(field->name, "kernel") == 0;
    if (field->type == GULLY_FIELD_NAME && (kernels || strcmp(field->name, "rule") == 0))
        return add_entries(values, kernels, word, registry, error);
    if (all && field->type == GULLY_FIELD_CHOICE) {
        for (int32_t k = 0; field->choices[k]; k++)
            if (field->choices != gully_isa_names || (k && gully_isa_supported((GullyIsa)k)))
                record_list(values, field->choices[k]);
        return true;
    }
    if (all && strcmp(field->name, "threads") == 0) {
        const uint64_t cores = (uint64_t)gully_usable_cores();
        for (uint64_t threads = 1; threads < cores; threads *= 2)
            add_whole(values, field, threads, error);
        return add_whole(values, field, cores, error);
    }
    const bool whole = field->type == GULLY_FIELD_INT || field->type == GULLY_FIELD_SEED;
    return (whole ? add_range : add_value)(values, field, word, error);
}

cJSON *bench_values(const GullyField *field, const char *text, const GullyRegistry *registry,
                    GullyError *error) {
    const bool holds_commas = field->type == GULLY_FIELD_PAIR ||
                              field->type == GULLY_FIELD_TRIPLE ||
                              field->type == GULLY_FIELD_PATH || field->type == GULLY_FIELD_TEXT;
    cJSON *words = record_split(text, holds_commas ? "|" : ",|"), *values = cJSON_CreateArray();
    bool ok =
        record_first(words) || GULLY_FAIL(error, GULLY_INVALID, "%s has no value", field->name);
    BENCH_EACH(word, words) ok = ok && add_word(values, field, word->valuestring, registry, error);
    cJSON_Delete(words);
    if (ok) return values;
    cJSON_Delete(values);
    return NULL;
}
