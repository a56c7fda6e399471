/* What the viewer tells other programs: --csv, --state, and its result. */
#ifndef VIEWER_JOURNAL_H
#define VIEWER_JOURNAL_H

#include "viewer/app.h"
#include <stdio.h>

/* Start from zeros. */
typedef struct Journal {
    FILE *rows; /* the CSV, in memory until the run has ended well */
    char *text;
    size_t size;
} Journal;

void meter_end_frame(Meter *meter);

/* Records the frame that has just been drawn. */
bool journal_add(Journal *journal, App *app, GullyError *error);
bool journal_write(Journal *journal, App *app, GullyError *error);
void journal_close(Journal *journal);

#endif
