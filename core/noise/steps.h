/* The steps that change a noise's value, and what checking and compiling share. */
#ifndef CORE_NOISE_STEPS_H
#define CORE_NOISE_STEPS_H

#include <gully/noise.h>

#define MIN_POWER 0.1
#define MAX_POWER 10

typedef enum StepKind {
    STEP_SET,
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_MIN,
    STEP_MAX,
    STEP_POWER,
    /* A composite cannot name these. */
    STEP_SMOOTH,
    STEP_TERRACE,
    STEP_CUT,
} StepKind;

enum { NO_NOISE = -1, MAX_COMPOSITE_STEPS = 64 };

typedef struct Step {
    StepKind kind;
    int32_t operand; /* a noise, or once compiled a node; NO_NOISE for the constant */
    float constant;
} Step;

/* Returns how many steps the text lists, or -1. */
int32_t gully_noise_parse_steps(const GullyNoiseSet *set, const char *text,
                                Step steps[MAX_COMPOSITE_STEPS], GullyError *error);
/* gully_noise_find, with an error that suggests the nearest name. */
int32_t gully_noise_require(const GullyNoiseSet *set, const char *name, GullyError *error);
bool gully_noise_name_check(const char *name, GullyError *error);

#endif
