/* Processes, rules and kernels in a shared object, for --plugin. One of its files lists them:
 *
 *     static const GullyKernel kernels[] = {{.name = "mine", ...}};
 *     GULLY_PLUGIN(NULL, 0, kernels, GULLY_COUNT(kernels));
 */
#ifndef GULLY_PLUGIN_H
#define GULLY_PLUGIN_H

#include <gully/kernel.h>

GULLY_BEGIN_C

typedef struct GullyPlugin {
    /* These two come first in every release, so that any other release can refuse the rest. */
    char version[32];
    uint64_t layout;

    const GullyRule *rules;
    size_t rule_count;
    const GullyKernel *kernels;
    size_t kernel_count;
    const GullyProcessType *processes;
    size_t process_count;
} GullyPlugin;

/* Changes with the structs that a plugin shares, which can happen between releases too. */
#define GULLY_PLUGIN_LAYOUT                                                                        \
    ((uint64_t)sizeof(GullyPacket) << 48 ^ (uint64_t)sizeof(GullyTerrain) << 36 ^                  \
     sizeof(GullyJob) << 20 ^ sizeof(GullySurface) << 12 ^ sizeof(GullyKernel) << 6 ^              \
     (uint64_t)sizeof(GullyProcessType) << 28 ^ sizeof(GullyRule))

#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
extern const GullyPlugin gully_plugin;

#define GULLY_PLUGIN_WITH_PROCESSES(processes, process_count, rules, rule_count, kernels,          \
                                    kernel_count)                                                  \
    const GullyPlugin gully_plugin = {                                                             \
        GULLY_VERSION, GULLY_PLUGIN_LAYOUT, rules,     rule_count,                                 \
        kernels,       kernel_count,        processes, process_count}
#define GULLY_PLUGIN(rules, rule_count, kernels, kernel_count)                                     \
    GULLY_PLUGIN_WITH_PROCESSES(NULL, 0, rules, rule_count, kernels, kernel_count)

GULLY_END_C
#endif
