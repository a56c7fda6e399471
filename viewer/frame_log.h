/* What the viewer tells other programs: --csv, --state, and its result. */
#ifndef VIEWER_FRAME_LOG_H
#define VIEWER_FRAME_LOG_H

#include "io/csv.h"
#include "viewer/app.h"

/* Start from zeros. */
typedef struct FrameLog {
    GullyCsv csv; /* in memory until the run has ended well */
    char *text;
    size_t size;
} FrameLog;

void frame_stats_add(FrameStats *stats);

/* Records the frame that has just been drawn. */
bool frame_log_add(FrameLog *log, App *app, GullyError *error);
bool frame_log_write(FrameLog *log, App *app, GullyError *error);
void frame_log_close(FrameLog *log);

#endif
