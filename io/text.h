/* Numbers as text, and large files of them, which printf would take most of the time to write. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include <gully/base.h>
#include <stdio.h>

/* The number that `size` bytes of text spell, whatever the locale; NaN if they spell none. */
double gully_number_in(const char *text, size_t size);

typedef struct GullyNumberText {
    char text[32];
} GullyNumberText;

/* The shortest text that reads back the same. */
GullyNumberText gully_number_text(double value);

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
