/* What the viewer tells other programs: --csv, --screenshot, --state, and its result. */
#ifndef VIEWER_FRAME_LOG_H
#define VIEWER_FRAME_LOG_H

#include "io/csv.h"
#include "viewer/app.h"

/* Start from zeros. The files wait in memory until the run has ended well. */
typedef struct FrameLog {
    GullyCsv csv;
    char *text;
    uint8_t *png;
    size_t text_size, png_size;
} FrameLog;

void frame_stats_add(FrameStats *stats);

/* Records the frame that has just been drawn. */
bool frame_log_add(FrameLog *log, App *app, GullyError *error);
/* After the last frame: takes the screenshot, and fills in the result. */
bool frame_log_end(FrameLog *log, App *app, GullyError *error);
/* The files appear together. No other thread may be reading files. */
bool frame_log_write(FrameLog *log, App *app, GullyError *error);
void frame_log_close(FrameLog *log);

#endif
