/* Finds bad values, unknown names and cycles in a set of noises. */
#include "core/noise/parcels.h"
#include "core/noise/steps.h"
#include <stdio.h>
#include <string.h>

typedef struct Checker {
    const GullyNoiseSet *set;
    GullyNoiseFault fault;
    GullyError cause;
    int32_t path[GULLY_MAX_NOISES], depth; /* the noises being visited, outermost first */
    bool visited[GULLY_MAX_NOISES];
} Checker;

static bool refuse(Checker *checker, const char *key, const char *reason) {
    checker->fault.key = key;
    return GULLY_FAIL(&checker->cause, GULLY_INVALID, "%s %s", key, reason);
}

/* Each field is checked alone, so that the fault can name it. */
static bool check_fields(Checker *checker, const GullyNoiseSettings *noise) {
    const GullyNoiseSettings usual = gully_noise_defaults("", noise->type);
    const GullySchema *schema = gully_noise_schema(noise->type);
    for (const GullyField *field = schema->fields; field < schema->fields + schema->count;
         field++) {
        checker->fault.key = field->name;
        if (!gully_schema_check(&(GullySchema){schema->name, field, 1}, noise, &checker->cause))
            return false;
        if ((field->type == GULLY_FIELD_REAL || field->type == GULLY_FIELD_TRIPLE) &&
            isnan(*(const double *)(const void *)((const char *)noise + field->offset)) &&
            !isnan(*(const double *)(const void *)((const char *)&usual + field->offset)))
            return refuse(checker, field->name, "must be a number");
    }
    return true;
}

static bool check_values(Checker *checker, int32_t index) {
    const GullyNoiseSettings *noise = &checker->set->items[index];
    checker->fault = (GullyNoiseFault){index, "name"};
    if (!gully_noise_name_check(noise->name, &checker->cause) || !check_fields(checker, noise))
        return false;
    if ((float)noise->divide == 0) return refuse(checker, "divide", "must not be 0");
    if ((float)noise->ramp[0] == (float)noise->ramp[1])
        return refuse(checker, "ramp", "needs two different numbers");
    switch (noise->type) {
    case GULLY_NOISE_VARIANT:
        return *noise->source || refuse(checker, "source", "must name the noise to reuse");
    case GULLY_NOISE_IMAGE:
        if ((float)noise->range[0] == (float)noise->range[1])
            return refuse(checker, "range", "needs two different numbers");
        return *noise->image || refuse(checker, "image", "must name a file");
    case GULLY_NOISE_PARCELS:
        checker->fault.key = "owned";
        if (!*noise->owned && !*noise->image)
            return refuse(checker, "owned", "must list the owned parcels, unless image maps them");
        return gully_parcels_check(noise, &checker->cause);
    default: return true;
    }
}

static bool refuse_cycle(Checker *checker, int32_t start) {
    char names[GULLY_PATH_SIZE / 2] = "";
    for (int32_t k = start; k < checker->depth; k++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s -> ",
                 checker->set->items[checker->path[k]].name);
    }
    return GULLY_FAIL(&checker->cause, GULLY_INVALID, "a cycle: %s%s", names,
                      checker->set->items[checker->path[start]].name);
}

static bool visit(Checker *checker, int32_t index);

static bool follow(Checker *checker, int32_t from, const char *key, int32_t to) {
    checker->fault = (GullyNoiseFault){from, key};
    for (int32_t k = 0; k < checker->depth; k++)
        if (checker->path[k] == to) return refuse_cycle(checker, k);
    return to != NO_NOISE && visit(checker, to);
}

static bool follow_name(Checker *checker, int32_t from, const char *key, const char *name) {
    return !*name ||
           follow(checker, from, key, gully_noise_require(checker->set, name, &checker->cause));
}

static bool follow_steps(Checker *checker, int32_t from, const char *text) {
    Step steps[MAX_COMPOSITE_STEPS];
    checker->fault = (GullyNoiseFault){from, "steps"};
    const int32_t count = gully_noise_parse_steps(checker->set, text, steps, &checker->cause);
    for (int32_t k = 0; k < count; k++)
        if (steps[k].operand != NO_NOISE && !follow(checker, from, "steps", steps[k].operand))
            return false;
    return count > 0;
}

static bool visit(Checker *checker, int32_t index) {
    if (checker->visited[index]) return true;
    const GullyNoiseSettings *noise = &checker->set->items[index];
    checker->visited[index] = true;
    checker->path[checker->depth++] = index;
    const bool ok =
        (noise->type != GULLY_NOISE_VARIANT ||
         follow_name(checker, index, "source", noise->source)) &&
        (noise->type != GULLY_NOISE_COMPOSITE || follow_steps(checker, index, noise->steps)) &&
        follow_name(checker, index, "warp", noise->warp) &&
        follow_name(checker, index, "mask", noise->mask);
    checker->depth--;
    return ok;
}

bool gully_noise_check(const GullyNoiseSet *set, GullyNoiseFault *fault, GullyError *error) {
    if (fault) *fault = (GullyNoiseFault){0, "name"};
    if (set->count < 1 || set->count > GULLY_MAX_NOISES)
        return GULLY_FAIL(error, GULLY_INVALID, "there must be from 1 to %d noises, not %d",
                          GULLY_MAX_NOISES, set->count);
    Checker checker = {.set = set};
    bool ok = true;
    for (int32_t k = 0; ok && k < set->count; k++) ok = check_values(&checker, k);
    for (int32_t k = 0; ok && k < set->count; k++) {
        checker.fault.noise = k;
        ok = gully_noise_find(set, set->items[k].name) == k
                 ? visit(&checker, k)
                 : refuse(&checker, "name", "is already taken");
    }
    if (ok) return true;
    if (fault) *fault = checker.fault;
    return GULLY_FAIL(error, GULLY_INVALID, "noise '%.47s': %s",
                      set->items[checker.fault.noise].name, checker.cause.message);
}
