/* A pool on an OpenCL device. Its arrays stay there until it closes. After a run of passes only the
 * books come back, and in live rain the heights that have changed. */
#include "kernels/droplets/pool/engine.h"
#include "kernels/opencl/devices.h"
#include "kernels/opencl/shared.h"

typedef enum Array {
#define ARRAY(Type, name) ARRAY_##name,
    GULLY_CL_ARRAYS(ARRAY)
#undef ARRAY
        ARRAYS
} Array;

typedef enum Kernel { STEP, BRUSH, CHANGE, COLLECT, KERNELS } Kernel;

/* Every kernel takes these, and then the arrays. */
enum { PASS_ARGUMENT, CONSTANTS_ARGUMENT, PHYSICS_ARGUMENT, FIRST_ARRAY_ARGUMENT };

typedef struct Engine {
    const GullyPoolPlan *plan;
    const GullyClDevice *device;
    const GullyCl *cl;
    ClContext context;
    ClQueue queue;
    ClKernel kernels[KERNELS];
    size_t group_sizes[KERNELS];
    ClBuffer buffers[ARRAYS];
    size_t sizes[ARRAYS];
    GullyClBooks books;
    GullyDeviceTimes *times, untimed;

    /* Live rain's copies on the host. */
    GullyPool pool;
    bool drops_copied;
    uint32_t *changed;
    float *changed_heights;
} Engine;

static void close_engine(void *opened) {
    Engine *engine = opened;
    if (engine->queue) engine->cl->Finish(engine->queue);
    for (Kernel k = 0; k < KERNELS; k++)
        if (engine->kernels[k]) engine->cl->ReleaseKernel(engine->kernels[k]);
    for (Array k = 0; k < ARRAYS; k++)
        if (engine->buffers[k]) engine->cl->ReleaseMemObject(engine->buffers[k]);
    if (engine->queue) engine->cl->ReleaseCommandQueue(engine->queue);
    gully_free(engine->pool.drop_ints);
    gully_free(engine->pool.drop_floats);
    gully_free(engine->changed);
    gully_free(engine->changed_heights);
    gully_free(engine);
}

/* ---- Transfers. Each finds the queue idle, so its time is its own. ---- */

static bool finish(const Engine *engine, const char *doing, GullyError *error) {
    return gully_cl_check(engine->device, engine->cl->Finish(engine->queue), doing, error);
}

static bool upload(const Engine *engine, Array array, const void *from, GullyError *error) {
    const double start = gully_seconds();
    const int32_t status = engine->cl->EnqueueWriteBuffer(
        engine->queue, engine->buffers[array], true, 0, engine->sizes[array], from, 0, NULL, NULL);
    const bool ok = gully_cl_check(engine->device, status, "taking the terrain", error) &&
                    finish(engine, "taking the terrain", error);
    engine->times->transfer += gully_seconds() - start;
    return ok;
}

static bool download(const Engine *engine, Array array, size_t bytes, void *to, GullyError *error) {
    const double start = gully_seconds();
    const int32_t status = engine->cl->EnqueueReadBuffer(engine->queue, engine->buffers[array],
                                                         true, 0, bytes, to, 0, NULL, NULL);
    engine->times->transfer += gully_seconds() - start;
    return gully_cl_check(engine->device, status, "returning its work", error);
}

static bool clear(const Engine *engine, Array array, size_t first, size_t bytes,
                  GullyError *error) {
    static const uint32_t zero = 0;
    return gully_cl_check(engine->device,
                          engine->cl->EnqueueFillBuffer(engine->queue, engine->buffers[array],
                                                        &zero, sizeof zero, first, bytes, 0, NULL,
                                                        NULL),
                          "clearing its memory", error);
}

/* ---- Launches ---- */

/* The brush has a work-item for each of `items` in each of `panels`. The other kernels stride, so
 * they take no more work-groups than will fill the device a few times over. */
static bool launch(const Engine *engine, Kernel kernel, const GullyPoolPass *pass, size_t items,
                   GullyError *error) {
    enum { GROUPS_PER_UNIT = 32, MOST_STRIDES = 1 << 15 /* see Gains */ };
    const size_t size = engine->group_sizes[kernel], needed = items / size + 1;
    const size_t filling = GROUPS_PER_UNIT * engine->device->units + needed / MOST_STRIDES + 1;
    const size_t groups = kernel == BRUSH || needed < filling ? needed : filling;
    const size_t all[] = {
        groups * size,
        kernel == BRUSH ? (size_t)gully_maxi(pass->end_panel - pass->first_panel, 1) : 1};
    int32_t status =
        engine->cl->SetKernelArg(engine->kernels[kernel], PASS_ARGUMENT, sizeof *pass, pass);
    if (status == 0)
        status = engine->cl->EnqueueNDRangeKernel(engine->queue, engine->kernels[kernel], 2, NULL,
                                                  all, (const size_t[]){size, 1}, 0, NULL, NULL);
    return gully_cl_check(engine->device, status, "moving drops", error);
}

