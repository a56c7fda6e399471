#include <gully/base.h>
#include <stdarg.h>
#include <stdio.h>

void gully_set_error(GullyError *error, GullyStatus status, const char *format, ...) {
    if (!error) return;
    /* Formatted aside, so that an argument may be the old message. */
    GullyError fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    /* Text quoted from a file must not break the line or drive the terminal. */
    for (char *c = fresh.message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f') *c = '?';
    *error = fresh;
}
