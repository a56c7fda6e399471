#include "viewer/sim/task.h"
#include <GLFW/glfw3.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct Task {
    pthread_t thread;
    TaskWork *work;
    void *user;
    GullyRun run;
    GullyError error;
    bool succeeded;
    atomic_bool done, cancelled;
    _Atomic double progress;
};

static bool note_progress(void *user, const char *stage, double done) {
    (void)stage;
    Task *task = user;
    task->progress = done;
    return !task->cancelled;
}

static void *run_task(void *user) {
    Task *task = user;
    task->succeeded = task->work(task->user, &task->run, &task->error);
    task->done = true;
    glfwPostEmptyEvent();
    return NULL;
}

Task *task_start(TaskWork *work, void *user, const GullyRun *run, GullyError *error) {
    Task *task = gully_allocate(1, sizeof *task, error);
    if (!task) return NULL;
    task->work = work;
    task->user = user;
    if (run) task->run = *run;
    task->run.progress = note_progress;
    task->run.user = task;
    const int failure = pthread_create(&task->thread, NULL, run_task, task);
    if (!failure) return task;
    gully_set_error(error, GULLY_SYSTEM, "cannot start a thread: %s", strerror(failure));
    gully_free(task);
    return NULL;
}

bool task_done(const Task *task) { return task->done; }

double task_progress(const Task *task) { return task->progress; }

void task_cancel(Task *task) {
    if (task) task->cancelled = true;
}

bool task_finish(Task *task, GullyError *error) {
    if (!task) return true;
    pthread_join(task->thread, NULL);
    const bool succeeded = task->succeeded;
    if (!succeeded && error) *error = task->error;
    gully_free(task);
    return succeeded;
}
