/* Errors for names that a user has misspelt. */
#ifndef CORE_BASE_NAMES_H
#define CORE_BASE_NAMES_H

#include <gully/settings.h>

/* Fails with "unknown WHAT 'word'", and the nearest of `names` or else all of them. */
bool gully_unknown_name(const char *what, const char *word, const char *const *names, size_t count,
                        GullyError *error);
/* Sets the field named `key` from text. */
bool gully_schema_set(const GullySchema *schema, void *settings, const char *key, const char *text,
                      GullyError *error);

#endif
