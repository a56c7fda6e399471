#include <gully/settings.h>
#include <stdio.h>
#include <string.h>

enum { MAX_KEYS = 256, LIST_SIZE = 512 };

bool gully_unknown_name(const char *what, const char *word, const char *const *names, size_t count,
                        GullyError *error) {
    const char *nearest = gully_nearest_name(word, names, count);
    if (nearest)
        return GULLY_FAIL(error, GULLY_INVALID, "unknown %s '%.80s'; did you mean '%s'?", what,
                          word, nearest);
    char list[LIST_SIZE] = "";
    for (size_t k = 0, used = 0; k < count && used < sizeof list; k++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s",
                                 k ? ", " : "; the choices are ", names[k]);
    return GULLY_FAIL(error, GULLY_INVALID, "unknown %s '%.80s'%s", what, word, list);
}

bool gully_schema_set(const GullySchema *schema, void *settings, const char *key, const char *text,
                      GullyError *error) {
    const GullyField *field = gully_schema_find(schema, key);
    if (field) return gully_field_parse(field, settings, text, error);
    const char *names[MAX_KEYS] = {0};
    size_t count = 0;
    for (; count < schema->count && count < MAX_KEYS; count++)
        names[count] = schema->fields[count].name;
    return gully_unknown_name("key", key, names, count, error);
}

void *gully_settings_pick(const GullySettingsType *types, size_t count, const char *name,
                          const GullySchema **schema, GullyError *error) {
    const char *names[MAX_KEYS] = {0};
    for (size_t k = 0; k < count && k < MAX_KEYS; k++) {
        names[k] = types[k].schema->name;
        if (strcmp(names[k], name) != 0) continue;
        *schema = types[k].schema;
        void *settings = gully_allocate(1, types[k].size, error);
        return settings ? memcpy(settings, types[k].defaults, types[k].size) : NULL;
    }
    gully_unknown_name("kind of settings", name, names, count, error);
    return NULL;
}
