/* The opencl kernel: the pool, on a device. */
#include "kernels/droplets/pool/engine.h"

static void *open_live(const GullyJob *job, int32_t drops, GullyError *error) {
    return gully_pool_live_open(job, drops, &gully_opencl_engine, error);
}

static const GullyLive live = {.name = "opencl",
                               .open = open_live,
                               .tick = gully_pool_live_tick,
                               .drop = gully_pool_live_drop,
                               .reload = gully_pool_live_reload,
                               .close = gully_pool_live_close};

static void *open_batch(const GullyJob *job, GullyError *error) {
    return gully_pool_batch_open(job, &gully_opencl_engine, error);
}

static bool erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    return gully_kernel_run(gully_kernel_find(NULL, "opencl", NULL), job, ledger, error);
}

const GullyKernel gully_kernel_opencl = {.name = "opencl",
                                         .summary = "pool, on a GPU or other OpenCL device",
                                         .charts_only = true,
                                         .on_device = true,
                                         .erode = erode,
                                         .open = open_batch,
                                         .step = gully_pool_batch_step,
                                         .close = gully_pool_batch_close,
                                         .same_bits_as = "pool",
                                         .bytes_per_vertex = 1,
                                         .live = &live};
