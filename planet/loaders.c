#include "planet/loaders.h"
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct Loader {
    GullyLoaders *all;
    pthread_t thread;
    void *scratch;
} Loader;

struct GullyLoaders {
    GullyJob *work;
    void *user;
    atomic_int *states;
    GullyError *errors;
    Loader *loaders; /* the first stands for the owner's thread */
    int32_t loader_count, started;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_work, idle;
    int32_t *order, order_count, next;
    int32_t running;
    bool stopping;
};

static bool leave_queue(GullyLoaders *all, int32_t job, GullyJobState state) {
    int queued = GULLY_JOB_QUEUED;
    return atomic_compare_exchange_strong(&all->states[job], &queued, (int)state);
}

/* Called with the lock held. An order may be stale, so each job is claimed before it runs. */
static void work_through_order(GullyLoaders *all, void *scratch) {
    while (all->next < all->order_count) {
        const int32_t job = all->order[all->next++];
        if (!leave_queue(all, job, GULLY_JOB_RUNNING)) continue;
        all->running++;
        pthread_mutex_unlock(&all->lock);
        const bool done = all->work(all->user, job, scratch, &all->errors[job]);
        atomic_store(&all->states[job], done ? GULLY_JOB_DONE : GULLY_JOB_FAILED);
        pthread_mutex_lock(&all->lock);
        if (--all->running == 0) pthread_cond_signal(&all->idle);
    }
}

static void *serve(void *argument) {
    const Loader *loader = argument;
    GullyLoaders *all = loader->all;
#ifdef SCHED_BATCH
    /* Otherwise, on a busy machine, waking a loader can hand it the frame's own core. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
#endif
    pthread_mutex_lock(&all->lock);
    while (!all->stopping) {
        if (all->next < all->order_count)
            work_through_order(all, loader->scratch);
        else
            pthread_cond_wait(&all->has_work, &all->lock);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static bool start(GullyLoaders *all, int32_t threads, size_t scratch_size, GullyError *error) {
    all->loader_count = threads + 1;
    for (int32_t k = 0; k <= threads; k++) {
        Loader *loader = &all->loaders[k];
        loader->all = all;
        loader->scratch = gully_allocate(scratch_size, 1, error);
        if (!loader->scratch) return false;
        const int refusal = k ? pthread_create(&loader->thread, NULL, serve, loader) : 0;
        if (refusal)
            return GULLY_FAIL(error, GULLY_SYSTEM, "cannot start a loader thread: %s",
                              strerror(refusal));
        all->started = k;
    }
    return true;
}

GullyLoaders *gully_loaders_create(int32_t threads, int32_t jobs, size_t scratch_size,
                                   GullyJob *work, void *user, GullyError *error) {
    GullyLoaders *all = gully_allocate(1, sizeof *all, error);
    if (!all) return NULL;
    all->work = work;
    all->user = user;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->has_work, NULL);
    pthread_cond_init(&all->idle, NULL);
    all->states = gully_allocate((size_t)jobs, sizeof *all->states, error);
    all->errors = gully_allocate((size_t)jobs, sizeof *all->errors, error);
    all->order = gully_allocate((size_t)jobs, sizeof *all->order, error);
    all->loaders = gully_allocate((size_t)threads + 1, sizeof *all->loaders, error);
    if (all->states && all->errors && all->order && all->loaders &&
        start(all, threads, scratch_size, error))
        return all;
    gully_loaders_destroy(all);
    return NULL;
}

void gully_loaders_destroy(GullyLoaders *loaders) {
    if (!loaders) return;
    pthread_mutex_lock(&loaders->lock);
    loaders->stopping = true;
    loaders->order_count = 0;
    pthread_cond_broadcast(&loaders->has_work);
    pthread_mutex_unlock(&loaders->lock);
    for (int32_t k = 1; k <= loaders->started; k++) pthread_join(loaders->loaders[k].thread, NULL);
    for (int32_t k = 0; k < loaders->loader_count; k++) gully_free(loaders->loaders[k].scratch);
    pthread_cond_destroy(&loaders->idle);
    pthread_cond_destroy(&loaders->has_work);
    pthread_mutex_destroy(&loaders->lock);
    gully_free(loaders->loaders);
    gully_free(loaders->order);
    gully_free(loaders->errors);
    gully_free((void *)loaders->states);
    gully_free(loaders);
}

void *gully_loaders_scratch(const GullyLoaders *loaders) { return loaders->loaders[0].scratch; }

void gully_loaders_submit(GullyLoaders *loaders, int32_t job) {
    atomic_store(&loaders->states[job], GULLY_JOB_QUEUED);
}

bool gully_loaders_cancel(GullyLoaders *loaders, int32_t job) {
    return leave_queue(loaders, job, GULLY_JOB_IDLE);
}

void gully_loaders_order(GullyLoaders *loaders, const int32_t *jobs, int32_t count) {
    if (count == 0 || pthread_mutex_trylock(&loaders->lock) != 0) return;
    memcpy(loaders->order, jobs, (size_t)count * sizeof *jobs);
    loaders->order_count = count;
    loaders->next = 0;
    pthread_mutex_unlock(&loaders->lock);
    /* One signal for each job at most: a broadcast would wake threads to find nothing. */
    for (int32_t k = 0; k < count && k < loaders->started; k++)
        pthread_cond_signal(&loaders->has_work);
}

void gully_loaders_finish(GullyLoaders *loaders) {
    pthread_mutex_lock(&loaders->lock);
    work_through_order(loaders, gully_loaders_scratch(loaders));
    while (loaders->running > 0) pthread_cond_wait(&loaders->idle, &loaders->lock);
    pthread_mutex_unlock(&loaders->lock);
}

GullyJobState gully_loaders_state(const GullyLoaders *loaders, int32_t job) {
    return (GullyJobState)atomic_load(&loaders->states[job]);
}

const GullyError *gully_loaders_error(const GullyLoaders *loaders, int32_t job) {
    return &loaders->errors[job];
}
