#include "bench/harness/values.h"
#include "bench/harness/trial.h"
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_VALUES = 1000 };

BenchKey *bench_key(BenchArena *arena, BenchKeys *keys, const char *name) {
    if (!BENCH_FIND(*keys, name)) BENCH_ADD(arena, *keys)->name = arena_copy(arena, name);
    return BENCH_FIND(*keys, name);
}

typedef struct List {
    BenchArena *arena;
    const BenchWorkload *workload;
    GullyField field;
    const GullyRegistry *registry;
    BenchNames *values;
} List;

static bool add_value(const List *list, const char *text, GullyError *error) {
    union {
        char text[GULLY_PATH_SIZE];
        double reals[3];
    } room = {.reals = {(double)NAN}};
    char written[GULLY_PATH_SIZE];
    if (!gully_field_parse(&list->field, &room, text, error)) return false;
    gully_field_format(&list->field, &room, written, sizeof written);
    names_add(list->arena, list->values, written);
    return list->values->count <= MAX_VALUES ||
           GULLY_FAIL(error, GULLY_INVALID, "%s has more than %d values", list->field.name,
                      MAX_VALUES);
}

static bool add_whole(const List *list, uint64_t value, GullyError *error) {
    return add_value(list, arena_format(list->arena, "%" PRIu64, value), error);
}

static bool add_range(const List *list, const char *text, GullyError *error) {
    char *middle = NULL, *end = NULL;
    const uint64_t first = strtoull(text, &middle, 10);
    middle += strspn(middle, " ");
    if (middle == text || *middle != '-') return add_value(list, text, error);
    const uint64_t last = strtoull(middle + 1, &end, 10);
    if (*end || end == middle + 1 || last < first || strchr(middle + 1, '-'))
        return GULLY_FAIL(error, GULLY_INVALID, "%s has the range '%s', which must be LOW-HIGH",
                          list->field.name, text);
    for (uint64_t value = first; value < last; value++)
        if (!add_whole(list, value, error)) return false;
    return add_whole(list, last, error);
}

/* What the registry offers for `process`, `kernel` or `rule`. */
static BenchNames registered(const List *list) {
    const char *key = list->field.name;
    const bool any_process =
        bench_field_find(list->arena, list->workload, list->registry, "process", NULL);
    const GullyProcessType *process;
    const GullyKernel *kernel;
    const GullyRule *rule;
    BenchNames names = {0};
    for (size_t k = 0; text_is(key, "rule") && (rule = gully_rule_at(list->registry, k)); k++)
        names_add(list->arena, &names, rule->name);
    for (size_t k = 0; (process = gully_process_at(list->registry, k)); k++) {
        if (text_is(key, "process")) names_add(list->arena, &names, process->name);
        if (!text_is(key, "kernel") || !(any_process || k == GULLY_PROCESS_DROPLETS)) continue;
        for (size_t n = 0; (kernel = gully_process_kernel_at(list->registry, process, n)); n++)
            names_add(list->arena, &names, kernel->name);
    }
    return names;
}

static bool add_word(const List *list, const char *word, GullyError *error) {
    const GullyField *field = &list->field;
    const bool all = text_is(word, "all");
    const BenchNames entries = registered(list);
    if (entries.count && (all || text_is(word, "added"))) {
        BENCH_EACH(name, entries)
            if (all || !gully_is_standard(*name)) names_add(list->arena, list->values, *name);
        return true;
    }
    if (entries.count && field->type == GULLY_FIELD_NAME && !BENCH_FIND(entries, word) &&
        !(text_is(field->name, "rule") ? gully_rule_find(list->registry, word, error) != NULL
                                       : gully_kernel_find(list->registry, word, error) != NULL))
        return false;
    if (all && field->type == GULLY_FIELD_CHOICE) {
        for (int32_t k = 0; field->choices[k]; k++)
            if (field->choices != gully_isa_names || (k && gully_isa_supported((GullyIsa)k)))
                names_add(list->arena, list->values, field->choices[k]);
        return true;
    }
    if (all && text_is(field->name, "threads")) {
        const uint64_t cores = (uint64_t)gully_usable_cores();
        for (uint64_t threads = 1; threads < cores; threads *= 2) add_whole(list, threads, error);
        return add_whole(list, cores, error);
    }
    const bool whole = field->type == GULLY_FIELD_INT || field->type == GULLY_FIELD_SEED;
    return (whole ? add_range : add_value)(list, word, error);
}

bool bench_values(BenchArena *arena, const BenchWorkload *workload, const GullyField *field,
                  const char *text, const GullyRegistry *registry, BenchNames *values,
                  GullyError *error) {
    const bool holds_commas = field->type == GULLY_FIELD_PAIR ||
                              field->type == GULLY_FIELD_TRIPLE ||
                              field->type == GULLY_FIELD_PATH || field->type == GULLY_FIELD_TEXT;
    const BenchNames words = names_split(arena, text, holds_commas ? "|" : ",|");
    List list = {arena, workload, *field, registry, values};
    list.field.offset = 0;
    *values = (BenchNames){0};
    BENCH_EACH(word, words)
        if (!add_word(&list, *word, error)) return false;
    return words.count || GULLY_FAIL(error, GULLY_INVALID, "%s has no value", field->name);
}
