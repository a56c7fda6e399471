/* Reads a composite's steps: "set hills, multiply 0.5, add peaks". */
#include "core/noise/steps.h"
#include <stdio.h>
#include <string.h>

#define BLANKS " \t"

int32_t gully_noise_require(const GullyNoiseSet *set, const char *name, GullyError *error) {
    const int32_t index = gully_noise_find(set, name);
    if (index >= 0) return index;
    const char *names[GULLY_MAX_NOISES] = {0};
    for (int32_t k = 0; k < set->count; k++) names[k] = set->items[k].name;
    gully_unknown_name("noise", name, names, (size_t)set->count, error);
    return NO_NOISE;
}

/* Ends the word that `*text` starts with, and moves past it. */
static char *take_word(char **text) {
    char *word = *text + strspn(*text, BLANKS), *end = word + strcspn(word, BLANKS);
    *text = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static bool parse_step(const GullyNoiseSet *set, char *text, Step *step, GullyError *error) {
    static const char *const verbs[] = {"set", "add", "subtract", "multiply", "divide",
                                        "min", "max", "power",    NULL};
    static const GullyField verb_field = {"a step", GULLY_FIELD_CHOICE, 0, 0, 0, "", verbs};
    const char *verb = take_word(&text), *operand = take_word(&text);
    if (!gully_field_parse(&verb_field, &step->kind, verb, error)) return false;
    if (!*operand || *take_word(&text))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "'%s' takes one noise or number, and then a comma before the next step",
                          verb);
    const bool power = step->kind == STEP_POWER;
    if (!power && !strchr("+-.0123456789", *operand)) {
        step->operand = gully_noise_require(set, operand, error);
        step->constant = 0;
        return step->operand != NO_NOISE;
    }
    const GullyField number_field = {
        verb, GULLY_FIELD_REAL, 0, power ? MIN_POWER : -1e9, power ? MAX_POWER : 1e9, "", NULL};
    double number = 0;
    if (!gully_field_parse(&number_field, &number, operand, error)) return false;
    step->operand = NO_NOISE;
    step->constant = (float)number;
    return step->kind != STEP_DIVIDE || step->constant != 0 ||
           GULLY_FAIL(error, GULLY_INVALID, "a step divides by 0");
}

int32_t gully_noise_parse_steps(const GullyNoiseSet *set, const char *text,
                                Step steps[MAX_COMPOSITE_STEPS], GullyError *error) {
    int32_t count = 0;
    for (text += strspn(text, BLANKS ","); *text; text += strspn(text, BLANKS ",")) {
        if (count == MAX_COMPOSITE_STEPS) {
            gully_set_error(error, GULLY_INVALID, "a composite has at most %d steps", count);
            return -1;
        }
        char step[GULLY_PATH_SIZE];
        const size_t length = strcspn(text, ",");
        snprintf(step, sizeof step, "%.*s", (int)length, text);
        if (!parse_step(set, step, &steps[count++], error)) return -1;
        text += length;
    }
    if (count) return count;
    gully_set_error(error, GULLY_INVALID, "a composite needs steps, such as: set hills, add 0.5");
    return -1;
}
