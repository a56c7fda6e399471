/* One piece of work on a thread of its own, so that no frame waits for it. */
#ifndef VIEWER_SIM_TASK_H
#define VIEWER_SIM_TASK_H

#include <gully/base.h>

typedef struct Task Task;

/* Pass `run` on to the library: it carries progress and cancellation. */
typedef bool TaskWork(void *user, const GullyRun *run, GullyError *error);

/* `run` gives the threads and instruction set. The viewer wakes when the work ends. */
Task *task_start(TaskWork *work, void *user, const GullyRun *run, GullyError *error);
bool task_done(const Task *task);
/* From 0 to 1. */
double task_progress(const Task *task);
/* Asks the work to stop, and does not wait. */
void task_cancel(Task *task);
/* Waits for the work, frees the task, and returns what the work did. NULL gives true. */
bool task_finish(Task *task, GullyError *error);

#endif
