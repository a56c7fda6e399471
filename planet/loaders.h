/* Background threads that work through numbered jobs. The thread that owns them never has to wait:
 * a job's state is atomic, and the queue is replaced only when its lock is free. */
#ifndef PLANET_LOADERS_H
#define PLANET_LOADERS_H

#include <gully/base.h>

typedef enum GullyJobState {
    GULLY_JOB_IDLE,
    GULLY_JOB_QUEUED,
    GULLY_JOB_RUNNING,
    GULLY_JOB_DONE,
    GULLY_JOB_FAILED,
} GullyJobState;

typedef bool GullyJob(void *user, int32_t job, void *scratch, GullyError *error);
typedef struct GullyLoaders GullyLoaders;

GullyLoaders *gully_loaders_create(int32_t threads, int32_t jobs, size_t scratch_size,
                                   GullyJob *work, void *user, GullyError *error);
/* Waits for the jobs that are running, and drops the rest. */
void gully_loaders_destroy(GullyLoaders *loaders);
/* Working memory for the owner's thread. */
void *gully_loaders_scratch(const GullyLoaders *loaders);

/* Marks a job as queued, after all that it reads is written. It runs once it is in an order. */
void gully_loaders_submit(GullyLoaders *loaders, int32_t job);
/* False if the job has already begun. */
bool gully_loaders_cancel(GullyLoaders *loaders, int32_t job);
/* Replaces the order in which queued jobs run, unless a loader is reading it just then. */
void gully_loaders_order(GullyLoaders *loaders, const int32_t *jobs, int32_t count);
/* Joins in until the order is used up and no job is running. */
void gully_loaders_finish(GullyLoaders *loaders);

GullyJobState gully_loaders_state(const GullyLoaders *loaders, int32_t job);
const GullyError *gully_loaders_error(const GullyLoaders *loaders, int32_t job);

#endif
