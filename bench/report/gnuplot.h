/* Runs gnuplot, and keeps users' text from being read as its commands. */
#ifndef BENCH_REPORT_GNUPLOT_H
#define BENCH_REPORT_GNUPLOT_H

#include "io/files.h"

/* Fails, saying how to get it, if gnuplot cannot be run or cannot draw PNG. */
bool gnuplot_check(GullyError *error);

/* A script in memory. It must not move between gnuplot_begin and gnuplot_stage. */
typedef struct GnuplotScript {
    FILE *file;
    char *text;
    size_t size;
} GnuplotScript;

/* Sets the terminal for the path's extension, with a size in pixels. */
bool gnuplot_begin(GnuplotScript *script, const char *path, int32_t width, int32_t height,
                   GullyError *error);
/* Writes `before`, then any text as a string literal, then `after`. */
void gnuplot_text(FILE *file, const char *before, const char *text, const char *after);
/* The same for a tic's label, which gnuplot takes as a format. */
void gnuplot_tic(FILE *file, const char *before, const char *text, double place);
/* Ends the script, and adds what it draws to `files`; for .gp, the script itself. */
bool gnuplot_stage(GnuplotScript *script, GullyFiles *files, const char *path, GullyError *error);

#endif
