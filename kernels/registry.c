#include <gully/kernel.h>
#include <stdio.h>
#include <string.h>

#define RULE(name) extern const GullyRule gully_rule_##name;
#define KERNEL(name) extern const GullyKernel gully_kernel_##name;
#include "kernels/builtin.h"
#undef RULE
#undef KERNEL

enum { MAX_ENTRIES = 64 };

/* Rules or kernels, then NULL. Both begin with their name. */
typedef const void *Entries[MAX_ENTRIES + 1];

struct GullyRegistry {
    Entries rules, kernels;
};

static const GullyRegistry builtin = {
#define RULE(name) &gully_rule_##name,
#define KERNEL(name)
    {
#include "kernels/builtin.h"
    },
#undef RULE
#undef KERNEL
#define RULE(name)
#define KERNEL(name) &gully_kernel_##name,
    {
#include "kernels/builtin.h"
    },
};

static const char *name_of(const void *entry) { return *(const char *const *)entry; }

static const GullyRegistry *or_builtin(const GullyRegistry *registry) {
    return registry ? registry : &builtin;
}

GullyRegistry *gully_registry_create(GullyError *error) {
    GullyRegistry *registry = gully_allocate(1, sizeof *registry, error);
    if (registry) *registry = builtin;
    return registry;
}

void gully_registry_destroy(GullyRegistry *registry) { gully_free(registry); }

static bool add(Entries entries, const void *entry, const char *kind, GullyError *error) {
    const char *name = name_of(entry);
    if (!name || !*name || strlen(name) >= GULLY_NAME_SIZE)
        return GULLY_FAIL(error, GULLY_INVALID, "a %s needs a name of 1 to %d bytes", kind,
                          GULLY_NAME_SIZE - 1);
    size_t count = 0;
    for (; entries[count]; count++)
        if (strcmp(name_of(entries[count]), name) == 0)
            return GULLY_FAIL(error, GULLY_INVALID, "there is already a %s called '%s'", kind,
                              name);
    if (count == MAX_ENTRIES)
        return GULLY_FAIL(error, GULLY_INVALID, "no room for %s '%s': the limit is %d", kind, name,
                          MAX_ENTRIES);
    entries[count] = entry;
    return true;
}

bool gully_registry_add_rule(GullyRegistry *registry, const GullyRule *rule, GullyError *error) {
    if (!rule->step[GULLY_ISA_SCALAR])
        return GULLY_FAIL(error, GULLY_INVALID, "a rule needs a scalar step");
    return add(registry->rules, rule, "rule", error);
}

bool gully_registry_add_kernel(GullyRegistry *registry, const GullyKernel *kernel,
                               GullyError *error) {
    if (!kernel->erode) return GULLY_FAIL(error, GULLY_INVALID, "a kernel needs an erode function");
    return add(registry->kernels, kernel, "kernel", error);
}

const GullyRule *gully_rule_at(const GullyRegistry *registry, size_t index) {
    return index < MAX_ENTRIES ? or_builtin(registry)->rules[index] : NULL;
}

const GullyKernel *gully_kernel_at(const GullyRegistry *registry, size_t index) {
    return index < MAX_ENTRIES ? or_builtin(registry)->kernels[index] : NULL;
}

static const void *find(const Entries entries, const char *name, const char *kind,
                        GullyError *error) {
    char known[MAX_ENTRIES * (GULLY_NAME_SIZE + 2)] = "";
    for (size_t k = 0; entries[k]; k++) {
        if (strcmp(name_of(entries[k]), name) == 0) return entries[k];
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", k ? ", " : "", name_of(entries[k]));
    }
    gully_set_error(error, GULLY_INVALID, "unknown %s '%s': choose from %s", kind, name, known);
    return NULL;
}

const GullyRule *gully_rule_find(const GullyRegistry *registry, const char *name,
                                 GullyError *error) {
    return find(or_builtin(registry)->rules, name, "rule", error);
}

const GullyKernel *gully_kernel_find(const GullyRegistry *registry, const char *name,
                                     GullyError *error) {
    return find(or_builtin(registry)->kernels, name, "kernel", error);
}
