#include <errno.h>
#include <gully/settings.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 64, MAX_REALS = 3, LIST_SIZE = 512 };

/* ---- Names ---- */

static int folded(char c) { return c == '_' ? '-' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static bool same_name(const char *a, const char *b) {
    while (*a && folded(*a) == folded(*b)) a++, b++;
    return !*a && !*b;
}

static int32_t find_name(const char *word, const char *const *names) {
    for (int32_t k = 0; names[k]; k++)
        if (same_name(word, names[k])) return k;
    return -1;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Insertions, deletions, replacements and swaps of neighbours (optimal string alignment). */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strlen(a), columns = strlen(b);
    size_t cost[GULLY_NAME_SIZE][GULLY_NAME_SIZE];
    if (rows >= GULLY_NAME_SIZE || columns >= GULLY_NAME_SIZE) return SIZE_MAX;
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
                if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                    folded(a[i - 2]) == folded(b[j - 1]))
                    best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

const char *gully_nearest_name(const char *word, const char *const *names, size_t count) {
    const size_t length = strlen(word);
    const char *nearest = NULL, *completion = NULL;
    size_t least = length < 3 ? 1 : 1 + (length + 1) / 3;
    for (size_t k = 0; k < count; k++) {
        const size_t distance = edit_distance(word, names[k]);
        if (distance < least) least = distance, nearest = names[k];
        if (!completion && length >= 3 && strstr(names[k], word)) completion = names[k];
    }
    return nearest ? nearest : completion;
}

const GullyField *gully_schema_find(const GullySchema *schema, const char *name) {
    for (size_t k = 0; k < schema->count; k++)
        if (same_name(name, schema->fields[k].name)) return &schema->fields[k];
    return NULL;
}

/* ---- Numbers: written with a point, whatever locale the host program has set ---- */

static void replace_once(char text[NUMBER_SIZE], const char *old, const char *fresh) {
    char *place = strstr(text, old);
    if (!place || strlen(text) + strlen(fresh) >= NUMBER_SIZE) return;
    const char *rest = place + strlen(old);
    memmove(place + strlen(fresh), rest, strlen(rest) + 1);
    while (*fresh) *place++ = *fresh++;
}

static bool blank(const char *text) { return !text[strspn(text, " \t")]; }

/* Reads the first `length` bytes, which hold no comma, as one number. */
static bool read_real(const char *text, size_t length, double *value) {
    char number[NUMBER_SIZE] = "", *end = NULL;
    if (length >= sizeof number) return false;
    memcpy(number, text, length);
    replace_once(number, ".", localeconv()->decimal_point);
    errno = 0;
    *value = strtod(number, &end);
    return end != number && blank(end) && !isnan(*value) && !(errno && isinf(*value));
}

static bool read_reals(const char *text, int32_t count, double *values) {
    for (int32_t k = 0; k < count; k++) {
        const size_t length = strcspn(text, ",");
        if (!read_real(text, length, &values[k]) || !text[length] != (k == count - 1)) return false;
        text += length + 1;
    }
    return true;
}

static const char *write_real(double value, char number[NUMBER_SIZE]) {
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number, NUMBER_SIZE, "%.*g", digits, value);
        if (strtod(number, NULL) == value) break;
    }
    replace_once(number, localeconv()->decimal_point, ".");
    return number;
}

static int32_t real_count(const GullyField *field) {
    return field->type == GULLY_FIELD_TRIPLE ? 3 : field->type == GULLY_FIELD_PAIR ? 2 : 1;
}

static bool in_range(const GullyField *field, double value, GullyError *error) {
    if (value >= field->low && value <= field->high) return true;
    char low[NUMBER_SIZE], high[NUMBER_SIZE], given[NUMBER_SIZE];
    return GULLY_FAIL(error, GULLY_INVALID, "%s must be from %s to %s, not %s", field->name,
                      write_real(field->low, low), write_real(field->high, high),
                      write_real(value, given));
}

/* ---- Parsing ---- */

static bool refuse(const GullyField *field, const char *wanted, const char *text,
                   GullyError *error) {
    return GULLY_FAIL(error, GULLY_INVALID, "%s must be %s, not '%.80s'", field->name, wanted,
                      text);
}

static bool parse_bool(const GullyField *field, bool *value, const char *text, GullyError *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    const int32_t index = find_name(text, words);
    if (index < 0) return refuse(field, "true or false", text, error);
    *value = index % 2;
    return true;
}

static bool parse_int(const GullyField *field, int32_t *value, const char *text,
                      GullyError *error) {
    double real = 0; /* so that 1e6 is a million */
    if (!read_reals(text, 1, &real) || real != floor(real) || isinf(real))
        return refuse(field, "a whole number", text, error);
    if (!in_range(field, real, error)) return false;
    *value = (int32_t)real;
    return true;
}

static bool parse_seed(const GullyField *field, uint64_t *value, const char *text,
                       GullyError *error) {
    char *end = NULL;
    errno = 0;
    const uint64_t seed = strtoull(text, &end, 10);
    if (end == text || !blank(end) || errno || strchr(text, '-'))
        return refuse(field, "a whole number from 0 to 18446744073709551615", text, error);
    *value = seed;
    return true;
}

