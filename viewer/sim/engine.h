/* Runs the jobs that the user requests, one at a time, off the main thread. */
#ifndef VIEWER_SIM_ENGINE_H
#define VIEWER_SIM_ENGINE_H

#include "viewer/sim/live_rain.h"
#include "viewer/sim/snapshot.h"
#include <gully/io.h>
#include <gully/recipe.h>

/* In order of precedence. */
typedef enum Job {
    JOB_SAVE,
    JOB_BUILD,   /* generate the terrain, or read it */
    JOB_RESET,   /* undo all erosion */
    JOB_ERODE,   /* run the recipe's process once */
    JOB_REFRESH, /* a new snapshot, for a change of sea or waters */
    JOB_RAIN,    /* lasts as long as it is requested */
    JOB_NONE,
} Job;

/* All that a job reads. It gets a copy, so the sliders are free to move. */
typedef struct JobConfig {
    GullyRecipe recipe;
    char path[GULLY_PATH_SIZE]; /* a terrain to read, in place of generating one */
    GullyImport import;
    char save_path[GULLY_PATH_SIZE];
    int32_t live_drops;
    bool full_speed, lock_step;
    bool sea_moved; /* since the last job */
    bool waters;    /* snapshots have rivers and lakes */
    const GullyRegistry *registry;
} JobConfig;

typedef struct Engine {
    JobConfig config;
    bool requested[JOB_NONE];
    Job job;
    GullyLedger ledger;    /* since the terrain was built or reset */
    LiveRain *rain;        /* while the job is JOB_RAIN */
    struct Worker *worker; /* private */
} Engine;

/* What a job left. */
typedef struct Result {
    Job job; /* JOB_NONE if none ended */
    bool succeeded;
    GullyError error;
    Snapshot *snapshot; /* the caller's, or NULL */
    bool changed;       /* the terrain, so that older snapshots no longer match it */
    bool saved;         /* the terrain, in a file that gives it back */
    const GullyNotes *notes;
    double seconds;
} Result;

bool engine_open(Engine *engine, GullyError *error);
/* Cancels any job but a save, and waits for it. */
void engine_close(Engine *engine);

/* Starts the first of the requested jobs, if no job is running. */
bool engine_start(Engine *engine, const GullyRun *run, GullyError *error);
/* Cancels a job that newer requests have made obsolete; `force` cancels any but a save. Rain that
 * is still requested then starts again, with the latest settings. */
void engine_interrupt(Engine *engine, bool force);
bool engine_job_done(const Engine *engine);
/* Waits for the job. If it is rain, collect what is left of it first. */
Result engine_finish(Engine *engine);
double engine_progress(const Engine *engine);

#endif