static bool launch_pass(const Engine *engine, const GullyPoolPass *pass, GullyError *error) {
    const GullyPoolConstants *is = &engine->pool.is;
    return (pass->first_slot == pass->end_slot ||
            launch(engine, STEP, pass, (size_t)(pass->end_slot - pass->first_slot), error)) &&
           (pass->first_panel == pass->end_panel ||
            launch(engine, BRUSH, pass, (size_t)is->panel_stride * (size_t)is->panel_rows,
                   error)) &&
           launch(engine, CHANGE, pass, is->vertex_count, error);
}

static bool run_engine(void *opened, const GullyPoolRun *run, GullyTally *tally,
                       GullyError *error) {
    /* A driver keeps every launch that it has not run. */
    enum { MOST_PASSES_QUEUED = 256 };
    Engine *engine = opened;
    engine->drops_copied = false;
    for (int32_t k = 0; k < run->count; k++) {
        const GullyPoolPass pass = gully_pool_pass(engine->plan, run, k);
        const bool waits = (k + 1) % MOST_PASSES_QUEUED == 0 || k + 1 == run->count;
        if (!launch_pass(engine, &pass, error) || (waits && !finish(engine, "moving drops", error)))
            return false;
    }
    if (!download(engine, ARRAY_books, sizeof engine->books, &engine->books, error)) return false;
    *tally = engine->books.tally;
    return true;
}

static bool show_engine(void *opened, GullyTick *tick, GullyError *error) {
    Engine *engine = opened;
    float *heights = engine->pool.heights;
    if (!tick) return download(engine, ARRAY_heights, engine->sizes[ARRAY_heights], heights, error);
    const uint32_t count = engine->books.changed_count;
    engine->books.changed_count = 0;
    if (count > 0 &&
        !(launch(engine, COLLECT, &(GullyPoolPass){0}, count, error) &&
          clear(engine, ARRAY_books, offsetof(GullyClBooks, changed_count), sizeof count, error) &&
          finish(engine, "listing its changes", error) &&
          download(engine, ARRAY_changed, count * sizeof(uint32_t), engine->changed, error) &&
          download(engine, ARRAY_changed_heights, count * sizeof(float), engine->changed_heights,
                   error)))
        return false;
    for (uint32_t k = 0; k < count; k++) heights[engine->changed[k]] = engine->changed_heights[k];
    tick->changed = engine->changed;
    tick->changed_count = count;
    return true;
}

static const GullyPool *drops_of(void *opened, GullyError *error) {
    Engine *engine = opened;
    engine->drops_copied = engine->drops_copied ||
                           (download(engine, ARRAY_drop_ints, engine->sizes[ARRAY_drop_ints],
                                     engine->pool.drop_ints, error) &&
                            download(engine, ARRAY_drop_floats, engine->sizes[ARRAY_drop_floats],
                                     engine->pool.drop_floats, error));
    return engine->drops_copied ? &engine->pool : NULL;
}

static bool reload(void *opened, GullyError *error) {
    const Engine *engine = opened;
    return upload(engine, ARRAY_heights, engine->pool.heights, error);
}

/* ---- Setting up ---- */

static void find_sizes(Engine *engine) {
    const size_t count = engine->pool.is.vertex_count;
#define ARRAY(Type, name) engine->sizes[ARRAY_##name] = engine->plan->sizes.name;
    GULLY_POOL_ARRAYS(ARRAY)
#undef ARRAY
    engine->sizes[ARRAY_books] = sizeof(GullyClBooks);
    if (engine->pool.quotas) return;
    engine->sizes[ARRAY_listed] = (count / 32 + 1) * sizeof(uint32_t);
    engine->sizes[ARRAY_changed] = count * sizeof(uint32_t);
    engine->sizes[ARRAY_changed_heights] = count * sizeof(float);
}

static bool check_memory(const Engine *engine, GullyError *error) {
    const GullyClDevice *device = engine->device;
    double total = 0, largest = 0;
    for (Array k = 0; k < ARRAYS; k++) {
        total += (double)engine->sizes[k];
        largest = fmax(largest, (double)engine->sizes[k]);
    }
    const bool in_all = total > device->about.memory;
    if (in_all || largest > device->largest_buffer)
        return GULLY_FAIL(error, GULLY_NO_MEMORY,
                          "this erosion needs %.0f MB %s on %s, which allows %.0f MB; the pool "
                          "kernel runs it on the CPU",
                          ceil((in_all ? total : largest) / 1e6),
                          in_all ? "of memory" : "in one buffer", device->about.name,
                          floor((in_all ? device->about.memory : device->largest_buffer) / 1e6));
    return device->discrete ||
           gully_require_memory(total, "the opencl kernel on this device", error);
}

static bool make_host_copies(Engine *engine, GullyError *error) {
    const size_t *sizes = engine->sizes;
    return engine->pool.quotas ||
           ((engine->pool.drop_ints = gully_allocate(1, sizes[ARRAY_drop_ints], error)) &&
            (engine->pool.drop_floats = gully_allocate(1, sizes[ARRAY_drop_floats], error)) &&
            (engine->changed = gully_allocate(1, sizes[ARRAY_changed], error)) &&
            (engine->changed_heights = gully_allocate(1, sizes[ARRAY_changed_heights], error)));
}

