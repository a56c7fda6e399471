/* Loads shared objects made with gully/plugin.h. */
#ifndef BENCH_PLUGINS_H
#define BENCH_PLUGINS_H

#include <gully/kernel.h>

enum { BENCH_MAX_PLUGINS = 16 };

/* Start from zeros, which stands for the built-in rules and kernels alone. */
typedef struct BenchPlugins {
    GullyRegistry *registry;
    const char *paths[BENCH_MAX_PLUGINS + 1]; /* then NULL */
    void *handles[BENCH_MAX_PLUGINS];
    int32_t count;
} BenchPlugins;

/* `path` must last as long as the plugins. */
bool bench_plugins_add(BenchPlugins *plugins, const char *path, GullyError *error);
void bench_plugins_release(BenchPlugins *plugins);

/* Whether a rule or kernel is one of those that Gully is released with, or has been added. */
bool bench_is_standard(const char *name);

#endif
