/* Tables that describe settings structs. Recipe keys, command options, sliders and benchmark
 * sweeps are all made from them, so a setting's name, range and help are written once. */
#ifndef GULLY_SETTINGS_H
#define GULLY_SETTINGS_H

#include <gully/base.h>

GULLY_BEGIN_C

enum { GULLY_NAME_SIZE = 48, GULLY_PATH_SIZE = 1024 };

typedef enum GullyFieldType {
    GULLY_FIELD_BOOL,   /* bool */
    GULLY_FIELD_INT,    /* int32_t, from `low` to `high` */
    GULLY_FIELD_SEED,   /* uint64_t */
    GULLY_FIELD_REAL,   /* double, from `low` to `high`; a NaN default means "not given" */
    GULLY_FIELD_PAIR,   /* double[2], written "A,B", each as a real */
    GULLY_FIELD_TRIPLE, /* double[3], written "A,B,C" */
    GULLY_FIELD_CHOICE, /* an enum that indexes `choices` */
    GULLY_FIELD_NAME,   /* char[GULLY_NAME_SIZE] */
    GULLY_FIELD_PATH, /* char[GULLY_PATH_SIZE]: a file, which a recipe names from its own folder */
    GULLY_FIELD_TEXT, /* char[GULLY_PATH_SIZE]: other long text */
} GullyFieldType;

typedef struct GullyField {
    const char *name; /* lower case, with hyphens: the recipe key and the long option */
    GullyFieldType type;
    size_t offset;
    double low, high;
    const char *help;           /* a short phrase, with the unit */
    const char *const *choices; /* ends with NULL */
} GullyField;

/* The rows of a table. TYPE is a GullyFieldType without its prefix; GULLY_RANGE is for numbers. */
#define GULLY_FIELD(Settings, member, name, TYPE, help)                                            \
    { name, GULLY_FIELD_##TYPE, offsetof(Settings, member), 0, 0, help, NULL }
#define GULLY_RANGE(Settings, member, name, TYPE, low, high, help)                                 \
    { name, GULLY_FIELD_##TYPE, offsetof(Settings, member), low, high, help, NULL }
#define GULLY_CHOICE(Settings, member, name, choices, help)                                        \
    { name, GULLY_FIELD_CHOICE, offsetof(Settings, member), 0, 0, help, choices }

typedef struct GullySchema {
    const char *name; /* the recipe's section */
    const GullyField *fields;
    size_t count;
} GullySchema;

/* A struct of settings, with at most 8-byte alignment. */
typedef struct GullySettingsType {
    const GullySchema *schema; /* NULL for a process or rule that has none of its own */
    const void *defaults;
    size_t size;
} GullySettingsType;

/* A copy of the defaults of the type whose schema has that name. Release it with gully_free. */
void *gully_settings_pick(const GullySettingsType *types, size_t count, const char *name,
                          const GullySchema **schema, GullyError *error);

/* Where a plain value keeps the settings that processes or rules add. Reach them by name, or
 * through gully_erosion_table. */
typedef struct GullySettingsStore {
    size_t filled; /* the bytes that have been given their defaults */
    double words[256];
} GullySettingsStore;

/* Ignores letter case, and takes '_' for '-'. NULL if there is no such field. */
const GullyField *gully_schema_find(const GullySchema *schema, const char *name);
/* Fails on the first value that is out of range. */
bool gully_schema_check(const GullySchema *schema, const void *settings, GullyError *error);

/* Sets the field in `settings` from text, or fails and leaves it as it was. */
bool gully_field_parse(const GullyField *field, void *settings, const char *text,
                       GullyError *error);
/* Writes the shortest text that parses back to the same value; empty if not given. */
void gully_field_format(const GullyField *field, const void *settings, char *text, size_t size);

/* The one of `count` names that `word` most likely misspells, or NULL if none is close. */
const char *gully_nearest_name(const char *word, const char *const *names, size_t count);
/* Fails with "unknown WHAT 'word'", and the nearest of `names` or else all of them. */
bool gully_unknown_name(const char *what, const char *word, const char *const *names, size_t count,
                        GullyError *error);
/* Sets the field named `key` from text. */
bool gully_schema_set(const GullySchema *schema, void *settings, const char *key, const char *text,
                      GullyError *error);

/* The "threads" and "isa" of a GullyRun. */
extern const GullySchema gully_run_schema;

GULLY_END_C
#endif
