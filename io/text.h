/* Large text files, whose numbers printf would take most of the time to write. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include <gully/base.h>
#include <stdio.h>

/* These write at most this many bytes, and return the end of them. */
enum { GULLY_WORD_BYTES = 32 };
/* `digits`, with a point before the last `decimals` of them. */
char *gully_put_fixed(char *to, int64_t digits, int32_t decimals);
/* With the fewest decimals that read back to the same float. */
char *gully_put_float(char *to, float value);

typedef struct GullyLines {
    char *(*put)(const void *context, size_t line, char *to); /* returns the end; runs on threads */
    const void *context;
    size_t count, most_bytes; /* lines, and bytes in one */
} GullyLines;

bool gully_put_lines(FILE *stream, const GullyLines *lines, const GullyRun *run, GullyError *error);

#endif
