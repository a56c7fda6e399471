/* A way to run live rain, for gully_rain_create. */
#ifndef KERNELS_DROPLETS_LIVE_H
#define KERNELS_DROPLETS_LIVE_H

#include <gully/kernel.h>

typedef struct GullyLive {
    const char *name; /* of the kernel that it belongs to */
    void *(*open)(const GullyJob *job, int32_t drops, GullyError *error);
    bool (*tick)(void *state, GullyTick *tick, GullyError *error);
    GullyDrop (*drop)(void *state, int32_t slot);
    bool (*reload)(void *state, GullyError *error); /* NULL if it reads the terrain in place */
    void (*close)(void *state);
} GullyLive;

extern const GullyLive gully_live_pool, gully_live_mesh;

static inline const GullyLive *gully_live_of(const GullyKernel *kernel,
                                             const GullySurface *surface) {
    return kernel->live ? kernel->live : surface->mesh ? &gully_live_mesh : &gully_live_pool;
}

#endif