static bool make_kernels(Engine *engine, GullyError *error) {
    enum { GROUP_SIZE = 256 };
    static const char *const names[] = {"step_pool", "brush_pool", "change_pool",
                                        "collect_changes"};
    const GullyCl *cl = engine->cl;
    const double start = gully_seconds();
    ClProgram program =
        gully_cl_program(engine->device, engine->plan->job.rule, &engine->context, error);
    if (!program) return false;
    int32_t status;
    engine->queue = cl->CreateCommandQueue(engine->context, engine->device->id, 0, &status);
    for (Kernel k = 0; status == 0 && k < KERNELS; k++) {
        size_t *size = &engine->group_sizes[k];
        engine->kernels[k] = cl->CreateKernel(program, names[k], &status);
        if (status == 0)
            status = cl->GetKernelWorkGroupInfo(engine->kernels[k], engine->device->id,
                                                GULLY_CL_KERNEL_WORK_GROUP_SIZE, sizeof *size, size,
                                                NULL);
        if (*size > GROUP_SIZE) *size = GROUP_SIZE;
    }
    engine->times->compile += gully_seconds() - start;
    return gully_cl_check(engine->device, status, "preparing its program", error);
}

static bool make_buffers(Engine *engine, GullyError *error) {
    const void *const contents[ARRAYS] = {
#define ARRAY(Type, name) engine->plan->pool.name,
        GULLY_POOL_ARRAYS(ARRAY)
#undef ARRAY
    };
    for (Array k = 0; k < ARRAYS; k++) {
        if (engine->sizes[k] == 0) continue;
        int32_t status;
        engine->buffers[k] = engine->cl->CreateBuffer(engine->context, GULLY_CL_MEM_READ_WRITE,
                                                      engine->sizes[k], NULL, &status);
        if (!gully_cl_check(engine->device, status, "making room", error) ||
            !(contents[k] ? upload(engine, k, contents[k], error)
                          : clear(engine, k, 0, engine->sizes[k], error)) ||
            !finish(engine, "making room", error))
            return false;
    }
    return true;
}

static bool set_arguments(const Engine *engine, GullyError *error) {
    const GullyPhysics *given = &engine->plan->job.physics;
    GullyClPhysics physics = {
        .relief = given->relief, .span = given->span, .radius = given->radius};
#define SETTING(name) physics.settings.name = (float)given->settings.name;
    GULLY_RULE_SETTINGS(SETTING)
#undef SETTING
    int32_t status = 0;
    for (const ClKernel *kernel = engine->kernels;
         status == 0 && kernel < engine->kernels + KERNELS; kernel++) {
        status = engine->cl->SetKernelArg(*kernel, CONSTANTS_ARGUMENT, sizeof engine->pool.is,
                                          &engine->pool.is);
        if (status == 0)
            status = engine->cl->SetKernelArg(*kernel, PHYSICS_ARGUMENT, sizeof physics, &physics);
        for (Array k = 0; status == 0 && k < ARRAYS; k++)
            status = engine->cl->SetKernelArg(*kernel, FIRST_ARRAY_ARGUMENT + k, sizeof(ClBuffer),
                                              &engine->buffers[k]);
    }
    return gully_cl_check(engine->device, status, "taking its arguments", error);
}

/* Some drivers finish compiling a kernel at its first launch. These launches change nothing. */
static bool warm_up(const Engine *engine, GullyError *error) {
    const GullyPoolPass pass = {0};
    const double start = gully_seconds();
    bool ok = true;
    for (Kernel k = 0; ok && k < KERNELS; k++)
        if (k != BRUSH || engine->buffers[ARRAY_panels])
            ok = launch(engine, k, &pass, k == CHANGE ? engine->pool.is.vertex_count : 0, error);
    ok = ok && finish(engine, "preparing its program", error);
    engine->times->compile += gully_seconds() - start;
    return ok;
}

static void *open_engine(const GullyPoolPlan *plan, GullyError *error) {
    const GullyRun *run = &plan->job.run;
    const GullyClDevice *device = gully_cl_device(run->device, error);
    Engine *engine = device ? gully_allocate(1, sizeof *engine, error) : NULL;
    if (!engine) return NULL;
    *engine = (Engine){.plan = plan, .device = device, .cl = device->cl, .pool = plan->pool};
    engine->times = run->device_times ? run->device_times : &engine->untimed;
    find_sizes(engine);
    if (check_memory(engine, error) && make_host_copies(engine, error) &&
        make_kernels(engine, error) && make_buffers(engine, error) &&
        set_arguments(engine, error) && warm_up(engine, error))
        return engine;
    close_engine(engine);
    return NULL;
}

const GullyPoolEngine gully_opencl_engine = {.open = open_engine,
                                             .close = close_engine,
                                             .run = run_engine,
                                             .show = show_engine,
                                             .drops = drops_of,
                                             .reload = reload};
