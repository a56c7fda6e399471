/* The inside of a registry. */
#ifndef KERNELS_REGISTRY_H
#define KERNELS_REGISTRY_H

#include <gully/kernel.h>

enum { GULLY_MAX_ENTRIES = 64, GULLY_MAX_PLUGINS = 16, GULLY_MAX_EROSION_FIELDS = 32 };

/* Processes, rules or kernels, then NULL. All three begin with their name. */
typedef const void *GullyEntries[GULLY_MAX_ENTRIES + 1];

struct GullyRegistry {
    GullyEntries processes, rules, kernels;

    /* gully_erosion_schema, with this registry's processes as the choices. */
    GullySchema erosion_schema;
    GullyField erosion_fields[GULLY_MAX_EROSION_FIELDS];
    const char *process_names[GULLY_MAX_ENTRIES + 1];

    void *plugins[GULLY_MAX_PLUGINS];
    int32_t plugin_count;
};

/* Whether `word` is one of those in `list`, which may be NULL. */
bool gully_is_listed(const char *list, const char *word);
/* Where an entry's own settings lie in the store of its kind. For NULL, the bytes that all take. */
size_t gully_process_offset(const GullyRegistry *registry, const GullyProcessType *process);
size_t gully_rule_offset(const GullyRegistry *registry, const GullyRule *rule);

#endif