static bool parse_reals(const GullyField *field, double *values, const char *text,
                        GullyError *error) {
    static const char *const wanted[] = {"a number", "two numbers, as A,B",
                                         "three numbers, as A,B,C"};
    const int32_t count = real_count(field);
    double read[MAX_REALS] = {0};
    if (blank(text) && isnan(values[0])) return true;
    if (!read_reals(text, count, read)) return refuse(field, wanted[count - 1], text, error);
    for (int32_t k = 0; k < count; k++)
        if (!in_range(field, read[k], error)) return false;
    memcpy(values, read, (size_t)count * sizeof *values);
    return true;
}

static bool refuse_choice(const GullyField *field, const char *text, GullyError *error) {
    char list[LIST_SIZE] = "";
    for (const char *const *choice = field->choices; *choice; choice++) {
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s",
                 !used       ? ""
                 : choice[1] ? ", "
                             : " or ",
                 *choice);
    }
    return refuse(field, list, text, error);
}

static bool parse_choice(const GullyField *field, int *value, const char *text, GullyError *error) {
    const int32_t index = find_name(text, field->choices);
    if (index < 0) return refuse_choice(field, text, error);
    *value = index;
    return true;
}

static size_t text_size(const GullyField *field) {
    return field->type == GULLY_FIELD_NAME ? GULLY_NAME_SIZE : GULLY_PATH_SIZE;
}

static bool text_fits(const GullyField *field, const char *text, GullyError *error) {
    return memchr(text, '\0', text_size(field)) ||
           GULLY_FAIL(error, GULLY_INVALID, "%s is longer than %zu bytes", field->name,
                      text_size(field) - 1);
}

bool gully_field_parse(const GullyField *field, void *settings, const char *text,
                       GullyError *error) {
    void *value = (char *)settings + field->offset;
    switch (field->type) {
    case GULLY_FIELD_BOOL: return parse_bool(field, value, text, error);
    case GULLY_FIELD_INT: return parse_int(field, value, text, error);
    case GULLY_FIELD_SEED: return parse_seed(field, value, text, error);
    case GULLY_FIELD_CHOICE: return parse_choice(field, value, text, error);
    case GULLY_FIELD_NAME:
    case GULLY_FIELD_TEXT:
    case GULLY_FIELD_PATH:
        if (!text_fits(field, text, error)) return false;
        /* The padding is cleared, so that equal settings have equal bytes. */
        if (value != text) strncpy(value, text, text_size(field) - 1);
        ((char *)value)[text_size(field) - 1] = '\0';
        return true;
    default: return parse_reals(field, value, text, error);
    }
}

/* ---- Formatting and checking ---- */

static const char *choice_name(const GullyField *field, const int *value) {
    for (int k = 0; field->choices[k]; k++)
        if (k == *value) return field->choices[k];
    return NULL;
}

static void format_reals(const GullyField *field, const double *values, char *text, size_t size) {
    for (int32_t k = 0; k < real_count(field) && !isnan(values[0]); k++) {
        char number[NUMBER_SIZE];
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s", k ? "," : "", write_real(values[k], number));
    }
}

void gully_field_format(const GullyField *field, const void *settings, char *text, size_t size) {
    const void *value = (const char *)settings + field->offset;
    if (!size) return;
    text[0] = '\0';
    switch (field->type) {
    case GULLY_FIELD_BOOL:
        snprintf(text, size, "%s", *(const bool *)value ? "true" : "false");
        break;
    case GULLY_FIELD_INT: snprintf(text, size, "%" PRId32, *(const int32_t *)value); break;
    case GULLY_FIELD_SEED: snprintf(text, size, "%" PRIu64, *(const uint64_t *)value); break;
    case GULLY_FIELD_CHOICE: {
        const char *name = choice_name(field, value);
        if (name) snprintf(text, size, "%s", name);
        break;
    }
    case GULLY_FIELD_NAME:
    case GULLY_FIELD_TEXT:
    case GULLY_FIELD_PATH: snprintf(text, size, "%s", (const char *)value); break;
    default: format_reals(field, value, text, size);
    }
}

static bool check_field(const GullyField *field, const void *value, GullyError *error) {
    switch (field->type) {
    case GULLY_FIELD_BOOL:
    case GULLY_FIELD_SEED: return true;
    case GULLY_FIELD_INT: return in_range(field, *(const int32_t *)value, error);
    case GULLY_FIELD_CHOICE: {
        char number[NUMBER_SIZE];
        return choice_name(field, value) ||
               refuse_choice(field, write_real(*(const int *)value, number), error);
    }
    case GULLY_FIELD_NAME:
    case GULLY_FIELD_TEXT:
    case GULLY_FIELD_PATH: return text_fits(field, value, error);
    default: break;
    }
    const double *reals = value;
    for (int32_t k = 0; k < real_count(field) && !isnan(reals[0]); k++)
        if (!in_range(field, reals[k], error)) return false;
    return true;
}

bool gully_schema_check(const GullySchema *schema, const void *settings, GullyError *error) {
    for (const GullyField *field = schema->fields; field < schema->fields + schema->count; field++)
        if (!check_field(field, (const char *)settings + field->offset, error)) return false;
    return true;
}
